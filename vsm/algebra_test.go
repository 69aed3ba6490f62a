package vsm_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

func someDense(t *rapid.T, rows, cols int) *mat.Dense {
	weight := rapid.SampledFrom([]float64{0, 0, 0, 1, -2, 0.25})
	return mat.NewDense(rows, cols, rapid.SliceOfN(weight, rows*cols, rows*cols).Draw(t, "cells"))
}

func TestAlgebraEqualsGonum(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 9)
		n, k, m := size.Draw(t, "n"), size.Draw(t, "k"), size.Draw(t, "m")
		sparse := func(dense mat.Matrix) *vsm.Matrix {
			s, err := vsm.FromDense(ctx, dense, nil)
			testkit.OK(t, err)
			return s
		}
		same := func(what string, want func(*mat.Dense)) func(mat.Matrix, error) {
			return func(got mat.Matrix, err error) {
				testkit.OK(t, err)
				var dense mat.Dense
				want(&dense)
				if !mat.Equal(got, &dense) {
					t.Fatalf("%s: got %v, want %v", what, mat.Formatted(got), mat.Formatted(&dense))
				}
			}
		}
		a, beside, below := someDense(t, n, k), someDense(t, n, m), someDense(t, m, k)
		view := someDense(t, k+1, m+2).Slice(1, k+1, 1, m+1)
		for _, b := range []mat.Matrix{view, below.T(), sparse(view)} {
			same("Mul", func(d *mat.Dense) { d.Mul(a, b) })(sparse(a).Mul(ctx, b))
		}
		same("TransposeMul", func(d *mat.Dense) { d.Mul(a.T(), beside) })(sparse(a).TransposeMul(ctx, beside))
		empty := sparse(a).Select(nil)
		same("Stack", func(d *mat.Dense) { d.Stack(a, below) })(vsm.Stack(ctx, sparse(a), empty, sparse(below)))
		same("Augment", func(d *mat.Dense) { d.Augment(a, beside) })(vsm.Augment(ctx, sparse(a), sparse(beside)))
		same("DoNonZero", func(d *mat.Dense) { d.ReuseAs(n, k); sparse(a).DoNonZero(d.Set) })(a, nil)
	})
}

func TestAlgebraRefusesBadInput(t *testing.T) {
	docs, none := countTexts("cod sea", "sea", "cod"), (*mat.Dense)(nil)
	_, bm25 := fit(t, []string{"cod sea"}, vsm.Options{Weighting: vsm.BM25(1.2, 0.75)})
	for want, err := range map[string]error{
		"has 3 rows, want 2":             errOf(docs.Mul(ctx, mat.NewDense(3, 1, nil))),
		"want 3, one for each document":  errOf(docs.TransposeMul(ctx, mat.NewDense(2, 1, nil))),
		"the product: cell [0,0] is NaN": errOf(docs.Mul(ctx, mat.NewDense(2, 1, []float64{math.NaN(), 1}))),
		"the dense matrix is nil":        errOf(docs.Mul(ctx, none)),
		"cell [0,1] is +Inf":             errOf(vsm.FromDense(ctx, mat.NewDense(1, 2, []float64{0, math.Inf(1)}), nil)),
		"3 columns but the vocabulary 2": errOf(vsm.FromDense(ctx, mat.NewDense(1, 3, nil), docs.Vocabulary())),
		"no matrices":                    errOf(vsm.Stack(ctx)),
		"matrix 1: the Matrix is nil":    errOf(vsm.Stack(ctx, docs, nil)),
		"matrices 0 and 1: the matrices": errOf(vsm.Stack(ctx, docs, countTexts("cod net"))),
		"matrix 1 is scored by inner":    errOf(vsm.Stack(ctx, docs, bm25)),
		"matrix 1 has 1 rows":            errOf(vsm.Augment(ctx, docs, countTexts("cod"))),
	} {
		testkit.Fails(t, err, want)
	}
}

func errOf[T any](_ T, err error) error { return err }

// everyWeighting has each factor and each norm at least once.
var everyWeighting = []vsm.Weighting{
	{}, vsm.BM25(1.2, 0.75), {TF: vsm.TFLog, IDF: vsm.IDFPlain, Norm: vsm.NormPivotedL2},
	{TF: vsm.TFDoubleLog, IDF: vsm.IDFProbabilistic, Norm: vsm.NormPivotedUnique},
	{TF: vsm.TFAugmented, IDF: vsm.IDFShifted, Norm: vsm.NormPivotedChars},
	{TF: vsm.TFBinary, IDF: vsm.IDFUnsmoothed, Norm: vsm.NormL1}, {TF: vsm.TFLogAverage, IDF: vsm.IDFNone},
}

func TestCountWeighAndStackEqualTransform(t *testing.T) {
	texts := zipfTexts(200, 30)
	for _, weighting := range everyWeighting {
		model, want := fit(t, texts, vsm.Options{Language: "en", Weighting: weighting})
		var parts []*vsm.Matrix
		for part := range slices.Chunk(texts, 70) {
			counts, err := model.Count(ctx, part)
			testkit.OK(t, err)
			docs, err := model.Weigh(ctx, counts)
			testkit.OK(t, err)
			parts = append(parts, docs)
		}
		got, err := vsm.Stack(ctx, parts...)
		testkit.OK(t, err)
		if !bytes.Equal(saved(t, got), saved(t, want)) {
			t.Errorf("%+v: the matrices differ", weighting)
		}
	}
}

func TestWeighTakesFractions(t *testing.T) {
	for _, weighting := range everyWeighting {
		model, _ := fit(t, []string{"cod", "sea", "net"}, vsm.Options{Weighting: weighting})
		weigh := func(counts ...float64) (*vsm.Matrix, error) {
			m, err := vsm.FromDense(ctx, mat.NewDense(1, 3, counts), model.Vocabulary())
			testkit.OK(t, err)
			return model.Weigh(ctx, m)
		}
		docs, err := weigh(0.01, 0.5, 1)
		testkit.OK(t, err)
		if w := mat.Row(nil, 0, docs); !(0 < w[0] && w[0] < w[1] && w[1] < w[2]) {
			t.Errorf("%+v: got %v", weighting, w)
		}
		testkit.Fails(t, errOf(weigh(1, -1, 0)), "count [0,1] is -1")
		testkit.Fails(t, errOf(model.Weigh(ctx, countTexts("a b c"))), "different vocabularies")
	}
}
