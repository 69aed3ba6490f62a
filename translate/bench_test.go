package translate

import (
	"bytes"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func BenchmarkTestAll(b *testing.B) {
	docs := paperMatrices(b, readCorpus(b, "europarl"))
	b.ReportAllocs()
	for b.Loop() {
		testkit.OK(b, second(TestAll(b.Context(), docs, TestOptions{NoPermutations: true})))
	}
}

func BenchmarkFit(b *testing.B) {
	texts := readCorpus(b, "europarl", "de", "en")
	b.ReportAllocs()
	for b.Loop() {
		fit(b, texts, Options{})
	}
}

func BenchmarkOneQuery(b *testing.B) {
	space, test := holdOut(b, readCorpus(b, "europarl", "de", "en"), 500, 2000, Options{})
	index := NewIndex(transform(b, space, "de", test["de"]))
	b.ReportAllocs()
	for b.Loop() {
		testkit.OK(b, second(index.Search(b.Context(), transform(b, space, "en", test["en"][:1]), 10)))
	}
}

func BenchmarkFitAndAlign(b *testing.B) {
	texts := readCorpus(b, "debian-descriptions", "de", "en")
	rows := upTo(len(texts["en"]))
	reference, test := pickAll(texts, rows[:3300]), pickAll(texts, rows[3300:])
	b.ReportAllocs()
	for b.Loop() {
		space := fit(b, reference, Options{})
		align(b, transform(b, space, "en", test["en"]), transform(b, space, "de", test["de"]), AlignOptions{})
	}
}

func BenchmarkLoadSpace(b *testing.B) {
	space, _ := holdOut(b, readCorpus(b, "europarl", "de", "en"), 0, defaultDimensions, Options{})
	file := save(b, space)
	b.SetBytes(int64(len(file)))
	b.ReportAllocs()
	for b.Loop() {
		testkit.OK(b, second(LoadSpace(bytes.NewReader(file))))
	}
}

func BenchmarkCheck(b *testing.B) {
	de, en := readNTREX(b, "de"), readNTREX(b, "en")
	b.ReportAllocs()
	for b.Loop() {
		testkit.OK(b, second(Check(b.Context(), de, en, CheckOptions{})))
	}
}
