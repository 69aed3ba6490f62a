package rouge

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/resample"
)

// BootstrapOptions configures [Scorer.Bootstrap] and [Scorer.Compare].
type BootstrapOptions struct {
	// Resamples is the number of random corpora. Zero means 1,000.
	Resamples int
	// Confidence is the interval's level, below 1. Zero means 0.95.
	Confidence float64
	// Seed fixes the random corpora. Bootstrap in Perl mode has the script's
	// fixed sequence instead, and wants 0.
	Seed uint64
	// Micro makes Bootstrap divide a corpus's total hits by its total sizes, in
	// place of taking the mean of its scores, so that long texts weigh more. It
	// is the script's -t 1.
	Micro bool
	// Progress, if not nil, is told how many resamples are done.
	Progress func(done, total int) `json:"-"`
}

func (o BootstrapOptions) withDefaults() BootstrapOptions {
	o.Resamples, o.Confidence = cmp.Or(o.Resamples, 1000), cmp.Or(o.Confidence, 0.95)
	return o
}

func (o BootstrapOptions) check() error {
	if !(o.Confidence >= 0 && o.Confidence < 1) {
		return fmt.Errorf("BootstrapOptions.Confidence is %v, want a share between 0 and 1, such as 0.95", o.Confidence)
	}
	return fault.NotNegative("BootstrapOptions.Resamples", o.Resamples)
}

// Interval is an estimate with its confidence interval.
type Interval struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Estimate is the score of a corpus under one metric.
type Estimate struct {
	Metric    Metric   `json:"metric"`
	Precision Interval `json:"precision"`
	Recall    Interval `json:"recall"`
	F         Interval `json:"f"`
}

// Bootstrap returns the mean of the scores under each metric, with a percentile
// interval from corpora drawn from them with replacement. The same scores and
// options always give the same result. Time is that of Resamples passes over
// the scores.
//
// In [Perl] mode it returns what the script prints for the pairs in this order.
// Its average is the mean of the resampled means, which is near the plain mean
// but not equal to it.
func (s *Scorer) Bootstrap(
	ctx context.Context, scores []Scores, opts BootstrapOptions,
) (estimates []Estimate, err error) {
	defer fault.Prefix("rouge", &err)
	s = s.orDefault()
	perl := s.opts.Mode == Perl
	if err := cmp.Or(opts.check(), s.checkCorpus("scores", scores)); err != nil {
		return nil, err
	}
	if perl && opts.Seed != 0 {
		return nil, fmt.Errorf("BootstrapOptions.Seed is %d, want 0: mode %v has the script's own random numbers",
			opts.Seed, Perl)
	}
	opts = opts.withDefaults()
	ctx, budget := memory.Open(parallel.Limit(ctx, s.opts.Workers))
	defer budget.Close()
	draw := resample.WithReplacement(opts.Seed)
	if perl {
		if err := memory.Charge(ctx, scoresBytes*float64(len(scores)), "%d pairs", len(scores)); err != nil {
			return nil, err
		}
		scores, draw = perlOrder(scores), perlDraws
	}
	t, err := newTable(ctx, len(s.opts.Metrics), len(scores), "pairs")
	if err != nil {
		return nil, err
	}
	for i, one := range scores {
		for m, v := range one.Values {
			t[m][i] = triple{v.Precision, v.Recall, v.F}
			if opts.Micro {
				t[m][i] = triple{v.Hits, v.CandidateSize, v.ReferenceSize}
			}
		}
	}
	sums, err := t.resample(ctx, opts.Resamples, draw, parallel.NewProgress(opts.Progress, opts.Resamples))
	if err != nil {
		return nil, err
	}

	estimates, n := make([]Estimate, len(t)), float64(len(scores))
	sorted := make([]float64, opts.Resamples)
	for m, metric := range s.opts.Metrics {
		corpusScore := func(sum triple) triple {
			if opts.Micro {
				p, r := ratios(metric, counts{hits: sum[0], candidate: sum[1], reference: sum[2]})
				return triple{p, r, s.f(p, r)}
			}
			return triple{sum[0] / n, sum[1] / n, sum[2] / n}
		}
		for i, sum := range sums[m] {
			sums[m][i] = corpusScore(sum)
		}
		e, whole := &estimates[m], corpusScore(total(t[m]))
		e.Metric = metric
		for field, interval := range []*Interval{&e.Precision, &e.Recall, &e.F} {
			if err := sortField(ctx, sorted, sums[m], field); err != nil {
				return nil, err
			}
			if perl {
				*interval = perlInterval(sorted, opts.Confidence)
			} else {
				interval.Mean = whole[field]
				interval.Low, interval.High = resample.Interval(sorted, opts.Confidence)
			}
		}
	}
	return estimates, nil
}

func (s *Scorer) checkCorpus(name string, scores []Scores) error {
	if len(scores) == 0 {
		return errNoScores
	}
	for i, one := range scores {
		if err := s.checkScores(one); err != nil {
			return fault.At(err, "%s[%d]", name, i)
		}
	}
	return nil
}

func sortField(ctx context.Context, sorted []float64, values []triple, field int) error {
	for i, v := range values {
		sorted[i] = v[field]
	}
	return resample.Sort(ctx, sorted)
}
