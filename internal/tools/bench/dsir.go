package main

import (
	"bytes"
	"os"
	"slices"
	"strings"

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
	return slices.Concat(profilesJobs(), expandJobs(), lsaJobs())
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
		{name: "examples/search", input: "-expand, # passages", sizes: []int{2000, 20_000}, peers: peers,
			prepare: func(e *env, n int) func() error {
				texts := e.shareLines("texts.txt", e.english()[:n])
				return e.program("search", "-expand", "-lang", "en", texts, "fishing quotas in the Baltic")
			}},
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
	return []job{
		fit,
		matrixJob("dsir.LSA.Transform", "# passages, 100 dimensions", stemmed, peers("lsa_transform"),
			func(e *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
				topics := must(dsir.FitLSA(e.ctx, docs, dsir.LSAOptions{}))
				return func() error { return discard(topics.Transform(e.ctx, docs)) }
			}),
		matrixJob("dsir.LSA.Save, LoadLSA", "# passages, 100 dimensions", stemmed, []peer{{name: "pickle", function: "dsir_peers.store_lsa"}},
			func(e *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
				topics := must(dsir.FitLSA(e.ctx, docs, dsir.LSAOptions{}))
				return func() error { return discard(dsir.LoadLSA(bytes.NewReader(written(topics.Save)))) }
			}),
		withAssembly(matrixJob("vsm.Index.Neighbors", "# LSA vectors of 100, top 10", stemmed, peers("lsa_neighbors"),
			func(e *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
				topics := must(must(dsir.FitLSA(e.ctx, docs, dsir.LSAOptions{})).Transform(e.ctx, docs))
				vectors := must(vsm.FromDense(e.ctx, topics, nil))
				e.share("vectors.mtx", written(vectors.WriteMatrixMarket))
				return func() error { return discard(vsm.NewIndex(vectors).Neighbors(e.ctx, 10)) }
			})),
	}
}
