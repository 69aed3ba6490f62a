package mantel

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/eigen"
	"github.com/lexspace/lexspace/internal/linalg"
)

// Moran spectral randomisation (Wagner and Dray; Crabot and others):
//
//  1. The eigenvectors V of the doubly centred distances among the sites are
//     patterns over them, from the broadest to the finest.
//  2. The principal coordinates U of x are written in those patterns: VᵀU.
//  3. A surrogate flips each pattern at random, V·S·VᵀU for a diagonal S of
//     signs. It has as much variance at each scale as x, in other places.
//  4. The distances among its rows stand for x.

// spectrum is the principal coordinates of x in the basis of the Moran
// eigenvectors of the sites.
type spectrum struct {
	maps       linalg.Dense // an eigenvector in each row
	packedMaps *linalg.Packed[float64]
	mean       float64      // of the cells of x, as they are scaled here
	loadings   linalg.Dense // of each coordinate on each of those
	signs      []float64    // of each coordinate's eigenvalue
	euclidean  bool         // x holds the distances among the points, and not their squares
}

// These bound the share of a matrix, as a sum of squared eigenvalues, that no set
// of points can have.
const (
	// roundedShare allows for distances that were printed to a few digits.
	roundedShare = 1e-4
	// noisyShare is where simulated false findings start to rise.
	noisyShare = 0.01
)

func newSpectrum(ctx context.Context, x, space *matrix) (*spectrum, error) {
	if err := chargeSquares(ctx, 4*8, x.n); err != nil {
		return nil, err
	}
	// Sites in one place leave eigenvalues of 0, among which the constant vector
	// would be lost. The offset gives it an eigenvalue of its own.
	const offset = -2
	square := linalg.NewDense(x.n, x.n)
	_, maps, err := space.principalAxes(ctx, square, false, offset)
	if err != nil {
		return nil, err
	}
	// Euclidean distances are those of points. Bray-Curtis, Jaccard, Manhattan and
	// cosine distances are, or very nearly, the squares of such.
	s := &spectrum{maps: maps, mean: x.mean / x.magnitude(), euclidean: x.low >= 0}
	if s.packedMaps, err = linalg.Pack(ctx, maps); err != nil {
		return nil, err
	}
	values, axes, err := x.principalAxes(ctx, square, s.euclidean, 0)
	if err == nil && s.euclidean && negativeShare(values) > roundedShare {
		s.euclidean = false
		values, axes, err = x.principalAxes(ctx, square, false, 0)
	}
	if err != nil {
		return nil, err
	}
	if share := negativeShare(values); share > noisyShare {
		return nil, fmt.Errorf("%s is not the distances among points, nor their squares (%.0f%% of it has negative "+
			"eigenvalues), so the test would not be valid: it may hold similarities, or much noise in each pair; "+
			"give the other matrix first", x.name, 100*share)
	}
	total := floats.Norm(values, 1)
	for k, value := range values {
		if math.Abs(value) > collinear*total {
			floats.ScaleTo(axes.Row(len(s.signs)), math.Sqrt(math.Abs(value)), axes.Row(k))
			s.signs = append(s.signs, math.Copysign(1, value))
		}
	}
	s.loadings = square.Slice(0, len(s.signs))
	return s, linalg.MulT(ctx, s.loadings, axes.Slice(0, len(s.signs)), maps)
}

func negativeShare(values []float64) (share float64) {
	total := floats.Dot(values, values)
	for _, value := range values {
		share += value * min(0, value) / total
	}
	return share
}

// principalAxes decomposes the inner products of points whose distances are the
// cells of m, or else their square roots. It scales the cells to at most 1, adds
// an offset to the products, and works in dst.
func (m *matrix) principalAxes(ctx context.Context, dst linalg.Dense, euclidean bool, offset float64,
) ([]float64, linalg.Dense, error) {
	scale := 1 / m.magnitude()
	err := fillSquare(ctx, dst, func(i, k int) float64 {
		v := m.half(0)[i][k] * scale
		if euclidean {
			return v * v
		}
		return v
	})
	if err != nil {
		return nil, dst, err
	}
	toInnerProducts(dst, offset)
	return eigen.Decompose(ctx, dst)
}

// fillSquare makes dst symmetric, with a zero diagonal, from the cell at each place
// k of each row i of its upper triangle.
func fillSquare(ctx context.Context, dst linalg.Dense, cell func(i, k int) float64) error {
	for i := range dst.Rows {
		dst.Row(i)[i] = 0
		row := dst.Row(i)[i+1:]
		for k := range row {
			row[k] = cell(i, k)
		}
	}
	return linalg.Mirror(ctx, dst)
}

// toInnerProducts turns the squared distances among points into their inner
// products about their centre (Gower), plus an offset.
func toInnerProducts(m linalg.Dense, offset float64) {
	n, means := float64(m.Rows), make([]float64, m.Rows)
	for i := range means {
		floats.Scale(-0.5, m.Row(i))
		means[i] = floats.Sum(m.Row(i)) / n
	}
	grand := floats.Sum(means) / n
	for i, mean := range means {
		floats.Sub(m.Row(i), means)
		floats.AddConst(grand-mean+offset, m.Row(i))
	}
}
