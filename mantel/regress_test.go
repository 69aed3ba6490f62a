package mantel

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/lexspace/lexspace/internal/testkit"
)

// naiveFit regresses the permuted pairs of y on a constant and those of the
// predictors, by QR.
func naiveFit(y mat.Matrix, order []int, predictors []mat.Matrix) (coefficients, residuals []float64) {
	pairs := mat.NewVecDense(len(order)*(len(order)-1)/2, upper(reordered{y, order, true}))
	design := mat.NewDense(pairs.Len(), 1+len(predictors), nil)
	design.SetCol(0, slices.Repeat([]float64{1}, pairs.Len()))
	for j, predictor := range predictors {
		design.SetCol(1+j, upper(predictor))
	}
	var b, rest mat.VecDense
	if err := b.SolveVec(design, pairs); err != nil {
		panic(err)
	}
	rest.MulVec(design, &b)
	rest.SubVec(pairs, &rest)
	return b.RawVector().Data, rest.RawVector().Data
}

// related returns matrices that all correlate a little.
func related(seed uint64, n, count int) []mat.Matrix {
	random := seeded(seed)
	common, all := symmetric(n, func() float64 { return random.Float64() / 3 }), make([]mat.Matrix, count)
	for k := range all {
		m := symmetric(n, random.Float64)
		m.Add(m, common)
		m.Scale(float64(k+1), m)
		all[k] = m
	}
	return all
}

func TestControlsAndRegressionEqualLeastSquares(t *testing.T) {
	for _, n := range []int{7, 30} {
		m, orders := related(1, n, 4), randomOrders(seeded(2), n, 60)
		same := slices.Sorted(slices.Values(orders[0]))
		_, yLeft := naiveFit(m[1], same, m[2:])
		opts := Options{Orders: orders, Alternative: TwoSided}
		want := naiveTest(func(order []int) float64 {
			_, xLeft := naiveFit(m[0], order, m[2:])
			return stat.Correlation(xLeft, yLeft, nil)
		}, opts)
		got, err := TestControlled(t.Context(), m[0], m[1], m[2:], opts)
		testkit.OK(t, err)
		testkit.Near(t, "partial r", got.R, want.R, 1e-12)
		testkit.Near(t, "its p", got.P, want.P, 0)

		fit, err := Regress(t.Context(), m[0], m[1:], RegressOptions{Orders: orders})
		testkit.OK(t, err)
		b, _ := naiveFit(m[0], same, m[1:])
		testkit.Near(t, "the intercept", fit.Intercept, b[0], 1e-12)
		for j, c := range fit.Coefficients {
			pseudoT := naiveTest(func(order []int) float64 {
				b, left := naiveFit(m[0], order, m[1:])
				return b[1+j] / stat.StdDev(left, nil)
			}, opts)
			testkit.Near(t, "a coefficient", c.Value, b[1+j], 1e-12)
			testkit.Near(t, "its p", c.P, pseudoT.P, 0)
		}
		r2 := naiveTest(func(order []int) float64 {
			_, left := naiveFit(m[0], order, m[1:])
			return 1 - stat.Variance(left, nil)/stat.Variance(upper(m[0]), nil)
		}, opts)
		testkit.Near(t, "R²", fit.R2, r2.R, 1e-12)
		testkit.Near(t, "its p", fit.P, r2.P, 0)
	}
}

func TestCollinearMatrices(t *testing.T) {
	m := related(3, 9, 4)
	var sum mat.Dense
	sum.Add(m[2], m[3])
	_, err := TestControlled(t.Context(), &sum, m[1], m[2:], Options{})
	testkit.Fails(t, err, "x correlates perfectly with a weighted sum of [controls[0] controls[1]]")
	_, err = Regress(t.Context(), m[0], []mat.Matrix{m[2], m[3], &sum}, RegressOptions{})
	testkit.Fails(t, err, "predictors[2] correlates perfectly")

	fit, err := Regress(t.Context(), &sum, m[1:], RegressOptions{})
	testkit.OK(t, err)
	for j, want := range []Coefficient{{P: 1}, {Value: 1, P: 0.001}, {Value: 1, P: 0.001}} {
		testkit.Near(t, "a coefficient of a perfect fit", fit.Coefficients[j].Value, want.Value, 1e-12)
		testkit.Near(t, "its p", fit.Coefficients[j].P, want.P, 0)
	}
	_, err = Regress(t.Context(), condensed(1, 2, math.NaN()), []mat.Matrix{condensed(1, 2, 4)}, RegressOptions{})
	testkit.Fails(t, err, "response[1,2] is NaN, and a regression needs every pair")
	_, err = Regress(t.Context(), m[0], nil, RegressOptions{})
	testkit.Fails(t, err, "at least 1 predictor")
	testkit.Cancels(t, func(ctx context.Context) error { return errorOf(Regress(ctx, m[0], m[1:], RegressOptions{})) })
}

func TestPartialCorrelogram(t *testing.T) {
	m := related(4, 26, 4)
	classes, err := Correlogram(t.Context(), m[0], m[1], CorrelogramOptions{Classes: 3, NoCutoff: true, Controls: m[2:]})
	testkit.OK(t, err)
	for k, class := range classes {
		var member mat.Dense
		member.Apply(func(_, _ int, v float64) float64 {
			return float64(one((v > class.Low || k == 0) && v <= class.High+1e-12))
		}, m[1])
		want, err := TestControlled(t.Context(), m[0], &member, m[2:], Options{Alternative: Alternative(one(class.R > 0))})
		testkit.OK(t, err)
		testkit.Near(t, "r", class.R, -want.R, 1e-12)
		testkit.Near(t, "p", class.P, want.P, 0)
	}
}
