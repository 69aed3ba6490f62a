package ngram

import "math/bits"

// A strip is up to 64 terms of one text. The mask of a term has a bit for each
// place in the strip where it stands, so the places where an n-gram starts are
//
//	mask[t₀] & mask[t₁]>>1 & … & mask[tₙ₋₁]>>(n−1)
//
// Each n-gram of the other text takes the first of them that is still free,
// which clips the counts.
const stripSize = 64

// maxSwept is the length past which tallying is quicker than sweeping.
const maxSwept = 10 * stripSize

func (c *Counter) setMasks(strip []uint32) {
	for i, term := range strip {
		c.ByTerm[term] |= 1 << (uint(i) % stripSize)
	}
}

// sharedBySweeping is [Counter.Shared] for a text a of one strip.
func (c *Counter) sharedBySweeping(a, b []uint32, n int) int {
	masks, free := c.ByTerm, ^uint64(0)
	c.setMasks(a)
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
	c.forget(a)
	return bits.OnesCount64(^free)
}

// prefix is an n-gram of the candidate that the strip has too.
type prefix struct {
	place  int    // in the candidate
	starts uint64 // in the strip
}

// flagBySweeping sets the flags of the n-grams of up to so many terms. Strips
// overlap so that each n-gram lies whole in one, and belongs to the first.
func (c *Counter) flagBySweeping(candidate, reference []uint32, orders int) {
	c.prefixes = sized(c.prefixes, len(candidate))
	for len(reference) > 0 {
		strip, owned := reference, len(reference)
		if len(reference) > stripSize {
			strip, owned = reference[:stripSize], stripSize-(orders-1)
		}
		c.setMasks(strip)
		prefixes := c.prefixes
		for i := range prefixes {
			prefixes[i] = prefix{i, 1<<owned - 1}
		}
		for n := 0; n < orders && len(prefixes) > 0; n++ {
			if prefixes[len(prefixes)-1].place+n == len(candidate) {
				prefixes = prefixes[:len(prefixes)-1]
			}
			prefixes = lengthen(prefixes, c.ByTerm, candidate[n:], c.flags, uint(n))
		}
		c.forget(strip)
		reference = reference[owned:]
	}
}

// lengthen adds the next term to each prefix of n terms, flags those that find a
// free place, and returns those that the strip still has. No branch depends on
// the text, since none could be predicted.
func lengthen(prefixes []prefix, masks []uint64, next []uint32, flags []uint8, n uint) []prefix {
	n %= MaxOrder // spares the shifts a check
	free, kept := ^uint64(0), 0
	for _, p := range prefixes {
		p.starts &= masks[next[p.place]] >> n
		unlessFlagged := uint64(flags[p.place])>>n&1 - 1
		taken := lowest(p.starts & unlessFlagged & free)
		free ^= taken
		flags[p.place] |= uint8(anyBit(taken) << n)
		prefixes[kept] = p
		kept += anyBit(p.starts)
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
