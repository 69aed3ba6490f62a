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
// It is safe for concurrent use.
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

// Inverted32 is twice as fast as an Inverted of float64 where most of the work
// is in the well-filled columns, as with character n-grams.
type Inverted32 = Inverted[float32]

// Invert32 is [Invert] of b with each column multiplied by its factor.
func Invert32(ctx context.Context, b csr.Matrix, factors []float64) (*Inverted32, error) {
	return Invert[float32](ctx, b.ScaleColumns(factors))
}

// Invert prepares b for products a·bᵀ, and charges for the result. That takes 8
// bytes for each column, and 12 or fewer for each entry; an entry of a column
// that is stored dense takes up to 75.
func Invert[T Float](ctx context.Context, b csr.Matrix) (*Inverted[T], error) {
	if max(b.Rows, b.Len()) >= math.MaxInt32 {
		return nil, fmt.Errorf("%w: %d rows with %d entries, and the limit is 2³¹", memory.ErrTooLarge, b.Rows, b.Len())
	}
	if err := memory.Charge(ctx, 8*float64(b.Cols), "an index of %d columns", b.Cols); err != nil {
		return nil, err
	}
	v := &Inverted[T]{rows: b.Rows, cols: b.Cols, columns: memory.Zeros[column](b.Cols)}
	for _, j := range b.Columns() {
		v.columns[j].to++
	}
	if err := v.allocate(ctx); err != nil {
		return nil, err
	}
	width := panelWidth[T]()
	for i := range b.Rows {
		if i%width == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		panel, lane := v.dense.panels.Row(i/width), i%width
		idx, val := b.Row(i)
		for k, j := range idx {
			if c := &v.columns[j]; c.isDense() {
				panel[c.denseRow()*width+lane] = T(val[k])
			} else {
				v.row[c.to], v.weight[c.to] = int32(i), T(val[k])
				c.to++
			}
		}
	}
	return v, nil
}

// allocate takes columns that hold their counts, and gives each an empty place.
func (v *Inverted[T]) allocate(ctx context.Context) (err error) {
	// A column is dense if adding all of it costs less than scattering its
	// entries. The padding is that of the widest panel, on every processor.
	threshold := parallel.RoundUp(v.rows, maxPanelWidth) / 8 * sizeOf[T]() * gatherCost / elementCost
	var postings, dense int32
	for j, c := range v.columns {
		count := c.to
		filled := float64(count) / float64(max(v.rows, 1))
		if int(count) > threshold {
			v.columns[j] = column{-1, dense}
			dense++
			v.selfCost += min(1, gatherCost*filled)
		} else {
			v.columns[j] = column{postings, postings}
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
