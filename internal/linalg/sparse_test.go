package linalg

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/testkit"
)

// randomSparse fills column j with the probability filled(j).
func randomSparse(r *rand.Rand, rows, cols int, filled func(j int) float64) csr.Matrix {
	s := csr.Matrix{Rows: rows, Cols: cols, Ptr: []int{0}}
	for range rows {
		for j := range cols {
			if r.Float64() < filled(j) {
				s.Idx, s.Val = append(s.Idx, j), append(s.Val, 2*r.Float64()-1)
			}
		}
		s.Ptr = append(s.Ptr, len(s.Idx))
	}
	return s
}

func uniform(p float64) func(int) float64 { return func(int) float64 { return p } }

// zipf mixes a few full columns with many rare ones.
func zipf(j int) float64 { return 4 / float64(1+j*37%401) }

func expand[T Float](s csr.Matrix) Matrix[T] {
	m := NewMatrix[T](s.Rows, s.Cols)
	for i := range s.Rows {
		idx, val := s.Row(i)
		for k, j := range idx {
			m.Row(i)[j] = T(val[k])
		}
	}
	return m
}

func TestSparseViews(t *testing.T) {
	whole := randomSparse(seeded(), 12, 9, uniform(0.3))
	want := expand[float64](whole).Slice(3, 11)
	s := whole.Slice(3, 11)
	near(t, "Slice", expand[float64](s), want, 0, 0)
	near(t, "View", expand[float64](csr.View(whole.CSR())), expand[float64](whole), 0, 0)

	rows := []int{7, 0, 7, 2}
	selected := expand[float64](s.Select(rows))
	for k, i := range rows {
		near(t, "Select", selected.Slice(k, k+1), want.Slice(i, i+1), 0, 0)
	}

	flipped := s.Transpose()
	near(t, "Transpose", expand[float64](flipped), transposed(want), 0, 0)
	for i := range flipped.Rows {
		if idx, _ := flipped.Row(i); !slices.IsSorted(idx) {
			t.Errorf("row %d of the transpose has the columns %v", i, idx)
		}
	}
	entries := len(slices.DeleteFunc(slices.Clone(want.Data[:8*9]), func(v float64) bool { return v == 0 }))
	if s.Len() != entries || flipped.Len() != entries {
		t.Errorf("Len is %d, and %d transposed, want %d", s.Len(), flipped.Len(), entries)
	}
	if empty := s.Select(nil).Transpose(); empty.Rows != 9 || empty.Cols != 0 || empty.Len() != 0 {
		t.Errorf("the transpose of no rows is %+v", empty)
	}
}

func TestUnit(t *testing.T) {
	s := csr.Matrix{Rows: 5, Cols: 2, Ptr: []int{0, 1, 3, 3, 4, 6}, Idx: []int{0, 0, 1, 1, 0, 1}, Val: []float64{9, 3, -4, 0, 3e300, 4e300}}
	want := Dense{4, 2, 2, []float64{0.6, -0.8, 0, 0, 0, 0, 0.6, 0.8}}
	near(t, "Unit", expand[float64](s.Slice(1, 5).Unit()), want, 0, 1e-15)
	testkit.Near(t, "the original", s.Val[1], 3, 0)
}
