package mantel

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

var ways = map[string]func(context.Context, *tester, []*documents) ([]Pair, error){
	"cosines": func(ctx context.Context, t *tester, all []*documents) ([]Pair, error) { return t.testFormed(ctx, all) },
	"sparse factors": func(ctx context.Context, t *tester, all []*documents) ([]Pair, error) {
		return t.testFactored(ctx, all, sparseFactors)
	},
	"dense factors": func(ctx context.Context, t *tester, all []*documents) ([]Pair, error) {
		return t.testFactored(ctx, all, denseFactors)
	},
}

func TestEveryWayGivesTheTestOfTheCosines(t *testing.T) {
	random := seeded(1)
	for _, pair := range [][2]*vsm.Matrix{
		{zipfDocuments(t, random, 150, 400, 12), zipfDocuments(t, random, 150, 90, 8)},
		{evenDocuments(t, random, 80, 10, 0.1), evenDocuments(t, random, 80, 7, 0.2)}, // many zero rows
		{evenDocuments(t, random, 6, 5, 1), evenDocuments(t, random, 6, 3, 1)},
		{evenDocuments(t, random, gatheredRows+9, 12, 1), evenDocuments(t, random, gatheredRows+9, 9, 0.5)},
	} {
		x, y := pair[0], pair[1]
		xx, err := vsm.Cosine(t.Context(), x, x)
		testkit.OK(t, err)
		yy, err := vsm.Cosine(t.Context(), y, y)
		testkit.OK(t, err)
		opts := Options{Permutations: 49, Alternative: TwoSided, KeepNull: true}
		want := mustTest(t, xx, yy, opts)
		for name, way := range ways {
			got := testBy(t, x, y, opts, way)
			testkit.Near(t, name+": r", got.R, want.R, 1e-12)
			testkit.Near(t, name+": p", got.P, want.P, 0)
			for k, r := range want.Null {
				testkit.Near(t, name+": a permuted r", got.Null[k], r, 1e-12)
			}
		}
		for _, method := range []Method{Pearson, Spearman} {
			opts := Options{Method: method, Permutations: 49}
			pairs, err := TestAllCosine(t.Context(), []*vsm.Matrix{x, x, y}, opts)
			testkit.OK(t, err)
			want := mustTest(t, xx, yy, opts)
			testkit.Near(t, "r with itself", pairs[0].R, 1, 1e-12)
			testkit.Near(t, method.String(), pairs[2].R, want.R, 1e-12)
			testkit.Near(t, "its p", pairs[2].P, want.P, 0)
		}
	}
}

func TestCosineBeyondTheLimitOfAFullMatrix(t *testing.T) {
	testkit.MemoryLimit(t, 200<<20)
	random := seeded(2)
	x, y := zipfDocuments(t, random, maxObjects+100, 3000, 4), zipfDocuments(t, random, maxObjects+100, 3000, 4)
	pairs, err := TestAllCosine(t.Context(), []*vsm.Matrix{x, x, y}, Options{Permutations: 3})
	testkit.OK(t, err)
	testkit.Near(t, "r with itself", pairs[0].R, 1, 1e-12)
	testkit.Near(t, "its p", pairs[0].P, 0.25, 0)
	testkit.Near(t, "r with another", pairs[1].R, 0, 1e-3)
	if _, err := TestCosine(t.Context(), x, y, Options{Method: Spearman}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got error %v for ranks", err)
	}
}

func TestCosineOfNearlyEqualDocuments(t *testing.T) {
	random := seeded(3)
	x := documentsOf(t, 400, 2, func() []int { return []int{0, 1} }, func() float64 { return 1 + random.Float64()/100 })
	y := evenDocuments(t, random, 400, 2, 1)
	got, err := TestCosine(t.Context(), x, y, Options{NoPermutations: true})
	testkit.OK(t, err)
	testkit.Near(t, "r", got.R, testBy(t, x, y, Options{NoPermutations: true}, ways["cosines"]).R, 1e-12)
}

func TestCosineRefusals(t *testing.T) {
	const n = 4
	good, next := evenDocuments(t, seeded(4), n, 5, 1), 0
	unit := func() float64 { return 1 }
	// The rows of a cosine transform are orthogonal but for rounding.
	orthogonal := documentsOf(t, n, n, func() []int { return []int{0, 1, 2, 3} }, func() float64 {
		next++
		return math.Cos(math.Pi / n * (float64((next-1)%n) + 0.5) * float64((next-1)/n))
	})
	for _, c := range []struct {
		y    *vsm.Matrix
		want string
	}{
		{nil, "mantel: y is nil"},
		{&vsm.Matrix{}, "x has 4 objects and y has 0"},
		{documentsOf(t, n, 3, func() []int { return nil }, unit), "the cosine matrix of y is constant"},
		{documentsOf(t, n, 3, func() []int { return []int{0, 1, 2} }, unit), "the cosine matrix of y is constant"},
		{orthogonal, "the cosine matrix of y is constant"},
	} {
		for _, method := range methods {
			_, err := TestCosine(t.Context(), good, c.y, Options{Method: method})
			testkit.Fails(t, err, c.want)
		}
	}
}

func TestTilesGiveEveryCosine(t *testing.T) {
	x := zipfDocuments(t, seeded(5), 23, 40, 6)
	want, err := vsm.Cosine(t.Context(), x, x)
	testkit.OK(t, err)
	all, err := readDocuments(t.Context(), []string{"x"}, []mat.Matrix{x})
	testkit.OK(t, err)
	cells, err := all[0].cosines(t.Context(), linalg.NewDense(5, 5), false)
	testkit.OK(t, err)
	for i, row := range cells {
		for k, got := range row {
			testkit.Near(t, "a cosine", got, want.At(i, i+1+k), 1e-14)
		}
	}
}
