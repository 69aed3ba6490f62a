package summarize

import (
	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/parallel"
)

const lsaDimensions, lsaTolerance = 3, 1e-9

// lsa returns the length of each sentence in the leading dimensions of the
// singular value decomposition of the counts of d, with the given weights.
func (w *workspace) lsa(d *Document, weights []float64) []float64 {
	scores, a, ctx := w.floats.take(d.Len()), d.counts, parallel.Limit(w.ctx, 1)
	if !w.charge(len(weights), 2*csr.CellBytes) {
		return scores
	}
	a.Val = weights
	a = a.Transpose().Transpose() // which sorts the columns of each row
	svd, err := linalg.TruncatedSVD(ctx, a, lsaDimensions, lsaTolerance, 1)
	if err != nil {
		w.fail(err)
		return scores
	}
	for i := range w.steps(d.Len()) {
		var place [lsaDimensions]float64
		terms, values := a.Row(i)
		for k, t := range terms {
			for j, v := range svd.V.Row(t) {
				place[j] += values[k] * v
			}
		}
		scores[i] = csr.Norm(place[:])
	}
	return scores
}
