package vsm

import (
	"context"
	"slices"

	"github.com/lexspace/lexspace/internal/kernel"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// posting is a term's weight in one document. Single precision halves the
// index; it only picks candidates, whose scores come from the matrix.
type posting struct {
	document int32
	weight   float32
}

// postings lists, for each term, the documents that hold it. The weights are
// scaled so that no document is longer than 1.
type postings struct {
	starts []int
	all    []posting
	// A common term has instead a row with a weight for every document, which
	// vector instructions add up faster than they could follow a list.
	rowOf  []int32 // by column; unknown for a term with a list
	common kernel.Matrix[float32]

	divisors []float64 // of each document
	signed   bool      // some weight is negative
}

// commonShare is the inverse of the share of documents that a common term is in.
const commonShare = 8

func (p *postings) of(column int) []posting { return p.all[p.starts[column]:p.starts[column+1]] }

func newPostings(ctx context.Context, docs *Matrix) (*postings, error) {
	rows := docs.rows
	if err := memory.Check(12*float64(rows.Len())+32*float64(rows.Cols), "an index of %d documents", rows.Rows); err != nil {
		return nil, err
	}
	p := &postings{starts: make([]int, rows.Cols+2), rowOf: make([]int32, rows.Cols), divisors: make([]float64, rows.Rows)}
	longest, err := p.measure(ctx, docs)
	if err != nil {
		return nil, err
	}

	// Each goroutine will fill its own run of columns, of about equal weight.
	parts := parallel.Workers(ctx, rows.Len()/stride)
	bounds, passed, common := []int{0}, 0, 0
	for j := range p.rowOf {
		df := &p.starts[j+2]
		if passed += *df; len(bounds) < parts && passed > rows.Len()/parts*len(bounds) {
			bounds = append(bounds, j)
		}
		if p.rowOf[j] = unknown; *df > rows.Rows/commonShare {
			p.rowOf[j], *df = int32(common), 0
			common++
		}
	}
	bounds = append(bounds, rows.Cols)
	accumulate(p.starts)
	p.all, p.common = make([]posting, p.starts[rows.Cols+1]), kernel.NewMatrix[float32](common, rows.Rows)
	return p, parallel.For(ctx, len(bounds)-1, func(part int) error {
		return p.fill(ctx, rows, bounds[part], bounds[part+1], longest)
	})
}

// measure counts each column's documents into starts[j+2], sets the divisors,
// and returns the greatest length that they leave a document, or 1.
func (p *postings) measure(ctx context.Context, docs *Matrix) (float64, error) {
	longest := 1.0
	err := parallel.For(parallel.Limit(ctx, parallel.Workers(ctx, docs.rows.Len()/stride)), 2, func(task int) error {
		for i := range docs.rows.Rows {
			if i%256 == 255 && ctx.Err() != nil {
				return ctx.Err()
			}
			columns, weights := docs.Row(i)
			if task == 0 {
				for _, j := range columns {
					p.starts[j+2]++
				}
				continue
			}
			if p.divisors[i] = docs.scoring.divisor(weights); docs.scoring != scoreCosine {
				longest = max(longest, kernel.Norm(weights))
			}
			p.signed = p.signed || hasNegative(weights)
		}
		return nil
	})
	return longest, err
}

func hasNegative(x []float64) bool {
	return slices.ContainsFunc(x, func(v float64) bool { return v < 0 })
}

// fill stores columns [lo, hi), with starts[j+1] as the cursor of list j.
func (p *postings) fill(ctx context.Context, rows kernel.Sparse, lo, hi int, longest float64) error {
	for i := range rows.Rows {
		if i%256 == 255 && ctx.Err() != nil {
			return ctx.Err()
		}
		columns, weights := rows.Row(i)
		divisor := p.divisors[i] * longest
		k, _ := slices.BinarySearch(columns, lo)
		for ; k < len(columns) && columns[k] < hi; k++ {
			j, weight := columns[k], float32(weights[k]/divisor)
			if row := p.rowOf[j]; row != unknown {
				p.common.Data[int(row)*p.common.Stride+i] = weight
			} else {
				p.all[p.starts[j+1]] = posting{int32(i), weight}
				p.starts[j+1]++
			}
		}
	}
	return nil
}

// checkResult refuses a search whose matches might not fit in memory.
func (p *postings) checkResult(queries kernel.Sparse, k int) error {
	const matchBytes = 16
	k = min(k, len(p.divisors))
	if memory.Fits(matchBytes * float64(queries.Rows) * float64(k)) {
		return nil
	}
	var most float64
	for i := range queries.Rows {
		columns, _ := queries.Row(i)
		most += float64(min(int64(k), p.count(columns)))
	}
	return memory.Check(matchBytes*most, "%d matches for each of %d queries", k, queries.Rows)
}

// count returns how many weights the given terms have between them.
func (p *postings) count(columns []int) (n int64) {
	for _, j := range columns {
		if n += int64(len(p.of(j))); p.rowOf[j] != unknown {
			n += int64(p.common.Cols)
		}
	}
	return n
}

// batchSize returns how many of a batch of queries to score together: enough
// to pay for a dense product, if their rough scores fit in cache or that
// product is long.
func (p *postings) batchSize() int {
	scores := max(1<<18, p.common.Rows<<12)
	return max(1, min(96, scores/(1+p.common.Cols)))
}
