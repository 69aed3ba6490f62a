package rouge

import (
	"cmp"
	"context"

	"github.com/lexspace/lexspace/internal/intern"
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
	case len(a) <= stripSize:
		return w.sweepGrams(a, b, n)
	}
	return w.countGrams(a, b, n)
}

// countGrams returns the hits of ROUGE-N, for n of 2 or more, by numbering the
// n-grams of a that b could share. Two overlapping grams make one of up to twice
// the length, so that takes log₂ n passes.
func (w *workspace) countGrams(a, b []uint32, n int) (hits int) {
	const placeBytes, gramBytes = 12, 24 // in the slices here and in w.pairs
	places := len(a) + len(b)
	if !w.reserve(placeBytes * float64(places)) {
		return 0
	}
	// Numbering the words afresh keeps the time independent of the dictionary.
	w.grams, w.joined = sized(w.grams, places)[:0], sized(w.joined, places)
	distinct := 0
	for _, term := range a {
		if w.tally[term] == 0 {
			distinct++
			w.tally[term] = uint64(distinct)
		}
		w.grams = append(w.grams, int32(w.tally[term])+intern.NoPair)
	}
	for _, term := range b {
		w.grams = append(w.grams, int32(w.tally[term])+intern.NoPair) // NoPair if a lacks it
	}
	forget(w.tally, a)

	for length := 1; length < n; length += min(length, n-length) {
		seconds := w.grams[min(length, n-length):]
		w.joined = w.joined[:len(seconds)]
		w.err = w.pairs.Number(cmp.Or(w.ctx, context.Background()), w.joined, w.grams, seconds, distinct)
		w.grams, w.joined, distinct = w.joined, w.grams, w.pairs.Len()
		if !w.reserve(placeBytes*float64(places) + gramBytes*float64(distinct)) {
			return 0
		}
	}
	// The grams that span the join of the texts are left out.
	w.columns = zeroed(w.columns, distinct)
	for _, gram := range w.grams[:len(a)-n+1] {
		w.columns[gram]++
	}
	for _, gram := range w.grams[len(a):] {
		if gram != intern.NoPair && w.columns[gram] > 0 {
			w.columns[gram]--
			hits++
		}
	}
	return hits
}

// shared sums, over the terms, the lesser of their counts in a and b. The tally
// is zero before and after.
func shared(tally []uint64, a, b []uint32) int {
	for _, term := range a {
		tally[term]++
	}
	hits := spend(tally, b, 1)
	forget(tally, a)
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
