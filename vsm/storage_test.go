package vsm_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/store"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// storedTexts and storedOptions made the files in testdata.
var (
	storedTexts   = []string{"Fishing boats leave the harbour.", "The harbour shelters small boats.", "", "Prices of fish fell."}
	storedOptions = vsm.Options{Language: "en", StopWords: []string{"small"}, WordGrams: vsm.Range{1, 2}, MaxShare: 0.9, Weighting: vsm.BM25(1.2, 0.75)}
)

func stored(t testing.TB, name string) io.Reader {
	data, err := os.ReadFile("testdata/" + name + ".v1.lexspace")
	testkit.OK(t, err)
	return bytes.NewReader(data)
}

func TestVersion1Opens(t *testing.T) {
	ctx := t.Context()
	model, err := vsm.LoadModel(stored(t, "model"))
	testkit.OK(t, err)
	docs, err := vsm.LoadMatrix(stored(t, "matrix"))
	testkit.OK(t, err)
	counts, err := vsm.LoadCounts(stored(t, "counts"))
	testkit.OK(t, err)
	transformed, err := model.Transform(ctx, storedTexts)
	testkit.OK(t, err)
	_, refitted, err := counts.Fit(ctx)
	testkit.OK(t, err)
	_, want := fit(t, storedTexts, storedOptions)
	wantMatches, err := vsm.NewIndex(want).Search(ctx, want, 4)
	testkit.OK(t, err)
	for _, m := range []*vsm.Matrix{docs, transformed, refitted} {
		matches, err := vsm.NewIndex(m).Search(ctx, want, 4)
		testkit.OK(t, err)
		for i := range storedTexts {
			sameWeights(t, "row", weights(m, i), weights(want, i))
			sameMatches(t, matches[i], wantMatches[i])
		}
	}
}

func TestVersion2Opens(t *testing.T) {
	file := func(name string) io.Reader {
		data, err := os.ReadFile("testdata/" + name + ".v2.lexspace")
		testkit.OK(t, err)
		return bytes.NewReader(data)
	}
	model, err := vsm.LoadModel(file("model"))
	testkit.OK(t, err)
	docs, err := vsm.LoadMatrix(file("matrix"))
	testkit.OK(t, err)
	counts, err := vsm.LoadCounts(file("counts"))
	testkit.OK(t, err)
	transformed, err := model.Transform(t.Context(), version2Texts)
	testkit.OK(t, err)
	_, refitted, err := counts.Fit(t.Context())
	testkit.OK(t, err)
	for _, m := range []*vsm.Matrix{docs, transformed, refitted} {
		matches := firstMatches(t, m, m)
		for rank, want := range []float64{2.33762, 1.0471, 0.523548} {
			testkit.Near(t, "a score", matches[rank].Score, want, 1e-5)
		}
		if word := m.TopTerms(1, 1)[0].Word; word != "fishing" {
			t.Errorf("the top word is %q", word)
		}
	}

	c, err := vsm.LoadCollection(file("collection"))
	testkit.OK(t, err)
	hits := search(t, c, vsm.Query{Text: "cafe boats"}, 5)
	if got := fmt.Sprintf("%.6v", hits); got != "[{0 2.04397} {1 0.674745}]" {
		t.Errorf("got %s", got)
	}
	if got := ids(search(t, c, vsm.Query{Text: "boats", Tags: []string{"port"}}, 5)); got != "1" {
		t.Errorf("with a tag, got %s", got)
	}
}

// version2Texts made the files of that version, with BM25 and FoldAccents in
// English. The collection is of storedDocuments.
var version2Texts = []string{"Boats, boats and a café.", "Fishing boats.", "The cafe is shut."}

func TestModelsSurviveSaving(t *testing.T) {
	texts := zipfTexts(50, 20)
	for _, opts := range append(analyses, smart(t, "Ltu"), smart(t, "apb"), vsm.Options{Language: "en", NoStem: true, KeepStopWords: true, NoNumbers: true}) {
		model, docs := fit(t, texts, opts)
		file := io.MultiReader(bytes.NewReader(saved(t, model)), bytes.NewReader(saved(t, docs)))
		loaded, err := vsm.LoadModel(file)
		testkit.OK(t, err)
		loadedDocs, err := vsm.LoadMatrix(file)
		testkit.OK(t, err)
		again, err := loaded.Transform(t.Context(), texts)
		testkit.OK(t, err)
		if !bytes.Equal(saved(t, again), saved(t, loadedDocs)) || !bytes.Equal(saved(t, loaded), saved(t, model)) {
			t.Errorf("%+v: the loaded model differs", opts)
		}
	}
}

func TestTokenizerMustComeWithItsModel(t *testing.T) {
	model, _ := fit(t, storedTexts, vsm.Options{Tokenizer: strings.Fields})
	_, err := vsm.LoadModel(bytes.NewReader(saved(t, model)))
	testkit.Fails(t, err, "made with a Tokenizer")
	_, err = vsm.LoadModelWith(stored(t, "model"), strings.Fields)
	testkit.Fails(t, err, "made without a Tokenizer")
	_, err = vsm.LoadModel(stored(t, "matrix"))
	testkit.Fails(t, err, `holds a "vsm.Matrix"`)
}

// FuzzLoad alters files behind their checksums. What loads must work.
func FuzzLoad(f *testing.F) {
	kinds := []store.Kind{store.VSMModel, store.VSMMatrix, store.VSMCounts}
	for k, name := range []string{"model", "matrix", "counts"} {
		content, err := store.Unseal(stored(f, name), kinds[k])
		testkit.OK(f, err)
		f.Add(uint8(k), content)
	}
	f.Fuzz(func(t *testing.T, k uint8, content []byte) {
		testkit.MemoryLimit(t, 256<<20)
		var docs *vsm.Matrix
		switch file := store.Seal(kinds[k%3], content); k % 3 {
		case 0:
			if model, err := vsm.LoadModel(file); err == nil {
				docs, _ = model.Transform(t.Context(), storedTexts)
			}
		case 1:
			docs, _ = vsm.LoadMatrix(file)
		case 2:
			if counts, err := vsm.LoadCounts(file); err == nil {
				_, docs, _ = counts.Fit(t.Context())
			}
		}
		if docs != nil {
			_, err := vsm.FromCSR(docs.CSR(), docs.Vocabulary())
			testkit.OK(t, err)
			_, _ = vsm.NewIndex(docs).Neighbors(t.Context(), 2) // It may be refused as too large.
		}
	})
}
