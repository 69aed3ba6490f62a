package mantel

import (
	"context"
	"sync/atomic"

	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// pearson is the correlation of two complete matrices, of values or of ranks.
// A permutation changes only the sum of products.
type pearson struct{ x, y *matrix }

// roundingPays is the number of objects from which 16-bit sums are faster.
const roundingPays = 24

func (p pearson) observed(ctx context.Context) (float64, error) {
	sum, err := centeredProduct(ctx, p.x, p.y)
	return sum / p.x.norm / p.y.norm, err
}

func (p pearson) variance() float64 { return p.x.variance(&p.y.margins) }

func (p pearson) cost() float64 { return pairCost * float64(p.x.cells()) }

// roundedBytes are taken for each of n² cells by the panels of one matrix and the
// slabs of another.
const roundedBytes = 3.5

func (p pearson) permuted(ctx context.Context, out []estimate, perms permsum.Permutations, exact bool) error {
	if !exact && p.x.n >= roundingPays {
		return roundedCorrelations(ctx, out, []*matrix{p.x}, p.y, perms)
	}
	sums, err := sumPermuted(ctx, p.x, p.y, perms,
		func(x []float64, order []int32, y []float64) float64 { return gatheredDot(x, order, y, p.y.mean) },
		func(a, b float64) float64 { return a + b })
	for k, sum := range sums {
		out[k] = estimate{r: sum * 2 / float64(sides(p.x, p.y)) / p.x.norm / p.y.norm}
	}
	return err
}

// roundedCorrelations estimates from 16-bit sums those of each permuted x with y,
// for one x after another.
func roundedCorrelations(ctx context.Context, out []estimate, xs []*matrix, y *matrix, perms permsum.Permutations,
) (err error) {
	sums, panels, halves := make([]atomic.Int64, len(out)), make([]permsum.Panels, len(xs)), len(y.halves)
	for _, x := range xs {
		halves = max(halves, len(x.halves))
	}
	for side := range halves {
		for m, x := range xs {
			kept := &x.panels[side%len(x.halves)]
			if *kept == nil && err == nil {
				*kept, err = permsum.NewPanels(ctx, x.half(side), x.half(1-side), x.scaling())
			}
			panels[m] = *kept
		}
		slabs := &y.slabs[side%len(y.halves)]
		if *slabs == nil && err == nil {
			*slabs, err = permsum.NewSlabs(ctx, y.half(side), y.scaling())
		}
		if err != nil {
			return err
		}
		if err := permsum.PermutedSums(ctx, sums, panels, *slabs, perms); err != nil {
			return err
		}
	}
	for m, x := range xs {
		xNorm, yNorm := x.norm*x.scaling().Scale, y.norm*y.scaling().Scale
		unit := 2 / float64(halves) / (xNorm * yNorm)
		slack := permsum.RoundingBound(x.n, xNorm, yNorm) / (xNorm * yNorm)
		for k, end := m*perms.Len(), (m+1)*perms.Len(); k < end; k++ {
			out[k] = estimate{float64(sums[k].Load()) * unit, slack}
		}
	}
	return nil
}

func (m *matrix) scaling() permsum.Scaling {
	return permsum.Scaling{Mean: m.mean, Scale: permsum.Levels / max(m.high-m.mean, m.mean-m.low)}
}

// gatheredDot returns Σ x[order[j]]·(y[j] - yMean).
func gatheredDot(x []float64, order []int32, y []float64, yMean float64) float64 {
	var even, odd float64
	for len(y) >= 4 && len(order) >= 4 {
		even += x[order[0]]*(y[0]-yMean) + x[order[2]]*(y[2]-yMean)
		odd += x[order[1]]*(y[1]-yMean) + x[order[3]]*(y[3]-yMean)
		y, order = y[4:], order[4:]
	}
	for j, v := range y {
		even += x[order[j]] * (v - yMean)
	}
	return even + odd
}

// sumPermuted returns, for each permutation, the sum of term over the rows of
// the triangles of y. Term gets a whole centred row of x, and the places in it
// of the partners of the cells of y.
//
// A band of rows of x stays in cache for many permutations, and the order of
// the sums depends only on the number of objects.
func sumPermuted[T any](ctx context.Context, x, y *matrix, perms permsum.Permutations,
	term func(x []float64, order []int32, y []float64) T, add func(a, b T) T,
) ([]T, error) {
	n, count := x.n, perms.Len()
	const cachedCells, cellsPerStep = 32 << 10, 8 << 20
	height := min(n, max(8, cachedCells/n))
	group := min(256, cellsPerStep/(height*n))
	bands, groups := parallel.CeilDiv(n, height), parallel.CeilDiv(count, group)
	parts := make([]T, bands*count)
	err := parallel.ForWith(ctx, groups*bands, func() []float64 { return make([]float64, height*n) },
		func(rows []float64, step int) error {
			band, first := step%bands, step/bands*group
			lo, hi := band*height, min(n, (band+1)*height)
			for side := range sides(x, y) {
				x.centeredRows(rows, side, lo, hi)
				half := y.half(side)
				for k := first; k < min(count, first+group); k++ {
					order, inverse := perms.At(k)
					sum := parts[band*count+k]
					for r, i := range inverse[lo:hi] {
						sum = add(sum, term(rows[r*n:][:n], order[i+1:], half[i]))
					}
					parts[band*count+k] = sum
				}
			}
			return nil
		})
	for at := count; at < len(parts); at++ {
		parts[at%count] = add(parts[at%count], parts[at])
	}
	return parts[:count], err
}

// centeredRows writes rows [lo, hi) of m, or for side 1 of its transpose, less
// the mean. It leaves the diagonal as it is.
func (m *matrix) centeredRows(dst []float64, side, lo, hi int) {
	n, mean, right, left := m.n, m.mean, m.half(side), m.half(1-side)
	for i := lo; i < hi; i++ {
		row := right[i]
		out := dst[(i-lo)*n+i+1:][:len(row)]
		for k, v := range row {
			out[k] = v - mean
		}
	}
	for j := range hi - 1 {
		first := max(lo, j+1)
		for k, v := range left[j][first-j-1 : hi-j-1] {
			dst[(first-lo+k)*n+j] = v - mean
		}
	}
}
