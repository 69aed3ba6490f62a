package linalg

// The factorisation is recursive (Gustavson 1997). It factorises the upper left
// half, solves for the block below that, subtracts the block's Gram matrix from
// the lower right half and factorises that. The solves halve L in the same way.

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/lexspace/lexspace/internal/parallel"
)

// ErrNotPositiveDefinite is wrapped by the error of a [Factorize] that fails.
var ErrNotPositiveDefinite = errors.New("the matrix is not positive definite")

// leaf is the side of the diagonal blocks that are factorised and inverted
// directly. Everything else is a [Product].
const leaf = 32

// Cholesky is the factorisation A = L·Lᵀ of a symmetric positive definite
// matrix. It is safe for concurrent use.
//
// Its solves work in place and take each right-hand side as a row, whose
// result does not depend on the other rows. They multiply by the inverses of
// the diagonal blocks of L, so their error grows with the condition of A.
type Cholesky[T Float] struct {
	// L holds the factor in its lower triangle. The rest is arbitrary.
	L        Matrix[T]
	inverses Matrix[T] // of the diagonal blocks, one below the other
}

// Factorize factorises the n×n matrix a in place, in n³/3 operations. Only its
// lower triangle counts. The result keeps a as its L.
func Factorize[T Float](ctx context.Context, a Matrix[T]) (*Cholesky[T], error) {
	if err := a.check(a.Rows, a.Rows); err != nil {
		return nil, err
	}
	// A pivot lost in the rounding of its diagonal element marks a singular a.
	epsilon := 0x1p-52
	if sizeOf[T]() == 4 {
		epsilon = 0x1p-23
	}
	floors := make([]T, a.Rows)
	for i := range floors {
		floors[i] = T(4*math.Sqrt(float64(i))*epsilon) * a.Row(i)[i]
	}
	c := &Cholesky[T]{a, NewMatrix[T](a.Rows, min(leaf, a.Rows))}
	if err := c.factorize(ctx, 0, a.Rows, floors); err != nil {
		return nil, err
	}
	return c, nil
}

// Solve overwrites b with b·A⁻¹: each row x becomes A⁻¹x.
func (c *Cholesky[T]) Solve(ctx context.Context, b Matrix[T]) error {
	return c.byRows(ctx, b, 0, c.L.Rows, c.forward, c.backward)
}

// Inverse overwrites dst, which must not be L, with A⁻¹, in 2n³/3 operations.
// The result is exactly symmetric.
func (c *Cholesky[T]) Inverse(ctx context.Context, dst Matrix[T]) error {
	n := c.L.Rows
	if err := dst.check(n, n); err != nil {
		return err
	}
	// Rows of the identity from lo on, and the upper triangle of their
	// solutions, involve only the part of L from lo on.
	const bands, maxBand = 12, 384 // More bands skip more of L, and wider ones reuse it more.
	alone, size := parallel.Limit(ctx, 1), min(parallel.RoundUp(n/bands+1, leaf), maxBand)
	err := parallel.Blocks(limitWorkers(ctx, n, n, n), n, size, func(lo, hi int) error {
		b := dst.Slice(lo, hi).Columns(lo, n)
		b.clear()
		for i := range b.Rows {
			b.Row(i)[i] = 1
		}
		if err := c.forward(alone, b, lo, n); err != nil {
			return err
		}
		return c.backward(alone, b, lo, n)
	})
	if err != nil {
		return err
	}
	return Mirror(ctx, dst)
}

// middle splits [lo, hi) between two diagonal blocks.
func middle(lo, hi int) int { return lo + parallel.RoundUp((hi-lo)/2, leaf) }

// factorize factorises the diagonal part [lo, hi), from which the columns
// before lo have been eliminated.
func (c *Cholesky[T]) factorize(ctx context.Context, lo, hi int, floors []T) error {
	if hi-lo <= leaf {
		return c.factorizeLeaf(lo, hi, floors)
	}
	mid := middle(lo, hi)
	if err := c.factorize(ctx, lo, mid, floors); err != nil {
		return err
	}
	rows := c.L.Slice(mid, hi)
	below := rows.Columns(lo, mid)
	if err := c.byRows(ctx, below, lo, mid, c.forward); err != nil {
		return err
	}
	if err := Product(ctx, rows.Columns(mid, hi), below, below, TransposeB|Subtract|Lower); err != nil {
		return err
	}
	return c.factorize(ctx, mid, hi, floors)
}

func (c *Cholesky[T]) factorizeLeaf(lo, hi int, floors []T) error {
	l := c.L.Slice(lo, hi).Columns(lo, hi)
	for j := range l.Rows {
		row := l.Row(j)[:j+1]
		pivot := row[j] - Dot(row[:j], row)
		if p := float64(pivot); math.IsNaN(p) || math.IsInf(p, 0) || pivot <= max(0, floors[lo+j]) {
			return fmt.Errorf("%w: pivot %d is %g", ErrNotPositiveDefinite, lo+j, pivot)
		}
		row[j] = T(math.Sqrt(float64(pivot)))
		scale := 1 / row[j]
		for i := j + 1; i < l.Rows; i++ {
			below := l.Row(i)
			below[j] = (below[j] - Dot(row[:j], below)) * scale
		}
		c.invertRow(lo + j)
	}
	return nil
}

// invertRow finds row i of the inverse of its diagonal block, after the rows
// above it.
func (c *Cholesky[T]) invertRow(i int) {
	lo, row, out := i/leaf*leaf, c.L.Row(i), c.inverses.Row(i)
	scale := 1 / row[i]
	for k := lo; k < i; k++ {
		Axpy(-row[k]*scale, c.inverses.Row(k), out)
	}
	out[i-lo] = scale
}

// substitution solves for the rows of b with the diagonal part [lo, hi) of L.
type substitution[T Float] func(ctx context.Context, b Matrix[T], lo, hi int) error

// byRows shares out the rows of b, and applies the substitutions in turn.
func (c *Cholesky[T]) byRows(ctx context.Context, b Matrix[T], lo, hi int, steps ...substitution[T]) error {
	if err := b.check(b.Rows, hi-lo); err != nil {
		return err
	}
	ctx = limitWorkers(ctx, b.Rows, b.Cols, b.Cols)
	workers := parallel.Workers(ctx, b.Rows/leaf)
	each := ctx // with few rows, the products share out their columns instead
	if workers > 1 {
		each = parallel.Limit(ctx, 1)
	}
	size := parallel.Evenly(parallel.CeilDiv(b.Rows, workers), blockRows/2, tileRows)
	return parallel.Blocks(ctx, b.Rows, size, func(top, bottom int) error {
		for _, step := range steps {
			if err := step(each, b.Slice(top, bottom), lo, hi); err != nil {
				return err
			}
		}
		return nil
	})
}

// forward is the substitution b ← b·L⁻ᵀ.
func (c *Cholesky[T]) forward(ctx context.Context, b Matrix[T], lo, hi int) error {
	if hi-lo <= leaf {
		return c.solveLeaf(ctx, b, lo, hi, TransposeB)
	}
	mid := middle(lo, hi)
	left, right := b.Columns(0, mid-lo), b.Columns(mid-lo, hi-lo)
	if err := c.forward(ctx, left, lo, mid); err != nil {
		return err
	}
	if err := Product(ctx, right, left, c.L.Slice(mid, hi).Columns(lo, mid), TransposeB|Subtract); err != nil {
		return err
	}
	return c.forward(ctx, right, mid, hi)
}

// backward is the substitution b ← b·L⁻¹.
func (c *Cholesky[T]) backward(ctx context.Context, b Matrix[T], lo, hi int) error {
	if hi-lo <= leaf {
		return c.solveLeaf(ctx, b, lo, hi, 0)
	}
	mid := middle(lo, hi)
	left, right := b.Columns(0, mid-lo), b.Columns(mid-lo, hi-lo)
	if err := c.backward(ctx, right, mid, hi); err != nil {
		return err
	}
	if err := Product(ctx, left, right, c.L.Slice(mid, hi).Columns(lo, mid), Subtract); err != nil {
		return err
	}
	return c.backward(ctx, left, lo, mid)
}

func (c *Cholesky[T]) solveLeaf(ctx context.Context, b Matrix[T], lo, hi int, form Form) error {
	scratch := borrow[T]()
	defer scratch.release()
	return Product(ctx, b, scratch.padded(b, b.Cols), c.inverses.Slice(lo, hi).Columns(0, hi-lo), form)
}
