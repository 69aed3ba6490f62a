package mantel

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/permsum"
	"github.com/lexspace/lexspace/internal/testkit"
)

func TestSubsamplesEqualTheirOwnTests(t *testing.T) {
	const n, count, keep, seed = 19, 30, 0.8, 5
	random := seeded(1)
	for trial := range 4 {
		x := drawMatrix(random, n, random.NormFloat64, trial%2 == 1, 0.1*float64(trial/2))
		y := drawMatrix(random, n, random.Float64, false, 0.1*float64(trial/2))
		var want []float64
		for k := range uint64(count) {
			out := leftOut(nil, n, keep, rand.NewPCG(permsum.Mix(seed), permsum.Mix(k)))
			kept := slices.DeleteFunc(random.Perm(n), func(i int) bool { return slices.Contains(out, i) })
			same := slices.Sorted(slices.Values(random.Perm(len(kept))))
			want = append(want, naiveR(reordered{x, kept, true}, reordered{y, kept, true}, same, Pearson))
		}
		slices.Sort(want)
		_, m, err := prepare(t.Context(), []string{"x", "y"}, []mat.Matrix{x, y}, Options{SkipMissing: true})
		testkit.OK(t, err)
		got, err := subsample(t.Context(), m[0], m[1], count, keep, seed)
		testkit.OK(t, err)
		for k := range want {
			testkit.Near(t, "r of a subsample", got[k], want[k], 1e-12)
		}
	}
}

func TestIntervalsWithControlsAreThoseOfTheResiduals(t *testing.T) {
	const n = 20
	m, same := related(2, n, 4), slices.Sorted(slices.Values(seeded(1).Perm(n)))
	_, x := naiveFit(m[0], same, m[2:])
	_, y := naiveFit(m[1], same, m[2:])
	want, err := Confidence(t.Context(), condensed(x...), condensed(y...), ConfidenceOptions{Workers: 1})
	testkit.OK(t, err)
	got, err := Confidence(t.Context(), m[0], m[1], ConfidenceOptions{Controls: m[2:]})
	testkit.OK(t, err)
	testkit.Near(t, "r", got.R, want.R, 1e-12)
	testkit.Near(t, "the low limit", got.Low, want.Low, 1e-12)
	testkit.Near(t, "the high limit", got.PopulationHigh, want.PopulationHigh, 1e-12)

	perfect, err := Confidence(t.Context(), m[0], m[0], ConfidenceOptions{})
	testkit.OK(t, err)
	testkit.Near(t, "the low limit of a perfect r", perfect.PopulationLow, 1, 1e-9)
}

func TestConfidenceRefusals(t *testing.T) {
	m := related(3, 9, 2)
	for want, opts := range map[string]ConfidenceOptions{
		"Confidence is 95":      {Confidence: 95},
		"Keep is NaN":           {Keep: math.NaN()},
		"Resamples is 3":        {Resamples: 3},
		"Method is kendall":     {Method: Kendall},
		"subsamples have a cor": {Keep: 0.05},
	} {
		_, err := Confidence(t.Context(), m[0], m[1], opts)
		testkit.Fails(t, err, want)
	}
	_, err := Confidence(t.Context(), condensed(1, 2, 4), condensed(1, 2, 3), ConfidenceOptions{})
	testkit.Fails(t, err, "3 objects are too few")
	testkit.Cancels(t, func(ctx context.Context) error { return errorOf(Confidence(ctx, m[0], m[1], ConfidenceOptions{})) })
}
