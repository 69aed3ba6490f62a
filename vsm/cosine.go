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
	n, m := a.rows().Rows, b.rows().Rows
	if err := memory.Charge(ctx, 8*float64(n)*float64(m), "the cosines of %d×%d documents", n, m); err != nil {
		return nil, err
	}
	x := a.rows().Unit()
	y := x
	if b != a {
		y = b.rows().Unit()
	}
	cosines := linalg.NewMatrix[float64](n, m)
	ctx = a.limit(ctx)
	if err := linalg.Inner(ctx, cosines, x, y); err != nil {
		return nil, err
	}
	err = parallel.Blocks(ctx, len(cosines.Data), 1<<17, func(lo, hi int) error {
		clamp(cosines.Data[lo:hi])
		return nil
	})
	if err != nil {
		return nil, err
	}
	return cosines.Mat(), nil
}

// clamp removes the rounding that takes a cosine past ±1, where a caller's
// math.Acos would give NaN. Few values need it, so it tests four at a time for
// the exponent of 1.
func clamp(cosines []float64) {
	const one = 0x3ff << 52
	large := func(v float64) uint64 { return math.Float64bits(v) + (1<<62 - one) }
	for len(cosines) > 0 {
		for len(cosines) >= 4 && (large(cosines[0])|large(cosines[1])|large(cosines[2])|large(cosines[3]))&(1<<62) == 0 {
			cosines = cosines[4:]
		}
		if len(cosines) > 0 {
			cosines[0], cosines = max(-1, min(cosines[0], 1)), cosines[1:]
		}
	}
}
