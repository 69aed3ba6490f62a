package sample_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/examples/internal/sample"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/layout"
)

func TestPassagesAreAlignedAndInTheirLanguage(t *testing.T) {
	languages, texts := sample.Passages()
	if !slices.Equal(languages, []string{"en", "fr", "de", "es"}) || len(texts) != len(languages) {
		t.Fatalf("got languages %q and %d sets of texts", languages, len(texts))
	}
	for _, language := range languages {
		if n := len(texts[language]); n != 48 {
			t.Fatalf("%s has %d passages, want 48", language, n)
		}
		for i, passage := range texts[language] {
			if got := lang.Detect(passage).Code(); got != language {
				t.Errorf("%s passage %d reads as %q", language, i, got)
			}
		}
	}
}

func TestArticleIsATitleAndProse(t *testing.T) {
	if n := len(strings.Fields(sample.Article)); n < 550 || n > 650 {
		t.Errorf("the article has %d words, want about 600", n)
	}
	for i, s := range layout.Append(context.Background(), nil, sample.Article, nil) {
		want := layout.Prose
		if i == 0 {
			want = layout.Heading
		}
		if s.Kind != want {
			t.Errorf("%q is %v, want %v", sample.Article[s.Start:s.End], s.Kind, want)
		}
	}
}
