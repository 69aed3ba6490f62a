package vsm_test

import (
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

func BenchmarkFit(b *testing.B) {
	for name, opts := range map[string]vsm.Options{
		"en": {Language: "en"}, "fr": {Language: "fr"}, "plain": {},
		"bigrams": {WordGrams: vsm.Range{Min: 1, Max: 2}}, "chars": {CharGrams: vsm.Range{Min: 4, Max: 4}},
	} {
		b.Run(name, func(b *testing.B) {
			texts := europarl(b, max(opts.Language, "en"))
			b.ReportAllocs()
			for b.Loop() {
				fit(b, texts, opts)
			}
		})
	}
}

func BenchmarkTransformQuery(b *testing.B) {
	model, _ := fit(b, europarl(b, "en"), vsm.Options{Language: "en"})
	b.ReportAllocs()
	for b.Loop() {
		_, err := model.Transform(b.Context(), []string{"fishing quotas in the Baltic"})
		testkit.OK(b, err)
	}
}

func BenchmarkNeighbors(b *testing.B) {
	for _, language := range []string{"en", ""} {
		b.Run("language="+language, func(b *testing.B) {
			_, docs := fit(b, europarl(b, "en"), vsm.Options{Language: language})
			b.ReportAllocs()
			for b.Loop() {
				_, err := vsm.NewIndex(docs).Neighbors(b.Context(), 10)
				testkit.OK(b, err)
			}
		})
	}
}

// BenchmarkScripts fits real text in several scripts, on one core.
func BenchmarkScripts(b *testing.B) {
	for _, c := range [][2]string{
		{"europarl/en", "en"}, {"europarl/en", ""}, {"europarl/fr", "fr"}, {"ntrex/ru", "ru"}, {"ntrex/ar", "ar"},
		{"ntrex/hi", ""}, {"ntrex/vi", ""}, {"ntrex/th", ""}, {"ntrex/zh-Hans", ""}, {"ntrex/ja", ""}, {"ntrex/ko", ""},
	} {
		texts := testkit.Lines(b, testkit.Data(b, "data/parallel/"+c[0]+".txt.gz"))
		b.Run(c[0]+"/"+c[1], func(b *testing.B) {
			b.SetBytes(int64(len(strings.Join(texts, ""))))
			b.ReportAllocs()
			for b.Loop() {
				_, _, err := vsm.Fit(b.Context(), texts, vsm.Options{Language: c[1], Workers: 1})
				testkit.OK(b, err)
			}
		})
	}
}
