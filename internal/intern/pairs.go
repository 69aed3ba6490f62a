package intern

import (
	"context"

	"github.com/lexspace/lexspace/internal/memory"
)

// NoPair stands in the input and output of [Pairs.Number] where no pair is
// wanted, such as across the end of a sentence.
const NoPair = -1

// Pairs numbers the distinct pairs in two sequences of numbers. Words paired
// with their neighbours give bigrams, and n-grams paired with others give longer
// ones. The zero value is ready, and keeps its memory for the next call.
//
// It needs no hash table. It first chains together the places of each first
// number. Within one chain, a slice indexed by the second number then tells
// whether the pair has been met.
type Pairs struct {
	// Firsts and Seconds are the two halves of each pair, by its number.
	Firsts, Seconds []int32

	chains []int32 // by first number: 1 + its last place, or 0
	latest []int32 // by second number: 1 + the latest pair that ends in it, or 0
}

// Number sets dst[i] to the number of the pair (firsts[i], seconds[i]), or to
// [NoPair] if either is that. The numbers in both are below limit, and dst
// overlaps neither. Time is linear in limit and the length of dst.
func (p *Pairs) Number(ctx context.Context, dst, firsts, seconds []int32, limit int) error {
	const placesPerCheck = 1 << 16
	p.Firsts, p.Seconds = p.Firsts[:0], p.Seconds[:0]
	p.chains, p.latest = memory.Zeroed(p.chains, limit), memory.Zeroed(p.latest, limit)

	// Until a place is numbered, its cell of dst links to the one before it.
	for i := range dst {
		if first := firsts[i]; first == NoPair || seconds[i] == NoPair {
			dst[i] = NoPair
		} else {
			dst[i], p.chains[first] = p.chains[first], int32(i)+1
		}
	}
	visited := 0
	for first, link := range p.chains {
		earlier := int32(len(p.Firsts)) // pairs of other first numbers
		for link > 0 {
			if visited++; visited%placesPerCheck == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			place := link - 1
			second := seconds[place]
			if p.latest[second] <= earlier {
				if len(p.Firsts) == cap(p.Firsts) {
					p.grow(len(dst))
				}
				p.Firsts, p.Seconds = append(p.Firsts, int32(first)), append(p.Seconds, second)
				p.latest[second] = int32(len(p.Firsts))
			}
			link, dst[place] = dst[place], p.latest[second]-1
		}
	}
	return nil
}

// grow makes room for more pairs, of which there are at most so many. Append's
// own small steps would leave five times their size in garbage.
func (p *Pairs) grow(most int) {
	size := min(most, max(most/4, 2*len(p.Firsts)+1))
	p.Firsts = append(make([]int32, 0, size), p.Firsts...)
	p.Seconds = append(make([]int32, 0, size), p.Seconds...)
}

// Len returns the number of distinct pairs that the last call found.
func (p *Pairs) Len() int { return len(p.Firsts) }
