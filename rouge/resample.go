package rouge

import (
	"context"
	"math/bits"
	"math/rand/v2"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// triple is precision, recall and F, or else hits and the two sizes.
type triple [3]float64

func total(values []triple) (sum triple) {
	for _, v := range values {
		sum = triple{sum[0] + v[0], sum[1] + v[1], sum[2] + v[2]}
	}
	return sum
}

// table has a row for each metric, and in it an entry for each pair of texts or
// each resample.
type table [][]triple

// newTable charges for its rows, and for a sorted copy of one field.
func newTable(ctx context.Context, metrics, n int, entries string) (table, error) {
	const tripleBytes, fieldBytes = 24, 8
	if err := memory.Charge(ctx, float64(n)*float64(tripleBytes*metrics+fieldBytes), "%d %s", n, entries); err != nil {
		return nil, err
	}
	t := make(table, metrics)
	for m := range t {
		t[m] = make([]triple, n)
	}
	return t, nil
}

// draws starts resample number i of a corpus of n pairs. The function that it
// returns fills picks with the next pairs, the first being that resample's draw
// number done. It may give fewer, and returns those that it gives.
type draws func(i, n int) func(picks []int, done int) []int

// seededDraws picks with replacement. Each resample has its own generator, so
// that the number of workers does not matter.
func seededDraws(seed uint64) draws {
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

// seededHalves picks each pair once or not at all, by the toss of a coin.
func seededHalves(seed uint64) draws {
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

// resample returns the sums of each metric over the picks of each resample,
// added in the order drawn.
func (t table) resample(ctx context.Context, resamples int, draw draws, progress *parallel.Progress) (table, error) {
	const chunk = 1024   // picks, which stay in the L1 cache for every metric
	const leastBlock = 8 // resamples, so that workers write to different cache lines
	sums, err := newTable(ctx, len(t), resamples, "resamples")
	if err != nil {
		return nil, err
	}
	n := len(t[0])
	newPicks := func() []int { return make([]int, min(n, chunk)) }
	return sums, parallel.BlocksWith(ctx, resamples, leastBlock+chunk/n, newPicks, func(picks []int, lo, hi int) error {
		for i := lo; i < hi; i++ {
			next := draw(i, n)
			for done := 0; done < n; done += chunk {
				if done > 0 && ctx.Err() != nil {
					return ctx.Err()
				}
				picked := next(picks[:min(chunk, n-done)], done)
				for m, row := range t {
					addPicks(&sums[m][i], row, picked)
				}
			}
		}
		progress.Add(hi - lo)
		return nil
	})
}

func addPicks(sum *triple, row []triple, picks []int) {
	a, b, c := sum[0], sum[1], sum[2]
	for _, i := range picks {
		v := &row[i]
		a, b, c = a+v[0], b+v[1], c+v[2]
	}
	*sum = triple{a, b, c}
}
