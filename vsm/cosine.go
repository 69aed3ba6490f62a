package vsm

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/kernel"
	"github.com/lexspace/lexspace/internal/memory"
)

// Cosine returns the matrix of
//
//	cos(aᵢ, bⱼ) = aᵢ·bⱼ / (‖aᵢ‖ ‖bⱼ‖)
//
// for every row i of a and j of b. Pass one matrix twice for all its pairs;
// the result is then exactly symmetric. A zero row has cosine 0, even with
// itself. If either matrix has no rows, the result is empty.
//
// The matrices must have the same vocabulary. The result takes 8 bytes a pair:
// where only the best pairs matter, an [Index] finds them without it.
func Cosine(ctx context.Context, a, b *Matrix) (_ *mat.Dense, err error) {
	defer fault.Prefix("vsm", &err)
	if err := sameSpace(a, b); err != nil {
		return nil, err
	}
	n, m := a.rows.Rows, b.rows.Rows
	if err := memory.Check(8*float64(n)*float64(m), "the cosines of %d×%d documents", n, m); err != nil {
		return nil, err
	}
	x := a.rows.Unit()
	y := x
	if b != a {
		y = b.rows.Unit()
	}
	cosines := kernel.NewUnset[float64](n, m)
	if err := kernel.Inner(a.limit(ctx), cosines, x, y); err != nil {
		return nil, err
	}
	return cosines.Mat(), nil
}
