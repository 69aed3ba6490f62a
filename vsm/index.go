package vsm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

// Match is a document, by its row, and its score for a query.
type Match struct {
	Index int     `json:"index"`
	Score float64 `json:"score"`
}

// Index finds the documents that score best for a query, exactly, through an
// inverted index. It is safe for concurrent use.
//
// The score is the cosine, unless the documents' weighting corrects for length
// in its own way, which a cosine would undo:
//
//   - With [BM25], it is the sum of the document's weights for the query's
//     distinct terms.
//   - With a pivoted norm, it is the inner product of the document with the
//     query scaled to unit length.
type Index struct {
	docs     *Matrix
	postings parallel.Lazy[postings]
	scratch  sync.Pool // of *searcher
}

// scoring is the kind of score that suits a matrix's weighting.
type scoring int

const (
	scoreCosine scoring = iota
	scorePivoted
	scoreBM25
)

func (w Weighting) scoring() scoring {
	switch {
	case w.Norm.pivoted():
		return scorePivoted
	case w.TF == TFBM25 && w.Norm == NormNone:
		return scoreBM25
	}
	return scoreCosine
}

// appendQuery appends the weights that a query's terms are scored with.
func (s scoring) appendQuery(dst, weights []float64) []float64 {
	norm := csr.Norm(weights)
	for _, w := range weights {
		switch {
		case w == 0:
		case s == scoreBM25:
			w = 1
		default:
			w /= norm
		}
		dst = append(dst, w)
	}
	return dst
}

// most returns the score that rounding must not exceed.
func (s scoring) most() float64 {
	if s == scoreCosine {
		return 1
	}
	return math.MaxFloat64
}

// divisor returns what the weights of a document are divided by.
func (s scoring) divisor(weights []float64) float64 {
	if s == scoreCosine {
		if norm := csr.Norm(weights); norm > 0 {
			return norm
		}
	}
	return 1
}

// NewIndex returns an index of the rows of docs. The first search builds it, in
// time linear in the matrix and 4 to 8 bytes a weight; one with no queries
// does only that.
func NewIndex(docs *Matrix) *Index { return &Index{docs: docs} }

// Search returns, for each row of queries, the k documents with the highest
// scores, best first; ties go to the lower row. Only documents with a score
// above zero match, so there may be fewer.
//
// The queries must have the documents' vocabulary. A query takes time in
// proportion to the documents that hold its terms.
func (x *Index) Search(ctx context.Context, queries *Matrix, k int) (matches [][]Match, err error) {
	defer fault.Prefix("vsm", &err)
	if err := x.check(queries); err != nil {
		return nil, err
	}
	return x.search(ctx, *queries.rows(), k, false)
}

// Neighbors returns each document's k best matches among the others, as
// [Index.Search] would, with no matrix of all pairs.
func (x *Index) Neighbors(ctx context.Context, k int) (matches [][]Match, err error) {
	defer fault.Prefix("vsm", &err)
	if x == nil {
		return nil, errNoIndex
	}
	if err := x.docs.check(); err != nil {
		return nil, err
	}
	return x.search(ctx, *x.docs.rows(), k, true)
}

var errNoIndex = errors.New("the Index is nil")

func (x *Index) check(queries *Matrix) error {
	if x == nil {
		return errNoIndex
	}
	return sameSpace(x.docs, queries)
}

func (x *Index) search(ctx context.Context, queries csr.Matrix, k int, skipOwn bool) ([][]Match, error) {
	if k < 1 {
		return nil, fmt.Errorf("k is %d, want 1 or more", k)
	}
	ctx, budget := memory.Open(x.docs.limit(ctx))
	defer budget.Close()
	p, err := x.postings.Get(ctx, func() (*postings, error) { return newPostings(ctx, x.docs) })
	if err != nil {
		return nil, err
	}
	if err := p.checkResult(ctx, queries, k); err != nil {
		return nil, err
	}
	matches := make([][]Match, queries.Rows)
	err = parallel.Blocks(ctx, queries.Rows, p.batchSize(), func(lo, hi int) error {
		s, _ := x.scratch.Get().(*searcher)
		if s == nil {
			s = &searcher{docs: x.docs, postings: p, query: make([]float64, x.docs.rows().Cols)}
		}
		own := -1
		if skipOwn {
			own = lo
		}
		if err := s.search(ctx, matches[lo:hi], queries.Slice(lo, hi), k, own); err != nil {
			return err // Its scratch is not clean, so it is dropped.
		}
		x.scratch.Put(s)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return matches, nil
}

// Explain returns the k terms that add most to the score of a document for one
// row of queries, greatest first. The weights of all the terms that they share
// sum to the score.
func (x *Index) Explain(queries *Matrix, query, document, k int) (terms []Term, err error) {
	defer fault.Prefix("vsm", &err)
	if err := x.check(queries); err != nil {
		return nil, err
	}
	switch {
	case query < 0 || query >= queries.rows().Rows:
		return nil, fmt.Errorf("there is no query %d among %d", query, queries.rows().Rows)
	case document < 0 || document >= x.docs.rows().Rows:
		return nil, fmt.Errorf("there is no document %d among %d", document, x.docs.rows().Rows)
	case k < 1:
		return nil, fmt.Errorf("k is %d, want 1 or more", k)
	}
	_, weights := x.docs.Row(document)
	divisor := x.docs.scoring.divisor(weights)
	var best topk.Heap
	best.Reset(k)
	columns, weights := queries.Row(query)
	for p, w := range x.docs.scoring.appendQuery(nil, weights) {
		if part := w * (x.docs.At(document, columns[p]) / divisor); part != 0 {
			best.Push(columns[p], part)
		}
	}
	return x.docs.named(best.Sorted()), nil
}
