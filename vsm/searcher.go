package vsm

import (
	"context"
	"math"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

// searcher is one goroutine's scratch for answering queries. It scores in two
// steps: roughly, through the postings, and then exactly
// for the documents that rounding could have kept out of the best k.
type searcher struct {
	docs     *Matrix
	postings *postings

	rough   linalg.Matrix[float32] // queries × documents; zero between batches
	common  linalg.Matrix[float32] // queries × common terms
	weights []float64              // of the batch's queries, as they are scored
	query   []float64              // by column; zero between queries

	best       topk.Heap
	candidates []topk.Item
	margin     float32 // the most that rounding can shift two rough scores apart
	cut        float32 // the rough score that a candidate needs
}

// search finds the k best matches of each query. Unless own is negative, the
// queries are the documents from that one on, and none matches itself.
func (s *searcher) search(ctx context.Context, matches [][]Match, queries csr.Matrix, k, own int) error {
	s.weights = s.weights[:0]
	for i := range queries.Rows {
		_, weights := queries.Row(i)
		s.weights = s.docs.scoring.appendQuery(s.weights, weights)
	}
	multiplied, err := s.multiply(ctx, queries)
	if err != nil {
		return err
	}
	for i := range queries.Rows {
		columns, _ := queries.Row(i)
		weights, rough := s.weights[queries.Ptr[i]-queries.Ptr[0]:][:len(columns)], s.rough.Row(0)
		if multiplied {
			rough = s.rough.Row(i)
		}
		for p, j := range columns {
			if row := s.postings.rowOf[j]; row == unknown {
				s.postings.spread(rough, j, weights[p])
			} else if !multiplied {
				linalg.Axpy(float32(weights[p]), s.postings.common.Row(int(row)), rough)
			}
		}
		skip := -1
		if own >= 0 {
			skip, rough[own+i] = own+i, 0
		}
		s.gather(rough, columns, weights, k)
		matches[i] = s.rescore(columns, weights, k, skip)
	}
	return nil
}

// multiply scores the common terms of a batch in one dense product, and reports
// whether the queries have enough of them for that to pay.
func (s *searcher) multiply(ctx context.Context, queries csr.Matrix) (bool, error) {
	common, held := s.postings.common, 0
	for _, j := range queries.Idx[queries.Ptr[0]:queries.Ptr[queries.Rows]] {
		held += 1 + int(s.postings.rowOf[j]>>31)
	}
	const fewest, speedUp = 8, 6 // The product does this many terms in the time of one row.
	pays, rows := queries.Rows >= fewest && held*speedUp > queries.Rows*common.Rows, 1
	if pays {
		rows = queries.Rows
	}
	if s.rough.Rows < rows {
		s.rough, s.common = linalg.NewMatrix[float32](rows, common.Cols), linalg.NewMatrix[float32](rows, common.Rows)
	}
	if !pays {
		return false, nil
	}
	clear(s.common.Data)
	for i := range queries.Rows {
		columns, _ := queries.Row(i)
		weights, dense := s.weights[queries.Ptr[i]-queries.Ptr[0]:], s.common.Row(i)
		for p, j := range columns {
			if row := s.postings.rowOf[j]; row != unknown {
				dense[row] = float32(weights[p])
			}
		}
	}
	return true, linalg.Mul(parallel.Limit(ctx, 1), s.rough.Slice(0, rows), s.common.Slice(0, rows), common)
}

// gather collects the candidates and clears the rough scores.
func (s *searcher) gather(rough []float32, columns []int, weights []float64, k int) {
	// A listed weight is up to a step too high. No partial sum exceeds the
	// query's length by more than that, and each term adds a rounding.
	var excess float64
	for p, j := range columns {
		if s.postings.rowOf[j] == unknown {
			excess += math.Abs(weights[p]) * s.postings.step
		}
	}
	const epsilon = 1.0 / (1 << 23)
	s.margin = float32(excess + epsilon*float64(len(columns)+4)*(csr.Norm(weights)+excess))
	s.cut, s.candidates = math.SmallestNonzeroFloat32, s.candidates[:0]
	s.best.Reset(k)
	signed := s.postings.signed || hasNegative(weights)
	if signed {
		s.cut = -s.margin // Terms may cancel, and hide a small positive score.
	}
	cut := s.cut
	if signed || s.postings.count(columns) > int64(len(rough)/commonShare) {
		for i, score := range rough {
			if score >= cut {
				cut = s.admit(i, score)
			}
		}
		clear(rough)
		return
	}
	mask := s.postings.mask()
	for _, j := range columns {
		for _, posting := range s.postings.lists[j] {
			if score := rough[posting&mask]; score >= cut {
				cut = s.admit(int(posting&mask), score)
			}
			rough[posting&mask] = 0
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

func (s *searcher) rescore(columns []int, weights []float64, k, skip int) []Match {
	for p, j := range columns {
		s.query[j] = weights[p]
	}
	s.best.Reset(k)
	for _, candidate := range s.candidates {
		if candidate.Score < float64(s.cut) || candidate.Index == skip {
			continue
		}
		if score := s.docs.rows().RowDot(candidate.Index, s.query) / s.postings.divisors[candidate.Index]; score > 0 {
			s.best.Push(candidate.Index, min(score, s.docs.scoring.most()))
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
