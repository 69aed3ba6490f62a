package mantel

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// rows is a caller's table, which has at least one cell.
type rows struct {
	linalg.Dense // may be the caller's memory
	name         string
	table        Table // only its names are used
}

// readRows shares the storage of a dense matrix, and copies any other.
func readRows(ctx context.Context, name string, m mat.Matrix) (rows, error) {
	if err := tableShape.check(name, m); err != nil {
		return rows{}, err
	}
	t := rows{name: name, table: unwrap(m)}
	m = t.table.Matrix
	n, cols := m.Dims()
	switch labels := t.table.Labels; {
	case n == 0 || cols == 0:
		return t, fmt.Errorf("%s is empty", name)
	case labels != nil && len(labels) != n:
		return t, fmt.Errorf("%s has %d rows and %d labels", name, n, len(labels))
	}
	if dense, ok := m.(*mat.Dense); ok {
		raw := dense.RawMatrix()
		t.Dense = linalg.Dense{Rows: n, Cols: cols, Stride: raw.Stride, Data: raw.Data}
		return t, nil
	}
	if err := memory.Charge(ctx, 8*float64(n)*float64(cols), "a copy of %s", name); err != nil {
		return t, err
	}
	t.Dense = linalg.NewDense(n, cols)
	return t, parallel.Blocks(ctx, n, permsum.RowsPerStep(cols), func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			mat.Row(t.Row(i), i, m)
		}
		return nil
	})
}

func (t rows) rowName(i int) string {
	if t.table.Labels != nil {
		return fmt.Sprintf("row %q", t.table.Labels[i])
	}
	return fmt.Sprintf("row %d", i)
}

func (t rows) checkFinite(i int) error {
	for j, v := range t.Row(i) {
		if math.IsNaN(v - v) {
			return fmt.Errorf("%s[%d,%d] is %v", t.name, i, j, v)
		}
	}
	return nil
}
