package main

import (
	"strings"

	"github.com/lexspace/lexspace/vsm"
)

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
			peers: []peer{{name: "sparse_dot_topn", function: "vsm_peers.pairs"}}, headline: headline,
			prepare: func(e *env, n int) func() error {
				_, docs, err := vsm.Fit(e.ctx, e.sentences(n), opts)
				check(err)
				e.share("docs.mtx", written(docs.WriteMatrixMarket))
				return func() error { return discard(vsm.NewIndex(docs).Pairs(e.ctx, 0.8)) }
			}}
	}
	fromText := []peer{{name: "scikit-learn and sparse_dot_topn", function: "vsm_peers.dedupe"}}
	return []job{
		pairs("words", vsm.Options{}, 0),
		pairs("character trigrams", vsm.Options{CharGrams: vsm.Range{Min: 3, Max: 3}}, 30_000),
		{name: "vsm.Index.PairsWith", input: "# sentences against a tenth as many at 0.8, words", sizes: sizes, oneCore: true,
			peers: []peer{{name: "sparse_dot_topn", function: "vsm_peers.pairs_with"}},
			prepare: func(e *env, n int) func() error {
				sentences := e.sentences(n + n/10)
				model, docs, err := vsm.Fit(e.ctx, sentences[:n], vsm.Options{})
				check(err)
				others := must(model.Transform(e.ctx, sentences[n:]))
				e.share("docs.mtx", written(docs.WriteMatrixMarket))
				e.share("queries.mtx", written(others.WriteMatrixMarket))
				return func() error { return discard(vsm.NewIndex(docs).PairsWith(e.ctx, others, 0.8)) }
			}},
		{name: "examples/search", input: "-pairs 0.8, # sentences", sizes: sizes, oneCore: true, peers: fromText,
			prepare: func(e *env, n int) func() error {
				return e.program("search", "-json", "-pairs", "0.8", e.shareLines("texts.txt", e.sentences(n)))
			}},
		{name: "examples/dedupe", input: "# sentences", sizes: sizes, oneCore: true, peers: fromText,
			prepare: func(e *env, n int) func() error {
				return e.program("dedupe", e.shareLines("texts.txt", e.sentences(n)))
			}},
	}
}
