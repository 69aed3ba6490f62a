package vsm

import (
	"math"

	"github.com/lexspace/lexspace/internal/kernel"
	"github.com/lexspace/lexspace/internal/topk"
)

// searcher is one goroutine's scratch for answering queries. It scores in two
// steps: roughly, in single precision through the postings, and then exactly
// for the documents that rounding could have kept out of the best k.
type searcher struct {
	docs     *Matrix
	postings *postings

	rough   []float32 // by document; zero between queries
	query   []float64 // by column; zero between queries
	weights []float64

	best       topk.Heap
	candidates []topk.Item
	margin     float32 // twice the most that a rough score can be off
	cut        float32 // the rough score that a candidate needs
}

func newSearcher(docs *Matrix, p *postings) *searcher {
	return &searcher{docs: docs, postings: p, rough: make([]float32, docs.rows.Rows), query: make([]float64, docs.rows.Cols)}
}

// search returns the k best matches other than document skip.
func (s *searcher) search(columns []int, weights []float64, k, skip int) []Match {
	s.weights = s.docs.scoring.appendQuery(s.weights[:0], weights)
	rough := s.rough
	for p, j := range columns {
		w := float32(s.weights[p])
		for _, posting := range s.postings.of(j) {
			rough[posting.document] += w * posting.weight
		}
	}
	if skip >= 0 {
		rough[skip] = 0
	}
	s.gather(columns, k)
	return s.rescore(columns, k)
}

// gather collects the candidates and clears the rough scores.
func (s *searcher) gather(columns []int, k int) {
	// No partial sum exceeds the query's length, and each term adds a rounding.
	const epsilon = 1.0 / (1 << 23)
	s.margin = float32(2 * epsilon * float64(len(columns)+4) * kernel.Norm(s.weights))
	s.cut, s.candidates = math.SmallestNonzeroFloat32, s.candidates[:0]
	s.best.Reset(k)
	rough, cut := s.rough, s.cut
	if s.postings.count(columns) > len(rough)/4 {
		for i, score := range rough {
			if score >= cut {
				cut = s.admit(i, score)
			}
		}
		clear(rough)
		return
	}
	for _, j := range columns {
		for _, posting := range s.postings.of(j) {
			if score := rough[posting.document]; score >= cut {
				cut = s.admit(int(posting.document), score)
			}
			rough[posting.document] = 0
		}
	}
}

// admit notes a candidate and returns the new cut.
func (s *searcher) admit(document int, score float32) float32 {
	s.candidates = append(s.candidates, topk.Item{Index: document, Score: float64(score)})
	s.best.Push(document, float64(score))
	s.cut = max(s.cut, float32(s.best.Floor())-s.margin)
	return s.cut
}

func (s *searcher) rescore(columns []int, k int) []Match {
	for p, j := range columns {
		s.query[j] = s.weights[p]
	}
	s.best.Reset(k)
	for _, candidate := range s.candidates {
		if candidate.Score < float64(s.cut) {
			continue
		}
		held, weights := s.docs.Row(candidate.Index)
		var score float64
		for p, j := range held {
			score += s.query[j] * weights[p]
		}
		if score /= s.postings.divisors[candidate.Index]; score > 0 {
			s.best.Push(candidate.Index, score)
		}
	}
	for _, j := range columns {
		s.query[j] = 0
	}
	best := s.best.Sorted()
	matches := make([]Match, len(best))
	for p, item := range best {
		matches[p] = Match(item)
	}
	return matches
}
