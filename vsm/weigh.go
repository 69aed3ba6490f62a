package vsm

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/csr"
)

// idfOf returns the idf of a term found in df of n documents.
func (w *Weighting) idfOf(df, n float64) float64 {
	if w.IDF != IDFSmooth && w.IDF != IDFBM25 {
		df = max(df, 1) // A fixed vocabulary may have terms that were not found.
	}
	switch w.IDF {
	case IDFSmooth:
		return w.log((n+1)/(df+1)) + 1
	case IDFUnsmoothed:
		return w.log(n/df) + 1
	case IDFPlain:
		return w.log(n / df)
	case IDFShifted:
		return w.log((n + 1) / df)
	case IDFProbabilistic:
		return max(0, w.log((n-df)/df))
	case IDFBM25:
		return w.log(1 + (n-df+0.5)/(df+0.5))
	}
	return 1
}

// damp returns 1 + log tf, or a fraction of a count as it is.
func (w *Weighting) damp(tf float64) float64 {
	if tf <= 1 {
		return tf
	}
	return 1 + w.log(tf)
}

// weigh turns one document's counts into its weights, in place.
func (m *Model) weigh(columns []int, values []float64) {
	if len(values) == 0 {
		return
	}
	w := &m.opts.Weighting
	var norm float64
	if w.Norm == NormPivotedChars {
		for k, j := range columns {
			norm += values[k] * characters(m.vocabulary.Term(j))
		}
	}
	m.applyTF(values)
	if w.IDF != IDFNone {
		for k, j := range columns {
			values[k] *= m.idf[j]
		}
	}
	switch w.Norm {
	case NormNone:
		return
	case NormL2, NormPivotedL2:
		norm = csr.Norm(values)
	case NormL1:
		norm = sum(values)
	case NormPivotedUnique:
		for _, v := range values {
			if v != 0 {
				norm++
			}
		}
	}
	if w.Norm.pivoted() {
		slope := cmp.Or(w.Slope, 0.25)
		norm = (1-slope)*m.pivot + slope*norm
	}
	if norm > 0 {
		for k := range values {
			values[k] /= norm
		}
	}
}

func (m *Model) applyTF(counts []float64) {
	w := &m.opts.Weighting
	switch w.TF {
	case TFLog:
		for k, tf := range counts {
			counts[k] = w.damp(tf)
		}
	case TFDoubleLog:
		for k, tf := range counts {
			counts[k] = w.damp(w.damp(tf))
		}
	case TFAugmented:
		most := slices.Max(counts)
		for k, tf := range counts {
			counts[k] = 0.5 + 0.5*tf/most
		}
	case TFBinary:
		for k, tf := range counts {
			counts[k] = min(tf, 1)
		}
	case TFLogAverage:
		mean := w.damp(sum(counts) / float64(len(counts)))
		for k, tf := range counts {
			counts[k] = w.damp(tf) / mean
		}
	case TFBM25:
		half := w.halfSaturation(sum(counts), m.meanLength)
		for k, tf := range counts {
			counts[k] = w.saturate(tf, half)
		}
	}
}

// halfSaturation returns the count that gets half of the greatest [TFBM25] in a
// document of the given length.
func (w *Weighting) halfSaturation(length, meanLength float64) float64 {
	return w.K1 * (1 - w.B + w.B*length/meanLength)
}

// saturate returns [TFBM25].
func (w *Weighting) saturate(tf, half float64) float64 { return tf * (w.K1 + 1) / (tf + half) }

// characters is what one occurrence of a term adds to [NormPivotedChars].
func characters(term string) float64 { return float64(utf8.RuneCountInString(term) + 1) }

func sum(x []float64) float64 {
	var total float64
	for _, v := range x {
		total += v
	}
	return total
}
