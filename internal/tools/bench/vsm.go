package main

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/lexspace/lexspace/vsm"
)

func sklearn(function string) []peer {
	return []peer{{name: "scikit-learn", function: "vsm_peers." + function}}
}

var stemmed = vsm.Options{Language: "en"}

// fitPassages fits n English passages, and shares them and their matrix.
func (e *env) fitPassages(n int, opts vsm.Options) ([]string, *vsm.Model, *vsm.Matrix) {
	texts := e.english()[:n]
	model, docs, err := vsm.Fit(e.ctx, texts, opts)
	check(err)
	e.shareLines("texts.txt", texts)
	e.share("docs.mtx", written(docs.WriteMatrixMarket))
	return texts, model, docs
}

func written(write func(io.Writer) error) []byte {
	var file bytes.Buffer
	check(write(&file))
	return file.Bytes()
}

func fitJob(input string, opts vsm.Options, function string, sizes ...int) job {
	return job{name: "vsm.Fit", input: input, sizes: sizes, peers: sklearn(function),
		prepare: func(e *env, kB int) func() error {
			texts := firstBytes(e.english(), 1000*kB)
			e.shareLines("texts.txt", texts)
			return func() error { _, _, err := vsm.Fit(e.ctx, texts, opts); return err }
		}}
}

// preparer returns the work to time on some texts and their fit.
type preparer func(*env, []string, *vsm.Model, *vsm.Matrix) func() error

// matrixJob times work on the fit of 2,000 and of 20,000 passages.
func matrixJob(name, input string, opts vsm.Options, peers []peer, prepare preparer) job {
	return job{name: name, input: input, sizes: []int{2000, 20_000}, peers: peers, prepare: func(e *env, n int) func() error {
		texts, model, docs := e.fitPassages(n, opts)
		return prepare(e, texts, model, docs)
	}}
}

func withAssembly(j job) job {
	j.assembly = true
	return j
}

func vsmJobs() []job {
	const query = "fishing quotas in the Baltic"
	cosine := func(e *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
		return func() error { return discard(vsm.Cosine(e.ctx, docs, docs)) }
	}
	neighbors := func(e *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
		return func() error { return discard(vsm.NewIndex(docs).Neighbors(e.ctx, 10)) }
	}
	search := func(queries func(passages []string) []string) preparer {
		return func(e *env, _ []string, model *vsm.Model, docs *vsm.Matrix) func() error {
			index, q := vsm.NewIndex(docs), must(model.Transform(e.ctx, queries(e.english()[20_000:21_000])))
			e.share("queries.mtx", written(q.WriteMatrixMarket))
			return func() error { return discard(index.Search(e.ctx, q, 10)) }
		}
	}
	oneQuery := func(built bool) preparer {
		return func(e *env, _ []string, model *vsm.Model, docs *vsm.Matrix) func() error {
			index, q := vsm.NewIndex(docs), must(model.Transform(e.ctx, []string{query}))
			e.share("queries.mtx", written(q.WriteMatrixMarket))
			if !built {
				return func() error { return discard(vsm.NewIndex(docs).Search(e.ctx, q, 10)) }
			}
			must(index.Search(e.ctx, q.Select(nil), 10))
			return func() error { return discard(index.Search(e.ctx, q, 10)) }
		}
	}
	eightWords := func(passages []string) []string { return firstWords(passages, 8) }
	return []job{
		leading(20_000, fitJob("# kB of English, stemmed (the peer's is not)", stemmed, "fit", 20, 2000, 20_000)),
		fitJob("# kB, words and word pairs", vsm.Options{WordGrams: vsm.Range{Min: 1, Max: 2}}, "fit_pairs", 500, 5000),
		fitJob("# kB, character 4-grams", vsm.Options{CharGrams: vsm.Range{Min: 4, Max: 4}}, "fit_characters", 500, 5000),
		matrixJob("vsm.Model.Transform", "# passages, stemmed (the peer's are not)", stemmed, sklearn("transform"),
			func(e *env, texts []string, model *vsm.Model, _ *vsm.Matrix) func() error {
				return func() error { return discard(model.Transform(e.ctx, texts)) }
			}),
		matrixJob("vsm.Model.Transform", "five words, model of # passages", stemmed, sklearn("transform_query"),
			func(e *env, _ []string, model *vsm.Model, _ *vsm.Matrix) func() error {
				e.shareLines("query.txt", []string{query})
				return func() error { return discard(model.Transform(e.ctx, []string{query})) }
			}),
		matrixJob("vsm.Model.Count, Weigh", "# passages, stemmed (the peer's are not)", stemmed, sklearn("transform"),
			func(e *env, texts []string, model *vsm.Model, _ *vsm.Matrix) func() error {
				return func() error { return discard(model.Weigh(e.ctx, must(model.Count(e.ctx, texts)))) }
			}),
		{name: "vsm.Tokens", input: "a text of # kB, stemmed", sizes: []int{20, 200},
			prepare: func(e *env, kB int) func() error {
				text := strings.Join(firstBytes(e.english(), 1000*kB), "\n")
				return func() error { return discard(vsm.Tokens(e.ctx, text, stemmed)) }
			}},
		matrixJob("vsm.Counts.Merge", "# passages", stemmed, nil,
			func(e *env, texts []string, _ *vsm.Model, _ *vsm.Matrix) func() error {
				shard := must(vsm.NewCounts(stemmed))
				check(shard.Add(e.ctx, texts))
				return func() error { return must(vsm.NewCounts(stemmed)).Merge(e.ctx, shard) }
			}),
		matrixJob("vsm.Counts.Save, LoadCounts", "# passages", stemmed, nil,
			func(e *env, texts []string, _ *vsm.Model, _ *vsm.Matrix) func() error {
				counts := must(vsm.NewCounts(stemmed))
				check(counts.Add(e.ctx, texts))
				return func() error { return discard(vsm.LoadCounts(bytes.NewReader(written(counts.Save)))) }
			}),
		matrixJob("vsm.FitTokens", "# passages, split at spaces", vsm.Options{}, sklearn("fit_tokens"),
			func(e *env, texts []string, _ *vsm.Model, _ *vsm.Matrix) func() error {
				docs := make([][]string, len(texts))
				for i, text := range texts {
					docs[i] = strings.Fields(text)
				}
				return func() error { _, _, err := vsm.FitTokens(e.ctx, docs, vsm.Options{}); return err }
			}),
		matrixJob("vsm.Model.Encode", "# passages", stemmed, nil,
			func(e *env, texts []string, model *vsm.Model, _ *vsm.Matrix) func() error {
				return func() error { return discard(model.Encode(e.ctx, texts)) }
			}),
		matrixJob("vsm.Matrix.TopTerms, Index.Explain", "one of # passages", stemmed, nil,
			func(_ *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
				index := vsm.NewIndex(docs)
				return func() error { docs.TopTerms(0, 10); return discard(index.Explain(docs, 0, 1, 10)) }
			}),
		withAssembly(matrixJob("vsm.Cosine", "all pairs of # passages", stemmed, sklearn("cosine"), cosine)),
		matrixJob("vsm.Index.Search", "1,000 passages among #, top 10", stemmed, sklearn("search"),
			search(func(p []string) []string { return p })),
		matrixJob("vsm.Index.Search", "1,000 eight-word queries among #, top 10", stemmed, sklearn("search"), search(eightWords)),
		matrixJob("vsm.Index.Search", "five words among #, top 10, with no index yet on either side", stemmed, sklearn("scan"),
			oneQuery(false)),
		matrixJob("vsm.Index.Search", "five words among #, top 10, with both indexes built", stemmed, sklearn("search"),
			oneQuery(true)),
		withAssembly(matrixJob("vsm.Index.Neighbors", "# passages, top 10", stemmed, sklearn("neighbors"), neighbors)),
		withAssembly(matrixJob("vsm.Index.Neighbors", "# passages with their stop words, top 10", vsm.Options{},
			sklearn("neighbors"), neighbors)),
		matrixJob("vsm.Model.Save, LoadModel", "model of # passages", vsm.Options{},
			[]peer{{name: "pickle", function: "vsm_peers.store_model"}},
			func(_ *env, _ []string, model *vsm.Model, _ *vsm.Matrix) func() error {
				return func() error { return discard(vsm.LoadModel(bytes.NewReader(written(model.Save)))) }
			}),
		matrixJob("vsm.Matrix.Save, LoadMatrix", "# passages", stemmed,
			[]peer{{name: "SciPy's npz", function: "vsm_peers.store_matrix"}},
			func(_ *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
				return func() error { return discard(vsm.LoadMatrix(bytes.NewReader(written(docs.Save)))) }
			}),
		matrixJob("vsm.Matrix.WriteMatrixMarket", "# passages", stemmed,
			[]peer{{name: "SciPy", function: "vsm_peers.write_market"}},
			func(_ *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
				var file bytes.Buffer
				return func() error { file.Reset(); return docs.WriteMatrixMarket(&file) }
			}),
		matrixJob("vsm.ReadMatrixMarket", "# passages", stemmed,
			[]peer{{name: "SciPy", function: "vsm_peers.read_market"}},
			func(_ *env, _ []string, _ *vsm.Model, docs *vsm.Matrix) func() error {
				file := written(docs.WriteMatrixMarket)
				return func() error { return discard(vsm.ReadMatrixMarket(bytes.NewReader(file), nil)) }
			}),
		{name: "vsm.Counts.AddSeq, Fit, Search", input: "# documents of 100 words from a file, stemmed", sizes: []int{100_000, 1_000_000},
			prepare: func(e *env, n int) func() error {
				path := e.shareZipf(n)
				return func() error {
					counts := must(vsm.NewCounts(stemmed))
					file := must(os.Open(path))
					defer file.Close()
					lines := bufio.NewScanner(bufio.NewReaderSize(file, 64<<10))
					added := counts.AddSeq(e.ctx, func(yield func(string) bool) {
						for lines.Scan() {
							if !yield(lines.Text()) {
								return
							}
						}
					})
					_, docs, err := counts.Fit(e.ctx)
					if err := cmp.Or(added, lines.Err(), err); err != nil {
						return err
					}
					return discard(vsm.NewIndex(docs).Search(e.ctx, docs.Select([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}), 10))
				}
			}},
		{name: "examples/search", input: "# documents of 100 words, stemmed", sizes: []int{100_000, 1_000_000},
			prepare: func(e *env, n int) func() error {
				return e.program("search", "-lang", "en", e.shareZipf(n), "bebe kato zuzu")
			}},
		{name: "examples/search", input: "# kB of English, stemmed (the peer's is not)", sizes: []int{2000, 20_000},
			peers: sklearn("search_file"),
			prepare: func(e *env, kB int) func() error {
				e.shareLines("query.txt", []string{query})
				return e.program("search", "-lang", "en", e.shareLines("texts.txt", firstBytes(e.english(), 1000*kB)), query)
			}},
	}
}
