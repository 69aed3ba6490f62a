package mantel

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/testkit"
)

// golden holds results of vegan 2.7-5, and counts made in integer arithmetic.
type golden struct {
	Cases        []goldenCase
	Correlograms []goldenCorrelogram
}

type goldenCase struct {
	Name         string
	X, Y, Z      []*float64
	Strata       []int
	Permutations [][]int
	InStrata     [][]int `json:"strata_permutations"`
	Vegan        map[Method]map[string]veganRun
	Exact        map[Method]map[string]exactRun
}

type veganRun struct {
	R            *float64
	Greater      float64   `json:"p_greater"`
	Less         float64   `json:"derived_p_less"`
	TwoSided     float64   `json:"derived_p_two_sided"`
	First        []float64 `json:"first_permuted_r"`
	Permutations int
}

type exactRun struct {
	Total, Greater, Less float64
	TwoSided             float64 `json:"two_sided"`
}

type goldenCorrelogram struct {
	Name                 string
	Response, Geographic []float64
	Vegan                map[string]struct {
		Breaks     []float64 `json:"break_points"`
		Twice      []int     `json:"n_dist"`
		R, P       []*float64
		Corrected  []*float64 `json:"p_corrected"`
		Correction string
		Options    struct {
			Method  Method
			Cutoff  bool
			Classes int       `json:"n_class"`
			Breaks  []float64 `json:"break_points"`
		}
	}
}

// eachGolden runs check on the synthetic cases, and on the full set, which
// adds vegan's own data, if that is at hand.
func eachGolden(t *testing.T, check func(*testing.T, golden)) {
	t.Run("synthetic", func(t *testing.T) { check(t, testkit.JSON[golden](t, "testdata/vegan.json.gz")) })
	t.Run("all", func(t *testing.T) { check(t, testkit.JSON[golden](t, testkit.Data(t, "golden/mantel.json.gz"))) })
}

func condensed(pairs ...float64) *Condensed {
	c, err := NewCondensed(pairs)
	if err != nil {
		panic(err)
	}
	return c
}

func withMissing(cells []*float64) mat.Matrix {
	pairs := make([]float64, len(cells))
	for k, v := range cells {
		if pairs[k] = math.NaN(); v != nil {
			pairs[k] = *v
		}
	}
	return condensed(pairs...)
}

func TestGolden(t *testing.T) {
	eachGolden(t, func(t *testing.T, g golden) {
		runs := 0
		for _, c := range g.Cases {
			for method, byName := range c.Vegan {
				for name, want := range byName {
					t.Run(c.Name+"/"+method.String()+"/"+name, func(t *testing.T) { c.check(t, method, name, want) })
					runs++
				}
			}
		}
		if runs < 200 {
			t.Fatalf("only %d runs", runs)
		}
	})
}

func (c goldenCase) check(t *testing.T, method Method, name string, want veganRun) {
	opts := Options{Method: method, SkipMissing: name != "without_na_rm"}
	given, complete := strings.HasSuffix(name, "given"), strings.HasSuffix(name, "complete")
	switch inStrata := strings.HasPrefix(name, "strata"); {
	case given && inStrata:
		opts.Orders = c.InStrata
	case given:
		opts.Orders = c.Permutations
	case inStrata:
		opts.Strata, opts.Permutations = c.Strata, want.Permutations
	default:
		opts.Permutations = want.Permutations
	}
	run := func() (Result, error) {
		if strings.HasPrefix(name, "partial") {
			return TestPartial(t.Context(), withMissing(c.X), withMissing(c.Y), withMissing(c.Z), opts)
		}
		return Test(t.Context(), withMissing(c.X), withMissing(c.Y), opts)
	}
	if want.R == nil {
		_, err := run()
		testkit.Fails(t, err, map[bool]string{true: "is constant", false: "is NaN"}[opts.SkipMissing])
		return
	}

	exact, counted := c.Exact[method][name]
	for alternative, p := range []float64{want.Greater, want.Less, want.TwoSided} {
		opts.Alternative = Alternative(alternative)
		got, err := run()
		testkit.OK(t, err)
		testkit.Near(t, "r", got.R, *want.R, 1e-12)
		if p == 0 {
			// vegan has no p, as some permutations make x and z collinear.
			if got.Permutations >= want.Permutations {
				t.Errorf("all %d permutations were used", got.Permutations)
			}
			continue
		}
		tolerance := 1e-14
		if !given && !complete {
			pooled := (p + got.P) / 2 // Both are samples: allow four standard errors.
			tolerance = 4 * math.Sqrt(2*pooled*(1-pooled)/float64(want.Permutations))
		}
		testkit.Near(t, "p "+opts.Alternative.String(), got.P, p, tolerance)
		if counted {
			testkit.Near(t, "exact p", got.P, []float64{exact.Greater, exact.Less, exact.TwoSided}[alternative]/exact.Total, 0)
		}
		if (given || complete) && (got.Exact != complete || got.Permutations != want.Permutations) {
			t.Errorf("got %d permutations, exact %v; want %d, %v", got.Permutations, got.Exact, want.Permutations, complete)
		}
	}
	if want.First != nil {
		opts.KeepNull = true
		got, err := run()
		testkit.OK(t, err)
		for k, r := range want.First {
			testkit.Near(t, "permuted r", got.Null[k], r, 1e-12)
		}
	}
}
