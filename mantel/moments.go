package mantel

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// margins is all that the variance of Pearson's r over the permutations depends
// on. It describes the cells off the diagonal, less their mean, as the sum of a
// symmetric and a skew-symmetric matrix.
type margins struct {
	mean float64
	norm float64   // of the cells on both sides of the diagonal
	sums []float64 // of each row of the symmetric part

	skewNorm float64
	skewSums []float64 // nil for a symmetric matrix
}

// variance returns that of r over all permutations, whose mean is 0.
//
// Permutations keep three subspaces apart: the effects of single objects, and
// what is left of the symmetric and of the skew part. Each adds the product of
// the two matrices' sums of squares in it, divided by its dimension. For
// symmetric matrices this is Mantel's (1967) formula.
func (m *margins) variance(other *margins) float64 {
	n, a, b := float64(len(m.sums)), m.squares(), other.squares()
	v := (a.sums*b.sums+2*a.mixed*b.mixed+a.skewSums*b.skewSums)/(n-1) + a.skewRest*b.skewRest/((n-1)*(n-2)/2)
	if n > 3 {
		v += a.rest * b.rest / (n * (n - 3) / 2)
	}
	return v
}

// squares holds the parts of the sum of squares of a matrix of norm 1. Mixed is
// the inner product of its two kinds of object effect.
type squares struct{ sums, skewSums, mixed, rest, skewRest float64 }

func (m *margins) squares() (s squares) {
	n, unit := float64(len(m.sums)), 1/(m.norm*m.norm)
	skew := unit * m.skewNorm * m.skewNorm
	s.sums = unit * 2 * linalg.Dot(m.sums, m.sums) / (n - 2)
	s.skewSums = unit * 2 * linalg.Dot(m.skewSums, m.skewSums) / n
	s.mixed = unit * 2 * linalg.Dot(m.skewSums, m.sums) / math.Sqrt(n*(n-2))
	s.rest, s.skewRest = max(0, 1-skew-s.sums), max(0, skew-s.skewSums)
	return s
}

// findMargins needs the mean, and no missing cell.
func (m *matrix) findMargins(ctx context.Context) error {
	upper, err := sumTriangle(ctx, m.half(0), m.mean)
	if err != nil {
		return err
	}
	m.norm, m.sums = math.Sqrt(2*upper.squares), floats.AddTo(make([]float64, m.n), upper.rows, upper.columns)
	if len(m.halves) == 1 {
		return nil
	}
	lower, err := sumTriangle(ctx, m.half(1), m.mean)
	if err != nil {
		return err
	}
	m.norm, m.skewSums = math.Sqrt(upper.squares+lower.squares), make([]float64, m.n)
	for i := range m.n {
		across, down := upper.rows[i]+lower.columns[i], upper.columns[i]+lower.rows[i]
		m.sums[i], m.skewSums[i] = (across+down)/2, (across-down)/2
	}
	transposed := *m
	transposed.halves = []permsum.Triangle{m.half(1), m.half(0)}
	product, err := centeredProduct(ctx, m, &transposed)
	m.skewNorm = math.Sqrt(max(0, m.norm*m.norm-product) / 2)
	return err
}

// triangleSums holds sums of the cells of a triangle, less a mean.
type triangleSums struct {
	rows, columns []float64
	squares       float64
}

func sumTriangle(ctx context.Context, t permsum.Triangle, mean float64) (triangleSums, error) {
	// Each part takes rows at even steps, and has its own sums of columns.
	const mostParts = 16
	n := len(t)
	rows, parts := make([]float64, n), make([]triangleSums, min(mostParts, 1+n/permsum.RowsPerStep(n)))
	err := parallel.For(ctx, len(parts), func(p int) error {
		columns, squares := make([]float64, n), 0.0
		for i := p; i < n && ctx.Err() == nil; i += len(parts) {
			sum, rowSquares := addCentered(columns[i+1:], t[i], mean)
			rows[i], squares = sum, squares+rowSquares
		}
		parts[p] = triangleSums{rows, columns, squares}
		return ctx.Err()
	})
	all := parts[0]
	for p := 1; p < len(parts) && err == nil; p++ {
		floats.Add(all.columns, parts[p].columns)
		all.squares += parts[p].squares
	}
	return all, err
}

// addCentered adds row - mean to columns, and returns its sum and sum of squares.
func addCentered(columns, row []float64, mean float64) (sum, squares float64) {
	for ; len(row) >= 2 && len(columns) >= 2; row, columns = row[2:], columns[2:] {
		a, b := row[0]-mean, row[1]-mean
		columns[0], columns[1] = columns[0]+a, columns[1]+b
		sum, squares = sum+(a+b), squares+(a*a+b*b)
	}
	for j, v := range row {
		columns[j] += v - mean
		sum, squares = sum+(v-mean), squares+(v-mean)*(v-mean)
	}
	return sum, squares
}

// cantelli returns the greatest p that a statistic z deviations from its mean of
// 0 can have: Cantelli's inequality for one tail, and Chebyshev's for both.
func cantelli(z float64, alternative Alternative) float64 {
	switch alternative {
	case Greater:
		z = max(0, z)
	case Less:
		z = min(0, z)
	case TwoSided:
		return min(1, 1/(z*z))
	}
	return 1 / (1 + z*z)
}
