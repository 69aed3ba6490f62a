package mantel

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// embedding is dense rows that are scaled and centred as they are read, so that
// they need no copy. Centring keeps the products accurate when all rows point
// much the same way, as those of many language models do.
type embedding struct {
	linalg.Dense
	scales []float64 // of each row
	mean   []float64 // of the scaled rows

	single     linalg.Matrix[float32] // the centred rows, if estimates are wanted
	meanSquare float64                // of their lengths
}

// scaling says what the rows of an embedding are multiplied by.
type scaling int

const (
	unitRows  scaling = iota // each by the inverse of its length
	givenRows                // all by that of the longest, against overflow
)

func newEmbedding(ctx context.Context, t rows, how scaling) (*embedding, error) {
	e := &embedding{Dense: t.Dense, scales: make([]float64, t.Rows), mean: make([]float64, t.Cols)}
	size := permsum.RowsPerStep(t.Cols)
	sums := make([][]float64, parallel.CeilDiv(t.Rows, size))
	longest := make([]float64, len(sums))
	err := parallel.Blocks(ctx, t.Rows, size, func(lo, hi int) error {
		step := lo / size
		sums[step] = make([]float64, t.Cols)
		for i := lo; i < hi; i++ {
			length, err := t.length(i)
			if err != nil {
				return err
			}
			e.scales[i], longest[step] = 1, max(longest[step], length)
			if how == unitRows {
				e.scales[i] = inverse(length)
			}
			linalg.Axpy(e.scales[i], t.Row(i), sums[step])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	common := 1.0
	if how == givenRows {
		common = inverse(floats.Max(longest))
		floats.Scale(common, e.scales)
	}
	for _, sum := range sums {
		linalg.Axpy(common/float64(t.Rows), sum, e.mean)
	}
	return e, nil
}

// length returns that of row i, which must be 0 or have a finite inverse.
func (t rows) length(i int) (float64, error) {
	const limit = 1e290 // leaves room to add up the rows
	if squares := linalg.Dot(t.Row(i), t.Row(i)); squares > 1/safeScale && squares < safeScale {
		return math.Sqrt(squares), nil
	}
	length := csr.Norm(t.Row(i))
	if length != 0 && !(length > 1/limit && length < limit) {
		return 0, cmp.Or(t.checkFinite(i), fmt.Errorf("row %d of %s has length %g: rescale it", i, t.name, length))
	}
	return length, nil
}

func inverse(length float64) float64 {
	if length == 0 {
		return 0
	}
	return 1 / length
}

// diagonal returns 1 for each row that is not zero.
func (e *embedding) diagonal() []float64 {
	diagonal := make([]float64, e.Rows)
	for i, scale := range e.scales {
		diagonal[i] = float64(one(scale > 0))
	}
	return diagonal
}

// centeredRow writes the negative of centred row i, which has the same products.
func (e *embedding) centeredRow(dst []float64, i int) {
	copy(dst, e.mean)
	linalg.Axpy(-e.scales[i], e.Row(i), dst)
}

// roundToSingle makes the copy in float32.
func (e *embedding) roundToSingle(ctx context.Context) error {
	bytes := 4 * float64(e.Rows) * float64(e.Cols)
	if err := memory.Charge(ctx, bytes, "a copy of %d rows", e.Rows); err != nil {
		return err
	}
	e.single = linalg.NewMatrix[float32](e.Rows, e.Cols)
	squares := make([]float64, e.Rows)
	newRow := func() []float64 { return make([]float64, e.Cols) }
	err := parallel.BlocksWith(ctx, e.Rows, permsum.RowsPerStep(e.Cols), newRow, func(row []float64, lo, hi int) error {
		for i := lo; i < hi; i++ {
			e.centeredRow(row, i)
			out := e.single.Row(i)[:len(row)]
			for j, v := range row {
				out[j] = float32(v)
			}
			squares[i] = linalg.Dot(row, row)
		}
		return nil
	})
	e.meanSquare = floats.Sum(squares) / float64(e.Rows)
	return err
}

const (
	// gatheredRows are multiplied at once, and stay in the L2 cache meanwhile.
	gatheredRows = 256
	// singleRows are summed in float32 before the sums move to float64.
	singleRows = 8 * gatheredRows
	// sharedCells is the size from which a product is worth sharing among the
	// workers. Smaller ones go to a worker each.
	sharedCells = 1 << 20
	// spans is how many such products the rows of one permutation are cut into.
	spans = 4
)

// crossSquares sets each sum to ‖X_πᵀY‖² for the centred rows.
func (e *embedding) crossSquares(ctx context.Context, sums []estimate, y *embedding, perms permsum.Permutations,
	exact bool,
) error {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	cells, parts := float64(e.Cols)*float64(y.Cols), min(spans, parallel.CeilDiv(e.Rows, singleRows))
	if cells > sharedCells {
		parts = 1
	}
	exact = exact || e.single.Data == nil || y.single.Data == nil
	bytes := 8 * (float64(parts)*cells + gatheredRows*float64(e.Cols+y.Cols))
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
			sums[k], err = e.exactSquares(inner, y, order, parts)
		} else {
			sums[k], err = e.estimateSquares(inner, y, order)
		}
		return err
	})
}

// padded returns room for gathered rows. An odd number of cache lines in a row
// keeps the cells of a column out of each other's cache sets.
func padded[T linalg.Float](cols, cellsPerLine int) linalg.Matrix[T] {
	return linalg.NewMatrix[T](gatheredRows, parallel.RoundUp(cols, cellsPerLine)|cellsPerLine).Columns(0, cols)
}

// exactSquares sums in float64. With y = e the order must be the identity, and
// only half of the symmetric product is computed.
func (e *embedding) exactSquares(ctx context.Context, y *embedding, order []int32, parts int) (estimate, error) {
	products, size := make([]linalg.Dense, parts), parallel.RoundUp(parallel.CeilDiv(e.Rows, parts), gatheredRows)
	inner, form := ctx, linalg.TransposeA|linalg.Add
	if parts > 1 {
		inner = parallel.Limit(ctx, 1)
	}
	if y == e {
		form |= linalg.Upper
	}
	newScratch := func() [2]linalg.Dense {
		return [2]linalg.Dense{padded[float64](e.Cols, 8), padded[float64](y.Cols, 8)}
	}
	err := parallel.ForWith(ctx, parts, newScratch, func(scratch [2]linalg.Dense, part int) error {
		products[part] = linalg.NewDense(e.Cols, y.Cols)
		for lo, end := part*size, min(e.Rows, (part+1)*size); lo < end; lo += gatheredRows {
			count := min(gatheredRows, end-lo)
			a, b := scratch[0].Slice(0, count), scratch[one(y != e)].Slice(0, count)
			for r := range count {
				e.centeredRow(a.Row(r), int(order[lo+r]))
				if y != e {
					y.centeredRow(b.Row(r), lo+r)
				}
			}
			if err := linalg.Product(inner, products[part], a, b, form); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return estimate{}, err
	}
	for _, product := range products[1:] {
		linalg.Axpy(1, product.Data, products[0].Data)
	}
	var sum float64
	for i := range e.Cols {
		row := products[0].Row(i)
		if y == e {
			sum += row[i]*row[i] + 2*linalg.Dot(row[i+1:], row[i+1:])
		} else {
			sum += linalg.Dot(row, row)
		}
	}
	return estimate{r: sum}, nil
}

// estimateSquares sums in float32, in half the time. The order must be random.
//
// Each running sum is then a random walk. The slack allows for every rounding of
// a run of rows to go the same way, on sums as large as the run's total or as a
// walk's usual reach. That is no strict bound, but the errors are hundreds of
// times smaller.
func (e *embedding) estimateSquares(ctx context.Context, y *embedding, order []int32) (estimate, error) {
	const roundoff = 0x1p-24
	gathered, run := padded[float32](e.Cols, 16), linalg.NewMatrix[float32](e.Cols, y.Cols)
	total, form := make([]float64, len(run.Data)), linalg.TransposeA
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
			for k, v := range run.Data {
				total[k] += float64(v)
			}
			reachSquared += float64(linalg.Dot(run.Data, run.Data))
			form = linalg.TransposeA
		}
	}
	sum := linalg.Dot(total, total)
	errorNorm := roundoff * singleRows * math.Sqrt(reachSquared/2)
	return estimate{sum, errorNorm * (2*math.Sqrt(sum) + errorNorm)}, nil
}
