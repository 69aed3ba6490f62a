package translate

import (
	"context"
	"math"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

const (
	// The cosines of two collections are computed a block at a time, whose 12 MB
	// stay in the last cache. Its columns are queries.
	blockRows    = 1536
	blockColumns = 2048
	// fewQueries would leave most of a panel of the fast product empty.
	fewQueries = 8
)

// newHeaps returns n heaps of the given sizes, and charges for what is made of
// their items too.
func newHeaps(ctx context.Context, n int, size func(i int) int) ([]topk.Heap, error) {
	const itemBytes = 56
	heaps, items := make([]topk.Heap, n), 0.0
	for i := range heaps {
		heaps[i].Reset(size(i))
		items += float64(size(i) + 1)
	}
	return heaps, memory.Charge(ctx, itemBytes*items, "the matches of %d texts", n)
}

// scan offers each positive cosine of a query and a candidate to the query's heap
// and, unless byCandidate is nil, to the candidate's.
func scan(ctx context.Context, queries, candidates linalg.Fixed, byQuery, byCandidate []topk.Heap,
	progress *parallel.Progress) error {
	if queries.Rows <= fewQueries && byCandidate == nil {
		return scanForFew(ctx, queries, candidates, byQuery)
	}
	buffer := linalg.NewMatrix[float32](min(blockRows, candidates.Rows), min(blockColumns, queries.Rows))
	for left := 0; left < queries.Rows; left += blockColumns {
		right := min(left+blockColumns, queries.Rows)
		packed, err := linalg.PackFixed(ctx, queries.Slice(left, right))
		if err != nil {
			return err
		}
		for top := 0; top < candidates.Rows; top += blockRows {
			some := candidates.Slice(top, min(top+blockRows, candidates.Rows))
			cosines := buffer.Slice(0, some.Rows).Columns(0, right-left)
			if err := packed.Mul(ctx, cosines, some); err != nil {
				return err
			}
			if err := offerColumns(ctx, cosines, top, byQuery[left:]); err != nil {
				return err
			}
			if byCandidate != nil {
				if err := offerRows(ctx, cosines, left, byCandidate[top:]); err != nil {
					return err
				}
			}
		}
		progress.Add(right - left)
	}
	return ctx.Err()
}

// scanForFew reads each candidate once, at the speed of memory.
func scanForFew(ctx context.Context, queries, candidates linalg.Fixed, byQuery []topk.Heap) error {
	const stepBytes = 1 << 20 // enough to repay waking a worker
	cosines := linalg.NewMatrix[float32](queries.Rows, candidates.Rows)
	err := parallel.Blocks(ctx, candidates.Rows, stepBytes/(2*candidates.Cols), func(lo, hi int) error {
		for j := lo; j < hi; j++ {
			for i := range queries.Rows {
				cosines.Data[i*cosines.Stride+j] = queries.Dot(i, candidates, j)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return offerRows(ctx, cosines, 0, byQuery)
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
	const band = 128 // columns, whose floors stay in the first cache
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
