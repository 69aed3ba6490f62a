package csr

import (
	"math"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func TestNorm(t *testing.T) {
	for _, scale := range []float64{0, 1e-300, 1e-160, 1, 1e160, 1e300} {
		testkit.Near(t, "Norm", Norm([]float64{3 * scale, 0, -4 * scale}), 5*scale, scale*math.Pow(2, -49))
	}
}
