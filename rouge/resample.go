package rouge

import (
	"context"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/resample"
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

// resample returns the sums of each metric over the picks of each resample,
// added in the order drawn.
func (t table) resample(ctx context.Context, n int, draws resample.Draws, progress *parallel.Progress) (table, error) {
	const leastBlock = 8 // resamples, so that workers write to different cache lines
	sums, err := newTable(ctx, len(t), n, "resamples")
	if err != nil {
		return nil, err
	}
	pairs := len(t[0])
	newBuffer := func() []int { return make([]int, min(pairs, resample.Chunk)) }
	block := leastBlock + resample.Chunk/pairs
	return sums, parallel.BlocksWith(ctx, n, block, newBuffer, func(buffer []int, lo, hi int) error {
		for i := lo; i < hi; i++ {
			err := draws.Each(ctx, i, pairs, buffer, func(picks []int) {
				for m, row := range t {
					addPicks(&sums[m][i], row, picks)
				}
			})
			if err != nil {
				return err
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
