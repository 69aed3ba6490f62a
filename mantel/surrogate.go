package mantel

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/permsum"
)

// surrogate is one worker's room for a matrix like x.
type surrogate struct {
	*spectrum
	// Both have a column for each point, such that leftᵀ·right holds the squared
	// distances |p|² + |q|² - 2·p·q. Their rows are the coordinates, the squared
	// lengths and ones.
	left, right linalg.Dense
}

func (s *spectrum) newSurrogate() *surrogate {
	n, rows := s.maps.Rows, len(s.signs)+2
	return &surrogate{s, linalg.NewDense(rows, n), linalg.NewDense(rows, n)}
}

// place finds the points that result when each pattern is multiplied by its flip.
func (u *surrogate) place(ctx context.Context, flips []float64) error {
	axes := len(u.signs)
	points, flipped := u.left.Slice(0, axes), u.right.Slice(0, axes)
	for k := range axes {
		floats.MulTo(flipped.Row(k), u.loadings.Row(k), flips)
	}
	if err := u.packedMaps.Mul(ctx, points, flipped); err != nil {
		return err
	}
	lengths := u.left.Row(axes)
	clear(lengths)
	for k, sign := range u.signs {
		floats.ScaleTo(u.right.Row(k), -2*sign, points.Row(k))
		for i, v := range points.Row(k) {
			lengths[i] += sign * v * v
		}
	}
	for i, length := range lengths {
		u.left.Row(axes + 1)[i], u.right.Row(axes)[i], u.right.Row(axes + 1)[i] = 1, 1, length
	}
	return nil
}

// eachRow visits the rows of the triangle of distances among the points that the
// flips give. A row is valid only during its visit.
func (u *surrogate) eachRow(ctx context.Context, flips []float64, visit func(i int, row []float64)) error {
	const bandRows = 96 // whose cells stay in the L2 cache until they are used
	if err := u.place(ctx, flips); err != nil {
		return err
	}
	n := len(flips)
	room, release := linalg.Borrow[float64](min(n, bandRows), n)
	defer release()
	for top := 0; top < n; top += bandRows {
		band := room.Slice(0, min(bandRows, n-top)).Columns(0, n-top)
		a, b := u.left.Columns(top, top+band.Rows), u.right.Columns(top, n)
		if err := linalg.Product(ctx, band, a, b, linalg.TransposeA|linalg.Upper); err != nil {
			return err
		}
		for r := range band.Rows {
			row := band.Row(r)[r+1:]
			if u.euclidean {
				linalg.Roots(row) // Only rounding makes a cell negative.
			}
			visit(top+r, row)
		}
	}
	return nil
}

// matrix returns the distances that the flips give.
func (u *surrogate) matrix(ctx context.Context, flips []float64) (*matrix, error) {
	cells, err := permsum.NewTriangle(ctx, len(flips), func(int, []float64) {})
	if err == nil {
		err = u.eachRow(ctx, flips, func(i int, row []float64) { copy(cells[i], row) })
	}
	if err != nil {
		return nil, err
	}
	return derivedMatrix(ctx, "a surrogate of x", cells)
}

// pearson returns the correlation of those distances with y, which is standardised,
// and keeps none of them. It sums them less the mean of x's, which is near their own.
func (u *surrogate) pearson(ctx context.Context, flips []float64, y permsum.Triangle) (float64, error) {
	var sum, squares, product float64
	ones := u.right.Row(len(u.signs))
	err := u.eachRow(ctx, flips, func(i int, row []float64) {
		linalg.Axpy(-u.mean, ones[:len(row)], row)
		sum, squares, product = sum+linalg.Dot(row, ones), squares+linalg.Dot(row, row), product+linalg.Dot(row, y[i])
	})
	n := float64(len(y))
	return 2 * product / math.Sqrt(2*squares-4*sum*sum/(n*(n-1))), err
}
