package mantel

import (
	"context"
	"math"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// XᵀY is a sum over the rows, so it needs no permuted or centred copy of X: a few
// rows at a time are gathered, multiplied and added to the product.
const (
	// gatheredRows are multiplied at once, and stay in the L2 cache meanwhile.
	gatheredRows = 256
	// singleRows are summed in float32 before the sums move to float64.
	singleRows = 8 * gatheredRows
	// A lone product is cut into at most mostSpans spans of rows, which go to a worker
	// each. A span of under leastSpanRows does not repay its own copy of the product.
	mostSpans, leastSpanRows = 4, 1024
	// sharedCells is the size from which the workers share one copy instead.
	sharedCells = 1 << 20
)

// crossSquares sets each sum to ‖X_πᵀY‖² for the centred rows.
func (e *embedding) crossSquares(ctx context.Context, sums []estimate, y *embedding, perms permsum.Permutations,
	exact bool,
) error {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	cells, spans := float64(e.Cols)*float64(y.Cols), min(mostSpans, parallel.CeilDiv(e.Rows, leastSpanRows))
	if cells > sharedCells {
		spans = 1
	}
	exact = exact || e.single.Data == nil || y.single.Data == nil
	bytes := 8 * float64(max(2, spans)) * (cells + gatheredRows*float64(e.Cols+y.Cols))
	ctx, err := parallel.LimitScratch(ctx, bytes, "the products of the columns")
	if err != nil {
		return err
	}
	// The workers take a permutation each, or else share the work of one.
	outer, inner := ctx, parallel.Limit(ctx, 1)
	if len(sums) == 1 || cells > sharedCells {
		outer, inner = inner, outer
	}
	return parallel.For(outer, len(sums), func(k int) (err error) {
		order, _ := perms.At(k)
		if exact {
			sums[k], err = e.exactSquares(inner, y, order, spans)
		} else {
			sums[k], err = e.estimateSquares(inner, y, order)
		}
		return err
	})
}

// exactSquares sums in float64. With y = e the order must be the identity, and
// only half of the symmetric product is computed.
func (e *embedding) exactSquares(ctx context.Context, y *embedding, order []int32, spans int) (estimate, error) {
	inner, size := ctx, parallel.CeilDiv(e.Rows, spans)
	if spans > 1 {
		inner = parallel.Limit(ctx, 1)
	}
	products := make([]linalg.Dense, spans)
	for k := range products {
		room, release := linalg.Borrow[float64](e.Cols, y.Cols)
		defer release()
		products[k] = room
	}
	err := parallel.For(ctx, spans, func(k int) error {
		return e.multiplySpan(inner, products[k], y, order, k*size, min(e.Rows, (k+1)*size))
	})
	if err != nil {
		return estimate{}, err
	}
	var sum float64
	for i := range e.Cols {
		first := 0
		if y == e {
			first = i
		}
		row := products[0].Row(i)[first:]
		for _, other := range products[1:] {
			linalg.Axpy(1, other.Row(i)[first:], row)
		}
		if y == e {
			sum += row[0]*row[0] + 2*linalg.Dot(row[1:], row[1:])
		} else {
			sum += linalg.Dot(row, row)
		}
	}
	return estimate{r: sum}, nil
}

// multiplySpan overwrites dst with the part of the product that rows [lo, hi) give.
func (e *embedding) multiplySpan(ctx context.Context, dst linalg.Dense, y *embedding, order []int32, lo, hi int) error {
	a, release := linalg.Borrow[float64](gatheredRows, e.Cols)
	defer release()
	b, form := a, linalg.TransposeA|linalg.Upper
	if y != e {
		b, release = linalg.Borrow[float64](gatheredRows, y.Cols)
		defer release()
		form = linalg.TransposeA
	}
	for ; lo < hi; lo += gatheredRows {
		count := min(gatheredRows, hi-lo)
		for r := range count {
			e.centeredRow(a.Row(r), int(order[lo+r]))
			if y != e {
				y.centeredRow(b.Row(r), lo+r)
			}
		}
		if err := linalg.Product(ctx, dst, a.Slice(0, count), b.Slice(0, count), form); err != nil {
			return err
		}
		form |= linalg.Add
	}
	return nil
}

// estimateSquares sums in float32, in half the time. The order must be random.
//
// Each running sum is then a random walk. The slack allows for every rounding of
// a run of rows to go the same way, on sums as large as the run's total or as a
// walk's usual reach. That is no strict bound, but the errors are hundreds of
// times smaller.
func (e *embedding) estimateSquares(ctx context.Context, y *embedding, order []int32) (estimate, error) {
	const roundoff = 0x1p-24
	gathered, releaseGathered := linalg.Borrow[float32](gatheredRows, e.Cols)
	defer releaseGathered()
	run, releaseRun := linalg.Borrow[float32](e.Cols, y.Cols)
	defer releaseRun()
	total, releaseTotal := linalg.Borrow[float64](e.Cols, y.Cols)
	defer releaseTotal()
	clear(total.Data)
	form := linalg.TransposeA
	reachSquared := float64(e.Rows) * e.meanSquare * y.meanSquare
	for lo := 0; lo < e.Rows; lo += gatheredRows {
		hi := min(e.Rows, lo+gatheredRows)
		for r, i := range order[lo:hi] {
			copy(gathered.Row(r), e.single.Row(int(i)))
		}
		if err := linalg.Product(ctx, run, gathered.Slice(0, hi-lo), y.single.Slice(lo, hi), form); err != nil {
			return estimate{}, err
		}
		form |= linalg.Add
		if hi%singleRows == 0 || hi == e.Rows {
			for i := range run.Rows {
				row, sums := run.Row(i), total.Row(i)
				for k, v := range row {
					sums[k] += float64(v)
				}
				reachSquared += float64(linalg.Dot(row, row))
			}
			form = linalg.TransposeA
		}
	}
	sum := linalg.Dot(total.Data, total.Data)
	errorNorm := roundoff * singleRows * math.Sqrt(reachSquared/2)
	return estimate{sum, errorNorm * (2*math.Sqrt(sum) + errorNorm)}, nil
}
