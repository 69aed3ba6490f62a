package dsir_test

import (
	"bytes"
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/internal/store"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// checkLSA compares topics with gonum's full decomposition of the documents.
func checkLSA(t *testing.T, topics *dsir.LSA, docs *vsm.Matrix) {
	var full mat.SVD
	var u, v mat.Dense
	full.Factorize(mat.DenseCopyOf(docs), mat.SVDThin)
	full.UTo(&u)
	full.VTo(&v)
	vectors, err := topics.Transform(ctx, docs)
	testkit.OK(t, err)
	for k, value := range topics.SingularValues() {
		testkit.Near(t, "a singular value", value, full.Values(nil)[k], 1e-9)
		testkit.Near(t, "the cosine with V", math.Abs(mat.Dot(topics.Components().ColView(k), v.ColView(k))), 1, 1e-9)
		testkit.Near(t, "the product with U", math.Abs(mat.Dot(vectors.ColView(k), u.ColView(k))), value, 1e-9)
	}
}

func TestLSAEqualsFullSVD(t *testing.T) {
	for _, opts := range []vsm.Options{{}, {MaxTerms: 50}} {
		_, docs := fitModel(t, skewedTexts(80, 20), opts)
		topics, err := dsir.FitLSA(ctx, docs, dsir.LSAOptions{Dimensions: 8, Tolerance: 1e-10})
		testkit.OK(t, err)
		topics, err = dsir.LoadLSA(bytes.NewReader(saved(t, topics)))
		testkit.OK(t, err)
		testkit.Near(t, "the dimensions", float64(topics.Dimensions()), 8, 0)
		checkLSA(t, topics, docs)
	}
}

func TestStoredLSAOpens(t *testing.T) {
	topics, err := dsir.LoadLSA(stored(t, "lsa.v2"))
	testkit.OK(t, err)
	_, docs := fitModel(t, texts, vsm.Options{Language: "en"})
	testkit.Near(t, "the dimensions", float64(topics.Dimensions()), 2, 0)
	checkLSA(t, topics, docs)
}

func TestLSARefusesBadInput(t *testing.T) {
	_, docs := fitModel(t, texts, vsm.Options{})
	for want, err := range map[string]error{
		"LSAOptions.Dimensions is -1": errOf(dsir.FitLSA(ctx, docs, dsir.LSAOptions{Dimensions: -1})),
		"LSAOptions.Tolerance is NaN": errOf(dsir.FitLSA(ctx, docs, dsir.LSAOptions{Tolerance: math.NaN()})),
		"the Matrix is nil":           errOf(dsir.FitLSA(ctx, nil, dsir.LSAOptions{})),
		"the 0 documents have no":     errOf(dsir.FitLSA(ctx, docs.Select(nil), dsir.LSAOptions{})),
		"the LSA is not from":         errOf(new(dsir.LSA).Transform(ctx, docs)),
		"the documents and the topic": errOf(fitTopics().Transform(ctx, docs)),
	} {
		testkit.Fails(t, err, "dsir: "+want)
	}
	testkit.Cancels(t, func(ctx context.Context) error { return errOf(dsir.FitLSA(ctx, docs, dsir.LSAOptions{})) })
}

func FuzzLoadLSA(f *testing.F) {
	content, err := store.Unseal(stored(f, "lsa.v2"), store.DSIRLSA)
	testkit.OK(f, err)
	f.Add(content)
	f.Fuzz(func(t *testing.T, content []byte) {
		if topics, err := dsir.LoadLSA(store.Seal(store.DSIRLSA, content)); err == nil {
			topics.TopTerms(topics.Dimensions()-1, 3)
			topics.Components()
			saved(t, topics)
		}
	})
}

func TestLSADependsOnItsSeedAlone(t *testing.T) {
	testkit.Procs(t, 4)
	_, docs := fitModel(t, skewedTexts(1500, 30), vsm.Options{})
	file := func(opts dsir.LSAOptions) []byte {
		opts.Dimensions = 20
		topics, err := dsir.FitLSA(ctx, docs, opts)
		testkit.OK(t, err)
		return saved(t, topics)
	}
	if one := file(dsir.LSAOptions{Workers: 1}); !bytes.Equal(one, file(dsir.LSAOptions{})) {
		t.Error("the workers change the topics")
	} else if bytes.Equal(one, file(dsir.LSAOptions{Seed: 1})) {
		t.Error("the seed changes nothing")
	}
}

func TestLSAHasNoMoreTopicsThanTheRank(t *testing.T) {
	_, docs := fitModel(t, slices.Repeat([]string{"cod sea boat", "net port", "sea net wind"}, 50), vsm.Options{})
	topics, err := dsir.FitLSA(ctx, docs, dsir.LSAOptions{})
	testkit.OK(t, err)
	testkit.Near(t, "the dimensions", float64(topics.Dimensions()), 3, 0)
	for k := range topics.Dimensions() {
		if topic := topics.Components().ColView(k); mat.Max(topic) < -mat.Min(topic) {
			t.Errorf("the largest element of topic %d is negative", k)
		}
	}
}
