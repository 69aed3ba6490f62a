package rouge

import (
	"slices"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/ngram"
)

// skipBigrams counts ROUGE-S and ROUGE-SU. It takes the pairs by their first
// word, so that it never holds more than a count for each term.
func (w *workspace) skipBigrams(a, b []uint32, m Metric) counts {
	const placeBytes = 8
	if !w.reserve(placeBytes * float64(len(a)+len(b))) {
		return counts{}
	}
	reach := min(int(m.n), len(a)+len(b)) + 1
	inA, inB := &w.groups[0], &w.groups[1]
	inA.build(a, w.masks)
	ngram.Forget(w.masks, inA.terms)
	inB.build(b, w.masks)

	var hits uint64
	steps, tally := 0, w.tally
	for k, first := range inA.terms {
		if w.masks[first] == 0 || w.interrupted(steps) {
			continue
		}
		steps = 0
		placesB := inB.places(int(w.masks[first] - 1))
		followers(b, placesB, reach, func(run []uint32, times uint64) {
			for _, second := range run {
				tally[second] += times
			}
			steps += len(run)
		})
		followers(a, inA.places(k), reach, func(run []uint32, times uint64) {
			hits += spend(tally, run, times)
			steps += len(run)
		})
		followers(b, placesB, reach, func(run []uint32, _ uint64) { ngram.Forget(tally, run) })
	}
	ngram.Forget(w.masks, inB.terms)

	c := counts{hits: float64(hits), candidate: pairCount(len(a), reach), reference: pairCount(len(b), reach)}
	if m.kind == kindSU {
		if w.opts.Mode == Perl {
			a, b = perlUnigrams(a), perlUnigrams(b)
		}
		c.add(countsOf(shared(tally, a, b), len(a), len(b)))
	}
	return c
}

// followers visits the words that come at most reach places after any of the
// given places, in runs whose words follow the same number of them.
func followers(tokens []uint32, places []int, reach int, visit func(run []uint32, times uint64)) {
	// The word at i is in reach of places[lo:hi].
	for i, lo, hi := 0, 0, 0; lo < len(places) && i < len(tokens); {
		if lo == hi {
			i, hi = places[hi]+1, hi+1
		}
		end := min(len(tokens), places[lo]+reach+1)
		if hi < len(places) {
			end = min(end, places[hi]+1)
		}
		visit(tokens[i:end], uint64(hi-lo))
		i = end
		if hi < len(places) && places[hi] < i {
			hi++
		}
		if places[lo]+reach < i {
			lo++
		}
	}
}

// pairCount returns how many pairs of n words are at most reach places apart.
func pairCount(n, reach int) float64 {
	d := float64(max(0, min(reach, n-1)))
	return d*float64(n) - d*(d+1)/2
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
	g.terms, g.starts, g.all = g.terms[:0], g.starts[:0], memory.Resized(g.all, len(tokens))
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
