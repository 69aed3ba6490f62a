package linalg

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/testkit"
)

// skewedSparse fills column j with probability 1/(j+1).
func skewedSparse(rng *rand.Rand, rows, cols int) csr.Matrix {
	s := csr.Matrix{Rows: rows, Cols: cols, Ptr: []int{0}}
	for range rows {
		for j := range cols {
			if rng.IntN(j+1) == 0 {
				s.Idx, s.Val = append(s.Idx, j), append(s.Val, rng.NormFloat64())
			}
		}
		s.Ptr = append(s.Ptr, len(s.Idx))
	}
	return s
}

func TestInvertedInFloat32EqualsNaive(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][3]int{{0, 5, 3}, {1, 1, 1}, {3, 2, 40}, {30, 300, 200}} {
		a, b, factors := skewedSparse(rng, shape[0], shape[2]), skewedSparse(rng, shape[1], shape[2]), make([]float64, shape[2])
		for j := range factors {
			factors[j] = rng.Float64()
		}
		v, err := InvertScaled[float32](t.Context(), b, factors)
		testkit.OK(t, err)
		got, alone := NewMatrix[float32](a.Rows, b.Rows), NewMatrix[float32](1, b.Rows/2)
		testkit.OK(t, v.Inner(t.Context(), got, a))
		for i := range a.Rows {
			testkit.OK(t, v.Inner(t.Context(), alone, a.Slice(i, i+1)))
			if !slices.Equal(alone.Row(0), got.Row(i)[:alone.Cols]) {
				t.Fatalf("shape %v: row %d depends on the others", shape, i)
			}
			columns, values := a.Row(i)
			for row := range b.Rows {
				var want float64
				idx, val := b.Row(row)
				for k, j := range idx {
					if at := slices.Index(columns, j); at >= 0 {
						want += values[at] * val[k] * factors[j]
					}
				}
				testkit.Near(t, "a product", float64(got.Row(i)[row]), want, 1e-5)
			}
		}
	}
}
