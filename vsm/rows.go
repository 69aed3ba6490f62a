package vsm

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/parallel"
)

// unknown is the column of a term outside the vocabulary.
const unknown = -1

// rowWriter is one goroutine's scratch for building rows.
type rowWriter struct {
	*bag
	keys, spare []uint64
}

// matrix weighs the counted documents. Columns gives each of the table's terms
// its place in the vocabulary. One pass sizes the rows and another fills them,
// so that the matrix is allocated once and exactly.
func (m *Model) matrix(ctx context.Context, c *Counts, t *table, columns []int32) (*Matrix, error) {
	firstRow := make([]int, len(c.chunks)+1)
	for i := range c.chunks {
		firstRow[i+1] = firstRow[i] + len(c.chunks[i].ends)
	}
	rows := csr.Matrix{Rows: c.len, Cols: m.vocabulary.Len(), Ptr: make([]int, c.len+1)}
	err := parallel.ForWith(ctx, len(c.chunks), t.newBag, func(b *bag, i int) error {
		for doc := range c.chunks[i].ends {
			size := 0
			for _, term := range b.fill(&c.chunks[i], doc) {
				size += 1 + int(columns[term]>>31)
			}
			rows.Ptr[firstRow[i]+doc+1] = size
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	csr.Accumulate(rows.Ptr)
	if err := rows.Allocate(ctx); err != nil {
		return nil, err
	}

	var zeros atomic.Bool
	err = parallel.ForWith(ctx, len(c.chunks), func() *rowWriter { return &rowWriter{bag: t.newBag()} }, func(w *rowWriter, i int) error {
		for doc := range c.chunks[i].ends {
			cols, values := rows.Row(firstRow[i] + doc)
			for k, key := range w.sorted(w.fill(&c.chunks[i], doc), columns, rows.Cols) {
				cols[k], values[k] = int(key>>32), float64(uint32(key))
			}
			m.weigh(cols, values)
			if m.zeroIDF && slices.Contains(values, 0) {
				zeros.Store(true)
			}
		}
		return nil
	})
	if err == nil && zeros.Load() {
		err = dropZeros(ctx, &rows)
	}
	if err != nil {
		return nil, err
	}
	return &Matrix{holder: csr.Hold(rows), vocabulary: m.vocabulary, scoring: m.opts.Weighting.scoring(), workers: m.opts.Workers}, nil
}

// sorted returns the column and the count of each known term, as the halves of
// an integer, in order of the columns.
func (w *rowWriter) sorted(terms []uint32, columns []int32, width int) []uint64 {
	w.keys, w.spare = slices.Grow(w.keys[:0], len(terms)), slices.Grow(w.spare[:0], len(terms))
	keys, n := w.keys[:len(terms)], 0
	for _, term := range terms {
		keys[n] = uint64(columns[term])<<32 | uint64(min(w.tf[term], math.MaxUint32))
		n += 1 + int(columns[term]>>31)
	}
	sortPairs(keys[:n], w.spare[:n], uint32(width-1))
	return keys[:n]
}

// dropZeros removes stored zeros in place.
func dropZeros(ctx context.Context, rows *csr.Matrix) error {
	n, k := 0, 0
	for i := range rows.Rows {
		if i%stride == stride-1 && ctx.Err() != nil {
			return ctx.Err()
		}
		for ; k < rows.Ptr[i+1]; k++ {
			if rows.Val[k] != 0 {
				rows.Idx[n], rows.Val[n] = rows.Idx[k], rows.Val[k]
				n++
			}
		}
		rows.Ptr[i+1] = n
	}
	rows.Idx, rows.Val = rows.Idx[:n], rows.Val[:n]
	return nil
}
