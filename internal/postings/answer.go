package postings

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/topk"
)

// bases is one goroutine's products of a batch of queries.
type bases struct {
	queries linalg.Fixed
	scores  linalg.Matrix[float32]
}

// rowSearcher is one goroutine's scratch for searching any matrix.
type rowSearcher struct {
	Searcher
	queries  []rowQuery // of the batch
	byColumn []float64  // the query; zero between queries
	byPlace  []float64  // its common columns
}

// rowQuery is a query of a batch, divided by 2 to the power of its exponent.
type rowQuery struct {
	Query
	index    int
	columns  []int
	weights  []float64
	exponent int
}

func (q *rowQuery) addTerm(column int, weight float64) {
	if weight != 0 {
		q.Terms = append(q.Terms, Term{signedTerm(column, weight), math.Abs(weight)})
		q.Loose = q.Loose || weight < 0
	}
}

// rowSearchers are shared among matrices, so that a small index keeps nothing as
// wide as its vocabulary.
var rowSearchers = sync.Pool{New: func() any { return new(rowSearcher) }}

// search answers queries [lo, hi).
func (r *run) search(ctx context.Context, b *bases, lo, hi int) (err error) {
	s := rowSearchers.Get().(*rowSearcher)
	if len(s.byColumn) < r.rows.Cols {
		if s.byColumn, err = memory.Make[float64](ctx, r.rows.Cols, "a query"); err != nil {
			return err
		}
	}
	s.queries = memory.Resized(s.queries, hi-lo)
	waiting := s.queries[:0]
	for i := lo; i < hi && err == nil; i++ {
		q := &s.queries[len(waiting)]
		r.read(q, i)
		if candidates, ok := r.shortlists.candidates(i); ok {
			err = r.answer(s, q, func() ([]topk.Item, error) { return s.among(q.Query, candidates, r.K), ctx.Err() })
		} else {
			waiting = s.queries[:len(waiting)+1]
		}
	}
	if err == nil && len(waiting) > 0 {
		err = r.setTerms(ctx, b, waiting)
	}
	for i := 0; i < len(waiting) && err == nil; i++ {
		err = r.answer(s, &waiting[i], func() ([]topk.Item, error) { return r.best(ctx, s, &waiting[i]) })
	}
	if err == nil {
		rowSearchers.Put(s)
	}
	return err
}

// read sets q to query i, with no terms yet.
func (r *run) read(q *rowQuery, i int) {
	q.columns, _ = r.Rows.Row(i)
	q.index, q.weights, q.exponent = i, r.AppendWeights(q.weights[:0], i), 0
	q.Query = Query{Terms: q.Terms[:0], Loose: r.inverted != nil && r.inverted.loose, Most: 1}
	if !r.cosine {
		q.exponent = exponentOf(csr.Norm(q.weights))
		for k, w := range q.weights {
			q.weights[k] = math.Ldexp(w, -q.exponent)
		}
	}
}

// setTerms gives queries their terms and, if there is a product, their bases.
func (r *run) setTerms(ctx context.Context, b *bases, queries []rowQuery) error {
	n := len(queries)
	if r.product == nil {
		for i := range queries {
			for k, j := range queries[i].columns {
				queries[i].addTerm(j, queries[i].weights[k])
			}
		}
		return nil
	}
	if b.queries.Rows < n {
		*b = bases{linalg.NewFixed(n, len(r.common)), linalg.NewMatrix[float32](n, r.rows.Rows)}
	}
	for i := range queries {
		q := &queries[i]
		sum := r.product.setRow(b.queries.Row(i), q.columns, q.weights, 1, q.addTerm)
		q.Base, q.BaseError = b.scores.Row(i), r.product.errorBound(sum)
	}
	return r.product.packed.Mul(ctx, b.scores.Slice(0, n), b.queries.Slice(0, n))
}

// answer lets a query score rows while find looks for the best, and reports those.
func (r *run) answer(s *rowSearcher, q *rowQuery, find func() ([]topk.Item, error)) error {
	if len(q.columns) == 0 {
		r.Found(q.index, nil)
		return nil
	}
	for k, j := range q.columns {
		s.byColumn[j] = q.weights[k]
	}
	if r.product != nil {
		s.byPlace = memory.Resized(s.byPlace, len(r.common))
		for place, j := range r.common {
			s.byPlace[place] = s.byColumn[j]
		}
	}
	q.Score = func(row int) float64 { return r.score(s, q, row) }
	best, err := find()
	for _, j := range q.columns {
		s.byColumn[j] = 0
	}
	for p := range best {
		score := math.Ldexp(best[p].Score, q.exponent+r.exponent)
		best[p].Score = max(math.SmallestNonzeroFloat64, min(score, math.MaxFloat64))
	}
	r.Found(q.index, best)
	q.columns, q.Base, q.Score = nil, nil, nil // An idle searcher keeps no matrix alive.
	return err
}

// score returns the exact score of a row for a query that the searcher holds.
func (r *run) score(s *rowSearcher, q *rowQuery, row int) (score float64) {
	if r.product != nil && !isShort(q.columns) {
		score = r.product.rowDot(&r.rows, row, s.byColumn, s.byPlace)
	} else {
		score = r.rows.RowDot(row, s.byColumn)
	}
	_, weights := r.rows.Row(row)
	switch {
	case r.divisors != nil:
		score /= r.divisors[row]
	case r.cosine:
		score /= lengthOf(weights)
	}
	const noise = 1e-14 // what rounding leaves of products that cancel
	switch {
	case !r.cosine:
		return score
	case score > 0 && score < noise && (hasNegative(weights) || hasNegative(q.weights)):
		return 0
	}
	return min(score, 1) // Rounding may pass it.
}

// best returns a query's matches, best first, in the searcher's own slice.
func (r *run) best(ctx context.Context, s *rowSearcher, q *rowQuery) (best []topk.Item, err error) {
	k := r.K
	if r.OwnRows && q.Base != nil {
		q.Base[q.index] = float32(math.Inf(-1)) // which spares a long row its exact score
	} else if r.OwnRows {
		k++
	}
	if r.inverted != nil {
		best, err = s.Search(ctx, r.inverted.parts, q.Query, k)
	} else {
		best, err = r.scan(ctx, s, q.Query, k)
	}
	if r.OwnRows {
		best = slices.DeleteFunc(best, func(item topk.Item) bool { return item.Index == q.index })
	}
	return best[:min(r.K, len(best))], err
}

// among is [Searcher.Search] by the exact scores of the candidates.
func (s *Searcher) among(q Query, candidates []topk.Item, k int) []topk.Item {
	defer s.release()
	s.start(q, k)
	for _, candidate := range candidates {
		s.score(candidate.Index)
	}
	return s.best.Sorted()
}
