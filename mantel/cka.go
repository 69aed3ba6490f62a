package mantel

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
)

// CKA returns the linear centred kernel alignment of two dense representations
// of the same objects (Kornblith and others), also known as the RV coefficient:
//
//	‖XᵀY‖² / (‖XᵀX‖·‖YᵀY‖)
//
// where X and Y are x and y less the means of their columns. It lies in [0, 1],
// and a rotation or a change of scale of either leaves it alone. Unlike
// [Result.CKA] it takes the rows as they are, without making their lengths 1.
//
// Rows are matched as in [TestCosine]. It is an error if all rows of a matrix are
// equal. For n rows of k columns it takes O(nk·min(n, k)) time.
func CKA(ctx context.Context, x, y mat.Matrix) (cka float64, err error) {
	defer fault.Prefix("mantel", &err)
	names := []string{"x", "y"}
	inputs, n, err := commonObjects(names, []mat.Matrix{x, y}, tableShape)
	if err != nil {
		return 0, err
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	var e [2]*embedding
	for k, input := range inputs {
		t, err := readRows(ctx, names[k], input)
		if err == nil {
			e[k], err = newEmbedding(ctx, t, givenRows)
		}
		if err != nil {
			return 0, err
		}
	}
	products := productsByColumns
	if n < max(e[0].Cols, e[1].Cols) {
		products = productsByRows
	}
	sums, err := products(ctx, e)
	if err != nil {
		return 0, err
	}
	for k, squares := range sums[:2] {
		// No scaled row is longer than 1.
		if math.Sqrt(squares) <= float64(n)*collinear*collinear {
			return 0, fmt.Errorf("the rows of %s are all equal, so it has no alignment", names[k])
		}
	}
	return max(0, clamp(sums[2]/math.Sqrt(sums[0]*sums[1]))), nil
}

// productsByColumns returns ‖XᵀX‖², ‖YᵀY‖² and ‖XᵀY‖².
func productsByColumns(ctx context.Context, e [2]*embedding) (sums [3]float64, err error) {
	var out [1]estimate
	for k, pair := range [3][2]int{{0, 0}, {1, 1}, {0, 1}} {
		err = cmp.Or(err, e[pair[0]].crossSquares(ctx, out[:], e[pair[1]], identity(e[0].Rows), true))
		sums[k] = out[0].r
	}
	return sums, err
}

// productsByRows returns the same from XXᵀ and YYᵀ, for wide matrices.
func productsByRows(ctx context.Context, e [2]*embedding) (sums [3]float64, err error) {
	n := e[0].Rows
	var grams [2]linalg.Dense
	for k, x := range e {
		if err := memory.Charge(ctx, 8*float64(n)*float64(n+x.Cols), "the alignment of %d rows", n); err != nil {
			return sums, err
		}
		centered := linalg.NewDense(n, x.Cols)
		for i := range n {
			x.centeredRow(centered.Row(i), i)
		}
		grams[k] = linalg.NewDense(n, n)
		if err := linalg.Gram(ctx, grams[k], centered); err != nil {
			return sums, err
		}
	}
	a, b := grams[0].Data, grams[1].Data
	return [3]float64{linalg.Dot(a, a), linalg.Dot(b, b), linalg.Dot(a, b)}, nil
}

// kernel is a symmetric matrix of inner products, known by its margins.
type kernel struct {
	*margins
	diagonal []float64
}

// centeringGain returns what CKA's inner product of two kernels, which includes
// the diagonals and takes the means out of rows and columns, has over Mantel's,
// which leaves them out and takes out one mean. The order permutes x, unless it
// is nil.
func centeringGain(x, y kernel, order []int32) float64 {
	var diagonals, rows, xTrace, yTrace float64
	for i, self := range y.diagonal {
		from := i
		if order != nil {
			from = int(order[i])
		}
		a, b := x.diagonal[from]-x.mean, self-y.mean
		diagonals, xTrace, yTrace = diagonals+a*b, xTrace+a, yTrace+b
		rows += (x.sums[from] + a) * (y.sums[i] + b)
	}
	n := float64(len(y.diagonal))
	return diagonals - 2*rows/n + xTrace*yTrace/(n*n)
}

// alignment returns the CKA of two kernels whose Mantel correlation is r.
func alignment(x, y kernel, r float64) float64 {
	product := func(a, b kernel, r float64) float64 { return r*a.norm*b.norm + centeringGain(a, b, nil) }
	return max(0, clamp(product(x, y, r)/math.Sqrt(product(x, x, 1)*product(y, y, 1))))
}
