package summarize_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
)

func TestAGoodSentenceIsCutRatherThanLost(t *testing.T) {
	const merger = "The board approved the merger with Acme on Monday after a long debate."
	const want = "The board approved the merger with Acme on Monday after…"
	for _, rest := range []string{" It was raining.", " Rain fell on the town all day.", " Thanks. It was raining. Good night."} {
		for _, query := range []string{"", "Acme merger"} {
			for _, opts := range []summarize.Options{{Words: 10}, {MaxCost: len(want) + 1}, {Words: 10, Scorer: summarize.Lead}} {
				opts.Query = query
				if got := summary(t, merger+rest, opts).String(); got != want {
					t.Errorf("%q under %+v gives %q", rest, opts, got)
				}
			}
		}
	}
}

func TestCostIsKept(t *testing.T) {
	quarters := func(line string) int { return (len(line) + 3) / 4 }
	property.Check(t, func(r *rapid.T) {
		opts := summarize.Options{
			MaxCost:  rapid.IntRange(20, 400).Draw(r, "most"),
			Truncate: rapid.Bool().Draw(r, "truncate"),
			Query:    rapid.SampledFrom([]string{"", "ferry"}).Draw(r, "query"),
			Scorer:   rapid.SampledFrom(methods).Draw(r, "method"),
		}
		cost := func(line string) int { return len(line) }
		if rapid.Bool().Draw(r, "own") {
			opts.Cost, cost = quarters, quarters
		}
		s, total := summary(t, article, opts), 0
		for line := range strings.Lines(s.String() + "\n") {
			total += cost(line)
		}
		if total != s.Cost || total > opts.MaxCost || len(s.Sentences) == 0 {
			r.Fatalf("%q costs %d, said to be %d", s, total, s.Cost)
		}
	})
}

func TestCostInWordsEqualsWords(t *testing.T) {
	for words := 1; words < 90; words += 4 {
		want := summary(t, article, summarize.Options{Words: words, Truncate: true, Scorer: summarize.ERBS})
		got := summary(t, article, summarize.Options{MaxCost: words, Cost: summarize.CountWords, Truncate: true, Scorer: summarize.ERBS})
		if got.String() != want.String() || got.Cost != want.Words {
			t.Errorf("%d words: got %q, want %q", words, got, want)
		}
	}
}

func TestBadCosts(t *testing.T) {
	for want, opts := range map[string]summarize.Options{
		"Options.MaxCost is -1":                     {MaxCost: -1},
		"Options.MaxCost is 2, which is too little": {MaxCost: 2},
		"Options.Cost gave -1 for sentence":         {MaxCost: 9, Cost: func(string) int { return -1 }},
	} {
		testkit.Fails(t, errorOf(summarize.Text(t.Context(), "Cats purr. Dogs bark.", opts)), "summarize: "+want)
	}
}
