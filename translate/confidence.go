package translate

import (
	"context"
	"math"
)

// The evidence that a link is a translation, as a log likelihood ratio, is
//
//	bias + (plainWeight·plain + correctedWeight·corrected)/spread + levelWeight·min(0, ln(z/usual))
//
// where plain and corrected are its relative leads over the best rival of either
// document, before and after the correction for hubness; spread is how far
// strangers differ; z is its closeness, and usual that of a translation. The
// weights are rounded from a logistic regression on parliamentary and technical
// text, with reference sets of 150 to 2,500 documents.
const (
	bias            = -0.7
	plainWeight     = 0.6
	correctedWeight = 2.7
	levelWeight     = 4.5
	// In the estimate of usual, the reference set counts as one translation
	// and a share of the links, so it decides only if translations are rare.
	referenceCount, referenceShare = 1, 0.05
)

// closeness is Fisher's transformation of a cosine, which spreads out the
// values near 1. It is positive and finite.
func closeness(cosine float64) float64 { return math.Atanh(max(0.001, min(cosine, 0.999))) }

// usualCloseness returns the mean closeness of the reference set's own
// translations.
func usualCloseness(a, b *side) float64 {
	var sum, n float64
	for i := range a.samples.Rows {
		if c := a.samples.Dot(i, b.samples, i); c != 0 {
			sum, n = sum+closeness(float64(c)), n+1
		}
	}
	return max(sum/max(n, 1), closeness(0))
}

// spread returns the mean log ratio of the closeness of a row's second and
// sixth neighbours. The first may be its translation.
func spread(a, b *collection) float64 {
	const typical = 0.25 // counts as one row, in case there are none
	sum, n := typical, 1.0
	for _, c := range []*collection{a, b} {
		for _, items := range c.nearest {
			if len(items) >= 6 {
				sum, n = sum+math.Log(closeness(items[1].Score)/closeness(items[5].Score)), n+1
			}
		}
	}
	return sum / n
}

// leads returns by how much row i's cosine with its partner exceeds those with
// the other rows, as a log ratio and, corrected for hubness, as a share.
func (c *collection) leads(i int, other *collection, partner int, cosine float64) (plain, corrected float64) {
	chance := 1 / math.Sqrt(float64(c.rows.Cols)) // the cosine of random directions
	rival, correctedRival := chance, 0.0
	for _, item := range c.nearest[i] {
		if item.Index != partner {
			rival = max(rival, item.Score)
			correctedRival = max(correctedRival, item.Score+(other.hubness[partner]-other.hubness[item.Index])/2)
		}
	}
	return math.Log(closeness(cosine) / closeness(rival)), 1 - correctedRival/cosine
}

// confidences returns the probability that each link is a translation. The
// share of translations among the links and their usual closeness are unknown,
// so both are estimated with the probabilities, by expectation-maximisation.
func confidences(ctx context.Context, a, b *collection, links []link, usualInReference float64) ([]float64, error) {
	const rounds = 40
	n, unit := float64(len(links)), spread(a, b)
	z, lead, p := make([]float64, len(links)), make([]float64, len(links)), make([]float64, len(links))
	for i, l := range links {
		plainA, correctedA := a.leads(l.source, b, l.target, l.cosine)
		plainB, correctedB := b.leads(l.target, a, l.source, l.cosine)
		lead[i] = bias + (plainWeight*min(plainA, plainB)+correctedWeight*min(correctedA, correctedB))/unit
		z[i], p[i] = closeness(l.cosine), logistic(lead[i])
	}
	reference := referenceCount + referenceShare*n
	for range rounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var expected, sum float64
		for i := range p {
			expected, sum = expected+p[i], sum+p[i]*z[i]
		}
		prior := math.Log((expected + 1) / (n - expected + 1))
		usual := (sum + reference*usualInReference) / (expected + reference)
		for i := range p {
			p[i] = logistic(prior + lead[i] + levelWeight*min(0, math.Log(z[i]/usual)))
		}
	}
	return p, nil
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
