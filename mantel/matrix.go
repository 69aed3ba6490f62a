package mantel

import (
	"context"
	"fmt"
	"math"

	"github.com/lexspace/lexspace/internal/permsum"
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
	mean float64
	norm float64 // of the centred cells on both sides of the diagonal

	// Forms that are made when a statistic first needs them.
	panels [2]*permsum.Panels // for each half
	slabs  [2]*permsum.Slabs
	codes  []uint32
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

func emptyExtent() extent { return extent{low: math.Inf(1), high: math.Inf(-1)} }

func (e extent) merge(o extent) extent {
	return extent{min(e.low, o.low), max(e.high, o.high), e.sum + o.sum, e.present + o.present, e.missing + o.missing}
}

func (e extent) magnitude() float64 { return max(-e.low, e.high, 0) }

// blank reports whether every cell is zero or missing.
func (e extent) blank() bool { return e.magnitude() == 0 }

func survey(ctx context.Context, t permsum.Triangle) (extent, error) {
	parts, err := mapRows(ctx, t.N, func(lo, hi int) extent {
		e := emptyExtent()
		for i := lo; i < hi; i++ {
			e.add(t.Row(i))
		}
		return e
	})
	all := emptyExtent()
	for _, part := range parts {
		all = all.merge(part)
	}
	return all, err
}

func (e *extent) add(row []float64) {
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
	*e = extent{low, high, e.sum + sum, e.present + len(row) - missing, e.missing + missing}
}

// newMatrix validates the halves, whose extent is e, and finds their moments.
func newMatrix(ctx context.Context, name string, halves []permsum.Triangle, e extent, skipMissing bool) (*matrix, error) {
	m := &matrix{name: name, n: halves[0].N, halves: halves, extent: e}
	switch size := e.magnitude(); {
	case math.IsInf(size, 0):
		return nil, m.refuse(func(v float64) bool { return math.IsInf(v, 0) })
	case e.missing > 0 && !skipMissing:
		return nil, fmt.Errorf("%w (Options.SkipMissing leaves out missing pairs)", m.refuse(math.IsNaN))
	case e.present == 0:
		return nil, fmt.Errorf("%s has only missing values", name)
	case e.high-e.low <= 1e-14*size:
		return nil, constantError(name, e.high)
	case size > 1e100 || size < 1e-100:
		return m.rescaled(ctx, size)
	}
	m.mean = e.sum / float64(e.present)
	if e.missing > 0 {
		return m, nil
	}
	squares, err := centeredProduct(ctx, m, m)
	m.norm = math.Sqrt(squares)
	return m, err
}

func constantError(name string, value float64) error {
	return fmt.Errorf("%s is constant (%.6g for every pair), so it has no correlation", name, value)
}

// refuse returns an error that names the first bad cell.
func (m *matrix) refuse(bad func(float64) bool) error {
	for side, half := range m.halves {
		for i := range m.n {
			for k, v := range half.Row(i) {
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
		halves[side], err = copyTriangle(ctx, m.n, func(i, j int) float64 { return math.Ldexp(half.Row(i)[j-i-1], -exponent) })
		if err != nil {
			return nil, err
		}
	}
	if m, err = derivedMatrix(ctx, m.name, halves...); err == nil {
		m.exponent = exponent
	}
	return m, err
}

// derivedMatrix is newMatrix for cells computed from valid input.
func derivedMatrix(ctx context.Context, name string, halves ...permsum.Triangle) (*matrix, error) {
	all := emptyExtent()
	for _, half := range halves {
		e, err := survey(ctx, half)
		if err != nil {
			return nil, err
		}
		all = all.merge(e)
	}
	return newMatrix(ctx, name, halves, all, true)
}

// rankAll replaces each matrix by its ranks, if the method needs those.
func rankAll(ctx context.Context, matrices []*matrix, method Method) error {
	if method == Pearson {
		return nil
	}
	for k, m := range matrices {
		ranks, err := rank(ctx, m.halves)
		if err != nil {
			return err
		}
		if matrices[k], err = derivedMatrix(ctx, m.name, ranks...); err != nil {
			return err
		}
	}
	return nil
}

// centeredProduct returns Σ (x[i][j] - x̄)(y[i][j] - ȳ) over all i ≠ j.
func centeredProduct(ctx context.Context, x, y *matrix) (float64, error) {
	parts, err := mapRows(ctx, x.n, func(lo, hi int) (sum float64) {
		for side := range sides(x, y) {
			for i := lo; i < hi; i++ {
				sum += centeredDot(x.half(side).Row(i), y.half(side).Row(i), x.mean, y.mean)
			}
		}
		return sum
	})
	return total(parts) * 2 / float64(sides(x, y)), err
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

func total(parts []float64) (sum float64) {
	for _, part := range parts {
		sum += part
	}
	return sum
}
