package main

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/lexspace/lexspace/translate"
	"github.com/lexspace/lexspace/vsm"
)

func translateJobs() []job {
	return slices.Concat(spaceJobs(), matchJobs(), spaceFileJobs(), invarianceJobs())
}

func translatePeer(function string) []peer {
	return []peer{{name: "scikit-learn and SciPy", function: "translate_peers." + function}}
}

func spaceJobs() []job {
	return []job{
		{name: "translate.Fit", input: "# documents in 2 languages", sizes: []int{500, 5000}, peers: translatePeer("fit"), assembly: true,
			prepare: func(e *env, size int) func() error {
				reference := e.shareReference(size)
				return func() error { return discard(translate.Fit(e.ctx, reference, translate.Options{})) }
			}},
		{name: "translate.Space.Transform", input: "a batch of #", sizes: []int{1, 500, 5000}, peers: translatePeer("transform"),
			prepare: func(e *env, size int) func() error {
				space, texts := e.space(), e.shareCollections(size)["en"]
				return func() error { return discard(space.Transform(e.ctx, texts, "en")) }
			}},
		{name: "translate.Vectors.Select, Append", input: "# documents", sizes: []int{500, 5000},
			prepare: func(e *env, size int) func() error {
				vectors, _ := e.shareVectors(translate.Ridge, size, 1)
				half := rand.New(rand.NewPCG(1, 1)).Perm(size)[:size/2]
				return func() error { return discard(vectors.Append(must(vectors.Select(half)))) }
			}},
	}
}

// matchJobs have peers that stop at cosines. Ours do so only by the paper's method.
func matchJobs() []job {
	search := func(about string, method translate.Method) job {
		return job{name: "translate.Index.Search", input: about + "top 10 of 5,000, a batch of #", sizes: []int{1, 500, 5000},
			peers: translatePeer("search"),
			prepare: func(e *env, size int) func() error {
				queries, candidates := e.shareVectors(method, size, 5000)
				index := translate.NewIndex(candidates)
				return func() error { return discard(index.Search(e.ctx, queries, 10)) }
			}}
	}
	align := func(about string, method translate.Method) job {
		return job{name: "translate.Align", input: about + "# documents a side", sizes: []int{1000, 10000}, peers: translatePeer("align"),
			prepare: func(e *env, size int) func() error {
				sources, targets := e.shareVectors(method, size, size)
				return func() error { return discard(translate.Align(e.ctx, sources, targets, translate.AlignOptions{})) }
			}}
	}
	program := func(input, peer string, sizes []int, flags ...string) job {
		return job{name: "examples/match", input: input, sizes: sizes, peers: translatePeer(peer),
			prepare: func(e *env, size int) func() error {
				e.shareReference(size)
				e.shareCollections(size * 2 / 5)
				in := func(name string) string { return filepath.Join(e.dir, name) }
				return e.program("match", append(flags, "-reference", in("reference"), "-from", "en", "-to", "de", "-json", in("en.txt"), in("de.txt"))...)
			}}
	}
	return []job{
		{name: "translate.NewIndex", input: "# documents", sizes: []int{500, 5000},
			prepare: func(e *env, size int) func() error {
				_, candidates := e.shareVectors(translate.Ridge, 1, size)
				return func() error { translate.NewIndex(candidates); return nil }
			}},
		search("", translate.Ridge),
		search("by cosine alone, ", translate.Paper),
		{name: "translate.Space.Transform, Index.Search", input: "one text among # documents", sizes: []int{500, 5000},
			peers: translatePeer("query"),
			prepare: func(e *env, size int) func() error {
				space, _, candidates := e.shareSpace(translate.Ridge, 1, size)
				texts, index := e.shareCollections(1)["en"], translate.NewIndex(candidates)
				return func() error { return discard(index.Search(e.ctx, must(space.Transform(e.ctx, texts, "en")), 10)) }
			}},
		align("", translate.Ridge),
		align("by cosine alone, ", translate.Paper),
		leading(5000, program("fit on # documents, align 40% as many a side", "match", []int{500, 5000, 50000}, "-align")),
		program("fit on # documents, top 10 among 40% as many a side", "match_top", []int{500, 5000}, "-k", "10"),
		{name: "translate.Check", input: "# rows of Debian, learning from them", sizes: []int{470, 4700},
			prepare: func(e *env, size int) func() error {
				en, de := e.debian("en")[:size], e.debian("de")[:size]
				return func() error { return discard(translate.Check(e.ctx, en, de, translate.CheckOptions{})) }
			}},
		{name: "translate.Check", input: "# rows, with a space", sizes: []int{500, 5000},
			prepare: func(e *env, size int) func() error {
				texts, opts := e.alignedTexts(1, size), translate.CheckOptions{Space: e.space(), SourceLanguage: "en", TargetLanguage: "de"}
				return func() error { return discard(translate.Check(e.ctx, texts["en"], texts["de"], opts)) }
			}},
		{name: "examples/match", input: "-check, # rows of Debian, by CheckSeq", sizes: []int{470, 4700},
			prepare: func(e *env, size int) func() error {
				en, de := e.shareLines("en.txt", e.debian("en")[:size]), e.shareLines("de.txt", e.debian("de")[:size])
				return e.program("match", "-check", "-json", en, de)
			}},
	}
}

func spaceFileJobs() []job {
	const input = "# documents in 2 languages"
	sizes := []int{205, referenceSize}
	pickle := func(function string) []peer { return []peer{{name: "pickle", function: "translate_peers." + function}} }
	return []job{
		{name: "translate.Space.Save", input: input, sizes: sizes, peers: pickle("save"),
			prepare: func(e *env, size int) func() error {
				space := e.spaceOf(translate.Ridge, size)
				return func() error { return space.Save(new(bytes.Buffer)) }
			}},
		{name: "translate.LoadSpace", input: input, sizes: sizes, peers: pickle("load"),
			prepare: func(e *env, size int) func() error {
				file := written(e.spaceOf(translate.Ridge, size).Save)
				return func() error { return discard(translate.LoadSpace(bytes.NewReader(file))) }
			}},
		{name: "translate.LoadSpace, Space.Transform", input: input + ", then one text", sizes: sizes, peers: pickle("load_and_transform"),
			prepare: func(e *env, size int) func() error {
				file, texts := written(e.spaceOf(translate.Ridge, size).Save), e.shareCollections(1)["en"]
				return func() error {
					return discard(must(translate.LoadSpace(bytes.NewReader(file))).Transform(e.ctx, texts, "en"))
				}
			}},
		{name: "translate.Vectors.Save, LoadVectors", input: "# documents", sizes: []int{500, 5000},
			prepare: func(e *env, size int) func() error {
				space := e.space()
				vectors := must(space.Transform(e.ctx, e.alignedTexts(1, size)["en"], "en"))
				return func() error { return discard(translate.LoadVectors(bytes.NewReader(written(vectors.Save)), space)) }
			}},
	}
}

func invarianceJobs() []job {
	script := func(function string) []peer {
		return []peer{{name: "NumPy script", function: "translate_peers." + function}}
	}
	return []job{
		{name: "translate.Test", input: "30 splits of # documents", sizes: []int{2000, 20000}, peers: translatePeer("test"), assembly: true,
			prepare: func(e *env, size int) func() error {
				texts := e.alignedTexts(0, size)
				en, de := e.sharePaperMatrix("en", texts["en"]), e.sharePaperMatrix("de", texts["de"])
				return func() error { return discard(translate.Test(e.ctx, en, de, translate.TestOptions{})) }
			}},
		{name: "translate.TestAll", input: "30 splits of # documents in 2 languages, r alone", sizes: []int{500, 5000}, peers: translatePeer("test_all"),
			prepare: func(e *env, size int) func() error {
				texts := e.alignedTexts(0, size)
				docs := map[string]*vsm.Matrix{"en": e.sharePaperMatrix("en", texts["en"]), "de": e.sharePaperMatrix("de", texts["de"])}
				return func() error {
					return discard(translate.TestAll(e.ctx, docs, translate.TestOptions{NoPermutations: true}))
				}
			}},
		{name: "translate.TestRidge", input: "3 splits of # documents", sizes: []int{300, 3000}, peers: translatePeer("test_ridge"),
			prepare: func(e *env, size int) func() error {
				texts, opts := e.shareReference(size), translate.TestOptions{Splits: 3, NoPermutations: true}
				return func() error { return discard(translate.TestRidge(e.ctx, texts, opts)) }
			}},
		{name: "examples/quickstart", input: "its # sentences in two languages", sizes: []int{8},
			prepare: func(e *env, _ int) func() error { return e.program("quickstart") }},
		{name: "examples/invariance", input: "Europarl in # languages, r alone", sizes: []int{2, 8}, peers: script("invariance"),
			prepare: func(e *env, size int) func() error {
				languages := map[int]string{2: "en,fr", 8: "da,de,en,es,fr,it,nl,pt"}[size]
				return e.program("invariance", "-permutations", "0", "-languages", languages, e.data("data/parallel/europarl"))
			}},
		{name: "examples/invariance", input: "DSIR, Europarl in # languages, r alone", sizes: []int{2}, peers: script("invariance_dsir"),
			prepare: func(e *env, _ int) func() error {
				return e.program("invariance", "-method", "dsir", "-alpha", "0.6", "-permutations", "0", "-languages", "en,fr", e.data("data/parallel/europarl"))
			}},
		{name: "examples/invariance", input: "ridge, 3 splits of # documents, r alone", sizes: []int{300, 3000}, peers: translatePeer("test_ridge"),
			prepare: func(e *env, size int) func() error {
				e.shareReference(size)
				return e.program("invariance", "-method", "ridge", "-splits", "3", "-permutations", "0", filepath.Join(e.dir, "reference"))
			}},
	}
}

func (e *env) debian(language string) []string {
	return e.lines("data/parallel/debian-descriptions/" + language + ".txt.gz")
}

// alignedTexts returns n documents in English and German. So that there can be
// any number, each joins two random Debian descriptions, from half 0 or half 1
// of that corpus.
func (e *env) alignedTexts(half, n int) map[string][]string {
	texts := map[string][]string{}
	for _, language := range []string{"en", "de"} {
		lines, rng := e.debian(language), rand.New(rand.NewPCG(1, 1))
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

// referenceSize gives a space the default number of dimensions.
const referenceSize = 2048

func (e *env) space() *translate.Space { return e.spaceOf(translate.Ridge, referenceSize) }

func (e *env) spaceOf(method translate.Method, documents int) *translate.Space {
	return must(translate.Fit(e.ctx, e.shareReference(documents), translate.Options{Method: method}))
}

// shareVectors returns the vectors of so many English and German documents.
func (e *env) shareVectors(method translate.Method, english, german int) (en, de *translate.Vectors) {
	_, en, de = e.shareSpace(method, english, german)
	return en, de
}

// shareSpace is shareVectors with their space.
func (e *env) shareSpace(method translate.Method, english, german int) (space *translate.Space, en, de *translate.Vectors) {
	space, texts := e.spaceOf(method, referenceSize), e.alignedTexts(1, max(english, german))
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
