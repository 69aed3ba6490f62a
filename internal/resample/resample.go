// Package resample draws the random corpora of bootstrap and permutation tests,
// and finds the intervals of what is measured on them.
package resample

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Draws starts resample number i of a corpus of n items. The function that it
// returns fills picks with the next items, the first being that resample's draw
// number done. It may give fewer, and returns those that it gives.
type Draws func(i, n int) func(picks []int, done int) []int

// Chunk is a number of picks that stays in the L1 cache.
const Chunk = 1024

// WithReplacement picks any item each time. Each resample has its own generator,
// so that the number of workers does not matter.
func WithReplacement(seed uint64) Draws {
	return func(i, n int) func([]int, int) []int {
		random := generator(seed, 2*uint64(i))
		return func(picks []int, _ int) []int {
			for k := range picks {
				pick, _ := bits.Mul64(random.Uint64(), uint64(n)) // biased by at most n/2⁶⁴
				picks[k] = int(pick)
			}
			return picks
		}
	}
}

// Halves picks each item once or not at all, by the toss of a coin.
func Halves(seed uint64) Draws {
	return func(i, _ int) func([]int, int) []int {
		random := generator(seed, 2*uint64(i)+1)
		return func(picks []int, done int) []int {
			n := 0
			for k := 0; k < len(picks); k += 64 {
				for coins := random.Uint64() >> max(0, k+64-len(picks)); coins != 0; coins &= coins - 1 {
					picks[n] = done + k + bits.TrailingZeros64(coins)
					n++
				}
			}
			return picks[:n]
		}
	}
}

// generator returns one of the streams of a seed. Consecutive numbers are spread
// out first, since neighbouring states of a PCG are related.
func generator(seed, stream uint64) *rand.PCG {
	return rand.NewPCG(seed, rand.NewPCG(seed, stream).Uint64())
}

// Each passes the picks of resample i of n items to use, as many at a time as
// the buffer holds.
func (d Draws) Each(ctx context.Context, i, n int, buffer []int, use func(picks []int)) error {
	next := d(i, n)
	for done := 0; done < n; done += len(buffer) {
		if done > 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		use(next(buffer[:min(len(buffer), n-done)], done))
	}
	return nil
}

// Sort is slices.Sort for so many values that it may have to be given up. It is
// a quicksort down to pieces that take some milliseconds.
func Sort(ctx context.Context, values []float64) error {
	const piece = 1 << 16
	for len(values) > piece {
		// Values below the pivot end before less, and those above it start at more.
		pivot, less, more := values[rand.IntN(len(values))], 0, len(values)
		for i, steps := 0, 0; i < more; steps++ {
			switch v := values[i]; {
			case steps%piece == 0 && ctx.Err() != nil:
				return ctx.Err()
			case v < pivot:
				values[i], values[less] = values[less], v
				i, less = i+1, less+1
			case v > pivot:
				more--
				values[i], values[more] = values[more], v
			default:
				i++
			}
		}
		if err := Sort(ctx, values[:less]); err != nil {
			return err
		}
		values = values[more:]
	}
	slices.Sort(values)
	return ctx.Err()
}

// Interval returns the bounds of the middle share of some sorted values. It
// interpolates linearly, as NumPy's percentile does.
func Interval(sorted []float64, share float64) (low, high float64) {
	at := func(quantile float64) float64 {
		whole, part := math.Modf(quantile * float64(len(sorted)-1))
		return Interpolate(sorted, int(whole), part)
	}
	return at((1 - share) / 2), at((1 + share) / 2)
}

// Interpolate returns the value that lies part of the way from sorted[i] to the
// next, if there is one.
func Interpolate(sorted []float64, i int, part float64) float64 {
	return sorted[i] + float64(part*(sorted[min(i+1, len(sorted)-1)]-sorted[i]))
}
