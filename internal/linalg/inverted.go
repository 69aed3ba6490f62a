package linalg

import (
	"context"
	"fmt"
	"math"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Inverted is a sparse matrix b prepared for products a·bᵀ. Its well-filled
// columns are a packed dense matrix and the others an inverted index. Which
// are which depends on b alone, and so does the order of each sum. It is safe
// for concurrent use.
type Inverted struct {
	rows, cols int
	columns    []column
	dense      *Packed[float64]
	// The postings of each sparse column, by rising row.
	row    []int32
	weight []float64
	// selfCost estimates the work for each element of b·bᵀ.
	selfCost float64
}

// column is the postings [from, to) or, if from is negative, row ^from of the
// dense part.
type column struct{ from, to int32 }

// Invert prepares b for products a·bᵀ. The result takes 8 bytes for each
// column, and 12 for each entry; an entry of a column that is stored dense
// takes from 8 to 75.
func Invert(ctx context.Context, b csr.Matrix) (*Inverted, error) {
	if max(b.Rows, b.Len()) >= math.MaxInt32 {
		return nil, fmt.Errorf("%w: %d rows with %d entries, and the limit is 2³¹", memory.ErrTooLarge, b.Rows, b.Len())
	}
	if bytes := 12 * float64(b.Cols); !memory.Fits(ctx, bytes) {
		return nil, memory.Charge(ctx, bytes, "an index of %d columns", b.Cols)
	}
	// Each part of the rows has its own counts, which become its cursors.
	ctx = share(ctx, b.Len(), 1, 4*elementCost)
	size := parallel.Evenly(b.Rows, parallel.CeilDiv(b.Rows+1, parallel.Workers(ctx, b.Len()/(b.Cols+1))), maxPanelWidth)
	counts := make([][]int32, parallel.CeilDiv(b.Rows, size))
	for part := range counts {
		counts[part] = make([]int32, b.Cols)
	}
	err := inParts(ctx, b, size, func(part, lo, hi int) {
		count := counts[part]
		for _, j := range b.Idx[b.Ptr[lo]:b.Ptr[hi]] {
			count[j]++
		}
	})
	if err != nil {
		return nil, err
	}
	v := &Inverted{rows: b.Rows, cols: b.Cols, columns: make([]column, b.Cols)}
	if err := v.layOut(ctx, counts); err != nil {
		return nil, err
	}
	if err := inParts(ctx, b, size, func(part, lo, hi int) { v.fill(b, lo, hi, counts[part]) }); err != nil {
		return nil, err
	}
	return v, nil
}

// inParts visits the parts of the given size in parallel, and the rows of each
// in order, in short runs.
func inParts(ctx context.Context, s csr.Matrix, size int, visit func(part, lo, hi int)) error {
	return parallel.Blocks(ctx, s.Rows, size, func(lo, end int) error {
		for part := lo / size; lo < end; {
			if err := ctx.Err(); err != nil {
				return err
			}
			hi := reach(s, lo, end, stepEntries)
			visit(part, lo, hi)
			lo = hi
		}
		return nil
	})
}

// layOut gives each column its place, turns the counts into the parts' cursors
// and allocates the storage.
func (v *Inverted) layOut(ctx context.Context, counts [][]int32) (err error) {
	// A column is dense if adding all of it costs less than scattering its
	// entries. The padding is that of the widest strip, on every processor.
	threshold := float64(parallel.RoundUp(v.rows, 64)) * gatherCost / elementCost
	var postings, dense int32
	for j := range v.columns {
		var total int32
		for _, count := range counts {
			count[j], total = postings+total, total+count[j]
		}
		filled := float64(total) / float64(max(v.rows, 1))
		if float64(total) > threshold {
			v.columns[j] = column{^dense, 0}
			for _, count := range counts {
				count[j] = ^dense
			}
			dense++
			v.selfCost += min(1, gatherCost*filled)
		} else {
			v.columns[j] = column{postings, postings + total}
			postings += total
			v.selfCost += elementCost * filled * filled
		}
	}
	if bytes := 12*float64(postings) + 8*float64(dense)*float64(v.rows); !memory.Fits(ctx, bytes) {
		return memory.Charge(ctx, bytes, "an index of %d rows", v.rows)
	}
	v.row, v.weight = make([]int32, postings), make([]float64, int(postings))
	v.dense, err = newPacked[float64](ctx, int(dense), v.rows)
	return err
}

// fill stores rows [lo, hi) of b.
func (v *Inverted) fill(b csr.Matrix, lo, hi int, cursors []int32) {
	width := panelWidth[float64]()
	for i := lo; i < hi; i++ {
		panel, lane := v.dense.panels.Row(i/width), i%width
		idx, val := b.Row(i)
		for k, j := range idx {
			if at := cursors[j]; at < 0 {
				panel[int(^at)*width+lane] = val[k]
			} else {
				v.row[at], v.weight[at], cursors[j] = int32(i), val[k], at+1
			}
		}
	}
}
