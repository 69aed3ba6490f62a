package summarize

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/enum"
)

// Direction says which sentences count towards another's relevance.
type Direction int

// The directions.
const (
	// Later counts the sentences that follow it: the backward graph that the
	// paper describes.
	Later Direction = iota
	// Both counts all the others: the paper's equation 2 as printed.
	Both
)

var directionNames = enum.Names[Direction]{"later", "both"}

// String returns "later" or "both".
func (d Direction) String() string { return directionNames.String(d) }

// MarshalText returns the direction's name.
func (d Direction) MarshalText() ([]byte, error) { return directionNames.Marshal(d) }

// UnmarshalText sets d to the direction of that name, in any letter case.
func (d *Direction) UnmarshalText(name []byte) error { return directionNames.Unmarshal(d, name) }

const (
	paperGamma = 1.2
	maxGamma   = 1e100 // keeps the scores finite
)

// EntropyRelevance returns the paper's ERBS scorer, with any γ of 0 or more:
//
//	score = I + γ·ln R
//	I     = −Σ p·ln p
//	R     = Σ overlap / length
//
// Here p is a term's share of the sentence, overlap the number of distinct
// terms that it has in common with another sentence in the given direction, and
// length its number of terms. Stop words are not terms.
//
// Unless γ is 0, the sentences with R = 0 rank last, in order of their entropy
// I: their scores lie at least 1 below all others, and are finite. A negative
// or non-finite γ is an error when the scorer is used. Time is linear.
func EntropyRelevance(gamma float64, direction Direction) Scorer { return erbs{gamma, direction} }

type erbs struct {
	gamma     float64
	direction Direction
}

func (e erbs) Score(ctx context.Context, d *Document) ([]float64, error) { return score(ctx, e, d) }

func (e erbs) check() error {
	if !(e.gamma >= 0 && e.gamma <= maxGamma) {
		return fmt.Errorf("gamma is %v, want 0 to %g", e.gamma, maxGamma)
	}
	return directionNames.Check("the direction", e.direction)
}

func (e erbs) rate(w *workspace, d *Document, _ *Options) (Rating, error) {
	scores := w.entropies(d)
	if e.gamma == 0 {
		return rounded(scores), nil
	}
	relevances := w.relevances(d, e.direction)
	greatestEntropy, lowest := slices.Max(scores), 0.0
	for i, r := range relevances {
		if r > 0 {
			scores[i] += e.gamma * math.Log(r)
			lowest = min(lowest, scores[i])
		}
	}
	for i, r := range relevances {
		if r == 0 {
			scores[i] += 2*lowest - 1 - greatestEntropy // Doubling still leaves a gap where γ is huge.
		}
	}
	return rounded(scores), nil
}

// entropies is equation 1, as ln n − Σ c·ln c / n for counts c that sum to n.
func (w *workspace) entropies(d *Document) []float64 {
	entropies, ln := w.floats.take(d.Len()), logarithms()
	for i := range w.steps(d.Len()) {
		_, counts := d.counts.Row(i)
		var sum float64
		for _, c := range counts {
			sum += c * ln.of(int32(c))
		}
		if n := d.placements[i].length; len(counts) > 1 {
			entropies[i] = ln.of(n) - sum/float64(n)
		}
	}
	return entropies
}

// relevances is equation 2. It counts the other sentences that hold each term,
// and so needs no pairs of sentences.
func (w *workspace) relevances(d *Document, direction Direction) []float64 {
	relevances, passed := w.floats.take(d.Len()), w.ints.take(len(d.terms))
	for i := range w.steps(d.Len()) {
		terms, _ := d.counts.Row(i)
		overlap := 0
		for _, t := range terms {
			overlap += int(d.terms[t].spread - 1 - passed[t])
			if direction == Later {
				passed[t]++
			}
		}
		relevances[i] = float64(overlap) / float64(max(1, d.placements[i].length))
	}
	return relevances
}
