package main

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"path/filepath"

	"github.com/lexspace/lexspace/translate"
	"github.com/lexspace/lexspace/vsm"
)

func translateJobs() []job {
	scipy := func(function string) []peer {
		return []peer{{name: "scikit-learn and SciPy", function: "translate_peers." + function}}
	}
	script := func(function string) []peer {
		return []peer{{name: "NumPy script", function: "translate_peers." + function}}
	}
	return []job{
		{name: "translate.Fit", input: "# documents in 2 languages", sizes: []int{500, 5000}, peers: scipy("fit"), assembly: true,
			prepare: func(e *env, size int) func() error {
				reference := e.shareReference(size)
				return func() error { return discard(translate.Fit(e.ctx, reference, translate.Options{})) }
			}},
		{name: "translate.Space.Transform", input: "a batch of #", sizes: []int{1, 500, 5000}, peers: scipy("transform"),
			prepare: func(e *env, size int) func() error {
				space, texts := e.space(), e.shareCollections(size)["en"]
				return func() error { return discard(space.Transform(e.ctx, texts, "en")) }
			}},
		{name: "translate.Index.Search", input: "top 10 of 5,000, a batch of #", sizes: []int{1, 500, 5000}, peers: scipy("search"),
			prepare: func(e *env, size int) func() error {
				queries, candidates := e.shareVectors(size, 5000)
				index := translate.NewIndex(candidates)
				return func() error { return discard(index.Search(e.ctx, queries, 10)) }
			}},
		{name: "translate.Space.Transform, Index.Search", input: "one text among # documents", sizes: []int{500, 5000},
			peers: scipy("query"),
			prepare: func(e *env, size int) func() error {
				space, _, candidates := e.shareSpace(1, size)
				texts, index := e.shareCollections(1)["en"], translate.NewIndex(candidates)
				return func() error { return discard(index.Search(e.ctx, must(space.Transform(e.ctx, texts, "en")), 10)) }
			}},
		{name: "translate.Check", input: "# rows of Debian, learning from them", sizes: []int{470, 4700},
			prepare: func(e *env, size int) func() error {
				en := e.lines("data/parallel/debian-descriptions/en.txt.gz")[:size]
				de := e.lines("data/parallel/debian-descriptions/de.txt.gz")[:size]
				return func() error { return discard(translate.Check(e.ctx, en, de, translate.CheckOptions{})) }
			}},
		{name: "translate.Vectors.Select, Append", input: "# documents", sizes: []int{500, 5000},
			prepare: func(e *env, size int) func() error {
				vectors, _ := e.shareVectors(size, 1)
				half := rand.New(rand.NewPCG(1, 1)).Perm(size)[:size/2]
				return func() error { return discard(vectors.Append(must(vectors.Select(half)))) }
			}},
		{name: "translate.Align", input: "# documents a side", sizes: []int{1000, 10000}, peers: scipy("align"),
			prepare: func(e *env, size int) func() error {
				sources, targets := e.shareVectors(size, size)
				return func() error { return discard(translate.Align(e.ctx, sources, targets, translate.AlignOptions{})) }
			}},
		{name: "translate.Space.Save", input: "# documents in 2 languages", sizes: []int{2048}, peers: []peer{{name: "pickle", function: "translate_peers.save"}},
			prepare: func(e *env, _ int) func() error {
				space := e.space()
				return func() error { return space.Save(new(bytes.Buffer)) }
			}},
		{name: "translate.LoadSpace", input: "# documents in 2 languages", sizes: []int{2048}, peers: []peer{{name: "pickle", function: "translate_peers.load"}},
			prepare: func(e *env, _ int) func() error {
				var file bytes.Buffer
				check(e.space().Save(&file))
				return func() error { return discard(translate.LoadSpace(bytes.NewReader(file.Bytes()))) }
			}},
		{name: "translate.Vectors.Save, LoadVectors", input: "# documents", sizes: []int{500, 5000},
			prepare: func(e *env, size int) func() error {
				space := e.space()
				vectors := must(space.Transform(e.ctx, e.alignedTexts(1, size)["en"], "en"))
				return func() error { return discard(translate.LoadVectors(bytes.NewReader(written(vectors.Save)), space)) }
			}},
		{name: "translate.Test", input: "30 splits of # documents", sizes: []int{2000, 20000}, peers: scipy("test"), assembly: true,
			prepare: func(e *env, size int) func() error {
				texts := e.alignedTexts(0, size)
				en, de := e.sharePaperMatrix("en", texts["en"]), e.sharePaperMatrix("de", texts["de"])
				return func() error { return discard(translate.Test(e.ctx, en, de, translate.TestOptions{})) }
			}},
		{name: "translate.TestRidge", input: "3 splits of # documents", sizes: []int{300, 3000}, peers: scipy("test_ridge"),
			prepare: func(e *env, size int) func() error {
				texts, opts := e.shareReference(size), translate.TestOptions{Splits: 3, NoPermutations: true}
				return func() error { return discard(translate.TestRidge(e.ctx, texts, opts)) }
			}},
		{name: "examples/quickstart", input: "the sample of # passages", sizes: []int{48},
			prepare: func(e *env, _ int) func() error { return e.program("quickstart") }},
		{name: "examples/match", input: "fit on # documents, align 40% as many a side", sizes: []int{500, 5000, 50000},
			peers: scipy("match"), headline: 5000,
			prepare: func(e *env, size int) func() error {
				e.shareReference(size)
				e.shareCollections(size * 2 / 5)
				return e.program("match", "-reference", filepath.Join(e.dir, "reference"), "-from", "en", "-to", "de", "-align", "-json",
					filepath.Join(e.dir, "en.txt"), filepath.Join(e.dir, "de.txt"))
			}},
		{name: "examples/invariance", input: "Europarl in # languages, r alone", sizes: []int{2, 8}, peers: script("invariance"),
			prepare: func(e *env, size int) func() error {
				languages := map[int]string{2: "en,fr", 8: "da,de,en,es,fr,it,nl,pt"}[size]
				return e.program("invariance", "-permutations", "0", "-languages", languages, e.data("data/parallel/europarl"))
			}},
		{name: "examples/invariance", input: "DSIR, Europarl in # languages, r alone", sizes: []int{2}, peers: script("invariance_dsir"),
			prepare: func(e *env, _ int) func() error {
				return e.program("invariance", "-method", "dsir", "-alpha", "0.6", "-permutations", "0", "-languages", "en,fr", e.data("data/parallel/europarl"))
			}},
	}
}

// alignedTexts returns n documents in English and German. So that there can be
// any number, each joins two random Debian descriptions, from half 0 or half 1
// of that corpus.
func (e *env) alignedTexts(half, n int) map[string][]string {
	texts := map[string][]string{}
	for _, language := range []string{"en", "de"} {
		lines, rng := e.lines("data/parallel/debian-descriptions/"+language+".txt.gz"), rand.New(rand.NewPCG(1, 1))
		draw := func() string { return lines[2*rng.IntN(len(lines)/2)+half] }
		for range n {
			texts[language] = append(texts[language], draw()+" "+draw())
		}
	}
	return texts
}

func (e *env) shareAligned(folder string, texts map[string][]string) map[string][]string {
	for language, lines := range texts {
		e.shareLines(filepath.Join(folder, language+".txt"), lines)
	}
	return texts
}

func (e *env) shareReference(n int) map[string][]string {
	return e.shareAligned("reference", e.alignedTexts(0, n))
}

func (e *env) shareCollections(n int) map[string][]string {
	return e.shareAligned(".", e.alignedTexts(1, n))
}

func (e *env) space() *translate.Space {
	return must(translate.Fit(e.ctx, e.shareReference(2048), translate.Options{}))
}

// shareVectors returns the vectors of so many English and German documents.
func (e *env) shareVectors(english, german int) (en, de *translate.Vectors) {
	_, en, de = e.shareSpace(english, german)
	return en, de
}

// shareSpace is shareVectors with their space.
func (e *env) shareSpace(english, german int) (space *translate.Space, en, de *translate.Vectors) {
	space, texts := e.space(), e.alignedTexts(1, max(english, german))
	place := func(language string, n int) *translate.Vectors {
		v := must(space.Transform(e.ctx, texts[language][:n], language))
		var raw []byte
		for i := range n {
			raw = must(binary.Append(raw, binary.NativeEndian, v.Row(i)))
		}
		e.share(language+".f32", raw)
		return v
	}
	return space, place("en", english), place("de", german)
}

func (e *env) sharePaperMatrix(language string, texts []string) *vsm.Matrix {
	_, docs, err := vsm.Fit(e.ctx, texts, vsm.Paper(language))
	check(err)
	var file bytes.Buffer
	check(docs.WriteMatrixMarket(&file))
	e.share(language+".mtx", file.Bytes())
	return docs
}
