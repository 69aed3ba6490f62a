package vsm_test

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

func naiveCosine(a, b []float64) float64 {
	if floats.Norm(a, 2) == 0 || floats.Norm(b, 2) == 0 {
		return 0
	}
	return floats.Dot(a, b) / floats.Norm(a, 2) / floats.Norm(b, 2)
}

func sameMatches(t testkit.Fataler, got, want []vsm.Match) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b vsm.Match) bool { return a.Index == b.Index && math.Abs(a.Score-b.Score) < 1e-12 }) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

// areBest checks matches against every document's score. Scores that differ
// only by rounding may come in either order.
func areBest(t testkit.Fataler, got []vsm.Match, scores []float64, k int) {
	t.Helper()
	sorted := slices.SortedFunc(slices.Values(scores), func(a, b float64) int { return cmp.Compare(b, a) })
	for p, want := range sorted[:min(k, len(sorted))] {
		if p >= len(got) {
			testkit.Near(t, "a score left out", max(want, 0), 0, 1e-12)
			continue
		}
		testkit.Near(t, "the score at its rank", got[p].Score, want, 1e-12)
		testkit.Near(t, "the score of its document", got[p].Score, scores[got[p].Index], 1e-12)
		if got[p].Score <= 0 || len(got) > k || p > 0 && got[p].Score == got[p-1].Score && got[p].Index <= got[p-1].Index {
			t.Fatalf("got %v", got)
		}
	}
}

func builtIndex(t testkit.Fataler, docs *vsm.Matrix) *vsm.Index {
	t.Helper()
	index := vsm.NewIndex(docs)
	testkit.OK(t, second(index.Search(context.Background(), docs.Select(nil), 1)))
	return index
}

// searchBothWays asks a built index, and checks that a new one, which reads every row for
// a few queries, says the same.
func searchBothWays(t testkit.Fataler, docs, queries *vsm.Matrix, k int) [][]vsm.Match {
	t.Helper()
	want, err := builtIndex(t, docs).Search(context.Background(), queries, k)
	testkit.OK(t, err)
	got, err := vsm.NewIndex(docs).Search(context.Background(), queries, k)
	testkit.OK(t, err)
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("a new index finds %v, and a built one %v", got, want)
	}
	return want
}

func TestSimilarityEqualsNaiveCosine(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		cols := rapid.IntRange(1, 9).Draw(t, "columns")
		// 1 + 1e-9 is 1 in single precision.
		value := rapid.SampledFrom([]float64{0, 0, 0, 0, 1, 1 + 1e-9, 2, -1, 0.3})
		rows := rapid.SliceOfN(rapid.SliceOfN(value, cols, cols), 1, 60)
		a, b, k := rows.Draw(t, "queries"), rows.Draw(t, "documents"), rapid.IntRange(1, 8).Draw(t, "k")
		queries, docs := fromRows(t, cols, a...), fromRows(t, cols, b...)
		cosines, err := vsm.Cosine(t.Context(), queries, docs)
		testkit.OK(t, err)
		matches := searchBothWays(t, docs, queries, k)
		for i := range a {
			for j := range b {
				testkit.Near(t, "cosine", cosines.At(i, j), naiveCosine(a[i], b[j]), 1e-12)
			}
			areBest(t, matches[i], cosines.RawRowView(i), k)
		}
	})
}

func TestNeighborsAndExplanations(t *testing.T) {
	testkit.Procs(t, 3)
	for _, opts := range []vsm.Options{{}, smart(t, "ltn"), {MinDF: 30}, {MaxDF: 10}} {
		_, docs := fit(t, zipfTexts(500, 60), opts)
		index := vsm.NewIndex(docs)
		neighbors, err := index.Neighbors(t.Context(), 7)
		testkit.OK(t, err)
		cosines, err := vsm.Cosine(t.Context(), docs, docs)
		testkit.OK(t, err)
		if !mat.Equal(cosines, cosines.T()) {
			t.Fatal("the cosines are not symmetric")
		}
		own, err := index.Search(t.Context(), docs, 1)
		testkit.OK(t, err)
		if mat.Max(cosines) > 1 || slices.ContainsFunc(slices.Concat(own...), func(m vsm.Match) bool { return m.Score > 1 }) {
			t.Fatal("a cosine is above 1")
		}
		for i, matches := range neighbors {
			cosines.Set(i, i, 0)
			areBest(t, matches, cosines.RawRowView(i), 7)
			for _, m := range matches {
				testkit.Near(t, "the sum of the parts", explained(t, index, docs, i, m.Index), m.Score, 1e-12)
			}
		}
	}
}

func explained(t *testing.T, index *vsm.Index, queries *vsm.Matrix, query, document int) (sum float64) {
	terms, err := index.Explain(queries, query, document, math.MaxInt)
	testkit.OK(t, err)
	for _, term := range terms {
		sum += term.Weight
	}
	return sum
}

func TestSearchKeepsTheLengthCorrection(t *testing.T) {
	for _, w := range []vsm.Weighting{smart(t, "Ltu").Weighting, vsm.BM25(1.2, 0.75)} {
		_, docs := fit(t, zipfTexts(120, 30), vsm.Options{Weighting: w})
		_, counts := fit(t, zipfTexts(120, 30), smart(t, "nnn"))
		dense := mat.DenseCopyOf(docs)
		matches, err := vsm.NewIndex(docs).Search(t.Context(), docs, 5)
		testkit.OK(t, err)
		for i, got := range matches {
			query, scores := slices.Clone(dense.RawRowView(i)), make([]float64, len(matches))
			norm := floats.Norm(query, 2)
			if w.TF == vsm.TFBM25 {
				query = mat.Row(nil, i, counts)
			} else if norm > 0 {
				floats.Scale(1/norm, query)
			}
			for d := range scores {
				scores[d] = floats.Dot(query, dense.RawRowView(d))
			}
			areBest(t, got, scores, 5)
		}
	}
}

// The documents fill several segments, and differ by less than their impacts show.
func TestCoarsePostingsStayExact(t *testing.T) {
	const n = 1 << 18
	random := rand.New(rand.NewPCG(3, 4))
	rows := make([][]float64, n)
	for i := range rows {
		if i%10 == 0 {
			rows[i] = []float64{1 + random.Float64()/100, 1 + random.Float64()/100, random.Float64() / 100}
		}
	}
	docs, queries := fromRows(t, 3, rows...), fromRows(t, 3, []float64{1, 1, 0}, []float64{1, -1, 1})
	matches := searchBothWays(t, docs, queries, 20)
	cosines, err := vsm.Cosine(t.Context(), queries, docs)
	testkit.OK(t, err)
	for i := range matches {
		areBest(t, matches[i], cosines.RawRowView(i), 20)
	}
}

func TestExtremeScales(t *testing.T) {
	docs := fromRows(t, 2, []float64{3e200, 4e200}, []float64{4e-200, 3e-200})
	for _, index := range []*vsm.Index{vsm.NewIndex(docs), builtIndex(t, docs)} {
		neighbors, err := index.Neighbors(t.Context(), 1)
		testkit.OK(t, err)
		sameMatches(t, slices.Concat(neighbors...), []vsm.Match{{1, 0.96}, {0, 0.96}})
	}
}

func TestMismatchedAndEmptyMatrices(t *testing.T) {
	ctx := t.Context()
	model, docs := fit(t, []string{"a b"}, vsm.Options{})
	_, other := fit(t, []string{"a c"}, vsm.Options{})
	for _, m := range []*vsm.Matrix{other, fromRows(t, 2, []float64{1, 1})} {
		_, err := vsm.Cosine(ctx, docs, m)
		testkit.Fails(t, err, "different vocabularies")
		_, err = vsm.NewIndex(docs).Search(ctx, m, 1)
		testkit.Fails(t, err, "different vocabularies")
	}
	_, err := vsm.NewIndex(nil).Search(ctx, docs, 1)
	testkit.Fails(t, err, "Matrix is nil")
	_, err = vsm.NewIndex(docs).Neighbors(ctx, 0)
	testkit.Fails(t, err, "k is 0")
	_, err = vsm.NewIndex(docs).Explain(docs, 0, 1, 1)
	testkit.Fails(t, err, "no document 1")

	none, err := model.Transform(ctx, nil)
	testkit.OK(t, err)
	if cosines, err := vsm.Cosine(ctx, none, docs); err != nil || !cosines.IsEmpty() {
		t.Errorf("got %v, error %v", cosines, err)
	}
	if matches, err := vsm.NewIndex(none).Search(ctx, docs, 1); err != nil || len(matches[0]) > 0 {
		t.Errorf("got %v, error %v", matches, err)
	}
}

func TestTooLargeIsRefused(t *testing.T) {
	_, docs := fit(t, slices.Repeat([]string{"a"}, 20_000), vsm.Options{})
	testkit.MemoryLimit(t, 1<<30)
	if _, err := vsm.Cosine(t.Context(), docs, docs); !errors.Is(err, vsm.ErrTooLarge) {
		t.Errorf("Cosine: %v", err)
	}
	if _, err := vsm.NewIndex(docs).Neighbors(t.Context(), math.MaxInt); !errors.Is(err, vsm.ErrTooLarge) {
		t.Errorf("Neighbors: %v", err)
	}
}

func TestEndlessStreamIsRefused(t *testing.T) {
	testkit.MemoryLimit(t, 64<<20)
	texts := zipfTexts(100, 400)
	err := newCounts(t, vsm.Options{}).AddSeq(t.Context(), func(yield func(string) bool) {
		for i := 0; yield(texts[i%len(texts)]); i++ {
			if i == 1e6 {
				t.Fatal("the stream goes on")
			}
		}
	})
	if !errors.Is(err, vsm.ErrTooLarge) {
		t.Errorf("got error %v", err)
	}
}

func TestFromCSR(t *testing.T) {
	columns, values := []int{2, 0, 2}, []float64{1, 2, 4}
	m, err := vsm.FromCSR(sparse.NewCSR(1, 3, []int{0, 3}, columns, values), nil)
	testkit.OK(t, err)
	if !mat.Equal(m, mat.NewDense(1, 3, []float64{2, 0, 5})) || columns[0] != 2 {
		t.Errorf("got %v from columns %v", mat.Formatted(m), columns)
	}
	shared, err := vsm.FromCSR(m.CSR(), nil)
	testkit.OK(t, err)
	if &shared.CSR().RawMatrix().Data[0] != &m.CSR().RawMatrix().Data[0] {
		t.Error("sorted rows were copied")
	}
	for want, csr := range map[string]*sparse.CSR{
		"row 0 has column 3":   sparse.NewCSR(1, 3, []int{0, 1}, []int{3}, []float64{1}),
		"cell [0,1] is NaN":    sparse.NewCSR(1, 3, []int{0, 1}, []int{1}, []float64{math.NaN()}),
		"cell [0,1] is +Inf":   sparse.NewCSR(1, 3, []int{0, 2}, []int{1, 1}, []float64{1e308, 1e308}),
		"do not describe 2 ro": sparse.NewCSR(2, 3, []int{0, 2, 1}, []int{1}, []float64{1}),
		"the CSR is nil":       nil,
	} {
		_, err := vsm.FromCSR(csr, nil)
		testkit.Fails(t, err, want)
	}
}

// Dense rows find their neighbours through shortlists, which copies overflow.
func TestDenseNeighborsAreTheBestCosines(t *testing.T) {
	testkit.Procs(t, 3)
	random := rand.New(rand.NewPCG(7, 8))
	for _, shape := range []struct{ lacking, rare float64 }{{0, 0}, {0, 0.02}, {0.01, 0.02}, {0.5, 0.1}} {
		rows := make([][]float64, 500)
		for i := range rows {
			rows[i] = make([]float64, 240)
			for j := range rows[i] {
				if chance := []float64{1 - shape.lacking, shape.rare}[j%2]; random.Float64() < chance {
					rows[i][j] = random.NormFloat64()
				}
			}
		}
		for i := 100; i < 400; i += 10 {
			rows[i], rows[i+1], rows[i+2] = rows[0], slices.Clone(rows[1]), make([]float64, 240)
			rows[i+1][0] += random.Float64() / 1000
		}
		docs := fromRows(t, 240, rows...)
		cosines, err := vsm.Cosine(t.Context(), docs, docs)
		testkit.OK(t, err)
		for _, k := range []int{1, 10, 100} {
			neighbors, err := vsm.NewIndex(docs).Neighbors(t.Context(), k)
			testkit.OK(t, err)
			for i, matches := range neighbors {
				cosines.Set(i, i, 0)
				areBest(t, matches, cosines.RawRowView(i), k)
			}
			if neighbors[390][0].Index != 0 {
				t.Errorf("%+v: a tie went to %v", shape, neighbors[390][0])
			}
		}
	}
}
