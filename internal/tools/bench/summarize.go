package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/corpus/summaries"
	"github.com/lexspace/lexspace/summarize"
)

func sumy(function string, maxSize int) []peer {
	return []peer{{name: "sumy " + function, function: "summarize_peers." + function, maxSize: maxSize}}
}

func summarizeJobs() []job {
	const articles, book = "# news articles", "a text of # words"
	const questioned = articles + ", each with a query"
	bm25 := []peer{{name: "sumy's splitter and bm25s", function: "summarize_peers.bm25"}}
	var jobs []job
	// Where sumy has no such method, the peer is its fastest that reads the text.
	methods := []struct {
		method summarize.Method
		sumy   string
	}{
		{summarize.Coverage, "luhn"}, {summarize.ERBS, "luhn"}, {summarize.Luhn, "luhn"},
		{summarize.LSA, "lsa"}, {summarize.HITS, "textrank"}, {summarize.LexRank, "lexrank"},
		{summarize.TextRank, "textrank"}, {summarize.Random, "random"},
	}
	for _, m := range methods {
		opts := summarize.Options{Scorer: m.method, Language: "en"}
		jobs = append(jobs, job{
			name: "summarize.TextAll, " + m.method.String(), input: articles, sizes: []int{29, 290},
			peers: sumy(m.sumy, 0), assembly: m.method == summarize.Coverage,
			prepare: func(e *env, size int) func() error {
				texts := e.articles(size)
				return func() error { return discard(summarize.TextAll(e.ctx, texts, opts)) }
			},
		})
		if m.method == summarize.Random {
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
			name: "summarize.Fit, " + learner.String(), input: articles, sizes: []int{68, 680},
			prepare: func(e *env, size int) func() error {
				samples, opts := e.samples("cnn", "train")[:size], summarize.FitOptions{Learner: learner}
				return func() error { return discard(summarize.Fit(e.ctx, samples, opts)) }
			},
		})
	}
	return append(jobs, job{
		name: "summarize.Text", input: "# news article, language detected", sizes: []int{1}, peers: sumy("luhn", 0),
		prepare: func(e *env, size int) func() error {
			text := e.articles(size)[0]
			return func() error { return discard(summarize.Text(e.ctx, text, summarize.Options{})) }
		},
	}, job{
		name: "summarize.Together", input: articles, sizes: []int{29, 290},
		prepare: func(e *env, size int) func() error {
			texts := e.articles(size)
			return func() error { return discard(summarize.Together(e.ctx, texts, summarize.Options{Words: 250})) }
		},
	}, job{
		name: "summarize.Split", input: book, sizes: []int{20_000, 200_000}, peers: sumy("split", 0),
		prepare: func(e *env, size int) func() error {
			text := e.longText(size)
			return func() error { return discard(summarize.Split(e.ctx, text, "en")) }
		},
	}, job{
		name: "summarize.NewDocument and Features", input: book, sizes: []int{20_000, 200_000},
		prepare: func(e *env, size int) func() error {
			text := e.longText(size)
			return func() error { return discard(must(summarize.NewDocument(e.ctx, text, "en")).Features(e.ctx)) }
		},
	}, job{
		name: "summarize.Model.Save, LoadModel", input: "a coverage model of # articles", sizes: []int{68},
		prepare: func(e *env, size int) func() error {
			model := must(summarize.Fit(e.ctx, e.samples("cnn", "train")[:size], summarize.FitOptions{}))
			return func() error { return discard(summarize.LoadModel(bytes.NewReader(written(model.Save)))) }
		},
	}, job{
		name: "summarize.QuerySeq, 200 bytes each", input: questioned, sizes: []int{98, 980},
		peers: bm25, oneCore: true,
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
	}, job{
		name: "examples/summarize, with queries", input: questioned, sizes: []int{98, 980},
		peers: bm25, oneCore: true,
		prepare: func(e *env, size int) func() error {
			_, file := e.questioned(size)
			return e.program("summarize", "-jsonl", "-json", "-bytes", "200", file)
		},
	}, job{
		name: "examples/summarize, erbs", input: articles + " as JSON lines", sizes: []int{98, 980},
		peers: sumy("luhn", 0),
		prepare: func(e *env, size int) func() error {
			return e.program("summarize", "-method", "erbs", "-jsonl", "-json", e.shareTexts(e.articles(size)))
		},
	}, job{
		name: "examples/summarize", input: articles + " as JSON lines", sizes: []int{98, 980}, peers: sumy("luhn", 0),
		headline: 980,
		prepare: func(e *env, size int) func() error {
			return e.program("summarize", "-jsonl", "-json", e.shareTexts(e.articles(size)))
		},
	}, job{
		name: "examples/evaluate", input: "# news articles to train on and 298 to test", sizes: []int{689},
		prepare: func(e *env, _ int) func() error {
			return e.program("evaluate", "-words", "35", e.data("data/summaries/cnn"))
		},
	})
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
	var lines bytes.Buffer
	for _, r := range requests {
		check(json.NewEncoder(&lines).Encode(r))
	}
	return e.share("texts.jsonl", lines.Bytes())
}
