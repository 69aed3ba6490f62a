package main

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/vsm"
)

// profilesJob times work on the profiles of 2,000 and of 20,000 passages. No
// library has DSIR, so the peer is the same method in scikit-learn and SciPy.
func profilesJob(name, input, function string, work func(*env, []string, *dsir.Profiles) error) job {
	var peers []peer
	if function != "" {
		peers = []peer{{name: "scikit-learn and SciPy", function: "dsir_peers." + function}}
	}
	return matrixJob(name, input, stemmed, peers,
		func(e *env, texts []string, model *vsm.Model, _ *vsm.Matrix) func() error {
			profiles := must(dsir.Fit(e.ctx, model, texts, dsir.Options{}))
			return func() error { return work(e, texts, profiles) }
		})
}

func dsirJobs() []job {
	return slices.Concat(profilesJobs(), expandJobs(), lsaJobs(), pairsJobs(), algebraJobs())
}

func profilesJobs() []job {
	return []job{
		profilesJob("dsir.Fit", "# passages", "fit",
			func(e *env, texts []string, p *dsir.Profiles) error {
				return discard(dsir.Fit(e.ctx, p.Model(), texts, dsir.Options{}))
			}),
		withAssembly(profilesJob("dsir.Profiles.Transform", "# passages", "transform",
			func(e *env, texts []string, p *dsir.Profiles) error {
				return discard(p.Transform(e.ctx, texts, 0.6))
			})),
		profilesJob("dsir.Profiles.Transform", "five words, profiles of # passages", "transform_query",
			func(e *env, _ []string, p *dsir.Profiles) error {
				return discard(p.Transform(e.ctx, []string{"fishing quotas in the Baltic"}, 0.6))
			}),
		profilesJob("dsir.Profiles.Neighbors", "one word, profiles of # passages", "neighbors",
			func(e *env, _ []string, p *dsir.Profiles) error {
				return discard(p.Neighbors(e.ctx, "word", 10))
			}),
		profilesJob("dsir.Profiles.Cooccurrences", "one word, profiles of # passages", "",
			func(e *env, _ []string, p *dsir.Profiles) error {
				return discard(p.Cooccurrences(e.ctx, "word", 10))
			}),
		profilesJob("dsir.Profiles.Matrix", "profiles of # passages", "matrix_of",
			func(e *env, _ []string, p *dsir.Profiles) error {
				return discard(p.Matrix(e.ctx))
			}),
		profilesJob("dsir.Profiles.Save, LoadProfiles", "profiles of # passages", "",
			func(_ *env, _ []string, p *dsir.Profiles) error {
				return discard(dsir.LoadProfiles(bytes.NewReader(written(p.Save))))
			}),
		{name: "vsm.Index.Neighbors", input: "# DSIR vectors, top 10", sizes: []int{400, 4000}, assembly: true,
			peers: []peer{{name: "scikit-learn", function: "dsir_peers.document_neighbors"}},
			prepare: func(e *env, n int) func() error {
				texts, model, _ := e.fitPassages(n, stemmed)
				docs := must(must(dsir.Fit(e.ctx, model, texts, dsir.Options{})).Transform(e.ctx, texts, 0.6))
				return func() error { return discard(vsm.NewIndex(docs).Neighbors(e.ctx, 10)) }
			}},
	}
}

func expandJobs() []job {
	bm25 := vsm.Options{Language: "en", Weighting: vsm.BM25(1.2, 0.75)}
	expand := func(e *env, texts []string, model *vsm.Model, _ *vsm.Matrix) func() error {
		return func() error { return discard(dsir.Expand(e.ctx, model, texts, dsir.ExpandOptions{})) }
	}
	peers := []peer{{name: "scikit-learn and SciPy, with exact neighbours", function: "dsir_peers.expand"}}
	return []job{
		matrixJob("dsir.Expand", "# passages", bm25, peers, expand),
		{name: "dsir.Expand", input: "# documents of 100 made-up words", sizes: []int{100_000, 1_000_000},
			prepare: func(e *env, n int) func() error {
				texts := strings.SplitAfterN(string(must(os.ReadFile(e.shareZipf(n)))), "\n", n)
				model, _, err := vsm.Fit(e.ctx, texts, bm25)
				check(err)
				return expand(e, texts, model, nil)
			}},
	}
}

func lsaJobs() []job {
	peers := func(function string) []peer {
		return []peer{{name: "scikit-learn", function: "dsir_peers." + function}}
	}
	fit := matrixJob("dsir.FitLSA, Transform", "# passages, 100 dimensions", stemmed, peers("lsa"),
		func(e *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
			return func() error {
				return discard(must(dsir.FitLSA(e.ctx, docs, dsir.LSAOptions{})).Transform(e.ctx, docs))
			}
		})
	fit.oneCore, fit.assembly, fit.headline = true, true, 20_000
	return []job{fit, matrixJob("dsir.LSA.Transform", "# passages, 100 dimensions", stemmed, peers("lsa_transform"),
		func(e *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
			topics := must(dsir.FitLSA(e.ctx, docs, dsir.LSAOptions{}))
			return func() error { return discard(topics.Transform(e.ctx, docs)) }
		})}
}

// sentences returns the first n distinct sentences of the English passages.
func (e *env) sentences(n int) (sentences []string) {
	const shortest = 40 // bytes; what is shorter is mostly cut at an abbreviation
	seen := map[string]bool{}
	for _, passage := range e.english() {
		for sentence := range strings.SplitSeq(passage, ". ") {
			if len(sentence) >= shortest && !seen[sentence] {
				seen[sentence], sentences = true, append(sentences, sentence)
			}
		}
	}
	return sentences[:n]
}

func pairsJobs() []job {
	sizes := []int{3000, 30_000}
	pairs := func(terms string, opts vsm.Options, headline int) job {
		return job{name: "vsm.Index.Pairs", input: "# sentences at 0.8, " + terms, sizes: sizes, oneCore: true,
			peers: []peer{{name: "sparse_dot_topn", function: "dsir_peers.pairs"}}, headline: headline,
			prepare: func(e *env, n int) func() error {
				_, docs, err := vsm.Fit(e.ctx, e.sentences(n), opts)
				check(err)
				e.share("docs.mtx", written(docs.WriteMatrixMarket))
				return func() error { return discard(vsm.NewIndex(docs).Pairs(e.ctx, 0.8)) }
			}}
	}
	return []job{
		pairs("words", vsm.Options{}, 0),
		pairs("character trigrams", vsm.Options{CharGrams: vsm.Range{Min: 3, Max: 3}}, 30_000),
		{name: "examples/dedupe", input: "# sentences", sizes: sizes, oneCore: true,
			peers: []peer{{name: "scikit-learn and sparse_dot_topn", function: "dsir_peers.dedupe"}},
			prepare: func(e *env, n int) func() error {
				return e.program("dedupe", e.shareLines("texts.txt", e.sentences(n)))
			}},
	}
}

func algebraJobs() []job {
	scipy := func(function string) []peer { return []peer{{name: "SciPy", function: "dsir_peers." + function}} }
	return []job{
		withAssembly(matrixJob("vsm.Matrix.Mul", "# passages by 300 dense columns", stemmed, scipy("multiply"),
			func(e *env, _ []string, model *vsm.Model, docs *vsm.Matrix) func() error {
				terms := model.Vocabulary().Len()
				dense := mat.NewDense(terms, 300, slices.Repeat([]float64{0.5}, terms*300))
				return func() error { return discard(docs.Mul(e.ctx, dense)) }
			})),
		matrixJob("vsm.Stack", "twice # passages", stemmed, scipy("stack"),
			func(e *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
				return func() error { return discard(vsm.Stack(e.ctx, docs, docs)) }
			}),
	}
}
