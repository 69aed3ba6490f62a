package rouge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/resample"
)

// Difference is by how much one system's mean score exceeds another's.
type Difference struct {
	// Mean is the difference, and Low and High bound its paired bootstrap
	// interval.
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// P is the two-sided p-value of the paired permutation test,
	//
	//	p = (1 + b) / (1 + m)
	//
	// where in b of the m resamples, each of which swaps the two systems on a
	// random half of the items, the means differ by at least as much as in the
	// data. It is never zero.
	P float64 `json:"p"`
}

// Comparison is the result of [Scorer.Compare] under one metric.
type Comparison struct {
	Metric    Metric     `json:"metric"`
	Precision Difference `json:"precision"`
	Recall    Difference `json:"recall"`
	F         Difference `json:"f"`
}

// Compare tests whether two systems differ. The scores a[i] and b[i] are theirs
// on the same item, and a difference is positive where a is the better. The
// test is the same in every mode, and does not take opts.Micro. Time is that of
// 2·Resamples passes over the scores.
func (s *Scorer) Compare(ctx context.Context, a, b []Scores, opts BootstrapOptions) (results []Comparison, err error) {
	defer fault.Prefix("rouge", &err)
	s = s.orDefault()
	switch {
	case len(a) != len(b):
		return nil, fmt.Errorf("a has %d scores but b has %d", len(a), len(b))
	case opts.Micro:
		return nil, errors.New("BootstrapOptions.Micro is set, but Compare tests the means")
	}
	if err := cmp.Or(opts.check(), s.checkCorpus("a", a), s.checkCorpus("b", b)); err != nil {
		return nil, err
	}
	opts = opts.withDefaults()
	ctx, budget := memory.Open(parallel.Limit(ctx, s.opts.Workers))
	defer budget.Close()
	t, err := newTable(ctx, len(s.opts.Metrics), len(a), "pairs")
	if err != nil {
		return nil, err
	}
	for i := range a {
		for m := range t {
			x, y := &a[i].Values[m], &b[i].Values[m]
			t[m][i] = triple{x.Precision - y.Precision, x.Recall - y.Recall, x.F - y.F}
		}
	}
	progress := parallel.NewProgress(opts.Progress, 2*opts.Resamples)
	resampled, err := t.resample(ctx, opts.Resamples, resample.WithReplacement(opts.Seed), progress)
	if err != nil {
		return nil, err
	}
	swapped, err := t.resample(ctx, opts.Resamples, resample.Halves(opts.Seed), progress)
	if err != nil {
		return nil, err
	}

	comparisons, n := make([]Comparison, len(t)), float64(len(a))
	sorted := make([]float64, opts.Resamples)
	for m, metric := range s.opts.Metrics {
		c, sum := &comparisons[m], total(t[m])
		c.Metric = metric
		for field, d := range []*Difference{&c.Precision, &c.Recall, &c.F} {
			if err := sortField(ctx, sorted, resampled[m], field); err != nil {
				return nil, err
			}
			low, high := resample.Interval(sorted, opts.Confidence)
			*d = Difference{sum[field] / n, low / n, high / n, pValue(sum[field], swapped[m], field, n)}
		}
	}
	return comparisons, nil
}

// pValue takes the sum of n differences, and the part of it that each resample
// swapped.
func pValue(sum float64, swapped []triple, field int, n float64) float64 {
	tie := 1e-12 * n // Sums that differ only by rounding are equal.
	extreme := 0
	for _, part := range swapped {
		if math.Abs(sum-2*part[field]) >= math.Abs(sum)-tie {
			extreme++
		}
	}
	return float64(1+extreme) / float64(1+len(swapped))
}
