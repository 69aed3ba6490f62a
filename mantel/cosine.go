package mantel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
	"github.com/lexspace/lexspace/vsm"
)

// TestCosine is [Test] on the cosine similarities among the documents of x and
// those among the documents of y. Row i of both is the same object, such as a
// text and its translation; the vocabularies may differ. A zero row has cosine
// 0 with every document.
//
// Pearson's test does not need the cosines. For unit rows X and Y,
//
//	Σ (XXᵀ)[π(i)][π(j)]·(YYᵀ)[i][j] = ‖X_πᵀY‖²
//
// where X_π has the permuted rows, and the means and variances follow likewise.
// This takes O(nk²) time a permutation for n documents of k terms, and memory
// in proportion to the input, with no limit on n. TestCosine forms the n×n
// matrices instead, in about 12n² bytes, only if they fit and it estimates that
// to be faster. Both ways give the same p, and r to within rounding. [Spearman]
// and [Kendall] always need the matrices.
func TestCosine(ctx context.Context, x, y *vsm.Matrix, opts Options) (result Result, err error) {
	defer fault.Prefix("mantel", &err)
	return only(testDocuments(ctx, []string{"x", "y"}, []*vsm.Matrix{x, y}, opts))
}

// TestAllCosine is [TestCosine] for every two of the matrices, in the order of
// [TestAll]. Each matrix is prepared once.
func TestAllCosine(ctx context.Context, matrices []*vsm.Matrix, opts Options) (pairs []Pair, err error) {
	defer fault.Prefix("mantel", &err)
	return testDocuments(ctx, indexedNames(len(matrices)), matrices, opts)
}

func documentCount(name string, m *vsm.Matrix) (int, error) {
	if m == nil {
		return 0, fmt.Errorf("%s is nil", name)
	}
	n, _ := m.Dims()
	return n, nil
}

func testDocuments(ctx context.Context, names []string, inputs []*vsm.Matrix, opts Options) ([]Pair, error) {
	n, err := commonSize(names, inputs, documentCount)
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
	fits := n <= maxObjects && memory.Fits(ctx, (4+roundedBytes)*float64(len(all))*float64(n)*float64(n))
	way, cost := cheapestFactoring(ctx, all, t.count)
	if n > 7000 {
		cost /= 2 // The matrices take much memory, so they must be clearly faster.
	}
	if opts.Method == Pearson && (!fits || cost < denseCost(all, t.count)) {
		pairs, err := t.testFactored(ctx, all, way)
		if !fits || !errors.Is(err, errNearlyConstant) {
			return pairs, err
		}
	}
	return t.testDense(ctx, all)
}

// documents is a collection of unit or zero rows.
type documents struct {
	name string // of its matrix of cosines
	rows csr.Matrix
	// sum is that of the cosines of all pairs.
	sum float64
	// productCost is roughly the nanoseconds that all the cosines take.
	productCost float64
}

func readDocuments(ctx context.Context, names []string, inputs []*vsm.Matrix) ([]documents, error) {
	all := make([]documents, len(inputs))
	return all, parallel.For(ctx, len(all), func(k int) error {
		d, rows := &all[k], csr.Of(inputs[k])
		if err := memory.Charge(ctx, 8*float64(rows.Len())+16*float64(rows.Cols), "the unit rows"); err != nil {
			return err
		}
		d.name, d.rows = "the cosine matrix of "+names[k], rows.Unit()
		return d.sumColumns(ctx)
	})
}

func (d *documents) sumColumns(ctx context.Context) error {
	columns := make([]struct{ sum, count float64 }, d.rows.Cols)
	for i := range d.rows.Rows {
		if i%256 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		idx, val := d.rows.Row(i)
		var earlier float64 // the cosines with the rows before
		for k, j := range idx {
			c := &columns[j]
			earlier, c.sum, c.count = earlier+c.sum*val[k], c.sum+val[k], c.count+1
		}
		d.sum += earlier
	}
	n := float64(d.rows.Rows)
	for _, c := range columns {
		d.productCost += min(sparseTermCost*c.count*c.count, denseTermCost*n*n) / 2
	}
	return nil
}

// Rough nanoseconds for one term of a product, which choose the way to test.
const (
	sparseTermCost = 0.7
	denseTermCost  = 0.025
)

// denseCost estimates the nanoseconds of testDense.
func denseCost(all []documents, permutations int) (cost float64) {
	const prepareCost, observeCost = 5, 1 // for each pair of objects
	count, n := float64(len(all)), float64(all[0].rows.Rows)
	for _, d := range all {
		cost += d.productCost + prepareCost*n*n/2
	}
	return cost + count*(count-1)/2*(observeCost+pairCost*float64(permutations))*n*n/2
}

// tileSide is the side of the largest square of cosines that is computed at
// once. It is small enough to be allocated between two checks of the context.
const tileSide = 3072

// testDense forms the matrices of cosines.
func (t *tester) testDense(ctx context.Context, all []documents) ([]Pair, error) {
	side := parallel.Evenly(t.n, tileSide, 1)
	if err := cmp.Or(checkObjects(t.n), chargeSquares(ctx, 8, side)); err != nil {
		return nil, err
	}
	matrices, tile := make([]*matrix, len(all)), linalg.NewDense(side, side)
	for k, d := range all {
		cosines, err := d.cosines(ctx, tile)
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
	return t.testAll(ctx, matrices)
}

// cosines computes a tile at a time, from the diagonal to the right.
func (d *documents) cosines(ctx context.Context, tile linalg.Dense) (cells permsum.Triangle, err error) {
	n, side := d.rows.Rows, tile.Rows
	cells, err = permsum.NewTriangle(ctx, n, func(int, []float64) {})
	for top := 0; top < n; top += side {
		for left := top; left < n && err == nil; left += side {
			a, b := d.rows.Slice(top, min(n, top+side)), d.rows.Slice(left, min(n, left+side))
			part := tile.Slice(0, a.Rows).Columns(0, b.Rows)
			if left == top {
				err = linalg.InnerUpper(ctx, part, a)
			} else {
				err = linalg.Inner(ctx, part, a, b)
			}
			err = cmp.Or(err, parallel.For(ctx, a.Rows, func(r int) error {
				first := max(left, top+r+1)
				copy(cells[top+r][first-top-r-1:], part.Row(r)[first-left:])
				return nil
			}))
		}
	}
	return cells, err
}
