package summarize_test

import (
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/corpus/summaries"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
)

func BenchmarkArticle(b *testing.B) {
	texts := summaries.Texts(corpus(b, "cnn", "train"))
	for _, method := range methods {
		b.Run(method.String(), func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				_, err := summarize.Text(b.Context(), texts[i%len(texts)], summarize.Options{Scorer: method})
				testkit.OK(b, err)
			}
		})
	}
}

func BenchmarkBook(b *testing.B) {
	book := strings.Join(summaries.Texts(corpus(b, "scisumm", "train")[:52]), "\n\n")
	for _, method := range methods {
		b.Run(method.String(), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := summarize.Text(b.Context(), book, summarize.Options{Scorer: method, Ratio: 0.2})
				testkit.OK(b, err)
			}
		})
	}
}
