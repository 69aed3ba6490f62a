package linalg

import (
	"cmp"
	"context"
	"sync"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Inverted32 is an [Inverted] for products in float32. Where most of the work
// is in the well-filled columns, as with character n-grams, it is twice as
// fast. It is safe for concurrent use.
type Inverted32 struct {
	place []int32         // of each column among the rows of dense, or -1
	dense Matrix[float32] // the well-filled columns, one a row
	rest  *Inverted
}

// Invert32 prepares b·D for products a·(b·D)ᵀ, where the diagonal matrix D holds
// a factor for each column.
func Invert32(ctx context.Context, b csr.Matrix, factors []float64) (*Inverted32, error) {
	v := &Inverted32{place: make([]int32, b.Cols)}
	for _, j := range b.Idx[b.Ptr[0]:b.Ptr[b.Rows]] {
		v.place[j]++
	}
	// Half the threshold of [Invert], because float32 halves the cost.
	threshold, filled, entries := parallel.RoundUp(b.Rows, 64)*gatherCost/elementCost/2, 0, 0
	for j, count := range v.place {
		if v.place[j] = -1; int(count) > threshold {
			v.place[j], filled = int32(filled), filled+1
		} else {
			entries += int(count)
		}
	}
	if err := memory.Charge(ctx, 4*float64(filled)*float64(b.Rows), "an index of %d rows", b.Rows); err != nil {
		return nil, err
	}
	// An odd number of cache lines in a row spreads a column over the whole cache.
	const line = 16
	v.dense = NewMatrix[float32](filled, (parallel.CeilDiv(b.Rows, line)|1)*line).Columns(0, b.Rows)
	rest := csr.Matrix{Rows: b.Rows, Cols: b.Cols, Ptr: make([]int, 1, b.Rows+1), Idx: make([]int, 0, entries), Val: make([]float64, 0, entries)}
	for i := range b.Rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		idx, val := b.Row(i)
		for k, j := range idx {
			if at := int(v.place[j]); at >= 0 {
				v.dense.Data[at*v.dense.Stride+i] = float32(val[k] * factors[j])
			} else {
				rest.Idx, rest.Val = append(rest.Idx, j), append(rest.Val, val[k]*factors[j])
			}
		}
		rest.Ptr = append(rest.Ptr, len(rest.Idx))
	}
	var err error
	v.rest, err = Invert(ctx, rest)
	return v, err
}

// parts holds some rows of a, divided as the columns of b are.
type parts [2]csr.Matrix

var spareParts = sync.Pool{New: func() any { return new(parts) }}

func (p *parts) set(a csr.Matrix, v *Inverted32) (dense, rest csr.Matrix) {
	for k, cols := range [...]int{v.dense.Rows, a.Cols} {
		if n := a.Len(); len(p[k].Idx) < n {
			p[k].Idx, p[k].Val = make([]int, n+n/4), make([]float64, n+n/4)
		}
		p[k].Rows, p[k].Cols, p[k].Ptr = a.Rows, cols, append(p[k].Ptr[:0], 0)
	}
	var d, r int
	for i := range a.Rows {
		idx, val := a.Row(i)
		for k, j := range idx {
			// Writing to both parts spares a branch that cannot be predicted.
			at := v.place[j]
			p[0].Idx[d], p[0].Val[d], p[1].Idx[r], p[1].Val[r] = int(at), val[k], j, val[k]
			isRest := int(uint32(at) >> 31)
			d, r = d+1-isRest, r+isRest
		}
		p[0].Ptr, p[1].Ptr = append(p[0].Ptr, d), append(p[1].Ptr, r)
	}
	return p[0], p[1]
}

// Inner overwrites dst with as many columns of the product as it has. A row of
// the result depends on no other row of a. It runs at full speed from about 200
// rows of a, and takes 40 bytes for each of their entries.
func (v *Inverted32) Inner(ctx context.Context, dst Matrix[float32], a csr.Matrix) error {
	if err := cmp.Or(checkShape(a.Rows, a.Cols, a.Rows, len(v.place)), dst.check(a.Rows, min(dst.Cols, v.dense.Cols))); err != nil {
		return err
	}
	p := spareParts.Get().(*parts)
	defer spareParts.Put(p)
	dense, rest := p.set(a, v)
	if err := MulSparse(ctx, dst, dense, v.dense.Columns(0, dst.Cols)); err != nil {
		return err
	}
	alone := parallel.Limit(ctx, 1)
	return parallel.Blocks(ctx, a.Rows, 2*tileRows, func(lo, hi int) error {
		scratch := borrow[float64]()
		defer scratch.release()
		sums := scratch.matrix(hi-lo, v.dense.Cols)
		if err := v.rest.Inner(alone, sums, rest.Slice(lo, hi)); err != nil {
			return err
		}
		for i := lo; i < hi; i++ {
			out := dst.Row(i)
			for j, sum := range sums.Row(i - lo)[:len(out)] {
				out[j] += float32(sum)
			}
		}
		return nil
	})
}
