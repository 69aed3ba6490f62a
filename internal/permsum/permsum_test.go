package permsum

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/testkit"
)

// onEveryPath runs check with each set of inner loops that the processor has.
func onEveryPath(t *testing.T, check func(*testing.T)) {
	best := active
	defer func() { active = best }()
	for active = portable; active <= best; active++ {
		t.Run([...]string{"portable", "avx2", "avx512"}[active], check)
	}
}

func shuffles(random *rand.Rand, n, count int) Permutations {
	perms := NewPermutations(n, count)
	for k := 1; k < count; k++ {
		perms.Set(k, func(o []int32) { random.Shuffle(n, func(i, j int) { o[i], o[j] = o[j], o[i] }) })
	}
	perms.Set(0, func([]int32) {})
	return perms
}

func triangleOf(n int, draw func() float64) Triangle {
	t := make(Triangle, n)
	for i := range t {
		for range n - 1 - i {
			t[i] = append(t[i], draw())
		}
	}
	return t
}

// permutedErrors returns how far each rounded sum is from the plain one.
func permutedErrors(t *testing.T, upper, lower, b Triangle, perms Permutations) []float64 {
	panels, err := NewPanels(t.Context(), upper, lower, Scaling{0, 1})
	testkit.OK(t, err)
	slabs, err := NewSlabs(t.Context(), b, Scaling{0, 1})
	testkit.OK(t, err)
	sums := make([]atomic.Int64, perms.Len())
	testkit.OK(t, PermutedSums(t.Context(), sums, []Panels{panels}, slabs, perms))
	errs := make([]float64, len(sums))
	for k := range errs {
		order, _ := perms.At(k)
		var want float64
		for i := range b {
			for j, v := range b[i] {
				if r, c := int(order[i]), int(order[i+1+j]); r < c {
					want += v * upper[r][c-r-1]
				} else {
					want += v * lower[c][r-c-1]
				}
			}
		}
		errs[k] = float64(sums[k].Load()) - want
	}
	return errs
}

func TestPermutedSumsOfIntegersAreExact(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		mixed := func() float64 { return float64(random.IntN(2*Levels+1) - Levels) }
		most, least := func() float64 { return Levels + 1 }, func() float64 { return -Levels - 1 }
		check := func(upper, lower, b Triangle, count int) {
			for k, e := range permutedErrors(t, upper, lower, b, shuffles(random, len(b), count)) {
				if e != 0 {
					t.Fatalf("n = %d: sum %d is out by %v", len(b), k, e)
				}
			}
		}
		for n := 2; n < 70; n++ {
			a := triangleOf(n, mixed)
			check(a, a, triangleOf(n, mixed), 3)
			check(a, triangleOf(n, mixed), triangleOf(n, mixed), 3)
		}
		check(triangleOf(20, mixed), triangleOf(20, mixed), triangleOf(20, mixed), 2500)
		check(triangleOf(slabCols+21, mixed), triangleOf(slabCols+21, mixed), triangleOf(slabCols+21, mixed), 2)
		// The greatest sums that a slab can give must not overflow.
		a := triangleOf(slabCols, most)
		check(a, a, a, 1)
		check(a, a, triangleOf(slabCols, least), 1)
	})
}

func TestMatricesTogetherGiveTheirOwnSums(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		const n, count = 37, 5
		random := rand.New(rand.NewPCG(7, 8))
		draw := func() Triangle { return triangleOf(n, func() float64 { return Levels * (2*random.Float64() - 1) }) }
		slabs, err := NewSlabs(t.Context(), draw(), Scaling{0, 1})
		testkit.OK(t, err)
		perms, want := shuffles(random, n, count).Inverses(), make([]atomic.Int64, 7*count)
		var all []Panels
		for m := range 7 {
			panels, err := NewPanels(t.Context(), draw(), draw(), Scaling{0, 1})
			testkit.OK(t, err)
			all = append(all, panels)
			got := make([]atomic.Int64, len(all)*count)
			testkit.OK(t, PermutedSums(t.Context(), want[m*count:], all[m:], slabs, perms))
			testkit.OK(t, PermutedSums(t.Context(), got, all, slabs, perms))
			for k := range got {
				testkit.Near(t, "a sum", float64(got[k].Load()), float64(want[k].Load()), 0)
			}
		}
	})
}

func TestRoundingBound(t *testing.T) {
	const n = 150
	random := rand.New(rand.NewPCG(3, 4))
	for name, draw := range map[string]func() float64{
		"uniform": func() float64 { return Levels * (2*random.Float64() - 1) },
		// Rounding to the nearest would err the same way in every cell.
		"tied":  func() float64 { return 1000.49 },
		"small": func() float64 { return random.Float64() / 4 },
	} {
		a, b := triangleOf(n, draw), triangleOf(n, draw)
		bound := RoundingBound(n, math.Sqrt2*csr.Norm(slices.Concat(a...)), math.Sqrt2*csr.Norm(slices.Concat(b...)))
		var worst float64
		for _, e := range permutedErrors(t, a, a, b, shuffles(random, n, 200)) {
			worst = max(worst, 2*math.Abs(e))
		}
		if worst > bound || worst < bound/1000 {
			t.Errorf("%s: the worst error is %g and the bound %g", name, worst, bound)
		}
	}
}

func TestFactoredSums(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(5, 6))
		draw := func(n, cols int, share float64) (*Factors, linalg.Dense) {
			s := csr.Matrix{Rows: n, Cols: cols, Ptr: []int{0}}
			for i := range n {
				for j := range cols {
					if i%7 != 3 && random.Float64() < share {
						s.Idx, s.Val = append(s.Idx, j), append(s.Val, random.NormFloat64())
					}
				}
				s.Ptr = append(s.Ptr, len(s.Idx))
			}
			f, err := NewFactors(t.Context(), s)
			testkit.OK(t, err)
			products := linalg.NewDense(n, n)
			testkit.OK(t, linalg.Inner(t.Context(), products, s, s))
			return f, products
		}
		for _, c := range []struct {
			n, cols int
			share   float64
		}{{3, 1, 1}, {5, 4, 0}, {40, 9, 0.5}, {90, 5000, 0.004}, {120, 150, 0.9}} {
			x, xx := draw(c.n, c.cols, c.share)
			y, yy := draw(c.n, c.cols+3, c.share)
			perms, sums := shuffles(random, c.n, 4), make([]float64, 4)
			testkit.OK(t, FactoredSums(t.Context(), sums, x, y, perms))
			for k, got := range sums {
				order, _ := perms.At(k)
				var want float64
				for i := range c.n {
					for j := range i {
						want += xx.Row(int(order[i]))[order[j]] * yy.Row(i)[j]
					}
				}
				testkit.Near(t, "the sum", got, want, 1e-9)
			}
		}
	})
}
