package linalg

import (
	"cmp"
	"context"

	"github.com/lexspace/lexspace/internal/parallel"
)

// Form is a set of flags that vary a [Product].
type Form uint8

// Add excludes Subtract, and Upper excludes Lower.
const (
	TransposeA Form = 1 << iota // use aᵀ for a
	TransposeB                  // use bᵀ for b
	Add                         // add the product to dst
	Subtract                    // subtract the product from dst
	Upper                       // only dst[i,j] with j ≥ i is wanted; the rest is left arbitrary
	Lower                       // only dst[i,j] with j ≤ i is wanted; the rest is left arbitrary
)

// Mul overwrites dst with a·b. See [Product].
func Mul[T Float](ctx context.Context, dst, a, b Matrix[T]) error {
	return Product(ctx, dst, a, b, 0)
}

// MulT overwrites dst with a·bᵀ, the inner products of the rows of a with
// those of b. See [Product].
func MulT[T Float](ctx context.Context, dst, a, b Matrix[T]) error {
	return Product(ctx, dst, a, b, TransposeB)
}

// Gram overwrites dst with a·aᵀ in half the time of [MulT], and with the same
// result, which is exactly symmetric.
func Gram[T Float](ctx context.Context, dst, a Matrix[T]) error {
	if err := Product(ctx, dst, a, a, TransposeB|Upper); err != nil {
		return err
	}
	return Mirror(ctx, dst)
}

// Product overwrites dst with a·b, or does what form says instead. The
// elements of dst must not be among those of a or b. It needs under a megabyte
// for each worker.
//
// Each element is one running sum over its terms in order, so it depends on
// its row of a and its column of b and on nothing else. The assembly fuses
// each multiplication with its addition and the portable code may not: for k
// terms they agree to k·ε·Σ|aᵢbᵢ|.
func Product[T Float](ctx context.Context, dst, a, b Matrix[T], form Form) error {
	m, k := a.dims(form&TransposeA != 0)
	bk, n := b.dims(form&TransposeB != 0)
	err := cmp.Or(a.check(a.Rows, a.Cols), b.check(b.Rows, b.Cols), checkShape(bk, n, k, n), dst.check(m, n))
	if err != nil {
		return err
	}
	return product[T]{dst: dst, a: a, b: b, depth: k, form: form}.run(ctx)
}

func (m Matrix[T]) dims(transposed bool) (rows, cols int) {
	if transposed {
		return m.Cols, m.Rows
	}
	return m.Rows, m.Cols
}

// The product is blocked after Goto and van de Geijn, "Anatomy of
// high-performance matrix multiplication" (2008): a block of b, packed in
// panels, stays in the second-level cache while the rows of a pass over it,
// tileRows at a time.
const (
	blockDepth      = 384
	blockPanels     = 6
	blockRows       = 1536
	minBlockColumns = 128 // for the narrow panels of the portable code
)

// product is a dense product whose shapes have been checked.
type product[T Float] struct {
	dst, a, b Matrix[T]
	packed    *Packed[T] // stands for b if it is not nil
	depth     int        // terms in each sum
	form      Form
	diagonal  int // the column at which the diagonal meets row 0 of dst
}

func (p product[T]) run(ctx context.Context) error {
	m, n, width := p.dst.Rows, p.dst.Cols, panelWidth[T]()
	ctx = limitWorkers(ctx, m+2*tileRows, n, p.depth+elementCost) // reading b costs a few rows
	rows := parallel.Evenly(m, blockRows, tileRows)
	cols := parallel.Evenly(n, max(blockPanels*width, minBlockColumns), width)
	// Several steps for each worker even out their loads.
	steps := 4 * (parallel.Workers(ctx, max(m, n)) - 1)
	for parallel.CeilDiv(m, rows)*parallel.CeilDiv(n, cols) < steps && (rows > tileRows || cols > width) {
		if rows > 4*cols || cols == width {
			rows = parallel.RoundUp(rows/2, tileRows)
		} else {
			cols = parallel.RoundUp(cols/2, width)
		}
	}
	down, across := parallel.CeilDiv(m, rows), parallel.CeilDiv(n, cols)
	return parallel.For(ctx, down*across, func(step int) error {
		if p.form&Upper != 0 {
			step = down*across - 1 - step // the longest columns first
		}
		i, j := step%down*rows, step/down*cols
		return p.block(ctx, i, min(i+rows, m), j, min(j+cols, n))
	})
}

// block computes rows [top, bottom) of columns [left, right).
func (p product[T]) block(ctx context.Context, top, bottom, left, right int) error {
	if p.form&Upper != 0 {
		bottom = min(bottom, right-p.diagonal)
	}
	if p.form&Lower != 0 {
		top = max(top, left-p.diagonal)
	}
	if top >= bottom {
		return nil
	}
	mode := p.form & (Add | Subtract)
	if p.depth == 0 && mode == 0 {
		p.dst.Slice(top, bottom).Columns(left, right).clear()
	}
	scratch := borrow[T]()
	defer scratch.release()
	width, step := panelWidth[T](), parallel.Evenly(p.depth, blockDepth, 8)
	rowStep, termStep := p.a.Stride, 1
	if p.form&TransposeA != 0 {
		rowStep, termStep = termStep, rowStep
	}
	for k := 0; k < p.depth; k += step {
		if err := ctx.Err(); err != nil {
			return err
		}
		depth := min(step, p.depth-k)
		b := p.panels(scratch, k, k+depth, left, right)
		for i := top; i < bottom; i += tileRows {
			rows, a := min(tileRows, bottom-i), p.a.Data[i*rowStep+k*termStep:]
			for j, panel := left, 0; j < right; j, panel = j+width, panel+1 {
				belowDiagonal, aboveDiagonal := j+width <= i+p.diagonal, j >= i+rows+p.diagonal
				if p.form&Upper != 0 && belowDiagonal || p.form&Lower != 0 && aboveDiagonal {
					continue
				}
				c := Matrix[T]{rows, min(width, right-j), p.dst.Stride, p.dst.Data[i*p.dst.Stride+j:]}
				if c.Cols == width {
					tile(c, a, rowStep, termStep, tileRows+panel%tileRows, b.Row(panel), mode)
				} else {
					narrowTile(c, a, rowStep, termStep, b.Row(panel), mode)
				}
			}
		}
		mode = cmp.Or(mode, Add)
	}
	return nil
}

// panels returns rows [top, bottom) of columns [left, right) of b, with a
// panel in each row of the result.
func (p product[T]) panels(scratch *buffer[T], top, bottom, left, right int) Matrix[T] {
	width := panelWidth[T]()
	if p.packed != nil {
		return p.packed.block(top, bottom, left, right)
	}
	panels := scratch.matrix(parallel.CeilDiv(right-left, width), (bottom-top)*width)
	pack(panels, p.b, p.form&TransposeB != 0, top, bottom, left, right)
	return panels
}

// narrowTile is [tile] for the last columns, which do not fill a panel.
func narrowTile[T Float](c Matrix[T], a []T, rowStep, termStep int, panel []T, mode Form) {
	var room [tileRows * maxPanelWidth]T
	full := Matrix[T]{c.Rows, panelWidth[T](), panelWidth[T](), room[:]}
	if mode != 0 {
		full.copyFrom(c)
	}
	tile(full, a, rowStep, termStep, tileRows, panel, mode)
	c.copyFrom(full)
}
