package lexicon

import (
	"math"
	"slices"
)

// LengthModel says how long a text's translation is. The logarithm of the ratio
// of their lengths has Student's t distribution with four degrees of freedom.
type LengthModel struct{ Center, Spread float64 }

// fitLengths is robust to pairs that are no translations.
func fitLengths(sources, targets []int) LengthModel {
	const (
		deviationsPerMAD = 1.48
		leastSpread      = 0.02
		usualSpread      = 0.15 // of sentences in related languages
		usualWeight      = 2    // in pairs; a few pairs show no spread
	)
	var ratios []float64
	for i, source := range sources {
		if source > 0 && targets[i] > 0 {
			ratios = append(ratios, logRatio(source, targets[i]))
		}
	}
	center, n := median(ratios), float64(len(ratios))
	for i, r := range ratios {
		ratios[i] = math.Abs(r - center)
	}
	spread := (n*deviationsPerMAD*median(ratios) + usualWeight*usualSpread) / (n + usualWeight)
	return LengthModel{center, spread + leastSpread}
}

func logLength(length int) float64 {
	const padding = 5 // The ratio of very short texts says little.
	return math.Log(float64(length + padding))
}

func logRatio(source, target int) float64 { return logLength(target) - logLength(source) }

func median(x []float64) float64 {
	if len(x) == 0 {
		return 0
	}
	slices.Sort(x)
	return (x[(len(x)-1)/2] + x[len(x)/2]) / 2
}

// deviation returns by how many spreads the target is longer than expected, given
// each text's [logLength].
func (m LengthModel) deviation(source, target float64) float64 {
	return (target - source - m.Center) / m.Spread
}

const freedom = 4

// lengthScore returns the log-likelihood of a deviation, less that of none.
func lengthScore(deviation float64) float64 {
	return -(freedom + 1) / 2.0 * math.Log1p(deviation*deviation/freedom)
}

// mostLengthScore bounds lengthScore with no logarithm, as ln(1+x) ≥ 2x/(2+x).
func mostLengthScore(deviation float64) float64 {
	x := deviation * deviation / freedom
	return -(freedom + 1) * x / (2 + x)
}
