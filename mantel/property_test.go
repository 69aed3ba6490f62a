package mantel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/permsum"
	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
)

// distributions are hard in different ways for rounding and for sorting.
func distributions(random *rand.Rand) []func() float64 {
	return []func() float64{
		random.Float64,
		random.NormFloat64,
		func() float64 { return float64(random.IntN(3)) / 10 },
		func() float64 { return math.Copysign(float64(one(random.IntN(20) == 0)), random.NormFloat64()) },
		func() float64 { return math.Exp(4 * random.NormFloat64()) },
		func() float64 { return max(0, random.NormFloat64()-1) },
		func() float64 { return float64(random.IntN(2)) + 1e-5*random.Float64() },
	}
}

func drawMatrix(random *rand.Rand, n int, draw func() float64, asymmetric bool, missing float64) *mat.Dense {
	cell := func() float64 {
		if random.Float64() < missing {
			return math.NaN()
		}
		return draw()
	}
	m := symmetric(n, cell)
	for i := 0; i < n && asymmetric; i++ {
		for j := range i {
			m.Set(i, j, cell())
		}
	}
	// These cells keep it from being constant or a triangle.
	for k, v := range []float64{1, 2, 4, 3} {
		m.Set(k, k+1, v)
		m.Set(k+1, k, v+float64(one(asymmetric)))
	}
	return m
}

func TestAgainstTheDefinition(t *testing.T) {
	property.Check(t, func(rt *rapid.T) {
		random := seeded(rapid.Uint64().Draw(rt, "seed"))
		method, n := methods[random.IntN(3)], 6+random.IntN(45)
		if method == Kendall {
			n = 6 + n/6
		}
		var m [3]*mat.Dense
		for k := range m {
			all := distributions(random)
			m[k] = drawMatrix(random, n, all[random.IntN(len(all))], random.IntN(4) == 0, 0.2*float64(one(random.IntN(6) == 0)))
		}
		opts := Options{
			Method: method, Alternative: Alternative(random.IntN(3)), Orders: randomOrders(random, n, 15),
			SkipMissing: true, KeepNull: random.IntN(3) == 0,
		}
		same := slices.Sorted(slices.Values(opts.Orders[0]))
		opts.Orders[3] = same // a certain tie
		statistic := func(order []int) float64 { return naiveR(m[0], m[1], order, method) }
		got, err := Test(t.Context(), m[0], m[1], opts)
		if yz := naiveR(m[1], m[2], same, method); random.IntN(3) == 0 {
			statistic = func(order []int) float64 {
				xz := naiveR(m[0], m[2], order, method)
				if min(1-xz*xz, 1-yz*yz) < collinear {
					return math.NaN()
				}
				return (naiveR(m[0], m[1], order, method) - xz*yz) / math.Sqrt((1-xz*xz)*(1-yz*yz))
			}
			got, err = TestPartial(t.Context(), m[0], m[1], m[2], opts)
		}
		want := naiveTest(statistic, opts)
		if math.IsNaN(want.R) {
			testkit.Fails(rt, err, "correlat")
			return
		}
		testkit.OK(rt, err)
		testkit.Near(rt, "r", got.R, want.R, 1e-9)
		testkit.Near(rt, "p", got.P, want.P, 0)
		for k, r := range got.Null {
			testkit.Near(rt, "a permuted r", r, want.Null[k], 1e-9)
		}
	})
}

// Among many permutations, some fall within rounding of the observed r.
func TestRoundedSumsGiveThePOfFloat64(t *testing.T) {
	random := seeded(1)
	for _, draw := range distributions(random) {
		x, y, z := symmetric(60, draw), symmetric(60, draw), symmetric(60, draw)
		for alternative := range Alternative(3) {
			fast := Options{Permutations: 3000, Alternative: alternative}
			plain := fast
			plain.KeepNull = true
			testkit.Near(t, "p", mustTest(t, x, y, fast).P, mustTest(t, x, y, plain).P, 0)
			got, err := TestPartial(t.Context(), x, y, z, fast)
			testkit.OK(t, err)
			want, err := TestPartial(t.Context(), x, y, z, plain)
			testkit.OK(t, err)
			testkit.Near(t, "partial p", got.P, want.P, 0)
		}
	}
}

func TestRank(t *testing.T) {
	random := seeded(2)
	extremes := []float64{-math.MaxFloat64, -1, 0, 5e-324, math.MaxFloat64}
	draws := append(distributions(random),
		func() float64 { return extremes[random.IntN(len(extremes))] },
		func() float64 { return math.Float64frombits(random.Uint64() >> (2 + random.IntN(62))) })
	for k, draw := range draws {
		n := []int{3, 130, 400, 1030}[k%4]
		halves := make([]permsum.Triangle, 1+one(k%3 == 1 && n < 1000))
		var present []float64
		for side := range halves {
			for i := range n {
				row := make([]float64, n-1-i)
				for at := range row {
					row[at] = math.NaN()
					if (i+at)%11 != 1 {
						row[at] = draw()
						present = append(present, row[at])
					}
				}
				halves[side] = append(halves[side], row)
			}
		}
		ranks, err := rank(t.Context(), halves)
		testkit.OK(t, err)
		got := slices.Concat(slices.Concat(ranks...)...)
		if !slices.Equal(slices.DeleteFunc(got, math.IsNaN), naiveRanks(present)) {
			t.Errorf("distribution %d: the ranks are wrong", k)
		}
	}
}

// Without association, a valid p is at most α with a chance of α, or less where
// there are ties.
func TestPIsUniformWithoutAssociation(t *testing.T) {
	const trials, n = 1000, 26
	for name, c := range map[string]struct {
		distribution int
		opts         Options
		shortfall    float64 // that ties may cause
	}{
		"continuous":       {0, Options{}, 0},
		"two-sided ranks":  {4, Options{Method: Spearman, Alternative: TwoSided}, 0},
		"strata":           {1, Options{Strata: slices.Repeat([]int{0, 1}, n/2)}, 0},
		"ties":             {2, Options{}, 0.02},
		"stopping":         {0, Options{StopAfter: 10}, 0},
		"stopping on ties": {2, Options{StopAfter: 10}, 0.02},
	} {
		random := seeded(3)
		draw, ps := distributions(random)[c.distribution], make([]float64, trials)
		c.opts.Permutations, c.opts.Workers = 99, 1
		for k := range ps {
			c.opts.Seed = uint64(k)
			ps[k] = mustTest(t, symmetric(n, draw), symmetric(n, draw), c.opts).P
		}
		var shares []float64
		for _, alpha := range []float64{0.01, 0.05, 0.1, 0.25, 0.5} {
			var share float64
			for _, p := range ps {
				share += float64(one(p <= alpha)) / trials
			}
			margin := 3.5 * math.Sqrt(alpha*(1-alpha)/trials)
			if shares = append(shares, share); share > alpha+margin || share < alpha-margin-c.shortfall {
				t.Errorf("%s: p ≤ %v in a share of %.3f", name, alpha, share)
			}
		}
		t.Logf("%s: p ≤ 0.01, 0.05, 0.1, 0.25, 0.5 in shares of %.3f", name, shares)
	}
}
