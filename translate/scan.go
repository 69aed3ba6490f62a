package translate

import (
	"context"
	"math"
	"sync"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

const (
	// A worker keeps blockQueries in its second cache while the candidates pass,
	// blockCandidates at a time.
	blockQueries, blockCandidates = 128, 384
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
	steps := parallel.CeilDiv(queries.Rows, blockQueries)
	each := within(ctx, steps)
	rows := min(candidates.Rows, blockCandidates*parallel.Workers(each, candidates.Rows))
	type scratch struct {
		packed  linalg.PackedFixed
		cosines linalg.Matrix[float32]
	}
	newScratch := func() *scratch { return &scratch{cosines: linalg.NewMatrix[float32](rows, blockQueries)} }
	locks := make([]sync.Mutex, parallel.CeilDiv(len(byCandidate), max(rows, 1))) // of each block's heaps
	return parallel.BlocksWith(ctx, queries.Rows, blockQueries, newScratch, func(s *scratch, left, right int) error {
		if err := s.packed.Set(each, queries.Slice(left, right)); err != nil {
			return err
		}
		for top := 0; top < candidates.Rows; top += rows {
			some := candidates.Slice(top, min(top+rows, candidates.Rows))
			cosines := s.cosines.Slice(0, some.Rows).Columns(0, right-left)
			if err := s.packed.Mul(each, cosines, some); err != nil {
				return err
			}
			offerColumns(cosines, top, byQuery[left:])
			if byCandidate != nil {
				locks[top/rows].Lock()
				offerRows(cosines, left, byCandidate[top:])
				locks[top/rows].Unlock()
			}
		}
		progress.Add(right - left)
		return nil
	})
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
	offerRows(cosines, 0, byQuery)
	return err
}

// floor returns the least cosine that a heap may take. Comparing with it first
// keeps nearly all cosines away from the heap.
func floor(h *topk.Heap) float32 {
	return float32(max(h.Floor(), math.SmallestNonzeroFloat32))
}

// offerRows pushes row i of cosines, numbered from first, to heaps[i].
func offerRows(cosines linalg.Matrix[float32], first int, heaps []topk.Heap) {
	for i := range cosines.Rows {
		least := floor(&heaps[i])
		for j, c := range cosines.Row(i) {
			if c >= least {
				heaps[i].Push(first+j, float64(c))
				least = floor(&heaps[i])
			}
		}
	}
}

// offerColumns pushes column j of cosines, numbered from first, to heaps[j].
func offerColumns(cosines linalg.Matrix[float32], first int, heaps []topk.Heap) {
	var room [blockQueries]float32
	least := room[:cosines.Cols]
	for j := range least {
		least[j] = floor(&heaps[j])
	}
	for i := range cosines.Rows {
		for j, c := range cosines.Row(i)[:len(least)] {
			if c >= least[j] {
				heaps[j].Push(first+i, float64(c))
				least[j] = floor(&heaps[j])
			}
		}
	}
}
