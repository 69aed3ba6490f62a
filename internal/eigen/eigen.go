// Package eigen finds all the eigenvectors of a symmetric matrix. Unlike gonum's
// solver it can be cancelled, which matters from a few hundred rows.
//
// The steps are those of Golub and Van Loan, "Matrix Computations", §8.3:
// Householder reflections make the matrix tridiagonal, and QR steps with
// Wilkinson's shift then make that diagonal. The eigenvectors are the product
// of all the reflections and rotations.
package eigen

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/parallel"
)

// rotationsPerBatch is how many rotations are applied to the vectors at once.
const rotationsPerBatch = 1 << 16

// Decompose returns the eigenvalues of a, in no order, and a unit eigenvector
// for each in the rows of a new matrix. It overwrites a, whose squares must be
// finite. It takes O(n³) time.
func Decompose(ctx context.Context, a linalg.Dense) (values []float64, vectors linalg.Dense, err error) {
	t, err := reduce(ctx, a)
	if err != nil {
		return nil, vectors, err
	}
	t.vectors, err = multiplyReflections(ctx, a)
	if err == nil {
		err = t.diagonalize(ctx)
	}
	return t.diagonal, t.vectors, err
}

// tridiagonal is the matrix in the basis of the rows of vectors.
type tridiagonal struct {
	diagonal, beside []float64 // beside[k] is cell (k, k+1)
	vectors          linalg.Dense
	pending          []rotation // not yet applied to vectors
}

// reduce leaves to the right of the diagonal of each row of a the vector v of
// its reflection I - v·vᵀ.
func reduce(ctx context.Context, a linalg.Dense) (*tridiagonal, error) {
	n := a.Rows
	t := &tridiagonal{diagonal: make([]float64, n), beside: make([]float64, n)}
	scratch := make([]float64, n)
	for k := range n {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t.diagonal[k] = a.Row(k)[k]
		v, w := a.Row(k)[k+1:], scratch[k+1:]
		t.beside[k] = reflect(v)
		// With w = A·v - (vᵀ·A·v/2)·v, the rest becomes A - v·wᵀ - w·vᵀ. Only its
		// upper triangle is kept.
		clear(w)
		for i := range v {
			row := a.Row(k + 1 + i)[k+1+i:]
			w[i] += linalg.Dot(row, v[i:])
			linalg.Axpy(v[i], row[1:], w[i+1:])
		}
		linalg.Axpy(-linalg.Dot(v, w)/2, v, w)
		for i := range v {
			row := a.Row(k + 1 + i)[k+1+i:]
			linalg.Axpy(-v[i], w[i:], row)
			linalg.Axpy(-w[i], v[i:], row)
		}
	}
	return t, nil
}

// reflect overwrites x with the v for which I - v·vᵀ takes x to the first axis,
// and returns its coordinate there.
func reflect(x []float64) float64 {
	const negligible = 1e-150 // whose square is still a normal number
	length := csr.Norm(x)
	if length < negligible {
		clear(x)
		return 0
	}
	length = math.Copysign(length, x[0])
	x[0] += length
	floats.Scale(1/math.Sqrt(length*x[0]), x)
	return -length
}

// multiplyReflections returns their product. Row i is the image of axis i, which
// only the reflections before i move.
func multiplyReflections(ctx context.Context, a linalg.Dense) (linalg.Dense, error) {
	const band = 16 // rows that share each reading of a reflection
	q := linalg.NewDense(a.Rows, a.Rows)
	return q, parallel.Blocks(ctx, a.Rows, band, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			q.Row(i)[i] = 1
		}
		for k := hi - 2; k >= 0; k-- {
			v := a.Row(k)[k+1:]
			for i := max(lo, k+1); i < hi; i++ {
				row := q.Row(i)[k+1:]
				linalg.Axpy(-linalg.Dot(v, row), v, row)
			}
		}
		return nil
	})
}

// diagonalize takes QR steps on the last block whose neighbours are all joined.
func (t *tridiagonal) diagonalize(ctx context.Context) error {
	const epsilon, stepsPerValue = 0x1p-52, 30
	n := len(t.diagonal)
	negligible := epsilon * max(floats.Norm(t.diagonal, math.Inf(1)), floats.Norm(t.beside, math.Inf(1)))
	for last, steps := n-1, 0; last > 0; steps++ {
		first := last
		for first > 0 && math.Abs(t.beside[first-1]) > negligible {
			first--
		}
		switch {
		case steps > stepsPerValue*n:
			return errors.New("the eigenvalues do not converge")
		case first == last:
			last--
		default:
			t.step(first, last)
		}
		if len(t.pending) > rotationsPerBatch || last == 0 {
			if err := t.rotateVectors(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// rotation turns rows k and k+1.
type rotation struct {
	k        int
	cos, sin float64
}

// step chases the bulge that the shift makes from row first down to row last.
func (t *tridiagonal) step(first, last int) {
	d, e := t.diagonal, t.beside
	half := (d[last-1] - d[last]) / 2
	shift := d[last] - e[last-1]*e[last-1]/(half+math.Copysign(math.Hypot(half, e[last-1]), half))
	x, bulge := d[first]-shift, e[first]
	for k := first; k < last; k++ {
		length, c, s := math.Hypot(x, bulge), 1.0, 0.0
		if length > 0 {
			c, s = x/length, bulge/length
		}
		if k > first {
			e[k-1] = length
		}
		moved := s * (s*(d[k+1]-d[k]) + 2*c*e[k])
		e[k] = c*s*(d[k+1]-d[k]) + (c*c-s*s)*e[k]
		d[k], d[k+1] = d[k]+moved, d[k+1]-moved
		if k+1 < last {
			x, bulge, e[k+1] = e[k], s*e[k+1], c*e[k+1]
		}
		t.pending = append(t.pending, rotation{k, c, s})
	}
}

// rotateVectors applies the pending rotations, to a strip of columns at a time.
func (t *tridiagonal) rotateVectors(ctx context.Context) error {
	const strip = 128
	pending := t.pending
	t.pending = t.pending[:0]
	return parallel.Blocks(ctx, t.vectors.Cols, strip, func(lo, hi int) error {
		part := t.vectors.Columns(lo, hi)
		for _, r := range pending {
			linalg.Rotate(part.Row(r.k), part.Row(r.k+1), r.cos, r.sin)
		}
		return nil
	})
}
