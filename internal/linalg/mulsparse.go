package linalg

import (
	"cmp"
	"context"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/parallel"
)

// MulSparse goes through b a strip of columns at a time. If the rows of b are
// used often enough, it copies the strip in layers that fit the second-level
// cache, and passes a band of rows of a over each layer.
const (
	bandRows      = 4096
	stepEntries   = 1 << 19 // entries of a between checks of the context
	layerBytes    = 512 << 10
	maxLayerBytes = 16 << 20
	minRun        = 12 // entries of a row in a layer that repay reloading its sums
	minReuse      = 12 // uses of a row of b that repay copying it
)

// MulSparse overwrites dst with a·b. If b is finite, the result is that of
// [Mul] on a dense copy of a. It needs at most 20 MB for each worker.
func MulSparse[T Float](ctx context.Context, dst Matrix[T], a csr.Matrix, b Matrix[T]) error {
	if err := cmp.Or(b.check(a.Cols, b.Cols), dst.check(a.Rows, b.Cols), ctx.Err()); err != nil {
		return err
	}
	rows := parallel.Evenly(a.Rows, bandRows, 1)
	for lo := 0; lo < a.Rows; lo += rows {
		hi := min(lo+rows, a.Rows)
		if err := mulBand(ctx, dst.Slice(lo, hi), a.Slice(lo, hi), b); err != nil {
			return err
		}
	}
	return nil
}

// endOfRun returns the end of the longest run of rows within [lo, hi) that has
// at most so many entries, or lo+1.
func endOfRun(s csr.Matrix, lo, hi, entries int) int {
	n, _ := slices.BinarySearch(s.Ptr[lo+1:hi+1], s.Ptr[lo]+min(entries, s.Ptr[hi]-s.Ptr[lo])+1)
	return lo + max(n, 1)
}

// band is the product of some rows of a with b.
type band[T Float] struct {
	dst, b Matrix[T]
	a      csr.Matrix
	copied bool    // whether the layers of b are copied, or read in place
	height int     // of a layer
	cuts   [][]int // from [cutColumns]
}

func mulBand[T Float](ctx context.Context, dst Matrix[T], a csr.Matrix, b Matrix[T]) error {
	if a.Len() == 0 || b.Cols == 0 {
		dst.clear()
		return nil
	}
	ctx = limitWorkers(ctx, a.Len()+a.Rows, b.Cols, 2*gatherCost)
	width := stripWidth[T]()
	bytes := b.Rows * width * sizeOf[T]()
	layers := max(1, min(parallel.CeilDiv(bytes, layerBytes), a.Len()/a.Rows/minRun))
	p := band[T]{dst: dst, a: a, b: b, copied: true}
	switch {
	case b.Cols < width: // too narrow to read in place
		layers = max(layers, parallel.CeilDiv(bytes, maxLayerBytes))
	case a.Len() < minReuse*b.Rows || bytes/layers > maxLayerBytes:
		layers, p.copied = 1, false
	}
	p.height = parallel.CeilDiv(b.Rows, layers)
	p.cuts = cutColumns(a, p.height)
	// Rows are shared out only if there are too few strips for the workers.
	strips := parallel.CeilDiv(b.Cols, width)
	rows := parallel.CeilDiv(a.Rows, parallel.CeilDiv(parallel.Workers(ctx, a.Rows), strips))
	return parallel.For(ctx, strips*parallel.CeilDiv(a.Rows, rows), func(step int) error {
		lo, left := step/strips*rows, step%strips*width
		return p.strip(ctx, lo, min(lo+rows, a.Rows), left, min(left+width, b.Cols))
	})
}

// strip computes rows [lo, hi) of columns [left, right).
func (p *band[T]) strip(ctx context.Context, lo, hi, left, right int) error {
	sums, layer := borrow[T](), borrow[T]()
	defer sums.release()
	defer layer.release()
	width, layers := stripWidth[T](), len(p.cuts)-1
	start := max(0, right-width) // the last strip overlaps the one before
	out := p.dst.Slice(lo, hi).Columns(left, right)
	c, direct := out, out.Cols == width && layers == 1
	if !direct {
		c = sums.matrix(out.Rows, width)
	}
	for l, mode := 0, Form(0); l < layers; l, mode = l+1, Add {
		top, bottom := l*p.height, min((l+1)*p.height, p.b.Rows)
		src := p.b.Slice(top, bottom).Columns(start, right)
		if p.copied {
			src = layer.padded(src, width)
		}
		for i := lo; i < hi; {
			if err := ctx.Err(); err != nil {
				return err
			}
			end := endOfRun(p.a, i, hi, stepEntries)
			gather(c.Slice(i-lo, end-lo), runs{p.cuts[l][i:], p.cuts[l+1][i:], p.a.Idx, p.a.Val},
				strip[T]{src.Data, top, bottom, src.Stride, panelWidth[T]()}, mode)
			i = end
		}
	}
	if !direct {
		out.copyFrom(c.Columns(left-start, width))
	}
	return nil
}

// cutColumns divides the columns into layers of the given height. The entries
// of row i in layer l are [cuts[l][i], cuts[l+1][i]).
func cutColumns(s csr.Matrix, height int) [][]int {
	layers := parallel.CeilDiv(s.Cols, height)
	cuts := make([][]int, layers+1)
	cuts[0], cuts[layers] = s.Ptr[:s.Rows], s.Ptr[1:]
	for l := 1; l < layers; l++ {
		cuts[l] = make([]int, s.Rows)
	}
	for i := range s.Rows {
		at, end := s.Ptr[i], s.Ptr[i+1]
		for l := 1; l < layers; l++ {
			for at < end && s.Idx[at] < l*height {
				at++
			}
			cuts[l][i] = at
		}
	}
	return cuts
}
