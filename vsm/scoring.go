package vsm

import (
	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
)

// Scoring is how an [Index] scores a document d for a query q. A model gives its
// matrices the one that suits its weighting, and [Matrix.WithScoring] chooses
// another.
type Scoring int

// The kinds of score.
const (
	// ScoreCosine is q·d / (‖q‖ ‖d‖).
	ScoreCosine Scoring = iota
	// ScorePivoted is q·d / ‖q‖. It suits weights with a pivoted norm, whose
	// correction for length a cosine would undo.
	ScorePivoted
	// ScoreInnerProduct is q·d, and suits [BM25]. A query that a BM25 model
	// transformed weighs each term by its count in the query. Any other has the
	// weights that it shows.
	ScoreInnerProduct
)

var scoringNames = enum.Names[Scoring]{"cosine", "pivoted", "inner-product"}

// String returns the scoring's name, such as "cosine".
func (s Scoring) String() string { return scoringNames.String(s) }

// MarshalText returns the scoring's name.
func (s Scoring) MarshalText() ([]byte, error) { return scoringNames.Marshal(s) }

// UnmarshalText sets the scoring from its name.
func (s *Scoring) UnmarshalText(name []byte) error { return scoringNames.Unmarshal(s, name) }

// Scoring returns how an [Index] of the matrix scores its rows.
func (m *Matrix) Scoring() Scoring { return m.scoring }

// WithScoring returns a matrix that shares the storage of m, and whose rows an
// [Index] scores in the given way.
func (m *Matrix) WithScoring(s Scoring) (matrix *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	if err := m.check(); err != nil {
		return nil, err
	}
	if err := scoringNames.Check("the scoring", s); err != nil {
		return nil, err
	}
	scored := *m
	scored.scoring = s
	return &scored, nil
}

func (w Weighting) scoring() Scoring {
	switch {
	case w.Norm.pivoted():
		return ScorePivoted
	case w.TF == TFBM25 && w.Norm == NormNone:
		return ScoreInnerProduct
	}
	return ScoreCosine
}

// appendQuery appends the weights with which row i is scored as a query.
func (s Scoring) appendQuery(dst []float64, queries *csr.Matrix, i int) []float64 {
	_, weights := queries.Row(i)
	if s == ScoreInnerProduct && queries.Query != nil {
		for _, w := range queries.Query[queries.Ptr[i]:queries.Ptr[i+1]] {
			dst = append(dst, float64(w))
		}
		return dst
	}
	dst = append(dst, weights...)
	if s != ScoreInnerProduct {
		query, length := dst[len(dst)-len(weights):], lengthOrOne(weights)
		for k := range query {
			query[k] /= length
		}
	}
	return dst
}

func lengthOrOne(weights []float64) float64 {
	if length := csr.Norm(weights); length > 0 {
		return length
	}
	return 1
}
