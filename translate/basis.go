package translate

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// basis is the reference set of one language: R = rows·W, where the diagonal
// matrix W holds the weights of the terms.
type basis struct {
	rows    csr.Matrix // values are exact in float32, as they are saved
	weights []float64
	// index holds R·W, so that a document need not be weighted to meet it.
	index *linalg.Inverted[float32]
}

// rarity returns √ln((N+1)/df) for each term of N documents, and 0 for a term
// that none has. The root halves the misses: the ridge solution discounts
// common terms too, and a full idf on top of that leaves only the rare ones.
func rarity(docs csr.Matrix) []float64 {
	weights := make([]float64, docs.Cols)
	for _, j := range docs.Idx[docs.Ptr[0]:docs.Ptr[docs.Rows]] {
		weights[j]++
	}
	for j, df := range weights {
		if df > 0 {
			weights[j] = math.Sqrt(math.Log(float64(docs.Rows+1) / df))
		}
	}
	return weights
}

// fitBasis makes a basis of d rows from d documents or more. Each row is the
// sum of a run of documents. The sums are aligned as the documents are, and
// unlike a sample of the documents they keep all the vocabulary.
func fitBasis(ctx context.Context, docs csr.Matrix, weights []float64, d int) (*basis, error) {
	// At worst no two documents of a run share a term.
	cells := min(float64(docs.Len()), float64(d)*float64(docs.Cols))
	if err := memory.Charge(ctx, csr.CellBytes*cells, "the terms of %d reference documents", docs.Rows); err != nil {
		return nil, err
	}
	rows := csr.Matrix{Rows: d, Cols: docs.Cols, Ptr: make([]int, d+1)}
	idx, val := make([][]int, d), make([][]float64, d)
	start := func(i int) int { return int(int64(i) * int64(docs.Rows) / int64(d)) }
	newSum := func() *rowSum { return &rowSum{weights, make([]float64, docs.Cols), make([]uint64, docs.Cols/64+1)} }
	err := parallel.ForWith(ctx, d, newSum, func(sum *rowSum, i int) error {
		idx[i], val[i] = sum.of(docs.Slice(start(i), start(i+1)))
		rows.Ptr[i+1] = len(idx[i])
		scale := unitScale(idx[i], val[i], weights)
		for k, v := range val[i] {
			val[i][k] = float64(float32(v * scale))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	csr.Accumulate(rows.Ptr)
	rows.Idx, rows.Val = make([]int, rows.Len()), make([]float64, rows.Len())
	memory.Touch(rows.Idx)
	memory.Touch(rows.Val)
	for i := range d {
		copy(rows.Idx[rows.Ptr[i]:], idx[i])
		copy(rows.Val[rows.Ptr[i]:], val[i])
	}
	b := &basis{rows: rows, weights: weights}
	return b, b.prepare(ctx)
}

// rowSum adds up sparse rows. Between calls, total and used are zero.
type rowSum struct {
	weights []float64
	total   []float64
	used    []uint64 // a bit for each column, which gives their order without sorting
}

// of returns a multiple of the sum of the rows, each scaled to a weighted length
// of 1. The caller may change val.
func (s *rowSum) of(rows csr.Matrix) (idx []int, val []float64) {
	if rows.Rows == 1 {
		idx, val = rows.Row(0)
		return idx, slices.Clone(val)
	}
	for i := range rows.Rows {
		columns, values := rows.Row(i)
		scale := unitScale(columns, values, s.weights)
		for k, j := range columns {
			s.total[j] += scale * values[k]
			s.used[j/64] |= 1 << uint(j%64)
		}
	}
	most := min(rows.Len(), rows.Cols)
	idx, val = make([]int, 0, most), make([]float64, 0, most)
	for w, word := range s.used {
		for ; word != 0; word &= word - 1 {
			j := 64*w + bits.TrailingZeros64(word)
			idx, val = append(idx, j), append(val, s.total[j])
			s.total[j] = 0
		}
	}
	clear(s.used)
	return idx, val
}

// unitScale returns the factor that gives a row a weighted length of 1, or 0
// if there is none.
func unitScale(idx []int, val, weights []float64) float64 {
	var squares float64
	for k, j := range idx {
		v := val[k] * weights[j]
		squares += v * v
	}
	return inverseRoot(squares)
}

// inverseRoot turns a squared length into the factor that scales it to 1, and
// leaves a zero vector zero.
func inverseRoot(squares float64) float64 {
	if squares <= 0 {
		return 0
	}
	return 1 / math.Sqrt(squares)
}

// prepare builds the index.
func (b *basis) prepare(ctx context.Context) (err error) {
	squares := floats.MulTo(make([]float64, len(b.weights)), b.weights, b.weights)
	b.index, err = linalg.InvertScaled[float32](ctx, b.rows, squares)
	return err
}

// block is a run of the rows of a product, while they are in the cache. Whoever
// is handed it may overwrite both matrices, which have the same shape.
type block struct {
	first       int // the number of its first row
	rows, spare linalg.Matrix[float32]
}

// similarities hands Rx to use, for each document x.
func (b *basis) similarities(ctx context.Context, docs csr.Matrix, use func(context.Context, block) error) error {
	const most = 384 // rows: enough for the products to run at full speed
	steps := parallel.CeilDiv(docs.Rows, most)
	ctx, err := parallel.LimitScratch(ctx, float64(2*4*min(most, docs.Rows)*b.rows.Rows), "a block of similarities")
	if err != nil || steps == 0 {
		return err
	}
	size := parallel.CeilDiv(docs.Rows, parallel.RoundUp(steps, parallel.Workers(ctx, steps))) // equal for all workers
	newScratch := func() linalg.Matrix[float32] { return linalg.NewMatrix[float32](2*size, b.rows.Rows) }
	each := within(ctx, steps)
	return parallel.BlocksWith(ctx, docs.Rows, size, newScratch, func(scratch linalg.Matrix[float32], lo, hi int) error {
		n := hi - lo
		if err := b.index.Inner(each, scratch.Slice(0, n), docs.Slice(lo, hi)); err != nil {
			return err
		}
		return use(each, block{lo, scratch.Slice(0, n), scratch.Slice(n, 2*n)})
	})
}

// within returns the context for each of n parallel steps, which may be
// parallel themselves if they are too few to occupy the workers.
func within(ctx context.Context, n int) context.Context {
	return parallel.Limit(ctx, parallel.Workers(ctx, math.MaxInt)/parallel.Workers(ctx, n))
}

// factorize returns the Cholesky factor of RRᵀ + I. The eigenvalues lie between
// 1 and the number of rows plus 1, so float32 is precise enough.
func (b *basis) factorize(ctx context.Context) (*linalg.Cholesky[float32], error) {
	const size = 128 // rows for one step
	d := b.rows.Rows
	gram, each := linalg.NewMatrix[float32](d, d), within(ctx, d/size)
	err := parallel.Blocks(ctx, d, size, func(from, to int) error {
		lo, hi := d-to, d-from // Only the lower triangle counts, and its long rows go first.
		if err := b.index.Inner(each, gram.Slice(lo, hi).Columns(0, hi), b.rows.Slice(lo, hi)); err != nil {
			return err
		}
		for i := lo; i < hi; i++ {
			gram.Row(i)[i]++
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return linalg.Factorize(ctx, gram)
}

// invert returns (RRᵀ + I)⁻¹.
func (b *basis) invert(ctx context.Context) (*linalg.Packed[float32], error) {
	d, lasting := b.rows.Rows, ctx
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	if err := memory.Charge(ctx, 2*4*float64(d)*float64(d), "a factorisation in %d dimensions", d); err != nil {
		return nil, err
	}
	factor, err := b.factorize(ctx)
	if err != nil {
		return nil, err
	}
	inverse := linalg.NewMatrix[float32](d, d)
	if err := factor.Inverse(ctx, inverse); err != nil {
		return nil, err
	}
	return linalg.Pack(lasting, inverse)
}
