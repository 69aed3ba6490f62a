package vsm_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

func TestFixedVocabulary(t *testing.T) {
	texts := zipfTexts(200, 30)
	for _, weighting := range everyWeighting {
		limited, want := fit(t, texts, vsm.Options{Language: "en", MinDF: 3, Weighting: weighting})
		terms := limited.Vocabulary().Terms()
		slices.Reverse(terms)
		vocabulary, err := vsm.NewVocabulary(append(terms, "opera"))
		testkit.OK(t, err)

		counts, err := vsm.NewCounts(vsm.Options{Language: "en", Vocabulary: vocabulary, Weighting: weighting})
		testkit.OK(t, err)
		testkit.OK(t, counts.Add(ctx, texts))
		counts, err = vsm.LoadCounts(bytes.NewReader(saved(t, counts)))
		testkit.OK(t, err)
		model, got, err := counts.Fit(ctx)
		testkit.OK(t, err)
		for i := range texts {
			sameWeights(t, "a row", weights(got, i), weights(want, i))
		}
		model, err = vsm.LoadModel(bytes.NewReader(saved(t, model)))
		testkit.OK(t, err)
		if !model.Vocabulary().Equal(vocabulary) || !model.Options().Vocabulary.Equal(vocabulary) {
			t.Fatal("the columns moved")
		}
		unseen, err := model.Transform(ctx, []string{"opera"})
		testkit.OK(t, err)
		if w := mat.Sum(unseen); !(w > 0 && w < math.MaxFloat64) || model.DF(len(terms)) != 0 {
			t.Errorf("%+v: a term that was not fitted weighs %v", weighting, w)
		}
		if weighting == (vsm.Weighting{}) {
			testkit.Near(t, "its smoothed idf", model.IDF(len(terms)), math.Log(201)+1, 1e-12)
		}
	}
}

func TestFixedVocabularyRefusesMistakes(t *testing.T) {
	vocabulary, err := vsm.NewVocabulary([]string{"Fishing"})
	testkit.OK(t, err)
	_, _, err = vsm.Fit(ctx, texts, vsm.Options{Language: "en", Vocabulary: vocabulary})
	testkit.Fails(t, err, "none of the 1 terms of Options.Vocabulary")
	_, _, err = vsm.Fit(ctx, texts, vsm.Options{MinDF: 2, Vocabulary: vocabulary})
	testkit.Fails(t, err, "no limit on document frequency")
}

func TestAWordComesWithEachStem(t *testing.T) {
	texts := []string{"Samples, samples and diffusion of cod", "sampling a sample, diffused"}
	model, docs := fit(t, texts, vsm.Options{Language: "en"})
	model, err := vsm.LoadModel(bytes.NewReader(saved(t, model)))
	testkit.OK(t, err)
	again, err := model.Transform(ctx, texts)
	testkit.OK(t, err)
	loaded, err := vsm.LoadMatrix(bytes.NewReader(saved(t, docs)))
	testkit.OK(t, err)
	for _, m := range []*vsm.Matrix{docs, again, loaded} {
		var got []string
		for _, term := range m.TopTerms(0, 3) {
			got = append(got, term.Text, term.Word)
		}
		if want := []string{"sampl", "samples", "cod", "cod", "diffus", "diffused"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
