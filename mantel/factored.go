package mantel

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// factoring is a way to find ‖X_πᵀY‖².
type factoring int

const (
	sparseFactors factoring = iota
	denseFactors            // for well-filled rows, such as embeddings
)

// cost returns roughly the nanoseconds of one product of x and y.
func (f factoring) cost(x, y csr.Matrix) float64 {
	n := float64(x.Rows)
	if f == denseFactors {
		return n * float64(x.Cols) * (1 + denseTermCost*float64(y.Cols))
	}
	const visitCost = 12
	return float64(y.Len()) * (visitCost + sparseTermCost*float64(x.Len())/n)
}

// bytes returns the memory that a collection and its products need.
func (f factoring) bytes(x csr.Matrix) float64 {
	if f == denseFactors {
		return 8 * float64(x.Cols) * float64(x.Rows+x.Cols+denseRows)
	}
	return 24*float64(x.Len()) + 52*float64(x.Rows)
}

// cheapestFactoring returns the faster way that fits, and its nanoseconds.
func cheapestFactoring(ctx context.Context, all []documents, permutations int) (factoring, float64) {
	var costs [2]float64
	var denseBytes float64
	for i, x := range all {
		denseBytes += denseFactors.bytes(x.rows)
		for way := range factoring(len(costs)) {
			costs[way] += way.cost(x.rows, x.rows)
			for _, y := range all[i+1:] {
				costs[way] += float64(1+permutations) * way.cost(x.rows, y.rows)
			}
		}
	}
	if costs[denseFactors] < costs[sparseFactors] && memory.Fits(ctx, denseBytes) {
		return denseFactors, costs[denseFactors]
	}
	return sparseFactors, costs[sparseFactors]
}

// factors is a matrix of cosines that is never formed.
type factors struct {
	documents
	sparse *permsum.Factors // or, if that is nil:
	dense  linalg.Dense
	length []float64 // of each row: 1 or 0
	norm   float64   // of the centred cosines of the pairs
}

// errNearlyConstant marks a variance that the factors give too inaccurately,
// as the difference of two nearly equal sums.
var errNearlyConstant = errors.New("is constant or very nearly so")

// testFactored never forms the matrices of cosines.
func (t *tester) testFactored(ctx context.Context, all []documents, way factoring) ([]Pair, error) {
	prepared := make([]factors, len(all))
	err := parallel.For(ctx, len(all), func(k int) error { return prepared[k].set(ctx, all[k], way) })
	for k := 0; k < len(all) && err == nil; k++ {
		err = prepared[k].findNorm(ctx)
	}
	if err != nil {
		return nil, err
	}
	return t.runAll(ctx, len(all), func(_ context.Context, i, j int) (statistic, error) {
		return factored{&prepared[i], &prepared[j], way}, nil
	})
}

func (f *factors) set(ctx context.Context, d documents, way factoring) (err error) {
	f.documents = d
	if err := memory.Charge(ctx, way.bytes(d.rows), "the test of %d documents", d.rows.Rows); err != nil {
		return err
	}
	if way == sparseFactors {
		f.sparse, err = permsum.NewFactors(ctx, d.rows)
		return err
	}
	f.dense, f.length = linalg.NewDense(d.rows.Rows, d.rows.Cols), make([]float64, d.rows.Rows)
	return parallel.Blocks(ctx, d.rows.Rows, 256, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			idx, val := d.rows.Row(i)
			for k, j := range idx {
				f.dense.Row(i)[j] = val[k]
			}
			f.length[i] = math.Round(linalg.Dot(val, val))
		}
		return nil
	})
}

func (f *factors) pairs() float64 { return float64(f.rows.Rows) * float64(f.rows.Rows-1) / 2 }

func (f *factors) findNorm(ctx context.Context) error {
	var squares [1]float64
	if err := f.products(ctx, squares[:], f, identity(f.rows.Rows)); err != nil {
		return err
	}
	centered := squares[0] - f.sum*f.sum/f.pairs()
	if centered <= 1e-5*squares[0]+1e-9*float64(f.rows.Rows) {
		return fmt.Errorf("%s %w", f.name, errNearlyConstant)
	}
	f.norm = math.Sqrt(centered)
	return nil
}

// denseRows is how many permuted rows are gathered for one dense product.
const denseRows = 1024

// products sets each sum to that of the products of the permuted cosines of f
// with those of y, over the pairs.
func (f *factors) products(ctx context.Context, sums []float64, y *factors, perms permsum.Permutations) error {
	if f.sparse != nil {
		return permsum.FactoredSums(ctx, sums, f.sparse, y.sparse, perms)
	}
	type scratch struct{ rows, product linalg.Dense }
	n, cols := f.dense.Rows, f.dense.Cols
	// A small product is too short to share, so each worker takes its own.
	outer, inner := ctx, parallel.Limit(ctx, 1)
	if len(sums) == 1 || cols*y.dense.Cols > 1<<20 {
		outer, inner = inner, outer
	}
	return parallel.ForWith(outer, len(sums),
		func() scratch {
			return scratch{linalg.NewDense(min(n, denseRows), cols), linalg.NewDense(cols, y.dense.Cols)}
		},
		func(s scratch, k int) error {
			order, _ := perms.At(k)
			diagonal, form := 0.0, linalg.TransposeA
			for lo := 0; lo < n; lo, form = lo+denseRows, form|linalg.Add {
				hi := min(n, lo+denseRows)
				for i := lo; i < hi; i++ {
					copy(s.rows.Row(i-lo), f.dense.Row(int(order[i])))
					diagonal += f.length[order[i]] * y.length[i]
				}
				err := linalg.Product(inner, s.product, s.rows.Slice(0, hi-lo), y.dense.Slice(lo, hi), form)
				if err != nil {
					return err
				}
			}
			sums[k] = (linalg.Dot(s.product.Data, s.product.Data) - diagonal) / 2
			return nil
		})
}

// factored is Pearson's correlation of two matrices of cosines.
type factored struct {
	x, y *factors
	way  factoring
}

func (f factored) observed(ctx context.Context) (float64, error) {
	return unpermuted(ctx, f, f.x.rows.Rows, f.x.name, f.y.name)
}

func (f factored) cost() float64 { return f.way.cost(f.x.rows, f.y.rows) }

func (f factored) permuted(ctx context.Context, out []estimate, perms permsum.Permutations, _ bool) error {
	sums := make([]float64, len(out))
	err := f.x.products(ctx, sums, f.y, perms)
	for k, sum := range sums {
		out[k] = estimate{r: (sum - f.x.sum*f.y.sum/f.x.pairs()) / (f.x.norm * f.y.norm)}
	}
	return err
}
