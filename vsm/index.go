package vsm

import (
	"context"
	"errors"
	"fmt"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/postings"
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
// The score is that of the documents' [Matrix.Scoring]: the cosine, unless their
// weighting is [BM25] or has a pivoted norm. To search texts that change, use a
// [Collection].
type Index struct {
	docs     *Matrix
	postings parallel.Lazy[postings.Matrix]
}

// NewIndex returns an index of the rows of docs. The first few short queries read all
// the rows instead; then a search builds it, in time linear in the matrix and about
// 4 bytes a weight, whatever the number of columns. A search with no queries builds
// it at once.
func NewIndex(docs *Matrix) *Index { return &Index{docs: docs} }

// Search returns, for each row of queries, the k documents with the highest
// scores, best first; ties go to the lower row. Only documents with a score
// above zero match, so there may be fewer. If some weights are negative, a cosine
// under 1e-14 is taken for a zero that rounding has missed.
//
// The queries must have the documents' vocabulary. A query takes time in
// proportion to the documents that hold its terms.
func (x *Index) Search(ctx context.Context, queries *Matrix, k int) (matches [][]Match, err error) {
	defer fault.Prefix("vsm", &err)
	if err := x.check(queries); err != nil {
		return nil, err
	}
	return x.search(ctx, queries.rows(), k, false)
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
	return x.search(ctx, x.docs.rows(), k, true)
}

var errNoIndex = errors.New("the Index is nil")

func (x *Index) check(queries *Matrix) error {
	if x == nil {
		return errNoIndex
	}
	return sameSpace(x.docs, queries)
}

func checkK(k int) error {
	if k < 1 {
		return fmt.Errorf("k is %d, want 1 or more", k)
	}
	return nil
}

// search leaves out, with skipOwn, the document that has the query's index.
func (x *Index) search(ctx context.Context, queries *csr.Matrix, k int, skipOwn bool) ([][]Match, error) {
	if err := checkK(k); err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(x.docs.limit(ctx))
	defer budget.Close()
	docs, scoring := x.docs.rows(), x.docs.scoring
	matches, err := memory.Make[[]Match](ctx, queries.Rows, "the matches")
	if err != nil {
		return nil, err
	}
	batch := postings.Batch{Rows: *queries, OwnRows: skipOwn, K: min(k, docs.Rows)}
	batch.AppendWeights = func(dst []float64, i int) []float64 { return scoring.appendQuery(dst, queries, i) }
	batch.Found = func(i int, best []topk.Item) {
		matches[i] = make([]Match, len(best))
		for p, item := range best {
			matches[i][p] = Match(item)
		}
	}
	if err := x.answer(ctx, batch); err != nil {
		return nil, err
	}
	return matches, nil
}

// answer builds the index, unless the queries are among the first few.
func (x *Index) answer(ctx context.Context, batch postings.Batch) error {
	docs, cosine := *x.docs.rows(), x.docs.scoring == ScoreCosine
	if postings.CanScan(batch.Rows) && !x.postings.Pays(batch.Rows.Rows, postings.ScansPerMatrix) {
		return postings.Scan(ctx, docs, cosine, batch)
	}
	index, err := x.postings.Get(ctx, func() (*postings.Matrix, error) { return postings.NewMatrix(ctx, docs, cosine) })
	if err != nil {
		return err
	}
	return index.Search(ctx, batch)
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
		return nil, checkK(k)
	}
	divisor := 1.0
	if x.docs.scoring == ScoreCosine {
		_, weights := x.docs.Row(document)
		divisor = lengthOrOne(weights)
	}
	var best topk.Heap
	best.Reset(k)
	columns, _ := queries.Row(query)
	for p, w := range x.docs.scoring.appendQuery(nil, queries.rows(), query) {
		if part := w * (x.docs.At(document, columns[p]) / divisor); part != 0 {
			best.Push(columns[p], part)
		}
	}
	return x.docs.named(best.Sorted()), nil
}
