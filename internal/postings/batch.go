package postings

import (
	"context"
	"math"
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
	inverted *inverted
	product  *product // nil unless it pays
}

// prepare builds what the search needs. It returns how many queries to take at a
// time, and the memory that a worker then takes.
func (r *run) prepare(ctx context.Context, multiply bool) (size int, scratchBytes float64, err error) {
	const (
		sparseBatch          = 16
		tileRows, denseBatch = 6, 96   // of a product: the least, and enough for full speed
		mostBases            = 1 << 22 // in a batch
	)
	scratchBytes = 8 * float64(r.rows.Cols)
	if !multiply {
		r.inverted, err = r.whole.Get(ctx, func() (*inverted, error) { return r.invert(ctx, nil) })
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
	errors  []float64
}

// rowSearcher is one goroutine's scratch for searching any matrix.
type rowSearcher struct {
	Searcher
	weights  []float64
	terms    []Term
	byColumn []float64 // the query; zero between queries
}

// rowSearchers are shared among matrices, so that a small index keeps nothing as
// wide as its vocabulary.
var rowSearchers = sync.Pool{New: func() any { return new(rowSearcher) }}

// search answers queries [lo, hi).
func (r *run) search(ctx context.Context, b *bases, lo, hi int) error {
	s := rowSearchers.Get().(*rowSearcher)
	if len(s.byColumn) < r.rows.Cols {
		var err error
		if s.byColumn, err = memory.Make[float64](ctx, r.rows.Cols, "a query"); err != nil {
			return err
		}
	}
	if r.product != nil {
		if err := r.multiply(ctx, s, b, lo, hi); err != nil {
			return err
		}
	}
	q := Query{Score: func(i int) float64 { return r.score(i, s.byColumn) }}
	for i := lo; i < hi; i++ {
		if r.product != nil {
			q.Base, q.BaseError = b.scores.Row(i-lo), b.errors[i-lo]
		}
		if err := r.searchRow(ctx, s, q, i); err != nil {
			return err
		}
	}
	rowSearchers.Put(s)
	return nil
}

func (m *Matrix) score(i int, query []float64) float64 {
	score := m.rows.RowDot(i, query) / m.divisors[i]
	if m.cosine {
		return min(score, 1) // Rounding may pass it.
	}
	return score
}

// scaled returns query i, divided by 2 to the power of the exponent.
func (r *run) scaled(s *rowSearcher, i int) (columns []int, weights []float64, exponent int) {
	columns, _ = r.Rows.Row(i)
	s.weights = r.AppendWeights(s.weights[:0], i)
	if r.cosine {
		return columns, s.weights, 0
	}
	exponent = exponentOf(min(csr.Norm(s.weights), math.MaxFloat64))
	for k, w := range s.weights {
		s.weights[k] = math.Ldexp(w, -exponent)
	}
	return columns, s.weights, exponent
}

func (r *run) multiply(ctx context.Context, s *rowSearcher, b *bases, lo, hi int) error {
	n := hi - lo
	if b.queries.Rows < n {
		*b = bases{linalg.NewFixed(n, r.product.width), linalg.NewMatrix[float32](n, r.rows.Rows), make([]float64, n)}
	}
	for i := range n {
		columns, weights, _ := r.scaled(s, lo+i)
		b.errors[i] = r.product.errorBound(r.product.setRow(b.queries.Row(i), columns, weights, 1))
	}
	return r.product.packed.Mul(ctx, b.scores.Slice(0, n), b.queries.Slice(0, n))
}

func (r *run) searchRow(ctx context.Context, s *rowSearcher, q Query, i int) error {
	columns, weights, exponent := r.scaled(s, i)
	q.Terms, q.Loose, q.Most = s.terms[:0], r.inverted.loose, csr.Norm(weights)
	if q.Most == 0 {
		r.Found(i, nil)
		return nil
	}
	for k, j := range columns {
		s.byColumn[j] = weights[k]
		if weights[k] != 0 && (r.product == nil || !r.product.places.has(j)) {
			q.Terms = append(q.Terms, Term{signedTerm(j, weights[k]), math.Abs(weights[k])})
			q.Loose = q.Loose || weights[k] < 0
		}
	}
	s.terms = q.Terms
	best, err := s.Search(ctx, r.inverted.parts, q, r.K)
	for _, j := range columns {
		s.byColumn[j] = 0
	}
	if exponent += r.exponent; exponent != 0 {
		for p := range best {
			best[p].Score = max(math.SmallestNonzeroFloat64, min(math.Ldexp(best[p].Score, exponent), math.MaxFloat64))
		}
	}
	r.Found(i, best)
	return err
}
