package eigen

import (
	"context"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/testkit"
)

func symmetric(n int, cell func(i, j int) float64) linalg.Dense {
	a := linalg.NewDense(n, n)
	for i := range n {
		for j := range i + 1 {
			a.Row(i)[j] = cell(i, j)
			a.Row(j)[i] = a.Row(i)[j]
		}
	}
	return a
}

func TestVectorsAreOrthonormalAndRebuildTheMatrix(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, cell := range map[string]func(i, j int) float64{
		"random":   func(int, int) float64 { return random.NormFloat64() },
		"zero":     func(int, int) float64 { return 0 },
		"rank one": func(i, j int) float64 { return float64((i+1)*(j+1)%1e6) / 1e4 },
		"repeated": func(i, j int) float64 { return float64(min(1, i/3-j/3)) },
		"graded":   func(i, j int) float64 { return 1 / float64(i+j+1) },
	} {
		for _, n := range []int{1, 2, 3, 17, 150} {
			a := symmetric(n, cell)
			want := mat.DenseCopyOf(a.Mat())
			values, vectors, err := Decompose(t.Context(), a)
			testkit.OK(t, err)
			var rebuilt, gram mat.Dense
			rebuilt.Product(vectors.Mat().T(), mat.NewDiagDense(n, values), vectors.Mat())
			gram.Mul(vectors.Mat(), vectors.Mat().T())
			identity := symmetric(n, func(i, j int) float64 { return float64(1 - min(1, i-j)) })
			if !mat.EqualApprox(&rebuilt, want, 1e-11) || !mat.EqualApprox(&gram, identity.Mat(), 1e-12) {
				t.Errorf("%s, n = %d: wrong decomposition", name, n)
			}
		}
	}
}

func TestCancels(t *testing.T) {
	testkit.Cancels(t, func(ctx context.Context) error {
		_, _, err := Decompose(ctx, symmetric(50, func(i, j int) float64 { return float64(i ^ j) }))
		return err
	})
}
