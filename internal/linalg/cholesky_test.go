package linalg

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/testkit"
)

// positiveDefinite has eigenvalues from about 0.4 to 3.6.
func positiveDefinite[T Float](r *rand.Rand, n int) Matrix[T] {
	a := randomMatrix[T](r, n, n)
	for i := range n {
		for j := range i {
			a.Row(i)[j] *= T(1.3 / math.Sqrt(float64(n)))
			a.Row(j)[i] = a.Row(i)[j]
		}
		a.Row(i)[i] = 2
	}
	return a
}

func TestCholesky(t *testing.T) { onEveryPath(t, testCholesky[float64], testCholesky[float32]) }

func testCholesky[T Float](t *testing.T) {
	r, ctx := seeded(), t.Context()
	for _, n := range []int{0, 1, 2, 3, 30, leaf, leaf + 1, 2 * leaf, 2*leaf + 1, 150} {
		a, limit := positiveDefinite[T](r, n), tolerance[T](n)
		lower := Convert[T](a)
		for i := range n {
			for j := i + 1; j < n; j++ {
				lower.Row(i)[j] = T(math.NaN())
			}
		}
		c, err := Factorize(ctx, lower)
		testkit.OK(t, err)
		l, identity := Convert[T](c.L), NewDense(n, n)
		for i := range n {
			clear(l.Row(i)[i+1:])
			identity.Row(i)[i] = 1
		}
		near(t, "L·Lᵀ", naiveMul(l, transposed(l)), a, 0, limit)

		b := randomMatrix[T](r, 13, n)
		x := Convert[T](b)
		testkit.OK(t, c.Solve(ctx, x))
		near(t, "Solve", naiveMul(x, a), b, 0, limit)

		inverse := randomMatrix[T](r, n, n)
		testkit.OK(t, c.Inverse(ctx, inverse))
		near(t, "A·A⁻¹", naiveMul(a, inverse), identity, 0, limit)
		near(t, "symmetry", inverse, transposed(inverse), 0, 0)
	}
}

func TestCholeskyRoundsAlike(t *testing.T) {
	testkit.Procs(t, 5)
	const n = 530
	var inverses, solutions [2]Dense
	for k, workers := range []int{1, 5} {
		r, ctx := seeded(), parallel.Limit(t.Context(), workers)
		c, err := Factorize(ctx, positiveDefinite[float64](r, n))
		testkit.OK(t, err)
		inverses[k], solutions[k] = NewDense(n, n), randomMatrix[float64](r, 200, n)
		one := Convert[float64](solutions[k].Slice(77, 78))
		testkit.OK(t, errors.Join(c.Inverse(ctx, inverses[k]), c.Solve(ctx, solutions[k]), c.Solve(ctx, one)))
		near(t, "one row", one, solutions[k].Slice(77, 78), 0, 0)
	}
	near(t, "Inverse", inverses[0], inverses[1], 0, 0)
	near(t, "Solve", solutions[0], solutions[1], 0, 0)
}

func TestNotPositiveDefinite(t *testing.T) {
	const n, row = 100, 70
	onEveryPath(t, func(t *testing.T) {
		for name, spoil := range map[string]func(a Dense){
			"negative": func(a Dense) { a.Row(row)[row] = -1 },
			"zero":     func(a Dense) { clear(a.Row(row)) },
			"NaN":      func(a Dense) { a.Row(row)[3] = math.NaN() },
			"infinite": func(a Dense) { a.Row(row)[row] = math.Inf(1) },
			"singular": func(a Dense) { copy(a.Row(row), a.Row(5)); a.Row(row)[row] = a.Row(5)[5] },
		} {
			a := positiveDefinite[float64](seeded(), n)
			spoil(a)
			_, err := Factorize(t.Context(), a)
			if !errors.Is(err, ErrNotPositiveDefinite) {
				t.Fatalf("%s: got error %v", name, err)
			}
			testkit.Fails(t, err, "pivot 70 is")
		}
	})
}
