package mantel

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/testkit"
)

func TestCorrelogramAgainstVegan(t *testing.T) {
	eachGolden(t, func(t *testing.T, g golden) {
		for _, c := range g.Correlograms {
			for name, want := range c.Vegan {
				o := want.Options
				opts := CorrelogramOptions{Method: o.Method, NoCutoff: !o.Cutoff, Classes: o.Classes, Breaks: o.Breaks}
				if want.Correction == "bonferroni" {
					opts.Correction = Bonferroni
				}
				got, err := Correlogram(t.Context(), condensed(c.Response...), condensed(c.Geographic...), opts)
				testkit.OK(t, err)
				if len(got) != len(want.R) {
					t.Fatalf("%s: got %d classes, want %d", name, len(got), len(want.R))
				}
				for k, class := range got {
					testkit.Near(t, "the upper edge", class.High, want.Breaks[k+1], 1e-12)
					if class.Tested != (want.R[k] != nil) {
						t.Fatalf("%s: class %d is %+v", name, k, class)
					}
					if c.Name == "line" && k == 0 {
						want.Twice[k] = 48 // vegan loses the 9 closest pairs.
					} else if class.Tested {
						testkit.Near(t, "r", class.R, *want.R[k], 1e-12)
						pooled := (class.P + *want.P[k]) / 2
						testkit.Near(t, "p", class.P, *want.P[k], 4*math.Sqrt(2*pooled*(1-pooled)/999))
					}
					testkit.Near(t, "the pairs", 2*float64(class.Pairs), float64(want.Twice[k]), 0)
					if class.Tested {
						got[k].P = *want.P[k]
					}
				}
				opts.Correction.apply(got)
				for k, p := range want.Corrected {
					if p != nil {
						testkit.Near(t, "vegan's p, corrected", got[k].Corrected, *p, 1e-12)
					}
				}
			}
		}
	})
}

func TestCorrections(t *testing.T) {
	for correction, want := range map[Correction][]float64{
		ProgressiveHolm:   {0.04, 0.02, 0.06, 0.6, 0.05},
		Holm:              {0.09, 0.05, 0.09, 0.6, 0.05},
		Bonferroni:        {0.2, 0.05, 0.15, 1, 0.05},
		BenjaminiHochberg: {0.05, 0.025, 0.05, 0.6, 0.025},
		Uncorrected:       {0.04, 0.01, 0.03, 0.6, 0.01},
	} {
		classes := []Class{{P: 1}}
		for _, p := range []float64{0.04, 0.01, 0.03, 0.6, 0.01} {
			classes = append(classes, Class{Tested: true, P: p})
		}
		correction.apply(classes)
		for k, p := range want {
			testkit.Near(t, correction.String(), classes[k+1].Corrected, p, 1e-15)
		}
	}
}

func TestClassesAreTestsOfTheirIndicators(t *testing.T) {
	random := seeded(1)
	for _, missing := range []float64{0, 0.1} {
		// Tenths lie on the edges on paper, and to either side in floating point.
		response := drawMatrix(random, 30, random.Float64, false, missing)
		tenths := drawMatrix(random, 30, func() float64 { return float64(1 + random.IntN(7)) }, false, missing)
		var distance, member mat.Dense
		distance.Scale(0.1, tenths)
		for _, method := range methods {
			classes, err := Correlogram(t.Context(), response, &distance,
				CorrelogramOptions{Method: method, Classes: 3, NoCutoff: true, SkipMissing: true, Permutations: 49})
			testkit.OK(t, err)
			for k, class := range classes {
				member.Apply(func(_, _ int, v float64) float64 { return 0*v - float64(one(int(max(v-2, 0))/2 == k)) }, tenths)
				want := mustTest(t, response, &member, Options{Method: method, Alternative: Alternative(one(class.R < 0)), SkipMissing: true, Permutations: 49})
				testkit.Near(t, "r", class.R, want.R, 1e-12)
				testkit.Near(t, "p", class.P, want.P, 0)
			}
		}
	}
}

func TestCorrelogramRefusals(t *testing.T) {
	m := condensed(1, 2, 4)
	for want, opts := range map[string]CorrelogramOptions{
		"Classes is -1":      {Classes: -1},
		"cannot be combined": {Classes: 2, Breaks: []float64{0, 1}},
		"Breaks has 1 edges": {Breaks: []float64{0}},
		"Breaks[1] is 0":     {Breaks: []float64{0, 0}},
		"Breaks[0] is NaN":   {Breaks: []float64{math.NaN(), 0}},
		"Correction is 9":    {Correction: 9},
		"Workers is -1":      {Workers: -1},
	} {
		_, err := Correlogram(t.Context(), m, m, opts)
		testkit.Fails(t, err, want)
	}
	_, err := Correlogram(t.Context(), m, mat.NewDense(3, 3, []float64{0, 1, 2, 3, 0, 4, 5, 6, 0}), CorrelogramOptions{})
	testkit.Fails(t, err, "mantel: distance is not symmetric")
}
