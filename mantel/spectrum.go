package mantel

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/eigen"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/permsum"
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
	maps      linalg.Dense // an eigenvector in each row
	loadings  linalg.Dense // of each coordinate on each of those
	signs     []float64    // of each coordinate's eigenvalue
	euclidean bool         // x holds the distances among the points, and not their squares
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
	s := &spectrum{maps: maps, euclidean: x.low >= 0}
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

// principalAxes decomposes the inner products, about their centre, of points
// whose distances are the cells of m, or else their square roots (Gower). It
// scales the cells to at most 1, adds an offset, and works in dst.
func (m *matrix) principalAxes(ctx context.Context, dst linalg.Dense, euclidean bool, offset float64,
) ([]float64, linalg.Dense, error) {
	scale := 1 / m.magnitude()
	for i, row := range m.half(0) {
		dst.Row(i)[i] = 0
		for k, v := range row {
			v *= scale
			if euclidean {
				v *= v
			}
			dst.Row(i)[i+1+k] = -v / 2
		}
	}
	if err := linalg.Mirror(ctx, dst); err != nil {
		return nil, dst, err
	}
	n, means := float64(m.n), make([]float64, m.n)
	for i := range means {
		means[i] = floats.Sum(dst.Row(i)) / n
	}
	grand := floats.Sum(means) / n
	for i, mean := range means {
		floats.Sub(dst.Row(i), means)
		floats.AddConst(grand-mean+offset, dst.Row(i))
	}
	return eigen.Decompose(ctx, dst)
}

// surrogate is one worker's room for a matrix like x.
type surrogate struct {
	*spectrum
	flips                     []float64
	weighted, points, squared linalg.Dense
	cells                     permsum.Triangle // within squared
}

func (s *spectrum) newSurrogate() *surrogate {
	n, axes := s.maps.Rows, s.loadings.Rows
	u := &surrogate{spectrum: s, flips: make([]float64, n), squared: linalg.NewDense(n, n)}
	u.weighted, u.points = linalg.NewDense(axes, n), linalg.NewDense(axes, n)
	for i := range n {
		u.cells = append(u.cells, u.squared.Row(i)[i+1:])
	}
	return u
}

// draw flips the sign of each eigenvector at random, and returns the distances
// among the points that result. They are valid until the next draw.
func (u *surrogate) draw(ctx context.Context, source *rand.PCG) (*matrix, error) {
	for k := range u.flips {
		u.flips[k] = 1 - 2*float64(source.Uint64()>>63)
	}
	for k := range u.signs {
		floats.MulTo(u.weighted.Row(k), u.loadings.Row(k), u.flips)
	}
	if err := linalg.Mul(ctx, u.points, u.weighted, u.maps); err != nil {
		return nil, err
	}
	for k, sign := range u.signs {
		floats.ScaleTo(u.weighted.Row(k), sign, u.points.Row(k))
	}
	if err := linalg.Product(ctx, u.squared, u.points, u.weighted, linalg.TransposeA|linalg.Upper); err != nil {
		return nil, err
	}
	lengths := u.flips
	for i := range lengths {
		lengths[i] = u.squared.Row(i)[i]
	}
	for i, row := range u.cells {
		others := lengths[i+1:][:len(row)]
		for k, product := range row {
			cell := lengths[i] + others[k] - 2*product
			if u.euclidean {
				cell = math.Sqrt(math.Abs(cell)) // Only rounding makes it negative.
			}
			row[k] = cell
		}
	}
	return derivedMatrix(ctx, "a surrogate of x", u.cells)
}
