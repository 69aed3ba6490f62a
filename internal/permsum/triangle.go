package permsum

import (
	"context"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Triangle holds the cells above the diagonal of a square matrix. Row i has the
// cells (i, i+1) to (i, n-1).
type Triangle [][]float64

// NewTriangle charges for a triangle and calls fill on each row of zeros, in
// parallel.
func NewTriangle(ctx context.Context, n int, fill func(i int, row []float64)) (Triangle, error) {
	return NewTriangleByBands(ctx, n, func(first int, band [][]float64) error {
		for r, row := range band {
			fill(first+r, row)
		}
		return nil
	})
}

// NewTriangleByBands is [NewTriangle] for a few rows at a time. That is also how
// it allocates, because the runtime can take seconds to clear one allocation of
// gigabytes, and cannot be cancelled.
func NewTriangleByBands(ctx context.Context, n int, fill func(first int, band [][]float64) error) (Triangle, error) {
	if err := memory.Charge(ctx, 4*float64(n)*float64(n), "the pairs of %d objects", n); err != nil {
		return nil, err
	}
	t := make(Triangle, n)
	return t, parallel.Blocks(ctx, n, RowsPerStep(n), func(lo, hi int) error {
		cells := make([]float64, (hi-lo)*(2*n-1-lo-hi)/2)
		for i := lo; i < hi; i++ {
			t[i], cells = cells[:n-1-i], cells[n-1-i:]
		}
		return fill(lo, t[lo:hi])
	})
}

// RowsPerStep is how many rows of n cells make a parallel step: a megabyte,
// in whole panels.
func RowsPerStep(n int) int { return padded(1 + (128<<10)/max(1, n)) }
