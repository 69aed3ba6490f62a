package postings

import (
	"context"

	"github.com/lexspace/lexspace/internal/csr"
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
	if r.shortlistsPay() {
		if r.shortlists, err = r.newShortlists(ctx, size); err != nil {
			return err
		}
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
	inverted   *inverted   // nil in a [Scan]
	product    *product    // nil unless it pays
	shortlists *shortlists // likewise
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
