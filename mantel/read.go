package mantel

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
	"github.com/lexspace/lexspace/vsm"
)

// maxObjects keeps the index of an object in 16 bits and that of a cell in 32.
const maxObjects = 1 << 16

func squareSize(name string, m mat.Matrix) (int, error) {
	if v := reflect.ValueOf(m); m == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return 0, fmt.Errorf("%s is nil", name)
	}
	if docs, ok := m.(*vsm.Matrix); ok && docs.Vocabulary() != nil {
		return 0, fmt.Errorf("%s holds documents and their terms, not distances: use TestCosine", name)
	}
	rows, cols := m.Dims()
	if rows != cols {
		return 0, fmt.Errorf("%s is %d×%d, want a square matrix with a row and a column for each object", name, rows, cols)
	}
	return rows, nil
}

// checkDense refuses a test that holds count n×n matrices, of which some must
// first be copied or computed, unless it fits in memory.
func (t *tester) checkDense(ctx context.Context, count, copied int) error {
	if t.n > maxObjects {
		return fmt.Errorf("%w: %d objects, and the limit for a full matrix is %d", ErrTooLarge, t.n, maxObjects)
	}
	// The figures are in units of n² bytes.
	need := 4 * copied
	switch t.opts.Method {
	case Spearman:
		need += 4*count + 5
	case Kendall:
		need += 8*count + 14
	}
	if t.count > 0 && t.opts.Method != Kendall {
		need += 4 * (count - 1)
	}
	return checkSquares(ctx, float64(need), t.n)
}

func checkSquares(ctx context.Context, bytesPerCell float64, n int) error {
	return memory.Charge(ctx, bytesPerCell*float64(n)*float64(n), "the test of %d objects", n)
}

// copies returns how many of the matrices cannot be read in place.
func copies(inputs []mat.Matrix) int {
	count := 0
	for _, m := range inputs {
		if _, ok := upperInPlace(m); !ok {
			count++
		}
	}
	return count
}

func upperInPlace(m mat.Matrix) (permsum.Triangle, bool) {
	switch m := m.(type) {
	case *Condensed:
		return m.cells, true
	case *mat.SymDense:
		raw := m.RawSymmetric()
		return permsum.Triangle{N: raw.N, Stride: raw.Stride, Data: raw.Data}, true
	case *mat.Dense:
		raw := m.RawMatrix()
		return permsum.Triangle{N: raw.Rows, Stride: raw.Stride, Data: raw.Data}, true
	}
	return permsum.Triangle{}, false
}

// readMatrix validates a caller's square matrix and finds its moments.
func readMatrix(ctx context.Context, name string, input mat.Matrix, skipMissing bool) (_ *matrix, err error) {
	n, _ := input.Dims()
	upper, inPlace := upperInPlace(input)
	if !inPlace {
		if upper, err = copyTriangle(ctx, n, input.At); err != nil {
			return nil, err
		}
	}
	above, err := survey(ctx, upper)
	if err != nil {
		return nil, err
	}
	noise := rounding{4e-15 * above.magnitude(), 1e-9, above.high - above.low}
	_, symmetric := input.(mat.Symmetric)
	if !symmetric && inPlace {
		if symmetric, err = mirrored(ctx, upper, noise); err != nil {
			return nil, err
		}
	}
	if symmetric {
		return newMatrix(ctx, name, []permsum.Triangle{upper}, above, skipMissing)
	}

	lower, err := copyTriangle(ctx, n, func(i, j int) float64 { return input.At(j, i) })
	if err != nil {
		return nil, err
	}
	if !inPlace {
		if symmetric, err = alike(ctx, []permsum.Triangle{upper, lower}, noise); err != nil {
			return nil, err
		} else if symmetric {
			return newMatrix(ctx, name, []permsum.Triangle{upper}, above, skipMissing)
		}
	}
	below, err := survey(ctx, lower)
	if err != nil {
		return nil, err
	}
	if above.blank() != below.blank() {
		return nil, fmt.Errorf("%s is filled in on one side of its diagonal only: mirror it, or use NewCondensed", name)
	}
	return newMatrix(ctx, name, []permsum.Triangle{upper, lower}, above.merge(below), skipMissing)
}

func copyTriangle(ctx context.Context, n int, at func(i, j int) float64) (permsum.Triangle, error) {
	if err := checkSquares(ctx, 4, n); err != nil {
		return permsum.Triangle{}, err
	}
	t := permsum.NewTriangle(n)
	return t, forRows(ctx, n, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			row := t.Row(i)
			for k := range row {
				row[k] = at(i, i+1+k)
			}
		}
	})
}

// rowsPerStep is the number of rows of a triangle in one step of a pass.
func rowsPerStep(n int) int { return max(16, (128<<10)/n) }

func forRows(ctx context.Context, n int, step func(lo, hi int)) error {
	return parallel.Blocks(ctx, n, rowsPerStep(n), func(lo, hi int) error {
		step(lo, hi)
		return nil
	})
}

// mapRows returns the result of each step, in order.
func mapRows[T any](ctx context.Context, n int, step func(lo, hi int) T) ([]T, error) {
	size := rowsPerStep(n)
	parts := make([]T, (n+size-1)/size)
	return parts, forRows(ctx, n, func(lo, hi int) { parts[lo/size] = step(lo, hi) })
}

// rounding says how far apart two copies of one value may be: by an absolute
// error, and by a share of the value or of the spread of all values if that is
// less.
type rounding struct{ absolute, share, spread float64 }

// differ reports whether two cells are further apart. Missing cells are alike.
func (r *rounding) differ(a, b float64) bool { return a != b && !r.near(a, b) }

func (r *rounding) near(a, b float64) bool {
	gap := math.Abs(a - b)
	return gap <= min(math.MaxFloat64, r.absolute+r.share*min(math.Abs(a), r.spread)) || math.IsNaN(a) && math.IsNaN(b)
}

// mirrored reports whether the square that holds t is symmetric.
func mirrored(ctx context.Context, t permsum.Triangle, noise rounding) (bool, error) {
	const band = 16 // rows compared at once, so that a column is read by whole cache lines
	var asymmetric atomic.Bool
	err := forRows(ctx, t.N, func(lo, hi int) {
		for ; lo < hi && !asymmetric.Load(); lo += band {
			for j := lo + 1; j < t.N; j++ {
				at := lo*t.Stride + j
				for _, below := range t.Data[j*t.Stride+lo : j*t.Stride+min(lo+band, hi, j)] {
					if noise.differ(t.Data[at], below) {
						asymmetric.Store(true)
						return
					}
					at += t.Stride
				}
			}
		}
	})
	return !asymmetric.Load(), err
}

// alike reports whether the halves of a matrix are the same but for noise.
func alike(ctx context.Context, halves []permsum.Triangle, noise rounding) (bool, error) {
	if len(halves) == 1 {
		return true, nil
	}
	different, err := mapRows(ctx, halves[0].N, func(lo, hi int) bool {
		for i := lo; i < hi; i++ {
			if !slices.EqualFunc(halves[0].Row(i), halves[1].Row(i), noise.near) {
				return true
			}
		}
		return false
	})
	return !slices.Contains(different, true), err
}
