package vsm

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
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
