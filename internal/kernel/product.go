package kernel

import (
	"context"

	"github.com/lexspace/lexspace/internal/parallel"
)

// Inner overwrites dst with a·bᵀ, the inner products of the rows of a with
// those of b.
func Inner(ctx context.Context, dst Dense, a, b Sparse) error {
	t := b.Transpose()
	return parallel.Blocks(ctx, a.Rows, 16, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			out := dst.Row(i)
			clear(out)
			idx, val := a.Row(i)
			for k, j := range idx {
				rows, weights := t.Row(j)
				for p, row := range rows {
					out[row] += val[k] * weights[p]
				}
			}
		}
		return nil
	})
}
