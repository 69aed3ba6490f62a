package translate

import (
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
