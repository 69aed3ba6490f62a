package vsm

import (
	"context"
	"fmt"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Pair is two documents, by their rows, and their cosine.
type Pair struct {
	A     int     `json:"a"`
	B     int     `json:"b"`
	Score float64 `json:"score"`
}

// Pairs returns every two documents whose cosine is at least the threshold,
// which is above 0 and at most 1. In each A < B, and they are in order of A and
// then of B. The score is the cosine whatever the index's scoring, and one that
// falls short only by rounding counts: a threshold of 1 finds the copies. A zero
// row is in no pair.
//
// The search is exact. With a high threshold it compares only documents that
// share one of their rarest terms, and is many times faster than [Cosine]; with a
// low one, or dense rows, it takes about as long. It needs 40 bytes for each
// pair found, so n copies of one text take 20·n², and no matrix of all pairs.
func (x *Index) Pairs(ctx context.Context, threshold float64) (pairs []Pair, err error) {
	defer fault.Prefix("vsm", &err)
	if x == nil {
		return nil, errNoIndex
	}
	return findPairs(ctx, x.docs, x.docs, threshold, true)
}

// PairsWith is [Index.Pairs] between two collections with one vocabulary: A is
// a document of the index, and B a row of others. Each call reads all the
// documents, so pass many rows at a time.
func (x *Index) PairsWith(ctx context.Context, others *Matrix, threshold float64) (pairs []Pair, err error) {
	defer fault.Prefix("vsm", &err)
	if x == nil {
		return nil, errNoIndex
	}
	return findPairs(ctx, x.docs, others, threshold, false)
}

// cosineRounding is how far below the threshold a computed cosine may be.
const cosineRounding = 1e-12

// join is a search for the rows of a that are close to each row of b.
type join struct {
	a, b      csr.Matrix
	within    bool // a is b, and only the rows before each are wanted
	threshold float64
}

// partners returns how many rows of a are compared with row i of b.
func (j *join) partners(i int) int {
	if j.within {
		return i
	}
	return j.a.Rows
}

// offer adds a row of a to the matches of the current row of b, if it is one.
func (j *join) offer(matches *csr.Builder, row int, cosine float64) {
	if cosine >= j.threshold-cosineRounding && cosine > 0 {
		matches.Add(row, max(j.threshold, min(cosine, 1)))
	}
}

func findPairs(ctx context.Context, a, b *Matrix, threshold float64, within bool) ([]Pair, error) {
	if err := sameSpace(a, b); err != nil {
		return nil, err
	}
	if !(threshold > 0 && threshold <= 1) {
		return nil, fmt.Errorf("the threshold is %v, want above 0 and at most 1", threshold)
	}
	ctx, budget := memory.Open(a.limit(ctx))
	defer budget.Close()
	j := &join{*a.rows(), *b.rows(), within, threshold}
	matches, err := j.matches(ctx)
	if err != nil {
		return nil, fault.At(err, "the pairs at %v", threshold)
	}
	pairs, err := memory.Make[Pair](ctx, matches.Len(), "the pairs")
	if err != nil {
		return nil, err
	}
	next := make([]int, j.a.Rows+1) // by row of a, the place of its next pair
	for _, row := range matches.Columns() {
		next[row+1]++
	}
	csr.Accumulate(next)
	for i := 0; i < matches.Rows && ctx.Err() == nil; i++ {
		rows, cosines := matches.Row(i)
		for k, row := range rows {
			pairs[next[row]] = Pair{row, i, cosines[k]}
			next[row]++
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return pairs, nil
}

// matches returns, for each row of b, the cosines of its matches in a.
func (j *join) matches(ctx context.Context) (csr.Matrix, error) {
	filter, err := newPrefixFilter(ctx, j)
	if err != nil {
		return csr.Matrix{}, err
	}
	if !filter.pays() {
		return j.compareAll(ctx)
	}
	ctx, err = parallel.LimitScratch(ctx, filter.proberBytes(), "the candidates")
	if err != nil {
		return csr.Matrix{}, err
	}
	return csr.Build(ctx, j.b.Rows, j.a.Rows, filter.newProber, func(p *prober, i int, matches *csr.Builder) error {
		p.verify(i, p.candidates(i), matches)
		return nil
	})
}

// compareAll computes every cosine, for a block of rows at a time.
func (j *join) compareAll(ctx context.Context) (csr.Matrix, error) {
	if err := memory.Charge(ctx, 8*float64(j.a.Len()+j.b.Len()), "the unit rows"); err != nil {
		return csr.Matrix{}, err
	}
	inverted, err := linalg.Invert[float64](ctx, j.a.Unit())
	if err != nil {
		return csr.Matrix{}, err
	}
	height := min(csr.BuildRows, j.b.Rows)
	ctx, err = parallel.LimitScratch(ctx, 8*float64(height)*float64(j.a.Rows), "a block of cosines")
	if err != nil {
		return csr.Matrix{}, err
	}
	unit, alone := j.b.Unit(), parallel.Limit(ctx, 1)
	newBlock := func() linalg.Dense { return linalg.NewDense(height, j.a.Rows) }
	return csr.Build(ctx, j.b.Rows, j.a.Rows, newBlock, func(block linalg.Dense, i int, matches *csr.Builder) error {
		if i%height == 0 {
			end := min(i+height, j.b.Rows)
			wanted := block.Slice(0, end-i).Columns(0, j.partners(end-1))
			if err := inverted.Inner(alone, wanted, unit.Slice(i, end)); err != nil {
				return err
			}
		}
		for row, cosine := range block.Row(i % height)[:j.partners(i)] {
			j.offer(matches, row, cosine)
		}
		return nil
	})
}
