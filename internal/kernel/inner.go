package kernel

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/parallel"
)

// Inner overwrites dst with a·bᵀ, the inner products of the rows of a with
// those of b, whose values must be finite. Row i of the result depends on row
// i of a and on b, and on nothing else. If a and b share their storage, the
// result is exactly symmetric and takes as little as half the time. The extra
// memory is that of [Invert].
func Inner(ctx context.Context, dst Dense, a, b Sparse) error {
	return inner(ctx, dst, a, b, 0)
}

// InnerUpper is [Inner] of a with itself for the elements dst[i,j] with j ≥ i.
// It leaves the others arbitrary.
func InnerUpper(ctx context.Context, dst Dense, a Sparse) error {
	return inner(ctx, dst, a, a, Upper)
}

func inner(ctx context.Context, dst Dense, a, b Sparse, form Form) error {
	if err := cmp.Or(checkShape(b.Rows, b.Cols, b.Rows, a.Cols), dst.check(a.Rows, b.Rows)); err != nil {
		return err
	}
	if a.Rows == 0 || b.Rows == 0 {
		return ctx.Err()
	}
	symmetric := same(a.Ptr, b.Ptr) && same(a.Idx, b.Idx) && same(a.Val, b.Val)
	if a.Len()+b.Len() < a.Cols/64 {
		a, b = narrow(a, b)
	}
	v, err := Invert(ctx, b)
	if err != nil {
		return err
	}
	// Both triangles come out the same, so the cheaper way is free to choose.
	if form == Upper || !symmetric || v.selfCost < 2*elementCost {
		return v.inner(ctx, dst, a, form)
	}
	if err := v.inner(ctx, dst, a, Upper); err != nil {
		return err
	}
	return Mirror(ctx, dst)
}

func same[T int | float64](x, y []T) bool {
	return len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0])
}

// narrow drops the columns that neither matrix uses, so that a few short rows
// do not pay for a large vocabulary.
func narrow(a, b Sparse) (Sparse, Sparse) {
	used := slices.Concat(a.Idx[a.Ptr[0]:a.Ptr[a.Rows]], b.Idx[b.Ptr[0]:b.Ptr[b.Rows]])
	slices.Sort(used)
	used = slices.Compact(used)
	renumber := func(s Sparse) Sparse {
		out := Sparse{s.Rows, len(used), make([]int, s.Rows+1), make([]int, s.Len()), s.Val[s.Ptr[0]:]}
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
func (v *Inverted) Inner(ctx context.Context, dst Dense, a Sparse) error {
	if err := cmp.Or(checkShape(a.Rows, a.Cols, a.Rows, v.cols), dst.check(a.Rows, v.rows)); err != nil {
		return err
	}
	return v.inner(ctx, dst, a, 0)
}

// inner takes the form 0 or Upper.
func (v *Inverted) inner(ctx context.Context, dst Dense, a Sparse, form Form) error {
	if a.Rows == 0 {
		return ctx.Err()
	}
	ctx = share(ctx, a.Rows, v.rows, elementCost+int(v.selfCost))
	// A large dense part needs many rows to repay reading it. With a small one,
	// few rows leave their sums in the cache for the postings.
	size := min(max(v.dense.rows/4, tileRows), 192, 1+(1<<20)/(v.dense.rows+1))
	size = evenly(a.Rows, min(size, ceilDiv(a.Rows, parallel.Workers(ctx, a.Rows))), tileRows)
	return parallel.Blocks(ctx, a.Rows, size, func(lo, hi int) error {
		s := splits.Get().(*split)
		defer splits.Put(s)
		s.set(a.Slice(lo, hi), v.columns)
		first := 0
		if form == Upper {
			first = lo
		}
		if err := v.mulDense(ctx, dst.Slice(lo, hi), s.dense, first); err != nil {
			return err
		}
		return v.addPostings(ctx, dst.Slice(lo, hi), s.sparse, first)
	})
}

// split holds some rows of a, divided as the columns of b are. The dense part
// has the numbering of b's.
type split struct{ dense, sparse Sparse }

var splits = sync.Pool{New: func() any { return new(split) }}

func (s *split) set(a Sparse, columns []column) {
	for _, part := range [...]*Sparse{&s.dense, &s.sparse} {
		part.Rows, part.Ptr = a.Rows, append(part.Ptr[:0], 0)
		part.Idx, part.Val = slices.Grow(part.Idx[:0], a.Len())[:a.Len()], slices.Grow(part.Val[:0], a.Len())[:a.Len()]
	}
	var dense, sparse int
	for i := range a.Rows {
		idx, val := a.Row(i)
		for k, j := range idx {
			// Writing to both parts spares a branch that cannot be predicted.
			from := columns[j].from
			s.dense.Idx[dense], s.dense.Val[dense] = int(^from), val[k]
			s.sparse.Idx[sparse], s.sparse.Val[sparse] = j, val[k]
			isDense := int(uint32(from) >> 31)
			dense, sparse = dense+isDense, sparse+1-isDense
		}
		s.dense.Ptr, s.sparse.Ptr = append(s.dense.Ptr, dense), append(s.sparse.Ptr, sparse)
	}
}

// mulDense overwrites dst, from column first on, with the product of a and the
// dense part. Its two ways round alike, because a zero term changes no sum.
func (v *Inverted) mulDense(ctx context.Context, dst Dense, a Sparse, first int) error {
	if a.Len() == 0 {
		dst.Columns(first, dst.Cols).clear()
		return nil
	}
	scratch := borrow[float64]()
	defer scratch.release()
	b := v.dense
	if a.Len()*gatherCost > roundUp(a.Rows, tileRows)*b.rows {
		full := scratch.matrix(a.Rows, b.rows)
		clear(full.Data)
		for i := range a.Rows {
			row := full.Row(i)
			idx, val := a.Row(i)
			for k, j := range idx {
				row[j] = val[k]
			}
		}
		p := product[float64]{dst: dst, a: full, packed: b, depth: b.rows}
		if first > 0 {
			p.form, p.diagonal = Upper, first
		}
		return p.run(parallel.Limit(ctx, 1))
	}
	width, panel := stripWidth[float64](), panelWidth[float64]()
	rows := runs{a.Ptr, a.Ptr[1:], a.Idx, a.Val}
	for left := first / width * width; left < dst.Cols; left += width {
		if left%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		src := strip[float64]{b.panels.Data[left/panel*b.panels.Stride:], 0, b.rows, panel, b.panels.Stride}
		if out := dst.Columns(left, min(left+width, dst.Cols)); out.Cols == width {
			gather(out, rows, src, 0)
		} else {
			full := scratch.matrix(a.Rows, width)
			gather(full, rows, src, 0)
			out.copyFrom(full)
		}
	}
	return nil
}

// addPostings adds to dst, from column first on, the product of a and the
// sparse part.
func (v *Inverted) addPostings(ctx context.Context, dst Dense, a Sparse, first int) error {
	work := 0
	for i := range a.Rows {
		out := dst.Row(i)
		idx, val := a.Row(i)
		for k, j := range idx {
			c := v.columns[j]
			scatter(out, val[k], v.row[c.from:c.to], v.weight[c.from:c.to], first)
			if work += int(c.to - c.from); work > 1<<20 {
				if work = 0; ctx.Err() != nil {
					return ctx.Err()
				}
			}
		}
	}
	return nil
}

// scatter adds x·weights[p] to out[rows[p]] for the rows from first on.
func scatter(out []float64, x float64, rows []int32, weights []float64, first int) {
	weights = weights[:len(rows)]
	for p := len(rows) - 1; p >= 0 && int(rows[p]) >= first; p-- {
		out[rows[p]] += x * weights[p]
	}
}
