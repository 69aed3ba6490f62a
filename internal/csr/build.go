package csr

import (
	"cmp"
	"context"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Builder gathers the cells of consecutive rows.
type Builder struct {
	idx []int
	val []float64
}

// Add appends a cell to the row, whose columns must come in order.
func (b *Builder) Add(column int, value float64) {
	b.idx, b.val = append(b.idx, column), append(b.val, value)
}

// copyTo copies the cells to fresh memory.
func (b *Builder) copyTo(idx []int, val []float64) {
	memory.Touch(idx[:len(b.idx)])
	memory.Touch(val[:len(b.val)])
	copy(idx, b.idx)
	copy(val, b.val)
}

// BuildRows is how many rows [Build] gives one goroutine at a time, in order and
// from a multiple of this number.
const BuildRows = 64

// Build makes a matrix in parallel from rows whose lengths are not known
// beforehand. Each goroutine has a scratch, as in [parallel.ForWith]. The result
// is charged, and as much again until Build returns.
func Build[S any](ctx context.Context, rows, cols int, scratch func() S,
	row func(S, int, *Builder) error) (Matrix, error) {
	s := Matrix{Rows: rows, Cols: cols, Ptr: make([]int, rows+1)}
	blocks := make([]Builder, parallel.CeilDiv(rows, BuildRows))
	staging, budget := memory.Open(ctx)
	defer budget.Close()
	type worker struct {
		Builder
		scratch S
	}
	newWorker := func() *worker { return &worker{scratch: scratch()} }
	err := parallel.BlocksWith(ctx, rows, BuildRows, newWorker, func(w *worker, lo, hi int) error {
		w.idx, w.val = w.idx[:0], w.val[:0]
		for i := lo; i < hi; i++ {
			start := len(w.idx)
			if err := cmp.Or(row(w.scratch, i, &w.Builder), ctx.Err()); err != nil {
				return err
			}
			s.Ptr[i+1] = len(w.idx) - start
		}
		block := Builder{make([]int, len(w.idx)), make([]float64, len(w.val))}
		w.copyTo(block.idx, block.val)
		blocks[lo/BuildRows] = block
		return memory.Charge(staging, 2*CellBytes*float64(len(w.idx)), "a sparse matrix of %d×%d", rows, cols)
	})
	if err != nil {
		return Matrix{}, err
	}
	budget.Close()
	Accumulate(s.Ptr)
	if err := s.Allocate(ctx); err != nil {
		return Matrix{}, err
	}
	return s, parallel.For(ctx, len(blocks), func(b int) error {
		start := s.Ptr[b*BuildRows]
		blocks[b].copyTo(s.Idx[start:], s.Val[start:])
		return nil
	})
}
