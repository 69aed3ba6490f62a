package linalg

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
)

func TestMulSparse(t *testing.T) {
	testkit.Procs(t, 3)
	onEveryPath(t, testMulSparse[float64], testMulSparse[float32])
}

func testMulSparse[T Float](t *testing.T) {
	type shape struct {
		m, k, n int
		filled  float64
	}
	width := stripWidth[T]()
	layer := layerBytes / width / sizeOf[T]()
	shapes := []shape{
		{0, 3, 4, 1}, {3, 0, 4, 1}, {3, 4, 0, 1}, {3, 4, 5, 0}, {bandRows + 9, 5, 3, 0.5},
		{20, 2*layer + 3, width + 5, 0.3}, {2, 2*layer + 3, 3, 0.01}, {500, 600, width, 0.5},
	}
	for n := 1; n <= 2*width+1; n++ {
		shapes = append(shapes, shape{1 + n%3, 9, n, 0.4}, shape{20, 5, n, 0.5}) // b in place, and copied
	}
	r := seeded()
	for _, s := range shapes {
		a, b := randomSparse(r, s.m+1, s.k, uniform(s.filled)).Slice(1, s.m+1), randomMatrix[T](r, s.k, s.n)
		got, want := randomMatrix[T](r, s.m, s.n), NewMatrix[T](s.m, s.n)
		testkit.OK(t, MulSparse(t.Context(), got, a, b))
		near(t, "MulSparse", got, naiveMul(expand[T](a), b), 0, tolerance[T](s.k))
		testkit.OK(t, Mul(t.Context(), want, expand[T](a), b))
		near(t, "MulSparse against Mul", got, want, 0, 0)
	}
}

func TestMulSparseChecksColumns(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, column := range []int{-1, 2} {
			func() {
				defer func() {
					if recover() == nil {
						t.Errorf("column %d of 2 was read", column)
					}
				}()
				a := csr.Matrix{Rows: 1, Cols: 2, Ptr: []int{0, 1}, Idx: []int{column}, Val: []float64{1}}
				testkit.OK(t, MulSparse(t.Context(), NewDense(1, 64), a, NewDense(2, 64)))
			}()
		}
	})
}

func TestInner(t *testing.T) {
	fills := []func(int) float64{uniform(0), uniform(0.002), uniform(0.05), uniform(0.2), uniform(1), zipf}
	onEveryPath(t, func(t *testing.T) {
		property.Check(t, func(rt *rapid.T) {
			r := seeded()
			m, n, k := rapid.IntRange(0, 20).Draw(rt, "m"), rapid.IntRange(0, 140).Draw(rt, "n"), rapid.IntRange(0, 300).Draw(rt, "k")
			a := randomSparse(r, m+1, k, rapid.SampledFrom(fills).Draw(rt, "a")).Slice(1, m+1)
			b := randomSparse(r, n+1, k, rapid.SampledFrom(fills).Draw(rt, "b")).Slice(1, n+1)
			got := randomMatrix[float64](r, m, n)
			testkit.OK(rt, Inner(t.Context(), got, a, b))
			near(rt, "Inner", got, naiveMul(expand[float64](a), transposed(expand[float64](b))), 0, tolerance[float64](k))
		})
	})
}

func TestInnerRoundsAlike(t *testing.T) {
	testkit.Procs(t, 5)
	const n, k = 333, 420
	for _, filled := range []func(int) float64{uniform(0.01), uniform(0.2), uniform(0.9), zipf} {
		r, ctx := seeded(), t.Context()
		rows := make([]int, n)
		for i := range n - 1 {
			rows[i] = i // and the last repeats the first
		}
		a := randomSparse(r, n, k, filled).Select(rows)
		naive := naiveMul(expand[float64](a), transposed(expand[float64](a)))
		onEveryPath(t, func(t *testing.T) {
			want := NewDense(n, n)
			testkit.OK(t, Inner(parallel.Limit(ctx, 1), want, a, a.Select(rows)))
			near(t, "one worker", want, naive, 0, tolerance[float64](k))
			near(t, "symmetry", want, transposed(want), 0, 0)
			near(t, "equal rows", want.Slice(0, 1), want.Slice(n-1, n), 0, 0)

			got := randomMatrix[float64](r, n, n)
			testkit.OK(t, Inner(ctx, got, a, a))
			near(t, "a with itself", got, want, 0, 0)
			got = randomMatrix[float64](r, n, n)
			testkit.OK(t, InnerUpper(ctx, got, a))
			near(t, "InnerUpper", got, want, Upper, 0)

			v, err := Invert[float64](ctx, a)
			testkit.OK(t, err)
			for _, span := range [][2]int{{0, n}, {100, 101}, {5, 16}, {9, 9}} {
				got := randomMatrix[float64](r, span[1]-span[0], n)
				testkit.OK(t, v.Inner(ctx, got, a.Slice(span[0], span[1])))
				near(t, "Inverted", got, want.Slice(span[0], span[1]), 0, 0)
			}
		})
	}
}

func TestInnerOnManyRows(t *testing.T) {
	testkit.Procs(t, 5)
	r := seeded()
	// Enough entries for several workers to invert, and enough rows to break up
	// the terms of a row of a.
	a := randomSparse(r, 2, 401, uniform(1))
	b := randomSparse(r, 50, 401, zipf)
	rows := make([]int, 60_000)
	for i := range rows {
		rows[i] = r.IntN(b.Rows)
	}
	few, want := naiveMul(expand[float64](a), transposed(expand[float64](b))), NewDense(a.Rows, len(rows))
	for i, row := range rows {
		want.Row(0)[i], want.Row(1)[i] = few.Row(0)[row], few.Row(1)[row]
	}
	b = b.Select(rows)
	onEveryPath(t, func(t *testing.T) {
		got, alone := randomMatrix[float64](r, a.Rows, b.Rows), NewDense(a.Rows, b.Rows)
		testkit.OK(t, Inner(t.Context(), got, a, b))
		near(t, "Inner", got, want, 0, tolerance[float64](a.Cols))
		testkit.OK(t, Inner(parallel.Limit(t.Context(), 1), alone, a, b))
		near(t, "one worker", alone, got, 0, 0)
	})
}

func TestInnerIgnoresUnusedColumns(t *testing.T) {
	s := randomSparse(seeded(), 30, 50, zipf)
	wide := s
	wide.Cols, wide.Idx = 1<<30, slices.Clone(s.Idx)
	for k := range wide.Idx {
		wide.Idx[k] <<= 20
	}
	got, want := NewDense(4, 25), NewDense(4, 25)
	testkit.OK(t, Inner(t.Context(), want, s.Slice(1, 5), s.Slice(5, 30)))
	testkit.OK(t, Inner(t.Context(), got, wide.Slice(1, 5), wide.Slice(5, 30)))
	near(t, "Inner", got, want, 0, 0)
}
