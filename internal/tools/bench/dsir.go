package main

import (
	"bytes"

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
	return matrixJob(name, input, stemmed, peers, func(e *env, texts []string, model *vsm.Model, _ *vsm.Matrix) func() error {
		profiles := must(dsir.Fit(e.ctx, model, texts, dsir.Options{}))
		return func() error { return work(e, texts, profiles) }
	})
}

func dsirJobs() []job {
	return []job{
		profilesJob("dsir.Fit", "# passages", "fit", func(e *env, texts []string, p *dsir.Profiles) error {
			return discard(dsir.Fit(e.ctx, p.Model(), texts, dsir.Options{}))
		}),
		withAssembly(profilesJob("dsir.Profiles.Transform", "# passages", "transform", func(e *env, texts []string, p *dsir.Profiles) error {
			return discard(p.Transform(e.ctx, texts, 0.6))
		})),
		profilesJob("dsir.Profiles.Transform", "five words, profiles of # passages", "transform_query", func(e *env, _ []string, p *dsir.Profiles) error {
			return discard(p.Transform(e.ctx, []string{"fishing quotas in the Baltic"}, 0.6))
		}),
		profilesJob("dsir.Profiles.Neighbors", "one word, profiles of # passages", "neighbors", func(e *env, _ []string, p *dsir.Profiles) error {
			return discard(p.Neighbors(e.ctx, "word", 10))
		}),
		profilesJob("dsir.Profiles.Cooccurrences", "one word, profiles of # passages", "", func(e *env, _ []string, p *dsir.Profiles) error {
			return discard(p.Cooccurrences(e.ctx, "word", 10))
		}),
		profilesJob("dsir.Profiles.Save, LoadProfiles", "profiles of # passages", "", func(_ *env, _ []string, p *dsir.Profiles) error {
			return discard(dsir.LoadProfiles(bytes.NewReader(written(p.Save))))
		}),
		{name: "vsm.Index.Neighbors", input: "# DSIR vectors, top 10", sizes: []int{400, 4000}, assembly: true, peers: []peer{{name: "scikit-learn", function: "dsir_peers.document_neighbors"}},
			prepare: func(e *env, n int) func() error {
				texts, model, _ := e.fitPassages(n, stemmed)
				docs := must(must(dsir.Fit(e.ctx, model, texts, dsir.Options{})).Transform(e.ctx, texts, 0.6))
				return func() error { return discard(vsm.NewIndex(docs).Neighbors(e.ctx, 10)) }
			}},
	}
}
