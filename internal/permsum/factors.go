package permsum

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Factors stands for the off-diagonal cells of X·Xᵀ, for a sparse X with fewer
// than 2³¹ entries. It keeps X by rows and by columns, without the columns of
// fewer than two entries, which reach only the diagonal.
type Factors struct {
	// Row i is quads[rowPtr[i]:rowPtr[i+1]], and is never empty.
	rowPtr []int32
	quads  []quad
	// Column j has the entries [columnPtr[j], columnPtr[j+1]).
	columnPtr, row []int32
	weight         []float64
	// blocks holds the first column of each run that makes one parallel step,
	// and the end of the last.
	blocks []int
}

// quad is four entries of a row, so that a row is one short run of memory.
// Zeros in four columns beyond the last fill it up.
type quad struct {
	columns [4]int32
	values  [4]float64
}

func (f *Factors) cols() int { return len(f.columnPtr) - 1 }

// NewFactors prepares x. It takes 24 bytes for each entry and 52 for each row.
func NewFactors(ctx context.Context, x csr.Matrix) (*Factors, error) {
	if x.Len() >= math.MaxInt32 {
		return nil, fmt.Errorf("%w: %d weights, and the limit is 2³¹", memory.ErrTooLarge, x.Len())
	}
	if err := memory.Charge(ctx, 24*float64(x.Len())+52*float64(x.Rows), "the test of %d rows", x.Rows); err != nil {
		return nil, err
	}
	number, columnPtr := sharedColumns(x)
	cols := int32(len(columnPtr) - 1)
	entries := int(columnPtr[cols])
	f := &Factors{
		rowPtr: make([]int32, x.Rows+1), quads: make([]quad, entries/4+x.Rows)[:0],
		columnPtr: columnPtr, row: make([]int32, entries), weight: make([]float64, entries), blocks: []int{0},
	}
	blank, next := quad{columns: [4]int32{cols, cols + 1, cols + 2, cols + 3}}, slices.Clone(columnPtr)
	for i := range x.Rows {
		if i%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		f.quads = append(f.quads, blank)
		idx, val := x.Row(i)
		lane := 0
		for k, j := range idx {
			column := number[j]
			if column < 0 {
				continue
			}
			if lane == len(blank.columns) {
				f.quads, lane = append(f.quads, blank), 0
			}
			q := &f.quads[len(f.quads)-1]
			q.columns[lane], q.values[lane] = column, val[k]
			f.row[next[column]], f.weight[next[column]] = int32(i), val[k]
			next[column]++
			lane++
		}
		f.rowPtr[i+1] = int32(len(f.quads))
	}
	const blockEntries = 4096
	for j := range f.cols() {
		if start := f.blocks[len(f.blocks)-1]; j == f.cols()-1 || columnPtr[j+1]-columnPtr[start] >= blockEntries {
			f.blocks = append(f.blocks, j+1)
		}
	}
	return f, nil
}

// sharedColumns numbers the columns with two or more entries, fullest first so
// that the busiest sums share cache lines, and gives the others -1. It also
// returns where the entries of each numbered column start.
func sharedColumns(x csr.Matrix) (number, ptr []int32) {
	counts := make([]int32, x.Cols)
	for _, j := range x.Idx[x.Ptr[0]:x.Ptr[x.Rows]] {
		counts[j]++
	}
	number = make([]int32, x.Cols)
	var shared []int32
	for j, count := range counts {
		number[j] = -1
		if count > 1 {
			shared = append(shared, int32(j))
		}
	}
	slices.SortFunc(shared, func(a, b int32) int { return int(cmp.Or(counts[b]-counts[a], a-b)) })
	ptr = make([]int32, len(shared)+1)
	for k, j := range shared {
		number[j], ptr[k+1] = int32(k), ptr[k]+counts[j]
	}
	return number, ptr
}

// FactoredSums sets sums[k], for each permutation π, to
//
//	Σ (X·Xᵀ)[π(i)][π(j)]·(Y·Yᵀ)[i][j] over i < j
//
// For each column of Y it adds up the rows of X that the column's entries
// weight, and takes the inner product of each with the total before it. The
// time is Σ nnz(X[π(i)])·nnz(Y[i]).
func FactoredSums(ctx context.Context, sums []float64, x, y *Factors, perms Permutations) error {
	blocks := len(y.blocks) - 1
	parts := make([]float64, len(sums)*blocks)
	newAdder := func() *rowAdder { return &rowAdder{x: x, total: make([]float64, x.cols()+4)} }
	err := parallel.ForWith(ctx, len(parts), newAdder, func(a *rowAdder, step int) error {
		order, _ := perms.At(step / blocks)
		ptr := y.columnPtr[y.blocks[step%blocks] : y.blocks[step%blocks+1]+1]
		first, end := ptr[0], ptr[len(ptr)-1]
		visits := a.locate(y.row[first:end], y.weight[first:end], order)
		for j := range len(ptr) - 1 {
			parts[step] += a.column(ctx, visits[ptr[j]-first:ptr[j+1]-first])
		}
		return ctx.Err()
	})
	clear(sums)
	for step, part := range parts {
		sums[step/blocks] += part
	}
	return err
}

// rowAdder is one worker's state for [FactoredSums].
type rowAdder struct {
	x      *Factors
	total  []float64 // zero between columns
	visits []visit
}

// visit is a row of X, as a span of quads, and its weight.
type visit struct {
	lo, hi int32
	weight float64
}

// lookAhead is how many visits before its use a row is fetched.
const lookAhead = 16

// locate finds the rows of a whole block, so that they can be fetched early.
func (a *rowAdder) locate(rows []int32, weights []float64, order []int32) []visit {
	a.visits = slices.Grow(a.visits[:0], len(rows)+lookAhead)
	visits, ptr := a.visits[:len(rows)], a.x.rowPtr
	for k, row := range rows {
		i := order[row]
		visits[k] = visit{ptr[i], ptr[i+1], weights[k]}
	}
	return visits
}

// column returns the sum for the visits of one column, unless ctx ends.
func (a *rowAdder) column(ctx context.Context, visits []visit) (sum float64) {
	add, erase := addRowsGo, clearRowsGo
	if active != portable {
		add, erase = addRowsVectors, clearRowsVectors
	}
	// The mean length of a row says how much work the visits are.
	quads := len(a.x.quads) / (len(a.x.rowPtr) - 1)
	const quadsPerCheck, cellsClearedPerQuad = 1 << 18, 32
	for rest, size := visits, 1+quadsPerCheck/quads; len(rest) > 0 && ctx.Err() == nil; rest = rest[size:] {
		size = min(size, len(rest))
		sum += add(a.total, a.x.quads, rest[:size])
	}
	if len(visits) > len(a.total)/(cellsClearedPerQuad*quads) {
		clear(a.total)
	} else {
		erase(a.total, a.x.quads, visits)
	}
	return sum
}

// addRowsGo adds each weighted row to total, and returns the sum of their inner
// products with total as it was before them.
func addRowsGo(total []float64, quads []quad, visits []visit) (sum float64) {
	for at, v := range visits {
		if at%lookAhead == 0 {
			fetch(quads, visits[at:min(len(visits), at+lookAhead)])
		}
		row := quads[v.lo:v.hi]
		for k := range row {
			q := &row[k]
			add := func(lane int) float64 {
				cell, scaled := &total[q.columns[lane]], v.weight*q.values[lane]
				before := *cell
				*cell = before + scaled
				return before * scaled
			}
			sum += (add(0) + add(1)) + (add(2) + add(3))
		}
	}
	return sum
}

// fetch reads from several rows at once, so that their cache misses overlap.
//
//go:noinline
func fetch(quads []quad, visits []visit) (bits int32) {
	for _, v := range visits {
		for k := range int32(8) {
			bits |= quads[min(v.lo+k, v.hi-1)].columns[0]
		}
	}
	return bits
}

func clearRowsGo(total []float64, quads []quad, visits []visit) {
	for _, v := range visits {
		row := quads[v.lo:v.hi]
		for k := range row {
			c := &row[k].columns
			total[c[0]], total[c[1]], total[c[2]], total[c[3]] = 0, 0, 0, 0
		}
	}
}
