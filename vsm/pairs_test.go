package vsm_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// checkPairs compares the pairs with those in the matrix of all cosines. A nil b
// asks for those within a.
func checkPairs(t testkit.Fataler, a, b *vsm.Matrix, threshold float64) int {
	ctx, within := context.Background(), b == nil
	var got []vsm.Pair
	var err error
	if within {
		b = a
		got, err = vsm.NewIndex(a).Pairs(ctx, threshold)
	} else {
		got, err = vsm.NewIndex(a).PairsWith(ctx, b, threshold)
	}
	testkit.OK(t, err)
	cosines, err := vsm.Cosine(ctx, a, b)
	testkit.OK(t, err)
	var want []vsm.Pair
	rows, cols := cosines.Dims()
	for i := range rows {
		for j := range cols {
			if cosine := cosines.At(i, j); cosine >= threshold-1e-12 && (i < j || !within) {
				want = append(want, vsm.Pair{A: i, B: j, Score: cosine})
			}
		}
	}
	if !slices.EqualFunc(got, want, func(p, q vsm.Pair) bool {
		return p.A == q.A && p.B == q.B && math.Abs(p.Score-q.Score) < 1e-12 && p.Score >= threshold && p.Score <= 1
	}) {
		t.Fatalf("at %v: got %d pairs, want %d: %.200s", threshold, len(got), len(want), fmt.Sprint(got, want))
	}
	return len(got)
}

func TestPairsOfAnyWeightsEqualCosines(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		cols := rapid.IntRange(1, 12).Draw(t, "columns")
		weight := rapid.SampledFrom([]float64{0, 0, 0, 0, 1, 1, 2, -1, 0.1, 1e-200, 1e200})
		rows := rapid.SliceOfN(rapid.SliceOfN(weight, cols, cols), 0, 12)
		// Empty rows make comparing all pairs the slower way.
		empty := slices.Repeat([][]float64{make([]float64, cols)}, rapid.SampledFrom([]int{0, 150}).Draw(t, "empty"))
		a, b := fromRows(t, cols, append(empty, rows.Draw(t, "a")...)...), fromRows(t, cols, rows.Draw(t, "b")...)
		threshold := rapid.SampledFrom([]float64{1e-7, 0.3, 0.5, 0.8, 1}).Draw(t, "threshold")
		checkPairs(t, a, nil, threshold)
		checkPairs(t, a, b, threshold)
		checkPairs(t, b, a, threshold)
	})
}

// editedTexts returns texts of which each fourth is an earlier one, in part.
func editedTexts(n, words int) []string {
	texts := zipfTexts(n, words)
	for i := 3; i < n; i += 4 {
		earlier := strings.Fields(texts[i/2])
		texts[i] = strings.Join(earlier[i%11*len(earlier)/16:], " ")
	}
	return texts
}

func TestPairsOfTextsEqualCosines(t *testing.T) {
	testkit.Procs(t, 3)
	for _, opts := range []vsm.Options{{}, {Weighting: vsm.BM25(1.2, 0.75)}, {CharGrams: vsm.Range{Min: 3, Max: 3}}} {
		model, docs := fit(t, editedTexts(1000, 24), opts)
		others, err := model.Transform(t.Context(), editedTexts(150, 24))
		testkit.OK(t, err)
		for _, threshold := range []float64{0.2, 0.6, 0.8, 0.95, 1} {
			if checkPairs(t, docs, nil, threshold) == 0 || checkPairs(t, docs, others, threshold) == 0 {
				t.Errorf("no pair at %v", threshold)
			}
		}
	}
}

func TestPairsRefuseBadInput(t *testing.T) {
	_, docs := fit(t, slices.Repeat([]string{"cod sea"}, 3000), vsm.Options{})
	index := vsm.NewIndex(docs)
	for _, threshold := range []float64{0, -1, 80, math.NaN()} {
		_, err := index.Pairs(t.Context(), threshold)
		testkit.Fails(t, err, "vsm: the threshold is")
	}
	_, err := index.PairsWith(t.Context(), fromRows(t, 2), 0.5)
	testkit.Fails(t, err, "different vocabularies")
	_, err = vsm.NewIndex(nil).Pairs(t.Context(), 0.5)
	testkit.Fails(t, err, "the Matrix is nil")
	testkit.Cancels(t, func(ctx context.Context) error { _, err := index.Pairs(ctx, 0.5); return err })
	testkit.MemoryLimit(t, 32<<20)
	if _, err = index.Pairs(t.Context(), 0.5); !errors.Is(err, vsm.ErrTooLarge) {
		t.Errorf("got error %v", err)
	}
}
