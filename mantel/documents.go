package mantel

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
	"github.com/lexspace/lexspace/vsm"
)

// documents is the rows whose cosines are tested. It has the form that they came
// in, and gets the other if the way of testing needs it.
type documents struct {
	name        string // of its matrix of cosines
	n, cols     int
	entries     float64
	productCost float64   // roughly the nanoseconds that all the cosines take
	diagonal    []float64 // each row's cosine with itself: 1, or 0 for a zero row

	sparse     *csr.Matrix // of unit rows
	columnSums []float64   // of those
	dense      *embedding
}

// Rough nanoseconds for one term of a product, which choose the way to test.
const (
	sparseTermCost = 0.7
	denseTermCost  = 0.018
)

// forEachMatrix prepares count matrices side by side, and shares the workers out among
// the loops within.
func forEachMatrix(ctx context.Context, count int, prepare func(ctx context.Context, k int) error) error {
	inner := parallel.Limit(ctx, max(1, parallel.Workers(ctx, math.MaxInt)/count))
	return parallel.For(ctx, count, func(k int) error { return prepare(inner, k) })
}

func readDocuments(ctx context.Context, names []string, inputs []mat.Matrix) ([]*documents, error) {
	all := make([]*documents, len(inputs))
	return all, forEachMatrix(ctx, len(all), func(ctx context.Context, k int) error {
		d := &documents{name: "the cosine matrix of " + names[k]}
		all[k] = d
		d.n, d.cols = inputs[k].Dims()
		if m, ok := inputs[k].(*vsm.Matrix); ok {
			return d.setSparse(ctx, *csr.Of(m))
		}
		t, err := readRows(ctx, names[k], inputs[k])
		if err != nil {
			return err
		}
		d.entries = float64(d.n) * float64(d.cols)
		d.productCost = denseTermCost * d.entries * float64(d.n) / 2
		d.dense, err = newEmbedding(ctx, t, unitRows)
		if err == nil {
			d.diagonal = d.dense.diagonal()
		}
		return err
	})
}

func (d *documents) setSparse(ctx context.Context, m csr.Matrix) error {
	const rowsPerCheck = 256
	if err := memory.Charge(ctx, 8*float64(m.Len())+16*float64(m.Cols+m.Rows), "the unit rows"); err != nil {
		return err
	}
	unit, counts := m.Unit(), make([]float64, m.Cols)
	d.sparse, d.entries, d.productCost = &unit, float64(m.Len()), 0
	d.columnSums, d.diagonal = make([]float64, m.Cols), make([]float64, d.n)
	for i := range d.n {
		if i%rowsPerCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		idx, val := unit.Row(i)
		for k, j := range idx {
			d.columnSums[j] += val[k]
			counts[j]++
		}
		d.diagonal[i] = float64(one(linalg.Dot(val, val) > 0))
	}
	n := float64(d.n)
	for _, count := range counts {
		d.productCost += min(sparseTermCost*count*count, denseTermCost*n*n) / 2
	}
	return nil
}

func (d *documents) needSparse(ctx context.Context) error {
	if d.sparse != nil {
		return nil
	}
	if err := memory.Charge(ctx, csr.CellBytes*d.entries, "a sparse copy of %d rows", d.n); err != nil {
		return err
	}
	m := csr.Matrix{Rows: d.n, Cols: d.cols, Ptr: make([]int, 1, d.n+1)}
	m.Idx, m.Val = make([]int, 0, d.n*d.cols), make([]float64, 0, d.n*d.cols)
	for i := 0; i < d.n && ctx.Err() == nil; i++ {
		for j, v := range d.dense.Row(i) {
			if v != 0 {
				m.Idx, m.Val = append(m.Idx, j), append(m.Val, v)
			}
		}
		m.Ptr = append(m.Ptr, len(m.Idx))
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return d.setSparse(ctx, m)
}

func (d *documents) needDense(ctx context.Context) error {
	if d.dense != nil {
		return nil
	}
	if err := memory.Charge(ctx, 8*float64(d.n)*float64(d.cols), "a dense copy of %d rows", d.n); err != nil {
		return err
	}
	t := rows{Dense: linalg.NewDense(d.n, d.cols), name: d.name}
	err := parallel.Blocks(ctx, d.n, permsum.RowsPerStep(d.cols), func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			idx, val := d.sparse.Row(i)
			for k, j := range idx {
				t.Row(i)[j] = val[k]
			}
		}
		return nil
	})
	if err == nil {
		d.dense, err = newEmbedding(ctx, t, unitRows)
	}
	return err
}
