package vsm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

var _ interface {
	mat.NonZeroDoer
	mat.RowNonZeroDoer
	mat.ColNonZeroDoer
} = (*Matrix)(nil)

// DoNonZero calls visit for each weight that is not zero, row after row.
func (m *Matrix) DoNonZero(visit func(i, j int, weight float64)) {
	for i := range m.rows().Rows {
		m.DoRowNonZero(i, visit)
	}
}

// DoRowNonZero is [Matrix.DoNonZero] for row i.
func (m *Matrix) DoRowNonZero(i int, visit func(i, j int, weight float64)) {
	columns, weights := m.Row(i)
	for k, j := range columns {
		if weights[k] != 0 {
			visit(i, j, weights[k])
		}
	}
}

// DoColNonZero is [Matrix.DoNonZero] for column j. It searches every row.
func (m *Matrix) DoColNonZero(j int, visit func(i, j int, weight float64)) {
	m.checkColumn(j)
	for i := range m.rows().Rows {
		if weight := m.At(i, j); weight != 0 {
			visit(i, j, weight)
		}
	}
}

// Mul returns the product m·b, where b has a row for each term, such as a
// classifier's coefficients or word embeddings. If m has no rows, the result is
// empty. A result that is not finite is an error.
//
// Time is the stored weights times the columns of b. A b that is not a
// [mat.Dense] is first copied into one; for two sparse matrices see [Cosine].
func (m *Matrix) Mul(ctx context.Context, b mat.Matrix) (*mat.Dense, error) {
	return m.mul(ctx, b, false)
}

// TransposeMul is [Matrix.Mul] for mᵀ·b, where b has a row for each document. It
// takes the memory of a copy of m.
func (m *Matrix) TransposeMul(ctx context.Context, b mat.Matrix) (*mat.Dense, error) {
	return m.mul(ctx, b, true)
}

func (m *Matrix) mul(ctx context.Context, b mat.Matrix, transposed bool) (_ *mat.Dense, err error) {
	defer fault.Prefix("vsm", &err)
	if err := m.check(); err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(m.limit(ctx))
	defer budget.Close()
	right, err := denseOf(ctx, b)
	if err != nil {
		return nil, err
	}
	left := *m.rows()
	height, depth, axis := left.Rows, left.Cols, "term"
	if transposed {
		height, depth, axis = depth, height, "document"
	}
	if right.Rows != depth {
		return nil, fmt.Errorf("the factor has %d rows, want %d, one for each %s", right.Rows, depth, axis)
	}
	bytes := 8 * float64(height) * float64(right.Cols)
	if err := memory.Charge(ctx, bytes, "a product of %d×%d", height, right.Cols); err != nil {
		return nil, err
	}
	if transposed {
		if left, err = left.Transposed(ctx); err != nil {
			return nil, err
		}
	}
	product := linalg.NewDense(height, right.Cols)
	if err := linalg.MulSparse(ctx, product, left, right); err != nil {
		return nil, err
	}
	if err := checkFinite(ctx, product); err != nil {
		return nil, fault.At(err, "the product")
	}
	return product.Mat(), nil
}

// denseOf returns the elements of m, which it copies unless they lie in rows.
func denseOf(ctx context.Context, m mat.Matrix) (linalg.Dense, error) {
	if value := reflect.ValueOf(m); m == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return linalg.Dense{}, errors.New("the dense matrix is nil")
	}
	rows, cols := m.Dims()
	if dense, ok := m.(mat.RawMatrixer); ok {
		raw := dense.RawMatrix()
		return linalg.Dense{Rows: rows, Cols: cols, Stride: raw.Stride, Data: raw.Data}, nil
	}
	if err := memory.Charge(ctx, 8*float64(rows)*float64(cols), "a dense copy of %d×%d", rows, cols); err != nil {
		return linalg.Dense{}, err
	}
	dense := linalg.NewDense(rows, cols)
	return dense, parallel.For(parallel.Limit(ctx, 1), rows, func(i int) error { // At may not be safe to share.
		mat.Row(dense.Row(i), i, m)
		return nil
	})
}

func checkFinite(ctx context.Context, m linalg.Dense) error {
	return parallel.Blocks(ctx, m.Rows, 1+stride/(m.Cols+1), func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			for j, v := range m.Row(i) {
				if !isFinite(v) {
					return fmt.Errorf("cell [%d,%d] is %v", i, j, v)
				}
			}
		}
		return nil
	})
}

// FromDense returns a copy of a gonum matrix, such as embeddings or the topics of
// dsir.LSA, for [Cosine] or an [Index]. It takes 16 bytes for each cell that is not
// zero. The vocabulary is as in [FromCSR]. A value that is not finite is an error.
func FromDense(ctx context.Context, cells mat.Matrix, vocabulary *Vocabulary) (matrix *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	dense, err := denseOf(ctx, cells)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkWidth(dense.Cols, vocabulary), checkFinite(ctx, dense)); err != nil {
		return nil, err
	}
	rows, err := csr.Build(ctx, dense.Rows, dense.Cols, noScratch, func(_ struct{}, i int, row *csr.Builder) error {
		for j, v := range dense.Row(i) {
			if v != 0 {
				row.Add(j, v)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Matrix{holder: csr.Hold(rows), vocabulary: vocabulary}, nil
}

func noScratch() struct{} { return struct{}{} }
