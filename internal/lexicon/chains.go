package lexicon

import (
	"slices"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/scalar"
)

// negligible is a count that changes no score, such as rounding leaves.
const negligible = 1e-4

// chains gathers the links of a source's tokens by the words that they lead to, so
// that a target is compared with it in one pass over its own tokens.
type chains struct {
	linksTo []linksTo // by word
	linked  []uint32  // the words for which linksTo is set
	links   []link    // The first is no link, and ends every chain.
}

type linksTo struct {
	sum  float64 // of the links' forward weights, such as t(f|e)
	last uint32  // the latest link
}

type link struct {
	token, previous uint32
	chance          float64 // its backward weight, such as c(e,f)/u(e)
}

func newChains(words int) chains {
	return chains{linksTo: memory.Zeros[linksTo](words), links: make([]link, 1)}
}

func (c *chains) reset() {
	for _, f := range c.linked {
		c.linksTo[f] = linksTo{}
	}
	c.linked, c.links = c.linked[:0], c.links[:1]
}

// add links a token to some words. The weights are those of a count of 1.
func (c *chains) add(token int, words []int, counts []float64, forward, backward float64) {
	n, m := uint32(len(c.linked)), uint32(len(c.links))
	linked := slices.Grow(c.linked, len(words))[:len(c.linked)+len(words)]
	links := slices.Grow(c.links, len(words))[:len(c.links)+len(words)]
	linksTo, counts := c.linksTo, counts[:len(words)]
	for k, f := range words {
		if count := counts[k]; count >= negligible {
			to := &linksTo[f]
			linked[n], links[m] = uint32(f), link{uint32(token), to.last, count * backward}
			n += scalar.OneIf[uint32](to.last == 0)
			to.sum, to.last = to.sum+count*forward, m
			m++
		}
	}
	c.linked, c.links = linked[:n], links[:m]
}

// visit is the rest of a chain, and the weight of the word that it leads to.
type visit struct {
	link   uint32
	weight float64
}

// follow adds each link of the queued chains to the sum of its token. It goes
// breadth first, because a loop for each chain would end at a mispredicted branch.
// The queue has room for one more than all their links.
func (c *chains) follow(queue []visit, sums []float64) {
	links, n := c.links, uint32(len(queue))
	queue = queue[:cap(queue)]
	for k := uint32(0); k < n; k++ {
		v := queue[k]
		link := &links[v.link]
		sums[link.token] += v.weight * link.chance
		queue[n] = visit{link.previous, v.weight}
		n += scalar.OneIf[uint32](link.previous != 0)
	}
}
