package mantel

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/permsum"
	"github.com/lexspace/lexspace/vsm"
)

// maxObjects keeps the index of an object in 16 bits and that of a cell in 32.
const maxObjects = 1 << 16

// shape is what a function wants of its matrices.
type shape int

const (
	squareShape shape = iota // a row and a column for each object
	tableShape               // a row for each object
)

func (want shape) check(name string, m mat.Matrix) error {
	if isNil(m) {
		return fmt.Errorf("%s is nil", name)
	}
	if want == tableShape {
		return nil
	}
	if _, ok := m.(*Table); ok {
		return fmt.Errorf("%s is a table of variables, not distances: use Distances", name)
	}
	if docs, ok := unwrap(m).Matrix.(*vsm.Matrix); ok && docs.Vocabulary() != nil {
		return fmt.Errorf("%s holds documents and their terms, not distances: use TestCosine", name)
	}
	if rows, cols := m.Dims(); rows != cols {
		return fmt.Errorf("%s is %d×%d, want a square: a row and a column for each object", name, rows, cols)
	}
	return nil
}

func isNil(m mat.Matrix) bool {
	switch m := m.(type) {
	case nil:
		return true
	case *Labeled:
		return m == nil || isNil(m.Matrix)
	case *Table:
		return m == nil || isNil(m.Matrix)
	}
	v := reflect.ValueOf(m)
	return v.Kind() == reflect.Pointer && v.IsNil()
}

func checkObjects(n int) error {
	if n > maxObjects {
		return fmt.Errorf("%w: %d objects, and the limit for a full matrix is %d", ErrTooLarge, n, maxObjects)
	}
	return nil
}

// readMatrix validates a caller's square matrix and finds its moments.
func readMatrix(ctx context.Context, name string, input mat.Matrix, skipMissing bool) (*matrix, error) {
	upper, err := upperTriangle(ctx, input)
	if err != nil {
		return nil, err
	}
	above, err := survey(ctx, upper)
	if err != nil {
		return nil, err
	}
	const fewRoundings, nineDigits = 4e-15, 1e-9
	noise := rounding{absolute: fewRoundings * above.magnitude(), relative: nineDigits, spread: above.high - above.low}
	symmetric, err := noise.isSymmetric(ctx, input, upper)
	if err != nil {
		return nil, err
	}
	if symmetric {
		return newMatrix(ctx, name, []permsum.Triangle{upper}, above, skipMissing)
	}
	lower, err := copyTriangle(ctx, len(upper), func(i, j int) float64 { return input.At(j, i) })
	if err != nil {
		return nil, err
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

// upperTriangle shares the storage of m if it knows the type, and else copies.
func upperTriangle(ctx context.Context, m mat.Matrix) (permsum.Triangle, error) {
	n, _ := m.Dims()
	var data []float64
	var stride int
	switch m := m.(type) {
	case *Condensed:
		return m.cells, nil
	case *mat.SymDense:
		data, stride = m.RawSymmetric().Data, m.RawSymmetric().Stride
	case *mat.Dense:
		data, stride = m.RawMatrix().Data, m.RawMatrix().Stride
	case reordered:
		return m.upperTriangle(ctx)
	default:
		return copyTriangle(ctx, n, m.At)
	}
	t := make(permsum.Triangle, n)
	for i := range t {
		t[i] = data[i*stride:][i+1 : n]
	}
	return t, nil
}

func copyTriangle(ctx context.Context, n int, at func(i, j int) float64) (permsum.Triangle, error) {
	return permsum.NewTriangle(ctx, n, func(i int, row []float64) {
		for k := range row {
			row[k] = at(i, i+1+k)
		}
	})
}

// rounding says how far apart two copies of one value may be: by an absolute
// error, and by one relative to the value, or to the spread of all values if
// that is less.
type rounding struct{ absolute, relative, spread float64 }

// near reports whether two cells are that close. Missing cells are alike.
func (r *rounding) near(a, b float64) bool {
	allowed := min(math.MaxFloat64, r.absolute+r.relative*min(math.Abs(a), r.spread))
	return math.Abs(a-b) <= allowed || math.IsNaN(a) && math.IsNaN(b)
}

// isSymmetric reports whether the cells below the diagonal of m are near those
// of its upper triangle.
func (r *rounding) isSymmetric(ctx context.Context, m mat.Matrix, upper permsum.Triangle) (bool, error) {
	if _, ok := m.(mat.Symmetric); ok {
		return true, nil
	}
	if view, ok := m.(reordered); ok {
		if symmetric, err := r.isSymmetricInPlace(ctx, view.matrix); symmetric || err != nil {
			return symmetric, err
		}
	}
	const band = 16 // columns compared at once, so that m is read by whole cache lines
	dense, _ := m.(*mat.Dense)
	differs, err := mapRows(ctx, len(upper), func(lo, hi int) bool {
		for ; lo < hi; lo += band {
			for j := lo + 1; j < len(upper); j++ {
				end := min(lo+band, hi, j)
				var copied [band]float64
				below := copied[:end-lo]
				if dense != nil {
					below = dense.RawRowView(j)[lo:end]
				} else {
					for k := range below {
						below[k] = m.At(j, lo+k)
					}
				}
				for k, b := range below {
					if a := upper[lo+k][j-lo-k-1]; a != b && !r.near(a, b) {
						return true
					}
				}
			}
		}
		return false
	})
	return !slices.Contains(differs, true), err
}

// isSymmetricInPlace is isSymmetric for the matrix behind a view, which is faster to
// read in its own order. It is false if that would need a copy.
func (r *rounding) isSymmetricInPlace(ctx context.Context, m mat.Matrix) (bool, error) {
	if _, ok := m.(*mat.Dense); !ok {
		_, symmetric := m.(mat.Symmetric)
		return symmetric, nil
	}
	upper, err := upperTriangle(ctx, m)
	if err != nil {
		return false, err
	}
	return r.isSymmetric(ctx, m, upper)
}

// checkSymmetric allows for the rounding of distances computed in float32.
func (m *matrix) checkSymmetric(ctx context.Context) error {
	noise := rounding{absolute: 1e-6 * m.magnitude()}
	for i := 0; i < m.n && len(m.halves) > 1 && ctx.Err() == nil; i++ {
		if !slices.EqualFunc(m.halves[0][i], m.halves[1][i], noise.near) {
			return fmt.Errorf("%s is not symmetric", m.name)
		}
	}
	return ctx.Err()
}

// checkComplete refuses a missing cell, for work that cannot skip it.
func checkComplete(work string, matrices ...*matrix) error {
	for _, m := range matrices {
		if m.missing > 0 {
			return fmt.Errorf("%w, and %s needs every pair", m.refuse(math.IsNaN), work)
		}
	}
	return nil
}
