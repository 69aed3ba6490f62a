package kernel

import (
	"cmp"
	"context"
	"math"
	"slices"
	"unsafe"

	"github.com/lexspace/lexspace/internal/parallel"
)

// Factors stands for the off-diagonal cells of X·Xᵀ, for a sparse X with fewer
// than 2³¹ entries. It keeps X by rows and by columns, without the columns of
// fewer than two entries, which reach only the diagonal.
type Factors struct {
	rows, columns entries
	// blocks holds the first column of each run that makes one parallel step,
	// and the end of the last.
	blocks []int
}

// entries is a sparse matrix in compressed rows, with each column next to its
// value so that a row is one short run of memory.
type entries struct {
	ptr   []int32
	words []uint32 // for each entry its column, then the two halves of its value
}

const entryWords = 3

func newEntries(ptr []int32) entries {
	count := entryWords * int(ptr[len(ptr)-1])
	return entries{ptr, unsafe.Slice((*uint32)(unsafe.Pointer(&allocate[float64](count/2 + 1)[0])), count)}
}

func (e entries) len() int { return len(e.ptr) - 1 }

// span returns the words of entries [lo, hi).
func (e entries) span(lo, hi int32) []uint32 {
	return e.words[entryWords*int(lo) : entryWords*int(hi)]
}

func (e entries) set(at int32, column int, value float64) {
	words, bits := e.span(at, at+1), math.Float64bits(value)
	words[0], words[1], words[2] = uint32(column), uint32(bits), uint32(bits>>32)
}

// entryValue returns the value of the first entry.
func entryValue(words []uint32) float64 {
	return math.Float64frombits(uint64(words[1]) | uint64(words[2])<<32)
}

// NewFactors prepares x. It takes 24 bytes for each entry.
func NewFactors(ctx context.Context, x Sparse) (*Factors, error) {
	number, columnPtr := sharedColumns(x)
	rowPtr := make([]int32, x.Rows+1)
	f := &Factors{columns: newEntries(columnPtr), blocks: []int{0}}
	f.rows = entries{rowPtr, newEntries(columnPtr).words}
	next, at := slices.Clone(columnPtr), int32(0)
	for i := range x.Rows {
		if i%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		idx, val := x.Row(i)
		for k, j := range idx {
			if j := number[j]; j >= 0 {
				f.rows.set(at, int(j), val[k])
				f.columns.set(next[j], i, val[k])
				at, next[j] = at+1, next[j]+1
			}
		}
		rowPtr[i+1] = at
	}
	const blockEntries = 8192
	for j := range f.columns.len() {
		if start := f.blocks[len(f.blocks)-1]; j == f.columns.len()-1 || columnPtr[j+1]-columnPtr[start] >= blockEntries {
			f.blocks = append(f.blocks, j+1)
		}
	}
	return f, nil
}

// sharedColumns numbers the columns with two or more entries, fullest first so
// that the busiest sums share cache lines, and gives the others -1. It also
// returns where the entries of each numbered column start.
func sharedColumns(x Sparse) (number, ptr []int32) {
	counts := make([]int32, x.Cols)
	for _, j := range x.Idx[x.Ptr[0]:x.Ptr[x.Rows]] {
		counts[j]++
	}
	number = make([]int32, x.Cols)
	var shared []int32
	for j, count := range counts {
		if number[j] = -1; count > 1 {
			shared = append(shared, int32(j))
		}
	}
	slices.SortFunc(shared, func(a, b int32) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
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
	err := parallel.ForWith(ctx, len(parts), func() *rowAdder { return &rowAdder{x: x.rows, total: make([]float64, x.columns.len())} },
		func(a *rowAdder, step int) error {
			order, _ := perms.At(step / blocks)
			ptr := y.columns.ptr[y.blocks[step%blocks] : y.blocks[step%blocks+1]+1]
			a.locate(y.columns.span(ptr[0], ptr[len(ptr)-1]), order)
			for j := range len(ptr) - 1 {
				sum, err := a.column(ctx, int(ptr[j]-ptr[0]), int(ptr[j+1]-ptr[0]))
				if err != nil {
					return err
				}
				parts[step] += sum
			}
			return nil
		})
	clear(sums)
	for step, part := range parts {
		sums[step/blocks] += part
	}
	return err
}

// rowAdder is one worker's state for [FactoredSums].
type rowAdder struct {
	x       entries
	total   []float64 // zero between columns
	visits  []visit
	untimed int // entries since the last look at the context
}

// visit is a row of X, as a span of entries, and its weight.
type visit struct {
	lo, hi int32
	weight float64
}

// locate finds the rows of a whole block first, so that they can be fetched
// ahead of their use.
func (a *rowAdder) locate(words []uint32, order []int32) {
	a.visits = a.visits[:0]
	for ; len(words) >= entryWords; words = words[entryWords:] {
		i := order[words[0]]
		a.visits = append(a.visits, visit{a.x.ptr[i], a.x.ptr[i+1], entryValue(words)})
	}
}

// column returns the sum for visits [lo, hi).
func (a *rowAdder) column(ctx context.Context, lo, hi int) (sum float64, err error) {
	const ahead = 6
	touched := 0
	for k := lo; k < hi; k++ {
		if k+ahead < len(a.visits) {
			prefetch(a.x.span(a.visits[k+ahead].lo, a.visits[k+ahead].hi))
		}
		v := a.visits[k]
		sum += v.weight * addRow(a.total, a.x.span(v.lo, v.hi), v.weight)
		touched += int(v.hi - v.lo)
		if a.untimed += int(v.hi - v.lo); a.untimed > 1<<22 {
			if a.untimed = 0; ctx.Err() != nil {
				return 0, ctx.Err()
			}
		}
	}
	if touched > len(a.total)/4 {
		clear(a.total)
		return sum, nil
	}
	for _, v := range a.visits[lo:hi] {
		clearRow(a.total, a.x.span(v.lo, v.hi))
	}
	return sum, nil
}

// addRow adds weight·row to total, and returns the inner product of the row
// with total as it was.
//
//go:noinline
func addRow(total []float64, row []uint32, weight float64) (dot float64) {
	for k := 0; k < len(row)-2; k += entryWords {
		cell, v := &total[row[k]], math.Float64frombits(uint64(row[k+1])|uint64(row[k+2])<<32)
		dot += *cell * v
		*cell += weight * v
	}
	return dot
}

//go:noinline
func clearRow(total []float64, row []uint32) {
	for k := 0; k < len(row); k += entryWords {
		total[row[k]] = 0
	}
}
