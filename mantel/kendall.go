package mantel

import (
	"context"
	"math"
)

// kendall is tau-b. It walks the cells in the order of y, and counts for each
// the earlier ones whose partner in x is less than its own.
type kendall struct {
	*ordered
	seen *counter
}

func (o *ordered) kendall() walker { return kendall{o, newCounter(o.x.cells())}.tau }

func (s kendall) tau(ctx context.Context, partners []uint32) (float64, error) {
	seen := s.seen
	seen.reset()
	// The counts are of pairs of cells. Those tied in y are not yet in seen.
	var count, concordant, tiedInX, untiedInX, untiedInY int64
	start := 0
	for _, end := range s.ends {
		group := partners[start:end]
		for k, code := range group {
			if (start+k)%cellsPerCheck == 0 && ctx.Err() != nil {
				return 0, ctx.Err()
			}
			if code != missingCode {
				concordant += int64(seen.below(code))
				tiedInX += int64(seen.same[code])
				untiedInY += count
			}
		}
		for k, code := range group {
			if k%cellsPerCheck == cellsPerCheck-1 && ctx.Err() != nil {
				return 0, ctx.Err()
			}
			if code != missingCode {
				untiedInX += count - int64(seen.same[code])
				seen.add(code)
				count++
			}
		}
		start = int(end)
	}
	discordant := untiedInY - concordant - tiedInX
	return float64(concordant-discordant) / math.Sqrt(float64(untiedInX)*float64(untiedInY)), nil
}

// counter is a multiset of codes. It is a tree with eight branches to a node,
// each of which holds the number of codes under the branches before it.
type counter struct {
	same   []uint32
	levels [][]node // from the leaves up
}

// node packs its eight counts two to a word, to raise them in four additions.
type node [4]uint64

const (
	second = 1 << 32
	both   = second | 1
)

// after holds, for each branch, 1 in the counts of the later ones.
var after = [8]node{
	{second, both, both, both}, {0, both, both, both},
	{0, second, both, both}, {0, 0, both, both},
	{0, 0, second, both}, {0, 0, 0, both},
	{0, 0, 0, second}, {},
}

// newCounter returns a counter for the codes in [0, size).
func newCounter(size int) *counter {
	c := &counter{same: make([]uint32, size)}
	// The levels share one allocation. Alone, the small ones at the top would share
	// cache lines with those of other workers.
	const spare = 16 // for rounding each level up, and a cache line after the last
	nodes := make([]node, size/7+spare)
	for size > 1 {
		size = (size + 7) / 8
		c.levels, nodes = append(c.levels, nodes[:size]), nodes[size:]
	}
	return c
}

func (c *counter) reset() {
	clear(c.same)
	for _, level := range c.levels {
		clear(level)
	}
}

func (c *counter) below(code uint32) (count uint32) {
	for _, level := range c.levels {
		count += uint32(level[code/8][code%8/2] >> (code % 2 * 32))
		code /= 8
	}
	return count
}

func (c *counter) add(code uint32) {
	c.same[code]++
	for _, level := range c.levels {
		counts, ones := &level[code/8], &after[code%8]
		counts[0] += ones[0]
		counts[1] += ones[1]
		counts[2] += ones[2]
		counts[3] += ones[3]
		code /= 8
	}
}
