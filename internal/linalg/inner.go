package linalg

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Inner overwrites dst with a·bᵀ, the inner products of the rows of a with
// those of b, whose values must be finite. Row i of the result depends on row
// i of a and on b, and on nothing else. If a and b share their storage, the
// result is exactly symmetric and takes as little as half the time. The extra
// memory is that of [Invert].
func Inner(ctx context.Context, dst Dense, a, b csr.Matrix) error {
	return inner(ctx, dst, a, b, 0)
}

// InnerUpper is [Inner] of a with itself for the elements dst[i,j] with j ≥ i.
// It leaves the others arbitrary.
func InnerUpper(ctx context.Context, dst Dense, a csr.Matrix) error {
	return inner(ctx, dst, a, a, Upper)
}

func inner(ctx context.Context, dst Dense, a, b csr.Matrix, form Form) error {
	if err := cmp.Or(checkShape(b.Rows, b.Cols, b.Rows, a.Cols), dst.check(a.Rows, b.Rows)); err != nil {
		return err
	}
	if a.Rows == 0 || b.Rows == 0 {
		return ctx.Err()
	}
	symmetric := csr.SameStorage(a.Ptr, b.Ptr) && csr.SameStorage(a.Idx, b.Idx) && csr.SameStorage(a.Val, b.Val)
	if a.Len()+b.Len() < a.Cols/64 {
		a, b = narrow(a, b)
	}
	v, err := Invert(ctx, b)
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

// narrow drops the columns that neither matrix uses, so that a few short rows
// do not pay for a large vocabulary.
func narrow(a, b csr.Matrix) (csr.Matrix, csr.Matrix) {
	used := slices.Concat(a.Idx[a.Ptr[0]:a.Ptr[a.Rows]], b.Idx[b.Ptr[0]:b.Ptr[b.Rows]])
	slices.Sort(used)
	used = slices.Compact(used)
	renumber := func(s csr.Matrix) csr.Matrix {
		out := csr.Matrix{Rows: s.Rows, Cols: len(used), Ptr: make([]int, s.Rows+1), Idx: make([]int, s.Len()), Val: s.Val[s.Ptr[0]:]}
		for i := range out.Ptr {
			out.Ptr[i] = s.Ptr[i] - s.Ptr[0]
		}
		for k := range out.Idx {
			out.Idx[k], _ = slices.BinarySearch(used, s.Idx[s.Ptr[0]+k])
		}
		return out
	}
	return renumber(a), renumber(b)
}

// Inner overwrites dst with a·bᵀ for the prepared b, exactly as [Inner] would.
// It runs at full speed from about 100 rows of a. From inside a parallel loop,
// pass it parallel.Limit(ctx, 1).
func (v *Inverted) Inner(ctx context.Context, dst Dense, a csr.Matrix) error {
	if err := cmp.Or(checkShape(a.Rows, a.Cols, a.Rows, v.cols), dst.check(a.Rows, v.rows)); err != nil {
		return err
	}
	return v.inner(ctx, dst, a, 0)
}

// inner takes the form 0 or Upper.
func (v *Inverted) inner(ctx context.Context, dst Dense, a csr.Matrix, form Form) error {
	if a.Rows == 0 || v.rows == 0 {
		return ctx.Err()
	}
	ctx = share(ctx, a.Rows, v.rows, elementCost+int(v.selfCost))
	// A large dense part needs many rows to repay reading it. With a small one,
	// few rows leave their sums in the cache for the postings.
	size := min(max(v.dense.rows/4, tileRows), 192, 1+(1<<20)/(v.dense.rows+1))
	size = parallel.Evenly(a.Rows, min(size, parallel.CeilDiv(a.Rows, parallel.Workers(ctx, a.Rows))), tileRows)
	// Workers that first touch the same huge page would each have it zeroed.
	blocks := min(parallel.CeilDiv(1<<20, size*v.rows+1), parallel.CeilDiv(a.Rows, 8*size))
	return parallel.Blocks(ctx, a.Rows, blocks*size, func(lo, end int) error {
		s := splits.Get().(*split)
		defer splits.Put(s)
		for ; lo < end; lo += size {
			hi, first := min(lo+size, end), 0
			if form == Upper {
				first = lo
			}
			if err := v.block(ctx, dst.Slice(lo, hi), a.Slice(lo, hi), first, s); err != nil {
				return err
			}
		}
		return nil
	})
}

// block computes dst from column first on.
func (v *Inverted) block(ctx context.Context, dst Dense, a csr.Matrix, first int, s *split) error {
	if v.dense.rows == v.cols {
		return v.mulDense(ctx, dst, a, first)
	}
	s.set(a, v)
	if err := v.mulDense(ctx, dst, s.dense, first); err != nil {
		return err
	}
	return v.addPostings(ctx, dst, s, first)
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

func (s *split) set(a csr.Matrix, v *Inverted) {
	n, ptr, ends := a.Len(), s.dense.Ptr[:0], s.ends[:0]
	ptr = append(ptr, 0)
	idx, val := slices.Grow(s.dense.Idx[:0], n)[:n], slices.Grow(s.dense.Val[:0], n)[:n]
	terms := slices.Grow(s.terms[:0], n)[:n]
	var dense, sparse int
	for i := range a.Rows {
		columns, values := a.Row(i)
		for k, j := range columns {
			// Writing to both parts spares a branch that cannot be predicted.
			c := v.columns[j]
			idx[dense], val[dense], terms[sparse] = int(^c.from), values[k], term{c, values[k]}
			isDense := int(uint32(c.from) >> 31)
			dense, sparse = dense+isDense, sparse+1-isDense
		}
		ptr, ends = append(ptr, dense), append(ends, sparse)
	}
	*s = split{csr.Matrix{Rows: a.Rows, Cols: v.dense.rows, Ptr: ptr, Idx: idx, Val: val}, terms, ends}
}

// mulDense overwrites dst, from column first on, with the product of a and the
// dense part. Its two ways round alike, because a zero term changes no sum.
func (v *Inverted) mulDense(ctx context.Context, dst Dense, a csr.Matrix, first int) error {
	if a.Len() == 0 {
		dst.Columns(first, dst.Cols).clear()
		return nil
	}
	scratch := borrow[float64]()
	defer scratch.release()
	b := v.dense
	if a.Len()*gatherCost > parallel.RoundUp(a.Rows, tileRows)*b.rows {
		p := product[float64]{dst: dst, a: densify(a, scratch), packed: b, depth: b.rows}
		if first > 0 {
			p.form, p.diagonal = Upper, first
		}
		return p.run(parallel.Limit(ctx, 1))
	}
	// Thin layers of b leave room in the cache for the entries of a.
	height := parallel.Evenly(b.rows, max(128, minRun*b.rows*a.Rows/a.Len()), 1)
	cuts, err := cutColumns(parallel.Limit(ctx, 1), a, height)
	if err != nil {
		return err
	}
	width, panel := stripWidth[float64](), panelWidth[float64]()
	last := scratch.matrix(a.Rows, width) // for the columns that do not fill a strip
	for l, mode := 0, Form(0); l+1 < len(cuts); l, mode = l+1, Add {
		top, bottom := l*height, min((l+1)*height, b.rows)
		for left := first / width * width; left < dst.Cols; left += width {
			if left%1024 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			c, src := last, b.block(top, bottom, left, left+width)
			if left+width <= dst.Cols {
				c = dst.Columns(left, left+width)
			}
			gather(c, runs{cuts[l], cuts[l+1], a.Idx, a.Val}, strip[float64]{src.Data, top, bottom, panel, src.Stride}, mode)
		}
	}
	dst.Columns(dst.Cols/width*width, dst.Cols).copyFrom(last)
	return nil
}

// densify returns s as a dense matrix, in scratch unless s is full.
func densify(s csr.Matrix, scratch *buffer[float64]) Dense {
	if s.Len() == s.Rows*s.Cols {
		return Dense{s.Rows, s.Cols, s.Cols, s.Val[s.Ptr[0]:]}
	}
	full := scratch.matrix(s.Rows, s.Cols)
	clear(full.Data)
	for i := range s.Rows {
		row := full.Row(i)
		idx, val := s.Row(i)
		for k, j := range idx {
			row[j] = val[k]
		}
	}
	return full
}

// addPostings adds to dst, from column first on, the product of the terms and
// the sparse part.
func (v *Inverted) addPostings(ctx context.Context, dst Dense, s *split, first int) error {
	most, at := 1+(1<<24)/(v.rows+1), 0 // terms between looks at ctx
	for i, end := range s.ends {
		for at < end {
			if err := ctx.Err(); err != nil {
				return err
			}
			next := min(at+most, end)
			scatter(dst.Row(i), s.terms[at:next], v, first)
			at = next
		}
	}
	return nil
}
