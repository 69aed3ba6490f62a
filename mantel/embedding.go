package mantel

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// embedding is dense rows that are scaled and centred as they are read, so that
// they need no copy. Centring keeps the products accurate when all rows point
// much the same way, as those of many language models do.
type embedding struct {
	linalg.Dense
	scales []float64 // of each row
	mean   []float64 // of the scaled rows

	single     linalg.Matrix[float32] // the centred rows, if estimates are wanted
	meanSquare float64                // of their lengths
}

// scaling says what the rows of an embedding are multiplied by.
type scaling int

const (
	unitRows  scaling = iota // each by the inverse of its length
	givenRows                // all by that of the longest, against overflow
)

func newEmbedding(ctx context.Context, t rows, how scaling) (*embedding, error) {
	e := &embedding{Dense: t.Dense, scales: make([]float64, t.Rows), mean: make([]float64, t.Cols)}
	size := permsum.RowsPerStep(t.Cols)
	sums := make([][]float64, parallel.CeilDiv(t.Rows, size))
	longest := make([]float64, len(sums))
	err := parallel.Blocks(ctx, t.Rows, size, func(lo, hi int) error {
		step := lo / size
		sums[step] = make([]float64, t.Cols)
		for i := lo; i < hi; i++ {
			length, err := t.length(i)
			if err != nil {
				return err
			}
			e.scales[i], longest[step] = 1, max(longest[step], length)
			if how == unitRows {
				e.scales[i] = inverse(length)
			}
			linalg.Axpy(e.scales[i], t.Row(i), sums[step])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	common := 1.0
	if how == givenRows {
		common = inverse(floats.Max(longest))
		floats.Scale(common, e.scales)
	}
	for _, sum := range sums {
		linalg.Axpy(common/float64(t.Rows), sum, e.mean)
	}
	return e, nil
}

// length returns that of row i, which must be 0 or have a finite inverse.
func (t rows) length(i int) (float64, error) {
	const limit = 1e290 // leaves room to add up the rows
	if squares := linalg.Dot(t.Row(i), t.Row(i)); squares > 1/safeScale && squares < safeScale {
		return math.Sqrt(squares), nil
	}
	length := csr.Norm(t.Row(i))
	if length != 0 && !(length > 1/limit && length < limit) {
		return 0, cmp.Or(t.checkFinite(i), fmt.Errorf("row %d of %s has length %g: rescale it", i, t.name, length))
	}
	return length, nil
}

func inverse(length float64) float64 {
	if length == 0 {
		return 0
	}
	return 1 / length
}

// diagonal returns 1 for each row that is not zero.
func (e *embedding) diagonal() []float64 {
	diagonal := make([]float64, e.Rows)
	for i, scale := range e.scales {
		diagonal[i] = float64(one(scale > 0))
	}
	return diagonal
}

// centeredRow writes the negative of centred row i, which has the same products.
func (e *embedding) centeredRow(dst []float64, i int) {
	copy(dst, e.mean)
	linalg.Axpy(-e.scales[i], e.Row(i), dst)
}

// scaledRows returns a copy of the rows, scaled but not centred.
func (e *embedding) scaledRows(ctx context.Context) (linalg.Dense, error) {
	if err := memory.Charge(ctx, 8*float64(e.Rows)*float64(e.Cols), "a copy of %d rows", e.Rows); err != nil {
		return linalg.Dense{}, err
	}
	scaled := linalg.NewDense(e.Rows, e.Cols)
	return scaled, parallel.Blocks(ctx, e.Rows, permsum.RowsPerStep(e.Cols), func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			floats.ScaleTo(scaled.Row(i), e.scales[i], e.Row(i))
		}
		return nil
	})
}

// roundToSingle makes the copy in float32.
func (e *embedding) roundToSingle(ctx context.Context) error {
	bytes := 4 * float64(e.Rows) * float64(e.Cols)
	if err := memory.Charge(ctx, bytes, "a copy of %d rows", e.Rows); err != nil {
		return err
	}
	e.single = linalg.NewMatrix[float32](e.Rows, e.Cols)
	squares := make([]float64, e.Rows)
	newRow := func() []float64 { return make([]float64, e.Cols) }
	err := parallel.BlocksWith(ctx, e.Rows, permsum.RowsPerStep(e.Cols), newRow, func(row []float64, lo, hi int) error {
		for i := lo; i < hi; i++ {
			e.centeredRow(row, i)
			out := e.single.Row(i)[:len(row)]
			for j, v := range row {
				out[j] = float32(v)
			}
			squares[i] = linalg.Dot(row, row)
		}
		return nil
	})
	e.meanSquare = floats.Sum(squares) / float64(e.Rows)
	return err
}
