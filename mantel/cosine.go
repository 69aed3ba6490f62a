package mantel

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// TestCosine is [Test] on the cosine similarities among the rows of x and those
// among the rows of y, and also gives their linear CKA. The rows may be documents
// in a vsm.Matrix, or embeddings in a [mat.Dense], which is read in place; any
// other matrix is copied. Row i of both is the same object, such as a text and
// its translation, unless they are [Table]s with labels; the columns may differ.
// A zero row has cosine 0 with every row.
//
// Pearson's test does not need the cosines. For unit rows X and Y,
//
//	Σ (XXᵀ)[π(i)][π(j)]·(YYᵀ)[i][j] = ‖X_πᵀY‖²
//
// where X_π has the permuted rows, and the means, variances and the exact Z
// follow likewise. This takes O(nk²) time a permutation for n rows of k entries,
// and memory in proportion to the input, with no limit on n. TestCosine forms the
// n×n matrices instead, in about 12n² bytes, only if they fit and it estimates
// that to be faster. Both ways give the same p, and r to within rounding. For
// many rows, [Options.NoPermutations] and [Result.Bound] often settle the matter.
//
// [Spearman] and [Kendall] always need the matrices. They rank the cosines to 12
// decimal places, so that rounding does not break ties.
func TestCosine(ctx context.Context, x, y mat.Matrix, opts Options) (result Result, err error) {
	defer fault.Prefix("mantel", &err)
	return only(testDocuments(ctx, []string{"x", "y"}, []mat.Matrix{x, y}, opts))
}

// TestAllCosine is [TestCosine] for every two of the matrices, in the order of
// [TestAll]. Each matrix is prepared once.
func TestAllCosine[M mat.Matrix](ctx context.Context, matrices []M, opts Options) (pairs []Pair, err error) {
	defer fault.Prefix("mantel", &err)
	inputs := make([]mat.Matrix, len(matrices))
	for k, m := range matrices {
		inputs[k] = m
	}
	return testDocuments(ctx, indexedNames("matrices", len(inputs)), inputs, opts)
}

func testDocuments(ctx context.Context, names []string, inputs []mat.Matrix, opts Options) ([]Pair, error) {
	inputs, n, err := commonObjects(names, inputs, tableShape)
	if err != nil {
		return nil, err
	}
	t, err := newTester(n, opts)
	if err != nil {
		return nil, err
	}
	ctx, budget := open(ctx, opts.Workers)
	defer budget.Close()
	all, err := readDocuments(ctx, names, inputs)
	if err != nil {
		return nil, err
	}
	const triangleBytes = 4 // for each of n² cells
	fits := n <= maxObjects && memory.Fits(ctx, (triangleBytes+roundedBytes)*float64(len(all))*float64(n)*float64(n))
	way, cost := t.cheapestFactoring(ctx, all)
	const manyObjects = 7000 // whose matrices take over 700 MB
	if n > manyObjects {
		cost /= 2 // They must then be clearly faster.
	}
	if opts.Method == Pearson && (!fits || cost < formingCost(all, t.count)) {
		pairs, err := t.testFactored(ctx, all, way)
		if !fits || !errors.Is(err, errNearlyConstant) {
			return pairs, err
		}
	}
	return t.testFormed(ctx, all)
}

// formingCost estimates the nanoseconds of testFormed.
func formingCost(all []*documents, permutations int) (cost float64) {
	const prepareCost, observeCost = 5, 1 // for each pair of objects
	count, n := float64(len(all)), float64(all[0].n)
	for _, d := range all {
		cost += d.productCost + prepareCost*n*n/2
	}
	return cost + count*(count-1)/2*(observeCost+pairCost*float64(permutations))*n*n/2
}

// tileSide is the side of the largest square of cosines that is computed at
// once. A larger one costs more in fresh pages than it saves.
const tileSide = 1024

// testFormed forms the matrices of cosines.
func (t *tester) testFormed(ctx context.Context, all []*documents) ([]Pair, error) {
	side := parallel.Evenly(t.n, tileSide, 1)
	if err := cmp.Or(checkObjects(t.n), chargeSquares(ctx, 8, side)); err != nil {
		return nil, err
	}
	matrices, tile := make([]*matrix, len(all)), linalg.NewDense(side, side)
	for k, d := range all {
		cosines, err := d.cosines(ctx, tile, t.opts.Method != Pearson)
		if err == nil {
			matrices[k], err = derivedMatrix(ctx, d.name, cosines)
		}
		if err != nil {
			return nil, err
		}
		// The rounding noise of a cosine does not shrink with it.
		if m := matrices[k]; math.Ldexp(m.high-m.low, m.exponent) < noiseLevel {
			return nil, constantError(d.name, 0)
		}
	}
	pairs, err := t.testAll(ctx, slices.Clone(matrices))
	for k := 0; k < len(pairs) && err == nil; k++ {
		p := &pairs[k]
		x, y, r := matrices[p.X], matrices[p.Y], p.R
		if t.opts.Method != Pearson {
			r, err = pearson{x, y}.observed(ctx)
		}
		p.CKA = alignment(kernel{&x.margins, all[p.X].diagonal}, kernel{&y.margins, all[p.Y].diagonal}, r)
	}
	if err != nil {
		return nil, err
	}
	return pairs, nil
}

// cosines computes a tile at a time, from the diagonal to the right.
func (d *documents) cosines(ctx context.Context, tile linalg.Dense, forRanks bool) (permsum.Triangle, error) {
	multiply, err := d.multiplier(ctx)
	if err != nil {
		return nil, err
	}
	cells, err := permsum.NewTriangle(ctx, d.n, func(int, []float64) {})
	for top, side := 0, tile.Rows; top < d.n; top += side {
		for left := top; left < d.n && err == nil; left += side {
			part := tile.Slice(0, min(side, d.n-top)).Columns(0, min(side, d.n-left))
			err = multiply(part, top, left)
			err = cmp.Or(err, parallel.For(ctx, part.Rows, func(r int) error {
				first := max(left, top+r+1)
				row := part.Row(r)[first-left:]
				if forRanks {
					roundAwayNoise(row)
				}
				copy(cells[top+r][first-top-r-1:], row)
				return nil
			}))
		}
	}
	return cells, err
}

// multiplier returns what fills a tile with the cosines from row top and column
// left. It leaves arbitrary those below the diagonal.
func (d *documents) multiplier(ctx context.Context) (func(tile linalg.Dense, top, left int) error, error) {
	if d.sparse != nil {
		return func(tile linalg.Dense, top, left int) error {
			a := d.sparse.Slice(top, top+tile.Rows)
			if left == top {
				return linalg.InnerUpper(ctx, tile, a)
			}
			return linalg.Inner(ctx, tile, a, d.sparse.Slice(left, left+tile.Cols))
		}, nil
	}
	unit, err := d.dense.scaledRows(ctx)
	return func(tile linalg.Dense, top, left int) error {
		form := linalg.TransposeB
		if left == top {
			form |= linalg.Upper
		}
		return linalg.Product(ctx, tile, unit.Slice(top, top+tile.Rows), unit.Slice(left, left+tile.Cols), form)
	}, err
}

// roundAwayNoise makes equal the cosines that differ only in the order of their
// sums. The grid is thousands of times coarser than that.
func roundAwayNoise(cosines []float64) {
	const grid = 1 << 40
	for k, v := range cosines {
		cosines[k] = math.RoundToEven(v*grid) / grid
	}
}
