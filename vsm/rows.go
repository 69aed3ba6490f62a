package vsm

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// unknown is the column of a term outside the vocabulary.
const unknown = -1

// firstRows returns the index of each chunk's first document.
func (c *Counts) firstRows() []int {
	first := make([]int, len(c.chunks)+1)
	for i := range c.chunks {
		first[i+1] = first[i] + len(c.chunks[i].ends)
	}
	return first
}

// matrix weighs the counted documents. Columns gives each of the table's terms
// its place in the vocabulary. One pass sizes the rows and another fills them,
// so that the matrix is allocated once and exactly.
func (m *Model) matrix(ctx context.Context, c *Counts, t *wordTerms, columns []int32) (*Matrix, error) {
	firstRow := c.firstRows()
	ptr, err := memory.Make[int](ctx, c.len+1, "the rows")
	if err != nil {
		return nil, err
	}
	if len(c.chunks) > 1 {
		ctx, err = parallel.LimitScratch(ctx, bagBytes*float64(t.none), "weighing the terms")
		if err != nil {
			return nil, err
		}
	}
	rows := csr.Matrix{Rows: c.len, Cols: m.vocabulary.Len(), Ptr: ptr}
	err = parallel.ForWith(ctx, len(c.chunks), t.newBag, func(b *bag, i int) error {
		for doc := range c.chunks[i].ends {
			size := 0
			for _, term := range b.fill(&c.chunks[i], doc) {
				if columns[term] != unknown {
					size++
				}
			}
			ptr[firstRow[i]+doc+1] = size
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
	scoring := m.opts.Weighting.scoring()
	if scoring == ScoreInnerProduct {
		if rows.Query, err = memory.Make[float32](ctx, rows.Len(), "the counts"); err != nil {
			return nil, err
		}
	}

	var zeros atomic.Bool
	err = parallel.ForWith(ctx, len(c.chunks), t.newBag, func(b *bag, i int) error {
		var sorter rowSorter
		for doc := range c.chunks[i].ends {
			cols, values := rows.Row(firstRow[i] + doc)
			for k, key := range sorter.sort(b.fill(&c.chunks[i], doc), b.tf, columns, rows.Cols) {
				cols[k], values[k] = int(key>>32), float64(uint32(key))
			}
			if rows.Query != nil {
				for k, count := range values {
					rows.Query[rows.Ptr[firstRow[i]+doc]+k] = float32(count)
				}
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
	return &Matrix{holder: csr.Hold(rows), vocabulary: m.vocabulary, scoring: scoring, workers: m.opts.Workers}, nil
}

// rowSorter puts a document's terms in the order of their columns.
type rowSorter struct{ keys, spare []uint64 }

// sort returns the column and the count of each known term, as the halves of an
// integer.
func (s *rowSorter) sort(terms []uint32, tf []int64, columns []int32, width int) []uint64 {
	keys := s.keys[:0]
	for _, term := range terms {
		if columns[term] != unknown {
			keys = append(keys, uint64(columns[term])<<32|uint64(min(tf[term], math.MaxUint32)))
		}
	}
	s.keys, s.spare = keys, slices.Grow(s.spare[:0], len(keys))
	sortPairs(keys, s.spare[:len(keys)], uint32(width-1))
	return keys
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
				if rows.Query != nil {
					rows.Query[n] = rows.Query[k]
				}
				n++
			}
		}
		rows.Ptr[i+1] = n
	}
	rows.Idx, rows.Val = rows.Idx[:n], rows.Val[:n]
	rows.Query = rows.Query[:min(n, len(rows.Query))]
	return nil
}
