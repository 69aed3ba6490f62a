package vsm

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Cosine returns the matrix of
//
//	cos(aᵢ, bⱼ) = aᵢ·bⱼ / (‖aᵢ‖ ‖bⱼ‖)
//
// in [−1, 1], for every row i of a and j of b. Pass one matrix twice for all its
// pairs; the result is then exactly symmetric. A zero row has cosine 0, even
// with itself. If either matrix has no rows, the result is empty.
//
// The matrices must have the same vocabulary. The result takes 8 bytes a pair:
// where only the best pairs matter, an [Index] finds them without it.
func Cosine(ctx context.Context, a, b *Matrix) (similarities *mat.Dense, err error) {
	defer fault.Prefix("vsm", &err)
	if err := sameSpace(a, b); err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(a.limit(ctx))
	defer budget.Close()
	x, y := *a.rows(), *b.rows()
	values := float64(x.Rows)*float64(y.Rows) + float64(x.Len()) + float64(y.Len())
	if err := memory.Charge(ctx, 8*values, "the cosines of %d×%d documents", x.Rows, y.Rows); err != nil {
		return nil, err
	}
	x = x.Unit()
	if b == a {
		y = x
	} else {
		y = y.Unit()
	}
	cosines := linalg.NewDense(x.Rows, y.Rows)
	if err := linalg.Inner(ctx, cosines, x, y); err != nil {
		return nil, err
	}
	// Rounding can take a cosine past ±1, where a caller's math.Acos would give NaN.
	const blockSize = 1 << 17
	err = parallel.Blocks(ctx, len(cosines.Data), blockSize, func(lo, hi int) error {
		for k, cosine := range cosines.Data[lo:hi] {
			if cosine*cosine > 1 {
				cosines.Data[lo+k] = math.Copysign(1, cosine)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return cosines.Mat(), nil
}
