// Package linalg holds the matrix products, dense, sparse and in integers, and
// the factorisations built on them. The inner loops are generated assembly with
// portable twins.
package linalg

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Float is the element type of a dense matrix.
type Float interface{ float32 | float64 }

// Matrix is a matrix in row-major order. Unlike gonum's, it may be empty.
type Matrix[T Float] struct {
	Rows, Cols, Stride int
	Data               []T
}

// Dense is the usual matrix, of float64.
type Dense = Matrix[float64]

// NewMatrix returns a matrix of zeros.
func NewMatrix[T Float](rows, cols int) Matrix[T] {
	return Matrix[T]{rows, cols, cols, make([]T, rows*cols)}
}

// NewDense is [NewMatrix] for float64.
func NewDense(rows, cols int) Dense { return NewMatrix[float64](rows, cols) }

// Convert returns a copy of m with elements of another type.
func Convert[To, From Float](m Matrix[From]) Matrix[To] {
	out := NewMatrix[To](m.Rows, m.Cols)
	for i := range m.Rows {
		row := out.Row(i)
		for j, v := range m.Row(i) {
			row[j] = To(v)
		}
	}
	return out
}

// Row returns row i, sharing the storage of m.
func (m Matrix[T]) Row(i int) []T {
	if m.Cols == 0 {
		return nil
	}
	return m.Data[i*m.Stride:][:m.Cols:m.Cols]
}

// Slice returns rows [lo, hi), sharing the storage of m.
func (m Matrix[T]) Slice(lo, hi int) Matrix[T] {
	return Matrix[T]{hi - lo, m.Cols, m.Stride, m.Data[min(lo*m.Stride, len(m.Data)):]}
}

// Columns returns columns [lo, hi), sharing the storage of m.
func (m Matrix[T]) Columns(lo, hi int) Matrix[T] {
	return Matrix[T]{m.Rows, hi - lo, m.Stride, m.Data[min(lo, len(m.Data)):]}
}

// Mat returns m as a gonum matrix, which shares its storage if it is a
// [Dense]. An empty m gives the empty matrix.
func (m Matrix[T]) Mat() *mat.Dense {
	d, ok := any(m).(Dense)
	if !ok {
		d = Convert[float64](m)
	}
	out := new(mat.Dense)
	if d.Rows > 0 && d.Cols > 0 {
		raw := out.RawMatrix()
		raw.Rows, raw.Cols, raw.Stride, raw.Data = d.Rows, d.Cols, d.Stride, d.Data
		out.SetRawMatrix(raw)
	}
	return out
}

// Mirror copies the upper triangle of the square matrix m onto the lower.
func Mirror[T Float](ctx context.Context, m Matrix[T]) error {
	if err := m.check(m.Rows, m.Rows); err != nil {
		return err
	}
	const band = 64 // rows whose lines stay in the first-level cache while they are filled
	return parallel.Blocks(limitWorkers(ctx, m.Rows, m.Rows, elementCost), m.Rows, band, func(lo, hi int) error {
		rows := m.Slice(lo, hi)
		transpose(rows.Columns(0, lo), m.Slice(0, lo).Columns(lo, hi))
		for i := lo; i < hi; i++ {
			row := m.Row(i)
			for j := lo; j < i; j++ {
				row[j] = m.Data[j*m.Stride+i]
			}
		}
		return nil
	})
}

func (m Matrix[T]) clear() {
	for i := range m.Rows {
		memory.Touch(m.Row(i))
		clear(m.Row(i))
	}
}

// check returns an error unless m has the given shape and the storage for it.
func (m Matrix[T]) check(rows, cols int) error {
	if err := checkShape(m.Rows, m.Cols, rows, cols); err != nil {
		return err
	}
	if rows > 0 && cols > 0 && (m.Stride < cols || len(m.Data) < (rows-1)*m.Stride+cols) {
		return fmt.Errorf("%d values do not make a %d×%d matrix of stride %d", len(m.Data), rows, cols, m.Stride)
	}
	return nil
}

func checkShape(rows, cols, wantRows, wantCols int) error {
	if rows != wantRows || cols != wantCols {
		return fmt.Errorf("a matrix is %d×%d, want %d×%d", rows, cols, wantRows, wantCols)
	}
	return nil
}
