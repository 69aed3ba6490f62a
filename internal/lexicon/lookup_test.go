package lexicon

import (
	"math"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/internal/topk"
)

func TestFindAndReach(t *testing.T) {
	cutAll := func(texts ...string) Texts {
		cut, err := Cut(t.Context(), texts)
		testkit.OK(t, err)
		return cut
	}
	lex, err := Train(t.Context(), cutAll("boat", "boat", "wind", "wind"), cutAll("Schiff", "Schiff", "Brise", "Brise"))
	testkit.OK(t, err)
	targets, err := lex.Targets(t.Context(), cutAll("Brise", "Schiff 4711", "nichts", "Schiff"))
	testkit.OK(t, err)
	postings, err := targets.Postings(t.Context())
	testkit.OK(t, err)
	scorer, finder, sources := targets.NewScorer(), postings.NewFinder(), cutAll("wind", "boat 4711")
	for i, want := range [][]int{{0}, {1, 3}} {
		var best topk.Heap
		best.Reset(4)
		scorer.SetSource(sources, i)
		finder.Find(scorer, &best)
		got := best.Sorted()
		if len(got) != len(want) || got[0].Index != want[0] || got[len(got)-1].Index != want[len(want)-1] {
			t.Errorf("source %d finds %v, want %v", i, got, want)
		}
	}
	// "wind" and "Brise" occurred twice among four tokens, always together.
	scorer.SetSource(sources, 0)
	mass := lex.translation("wind", "bris")
	for _, reach := range []Reach{scorer.SourceReach(), scorer.TargetReach(0)} {
		testkit.Near(t, "the least", reach.Least, math.Log(1-0.7*mass), 1e-9)
		testkit.Near(t, "the most", reach.Most, scorer.Score(0).Forward, 1e-9)
	}
}

func TestArabicCliticsAndKatakana(t *testing.T) {
	cut, err := Cut(t.Context(), []string{"والكتاب الكِتَاب كتاب", "ボートのボ"})
	testkit.OK(t, err)
	for i, want := range [][]string{{"كتاب", "كتاب", "كتاب"}, {"ボ", "ボー", "ート", "の", "ボ"}} {
		for k, token := range cut.Tokens(i) {
			if got := cut.Words.Word(token); len(cut.Tokens(i)) != len(want) || got != want[k] {
				t.Fatalf("token %d of text %d is %q, want %q", k, i, got, want)
			}
		}
	}
}
