package bead

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

// naiveSearch returns the greatest sum of a local alignment, bead by bead.
func naiveSearch(s *searcher) (most fixed) {
	m, n, width := s.model, s.Source.Len(), s.Target.Len()
	words, sums := make([][]fixed, n), map[point]fixed{}
	for i := range words {
		s.start(s.Target)
		missing := s.matchWords(i, s.Target)
		for _, c := range s.columns[searchSpan:] {
			words[i] = append(words[i], c.words+missing)
		}
	}
	for i := 1; i <= n; i++ {
		for j := 1; j <= width; j++ {
			best := max(0, sums[point{i - 1, j}]+toFixed(math.Log(m.sides[0].unpaired)),
				sums[point{i, j - 1}]+toFixed(math.Log(m.sides[1].unpaired)))
			for k, shape := range shapes[:commonShapes] {
				from := point{i - shape.sources, j - shape.targets}
				if from.i < 0 || from.j < 0 {
					continue
				}
				x, y := m.sides[0].span(Span{Start: from.i, End: i}), m.sides[1].span(Span{Start: from.j, End: j})
				sum := sums[from] + toFixed(m.priors[k]) + toFixed(x.score) + toFixed(y.score) + toFixed(m.misfitOf(x.root-y.root))
				for _, row := range words[from.i:i] {
					sum += slices.Max(row[from.j:j])
				}
				best = max(best, sum)
			}
			sums[point{i, j}], most = best, max(most, best)
		}
	}
	return most
}

func TestSearchEqualsNaive(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 1))
		var sides [2][]string
		for i := range 60 { // Each side joins some of the same sentences.
			sentence := strconv.Itoa(i) + strings.Repeat(" word", rng.IntN(30)) + ". "
			for k, side := range sides {
				if i > 0 && rng.IntN(3) == 0 {
					side[len(side)-1] += sentence
				} else {
					sides[k] = append(side, sentence)
				}
			}
		}
		d := Document{Span{End: len(sides[0])}, Span{End: len(sides[1])}}
		a, err := newAligner(t.Context(), sides[0], sides[1], []Document{d}, nil)
		testkit.OK(t, err)
		dictionary, err := a.bitext.Dictionary(t.Context())
		testkit.OK(t, err)
		a.model.guess(1)
		s := newSearcher(a.model, dictionary)
		s.Document = d
		got, err := s.search(t.Context(), d.Source, d.Target)
		testkit.OK(t, err)
		testkit.Near(t, "the score", got.score, float64(naiveSearch(s))/fixedOne-chance(d.Source, d.Target), 1e-9)
	}
}
