package dsir_test

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

var (
	plainCounts = vsm.Options{Weighting: vsm.Weighting{IDF: vsm.IDFNone, Norm: vsm.NormNone}}
	englishBM25 = vsm.Options{Language: "en", Weighting: vsm.BM25(1.2, 0.75)}
)

// greatest returns up to k keys with the greatest values above zero.
func greatest(values map[int]float64, k int) []int {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(j int) bool { return values[j] <= 0 })
	slices.SortStableFunc(keys, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return keys[:min(k, len(keys))]
}

func TestExpandEqualsNaiveFormula(t *testing.T) {
	// So few texts are all candidates, and the neighbours are exact.
	texts := append(skewedTexts(17, 150), "", "alone alone", "w1 w2")
	model, counts := fitModel(t, texts, plainCounts)
	_, unit := fitModel(t, texts, vsm.Options{Weighting: vsm.Weighting{TF: vsm.TFLog, IDF: vsm.IDFShifted}})
	cosines, err := vsm.Cosine(ctx, unit, unit)
	testkit.OK(t, err)
	for _, opts := range []dsir.ExpandOptions{{}, {Neighbors: 10, Mix: 0.7, Terms: 7}} {
		got, err := dsir.Expand(ctx, model, texts, opts)
		testkit.OK(t, err)
		mix := cmp.Or(opts.Mix, 0.5)
		for i := range texts {
			others := maps.Collect(slices.All(mat.Row(nil, i, cosines)))
			delete(others, i)
			own, squares := mat.Row(nil, i, counts), 0.0
			want := make([]float64, len(own))
			for _, k := range greatest(others, cmp.Or(opts.Neighbors, 20)) {
				theirs := mat.Row(nil, k, counts)
				floats.AddScaled(want, others[k]*others[k]/floats.Sum(theirs), theirs)
				squares += others[k] * others[k]
			}
			floats.Scale(mix*floats.Sum(own)/cmp.Or(squares, 1), want)
			floats.AddScaled(want, 1-mix, own)
			offered := map[int]float64{}
			for j, count := range own {
				if count == 0 {
					offered[j] = want[j] * math.Log(float64(len(texts)+1)/float64(model.DF(j)))
				}
			}
			columns, _ := counts.Row(i)
			gained := greatest(offered, cmp.Or(opts.Terms, min(len(columns), 50)))
			for j := range offered {
				want[j] = min(want[j], 0.75*(1-mix))
				if !slices.Contains(gained, j) {
					want[j] = 0
				}
			}
			floats.Scale(floats.Sum(own)/cmp.Or(floats.Sum(want), 1), want)
			if !floats.EqualApprox(mat.Row(nil, i, got), want, 1e-5) {
				t.Fatalf("%+v: row %d differs", opts, i)
			}
		}
	}
}

func TestExpandIsTheSameWithAnyWorkers(t *testing.T) {
	testkit.Procs(t, 4)
	texts := skewedTexts(3000, 30)
	model, _ := fitModel(t, texts, englishBM25)
	one, err := dsir.Expand(ctx, model, texts, dsir.ExpandOptions{Workers: 1})
	testkit.OK(t, err)
	many, err := dsir.Expand(ctx, model, texts, dsir.ExpandOptions{})
	testkit.OK(t, err)
	if !bytes.Equal(saved(t, one), saved(t, many)) {
		t.Error("the matrices differ")
	}
}

func TestExpandRefusesBadInput(t *testing.T) {
	model, _ := fitModel(t, texts, englishBM25)
	for want, opts := range map[string]dsir.ExpandOptions{
		"Neighbors is 101": {Neighbors: 101}, "Mix is 1": {Mix: 1}, "Mix is NaN": {Mix: math.NaN()},
		"Terms is -1": {Terms: -1}, "Workers is -1": {Workers: -1},
	} {
		testkit.Fails(t, errOf(dsir.Expand(ctx, model, texts, opts)), "dsir: ExpandOptions."+want)
	}
	testkit.Fails(t, errOf(dsir.Expand(ctx, nil, texts, dsir.ExpandOptions{})), "dsir: the Model is not from vsm.Fit")
	testkit.OK(t, errOf(dsir.Expand(ctx, model, nil, dsir.ExpandOptions{})))
	testkit.Cancels(t, func(ctx context.Context) error {
		return errOf(dsir.Expand(ctx, model, texts, dsir.ExpandOptions{}))
	})
}

func TestScoresAreContinuousInAlpha(t *testing.T) {
	texts := skewedTexts(200, 20)
	queries := []string{"w1 w1 w1 w2", texts[0]}
	for _, weighting := range []vsm.Weighting{{}, vsm.BM25(1.2, 0.75), {Norm: vsm.NormPivotedUnique}} {
		model, _ := fitModel(t, texts, vsm.Options{Weighting: weighting})
		p, err := dsir.Fit(ctx, model, texts, dsir.Options{})
		testkit.OK(t, err)
		docs, err := p.Sweep(ctx, texts, []float64{0.5, 1 - 1e-6, 1})
		testkit.OK(t, err)
		asked, err := p.Sweep(ctx, queries, []float64{0.5, 1 - 1e-6, 1})
		testkit.OK(t, err)
		near, err := vsm.NewIndex(docs[1]).Search(ctx, asked[1], 5)
		testkit.OK(t, err)
		plain, err := vsm.NewIndex(docs[2]).Search(ctx, asked[2], 5)
		testkit.OK(t, err)
		for q := range queries {
			for rank, match := range plain[q] {
				testkit.Near(t, "the ratio of the scores", near[q][rank].Score/match.Score, 1, 1e-4)
			}
		}
	}
}
