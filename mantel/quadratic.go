package mantel

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/permsum"
)

// Where x holds squared distances, Pearson's r needs no surrogate to be formed. Its
// cells are D[i][j] = g[i] + g[j] - 2·G[i][j], for inner products G with diagonal g,
// and G = V·S·M·S·Vᵀ, where M is those of x in the basis V and S holds the flips s.
// With the mean taken out of x first, and L the Laplacian of the centred y,
//
//	Σ D[i][j]·(y[i][j] - ȳ) = 2·sᵀ(M ∘ VᵀLV)s
//	Σ D[i][j]²              = 2n·Σ g[i]² + 4·‖M‖²
//
// So only g takes O(n³) time. As M is symmetric it takes a third of the operations
// of a surrogate, and as it only scales r they can be in float32.

// quadraticSlack is the share of r by which float32 is taken to move it. That is no
// strict bound, but the errors are hundreds of times smaller.
const quadraticSlack = 1e-4

// quadratic holds those forms. Each is its lower triangle, with the cells off the
// diagonal doubled.
type quadratic struct {
	withY    linalg.Dense           // M ∘ VᵀLV, for a y of norm 1
	products linalg.Matrix[float32] // M, for an x of norm 1
	squares  float64                // ‖M‖²
	patterns linalg.Matrix[float32] // V, with a row for each site
}

// suitsQuadratic reports whether the forms apply to the surrogates, and are faster.
func (s *spectrum) suitsQuadratic() bool {
	const sitesPerAxis = 8 // With fewer axes than that, forming a surrogate is cheap.
	return !s.euclidean && s.loadings.Rows*sitesPerAxis > s.maps.Rows
}

// newQuadratic takes a standardised y.
func newQuadratic(ctx context.Context, s *spectrum, x *matrix, y permsum.Triangle) (*quadratic, error) {
	n := x.n
	if err := chargeSquares(ctx, 3*8+2*4, n); err != nil {
		return nil, err
	}
	m, l, half := linalg.NewDense(n, n), linalg.NewDense(n, n), linalg.NewDense(n, n)
	err := cmp.Or(
		fillSquare(ctx, m, func(i, k int) float64 { return (x.half(0)[i][k] - x.mean) / x.norm }),
		fillSquare(ctx, l, func(i, k int) float64 { return -y[i][k] }))
	toInnerProducts(m, 0)
	for i := range n {
		l.Row(i)[i] = -floats.Sum(l.Row(i))
	}
	for _, a := range []linalg.Dense{m, l} {
		err = cmp.Or(err, linalg.Mul(ctx, half, s.maps, a),
			linalg.Product(ctx, a, half, s.maps, linalg.TransposeB|linalg.Lower))
	}
	if err != nil {
		return nil, err
	}
	q := &quadratic{withY: l, products: linalg.NewMatrix[float32](n, n), patterns: linalg.NewMatrix[float32](n, n)}
	for a := range n {
		for b, v := range m.Row(a)[:a+1] {
			counted := v * float64(1+one(b < a))
			q.withY.Row(a)[b] *= counted
			q.products.Row(a)[b], q.squares = float32(counted), q.squares+v*counted
		}
		for i, v := range s.maps.Row(a) {
			q.patterns.Row(i)[a] = float32(v)
		}
	}
	return q, ctx.Err()
}

// pearson estimates the correlation with y of the surrogate that the flips give.
func (q *quadratic) pearson(ctx context.Context, flips []float64) (estimate, error) {
	var product float64
	for a, flip := range flips {
		product += 2 * flip * linalg.Dot(q.withY.Row(a)[:a+1], flips)
	}
	g, err := q.diagonal(ctx, flips)
	r := product / math.Sqrt(2*float64(len(g))*linalg.Dot(g, g)+4*q.squares)
	return estimate{r, quadraticSlack * math.Abs(r)}, err
}

// diagonal returns g. It takes the columns of S·M·S a band at a time, and skips the
// zeros above each.
func (q *quadratic) diagonal(ctx context.Context, flips []float64) ([]float64, error) {
	const bandCols = 64 // the widest panel of a product
	n := len(flips)
	flipped, releaseFlipped := linalg.Borrow[float32](n, min(n, bandCols))
	defer releaseFlipped()
	weighted, releaseWeighted := linalg.Borrow[float32](n, min(n, bandCols))
	defer releaseWeighted()
	g, signs := make([]float64, n), make([]float32, n)
	for a, flip := range flips {
		signs[a] = float32(flip)
	}
	for left := 0; left < n; left += bandCols {
		cols := min(bandCols, n-left)
		band, out := flipped.Slice(left, n).Columns(0, cols), weighted.Columns(0, cols)
		for r := range band.Rows {
			row, own, others := band.Row(r), signs[left+r], signs[left:][:cols]
			for b, v := range q.products.Row(left + r)[left:][:cols] {
				row[b] = v * own * others[b]
			}
		}
		if err := linalg.Mul(ctx, out, q.patterns.Columns(left, n), band); err != nil {
			return nil, err
		}
		for i := range g {
			g[i] += float64(linalg.Dot(out.Row(i), q.patterns.Row(i)[left:]))
		}
	}
	return g, nil
}
