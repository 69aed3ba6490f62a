package lexicon

import (
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func cut(t testing.TB, texts ...string) Texts {
	t.Helper()
	cut, err := Cut(t.Context(), texts)
	testkit.OK(t, err)
	return cut
}

func ntrex(t testing.TB, language string) (reference, test Texts) {
	lines := testkit.Lines(t, testkit.Data(t, "data/parallel/ntrex/"+language+".txt.gz"))
	var halves [2][]string
	half, ids := 0, testkit.Lines(t, testkit.Data(t, "data/parallel/ntrex/documents.ids"))
	for i, line := range lines {
		if i > 0 && ids[i] != ids[i-1] {
			half = 1 - half
		}
		halves[half] = append(halves[half], line)
	}
	return cut(t, halves[0]...), cut(t, halves[1]...)
}

func TestFindsTranslations(t *testing.T) {
	english, candidates := ntrex(t, "en")
	languages, mean := strings.Fields("de hi"), 0.0
	for _, language := range languages {
		reference, queries := ntrex(t, language)
		l, err := Train(t.Context(), reference, english)
		testkit.OK(t, err)
		targets, err := l.Targets(t.Context(), candidates)
		testkit.OK(t, err)
		scorer, found := targets.NewScorer(), 0.0
		for i := range queries.Len() {
			scorer.SetSource(queries, i)
			own, beaten := scorer.Score(i).Words(), false
			for j := 0; j < candidates.Len() && !beaten; j++ {
				beaten = scorer.Score(j).Words() > own
			}
			if !beaten {
				found += 100 / float64(queries.Len())
			}
		}
		t.Logf("%s: top-1 %.1f, %d links", language, found, l.links.Len())
		mean += found / float64(len(languages))
	}
	if t.Logf("mean %.2f", mean); mean < 95 {
		t.Errorf("the mean top-1 is %.1f, want 95", mean)
	}
}

func BenchmarkTrain(b *testing.B) {
	de := cut(b, testkit.Lines(b, testkit.Data(b, "data/parallel/europarl/de.txt.gz"))...)
	en := cut(b, testkit.Lines(b, testkit.Data(b, "data/parallel/europarl/en.txt.gz"))...)
	b.ReportAllocs()
	for b.Loop() {
		_, err := Train(b.Context(), de, en)
		testkit.OK(b, err)
	}
}
