package translate

import (
	"context"
	"math"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/mteval"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/resample"
)

// bootstrapSystems fills in the bootstraps of systems that are in the order of
// the counts.
func bootstrapSystems(ctx context.Context, systems []System, baseline int, counts *mteval.Counts,
	opts CompareOptions, progress *parallel.Progress) error {
	chrF, bleu, err := counts.Resample(ctx, opts.Resamples, resample.WithReplacement(opts.Seed), progress)
	if err != nil {
		return err
	}
	b := pairedBootstrap{segments: counts.Segments(), confidence: opts.Confidence}
	b.sorted, err = memory.Make[float64](ctx, opts.Resamples, "the resamples")
	if err != nil {
		return err
	}
	for i := range systems {
		s, base := &systems[i], &systems[baseline]
		s.ChrFBootstrap, err = b.test(ctx, s.ChrF-base.ChrF, chrF.Row(i), chrF.Row(baseline))
		if err != nil {
			return err
		}
		s.BLEUBootstrap, err = b.test(ctx, s.BLEU-base.BLEU, bleu.Row(i), bleu.Row(baseline))
		if err != nil {
			return err
		}
	}
	return nil
}

type pairedBootstrap struct {
	segments   int
	confidence float64
	sorted     []float64 // a buffer, with a value for each resample
}

// test takes a system's lead on the corpus, and its and the baseline's scores on
// each resample.
func (b pairedBootstrap) test(ctx context.Context, lead float64, scores, baseline []float64) (Bootstrap, error) {
	result := Bootstrap{Difference: lead}
	copy(b.sorted, scores)
	if err := resample.Sort(ctx, b.sorted); err != nil {
		return Bootstrap{}, err
	}
	result.Low, result.High = resample.Interval(b.sorted, b.confidence)

	const tie = 1e-10 // Leads that differ only by rounding are equal.
	extreme := 0
	for i := range scores {
		b.sorted[i] = scores[i] - baseline[i]
		if math.Abs(b.sorted[i]-lead) >= math.Abs(lead)-tie {
			extreme++
		}
	}
	if err := resample.Sort(ctx, b.sorted); err != nil {
		return Bootstrap{}, err
	}
	result.DifferenceLow, result.DifferenceHigh = resample.Interval(b.sorted, b.confidence)
	result.P = max(float64(1+extreme)/float64(1+len(scores)), math.Ldexp(2, -b.segments))
	return result, nil
}
