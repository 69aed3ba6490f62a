package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/corpus/summaries"
	"github.com/lexspace/lexspace/summarize"
)

func sumy(function string, maxSize int) []peer {
	return []peer{{name: "sumy " + function, function: "summarize_peers." + function, maxSize: maxSize}}
}

const (
	newsArticles = "# news articles"
	questioned   = newsArticles + ", each with a query"
	book         = "a text of # words"
)

func bm25Peer() []peer {
	return []peer{{name: "sumy's splitter and bm25s", function: "summarize_peers.bm25"}}
}

func summarizeJobs() []job {
	return slices.Concat(summarizerJobs(), summarizeCallJobs(), documentJobs(), summarizeProgramJobs())
}

// summarizerJobs times each method and each learner.
func summarizerJobs() (jobs []job) {
	// Where sumy has no such method, the peer is its fastest that reads the text.
	methods := []struct {
		method summarize.Method
		sumy   string
	}{
		{summarize.Coverage, "luhn"}, {summarize.ERBS, "luhn"}, {summarize.Luhn, "luhn"},
		{summarize.LSA, "lsa"}, {summarize.HITS, "textrank"}, {summarize.LexRank, "lexrank"},
		{summarize.TextRank, "textrank"}, {summarize.Random, "random"}, {summarize.Lead, "random"},
	}
	for _, m := range methods {
		opts := summarize.Options{Scorer: m.method, Language: "en"}
		jobs = append(jobs, job{
			name: "summarize.TextAll, " + m.method.String(), input: newsArticles, sizes: []int{29, 290},
			peers: sumy(m.sumy, 0), assembly: m.method == summarize.Coverage,
			prepare: func(e *env, size int) func() error {
				texts := e.articles(size)
				return func() error { return discard(summarize.TextAll(e.ctx, texts, opts)) }
			},
		})
		if m.sumy == "random" {
			continue
		}
		// The others of sumy compare all pairs of sentences, and take minutes.
		var peers []peer
		if m.sumy == "luhn" {
			peers = sumy(m.sumy, 20_000)
		}
		jobs = append(jobs, job{
			name: "summarize.Text, " + m.method.String(), input: book, sizes: []int{20_000, 200_000}, peers: peers,
			prepare: func(e *env, size int) func() error {
				text := e.longText(size)
				return func() error { return discard(summarize.Text(e.ctx, text, opts)) }
			},
		})
	}
	for _, learner := range []summarize.Learner{summarize.CoverageModel, summarize.Linear, summarize.ELM} {
		jobs = append(jobs, job{
			name: "summarize.Fit, " + learner.String(), input: newsArticles, sizes: []int{68, 680},
			prepare: func(e *env, size int) func() error {
				samples, opts := e.samples("cnn", "train")[:size], summarize.FitOptions{Learner: learner}
				return func() error { return discard(summarize.Fit(e.ctx, samples, opts)) }
			},
		})
	}
	return jobs
}

func summarizeCallJobs() []job {
	return []job{{
		name: "summarize.Text", input: "# news article, language detected", sizes: []int{1}, peers: sumy("luhn", 0),
		prepare: func(e *env, size int) func() error {
			text := e.articles(size)[0]
			return func() error { return discard(summarize.Text(e.ctx, text, summarize.Options{})) }
		},
	}, {
		name: "summarize.Together", input: newsArticles, sizes: []int{29, 290},
		prepare: func(e *env, size int) func() error {
			texts := e.articles(size)
			return func() error { return discard(summarize.Together(e.ctx, texts, summarize.Options{Words: 250})) }
		},
	}, {
		name: "summarize.Split", input: book, sizes: []int{20_000, 200_000}, peers: sumy("split", 0),
		prepare: func(e *env, size int) func() error {
			text := e.longText(size)
			return func() error { return discard(summarize.Split(e.ctx, text, "en")) }
		},
	}, {
		name: "summarize.NewDocument and Features", input: book, sizes: []int{20_000, 200_000},
		prepare: func(e *env, size int) func() error {
			text := e.longText(size)
			return func() error { return discard(must(summarize.NewDocument(e.ctx, text, "en")).Features(e.ctx)) }
		},
	}, {
		name: "summarize.Model.Save, LoadModel", input: "a coverage model of # articles", sizes: []int{68},
		prepare: func(e *env, size int) func() error {
			model := must(summarize.Fit(e.ctx, e.samples("cnn", "train")[:size], summarize.FitOptions{}))
			return func() error { return discard(summarize.LoadModel(bytes.NewReader(written(model.Save)))) }
		},
	}, {
		name: "summarize.QuerySeq, 200 bytes each", input: questioned, sizes: []int{98, 980},
		peers: bm25Peer(), oneCore: true,
		prepare: func(e *env, size int) func() error {
			requests, _ := e.questioned(size)
			all := func(yield func(text, query string) bool) {
				for i := 0; i < size && yield(requests[i].Text, requests[i].Query); {
					i++
				}
			}
			opts := summarize.Options{MaxCost: 200, Language: "en"}
			return func() (err error) {
				for _, failure := range summarize.QuerySeq(e.ctx, all, opts) {
					err = cmp.Or(err, failure)
				}
				return err
			}
		},
	}}
}

// documentJobs times what is done with a text once it is prepared.
func documentJobs() []job {
	call := func(name string, work func(*env, *summarize.Document) error) job {
		return job{
			name: "summarize.Document." + name, input: book, sizes: []int{20_000, 200_000},
			prepare: func(e *env, size int) func() error {
				d := must(summarize.NewDocument(e.ctx, e.longText(size), "en"))
				return func() error { return work(e, d) }
			},
		}
	}
	adaptive := summarize.Adaptive(func(ctx context.Context, d *summarize.Document, opts summarize.Options) (
		summarize.Rating, error,
	) {
		return d.Rate(ctx, opts)
	})
	by := func(scorer summarize.Scorer) func(*env, *summarize.Document) error {
		return func(e *env, d *summarize.Document) error {
			return discard(d.Summarize(e.ctx, summarize.Options{Scorer: scorer, Words: 250}))
		}
	}
	return []job{
		call("Summarize, adaptive", by(adaptive)),
		call("Summarize, oracle", by(summarize.Oracle("We present a new method, and show that it improves on the best."))),
		call("Matrix", func(_ *env, d *summarize.Document) error { return discard(d.Matrix()) }),
		{
			name: "summarize.FromSentences and Method.Score", input: book, sizes: []int{20_000, 200_000},
			prepare: func(e *env, size int) func() error {
				sentences := strings.SplitAfter(e.longText(size), ". ")
				return func() error {
					return discard(summarize.Coverage.Score(e.ctx, must(summarize.FromSentences(e.ctx, sentences, "en"))))
				}
			},
		},
	}
}

func summarizeProgramJobs() []job {
	return []job{{
		name: "examples/summarize, one file", input: book, sizes: []int{20_000, 200_000}, peers: sumy("luhn", 20_000),
		prepare: func(e *env, size int) func() error {
			return e.program("summarize", e.share("text.txt", []byte(e.longText(size))))
		},
	}, {
		name: "examples/summarize, with queries", input: questioned, sizes: []int{98, 980},
		peers: bm25Peer(), oneCore: true,
		prepare: func(e *env, size int) func() error {
			_, file := e.questioned(size)
			return e.program("summarize", "-jsonl", "-json", "-bytes", "200", file)
		},
	}, {
		name: "examples/summarize, erbs", input: newsArticles + " as JSON lines", sizes: []int{98, 980},
		peers: sumy("luhn", 0),
		prepare: func(e *env, size int) func() error {
			return e.program("summarize", "-method", "erbs", "-jsonl", "-json", e.shareTexts(e.articles(size)))
		},
	}, {
		name: "examples/summarize", input: newsArticles + " as JSON lines", sizes: []int{98, 980}, peers: sumy("luhn", 0),
		headline: 980,
		prepare: func(e *env, size int) func() error {
			return e.program("summarize", "-jsonl", "-json", e.shareTexts(e.articles(size)))
		},
	}, {
		name: "examples/evaluate", input: newsArticles + " to train on and 40% as many to test", sizes: []int{68, 680},
		prepare: func(e *env, size int) func() error {
			for part, n := range map[string]int{"train": size, "test": size * 2 / 5} {
				e.share("corpus/"+part+".jsonl", jsonLines(e.samples("cnn", part)[:n]))
			}
			return e.program("evaluate", "-words", "35", filepath.Join(e.dir, "corpus"))
		},
	}}
}

func (e *env) samples(corpus, part string) []summarize.Sample {
	return must(summaries.Read(e.data("data/summaries/"+corpus), part))
}

// articles returns and shares n articles, the test ones first.
func (e *env) articles(n int) []string {
	texts := summaries.Texts(slices.Concat(e.samples("cnn", "test"), e.samples("cnn", "train")))[:n]
	e.shareTexts(texts)
	return texts
}

// request is a line of the file that the program and the peers read.
type request struct {
	Text  string `json:"text"`
	Query string `json:"query,omitempty"`
}

// questioned returns n articles with the first highlight of each as its query,
// and the file that shares them.
func (e *env) questioned(n int) (requests []request, path string) {
	for _, s := range slices.Concat(e.samples("cnn", "test"), e.samples("cnn", "train"))[:n] {
		highlight, _, _ := strings.Cut(s.References[0], "\n")
		requests = append(requests, request{s.Text, highlight})
	}
	return requests, e.shareRequests(requests)
}

// longText returns and shares the first words of some scientific papers.
func (e *env) longText(words int) string {
	var text strings.Builder
	for _, paper := range e.samples("scisumm", "test") {
		for word := range strings.SplitAfterSeq(paper.Text+"\n\n", " ") {
			if words > 0 {
				text.WriteString(word)
				words -= len(strings.Fields(word))
			}
		}
	}
	e.shareTexts([]string{text.String()})
	return text.String()
}

func (e *env) shareTexts(texts []string) string {
	requests := make([]request, len(texts))
	for i, text := range texts {
		requests[i].Text = text
	}
	return e.shareRequests(requests)
}

func (e *env) shareRequests(requests []request) string {
	return e.share("texts.jsonl", jsonLines(requests))
}

func jsonLines[T any](values []T) []byte {
	var lines bytes.Buffer
	for _, v := range values {
		check(json.NewEncoder(&lines).Encode(v))
	}
	return lines.Bytes()
}
