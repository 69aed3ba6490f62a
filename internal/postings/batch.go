package postings

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

// Batch is queries for a [Matrix].
type Batch struct {
	// Rows give the queries' columns.
	Rows csr.Matrix
	// AppendWeights appends the weights of query i.
	AppendWeights func(dst []float64, i int) []float64
	// OwnRows says that the queries are the matrix's rows. None matches itself.
	OwnRows bool
	// K is the most matches that a query has.
	K int
	// Found is called with the matches of query i, from several goroutines at
	// once. It must copy them.
	Found func(i int, best []topk.Item)
}

// Search answers the queries, and charges for their matches. With none, it only
// builds the index.
func (m *Matrix) Search(ctx context.Context, b Batch) error {
	if err := m.chargeMatches(ctx, b); err != nil {
		return err
	}
	sample := b.Rows
	if sample.Rows == 0 {
		sample = m.rows
	}
	r := run{Matrix: m, Batch: b}
	size, scratchBytes, err := r.prepare(ctx, m.productPays(sample))
	if err != nil {
		return err
	}
	if b.Rows.Rows > size {
		if ctx, err = parallel.LimitScratch(ctx, scratchBytes, "a search"); err != nil {
			return err
		}
	}
	alone := parallel.Limit(ctx, 1)
	return parallel.BlocksWith(ctx, b.Rows.Rows, size, func() *bases { return new(bases) },
		func(bases *bases, lo, hi int) error { return r.search(alone, bases, lo, hi) })
}

func (m *Matrix) chargeMatches(ctx context.Context, b Batch) error {
	const matchBytes, manyMatches = 16, 1 << 20
	k := min(b.K, m.rows.Rows)
	most := float64(k) * float64(b.Rows.Rows)
	if most > manyMatches { // A query has no more matches than its terms have postings.
		df, err := frequencies(ctx, m.rows, 1)
		if err != nil {
			return err
		}
		most = 0
		err = eachRow(ctx, b.Rows, func(_ int, columns []int, _ []float64) {
			postings := 0.0
			for _, j := range columns {
				postings += float64(df[j])
			}
			most += min(float64(k), postings)
		})
		if err != nil {
			return err
		}
	}
	return memory.Charge(ctx, matchBytes*most, "%d matches for each of %d queries", k, b.Rows.Rows)
}

// run is one call's search of a matrix.
type run struct {
	*Matrix
	Batch
	inverted *inverted // nil to score every row
	product  *product  // nil unless it pays
}

// prepare builds what the search needs. It returns how many queries to take at a
// time, and the memory that a worker then takes.
func (r *run) prepare(ctx context.Context, multiply bool) (size int, scratchBytes float64, err error) {
	const (
		sparseBatch          = 16
		tileRows, denseBatch = 6, 96   // of a product: the least, and enough for full speed
		mostBases            = 1 << 22 // in a batch
		scansPerIndex        = 16      // queries that can score every row in the time that building takes
	)
	scratchBytes = 8 * float64(r.rows.Cols)
	if n := r.Rows.Rows; !multiply && n > 0 && !r.whole.Pays(n, scansPerIndex) {
		return sparseBatch, scratchBytes, nil
	}
	if !multiply {
		r.inverted, err = r.whole.Get(ctx, func() (*inverted, error) { return r.invert(ctx, r.rows) })
		return sparseBatch, scratchBytes, err
	}
	r.product, err = r.split.Get(ctx, func() (*product, error) { return r.newProduct(ctx) })
	if err != nil {
		return 0, 0, err
	}
	r.inverted = r.product.inverted
	size = max(tileRows, min(denseBatch, mostBases/r.rows.Rows/tileRows*tileRows))
	return size, scratchBytes + 4*float64(size)*float64(r.rows.Rows), nil
}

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
}

// rowQuery is a query, divided by 2 to the power of its exponent.
type rowQuery struct {
	Query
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
	s, n := rowSearchers.Get().(*rowSearcher), hi-lo
	if len(s.byColumn) < r.rows.Cols {
		if s.byColumn, err = memory.Make[float64](ctx, r.rows.Cols, "a query"); err != nil {
			return err
		}
	}
	if r.product != nil && b.queries.Rows < n {
		*b = bases{linalg.NewFixed(n, r.product.width), linalg.NewMatrix[float32](n, r.rows.Rows)}
	}
	s.queries = memory.Resized(s.queries, n)
	for i := range s.queries {
		q := &s.queries[i]
		r.read(q, lo+i)
		if r.product != nil {
			sum := r.product.setRow(b.queries.Row(i), q.columns, q.weights, 1, q.addTerm)
			q.Base, q.BaseError = b.scores.Row(i), r.product.errorBound(sum)
			continue
		}
		for k, j := range q.columns {
			q.addTerm(j, q.weights[k])
		}
	}
	if r.product != nil {
		err = r.product.packed.Mul(ctx, b.scores.Slice(0, n), b.queries.Slice(0, n))
	}
	for i := 0; i < n && err == nil; i++ {
		err = r.answer(ctx, s, &s.queries[i], lo+i)
	}
	if err == nil {
		rowSearchers.Put(s)
	}
	return err
}

// read sets q to query i, with no terms yet.
func (r *run) read(q *rowQuery, i int) {
	q.columns, _ = r.Rows.Row(i)
	q.weights, q.exponent = r.AppendWeights(q.weights[:0], i), 0
	q.Query = Query{Terms: q.Terms[:0], Loose: r.inverted != nil && r.inverted.loose, Most: 1}
	if !r.cosine {
		q.exponent = exponentOf(csr.Norm(q.weights))
		for k, w := range q.weights {
			q.weights[k] = math.Ldexp(w, -q.exponent)
		}
	}
}

func (m *Matrix) score(i int, query []float64) float64 {
	score := m.rows.RowDot(i, query) / m.divisors[i]
	const noise = 1e-14 // what rounding leaves of products that cancel
	switch {
	case !m.cosine:
		return score
	case m.signed && score < noise:
		return 0
	}
	return min(score, 1) // Rounding may pass it.
}

func (r *run) answer(ctx context.Context, s *rowSearcher, q *rowQuery, i int) error {
	if len(q.columns) == 0 {
		r.Found(i, nil)
		return nil
	}
	query, k := q.Query, r.K
	query.Score = func(row int) float64 { return r.score(row, s.byColumn) }
	if r.OwnRows && q.Base != nil {
		q.Base[i] = float32(math.Inf(-1)) // which spares a long row its exact score
	} else if r.OwnRows {
		k++
	}
	for p, j := range q.columns {
		s.byColumn[j] = q.weights[p]
	}
	best, err := r.best(ctx, &s.Searcher, query, k)
	for _, j := range q.columns {
		s.byColumn[j] = 0
	}
	if r.OwnRows {
		best = slices.DeleteFunc(best, func(item topk.Item) bool { return item.Index == i })
	}
	for p := range best {
		score := math.Ldexp(best[p].Score, q.exponent+r.exponent)
		best[p].Score = max(math.SmallestNonzeroFloat64, min(score, math.MaxFloat64))
	}
	r.Found(i, best[:min(r.K, len(best))])
	q.columns, q.Base = nil, nil // An idle searcher keeps no matrix alive.
	return err
}

// best returns the k best rows, best first. The slice is the searcher's own.
func (r *run) best(ctx context.Context, s *Searcher, q Query, k int) ([]topk.Item, error) {
	if r.inverted != nil {
		return s.Search(ctx, r.inverted.parts, q, k)
	}
	s.best.Reset(k)
	err := eachRow(ctx, r.rows, func(i int, _ []int, _ []float64) {
		if score := q.Score(i); score > 0 {
			s.best.Push(i, score)
		}
	})
	return s.best.Sorted(), err
}
