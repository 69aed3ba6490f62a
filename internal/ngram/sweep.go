package ngram

import (
	"math/bits"

	"github.com/lexspace/lexspace/internal/memory"
)

// StripSize is the most terms in a strip of a text. A term's mask has a bit for each
// place in the strip where it stands, so the places where an n-gram starts are
//
//	mask[t₀] & mask[t₁]>>1 & … & mask[tₙ₋₁]>>(n−1)
//
// Each n-gram of the other text takes the first of them that is still free,
// which clips the counts.
const StripSize = 64

// maxSwept is the length past which tallying is quicker than sweeping.
const maxSwept = 24 * StripSize

// SetMasks sets the masks of the terms of a strip.
func SetMasks(masks []uint64, strip []uint32) {
	for i, term := range strip {
		masks[term] |= 1 << (uint(i) % StripSize)
	}
}

// sharedBySweeping is [Counter.Shared] for a text a of one strip.
func (c *Counter) sharedBySweeping(a, b []uint32, n int) int {
	masks, free := c.ByTerm, ^uint64(0)
	SetMasks(c.ByTerm, a)
	for ; len(b) >= n; b = b[1:] {
		starts := masks[b[0]]
		if n > 1 {
			starts &= masks[b[1]] >> 1 // Few get further, so the next branch is predictable.
		}
		for k := 2; k < n && starts != 0; k++ {
			starts &= masks[b[k]] >> k
		}
		free ^= lowest(starts & free)
	}
	Forget(c.ByTerm, a)
	return bits.OnesCount64(^free)
}

// prefix is an n-gram of the candidate that the strip has too.
type prefix struct {
	place int    // where it starts in the candidate
	ends  uint64 // where it ends in the strip
}

// flagBySweeping sets the flags of the n-grams of up to so many terms. Strips
// overlap so that each n-gram lies whole in one, and belongs to the first.
func (c *Counter) flagBySweeping(candidate, reference []uint32, orders int) {
	c.flagTerms(candidate, reference)
	c.prefixes = memory.Resized(c.prefixes, len(candidate))
	for len(reference) > 1 && len(candidate) > 1 {
		strip, owned := reference, len(reference)
		if len(reference) > StripSize {
			strip, owned = reference[:StripSize], StripSize-(orders-1)
		}
		SetMasks(c.ByTerm, strip)
		prefixes := sharedPairs(c.prefixes, c.ByTerm, candidate, 1<<owned-1)
		for n := 2; n <= orders && len(prefixes) > 0; n++ {
			flagPrefixes(prefixes, c.flags, 1<<(n-1))
			if prefixes[len(prefixes)-1].place+n == len(candidate) {
				prefixes = prefixes[:len(prefixes)-1]
			}
			if n < orders {
				prefixes = lengthen(prefixes, c.ByTerm, candidate[n:])
			}
		}
		Forget(c.ByTerm, strip)
		reference = reference[owned:]
	}
}

// flagTerms flags the n-grams of one term. Nearly every strip has every common
// one, so a tally is quicker.
func (c *Counter) flagTerms(candidate, reference []uint32) {
	tally, flags := c.ByTerm, c.flags[:len(candidate)]
	for _, term := range reference {
		tally[term]++
	}
	for i, term := range candidate {
		hit := anyBit(tally[term])
		tally[term] -= uint64(hit)
		flags[i] = uint8(hit)
	}
	Forget(c.ByTerm, reference)
}

// sharedPairs returns the pairs of terms that start at an owned place of the strip.
func sharedPairs(prefixes []prefix, masks []uint64, candidate []uint32, owned uint64) []prefix {
	kept, first := 0, masks[candidate[0]]
	for i, term := range candidate[1:] {
		second := masks[term]
		ends := (first & owned) << 1 & second
		prefixes[kept] = prefix{i, ends}
		kept, first = kept+anyBit(ends), second
	}
	return prefixes[:kept]
}

// flagPrefixes gives each prefix that lacks the flag a free place, if it can. Here
// and in lengthen no branch depends on the text, since none could be predicted.
func flagPrefixes(prefixes []prefix, flags []uint8, flag uint8) {
	free := ^uint64(0)
	for _, p := range prefixes {
		unlessFlagged := uint64(anyBit(uint64(flags[p.place]&flag)) - 1)
		taken := lowest(p.ends & unlessFlagged & free)
		free ^= taken
		flags[p.place] |= flag & uint8(-anyBit(taken))
	}
}

// lengthen adds the next term to each prefix, and returns those that the strip
// still has.
func lengthen(prefixes []prefix, masks []uint64, next []uint32) []prefix {
	kept := 0
	for _, p := range prefixes {
		p.ends = p.ends << 1 & masks[next[p.place]]
		prefixes[kept] = p
		kept += anyBit(p.ends)
	}
	return prefixes[:kept]
}

func lowest(x uint64) uint64 { return x & -x }

// anyBit returns 1 unless x is 0. It compiles without a branch.
func anyBit(x uint64) int {
	if x != 0 {
		return 1
	}
	return 0
}
