package linalg

// A sparse product a·bᵀ takes the rows of a in blocks. Each block is split as
// the columns of the inverted b are. Its dense columns give the first sums, by a
// dense product or by gathering rows of b, whichever costs less; then each of
// its other entries scatters one list of postings over them.

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

const (
	maxInnerRows     = 192     // enough rows of a to repay reading any dense part
	maxInnerElements = 1 << 20 // of a block of a that is made dense
	minLayerRows     = 128     // of the dense part: a strip of them fits the second-level cache with room to spare
	searchCost       = 64      // of renumbering an entry, in columns passed over
	stepPostings     = 1 << 24 // the most that are scattered between checks of the context
)

// Inner overwrites dst with a·bᵀ, the inner products of the rows of a with
// those of b, whose values must be finite. Row i of the result depends on row
// i of a and on b, and on nothing else. If a and b share their storage, the
// result is exactly symmetric and takes as little as half the time. The memory
// of [Invert] is charged until it returns.
func Inner(ctx context.Context, dst Dense, a, b csr.Matrix) error { return inner(ctx, dst, a, b, 0) }

// InnerUpper is [Inner] of a with itself for the elements dst[i,j] with j ≥ i.
// It leaves the others arbitrary.
func InnerUpper(ctx context.Context, dst Dense, a csr.Matrix) error {
	return inner(ctx, dst, a, a, Upper)
}

func inner(ctx context.Context, dst Dense, a, b csr.Matrix, form Form) error {
	if err := cmp.Or(checkShape(b.Rows, b.Cols, b.Rows, a.Cols), dst.check(a.Rows, b.Rows)); err != nil {
		return err
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	symmetric := csr.SameStorage(a.Ptr, b.Ptr) && csr.SameStorage(a.Idx, b.Idx) && csr.SameStorage(a.Val, b.Val)
	if a.Len()+b.Len() < a.Cols/searchCost { // A few short rows must not pay for a large vocabulary.
		used := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Columns(), b.Columns()))))
		a, b = a.Narrow(used), b.Narrow(used)
	}
	v, err := Invert[float64](ctx, b)
	if err != nil {
		return err
	}
	// Both triangles come out the same, so the cheaper way is free to choose.
	if form == Upper || !symmetric || v.selfCost < elementCost {
		return v.inner(ctx, dst, a, form)
	}
	if err := v.inner(ctx, dst, a, Upper); err != nil {
		return err
	}
	return Mirror(ctx, dst)
}

// Inner overwrites dst with as many columns of a·bᵀ as it has, exactly as
// [Inner] would. It runs at full speed from about 200 rows of a, and charges
// nothing. From inside a parallel loop, pass it parallel.Limit(ctx, 1).
func (v *Inverted[T]) Inner(ctx context.Context, dst Matrix[T], a csr.Matrix) error {
	err := cmp.Or(checkShape(a.Rows, a.Cols, a.Rows, v.cols), dst.check(a.Rows, min(dst.Cols, v.rows)))
	if err != nil {
		return err
	}
	return v.inner(ctx, dst, a, 0)
}

// inner takes the form 0 or Upper.
func (v *Inverted[T]) inner(ctx context.Context, dst Matrix[T], a csr.Matrix, form Form) error {
	if a.Rows == 0 || dst.Cols == 0 {
		return ctx.Err()
	}
	ctx = limitWorkers(ctx, a.Rows, dst.Cols, elementCost+int(v.selfCost))
	// A large dense part needs many rows to repay reading it. With a small one,
	// few rows leave their sums in the cache for the postings.
	size := min(max(v.dense.rows/4, tileRows), maxInnerRows, 1+maxInnerElements/(v.dense.rows+1))
	size = min(size, parallel.CeilDiv(a.Rows, parallel.Workers(ctx, a.Rows)))
	return parallel.Blocks(ctx, a.Rows, parallel.Evenly(a.Rows, size, tileRows), func(lo, hi int) error {
		dst, a, first := dst.Slice(lo, hi), a.Slice(lo, hi), 0
		if form == Upper {
			first = lo
		}
		if v.dense.rows == v.cols {
			return v.mulDense(ctx, dst, a, first)
		}
		s := splits.Get().(*split)
		defer splits.Put(s)
		s.set(a, v.columns, v.dense.rows)
		if err := v.mulDense(ctx, dst, s.dense, first); err != nil {
			return err
		}
		return v.addPostings(ctx, dst, s, first)
	})
}

// split holds some rows of a, divided as the columns of b are.
type split struct {
	dense csr.Matrix // in the numbering of the dense part of b
	terms []term     // of all the rows, one after another
	ends  []int      // of each row's terms
}

// term is an entry of a with the postings of its column. The assembly knows
// its layout.
type term struct {
	column
	value float64
}

var splits = sync.Pool{New: func() any { return new(split) }}

func (s *split) set(a csr.Matrix, columns []column, denseColumns int) {
	n, ptr, ends := a.Len(), s.dense.Ptr[:0], s.ends[:0]
	ptr = append(ptr, 0)
	idx, val, terms := slices.Grow(s.dense.Idx[:0], n), slices.Grow(s.dense.Val[:0], n), slices.Grow(s.terms[:0], n)
	for i := range a.Rows {
		own, values := a.Row(i)
		for k, j := range own {
			if c := columns[j]; c.isDense() {
				idx, val = append(idx, c.denseRow()), append(val, values[k])
			} else {
				terms = append(terms, term{c, values[k]})
			}
		}
		ptr, ends = append(ptr, len(idx)), append(ends, len(terms))
	}
	*s = split{csr.Matrix{Rows: a.Rows, Cols: denseColumns, Ptr: ptr, Idx: idx, Val: val}, terms, ends}
}

// mulDense overwrites dst, from column first on, with the product of a and the
// dense part. Its two ways round alike, because a zero term changes no sum.
func (v *Inverted[T]) mulDense(ctx context.Context, dst Matrix[T], a csr.Matrix, first int) error {
	if a.Len() == 0 {
		dst.Columns(first, dst.Cols).clear()
		return nil
	}
	scratch := borrow[T]()
	defer scratch.release()
	b, alone := v.dense, parallel.Limit(ctx, 1)
	if a.Len()*gatherCost > parallel.RoundUp(a.Rows, tileRows)*b.rows {
		p := product[T]{dst: dst, a: scratch.densify(a), packed: b, depth: b.rows}
		if first > 0 {
			p.form, p.diagonal = Upper, first
		}
		return p.run(alone)
	}
	height := parallel.Evenly(b.rows, max(minLayerRows, minRun*b.rows*a.Rows/a.Len()), 1)
	if a.Len() < b.rows { // Layers keep nothing in the cache if no row is used twice.
		height = b.rows
	}
	cuts, width := cutColumns(a, height), stripWidth[T]()
	last := scratch.matrix(a.Rows, width) // for the columns that do not fill a strip
	for l, mode := 0, Form(0); l+1 < len(cuts); l, mode = l+1, Add {
		top, bottom := l*height, min((l+1)*height, b.rows)
		for left := first / width * width; left < dst.Cols; left += width {
			if err := ctx.Err(); err != nil {
				return err
			}
			c, src := last, b.block(top, bottom, left, left+width)
			if left+width <= dst.Cols {
				c = dst.Columns(left, left+width)
			}
			layer := strip[T]{src.Data, top, bottom, panelWidth[T](), src.Stride}
			gather(c, runs{cuts[l], cuts[l+1], a.Idx, a.Val}, layer, mode)
		}
	}
	dst.Columns(dst.Cols/width*width, dst.Cols).copyFrom(last)
	return nil
}

// addPostings adds to dst, from column first on, the product of the terms and
// the sparse part.
func (v *Inverted[T]) addPostings(ctx context.Context, dst Matrix[T], s *split, first int) error {
	start := 0
	for i, end := range s.ends {
		for terms := range slices.Chunk(s.terms[start:end], 1+stepPostings/v.rows) {
			if err := ctx.Err(); err != nil {
				return err
			}
			scatter(dst.Row(i), terms, v, first)
		}
		start = end
	}
	return nil
}
