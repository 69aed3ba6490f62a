// Package csr holds the library's one sparse matrix.
package csr

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/lexspace/lexspace/internal/memory"
)

// Matrix is a matrix in compressed rows. Row i has the columns
// Idx[Ptr[i]:Ptr[i+1]], sorted and unique, and the matching values of Val.
type Matrix struct {
	Rows, Cols int
	Ptr, Idx   []int
	Val        []float64
	// Query, if not nil, is parallel to Val: the weights that the rows have as
	// queries for an inner product. BM25's are the counts of the terms.
	Query []float32
}

// CellBytes is what a matrix takes for a value and its column.
const CellBytes = 16

// View returns a Matrix that shares the storage of m.
func View(m *sparse.CSR) Matrix {
	raw := m.RawMatrix()
	return Matrix{raw.I, raw.J, raw.Indptr, raw.Ind, raw.Data, nil}
}

// CSR returns a sparse.CSR that shares the storage of s.
func (s Matrix) CSR() *sparse.CSR { return sparse.NewCSR(s.Rows, s.Cols, s.Ptr, s.Idx, s.Val) }

// Row returns the columns and values of row i.
func (s Matrix) Row(i int) ([]int, []float64) {
	lo, hi := s.Ptr[i], s.Ptr[i+1]
	return s.Idx[lo:hi:hi], s.Val[lo:hi:hi]
}

// RowDot returns the inner product of row i and x, which is by column.
func (s Matrix) RowDot(i int, x []float64) float64 {
	idx, val := s.Row(i)
	var even, odd float64 // Two sums do not wait for each other.
	for ; len(idx) >= 2 && len(val) >= 2; idx, val = idx[2:], val[2:] {
		even += val[0] * x[idx[0]]
		odd += val[1] * x[idx[1]]
	}
	if len(idx) == 1 {
		even += val[0] * x[idx[0]]
	}
	return even + odd
}

// Accumulate turns sizes into offsets, in place.
func Accumulate(sizes []int) {
	for i := 1; i < len(sizes); i++ {
		sizes[i] += sizes[i-1]
	}
}

// Allocate charges for the values that Ptr promises, and makes room for them.
func (s *Matrix) Allocate(ctx context.Context) error {
	n := s.Len()
	if err := memory.Charge(ctx, CellBytes*float64(n), "the %d weights of %d documents", n, s.Rows); err != nil {
		return err
	}
	s.Idx, s.Val = make([]int, n), make([]float64, n)
	return nil
}

// Len returns the number of stored values.
func (s Matrix) Len() int { return s.Ptr[s.Rows] - s.Ptr[0] }

// Columns returns the columns of all the stored values, row after row.
func (s Matrix) Columns() []int { return s.Idx[s.Ptr[0]:s.Ptr[s.Rows]] }

// Slice returns rows [lo, hi), sharing the storage of s.
func (s Matrix) Slice(lo, hi int) Matrix {
	s.Rows, s.Ptr = hi-lo, s.Ptr[lo:hi+1]
	return s
}

// Select returns a copy of the given rows, in the given order.
func (s Matrix) Select(rows []int) Matrix {
	ptr := make([]int, len(rows)+1)
	for k, i := range rows {
		ptr[k+1] = ptr[k] + s.Ptr[i+1] - s.Ptr[i]
	}
	n := ptr[len(rows)]
	out := Matrix{len(rows), s.Cols, ptr, make([]int, 0, n), make([]float64, 0, n), nil}
	for _, i := range rows {
		idx, val := s.Row(i)
		out.Idx, out.Val = append(out.Idx, idx...), append(out.Val, val...)
		if s.Query != nil {
			out.Query = append(out.Query, s.Query[s.Ptr[i]:s.Ptr[i+1]]...)
		}
	}
	return out
}

// Transpose is [Matrix.Transposed] for a matrix too small to need a budget.
func (s Matrix) Transpose() Matrix { return s.transpose(func() bool { return true }) }

// Transposed charges for a copy of s with its columns as rows, and returns it.
func (s Matrix) Transposed(ctx context.Context) (Matrix, error) {
	bytes := CellBytes*float64(s.Len()) + 8*float64(s.Cols)
	if err := memory.Charge(ctx, bytes, "the transpose of a matrix of %d×%d", s.Rows, s.Cols); err != nil {
		return Matrix{}, err
	}
	return s.transpose(func() bool { return ctx.Err() == nil }), ctx.Err()
}

// transpose gives up when goOn is false.
func (s Matrix) transpose(goOn func() bool) Matrix {
	t := Matrix{s.Cols, s.Rows, make([]int, s.Cols+2), make([]int, s.Len()), make([]float64, s.Len()), nil}
	// Ptr[j+1] serves as the cursor of row j, and so ends up at its end.
	for _, j := range s.Columns() {
		t.Ptr[j+2]++
	}
	Accumulate(t.Ptr)
	for i := 0; i < s.Rows && goOn(); i++ {
		idx, val := s.Row(i)
		for k, j := range idx {
			at := t.Ptr[j+1]
			t.Idx[at], t.Val[at], t.Ptr[j+1] = i, val[k], at+1
		}
	}
	t.Ptr = t.Ptr[:s.Cols+1]
	return t
}

// Narrow returns s with only the given columns, which are sorted and include all
// that it uses. It shares the values of s.
func (s Matrix) Narrow(columns []int) Matrix {
	out := Matrix{s.Rows, len(columns), make([]int, s.Rows+1), make([]int, s.Len()), s.Val[s.Ptr[0]:], nil}
	for i := range out.Ptr {
		out.Ptr[i] = s.Ptr[i] - s.Ptr[0]
	}
	for k, j := range s.Columns() {
		out.Idx[k], _ = slices.BinarySearch(columns, j)
	}
	return out
}

// Unit returns s with each row scaled to length 1; a zero row stays zero. It
// shares Ptr and Idx with s.
func (s Matrix) Unit() Matrix {
	unit := s
	unit.Val = make([]float64, s.Ptr[s.Rows])
	for i := range s.Rows {
		_, val := s.Row(i)
		_, out := unit.Row(i)
		if norm := Norm(val); norm > 0 {
			for k, v := range val {
				out[k] = v / norm
			}
		}
	}
	return unit
}

// Norm returns the Euclidean length of x, whose values may be of any scale.
func Norm(x []float64) float64 {
	var sum float64
	for _, v := range x {
		sum += v * v
	}
	if sum > 1e-200 && sum < 1e200 { // No square that matters has overflowed or vanished.
		return math.Sqrt(sum)
	}
	var norm float64
	for _, v := range x {
		norm = math.Hypot(norm, v)
	}
	return norm
}

// SameStorage reports whether x and y are one slice.
func SameStorage[T int | float64](x, y []T) bool {
	return len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0])
}
