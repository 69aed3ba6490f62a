package mantel

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
	"github.com/lexspace/lexspace/internal/scalar"
)

// matrix is a valid, non-constant square matrix without its diagonal.
type matrix struct {
	name string
	n    int
	// halves holds the upper triangle and, if the matrix is asymmetric, the
	// transpose of the lower. They may be the caller's memory.
	halves []permsum.Triangle
	// The caller's values are those of the halves times 2^exponent.
	exponent int
	extent
	margins // only the mean if a cell is missing

	// The rounded forms of each half, made when a test first needs them.
	panels [2]permsum.Panels
	slabs  [2]*permsum.Slabs
}

// half returns the upper triangle for side 0 and the lower for side 1.
func (m *matrix) half(side int) permsum.Triangle { return m.halves[side%len(m.halves)] }

// cells returns the number of cells that m stores.
func (m *matrix) cells() int { return len(m.halves) * (m.n * (m.n - 1) / 2) }

// sides returns how many triangles a correlation of x and y must visit.
func sides(x, y *matrix) int { return max(len(x.halves), len(y.halves)) }

// extent summarises the cells of a matrix. Only missing counts NaN.
type extent struct {
	low, high, sum   float64
	present, missing int
}

func (e extent) merge(o extent) extent {
	return extent{min(e.low, o.low), max(e.high, o.high), e.sum + o.sum, e.present + o.present, e.missing + o.missing}
}

func (e extent) magnitude() float64 { return max(-e.low, e.high, 0) }

// blank reports whether every cell is zero or missing.
func (e extent) blank() bool { return e.magnitude() == 0 }

// survey returns the extent of the triangles together.
func survey(ctx context.Context, halves ...permsum.Triangle) (extent, error) {
	all := extentOf(nil)
	for _, half := range halves {
		parts, err := mapRows(ctx, len(half), func(lo, hi int) extent { return extentOf(half[lo:hi]) })
		if err != nil {
			return all, err
		}
		for _, part := range parts {
			all = all.merge(part)
		}
	}
	return all, nil
}

func extentOf(rows [][]float64) extent {
	e := extent{low: math.Inf(1), high: math.Inf(-1)}
	for _, row := range rows {
		low, high, sum, missing := e.low, e.high, 0.0, 0
		for _, v := range row {
			if !(v >= low && v <= high) {
				if math.IsNaN(v) {
					missing++
					continue
				}
				low, high = min(low, v), max(high, v)
			}
			sum += v
		}
		e = e.merge(extent{low, high, sum, len(row) - missing, missing})
	}
	return e
}

const (
	noiseLevel = 1e-14 // the relative error of a value after some tens of roundings
	safeScale  = 1e100 // up to which, and down to whose inverse, sums of squares are safe
)

// newMatrix validates the halves, whose extent is e, and finds their moments.
func newMatrix(ctx context.Context, name string, halves []permsum.Triangle, e extent, skip bool) (*matrix, error) {
	m := &matrix{name: name, n: len(halves[0]), halves: halves, extent: e}
	switch size := e.magnitude(); {
	case math.IsInf(size, 0):
		return nil, m.refuse(func(v float64) bool { return math.IsInf(v, 0) })
	case e.missing > 0 && !skip:
		return nil, fmt.Errorf("%w (Options.SkipMissing leaves out missing pairs)", m.refuse(math.IsNaN))
	case e.present == 0:
		return nil, fmt.Errorf("%s has only missing values", name)
	case e.high-e.low <= noiseLevel*size:
		return nil, constantError(name, e.high)
	case size > safeScale || size < 1/safeScale:
		return m.rescaled(ctx, size)
	}
	m.mean = e.sum / float64(e.present)
	if e.missing > 0 {
		return m, nil
	}
	return m, m.findMargins(ctx)
}

func constantError(name string, value float64) error {
	return fmt.Errorf("%s is constant (%.6g for every pair), so it has no correlation", name, value)
}

// refuse returns an error that names the first bad cell.
func (m *matrix) refuse(bad func(float64) bool) error {
	for side, half := range m.halves {
		for i, row := range half {
			for k, v := range row {
				if cell := [2]int{i, i + 1 + k}; bad(v) {
					return fmt.Errorf("%s[%d,%d] is %v", m.name, cell[side], cell[1-side], v)
				}
			}
		}
	}
	return fmt.Errorf("%s changed while it was being read", m.name)
}

// rescaled returns a copy of m, times a power of two, whose squares can neither
// overflow nor vanish.
func (m *matrix) rescaled(ctx context.Context, size float64) (_ *matrix, err error) {
	_, exponent := math.Frexp(size)
	halves := make([]permsum.Triangle, len(m.halves))
	for side, half := range m.halves {
		halves[side], err = copyTriangle(ctx, m.n, func(i, j int) float64 {
			return math.Ldexp(half[i][j-i-1], -exponent)
		})
		if err != nil {
			return nil, err
		}
	}
	scaled, err := derivedMatrix(ctx, m.name, halves...)
	if err == nil {
		scaled.exponent = exponent
	}
	return scaled, err
}

// derivedMatrix is newMatrix for cells computed from valid input.
func derivedMatrix(ctx context.Context, name string, halves ...permsum.Triangle) (*matrix, error) {
	e, err := survey(ctx, halves...)
	if err != nil {
		return nil, err
	}
	return newMatrix(ctx, name, halves, e, true)
}

// forMethod returns m, or its ranks if the method needs those.
func forMethod(ctx context.Context, m *matrix, method Method) (*matrix, error) {
	if method == Pearson {
		return m, nil
	}
	ranks, err := rank(ctx, m.halves)
	if err != nil {
		return nil, err
	}
	return derivedMatrix(ctx, m.name, ranks...)
}

// centeredProduct returns Σ (x[i][j] - x̄)(y[i][j] - ȳ) over all i ≠ j.
func centeredProduct(ctx context.Context, x, y *matrix) (float64, error) {
	parts, err := mapRows(ctx, x.n, func(lo, hi int) (sum float64) {
		for side := range sides(x, y) {
			for i := lo; i < hi; i++ {
				sum += centeredDot(x.half(side)[i], y.half(side)[i], x.mean, y.mean)
			}
		}
		return sum
	})
	return floats.Sum(parts) * 2 / float64(sides(x, y)), err
}

func centeredDot(x, y []float64, xMean, yMean float64) float64 {
	var even, odd float64
	y = y[:len(x)]
	for j := 1; j < len(x); j += 2 {
		even += (x[j-1] - xMean) * (y[j-1] - yMean)
		odd += (x[j] - xMean) * (y[j] - yMean)
	}
	if last := len(x) - 1; last%2 == 0 {
		even += (x[last] - xMean) * (y[last] - yMean)
	}
	return even + odd
}

// mapRows returns the result of each parallel step over n rows, in order.
func mapRows[T any](ctx context.Context, n int, step func(lo, hi int) T) ([]T, error) {
	size := permsum.RowsPerStep(n)
	parts := make([]T, parallel.CeilDiv(n, size))
	return parts, parallel.Blocks(ctx, n, size, func(lo, hi int) error {
		parts[lo/size] = step(lo, hi)
		return nil
	})
}

// one counts a condition.
func one(condition bool) int { return scalar.OneIf[int](condition) }
