package summarize

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/parallel"
)

// observer sets x to the inputs of observation k, and returns its target and
// weight. It is called from several goroutines.
type observer func(k int, x []float64) (y, weight float64)

// leastSquares returns the shortest β that minimises Σ weight·(y − x·β)² over n
// observations, so inputs that are constant or copies of others do no harm.
// The order of its sums does not depend on the number of workers.
func leastSquares(ctx context.Context, n, width int, observe observer) ([]float64, error) {
	const parts, block = 8, 256
	var sums [parts]linalg.Dense // of weight·z·zᵀ, where z is x followed by y
	err := parallel.For(ctx, parts, func(part int) error {
		sums[part] = linalg.NewDense(width+1, width+1)
		z := make([]float64, width+1)
		columns, product := linalg.NewDense(width+1, block), linalg.NewDense(width+1, width+1)
		for from := part * block; from < n; from += parts * block {
			clear(columns.Data)
			for k := range min(block, n-from) {
				var weight float64
				z[width], weight = observe(from+k, z[:width])
				scale := math.Sqrt(weight)
				for j, v := range z {
					columns.Data[j*block+k] = scale * v
				}
			}
			if err := linalg.Gram(parallel.Limit(ctx, 1), product, columns); err != nil {
				return err
			}
			floats.Add(sums[part].Data, product.Data)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, sum := range sums[1:] {
		floats.Add(sums[0].Data, sum.Data)
	}
	return solve(sums[0])
}

// solve returns (XᵀX)⁺·Xᵀy, given the moments of X and y.
func solve(sums linalg.Dense) ([]float64, error) {
	width := sums.Rows - 1
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(width+1, sums.Data).SliceSym(0, width), true) {
		return nil, errors.New("the least-squares problem has no solution")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	values, xy := eigen.Values(nil), sums.Row(width)[:width]
	const roundingError = 1e-14
	beta, vector := make([]float64, width), make([]float64, width)
	for k, value := range values {
		if value > roundingError*values[width-1] {
			mat.Col(vector, k, &vectors)
			floats.AddScaled(beta, floats.Dot(vector, xy)/value, vector)
		}
	}
	return beta, nil
}
