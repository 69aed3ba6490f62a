package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lexspace/lexspace/internal/corpus"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/vsm"
)

// retrievalTexts returns the documents or the queries of judged collections.
func (e *env) retrievalTexts(part string, names ...string) (texts []string) {
	for _, name := range names {
		path := e.data("data/retrieval/" + name + "/" + part + ".jsonl.gz")
		for _, item := range must(corpus.JSONLines[struct{ Title, Text string }](path)) {
			if words := strings.Fields(item.Title + " " + item.Text); len(words) > 0 {
				texts = append(texts, strings.Join(words, " "))
			}
		}
	}
	return texts
}

// spliced returns n documents, each two runs of 30 to 70 consecutive words of real
// English. No two are alike, but their vocabulary does not grow with n.
func (e *env) spliced(n int) []string {
	words := strings.Fields(strings.Join(slices.Concat(
		e.retrievalTexts("corpus", "cranfield", "cisi", "npl", "scifact", "xquad-en"),
		e.lines("data/parallel/europarl/en.txt.gz"), e.lines("data/parallel/debian-descriptions/en.txt.gz"),
	), " "))
	random, texts := rand.New(rand.NewPCG(3, 3)), make([]string, n)
	const shortest, longest = 30, 70
	run := func(start int) []string {
		start = min(max(start, 0), len(words)-longest)
		return words[start:][:shortest+random.IntN(longest-shortest+1)]
	}
	for i := range texts {
		const nearby = 200_000 // words, so that both runs are mostly on one subject
		start := random.IntN(len(words))
		texts[i] = strings.Join(slices.Concat(run(start), run(start-nearby+random.IntN(2*nearby))), " ")
	}
	return texts
}

// growing returns n documents whose vocabulary grows: see [env.shareZipf].
func (e *env) growing(n int) []string { return must(corpus.Lines(e.shareZipf(n))) }

const queryCount = 500

// realQueries returns different queries of about 4, 14 or 150 words: the starts of
// papers' titles, the collections' own questions, or abstracts.
func (e *env) realQueries(words int) []string {
	queries := e.retrievalTexts("corpus", "scifact", "cranfield", "cisi")
	if words == 14 {
		queries = e.retrievalTexts("queries", "cranfield", "scifact", "npl")
	}
	random := rand.New(rand.NewPCG(4, 4))
	random.Shuffle(len(queries), func(i, j int) { queries[i], queries[j] = queries[j], queries[i] })
	if words == 4 {
		return firstWords(queries[:queryCount], words)
	}
	return queries[:queryCount]
}

func firstWords(texts []string, n int) (starts []string) {
	for _, text := range texts {
		words := strings.Fields(text)
		starts = append(starts, strings.Join(words[:min(n, len(words))], " "))
	}
	return starts
}

// documents gives each text an ID, and one of a thousand tags.
func documents(texts []string) []vsm.Document {
	docs := make([]vsm.Document, len(texts))
	for i, text := range texts {
		docs[i] = vsm.Document{ID: strconv.Itoa(i), Text: text, Tags: []string{"tenant:" + strconv.Itoa(i%1000)}}
	}
	return docs
}

func (e *env) collection(opts vsm.Options, docs []vsm.Document) *vsm.Collection {
	c := must(vsm.NewCollection(opts))
	check(c.Put(e.ctx, docs...))
	return c
}

// shareCorpus gives the peers the texts, and our stop list.
func (e *env) shareCorpus(opts vsm.Options, texts []string) {
	var stop []string
	if !opts.KeepStopWords {
		stop = must(lang.Parse("en")).StopWords().Words()
	}
	e.shareLines("stop.txt", stop)
	e.shareLines("texts.txt", texts)
}

func engines(function string) []peer {
	return []peer{
		{name: "bm25s", function: "search_peers.bm25s_" + function},
		{name: "Lucene 8", function: "search_peers.lucene_" + function},
	}
}

var collectionSizes = []int{100_000, 1_000_000}

// searching is one way of timing queries.
type searching struct {
	words, k                             int
	stopWords, grows, filtered, replaced bool
}

func (s searching) job(note string) job {
	j := job{name: "vsm.Collection.Search", sizes: collectionSizes, oneCore: true, prepare: s.prepare}
	j.input = fmt.Sprintf("%d queries of %d words among #, top %d%s", queryCount, s.words, s.k, note)
	if !s.filtered && !s.replaced {
		j.peers = engines("search")
	}
	return j
}

func (s searching) prepare(e *env, n int) func() error {
	opts := vsm.Options{Language: "en", KeepStopWords: s.stopWords}
	var texts, queries []string
	if s.grows {
		texts = e.growing(n + queryCount)
		texts, queries = texts[:n], firstWords(texts[n:], s.words)
	} else {
		texts, queries = e.spliced(n), e.realQueries(s.words)
	}
	e.shareCorpus(opts, texts)
	e.shareLines("queries.txt", queries)
	e.share("k.txt", []byte(strconv.Itoa(s.k)))
	docs := documents(texts)
	c := e.collection(opts, docs)
	if s.replaced {
		for _, i := range rand.New(rand.NewPCG(5, 5)).Perm(n)[:n/3] {
			check(c.Put(e.ctx, docs[i]))
		}
	}
	return func() error {
		for i, text := range queries {
			q := vsm.Query{Text: text}
			if s.filtered {
				q.Tags = docs[i].Tags
			}
			must(c.Search(e.ctx, q, s.k))
		}
		return nil
	}
}

func collectionJob(name, input string, peers []peer, prepare func(*env, []vsm.Document) func() error) job {
	return job{name: name, input: input, sizes: collectionSizes, oneCore: true, peers: peers,
		prepare: func(e *env, n int) func() error {
			texts := e.spliced(n)
			e.shareCorpus(stemmed, texts)
			return prepare(e, documents(texts))
		}}
}

func searchJobs() []job {
	medium := withAssembly(searching{words: 14, k: 10}.job(""))
	medium.headline = 100_000
	return []job{
		searching{words: 4, k: 10}.job(""), medium, searching{words: 150, k: 10}.job(""),
		searching{words: 14, k: 100}.job(""),
		searching{words: 14, k: 10, stopWords: true}.job(", stop words kept"),
		searching{words: 14, k: 10, grows: true}.job(", made-up words whose number grows"),
		searching{words: 14, k: 10, filtered: true}.job(", with a filter that keeps 0.1%"),
		searching{words: 14, k: 10, replaced: true}.job(", after a third are replaced"),
		leading(100_000, collectionJob("vsm.Collection.Put", "# documents of 100 words", engines("index"),
			func(e *env, docs []vsm.Document) func() error {
				return func() error { return must(vsm.NewCollection(stemmed)).Put(e.ctx, docs...) }
			})),
		collectionJob("vsm.Collection.Put, Delete", "20,000 single edits among #", nil,
			func(e *env, docs []vsm.Document) func() error {
				c, random := e.collection(stemmed, docs), rand.New(rand.NewPCG(6, 6))
				return func() error {
					for range 10_000 {
						doc := docs[random.IntN(len(docs))]
						c.Delete(doc.ID)
						check(c.Put(e.ctx, doc))
					}
					return nil
				}
			}),
		{name: "examples/search", input: "-queries, 500 of 14 words among #", sizes: []int{10_000, 100_000},
			peers: []peer{{name: "bm25s", function: "search_peers.bm25s_files"}},
			prepare: func(e *env, n int) func() error {
				e.shareCorpus(stemmed, e.spliced(n))
				queries, texts := e.shareLines("queries.txt", e.realQueries(14)), filepath.Join(e.dir, "texts.txt")
				return e.program("search", "-json", "-lang", "en", "-queries", queries, texts)
			}},
		collectionJob("vsm.Collection.IDs, Explain", "the 0.1% of # with a tag", nil,
			func(e *env, docs []vsm.Document) func() error {
				c, q := e.collection(stemmed, docs), vsm.Query{Text: e.realQueries(14)[0]}
				return func() error {
					for _, id := range c.IDs(docs[0].Tags...) {
						must(c.Explain(e.ctx, q, id))
					}
					return nil
				}
			}),
		collectionJob("vsm.Collection.Save", "# documents", nil, func(e *env, docs []vsm.Document) func() error {
			c := e.collection(stemmed, docs)
			file := bytes.NewBuffer(written(c.Save))
			return func() error { file.Reset(); return c.Save(file) }
		}),
		collectionJob("vsm.LoadCollection", "# documents", engines("load"),
			func(e *env, docs []vsm.Document) func() error {
				path := e.share("collection", written(e.collection(stemmed, docs).Save))
				return func() error {
					file := must(os.Open(path))
					defer file.Close()
					return discard(vsm.LoadCollection(file))
				}
			}),
	}
}
