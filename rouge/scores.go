package rouge

import (
	"fmt"
	"strings"
)

// Score is the result of one metric. A ratio whose denominator is 0 is 0, so no
// field is ever NaN.
type Score struct {
	Metric Metric `json:"metric"`
	// Precision, Recall and their weighted harmonic mean F are in [0, 1].
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F         float64 `json:"f"`
	// Hits and the sizes are what the score is worked out from: numbers of
	// words, n-grams or pairs of words, or for [W] their weights.
	Hits          float64 `json:"hits"`
	CandidateSize float64 `json:"candidate_size"`
	ReferenceSize float64 `json:"reference_size"`
}

// counts is the outcome of one metric for one reference.
type counts struct {
	hits, candidate, reference float64
	weighedOnce                float64 // the size of the reference that perlMerit needs
}

func countsOf(hits, candidate, reference int) counts {
	return counts{hits: float64(hits), candidate: float64(candidate), reference: float64(reference)}
}

func (c *counts) add(d counts) {
	c.hits += d.hits
	c.candidate += d.candidate
	c.reference += d.reference
}

// Scores holds the results for one candidate, or their mean over a corpus.
type Scores struct {
	// Values has a score for each of Options.Metrics, in that order: by default
	// ROUGE-1, ROUGE-2 and ROUGE-L.
	Values []Score `json:"values"`
	// Dropped counts what the scores overlook in the candidate and its
	// references: bytes that are not UTF-8 and, in RougeScore and Perl mode,
	// the letters, digits and marks outside ASCII.
	Dropped int `json:"dropped"`
}

// Get returns the score of a metric, and whether it was measured.
func (s Scores) Get(m Metric) (Score, bool) {
	for _, score := range s.Values {
		if score.Metric == m {
			return score, true
		}
	}
	return Score{}, false
}

// String returns a line for each metric, and one more if text was dropped.
func (s Scores) String() string {
	lines := make([]string, len(s.Values), len(s.Values)+1)
	for i, score := range s.Values {
		lines[i] = score.String()
	}
	if s.Dropped > 0 {
		lines = append(lines, fmt.Sprintf("characters dropped: %d", s.Dropped))
	}
	return strings.Join(lines, "\n")
}

// String returns the metric with its precision, recall and F to five decimals.
func (s Score) String() string {
	return fmt.Sprintf("%v P=%.5f R=%.5f F=%.5f", s.Metric, s.Precision, s.Recall, s.F)
}

// derive works out precision, recall and F from the counts.
func (s *Scorer) derive(m Metric, c counts) (p, r, f float64) {
	p, r = ratios(m, c)
	if s.opts.Mode == Perl {
		p, r = perlRound(p), perlRound(r)
		return p, r, perlRound(s.f(p, r))
	}
	return p, r, s.f(p, r)
}

func ratios(m Metric, c counts) (precision, recall float64) {
	p, r := ratio(c.hits, c.candidate), ratio(c.hits, c.reference)
	if m.kind == kindW {
		return power(p, 1/m.weight), power(r, 1/m.weight)
	}
	return p, r
}

// f is the weighted harmonic mean. The conversions forbid a fused multiply-add,
// which would change the last bit on some processors.
func (s *Scorer) f(p, r float64) float64 {
	alpha := s.opts.PrecisionWeight
	return ratio(p*r, float64((1-alpha)*p)+float64(alpha*r))
}

func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}
