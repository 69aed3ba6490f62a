package rouge

import "slices"

// sharedGrams returns the hits of ROUGE-N against reference r.
func (w *workspace) sharedGrams(r, n int) int {
	a, b := w.candidate.tokens, w.references[r].tokens
	shorter := min(len(a), len(b))
	switch {
	case shorter < n:
		return 0
	case n == 1 && shorter <= maxSwept:
		return w.overlapWith(r).words
	case n == 2 && shorter <= maxSwept:
		return w.overlapWith(r).bigrams
	case n == 1:
		return shared(w.tally, a, b)
	case shorter <= stripSize:
		return w.sweepGrams(a, b, n)
	}
	// Two overlapping grams make one of up to twice the length. Those that span
	// the join of the texts are numbered too, but not counted.
	w.grams = append(append(w.grams[:0], a...), b...)
	grams := w.grams
	w.columns = zeroed(w.columns, len(grams))
	for length, tally := 1, w.tally; length < n; tally = w.columns {
		shift := min(length, n-length)
		grams, length = w.joinGrams(grams, shift, tally), length+shift
		if w.err != nil {
			return 0
		}
	}
	return shared(w.columns, grams[:len(a)-n+1], grams[len(a):])
}

// joinGrams numbers the distinct pairs of a gram and the one shift places on,
// in place. Each new number is less than len(grams).
func (w *workspace) joinGrams(grams []uint32, shift int, tally []uint64) []uint32 {
	joined, seconds := grams[:len(grams)-shift], grams[shift:]
	g := &w.groups[0]
	g.build(joined, tally)
	forget(tally, g.terms)
	w.numbers = sized(w.numbers, len(joined))
	for k := range g.terms {
		places := g.places(k)
		for _, i := range places {
			if tally[seconds[i]] == 0 {
				tally[seconds[i]] = uint64(i) + 1
			}
			w.numbers[i] = uint32(tally[seconds[i]] - 1)
		}
		for _, i := range places {
			tally[seconds[i]] = 0
		}
		if w.interrupted(len(places)) {
			break
		}
	}
	copy(joined, w.numbers)
	return joined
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

// groups lists the places at which each distinct term of a text stands.
type groups struct {
	terms  []uint32
	starts []int
	all    []int
}

func (g *groups) places(k int) []int { return g.all[g.starts[k]:g.starts[k+1]] }

// build sorts the places by counting. It leaves in the index, which must be
// zero, the number of each term's group plus 1.
func (g *groups) build(tokens []uint32, index []uint64) {
	g.terms, g.starts, g.all = g.terms[:0], g.starts[:0], sized(g.all, len(tokens))
	for _, term := range tokens {
		if index[term] == 0 {
			g.terms, g.starts = append(g.terms, term), append(g.starts, 0)
			index[term] = uint64(len(g.terms))
		}
		g.starts[index[term]-1]++
	}
	g.starts = append(g.starts, 0)
	for k := range g.terms {
		g.starts[k+1] += g.starts[k]
	}
	for i, term := range slices.Backward(tokens) {
		start := &g.starts[index[term]-1]
		*start--
		g.all[*start] = i
	}
}
