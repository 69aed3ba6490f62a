package summarize

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// focused is a rating weighted by how well each sentence matches a query.
type focused struct {
	rating
	weights []float64
}

func (f focused) value(i, words int) float64 { return f.rating.value(i, words) * f.weights[i] }

// offTopic is the weight of a sentence with no term of the query, where the
// best match has 1 more.
const offTopic = 0.02

// focus weights r by the idf of the query's terms in each sentence.
func (w *workspace) focus(d *Document, r rating, query string) rating {
	idf, weights, ln := w.floats.take(len(d.terms)), w.floats.take(d.Len()), logarithms()
	for _, t := range w.lookUp(d, []string{query})[0] {
		if t >= 0 {
			idf[t] = ln.idf(d, int(t))
		}
	}
	for i := range w.steps(d.Len()) {
		terms, _ := d.counts.Row(i)
		for _, t := range terms {
			weights[i] += idf[t]
		}
	}
	best := slices.Max(weights)
	if best == 0 {
		return r
	}
	floats.Scale(1/best, weights)
	floats.AddConst(offTopic, weights)
	if scores, ok := r.(fixed); ok {
		r = w.fromOneToTwo(scores)
	}
	return focused{r, weights}
}

// fromOneToTwo maps scores of any sign and scale to ones that can be weighted.
func (w *workspace) fromOneToTwo(scores fixed) fixed {
	mapped := w.floats.take(len(scores))
	low, high := slices.Min(scores)/2, slices.Max(scores)/2 // Halving keeps the span finite.
	for i, s := range scores {
		mapped[i] = 1
		if high > low {
			mapped[i] += (s/2 - low) / (high - low)
		}
	}
	return mapped
}
