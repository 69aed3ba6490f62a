package vsm

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// posting is a document's number in its low bits, and a term's weight there in
// the rest, as a count of steps. That is a quarter of the matrix's size, and it
// serves only to pick candidates: their scores come from the matrix.
type posting int32

const postingBytes = 4

// maxIndexed leaves a posting some bits for its weight.
const maxIndexed = 1<<28 - 1

// postings lists, for each term, the documents that hold it. The weights are
// scaled so that no document is longer than 1.
type postings struct {
	lists        [][]posting // by column
	df           []int32     // by column
	documentBits int
	step         float64

	// A common term has instead a row with a weight for every document, which
	// vector instructions add up faster than they could follow a list.
	rowOf  []int32 // by column; unknown for a term with a list
	common linalg.Matrix[float32]

	divisors []float64 // of each document
	signed   bool      // some weight is negative
}

// commonShare is the inverse of the share of documents that a common term is in.
const commonShare = 8

func newPostings(ctx context.Context, docs *Matrix) (*postings, error) {
	rows := *docs.rows()
	const columnBytes = 40 // its list, its count, its row and a searcher's scratch
	if err := memory.Charge(ctx, 8*float64(rows.Len())+columnBytes*float64(rows.Cols), "an index of %d documents", rows.Rows); err != nil {
		return nil, err
	}
	if rows.Rows > maxIndexed {
		return nil, fmt.Errorf("%w: an index of %d documents, where the most is %d", ErrTooLarge, rows.Rows, maxIndexed)
	}
	ctx = parallel.Limit(ctx, parallel.Workers(ctx, rows.Len()/stride))
	p := &postings{lists: make([][]posting, rows.Cols), rowOf: make([]int32, rows.Cols), divisors: make([]float64, rows.Rows)}
	df := memory.Zeros[int32](rows.Cols)
	var longest float64
	err := parallel.For(ctx, 2, func(task int) (err error) {
		if task == 0 {
			longest, err = p.measure(ctx, docs)
			return err
		}
		return eachRow(ctx, rows, func(_ int, columns []int, _ []float64) {
			for _, j := range columns {
				df[j]++
			}
		})
	})
	if err != nil {
		return nil, err
	}

	// Each goroutine will fill its own run of columns, of about equal weight.
	parts := parallel.Workers(ctx, rows.Cols)
	bounds, passed, common := []int{0}, 0, 0
	p.df = slices.Clone(df)
	for j, n := range df {
		if passed += int(n); len(bounds) < parts && passed > rows.Len()/parts*len(bounds) {
			bounds = append(bounds, j)
		}
		p.rowOf[j] = unknown
		if int(n) > rows.Rows/commonShare {
			p.rowOf[j], df[j] = int32(common), 0
			common++
		}
	}
	bounds = append(bounds, rows.Cols)
	p.common = linalg.NewMatrix[float32](common, rows.Rows)
	return p, parallel.For(ctx, len(bounds)-1, func(part int) error {
		lo, hi := bounds[part], bounds[part+1]
		if err := p.reserve(ctx, df, lo, hi, min((8<<20)/postingBytes, rows.Len()/parts+1)); err != nil {
			return err
		}
		return eachRow(ctx, rows, func(i int, columns []int, weights []float64) {
			from, _ := slices.BinarySearch(columns, lo)
			to, _ := slices.BinarySearch(columns, hi)
			p.add(i, columns[from:to], weights[from:to], p.divisors[i]*longest)
		})
	})
}

// reserve makes room for columns [lo, hi). Short lists share slabs.
func (p *postings) reserve(ctx context.Context, lengths []int32, lo, hi, slabSize int) error {
	var slab []posting
	for j := lo; j < hi; j++ {
		n := int(lengths[j])
		if (n > len(slab) || p.rowOf[j] != unknown) && ctx.Err() != nil {
			return ctx.Err()
		}
		if row := p.rowOf[j]; row != unknown {
			clear(p.common.Row(int(row)))
		} else if n > len(slab) {
			slab = make([]posting, max(n, slabSize))
		}
		p.lists[j], slab = slab[:0:n], slab[n:]
	}
	return nil
}

func eachRow(ctx context.Context, rows csr.Matrix, visit func(i int, columns []int, weights []float64)) error {
	for i := range rows.Rows {
		if i%256 == 255 && ctx.Err() != nil {
			return ctx.Err()
		}
		columns, weights := rows.Row(i)
		visit(i, columns, weights)
	}
	return nil
}

// measure sets the divisors and the step, and returns the greatest length that
// the divisors leave a document, or 1.
func (p *postings) measure(ctx context.Context, docs *Matrix) (float64, error) {
	longest, greatest := 1.0, 1.0
	if docs.scoring != scoreCosine {
		greatest = math.SmallestNonzeroFloat32
	}
	err := eachRow(ctx, *docs.rows(), func(i int, _ []int, weights []float64) {
		p.divisors[i], p.signed = docs.scoring.divisor(weights), p.signed || hasNegative(weights)
		if docs.scoring != scoreCosine && len(weights) > 0 {
			longest, greatest = max(longest, csr.Norm(weights)), max(greatest, slices.Max(weights), -slices.Min(weights))
		}
	})
	p.documentBits = bits.Len(uint(docs.rows().Rows))
	steps := 1<<(31-p.documentBits) - 2 // One is spare, for rounding up.
	p.step = greatest / longest / float64(steps)
	return longest, err
}

func hasNegative(x []float64) bool {
	return slices.ContainsFunc(x, func(v float64) bool { return v < 0 })
}

// add stores some of a document's weights. They are rounded up, so that none
// that is positive is lost.
func (p *postings) add(document int, columns []int, weights []float64, divisor float64) {
	for k, j := range columns {
		if weight, row := weights[k]/divisor, p.rowOf[j]; row != unknown {
			p.common.Data[int(row)*p.common.Stride+document] = float32(weight)
		} else {
			p.lists[j] = append(p.lists[j], posting(math.Ceil(weight/p.step))<<p.documentBits|posting(document))
		}
	}
}

// spread adds a term's weights, times w, to the scores of its list's documents.
func (p *postings) spread(scores []float32, column int, w float64) {
	unit, shift, mask := float32(w*p.step), p.documentBits&31, p.mask()
	for _, posting := range p.lists[column] {
		scores[posting&mask] += unit * float32(posting>>shift)
	}
}

// mask selects a posting's document.
func (p *postings) mask() posting { return 1<<p.documentBits - 1 }

// checkResult refuses a search whose matches might not fit in memory.
func (p *postings) checkResult(ctx context.Context, queries csr.Matrix, k int) error {
	const matchBytes = 16
	k = min(k, len(p.divisors))
	if memory.Fits(ctx, matchBytes*float64(queries.Rows)*float64(k)) {
		return nil
	}
	var most float64
	for i := range queries.Rows {
		columns, _ := queries.Row(i)
		most += float64(min(int64(k), p.count(columns)))
	}
	return memory.Charge(ctx, matchBytes*most, "%d matches for each of %d queries", k, queries.Rows)
}

// count returns how many weights the given terms have between them.
func (p *postings) count(columns []int) (n int64) {
	for _, j := range columns {
		n += int64(p.df[j])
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
