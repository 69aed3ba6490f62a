package linalg

import (
	"cmp"
	"context"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Packed is a copy of the right-hand factor of many products, in the order in
// which they read it. It is safe for concurrent use.
type Packed[T Float] struct {
	rows, cols int
	// Each row holds a panel: a rows×panelWidth matrix of consecutive columns.
	// Zeros pad the columns to a whole number of strips.
	panels Matrix[T]
}

// Mul overwrites dst with the product of a and the packed matrix, exactly as
// [Mul] would. It runs at full speed from about 100 rows of a. From
// inside a parallel loop, pass it parallel.Limit(ctx, 1).
func (p *Packed[T]) Mul(ctx context.Context, dst, a Matrix[T]) error {
	if err := cmp.Or(a.check(a.Rows, p.rows), dst.check(a.Rows, p.cols)); err != nil {
		return err
	}
	return product[T]{dst: dst, a: a, packed: p, depth: p.rows}.run(ctx)
}

// newPacked returns a packed matrix of zeros.
func newPacked[T Float](ctx context.Context, rows, cols int) (*Packed[T], error) {
	width, padded := panelWidth[T](), parallel.RoundUp(cols, stripWidth[T]())
	bytes := float64(rows) * float64(padded) * float64(sizeOf[T]())
	if err := memory.Charge(ctx, bytes, "a copy of a %d×%d matrix", rows, cols); err != nil {
		return nil, err
	}
	return &Packed[T]{rows, cols, NewMatrix[T](padded/width, rows*width)}, nil
}

// Pack prepares b for products a·b, and charges for the result.
func Pack[T Float](ctx context.Context, b Matrix[T]) (*Packed[T], error) {
	if err := b.check(b.Rows, b.Cols); err != nil {
		return nil, err
	}
	p, err := newPacked[T](ctx, b.Rows, b.Cols)
	if err != nil {
		return nil, err
	}
	const bandRows = 64 // Whole rows of b are read in the order of memory.
	return p, parallel.Blocks(limitWorkers(ctx, b.Rows, b.Cols, elementCost), b.Rows, bandRows, func(lo, hi int) error {
		pack(p.block(lo, hi, 0, b.Cols), b, false, lo, hi, 0, b.Cols)
		return nil
	})
}

// block returns the parts of the panels that hold rows [top, bottom) of
// columns [left, right).
func (p *Packed[T]) block(top, bottom, left, right int) Matrix[T] {
	width := panelWidth[T]()
	return p.panels.Slice(left/width, parallel.CeilDiv(right, width)).Columns(top*width, bottom*width)
}

// pack copies rows [top, bottom) of columns [left, right) of b, or of bᵀ, to
// the panels that are the rows of dst.
func pack[T Float](dst, b Matrix[T], transposed bool, top, bottom, left, right int) {
	width := panelWidth[T]()
	if (right-left)%width != 0 {
		clear(dst.Row(dst.Rows - 1)) // stale values could be subnormal, and slow
	}
	for panel, j := 0, left; j < right; panel, j = panel+1, j+width {
		end := min(j+width, right)
		out := Matrix[T]{bottom - top, end - j, width, dst.Row(panel)}
		if transposed {
			transpose(out, b.Slice(j, end).Columns(top, bottom))
		} else {
			out.copyFrom(b.Slice(top, bottom).Columns(j, end))
		}
	}
}
