package linalg

import (
	"math"
	"slices"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func TestRootsAndRotationsOfEveryLength(t *testing.T) {
	best := active
	t.Cleanup(func() { active = best })
	for active = portable; active <= best; active++ {
		for n := range 14 {
			given := randomMatrix[float64](seeded(), 2, n+1)
			x, y, roots := slices.Clone(given.Row(0)), slices.Clone(given.Row(1)), slices.Clone(given.Row(0))
			Rotate(x[:n], y, 0.6, 0.8)
			Roots(roots[:n])
			for i, a := range given.Row(0) {
				b := given.Row(1)[i]
				want := [3]float64{0.6*a + 0.8*b, 0.6*b - 0.8*a, math.Sqrt(math.Abs(a))}
				if i == n {
					want = [3]float64{a, b, a}
				}
				for k, got := range [3]float64{x[i], y[i], roots[i]} {
					testkit.Near(t, "an element", got, want[k], 1e-15)
				}
			}
		}
	}
}
