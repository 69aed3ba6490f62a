// Package ngram counts the n-grams that texts have in common, for ROUGE, BLEU
// and chrF. Counts are clipped: an n-gram is a hit as often as it stands in both.
//
// Short texts are compared 64 places at a time (sweep.go). That is quadratic, so
// long ones have their n-grams numbered and tallied (tally.go).
package ngram

import (
	"context"
	"encoding/binary"
	"math/bits"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
)

// Counter holds the buffers of one goroutine. Texts are numbered terms.
type Counter struct {
	// ByTerm is the caller's to provide, with an entry for every term. It is all
	// zero between calls.
	ByTerm []uint64

	// Bit n−1 of a flag is set if the n-gram that starts at that place of the
	// candidate is a hit.
	flags, anyFlags []uint8
	prefixes        []prefix

	grams, joined, tally []int32
	distinct             int // of the grams
	pairs                intern.Pairs
}

const (
	// MaxOrder is the length of the longest n-grams of [Counter.Hits].
	MaxOrder = 8
	// BytesPerPlace is about the memory that a Counter takes for each term of two
	// long texts.
	BytesPerPlace = 24
)

// Hits sets hits[n−1] to the number of the candidate's n-grams that are in a
// reference. Each counts at most as often as one reference has it.
func (c *Counter) Hits(ctx context.Context, hits []int, candidate []uint32, references ...[]uint32) error {
	const group = 8 // flags, which are joined and counted as one word
	size := (len(candidate) + group - 1) / group * group
	c.anyFlags = memory.Zeroed(c.anyFlags, size)
	for _, reference := range references {
		c.flags = memory.Zeroed(c.flags, size)
		if len(reference) <= maxSwept && len(candidate) <= maxSwept {
			c.flagBySweeping(candidate, reference, len(hits))
		} else if err := c.flagByTallying(ctx, candidate, reference, len(hits)); err != nil {
			return err
		}
		// Both ways flag the first occurrences of an n-gram, so the union of the
		// flags has as many as the most generous reference allows.
		for i := 0; i < size; i += group {
			union := binary.LittleEndian.Uint64(c.anyFlags[i:]) | binary.LittleEndian.Uint64(c.flags[i:])
			binary.LittleEndian.PutUint64(c.anyFlags[i:], union)
		}
	}
	const lowBits = 0x0101010101010101
	for n := range hits {
		hits[n] = 0
		for i := 0; i < size; i += group {
			hits[n] += bits.OnesCount64(binary.LittleEndian.Uint64(c.anyFlags[i:]) >> n & lowBits)
		}
	}
	return nil
}

// Shared returns the hits of one length n, which may be any from 1 on. The text
// a should be the shorter.
func (c *Counter) Shared(ctx context.Context, a, b []uint32, n int) (int, error) {
	switch {
	case min(len(a), len(b)) < n:
		return 0, nil
	case len(a) <= StripSize:
		return c.sharedBySweeping(a, b, n), nil
	}
	return c.sharedByTallying(ctx, a, b, n)
}

// Forget zeroes the entries of some terms in a table.
func Forget(table []uint64, terms []uint32) {
	for _, term := range terms {
		table[term] = 0
	}
}
