package rouge

import (
	"errors"
	"fmt"
	"iter"
	"math"
)

// Mean returns the plain mean of each field of the scores, and the sum of
// Dropped. There must be at least one, and all of the scorer's metrics.
//
// The mean F is not the F of the mean precision and recall, and can lie below
// both: (1, 0.25) and (0.25, 1) have means of 0.625 and a mean F of 0.4.
func (s *Scorer) Mean(scores []Scores) (Scores, error) {
	return s.MeanSeq(func(yield func(Scores, error) bool) {
		for _, one := range scores {
			if !yield(one, nil) {
				return
			}
		}
	})
}

// MeanSeq is [Scorer.Mean] for a stream such as [Scorer.ScoreSeq] gives, in
// constant memory. An error in the stream is returned as it is.
func (s *Scorer) MeanSeq(scores iter.Seq2[Scores, error]) (Scores, error) {
	s = s.orDefault()
	mean, n := Scores{Values: make([]Score, len(s.opts.Metrics))}, 0
	if scores == nil {
		return Scores{}, fmt.Errorf("rouge: %w", errNoScores)
	}
	for one, err := range scores {
		if err != nil {
			return Scores{}, err
		}
		if err := s.checkScores(one); err != nil {
			return Scores{}, fmt.Errorf("rouge: scores[%d]: %w", n, err)
		}
		for m := range one.Values {
			sum, v := &mean.Values[m], &one.Values[m]
			sum.Precision, sum.Recall, sum.F = sum.Precision+v.Precision, sum.Recall+v.Recall, sum.F+v.F
			sum.Hits += v.Hits
			sum.CandidateSize += v.CandidateSize
			sum.ReferenceSize += v.ReferenceSize
		}
		mean.Dropped += one.Dropped
		n++
	}
	if n == 0 {
		return Scores{}, fmt.Errorf("rouge: %w", errNoScores)
	}
	for m, sum := range mean.Values {
		n := float64(n)
		mean.Values[m] = Score{
			s.opts.Metrics[m], sum.Precision / n, sum.Recall / n, sum.F / n,
			sum.Hits / n, sum.CandidateSize / n, sum.ReferenceSize / n,
		}
	}
	return mean, nil
}

var errNoScores = errors.New("no scores")

// checkScores refuses scores that the scorer could not have given.
func (s *Scorer) checkScores(scores Scores) error {
	if len(scores.Values) != len(s.opts.Metrics) {
		return fmt.Errorf("%d metrics, but the scorer has %d", len(scores.Values), len(s.opts.Metrics))
	}
	for m := range scores.Values {
		v := &scores.Values[m]
		if v.Metric != s.opts.Metrics[m] {
			return fmt.Errorf("metric %d is %v, but the scorer's is %v", m, v.Metric, s.opts.Metrics[m])
		}
		sum := v.Precision + v.Recall + v.F + v.Hits + v.CandidateSize + v.ReferenceSize
		if math.IsNaN(sum) || math.IsInf(sum, 0) {
			return fmt.Errorf("%v is not finite", v.Metric)
		}
	}
	return nil
}
