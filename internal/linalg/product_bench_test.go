package linalg

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/testkit"
)

// measure reports the speed of work, which has the given number of operations.
func measure(b *testing.B, name string, operations int64, work func() error) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if err := work(); err != nil {
				b.Fatal(err)
			}
		}
		if operations > 0 {
			b.ReportMetric(float64(operations)*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
		}
	})
}

// documents draws about the given number of terms for each row, by Zipf's law
// less its commonest terms.
func documents(r *rand.Rand, rows, cols, terms int) csr.Matrix {
	const skipped = 20
	s, order := csr.Matrix{Rows: rows, Cols: cols, Ptr: []int{0}}, r.Perm(cols)
	for range rows {
		idx := make([]int, terms)
		for k := range idx {
			idx[k] = order[int(skipped*math.Pow(1+float64(cols)/skipped, r.Float64())-skipped)%cols]
		}
		slices.Sort(idx)
		for _, j := range slices.Compact(idx) {
			s.Idx, s.Val = append(s.Idx, j), append(s.Val, r.Float64())
		}
		s.Ptr = append(s.Ptr, len(s.Idx))
	}
	return s
}

func BenchmarkProduct64(b *testing.B) { benchmarkProduct[float64](b) }
func BenchmarkProduct32(b *testing.B) { benchmarkProduct[float32](b) }

func benchmarkProduct[T Float](b *testing.B) {
	ctx := b.Context()
	for _, n := range []int{3, 100, 500, 2000} {
		x, dst, cube := Convert[T](randomMatrix[T](seeded(), n, n)), NewMatrix[T](n, n), int64(n)*int64(n)*int64(n)
		packed, err := Pack(ctx, x)
		testkit.OK(b, err)
		for name, form := range map[string]Form{"ab": 0, "abT": TransposeB, "aTb": TransposeA} {
			measure(b, fmt.Sprint(n, "/", name), 2*cube, func() error { return Product(ctx, dst, x, x, form) })
		}
		measure(b, fmt.Sprint(n, "/Gram"), cube, func() error { return Gram(ctx, dst, x) })
		for _, m := range []int{1, min(n, 96)} {
			measure(b, fmt.Sprint(n, "/Packed", m), 2*int64(m*n*n), func() error { return packed.Mul(ctx, dst.Slice(0, m), x.Slice(0, m)) })
		}
	}
}

func BenchmarkMulSparse64(b *testing.B) { benchmarkMulSparse[float64](b) }
func BenchmarkMulSparse32(b *testing.B) { benchmarkMulSparse[float32](b) }

func benchmarkMulSparse[T Float](b *testing.B) {
	for _, s := range [][4]int{{1, 30000, 2000, 600}, {2000, 30000, 2000, 600}, {2000, 30000, 500, 600}, {2592, 8000, 1000, 60}, {500, 1000, 500, 38}, {500, 1000, 32, 38}} {
		a, x, dst := documents(seeded(), s[0], s[1], s[3]), Convert[T](randomMatrix[T](seeded(), s[1], s[2])), NewMatrix[T](s[0], s[2])
		measure(b, fmt.Sprint(s), 2*int64(a.Len())*int64(s[2]), func() error { return MulSparse(b.Context(), dst, a, x) })
	}
}

func BenchmarkInner(b *testing.B) {
	r := seeded()
	for name, a := range map[string]csr.Matrix{
		"tiny":  documents(r, 3, 30, 8),
		"words": documents(r, 2592, 8000, 64),
		"grams": documents(r, 2592, 30000, 600),
		"dense": randomSparse(r, 2592, 1000, uniform(1)),
	} {
		measure(b, name, 0, func() error { return Inner(b.Context(), NewMatrix[float64](a.Rows, a.Rows), a, a) })
	}
}

func BenchmarkCholesky(b *testing.B) {
	ctx := b.Context()
	for _, n := range []int{30, 500, 2000} {
		a, work, cube := positiveDefinite[float64](seeded(), n), NewDense(n, n), int64(n)*int64(n)*int64(n)
		c, err := Factorize(ctx, Convert[float64](a))
		testkit.OK(b, err)
		measure(b, fmt.Sprint(n, "/Factorize"), cube/3, func() error {
			work.copyFrom(a)
			_, err := Factorize(ctx, work)
			return err
		})
		measure(b, fmt.Sprint(n, "/Solve"), 2*cube, func() error { work.copyFrom(a); return c.Solve(ctx, work) })
		measure(b, fmt.Sprint(n, "/Solve1"), 2*int64(n*n), func() error {
			copy(work.Data, a.Row(0))
			return c.Solve(ctx, work.Slice(0, 1))
		})
		measure(b, fmt.Sprint(n, "/Inverse"), 2*cube/3, func() error { return c.Inverse(ctx, work) })
	}
}
