package kernel

import (
	"cmp"
	"context"
)

// InnerUpper is [Inverted.Inner] for the elements dst[i,j] with j ≥ i. It
// leaves the others arbitrary.
func (v *Inverted) InnerUpper(ctx context.Context, dst Dense, a Sparse) error {
	if err := cmp.Or(checkShape(a.Rows, a.Cols, v.rows, v.cols), dst.check(v.rows, v.rows)); err != nil {
		return err
	}
	return v.inner(ctx, dst, a, Upper)
}
