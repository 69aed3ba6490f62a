package rouge

import (
	"cmp"
	"context"

	"github.com/lexspace/lexspace/internal/ngram"
)

// sharedGrams returns the hits of ROUGE-N against reference r.
func (w *workspace) sharedGrams(r, n int) int {
	a, b := shorterFirst(w.candidate.tokens, w.references[r].tokens)
	switch {
	case len(a) < n:
		return 0
	case n == 1 && len(a) <= maxSwept:
		return w.overlapWith(r).words
	case n == 2 && len(a) <= maxSwept:
		return w.overlapWith(r).bigrams
	case n == 1:
		return shared(w.tally, a, b)
	case len(a) > stripSize && !w.reserve(ngram.BytesPerPlace*float64(len(a)+len(b))):
		return 0
	}
	w.counter.ByTerm = w.tally
	hits, err := w.counter.Shared(cmp.Or(w.ctx, context.Background()), a, b, n)
	w.err = cmp.Or(w.err, err)
	return hits
}

// shared sums, over the terms, the lesser of their counts in a and b. The tally
// is zero before and after.
func shared(tally []uint64, a, b []uint32) int {
	for _, term := range a {
		tally[term]++
	}
	hits := spend(tally, b, 1)
	ngram.Forget(tally, a)
	return int(hits)
}

// spend takes up to times from the tally of each term, and returns how much it
// got.
func spend(tally []uint64, terms []uint32, times uint64) (hits uint64) {
	for _, term := range terms {
		hit := min(tally[term], times)
		tally[term] -= hit
		hits += hit
	}
	return hits
}
