package mantel

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Test returns the correlation of two square matrices over the same objects,
// and its significance when the objects of x are permuted.
//
//	r = Σ (x[i][j] - x̄)(y[i][j] - ȳ) / √(Σ (x[i][j] - x̄)² · Σ (y[i][j] - ȳ)²)
//
// The sums and means are over the pairs i ≠ j. Both matrices should be
// distances, or both similarities: with one of each, association makes r
// negative. The package's overview says which matrices are refused.
//
// With n objects a permutation takes O(n²) time, or O(n² log n) for [Kendall].
// A [Condensed], a [mat.SymDense] and a symmetric [mat.Dense] are read in
// place, and Pearson's test then needs 3n² to 4n² bytes; Spearman's needs about
// 13n² and Kendall's 30n². Other matrices, and those that their labels put in
// another order, are first copied; their At method may be called concurrently.
func Test(ctx context.Context, x, y mat.Matrix, opts Options) (result Result, err error) {
	defer fault.Prefix("mantel", &err)
	return only(testMatrices(ctx, []string{"x", "y"}, []mat.Matrix{x, y}, opts))
}

// TestAll is [Test] for every two of the matrices, in the order (0,1), (0,2),
// …, (1,2), …. Each matrix is prepared once and all are held in memory
// together. Each pair gets the result that Test gives it; the p-values are not
// corrected for their number.
func TestAll(ctx context.Context, matrices []mat.Matrix, opts Options) (pairs []Pair, err error) {
	defer fault.Prefix("mantel", &err)
	return testMatrices(ctx, indexedNames("matrices", len(matrices)), matrices, opts)
}

func testMatrices(ctx context.Context, names []string, inputs []mat.Matrix, opts Options) ([]Pair, error) {
	ctx, budget := open(ctx, opts.Workers)
	defer budget.Close()
	t, matrices, err := prepare(ctx, names, inputs, opts)
	if err != nil {
		return nil, err
	}
	return t.testAll(ctx, matrices)
}

// open starts a public call: its budget of memory, and its limit on workers.
func open(ctx context.Context, workers int) (context.Context, *memory.Budget) {
	return memory.Open(parallel.Limit(ctx, workers))
}

func chargeSquares(ctx context.Context, bytesPerCell float64, n int) error {
	return memory.Charge(ctx, bytesPerCell*float64(n)*float64(n), "the test of %d objects", n)
}

// testAll tests every two of the matrices.
func (t *tester) testAll(ctx context.Context, matrices []*matrix) ([]Pair, error) {
	if err := t.adapt(ctx, matrices); err != nil {
		return nil, err
	}
	pairs, err := t.runAll(ctx, len(matrices), func(ctx context.Context, i, j int) (statistic, error) {
		return correlate(ctx, matrices[i], matrices[j], t.opts.Method)
	})
	for k, p := range pairs {
		pairs[k].Asymmetric = sides(matrices[p.X], matrices[p.Y]) > 1
	}
	return pairs, err
}

// adapt replaces each matrix by its ranks if the method needs those, and
// charges for the rounded forms that the permutations will need.
func (t *tester) adapt(ctx context.Context, matrices []*matrix) (err error) {
	halves := 0
	for k, m := range matrices {
		halves += len(m.halves)
		matrices[k], err = forMethod(ctx, m, t.opts.Method)
		if err != nil {
			return err
		}
	}
	if t.count == 0 || t.opts.Method == Kendall || t.opts.KeepNull {
		return nil
	}
	return chargeSquares(ctx, roundedBytes*float64(max(1, halves-1)), t.n)
}

// prepare validates the options and the matrices.
func prepare(ctx context.Context, names []string, inputs []mat.Matrix, opts Options) (*tester, []*matrix, error) {
	inputs, n, err := commonObjects(names, inputs, squareShape)
	if err := cmp.Or(err, checkObjects(n)); err != nil {
		return nil, nil, err
	}
	t, err := newTester(n, opts)
	matrices := make([]*matrix, len(inputs))
	for k := 0; k < len(inputs) && err == nil; k++ {
		matrices[k], err = readMatrix(ctx, names[k], inputs[k], opts.SkipMissing)
	}
	return t, matrices, err
}

// commonObjects returns the inputs with their objects in one order, and the
// number of those, which all must share.
func commonObjects(names []string, inputs []mat.Matrix, want shape) ([]mat.Matrix, int, error) {
	if len(inputs) < 2 {
		return nil, 0, fmt.Errorf("want at least 2 matrices, got %d", len(inputs))
	}
	lists, err := listObjects(names, inputs, want)
	if err == nil {
		err = lists.match(false)
	}
	if err != nil {
		return nil, 0, err
	}
	views, n := make([]mat.Matrix, len(lists)), lists[0].n
	for k, l := range lists {
		switch {
		case l.n != n:
			return nil, 0, fmt.Errorf("%s has %d objects and %s has %d", names[0], n, names[k], l.n)
		case n < 3:
			return nil, 0, fmt.Errorf("%s has %d objects, want at least 3", names[k], n)
		}
		views[k] = l.view()
	}
	return views, n, nil
}

func indexedNames(slice string, count int) []string {
	names := make([]string, count)
	for k := range names {
		names[k] = fmt.Sprintf("%s[%d]", slice, k)
	}
	return names
}

func only(pairs []Pair, err error) (Result, error) {
	if err != nil {
		return Result{}, err
	}
	return pairs[0].Result, nil
}

// correlate returns the statistic of two matrices that are ready for the
// method.
func correlate(ctx context.Context, x, y *matrix, method Method) (statistic, error) {
	switch {
	case method == Kendall:
		return newOrdered(ctx, x, y, (*ordered).kendall)
	case x.missing == 0 && y.missing == 0:
		return pearson{x, y}, nil
	case method == Spearman:
		return newOrdered(ctx, x, y, (*ordered).spearman)
	}
	return incompletePearson{x, y}, nil
}
