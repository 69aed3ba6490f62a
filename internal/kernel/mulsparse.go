package kernel

import (
	"cmp"
	"context"
	"slices"

	"github.com/lexspace/lexspace/internal/parallel"
)

// MulSparse goes through b a strip of columns at a time. If the rows of b are
// used often enough, it copies the strip in layers that fit the second-level
// cache, and passes a band of rows of a over each layer.
const (
	bandRows      = 4096
	bandEntries   = 1 << 21 // bounds the time of a step
	layerBytes    = 512 << 10
	maxLayerBytes = 16 << 20
	minRun        = 12 // entries of a row in a layer that repay reloading its sums
	minReuse      = 4  // uses of a row of b that repay copying it
)

// MulSparse overwrites dst with a·b. If b is finite, the result is that of
// [Mul] on a dense copy of a. It needs at most 20 MB for each worker.
func MulSparse[T Float](ctx context.Context, dst Matrix[T], a Sparse, b Matrix[T]) error {
	if err := cmp.Or(b.check(a.Cols, b.Cols), dst.check(a.Rows, b.Cols), ctx.Err()); err != nil {
		return err
	}
	for lo := 0; lo < a.Rows; {
		hi := a.reach(lo, evenly(a.Rows-lo, bandRows, 1), bandEntries)
		if err := mulBand(ctx, dst.Slice(lo, hi), a.Slice(lo, hi), b); err != nil {
			return err
		}
		lo = hi
	}
	return nil
}

// reach returns the end of the longest run of rows from lo that is within both
// limits, or lo+1.
func (s Sparse) reach(lo, rows, entries int) int {
	n, _ := slices.BinarySearch(s.Ptr[lo+1:min(lo+rows, s.Rows)+1], s.Ptr[lo]+entries+1)
	return lo + max(n, 1)
}

func mulBand[T Float](ctx context.Context, dst Matrix[T], a Sparse, b Matrix[T]) error {
	if a.Len() == 0 {
		dst.clear()
		return nil
	}
	ctx = share(ctx, a.Len()+a.Rows, b.Cols, 2*gatherCost)
	width := stripWidth[T]()
	bytes := b.Rows * width * sizeOf[T]()
	layers := max(1, min(ceilDiv(bytes, layerBytes), a.Len()/a.Rows/minRun))
	copied := a.Len() >= minReuse*b.Rows && bytes/layers <= maxLayerBytes
	if b.Cols < width { // too narrow to read in place
		copied, layers = true, max(layers, ceilDiv(bytes, maxLayerBytes))
	}
	if !copied {
		layers = 1
	}
	height := ceilDiv(b.Rows, layers)
	cuts, err := a.cut(ctx, height)
	if err != nil {
		return err
	}

	// Rows are shared out only if there are too few strips for the workers.
	strips := ceilDiv(b.Cols, width)
	rows := ceilDiv(a.Rows, ceilDiv(parallel.Workers(ctx, a.Rows), max(strips, 1)))
	return parallel.For(ctx, strips*ceilDiv(a.Rows, rows), func(step int) error {
		lo, left := step/strips*rows, step%strips*width
		hi, right := min(lo+rows, a.Rows), min(left+width, b.Cols)
		start := max(0, right-width) // the last strip overlaps the one before
		out := dst.Slice(lo, hi).Columns(left, right)
		sums, layer := borrow[T](), borrow[T]()
		defer sums.release()
		defer layer.release()
		c, direct := out, out.Cols == width && len(cuts) == 2
		if !direct {
			c = sums.matrix(out.Rows, width)
		}
		for l, mode := 0, Form(0); l+1 < len(cuts); l, mode = l+1, Add {
			if err := ctx.Err(); err != nil {
				return err
			}
			top, bottom := l*height, min((l+1)*height, b.Rows)
			src := b.Slice(top, bottom).Columns(start, right)
			if copied {
				src = layer.padded(src, width)
			}
			gather(c, runs{cuts[l][lo:hi], cuts[l+1][lo:hi], a.Idx, a.Val},
				strip[T]{src.Data, top, bottom, src.Stride, panelWidth[T]()}, mode)
		}
		if !direct {
			out.copyFrom(c.Columns(left-start, width))
		}
		return nil
	})
}

// padded returns a copy of src that zeros widen to the given width.
func (b *buffer[T]) padded(src Matrix[T], width int) Matrix[T] {
	m := b.matrix(src.Rows, width)
	if src.Cols < width {
		clear(m.Data)
	}
	m.copyFrom(src)
	return m
}

// cut divides the columns into layers of the given height. The entries of row
// i in layer l are [cuts[l][i], cuts[l+1][i]).
func (s Sparse) cut(ctx context.Context, height int) (cuts [][]int, err error) {
	layers := ceilDiv(s.Cols, height)
	cuts = make([][]int, layers+1)
	cuts[0], cuts[layers] = s.Ptr[:s.Rows], s.Ptr[1:]
	if layers == 1 {
		return cuts, nil
	}
	for l := 1; l < layers; l++ {
		cuts[l] = make([]int, s.Rows)
	}
	return cuts, parallel.Blocks(ctx, s.Rows, 64, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			at, end := s.Ptr[i], s.Ptr[i+1]
			for l := 1; l < layers; l++ {
				for at < end && s.Idx[at] < l*height {
					at++
				}
				cuts[l][i] = at
			}
		}
		return nil
	})
}
