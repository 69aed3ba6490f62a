package vsm_test

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

func withScoring(t testing.TB, m *vsm.Matrix, s vsm.Scoring) *vsm.Matrix {
	t.Helper()
	scored, err := m.WithScoring(s)
	testkit.OK(t, err)
	return scored
}

func firstMatches(t testing.TB, docs, queries *vsm.Matrix) []vsm.Match {
	t.Helper()
	return searchBothWays(t, docs, queries, 10)[0]
}

func TestBM25CountsAQuerysRepeats(t *testing.T) {
	model, docs := fit(t, []string{"dog", "cat"}, vsm.Options{Weighting: vsm.BM25(1.2, 0.75)})
	queries, err := model.Transform(t.Context(), []string{"dog", "cat cat cat dog"})
	testkit.OK(t, err)
	loaded, err := vsm.LoadMatrix(bytes.NewReader(saved(t, queries)))
	testkit.OK(t, err)
	weight := docs.At(0, 1)
	for _, q := range []*vsm.Matrix{queries, loaded} {
		sameMatches(t, firstMatches(t, docs, q.Select([]int{1})), []vsm.Match{{1, 3 * weight}, {0, weight}})
	}
}

func TestOwnQueryWeightsWeigh(t *testing.T) {
	_, docs := fit(t, []string{"a", "b", "c"}, vsm.Options{Weighting: vsm.BM25(1.2, 0.75)})
	query, err := vsm.FromCSR(sparse.NewCSR(1, 3, []int{0, 3}, []int{0, 1, 2}, []float64{1, 100, -1}), docs.Vocabulary())
	testkit.OK(t, err)
	want := []vsm.Match{{1, 100 * docs.At(1, 1)}, {0, docs.At(0, 0)}}
	sameMatches(t, firstMatches(t, docs, query), want)

	copied, err := vsm.FromCSR(docs.CSR(), docs.Vocabulary())
	testkit.OK(t, err)
	sameMatches(t, firstMatches(t, withScoring(t, copied, docs.Scoring()), query), want)
	testkit.Fails(t, second(docs.WithScoring(7)), "the scoring is")
}

// The shapes reach each way of searching: lists, rows, and the dense product.
func TestEveryShapeEqualsNaiveScores(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	draw := func(n, cols int, density, least, scale float64) [][]float64 {
		rows := make([][]float64, n)
		for i := range rows {
			rows[i] = make([]float64, cols)
			for j := range cols {
				if random.Float64() < density/float64(1+j%3*j%3*10) {
					rows[i][j] = scale * (least + random.Float64())
				}
			}
		}
		return rows
	}
	for _, density := range []float64{0.02, 0.2, 1} {
		for _, least := range []float64{0, -0.5, 100} {
			const cols = 200
			a, b := draw(20, cols, density, least, 1e-3), draw(700, cols, density, least, 1e2)
			for _, scoring := range []vsm.Scoring{vsm.ScoreCosine, vsm.ScorePivoted, vsm.ScoreInnerProduct} {
				docs := withScoring(t, fromRows(t, cols, b...), scoring)
				matches, err := vsm.NewIndex(docs).Search(t.Context(), fromRows(t, cols, a...), 5)
				testkit.OK(t, err)
				for i, got := range matches {
					scores := make([]float64, len(b))
					for d := range b {
						scores[d] = naiveScore(scoring, a[i], b[d])
					}
					// The tolerance is absolute.
					greatest := max(1, floats.Max(scores))
					floats.Scale(1/greatest, scores)
					for p := range got {
						got[p].Score /= greatest
					}
					areBest(t, got, scores, 5)
				}
			}
		}
	}
}

func naiveScore(s vsm.Scoring, query, doc []float64) float64 {
	switch s {
	case vsm.ScoreCosine:
		return naiveCosine(query, doc)
	case vsm.ScorePivoted:
		return naiveCosine(query, doc) * floats.Norm(doc, 2)
	default:
		return floats.Dot(query, doc)
	}
}

func TestSmallIndexIsSmall(t *testing.T) {
	_, docs := fit(t, zipfTexts(8000, 100), vsm.Options{})
	few := docs.Select([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
	indexes, before := make([]*vsm.Index, 100), liveHeap()
	for i := range indexes {
		indexes[i] = builtIndex(t, few)
		testkit.OK(t, second(indexes[i].Neighbors(t.Context(), 3)))
	}
	if each := (liveHeap() - before) / 100 / float64(few.CSR().NNZ()); each > 64 {
		t.Errorf("an index takes %.0f bytes a weight", each)
	}
	runtime.KeepAlive(indexes)
	runtime.KeepAlive(docs)
}

func TestOrthogonalRowsDoNotMatchByRounding(t *testing.T) {
	docs := fromRows(t, 3, []float64{0.1, 0.2, -0.3}, []float64{1, 1, 1})
	query := fromRows(t, 3, []float64{1, 1, 1})
	sameMatches(t, firstMatches(t, docs, query), []vsm.Match{{1, 1}})
}

func TestScoresThatWouldOverflowAreAnError(t *testing.T) {
	docs := withScoring(t, fromRows(t, 2, []float64{1.7e308, 1.7e308}), vsm.ScoreInnerProduct)
	for _, queries := range []*vsm.Matrix{fromRows(t, 2, []float64{1, 1}), docs.Select(nil)} {
		testkit.Fails(t, second(vsm.NewIndex(docs).Search(t.Context(), queries, 1)), "would overflow")
	}
}
