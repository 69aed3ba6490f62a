package linalg

import (
	"math/rand/v2"
	"testing"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/testkit"
)

// randomFixed returns unit vectors. The first two reach the extreme values.
func randomFixed(t *testing.T, rng *rand.Rand, rows, cols int) Fixed {
	m := NewFixed(rows, cols)
	for i := range rows {
		v := make([]float32, cols)
		for j := range v {
			if i >= 2 || j == 0 {
				v[j] = float32(1-2*(i%2)) * (0.1 + rng.Float32())
			}
			if j%3 == 1 && rng.IntN(2) == 0 {
				v[j] = -v[j]
			}
		}
		exact := Convert[float64](Matrix[float32]{1, cols, cols, v}).Row(0)
		norm := csr.Norm(exact)
		m.SetRow(i, v, float32(1/norm))
		for j, got := range m.Row(i) {
			testkit.Near(t, "an element", float64(got), FixedOne*exact[j]/norm, 0.51)
		}
	}
	return m
}

func TestFixedProductsAreExact(t *testing.T) {
	best := active
	t.Cleanup(func() { active = best })
	for active = portable; active <= best; active++ {
		rng := rand.New(rand.NewPCG(1, 2))
		for _, shape := range [][3]int{{0, 3, 5}, {3, 0, 5}, {1, 1, 1}, {5, 15, 31}, {6, 64, 32}, {7, 65, 33}, {400, 130, 70}, {13, 17, 2048}} {
			a, b := randomFixed(t, rng, shape[0]+1, shape[2]).Slice(1, shape[0]+1), randomFixed(t, rng, shape[1], shape[2])
			packed, err := PackFixed(t.Context(), b)
			testkit.OK(t, err)
			got := NewMatrix[float32](a.Rows, b.Rows)
			testkit.OK(t, packed.Mul(t.Context(), got, a))
			for i := range a.Rows {
				for j := range b.Rows {
					var sum int64
					for k, v := range a.Row(i) {
						sum += int64(v) * int64(b.Row(j)[k])
					}
					if want := float32(sum) * fixedScale; got.Row(i)[j] != want || a.Dot(i, b, j) != want {
						t.Fatalf("instructions %d, shape %v: [%d,%d] is %v and %v, want %v", active, shape, i, j, got.Row(i)[j], a.Dot(i, b, j), want)
					}
				}
			}
		}
	}
}
