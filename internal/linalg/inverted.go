package linalg

import (
	"context"
	"fmt"
	"math"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Inverted is a sparse matrix b prepared for products a·bᵀ in the precision T.
// Its well-filled columns are a packed dense matrix and the others an inverted
// index. Which are which depends on b alone, and so does the order of each sum.
// In float32 it is twice as fast where most of the work is in the dense part, as
// with character n-grams. It is safe for concurrent use.
type Inverted[T Float] struct {
	rows, cols int
	columns    []column
	dense      *Packed[T]
	// The postings of each sparse column, by rising row.
	row    []int32
	weight []T
	// selfCost estimates the work for each element of b·bᵀ.
	selfCost float64
}

// column is the postings [from, to) or, if from is negative, a row of the dense
// part.
type column struct{ from, to int32 }

func (c column) isDense() bool { return c.from < 0 }
func (c column) denseRow() int { return int(c.to) }

// Invert prepares b for products a·bᵀ, and charges for the result. That takes 8
// bytes for each column, and 12 or fewer for each entry; an entry of a column
// that is stored dense takes up to 75.
func Invert[T Float](ctx context.Context, b csr.Matrix) (*Inverted[T], error) {
	return InvertScaled[T](ctx, b, nil)
}

// InvertScaled is [Invert] for b with each column multiplied by its factor. Nil
// means factors of 1.
func InvertScaled[T Float](ctx context.Context, b csr.Matrix, factors []float64) (*Inverted[T], error) {
	if max(b.Rows, b.Len()) >= math.MaxInt32 {
		return nil, fmt.Errorf("%w: %d rows with %d entries, and the limit is 2³¹", memory.ErrTooLarge, b.Rows, b.Len())
	}
	if err := memory.Charge(ctx, 12*float64(b.Cols), "an index of %d columns", b.Cols); err != nil {
		return nil, err
	}
	// Each worker takes a part of the rows, and counts the entries of its columns.
	// There are so few parts that the counts take less room than the entries.
	ctx = limitWorkers(ctx, b.Len(), 1, 4*elementCost)
	parts := parallel.Workers(ctx, b.Len()/(b.Cols+1))
	size := parallel.Evenly(b.Rows, b.Rows/parts+1, maxPanelWidth)
	counts := make([][]int32, parallel.CeilDiv(b.Rows, size))
	err := parallel.Blocks(ctx, b.Rows, size, func(lo, hi int) error {
		count := memory.Zeros[int32](b.Cols)
		for _, j := range b.Slice(lo, hi).Columns() {
			count[j]++
		}
		counts[lo/size] = count
		return nil
	})
	if err != nil {
		return nil, err
	}
	v := &Inverted[T]{rows: b.Rows, cols: b.Cols, columns: make([]column, b.Cols)}
	if err := v.allocate(ctx, counts); err != nil {
		return nil, err
	}
	fill := func(lo, hi int) error { return v.fill(ctx, b, factors, lo, hi, counts[lo/size]) }
	return v, parallel.Blocks(ctx, b.Rows, size, fill)
}

// fill stores rows [lo, hi) of b.
func (v *Inverted[T]) fill(ctx context.Context, b csr.Matrix, factors []float64, lo, hi int,
	cursors []int32,
) error {
	width := panelWidth[T]()
	for i := lo; i < hi && ctx.Err() == nil; i++ {
		panel, lane := v.dense.panels.Row(i/width), i%width
		idx, val := b.Row(i)
		for k, j := range idx {
			weight := val[k]
			if factors != nil {
				weight *= factors[j]
			}
			if c := v.columns[j]; c.isDense() {
				panel[c.denseRow()*width+lane] = T(weight)
			} else {
				v.row[cursors[j]], v.weight[cursors[j]] = int32(i), T(weight)
				cursors[j]++
			}
		}
	}
	return ctx.Err()
}

// allocate gives each column its place, and turns the counts of the parts into
// their cursors among the postings.
func (v *Inverted[T]) allocate(ctx context.Context, counts [][]int32) (err error) {
	// A column is dense if adding all of it costs less than scattering its
	// entries. The padding is that of the widest panel, on every processor.
	threshold := parallel.RoundUp(v.rows, maxPanelWidth) / 8 * sizeOf[T]() * gatherCost / elementCost
	var postings, dense int32
	for j := range v.columns {
		var count int32
		for _, part := range counts {
			part[j], count = postings+count, count+part[j]
		}
		filled := float64(count) / float64(max(v.rows, 1))
		if int(count) > threshold {
			v.columns[j] = column{-1, dense}
			dense++
			v.selfCost += min(1, gatherCost*filled)
		} else {
			v.columns[j] = column{postings, postings + count}
			postings += count
			v.selfCost += elementCost * filled * filled
		}
	}
	if err := memory.Charge(ctx, float64(4+sizeOf[T]())*float64(postings), "an index of %d rows", v.rows); err != nil {
		return err
	}
	v.row, v.weight = make([]int32, postings), make([]T, postings)
	v.dense, err = newPacked[T](ctx, int(dense), v.rows)
	return err
}
