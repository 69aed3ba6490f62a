package postings

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Matrix searches the rows of a sparse matrix, whose weights may be of any sign
// and scale. It is safe for concurrent use.
//
// Rows and queries are scaled to a length of 1 or less, by powers of two, which
// change no digit. A column has one term for its positive weights and another for
// its negative ones, so that a sum holds only the products that raise a score.
type Matrix struct {
	rows     csr.Matrix
	cosine   bool
	divisors []float64 // of each row; nil in a [Scan]
	exponent int       // of the power of two in the divisors
	signed   bool
	common   []int // the columns that most queries of a dense matrix would have

	// Each is built when a search first needs it: see [Matrix.productPays].
	whole parallel.Lazy[inverted]
	split parallel.Lazy[product]
}

// NewMatrix returns the index of the rows, which it keeps. With cosine, each is
// divided by its length, and queries must have length 1.
func NewMatrix(ctx context.Context, rows csr.Matrix, cosine bool) (*Matrix, error) {
	divisors, err := memory.Make[float64](ctx, rows.Rows, "an index")
	if err != nil {
		return nil, err
	}
	m := &Matrix{rows: rows, cosine: cosine, divisors: divisors}
	var mu sync.Mutex
	var longest float64
	err = parallel.Blocks(ctx, rows.Rows, rowsPerStep, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			_, weights := rows.Row(i)
			divisors[i] = lengthOf(weights)
		}
		length, signed := slices.Max(divisors[lo:hi]), hasNegative(rows.Val[rows.Ptr[lo]:rows.Ptr[hi]])
		mu.Lock()
		defer mu.Unlock()
		longest, m.signed = max(longest, length), m.signed || signed
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !cosine {
		if overflows(longest) {
			return nil, errOverflow
		}
		m.exponent = exponentOf(longest)
		divisor := math.Ldexp(1, m.exponent)
		for i := range divisors {
			divisors[i] = divisor
		}
	}
	m.common, err = commonColumns(ctx, rows)
	return m, err
}

var errOverflow = errors.New("a document's weights are so large that its scores would overflow")

// overflows reports whether no power of two is as great as a length.
func overflows(length float64) bool { return length > 0x1p1023 }

// lengthOf returns a row's length, which is never zero.
func lengthOf(weights []float64) float64 { return max(csr.Norm(weights), math.SmallestNonzeroFloat64) }

// exponentOf returns the least e for which a length, but for its rounding, is at
// most 2ᵉ.
func exponentOf(length float64) int {
	if math.IsInf(length, 0) {
		return 1024 + 16 // The length of 2³² weights of 2¹⁰²⁴.
	}
	_, e := math.Frexp(length * (1 - 1e-9))
	return e
}

func hasNegative(x []float64) bool {
	return slices.ContainsFunc(x, func(v float64) bool { return v < 0 })
}

// rowsPerStep is how many rows a loop takes between checks of its context.
const rowsPerStep = 64

func eachRow(ctx context.Context, rows csr.Matrix, visit func(i int, columns []int, weights []float64)) error {
	for i := range rows.Rows {
		if i%rowsPerStep == rowsPerStep-1 && ctx.Err() != nil {
			return ctx.Err()
		}
		columns, weights := rows.Row(i)
		visit(i, columns, weights)
	}
	return nil
}

// frequencies returns how many rows have each column, counting one row in every.
func frequencies(ctx context.Context, rows csr.Matrix, every int) ([]int32, error) {
	df, err := memory.Make[int32](ctx, rows.Cols, "the frequencies of the columns")
	if err != nil {
		return nil, err
	}
	memory.Touch(df)
	return df, eachRow(ctx, rows, func(i int, columns []int, _ []float64) {
		if i%every != 0 {
			return
		}
		for _, j := range columns {
			df[j]++
		}
	})
}

// signedTerm returns the term of a column for weights of one sign.
func signedTerm(column int, weight float64) uint32 {
	return uint32(column)<<1 | uint32(math.Float64bits(weight)>>63)
}

// inverted is the segments of some of a matrix's columns.
type inverted struct {
	parts []Part
	loose bool // some weight is negative, or was raised to MinWeight
}

// invert builds the segments of the matrix's rows, or of some of their columns.
func (m *Matrix) invert(ctx context.Context, rows csr.Matrix) (*inverted, error) {
	bounds, largest := []int{0}, 0
	for i := 1; i <= rows.Rows; i++ {
		first := bounds[len(bounds)-1]
		weights := rows.Ptr[i] - rows.Ptr[first]
		if IsFull(i-first, weights) || i == rows.Rows {
			bounds, largest = append(bounds, i), max(largest, weights)
		}
	}
	v := &inverted{parts: make([]Part, len(bounds)-1)}
	var mu sync.Mutex
	err := BuildEach(ctx, len(v.parts), largest, func(b *Builder, part int) (*Segment, error) {
		first, loose := bounds[part], false
		var terms []uint32
		var scaled []float32
		err := eachRow(ctx, rows.Slice(first, bounds[part+1]), func(i int, columns []int, weights []float64) {
			terms, scaled = terms[:0], scaled[:0]
			divisor := m.divisors[first+i]
			for k, j := range columns {
				if weights[k] == 0 {
					continue
				}
				w := weights[k] / divisor
				if w < MinWeight {
					w, loose = max(-w, MinWeight), true
				}
				terms, scaled = append(terms, signedTerm(j, weights[k])), append(scaled, float32(w))
			}
			b.Add(terms, scaled)
		})
		v.parts[part] = Part{Segment: b.Segment(), First: first}
		mu.Lock()
		defer mu.Unlock()
		v.loose = v.loose || loose
		return v.parts[part].Segment, err
	})
	return v, err
}
