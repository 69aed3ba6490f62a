package mantel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/permsum"
)

// RegressOptions configures [Regress]. The zero value regresses the values, with
// 999 permutations.
type RegressOptions struct {
	// Method is [Pearson] for the values, or [Spearman] for their ranks, counted
	// from 1. Zero is Pearson.
	Method Method

	// These fields mean what they do in [Options].
	Permutations   int
	NoPermutations bool
	Strata         []int
	Orders         [][]int
	Seed           uint64
	Workers        int
	Progress       func(done, total int) `json:"-"`
}

// Regression is the outcome of [Regress].
type Regression struct {
	// Intercept is the fitted response where every predictor is 0.
	Intercept float64 `json:"intercept"`

	// Coefficients holds one for each predictor, in order.
	Coefficients []Coefficient `json:"coefficients"`

	// R2 is the share of the response's variance that the predictors explain, and
	// F the usual ratio of mean squares. A perfect fit counts as leaving 1e-12 of
	// the variance, so that F is finite.
	R2 float64 `json:"r2"`
	F  float64 `json:"f"`

	// P is the p-value of R2, and so of F.
	P float64 `json:"p"`

	// These fields mean what they do in [Result].
	Permutations int  `json:"permutations"`
	Exact        bool `json:"exact"`
	Asymmetric   bool `json:"asymmetric"`
}

// String returns R², F and each coefficient on one line, with their p-values if
// there were permutations.
func (r Regression) String() string {
	significance := func(p float64) string {
		if r.Permutations == 0 {
			return ""
		}
		return fmt.Sprintf(" (p = %.4g)", p)
	}
	terms := []string{fmt.Sprintf("R² = %.4f, F = %.4g%s, b0 = %.4g", r.R2, r.F, significance(r.P), r.Intercept)}
	for k, c := range r.Coefficients {
		terms = append(terms, fmt.Sprintf("b%d = %.4g%s", 1+k, c.Value, significance(c.P)))
	}
	return strings.Join(terms, ", ")
}

// Coefficient is the part of one predictor in a [Regression].
type Coefficient struct {
	// Value is in units of the response for each unit of the predictor, and
	// Standardized in their standard deviations.
	Value        float64 `json:"value"`
	Standardized float64 `json:"standardized"`

	// P is the two-sided p-value of the coefficient's t statistic.
	P float64 `json:"p"`
}

// Regress is multiple regression on distance matrices (MRM; Legendre, Lapointe
// and Casgrain). It fits
//
//	response[i][j] = b₀ + Σ bₖ·predictors[k][i][j]
//
// by least squares over the pairs i ≠ j, and finds p-values by permuting the
// objects of the response, as ecodist's MRM does. They share the weakness of
// [Test] under spatial autocorrelation.
//
// A missing cell is an error, and so is a predictor that the others explain
// entirely. Each predictor takes the time and memory of one Test.
func Regress(ctx context.Context, response mat.Matrix, predictors []mat.Matrix, opts RegressOptions,
) (regression Regression, err error) {
	defer fault.Prefix("mantel", &err)
	switch {
	case len(predictors) == 0:
		return Regression{}, errors.New("want at least 1 predictor")
	case opts.Method == Kendall:
		return Regression{}, errors.New("RegressOptions.Method is kendall, want pearson or spearman")
	}
	ctx, budget := open(ctx, opts.Workers)
	defer budget.Close()
	names := append([]string{"response"}, indexedNames("predictors", len(predictors))...)
	t, m, err := prepare(ctx, names, append([]mat.Matrix{response}, predictors...), Options{
		Method: opts.Method, Permutations: opts.Permutations, NoPermutations: opts.NoPermutations, SkipMissing: true,
		Strata: opts.Strata, Orders: opts.Orders, Seed: opts.Seed, Workers: opts.Workers, Progress: opts.Progress,
	})
	if err != nil {
		return Regression{}, err
	}
	if err := cmp.Or(checkComplete("a regression", m...), t.begin(ctx, 1), t.adapt(ctx, m)); err != nil {
		return Regression{}, err
	}
	fit, err := newModel(ctx, m[0], m[1:], opts.Method)
	if err != nil {
		return Regression{}, err
	}
	all, err := fit.basisWithout(-1)
	if err != nil {
		return Regression{}, err
	}
	result, err := fit.regression(all, opts.Method)
	if err == nil {
		err = t.testRegression(ctx, fit, all, &result)
	}
	if err != nil {
		return Regression{}, err
	}
	return result, nil
}

// regression returns all but the p-values.
func (m *model) regression(all basis, method Method) (Regression, error) {
	firstRank := float64(one(method == Spearman))
	mean := func(x *matrix) float64 { return math.Ldexp(x.mean, x.exponent) + firstRank }
	r := Regression{Intercept: mean(m.x), R2: min(1, all.explained(m.withX)), Asymmetric: m.asymmetric()}
	for j, weight := range all.weights(m.withX) {
		y := m.fixed[j]
		value := math.Ldexp(weight*m.x.norm/y.norm, m.x.exponent-y.exponent)
		if math.IsInf(value, 0) {
			return r, fmt.Errorf("the coefficient of %s is beyond float64: rescale it", y.name)
		}
		r.Coefficients = append(r.Coefficients, Coefficient{Value: value, Standardized: weight, P: 1})
		r.Intercept -= value * mean(y)
	}
	cells, terms := float64(m.x.n*(m.x.n-1)/2)*float64(1+one(r.Asymmetric)), float64(len(m.fixed))
	if cells <= terms+1 {
		return r, fmt.Errorf("%v pairs are too few for %v predictors", cells, terms)
	}
	r.F = r.R2 / terms / (max(collinear, 1-r.R2) / (cells - terms - 1))
	return r, nil
}

// testRegression sets the p-values. A coefficient's t grows with the partial
// correlation of its predictor given the others, so it tests that.
func (t *tester) testRegression(ctx context.Context, fit *model, all basis, r *Regression) error {
	formulas, ps := []derived{{fit, all.multiple}}, []*float64{&r.P}
	for j := range fit.fixed {
		s, err := fit.partial(j)
		if err != nil {
			return err
		}
		// A predictor that the others leave nothing to explain keeps its p of 1.
		if !math.IsNaN(s.formula(fit.withX).r) {
			formulas, ps = append(formulas, s), append(ps, &r.Coefficients[j].P)
		}
	}
	tallies := make([]*tally, len(formulas))
	for j, s := range formulas {
		tallies[j] = t.newTally(s.formula(fit.withX).r, TwoSided)
	}
	evaluate := func(ctx context.Context, out []estimate, perms permsum.Permutations, exact bool) error {
		return fit.correlations(ctx, perms, exact, func(k int, withX []estimate) {
			for j, s := range formulas {
				out[j*perms.Len()+k] = s.formula(withX)
			}
		})
	}
	err := t.permute(ctx, tallies, evaluate, fit.cost())
	for j, c := range tallies {
		*ps[j] = c.result().P
	}
	r.Permutations, r.Exact = tallies[0].Permutations, t.exact
	return err
}
