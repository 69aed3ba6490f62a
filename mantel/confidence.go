package mantel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/permsum"
	"github.com/lexspace/lexspace/internal/resample"
)

const (
	defaultConfidence = 0.95
	defaultResamples  = 500
	defaultKeep       = 0.9
	leastResamples    = 20

	// leastSampledObjects is the fewest objects whose subsamples vary enough to use.
	leastSampledObjects = 8
)

// ConfidenceOptions configures [Confidence]. The zero value gives ecodist's
// defaults.
type ConfidenceOptions struct {
	// Method is [Pearson] or [Spearman]. Zero is Pearson.
	Method Method

	// Controls are held constant, as in [TestControlled]. No matrix may then have
	// a missing cell.
	Controls []mat.Matrix `json:"-"`

	// Confidence is the confidence level, under 1. Zero means 0.95.
	Confidence float64

	// Resamples is the number of subsamples, from 20 to 10⁹. Zero means 500.
	Resamples int

	// Keep is each object's chance to be in a subsample, under 1. Zero means 0.9.
	Keep float64

	// These fields mean what they do in [Options].
	SkipMissing bool
	Seed        uint64
	Workers     int
}

func (o *ConfidenceOptions) check() error {
	switch {
	case o.Method == Kendall:
		return errors.New("ConfidenceOptions.Method is kendall, want pearson or spearman")
	case !(o.Confidence >= 0 && o.Confidence < 1):
		return fmt.Errorf("ConfidenceOptions.Confidence is %v, want 0 to under 1", o.Confidence)
	case !(o.Keep >= 0 && o.Keep < 1):
		return fmt.Errorf("ConfidenceOptions.Keep is %v, want 0 to under 1", o.Keep)
	case o.Resamples != 0 && (o.Resamples < leastResamples || o.Resamples > maxPermutations):
		return fmt.Errorf("ConfidenceOptions.Resamples is %d, want 0, or %d to %d",
			o.Resamples, leastResamples, maxPermutations)
	}
	return nil
}

// Interval is a correlation with its confidence limits.
type Interval struct {
	// R is the correlation, and Confidence the level of the limits.
	R          float64 `json:"r"`
	Confidence float64 `json:"confidence"`

	// Low and High are the quantiles of r among the subsamples, which ecodist
	// reports as llim and ulim. They show how far r rests on a few of the objects.
	// As subsamples share most objects, they are far too narrow to hold the r of
	// the population that the objects came from.
	Low  float64 `json:"low"`
	High float64 `json:"high"`

	// PopulationLow and PopulationHigh are the limits for that r, if the objects
	// are independent. They widen the subsamples' deviation by √(Keep/(1 - Keep)),
	// as the delete-d jackknife does, on Fisher's z scale.
	PopulationLow  float64 `json:"population_low"`
	PopulationHigh float64 `json:"population_high"`
}

// String returns r and both pairs of limits on one line.
func (i Interval) String() string {
	return fmt.Sprintf("r = %.4f, %.4g%% limits %.4f to %.4f among subsamples, %.4f to %.4f in the population",
		i.R, 100*i.Confidence, i.Low, i.High, i.PopulationLow, i.PopulationHigh)
}

// Confidence returns limits for the correlation of x and y, from random
// subsamples of the objects. They are drawn without replacement, since an object
// drawn twice would be at distance 0 from itself in both matrices. As in ecodist,
// ranks and the fit of the controls are those of all the objects.
//
// It needs at least 8 objects. A subsample is summed from the objects that it
// leaves out, so the default 500 take the time of about five passes over the
// matrices. Controls take 8n² bytes more.
func Confidence(ctx context.Context, x, y mat.Matrix, opts ConfidenceOptions) (interval Interval, err error) {
	defer fault.Prefix("mantel", &err)
	if err := opts.check(); err != nil {
		return Interval{}, err
	}
	ctx, budget := open(ctx, opts.Workers)
	defer budget.Close()
	names := append([]string{"x", "y"}, indexedNames("controls", len(opts.Controls))...)
	t, m, err := prepare(ctx, names, append([]mat.Matrix{x, y}, opts.Controls...), Options{
		Method: opts.Method, NoPermutations: true, SkipMissing: opts.SkipMissing, Workers: opts.Workers,
	})
	if err != nil {
		return Interval{}, err
	}
	if t.n < leastSampledObjects {
		return Interval{}, fmt.Errorf("%d objects are too few for limits, want at least %d", t.n, leastSampledObjects)
	}
	if err := t.adapt(ctx, m); err != nil {
		return Interval{}, err
	}
	r, err := removeControls(ctx, m, opts.Method)
	if err != nil {
		return Interval{}, err
	}
	keep, level := cmp.Or(opts.Keep, defaultKeep), cmp.Or(opts.Confidence, defaultConfidence)
	rs, err := subsample(ctx, m[0], m[1], cmp.Or(opts.Resamples, defaultResamples), keep, opts.Seed)
	if err != nil {
		return Interval{}, err
	}
	return newInterval(clamp(r), rs, level, keep, t.n), nil
}

// removeControls replaces the first two matrices by their residuals on the
// others, and returns their correlation.
func removeControls(ctx context.Context, m []*matrix, method Method) (float64, error) {
	controls, err := newModel(ctx, m[0], m[2:], method)
	if err != nil {
		return 0, err
	}
	s, err := controls.against(ctx, m[1], method)
	if err != nil {
		return 0, err
	}
	if partial, ok := s.(derived); ok {
		y := len(m) - 2
		b, err := partial.basisWithout(y)
		err = cmp.Or(err, checkComplete("an interval with controls", m...))
		for k, r := range [][]estimate{partial.withX, partial.among[y]} {
			if err == nil {
				m[k], err = residual(ctx, m[k], controls, b.weights(r))
			}
		}
		if err != nil {
			return 0, err
		}
	}
	return s.observed(ctx)
}

// residual returns x less the fixed matrices times their standardised weights.
func residual(ctx context.Context, x *matrix, controls *model, weights []float64) (_ *matrix, err error) {
	halves := make([]permsum.Triangle, max(len(x.halves), 1+one(controls.asymmetric())))
	for side := range halves {
		halves[side], err = permsum.NewTriangle(ctx, x.n, func(i int, row []float64) {
			copy(row, x.half(side)[i])
			for j, z := range controls.fixed {
				linalg.Axpy(-weights[j]*x.norm/z.norm, z.half(side)[i], row)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return derivedMatrix(ctx, x.name, halves...)
}

// newInterval overwrites the sorted correlations of the subsamples.
func newInterval(r float64, rs []float64, level, keep float64, n int) Interval {
	i := Interval{R: r, Confidence: level}
	i.Low, i.High = resample.Interval(rs, level)
	fisher := func(r float64) float64 { return math.Atanh(r * (1 - collinear)) }
	for k, r := range rs {
		rs[k] = fisher(r)
	}
	t := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile((1 + level) / 2)
	reach := t * stat.StdDev(rs, nil) * math.Sqrt(keep/(1-keep))
	i.PopulationLow, i.PopulationHigh = min(r, math.Tanh(fisher(r)-reach)), max(r, math.Tanh(fisher(r)+reach))
	return i
}
