package vsm_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// golden is testdata/tfidf.json.gz, from scikit-learn 1.9.1 and gensim 4.4.0.
type golden struct {
	Corpora map[string]struct {
		Documents, Queries [][]string
		Sklearn, Gensim    map[string]goldenResult
	}
}

type goldenResult struct {
	Error              string
	Documents, Queries []map[string]float64
	IDF                map[string]float64
	Cosine             [][]float64
}

var sklearnOptions = map[string]vsm.Options{
	"default":                     {},
	"sublinear":                   {Weighting: vsm.Weighting{TF: vsm.TFLog}},
	"no_smooth":                   {Weighting: vsm.Weighting{IDF: vsm.IDFUnsmoothed}},
	"no_norm":                     {Weighting: vsm.Weighting{Norm: vsm.NormNone}},
	"l1":                          {Weighting: vsm.Weighting{Norm: vsm.NormL1}},
	"binary":                      {Weighting: vsm.Weighting{TF: vsm.TFBinary}},
	"no_idf":                      {Weighting: vsm.Weighting{IDF: vsm.IDFNone}},
	"sublinear_no_smooth_no_norm": {Weighting: vsm.Weighting{TF: vsm.TFLog, IDF: vsm.IDFUnsmoothed, Norm: vsm.NormNone}},
	"min_df2":                     {MinDF: 2},
	"max_df_half":                 {MaxShare: 0.5},
}

func gensimOptions(t *testing.T, name string) vsm.Options {
	if name == "default" {
		name = "nfc"
	}
	w, err := vsm.Gensim(name[:3])
	testkit.OK(t, err)
	if name == "nfc_pivot3_slope0.5" {
		w.Norm, w.Pivot, w.Slope = vsm.NormPivotedL2, 3, 0.5
	}
	return vsm.Options{Weighting: w}
}

func TestGoldenWeights(t *testing.T) {
	vectors := 0
	for corpusName, corpus := range testkit.JSON[golden](t, "testdata/tfidf.json.gz").Corpora {
		check := func(name string, opts vsm.Options, want goldenResult) {
			name = corpusName + " " + name
			model, docs, err := vsm.FitTokens(t.Context(), corpus.Documents, opts)
			if want.Error != "" {
				testkit.Fails(t, err, "within the limits")
				return
			}
			testkit.OK(t, err)
			queries, err := model.TransformTokens(t.Context(), corpus.Queries)
			testkit.OK(t, err)
			for m, rows := range map[*vsm.Matrix][]map[string]float64{docs: want.Documents, queries: want.Queries} {
				for i, row := range rows {
					sameWeights(t, fmt.Sprint(name, " row ", i), weights(m, i), row)
					vectors++
				}
			}
			for term, idf := range want.IDF {
				j, _ := model.Vocabulary().Column(term)
				testkit.Near(t, name+" idf of "+term, model.IDF(j), idf, 1e-12)
			}
			cosines, err := vsm.Cosine(t.Context(), docs, docs)
			testkit.OK(t, err)
			for i, row := range want.Cosine {
				for j, cosine := range row {
					testkit.Near(t, name+" cosine", cosines.At(i, j), cosine, 1e-12)
				}
			}
		}
		for name, want := range corpus.Sklearn {
			check(name, sklearnOptions[name], want)
		}
		for name, want := range corpus.Gensim {
			check(name, gensimOptions(t, name), want)
		}
	}
	if vectors < 2108 {
		t.Errorf("compared only %d vectors", vectors)
	}
}

func smart(t testkit.Fataler, letters string) vsm.Options {
	w, err := vsm.SMART(letters)
	testkit.OK(t, err)
	return vsm.Options{Weighting: w}
}

func TestFaultsReportedAgainstPeers(t *testing.T) {
	t.Run("both idf formulas", func(t *testing.T) {
		textbook, _ := fit(t, []string{"aa bb", "aa cc"}, smart(t, "ntn"))
		sklearn, _ := fit(t, []string{"aa bb", "aa cc"}, vsm.Options{})
		for k, got := range []float64{textbook.IDF(0), textbook.IDF(1), sklearn.IDF(0), sklearn.IDF(1)} {
			testkit.Near(t, "idf", got, []float64{0, 0.693147, 1, 1.405465}[k], 1e-6)
		}
	})
	t.Run("words of one letter stay", func(t *testing.T) {
		for _, language := range []string{"", "en"} {
			if model, _ := fit(t, []string{"vitamin c"}, vsm.Options{Language: language}); model.Vocabulary().Len() != 2 {
				t.Errorf("terms are %q", model.Vocabulary().Terms())
			}
		}
	})
	t.Run("a term in every document", func(t *testing.T) {
		_, textbook := fit(t, []string{"a b", "a c"}, smart(t, "ntc"))
		_, standard := fit(t, []string{"a b", "a c"}, vsm.Options{})
		if textbook.At(0, 0) != 0 || standard.At(0, 0) <= 0 {
			t.Errorf("weights are %v and %v", textbook.At(0, 0), standard.At(0, 0))
		}
	})
	t.Run("nnn is the count", func(t *testing.T) {
		if _, docs := fit(t, []string{"a a", "a"}, smart(t, "nnn")); docs.At(0, 0) != 2 || docs.At(1, 0) != 1 {
			t.Errorf("weights are %v and %v", docs.At(0, 0), docs.At(1, 0))
		}
	})
}

func TestPaperSetting(t *testing.T) {
	// Of 100 documents, a term of n letters is in the first n, and that of 7 thrice
	// in each.
	texts := make([]string, 100)
	for _, df := range []int{1, 7, 7, 7, 10, 11} {
		for i := range df {
			texts[i] += " 42 " + strings.Repeat("x", df)
		}
	}
	_, docs := fit(t, texts, vsm.Paper("en"))
	sameWeights(t, "row 0", weights(docs, 0), map[string]float64{
		"x": math.Log(100), "xxxxxxx": (1 + math.Log(3)) * math.Log(100.0/7), "xxxxxxxxxx": math.Log(10)})

	model, _ := fit(t, texts, vsm.Options{MinShare: 0.07, MaxShare: 0.07})
	if got := strings.Join(model.Vocabulary().Terms(), " "); got != "xxxxxxx" {
		t.Errorf("a share of exactly 0.07 keeps %q", got)
	}
}

func TestBM25Scores(t *testing.T) {
	const k1, b, meanLength = 1.5, 0.6, 3.0
	model, docs := fit(t, []string{"sea fish fish", "sea", "fish in the open air"}, vsm.Options{Weighting: vsm.BM25(k1, b)})
	queries, err := model.Transform(t.Context(), []string{"fish sea"})
	testkit.OK(t, err)
	matches, err := vsm.NewIndex(docs).Search(t.Context(), queries, 3)
	testkit.OK(t, err)
	part := func(tf, length float64) float64 {
		return math.Log(1+(3-2+0.5)/(2+0.5)) * tf * (k1 + 1) / (tf + k1*(1-b+b*length/meanLength))
	}
	sameMatches(t, matches[0], []vsm.Match{{0, part(1, 3) + part(2, 3)}, {1, part(1, 1)}, {2, part(1, 5)}})
}

func TestPivotDefaultsToTheMeanLength(t *testing.T) {
	_, docs := fit(t, []string{"a a a b b b b", "c"}, vsm.Options{Weighting: vsm.Weighting{IDF: vsm.IDFNone, Norm: vsm.NormPivotedL2}})
	sameWeights(t, "row 1", weights(docs, 1), map[string]float64{"c": 1 / (0.75*(5+1)/2 + 0.25*1)})
}
