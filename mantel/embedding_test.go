package mantel

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/permsum"
	"github.com/lexspace/lexspace/internal/testkit"
)

func naiveCKA(x, y mat.Matrix) float64 {
	center := func(m mat.Matrix) *mat.Dense {
		c := mat.DenseCopyOf(m)
		n, cols := c.Dims()
		for j := range cols {
			column := mat.Col(nil, j, c)
			floats.AddConst(-floats.Sum(column)/float64(n), column)
			c.SetCol(j, column)
		}
		return c
	}
	norm := func(a, b mat.Matrix) float64 {
		var product mat.Dense
		product.Mul(center(a).T(), center(b))
		return mat.Norm(&product, 2)
	}
	return norm(x, y) * norm(x, y) / norm(x, x) / norm(y, y)
}

func unitRowsOf(m mat.Matrix) *mat.Dense {
	unit := mat.DenseCopyOf(m)
	for i := range unit.RawMatrix().Rows {
		floats.Scale(inverse(floats.Norm(unit.RawRowView(i), 2)), unit.RawRowView(i))
	}
	return unit
}

// shifted returns rows that all point much the same way.
func shifted(seed uint64, n, cols int, by float64) *mat.Dense {
	m := normals(seeded(seed), n, cols)
	floats.AddConst(by, m.RawMatrix().Data)
	return m
}

func TestEmbeddingsGiveTheTestOfTheirCosines(t *testing.T) {
	withZero := shifted(1, 40, 5, 0)
	clear(withZero.RawRowView(3))
	for _, pair := range [][2]mat.Matrix{
		{withZero, shifted(2, 40, 60, 1)},
		{shifted(3, 300, 17, 3), shifted(4, 9, 300, 0).T()},
		{zipfDocuments(t, seeded(5), 50, 30, 6), shifted(6, 50, 8, 0.5)},
	} {
		var cosines [2]mat.SymDense
		for k, m := range pair {
			cosines[k].SymOuterK(1, unitRowsOf(m))
		}
		opts := Options{Permutations: 49}
		want := mustTest(t, &cosines[0], &cosines[1], opts)
		for name, way := range ways {
			got := testBy(t, pair[0], pair[1], opts, way)
			testkit.Near(t, name+": r", got.R, want.R, 1e-12)
			testkit.Near(t, name+": p", got.P, want.P, 0)
			testkit.Near(t, name+": z", got.Z, want.Z, 1e-9)
			testkit.Near(t, name+": CKA", got.CKA, naiveCKA(unitRowsOf(pair[0]), unitRowsOf(pair[1])), 1e-12)
		}
		ranked, err := TestCosine(t.Context(), pair[0], pair[1], Options{Method: Spearman, NoPermutations: true})
		testkit.OK(t, err)
		testkit.Near(t, "CKA beside ranks", ranked.CKA, naiveCKA(unitRowsOf(pair[0]), unitRowsOf(pair[1])), 1e-10)
		raw, err := CKA(t.Context(), pair[0], pair[1])
		testkit.OK(t, err)
		testkit.Near(t, "CKA of the rows as they are", raw, naiveCKA(pair[0], pair[1]), 1e-12)
	}
}

func TestSinglePrecisionStaysFarWithinItsSlack(t *testing.T) {
	const n, count = 2*singleRows + 77, 8
	repeated := shifted(1, n, 6, 0)
	repeated.Apply(func(i, j int, _ float64) float64 { return repeated.At(i%3, j) }, repeated)
	for name, m := range map[string]*mat.Dense{
		"plain": shifted(2, n, 24, 0), "aligned": shifted(3, n, 24, 10), "narrow": shifted(4, n, 2, 0), "repeated": repeated,
	} {
		all, err := readDocuments(t.Context(), []string{"x", "y"}, []mat.Matrix{m, m})
		testkit.OK(t, err)
		x, y := all[0].dense, all[1].dense
		testkit.OK(t, x.roundToSingle(t.Context()))
		testkit.OK(t, y.roundToSingle(t.Context()))
		p, err := newPlan(n, Options{})
		testkit.OK(t, err)
		perms, rough, exact := permsum.NewPermutations(n, count), make([]estimate, count), make([]estimate, count)
		testkit.OK(t, p.draw(t.Context(), perms, 0))
		testkit.OK(t, x.crossSquares(t.Context(), rough, y, perms, false))
		testkit.OK(t, x.crossSquares(t.Context(), exact, y, perms, true))
		for k := range rough {
			testkit.Near(t, name, rough[k].r, exact[k].r, rough[k].slack/20)
		}
		if slices.Equal(rough, exact) {
			t.Errorf("%s: nothing was estimated", name)
		}
	}
}

func TestEmbeddingRefusals(t *testing.T) {
	good, bad := shifted(1, 5, 2, 0), shifted(2, 5, 2, 0)
	bad.Set(3, 1, math.NaN())
	_, err := TestCosine(t.Context(), good, bad, Options{})
	testkit.Fails(t, err, "y[3,1] is NaN")
	_, err = CKA(t.Context(), good, mat.NewDense(5, 2, slices.Repeat([]float64{0.1, 0.7}, 5)))
	testkit.Fails(t, err, "the rows of y are all equal")
}

func TestRowsAreMatchedByLabel(t *testing.T) {
	x := &Table{Matrix: shifted(1, 4, 6, 0), Labels: []string{"a", "b", "c", "d"}}
	moved, labels := reordered{x.Matrix, []int{2, 0, 3, 1}, false}, []string{"c", "a", "d", "b"}
	for name, y := range map[string]mat.Matrix{
		"a table":             &Table{Matrix: moved, Labels: labels},
		"a transposed table":  (&Table{Matrix: moved.T(), Columns: labels}).T(),
		"a Labeled rectangle": &Labeled{Matrix: moved, Labels: labels},
	} {
		got, err := TestCosine(t.Context(), x, y, Options{})
		testkit.OK(t, err)
		testkit.Near(t, name+": r of the cosines", got.R, 1, 1e-12)
		got = mustTest(t, mustDistances(t, x, Euclidean).T(), mustDistances(t, y, Euclidean).T(), Options{})
		testkit.Near(t, name+": r of the transposed distances", got.R, 1, 1e-12)
	}
	for _, value := range []any{Labeled{}, Table{}} {
		if _, ok := value.(mat.Matrix); ok {
			t.Errorf("a %T can be passed by value, which would hide its labels", value)
		}
	}
}

// Three texts have three cosines, here in opposite orders, and each has cosine 1
// with its own copies.
func TestRoundingBreaksNoTies(t *testing.T) {
	var copies [2]*mat.Dense
	for k, texts := range [2][3][3]float64{
		{{1, 0.1, 0.3}, {0.9, 0.3, 0.3}, {0.1, 1, 0.7}},
		{{1, 0.1, 0.3}, {0.1, 0.9, 0.3}, {1, 0.7, 0.3}},
	} {
		copies[k] = mat.NewDense(120, 3, nil)
		copies[k].Apply(func(i, j int, _ float64) float64 { return texts[i%3][j] * float64(1+i) }, copies[k])
	}
	for method, want := range map[Method]float64{Spearman: 0.420, Kendall: 0.188} {
		got, err := TestCosine(t.Context(), copies[0], copies[1], Options{Method: method, NoPermutations: true})
		testkit.OK(t, err)
		testkit.Near(t, method.String(), got.R, want, 5e-4)
	}
}
