package ngram

import (
	"context"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
)

// Long texts are laid end to end in Counter.grams, which holds the number of the
// n-gram that starts at each place:
//
//  1. number the terms of the first text, and rule out those that it lacks
//  2. pair each n-gram with a later one, which gives a longer n-gram
//  3. tally those of the first text, and let the second spend the tally

// numberTerms takes the first step. Numbering afresh keeps the time independent
// of the size of ByTerm.
func (c *Counter) numberTerms(a, b []uint32) {
	c.grams, c.joined = memory.Resized(c.grams, len(a)+len(b))[:0], memory.Resized(c.joined, len(a)+len(b))
	c.distinct = 0
	for _, term := range a {
		if c.ByTerm[term] == 0 {
			c.distinct++
			c.ByTerm[term] = uint64(c.distinct)
		}
		c.grams = append(c.grams, int32(c.ByTerm[term])+intern.NoPair)
	}
	for _, term := range b {
		c.grams = append(c.grams, int32(c.ByTerm[term])+intern.NoPair) // NoPair if a lacks it
	}
	Forget(c.ByTerm, a)
}

// join makes the n-grams longer by some terms, at most as many as they have.
func (c *Counter) join(ctx context.Context, more int) error {
	seconds := c.grams[more:]
	joined := c.joined[:len(seconds)]
	err := c.pairs.Number(ctx, joined, c.grams, seconds, c.distinct)
	c.grams, c.joined, c.distinct = joined, c.grams, c.pairs.Len()
	return err
}

// spend takes the last step for n-grams of n terms, and passes the place of each
// hit in the second text to hit. Those that span the two texts are left out.
func (c *Counter) spend(firstSize, n int, hit func(place int)) {
	c.tally = memory.Zeroed(c.tally, c.distinct)
	for _, gram := range c.grams[:firstSize-n+1] {
		c.tally[gram]++
	}
	for place, gram := range c.grams[firstSize:] {
		if gram != intern.NoPair && c.tally[gram] > 0 {
			c.tally[gram]--
			hit(place)
		}
	}
}

// sharedByTallying doubles the length at each step, and so takes log₂ n of them.
func (c *Counter) sharedByTallying(ctx context.Context, a, b []uint32, n int) (hits int, err error) {
	c.numberTerms(a, b)
	for length := 1; length < n; length += min(length, n-length) {
		if err := c.join(ctx, min(length, n-length)); err != nil {
			return 0, err
		}
	}
	c.spend(len(a), n, func(int) { hits++ })
	return hits, nil
}

func (c *Counter) flagByTallying(ctx context.Context, candidate, reference []uint32, orders int) error {
	c.numberTerms(reference, candidate)
	for n := 1; n <= min(orders, len(candidate), len(reference)); n++ {
		if n > 1 {
			if err := c.join(ctx, 1); err != nil {
				return err
			}
		}
		c.spend(len(reference), n, func(place int) { c.flags[place] |= 1 << (n - 1) })
	}
	return nil
}
