package translate

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
	"github.com/lexspace/lexspace/vsm"
)

// Index is a collection prepared for searching. It is immutable and safe for
// concurrent use.
type Index struct {
	origin     Vectors // the space, without the rows
	candidates *packedRows
	err        error // why there are no candidates
}

// NewIndex prepares candidates for searching. The index holds its own copy of
// them. If they are nil or too large to copy, [Index.Search] says so.
func NewIndex(candidates *Vectors) *Index {
	if err := checkComparable(candidates, candidates); err != nil {
		return &Index{err: err}
	}
	x := &Index{origin: Vectors{space: candidates.space}}
	ctx, budget := memory.Open(parallel.Limit(context.Background(), candidates.space.workers))
	defer budget.Close()
	x.candidates, x.err = packRows(ctx, candidates.rows)
	return x
}

// Search returns the k candidates nearest to each query by cosine, best first
// and ties by index. Only cosines above zero count, so there may be fewer. The
// result for a query does not depend on the other queries. The queries may be
// in any language of the candidates' space.
//
// The search is exact. It takes 2d operations for each query and candidate in d
// dimensions, and a few megabytes besides the result.
func (x *Index) Search(ctx context.Context, queries *Vectors, k int) (found [][]vsm.Match, err error) {
	defer fault.Prefix("translate", &err)
	switch {
	case x == nil || x.candidates == nil && x.err == nil:
		return nil, errors.New("the index is nil or was not made by NewIndex")
	case x.err != nil:
		return nil, x.err
	case k < 1:
		return nil, fmt.Errorf("k is %d, want 1 or more", k)
	}
	if err := checkComparable(&x.origin, queries); err != nil {
		return nil, err
	}
	n, k := queries.rows.Rows, min(k, x.candidates.rows)
	ctx, budget := memory.Open(parallel.Limit(ctx, queries.space.workers))
	defer budget.Close()
	nearest, err := newHeaps(ctx, n, k)
	if err != nil {
		return nil, err
	}
	if err := x.candidates.scan(ctx, queries.rows, nearest, nil, nil); err != nil {
		return nil, err
	}
	matches := make([][]vsm.Match, n)
	err = parallel.For(ctx, n, func(i int) error {
		items := nearest[i].Sorted()
		matches[i] = make([]vsm.Match, len(items))
		for rank, item := range items {
			matches[i][rank] = vsm.Match{Index: item.Index, Score: cosine(item.Score)}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return matches, nil
}

// The cosines of two collections are computed a block at a time, whose 12 MB stay
// in the last cache.
const (
	blockRows    = 1536
	blockColumns = 2048
)

// packedRows are vectors prepared for products, blockColumns at a time.
type packedRows struct {
	rows   int
	blocks []*linalg.PackedFixed
}

func packRows(ctx context.Context, m linalg.Fixed) (*packedRows, error) {
	if err := chargeVectors(ctx, m.Rows, m.Cols); err != nil {
		return nil, err
	}
	p := &packedRows{rows: m.Rows}
	for lo := 0; lo < m.Rows; lo += blockColumns {
		block, err := linalg.PackFixed(ctx, m.Slice(lo, min(lo+blockColumns, m.Rows)))
		if err != nil {
			return nil, err
		}
		p.blocks = append(p.blocks, block)
	}
	return p, nil
}

// newHeaps returns n heaps of k items, and charges for what is made of those too.
func newHeaps(ctx context.Context, n, k int) ([]topk.Heap, error) {
	const itemBytes = 56
	if err := memory.Charge(ctx, itemBytes*float64(n)*float64(k+1), "%d matches of %d texts", k, n); err != nil {
		return nil, err
	}
	heaps := make([]topk.Heap, n)
	for i := range heaps {
		heaps[i].Reset(k)
	}
	return heaps, nil
}

// scan offers each positive cosine of a query and a packed row to the query's
// heap in byQuery and, unless byRow is nil, to the row's heap there.
func (p *packedRows) scan(ctx context.Context, queries linalg.Fixed, byQuery, byRow []topk.Heap,
	progress *parallel.Progress) error {
	buffer := linalg.NewMatrix[float32](min(blockRows, queries.Rows), min(blockColumns, p.rows))
	for top := 0; top < queries.Rows; top += blockRows {
		some := queries.Slice(top, min(top+blockRows, queries.Rows))
		for b, block := range p.blocks {
			left := b * blockColumns
			cosines := buffer.Slice(0, some.Rows).Columns(0, min(blockColumns, p.rows-left))
			if err := block.Mul(ctx, cosines, some); err != nil {
				return err
			}
			if err := offerRows(ctx, cosines, left, byQuery[top:]); err != nil {
				return err
			}
			if byRow != nil {
				if err := offerColumns(ctx, cosines, top, byRow[left:]); err != nil {
					return err
				}
			}
		}
		progress.Add(some.Rows)
	}
	return ctx.Err()
}

// floor returns the least cosine that a heap may take. Comparing with it first
// keeps nearly all cosines away from the heap.
func floor(h *topk.Heap) float32 {
	return float32(max(h.Floor(), math.SmallestNonzeroFloat32))
}

// offerRows pushes row i of cosines, numbered from first, to heaps[i].
func offerRows(ctx context.Context, cosines linalg.Matrix[float32], first int, heaps []topk.Heap) error {
	return parallel.For(ctx, cosines.Rows, func(i int) error {
		least := floor(&heaps[i])
		for j, c := range cosines.Row(i) {
			if c >= least {
				heaps[i].Push(first+j, float64(c))
				least = floor(&heaps[i])
			}
		}
		return nil
	})
}

// offerColumns pushes column j of cosines, numbered from first, to heaps[j].
func offerColumns(ctx context.Context, cosines linalg.Matrix[float32], first int, heaps []topk.Heap) error {
	const band = 512 // columns, whose floors stay in the first cache
	return parallel.Blocks(ctx, cosines.Cols, band, func(lo, hi int) error {
		least := make([]float32, hi-lo)
		for j := range least {
			least[j] = floor(&heaps[lo+j])
		}
		for i := range cosines.Rows {
			for j, c := range cosines.Row(i)[lo:][:len(least)] {
				if c >= least[j] {
					heaps[lo+j].Push(first+i, float64(c))
					least[j] = floor(&heaps[lo+j])
				}
			}
		}
		return nil
	})
}
