package mantel

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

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
func (f factoring) cost(x, y *documents) float64 {
	n := float64(x.n)
	if f == denseFactors {
		return n * float64(x.cols) * (1 + denseTermCost*float64(y.cols))
	}
	const visitCost = 12
	return y.entries * (visitCost + sparseTermCost*x.entries/n)
}

// cheapestFactoring returns the faster way that fits, and its nanoseconds.
func (t *tester) cheapestFactoring(ctx context.Context, all []*documents) (factoring, float64) {
	// These count the permutations in exact products, of which an estimate takes half.
	permutations := [...]float64{sparseFactors: float64(t.count), denseFactors: float64(t.count)}
	if t.screensInSingle() {
		permutations[denseFactors] /= 2
	}
	var costs [2]float64
	var denseBytes float64
	for i, x := range all {
		copied := x.n * one(x.dense == nil)
		denseBytes += 8 * float64(x.cols) * float64(copied+x.cols)
		for way := range factoring(len(costs)) {
			costs[way] += way.cost(x, x)
			for _, y := range all[i+1:] {
				costs[way] += (1 + permutations[way]) * way.cost(x, y)
			}
		}
	}
	if costs[denseFactors] < costs[sparseFactors] && memory.Fits(ctx, denseBytes) {
		return denseFactors, costs[denseFactors]
	}
	return sparseFactors, costs[sparseFactors]
}

// screensInSingle reports whether dense factors may be permuted in float32 first.
func (t *tester) screensInSingle() bool { return t.shuffles() && !t.opts.KeepNull }

// factors is a matrix of cosines that is never formed.
type factors struct {
	*documents
	margins
	byColumn *permsum.Factors // nil if the way is dense
}

// errNearlyConstant marks a variance that the factors give too inaccurately,
// as the difference of two nearly equal sums.
var errNearlyConstant = errors.New("is constant or very nearly so")

// testFactored never forms the matrices of cosines.
func (t *tester) testFactored(ctx context.Context, all []*documents, way factoring) ([]Pair, error) {
	prepared := make([]factors, len(all))
	err := forEachMatrix(ctx, len(all), func(ctx context.Context, k int) error {
		f := &prepared[k]
		f.documents = all[k]
		if way == sparseFactors {
			return f.setSparse(ctx)
		}
		return f.setDense(ctx, t.screensInSingle())
	})
	for k := 0; k < len(all) && err == nil; k++ {
		err = prepared[k].findNorm(ctx)
	}
	if err != nil {
		return nil, err
	}
	pairs, err := t.runAll(ctx, len(all), func(_ context.Context, i, j int) (statistic, error) {
		return factored{&prepared[i], &prepared[j], way}, nil
	})
	for k, p := range pairs {
		x, y := &prepared[p.X], &prepared[p.Y]
		pairs[k].CKA = alignment(kernel{&x.margins, x.diagonal}, kernel{&y.margins, y.diagonal}, p.R)
	}
	return pairs, err
}

func (f *factors) setSparse(ctx context.Context) (err error) {
	if err := f.needSparse(ctx); err != nil {
		return err
	}
	f.byColumn, err = permsum.NewFactors(ctx, *f.sparse)
	if err != nil {
		return err
	}
	f.sums = make([]float64, f.n)
	const rowsPerStep = 1024
	err = parallel.Blocks(ctx, f.n, rowsPerStep, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			idx, val := f.sparse.Row(i)
			for k, j := range idx {
				f.sums[i] += val[k] * (f.columnSums[j] - val[k])
			}
		}
		return nil
	})
	f.centerSums()
	return err
}

// setDense also makes the copy in float32 if the permutations may use it.
func (f *factors) setDense(ctx context.Context, estimates bool) (err error) {
	if err := f.needDense(ctx); err != nil {
		return err
	}
	e := f.dense
	f.sums = make([]float64, f.n)
	err = parallel.Blocks(ctx, f.n, permsum.RowsPerStep(f.cols), func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			f.sums[i] = float64(f.n)*e.scales[i]*linalg.Dot(e.Row(i), e.mean) - f.diagonal[i]
		}
		return nil
	})
	f.centerSums()
	if err == nil && estimates {
		err = e.roundToSingle(ctx)
	}
	return err
}

// centerSums takes the mean of the cosines out of the sums of their rows.
func (f *factors) centerSums() {
	n := float64(f.n)
	f.mean = floats.SumCompensated(f.sums) / (n * (n - 1))
	floats.AddConst(-(n-1)*f.mean, f.sums)
}

func (f *factors) findNorm(ctx context.Context) error {
	var squares [1]estimate
	if err := f.products(ctx, squares[:], f, identity(f.n), true); err != nil {
		return err
	}
	// The sum is what is left once the mean and the diagonal are taken away. With
	// less than these shares of them, r would have under nine good digits.
	const shareOfMean, shareOfDiagonal = 1e-5, 2e-9
	n, centered := float64(f.n), squares[0].r
	if centered <= shareOfMean*f.mean*f.mean*n*n+shareOfDiagonal*n {
		return fmt.Errorf("%s %w", f.name, errNearlyConstant)
	}
	f.norm = math.Sqrt(centered)
	return nil
}

// products sets each sum to that of the products of the permuted cosines of f
// with those of y, both less their means, over all i ≠ j.
func (f *factors) products(ctx context.Context, sums []estimate, y *factors, perms permsum.Permutations,
	exact bool,
) error {
	n := float64(f.n)
	if f.byColumn != nil {
		plain := make([]float64, len(sums))
		err := permsum.FactoredSums(ctx, plain, f.byColumn, y.byColumn, perms)
		for k, sum := range plain {
			sums[k] = estimate{r: 2*sum - n*(n-1)*f.mean*y.mean}
		}
		return err
	}
	if err := f.dense.crossSquares(ctx, sums, y.dense, perms, exact); err != nil {
		return err
	}
	a, b := kernel{&f.margins, f.diagonal}, kernel{&y.margins, y.diagonal}
	return parallel.For(ctx, len(sums), func(k int) error {
		order, _ := perms.At(k)
		sums[k].r -= centeringGain(a, b, order)
		return nil
	})
}

// factored is Pearson's correlation of two matrices of cosines.
type factored struct {
	x, y *factors
	way  factoring
}

func (f factored) observed(ctx context.Context) (float64, error) {
	return unpermuted(ctx, f, f.x.n, f.x.name, f.y.name)
}

func (f factored) cost() float64 { return f.way.cost(f.x.documents, f.y.documents) }

func (f factored) variance() float64 { return f.x.variance(&f.y.margins) }

func (f factored) permuted(ctx context.Context, out []estimate, perms permsum.Permutations, exact bool) error {
	err := f.x.products(ctx, out, f.y, perms, exact)
	for k, sum := range out {
		out[k] = estimate{sum.r / (f.x.norm * f.y.norm), sum.slack / (f.x.norm * f.y.norm)}
	}
	return err
}
