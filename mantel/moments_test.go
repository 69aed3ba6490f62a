package mantel

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/lexspace/lexspace/internal/testkit"
)

func TestExactZEqualsThatOfAllPermutations(t *testing.T) {
	random := seeded(1)
	for trial := range 120 {
		n, draws := 3+trial%4, distributions(random)
		var m [2]*mat.Dense
		for k := range m {
			m[k] = mat.DenseCopyOf(drawMatrix(random, 6, draws[random.IntN(len(draws))], random.IntN(2) == 0, 0).Slice(0, n, 0, n))
		}
		opts := Options{Method: Method(trial / 4 % 2), Alternative: Alternative(trial % 3), KeepNull: true}
		got := mustTest(t, m[0], m[1], opts)
		mean, deviation := stat.PopMeanStdDev(append(got.Null, got.R), nil)
		testkit.Near(t, "z", got.Z, (got.R-mean)/deviation, 1e-9)
		if !got.Exact || !got.ExactZ || got.P > got.Bound+1e-12 {
			t.Fatalf("got %+v", got)
		}
	}
}

func TestBound(t *testing.T) {
	for alternative, want := range map[Alternative][2]float64{Greater: {0.2, 1}, Less: {1, 0.2}, TwoSided: {0.25, 0.25}} {
		if got := [2]float64{cantelli(2, alternative), cantelli(-2, alternative)}; got != want {
			t.Errorf("%v: got %v, want %v", alternative, got, want)
		}
	}
}

// An outlier takes up all 16 bits of the rounded sums, and few permutations meet it.
func TestZWithAnOutlier(t *testing.T) {
	const n = 200
	random := seeded(2)
	x, y, z := symmetric(n, random.Float64), symmetric(n, random.Float64), symmetric(n, random.Float64)
	for _, m := range []*mat.Dense{x, y} {
		m.Set(3, 7, 999999)
		m.Set(7, 3, 999999)
	}
	testkit.Near(t, "z", mustTest(t, x, y, Options{}).Z, math.Sqrt(n*(n-1)/2-1), 1e-3)

	// Where Z is sampled, it is that of float64.
	fast := Options{Permutations: 99, Strata: slices.Repeat([]int{0, 1}, n/2)}
	plain := fast
	plain.KeepNull = true
	got, err := TestPartial(t.Context(), x, y, z, fast)
	testkit.OK(t, err)
	want, err := TestPartial(t.Context(), x, y, z, plain)
	testkit.OK(t, err)
	testkit.Near(t, "sampled z", got.Z/want.Z, 1, 1e-9)
}
