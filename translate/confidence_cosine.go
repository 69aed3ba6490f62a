package translate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/scalar"
)

// Where only cosines count, the evidence that a link is a translation, as a log
// likelihood ratio, is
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
)

// spread returns the mean log ratio of the closeness of a row's second and
// sixth neighbours. The first may be its translation.
func spread(a, b *collection) float64 {
	const typical = 0.25 // counts as one row, in case there are none
	const second, sixth = 1, 5
	sum, n := typical, 1.0
	for _, c := range []*collection{a, b} {
		for _, items := range c.nearest {
			if len(items) > sixth {
				sum, n = sum+math.Log(closeness(items[second].Score)/closeness(items[sixth].Score)), n+1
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
			correctedRival = max(correctedRival, item.Score+(other.hubness(partner)-other.hubness(item.Index))/2)
		}
	}
	return math.Log(closeness(cosine) / closeness(rival)), 1 - correctedRival/cosine
}

// cosineConfidences returns the probability that each link is a translation. The
// share of translations among the links and their usual closeness are unknown,
// so both are estimated with the probabilities, by expectation-maximisation.
func (m matching) cosineConfidences(ctx context.Context) ([]float64, error) {
	const rounds = 40
	a, b, links := m.a, m.b, m.links
	inReference, _ := m.closenessInReference()
	n, unit := float64(len(links)), spread(a, b)
	z, lead, p := make([]float64, len(links)), make([]float64, len(links)), make([]float64, len(links))
	for i, l := range links {
		plainA, correctedA := a.leads(l.source, b, l.target, l.score)
		plainB, correctedB := b.leads(l.target, a, l.source, l.score)
		lead[i] = bias + (plainWeight*min(plainA, plainB)+correctedWeight*min(correctedA, correctedB))/unit
		z[i], p[i] = closeness(l.score), scalar.Logistic(lead[i])
	}
	for range rounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		expected, usual := floats.Sum(p), usualCloseness(z, p, inReference)
		prior := math.Log((expected + 1) / (n - expected + 1))
		for i := range p {
			p[i] = scalar.Logistic(prior + lead[i] + levelWeight*min(0, math.Log(z[i]/usual)))
		}
	}
	return p, nil
}
