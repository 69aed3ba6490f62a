package main

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/rouge"
)

const rougePairs = "# pairs of about 500 bytes"

func rougeScore(function string, maxSize int) []peer {
	return []peer{{name: "rouge-score", function: "rouge_peers." + function, maxSize: maxSize}}
}

func rougeJobs() []job {
	only := func(metrics ...rouge.Metric) rouge.Options { return rouge.Options{Metrics: metrics} }
	perl := rouge.Options{Mode: rouge.Perl, Stem: true, Metrics: []rouge.Metric{rouge.N(1), rouge.N(2), rouge.L(), rouge.W(1.2), rouge.SU(4)}}
	jobs := []job{
		scoreAllJob("1/2/L", "cnn", rouge.Options{}, rougeScore("plain", 0)),
		scoreAllJob("1/2/L, stemmed", "cnn", rouge.Options{Stem: true}, rougeScore("stemmed", 0)),
		scoreAllJob("Lsum", "cnn", only(rouge.Lsum()), rougeScore("lsum", 0)),
		scoreAllJob("3/4", "cnn", only(rouge.N(3), rouge.N(4)), rougeScore("three_four", 0)),
		scoreAllJob("1/2/L, French stems", "orangesum", rouge.Options{Stem: true, Language: "fr"}, nil),
		scoreAllJob("Perl 1/2/L/W/SU4, stemmed", "cnn", perl, nil),
		longPairJob("1/2/L", rouge.Options{}, rougeScore("plain", 1000), 1000, 10_000, 100_000),
		longPairJob("Lsum", only(rouge.Lsum()), rougeScore("lsum", 1000), 1000, 10_000, 100_000),
		longPairJob("W", only(rouge.W(1.2)), nil, 1000, 10_000),
		longPairJob("S*", only(rouge.S(rouge.AnyGap)), nil, 10_000, 100_000),
	}
	twoCores := jobs[0]
	twoCores.oneCore, twoCores.assembly = false, false
	jobs = append(jobs, twoCores)
	return slices.Concat(jobs, rougeCallJobs(), rougeStatisticsJobs(), []job{rougeProgramJob(true, 0), rougeProgramJob(false, 10_000)})
}

func scoreAllJob(metrics, corpus string, opts rouge.Options, peers []peer) job {
	return job{
		name: "rouge.ScoreAll, " + metrics, input: rougePairs, sizes: []int{1000, 10_000}, peers: peers, oneCore: true, assembly: peers != nil,
		prepare: func(e *env, size int) func() error {
			scorer, pairs := must(rouge.New(opts)), e.sharePairs(corpus, size)
			return func() error { return discard(scorer.ScoreAll(e.ctx, pairs)) }
		},
	}
}

func longPairJob(metrics string, opts rouge.Options, peers []peer, sizes ...int) job {
	return job{
		name: "rouge.Score, " + metrics, input: "two texts of # words", sizes: sizes, peers: peers,
		prepare: func(e *env, size int) func() error {
			words := strings.Fields(strings.Join(e.lines("data/parallel/europarl/en.txt.gz"), " "))
			candidate, reference := sentenceLines(words[:size]), sentenceLines(words[size:2*size])
			e.share("pairs.json", must(json.Marshal([]rouge.Pair{{Candidate: candidate, References: []string{reference}}})))
			scorer := must(rouge.New(opts))
			return func() error { scorer.Score(candidate, reference); return nil }
		},
	}
}

// rougeCallJobs times the other ways in. Each prepares the work for some pairs.
func rougeCallJobs() []job {
	call := func(name, input string, peers []peer, prepare func(*env, *rouge.Scorer, []rouge.Pair) func() error, sizes ...int) job {
		return job{name: name, input: input, sizes: sizes, peers: peers, prepare: func(e *env, size int) func() error {
			return prepare(e, must(rouge.New(rouge.Options{})), e.sharePairs("cnn", size))
		}}
	}
	return []job{
		call("rouge.Score, 1/2/L", "# pair of about 500 bytes", rougeScore("plain", 0), func(_ *env, s *rouge.Scorer, pairs []rouge.Pair) func() error {
			return func() error { s.Score(pairs[0].Candidate, pairs[0].References...); return nil }
		}, 1),
		call("rouge.References.Score", "# candidates, one reference", rougeScore("one_reference", 0), func(_ *env, s *rouge.Scorer, pairs []rouge.Pair) func() error {
			return func() error {
				references := s.Prepare(pairs[0].References...)
				for _, p := range pairs {
					references.Score(p.Candidate)
				}
				return nil
			}
		}, 100, 1000),
		call("rouge.ScoreTokens", rougePairs, rougeScore("tokens", 0), func(_ *env, s *rouge.Scorer, pairs []rouge.Pair) func() error {
			tokens := make([][2][]string, len(pairs))
			for i, p := range pairs {
				tokens[i] = [2][]string{strings.Fields(p.Candidate), strings.Fields(p.References[0])}
			}
			return func() error {
				for _, t := range tokens {
					s.ScoreTokens(t[0], t[1])
				}
				return nil
			}
		}, 100, 1000),
		call("rouge.ScoreSeq and MeanSeq", rougePairs, rougeScore("plain", 1000), func(e *env, s *rouge.Scorer, pairs []rouge.Pair) func() error {
			return func() error { return discard(s.MeanSeq(s.ScoreSeq(e.ctx, slices.Values(pairs)))) }
		}, 1000, 10_000),
	}
}

func rougeStatisticsJobs() []job {
	statistic := func(name string, p peer, work func(e *env, s *rouge.Scorer, a, b []rouge.Scores) error) job {
		return job{
			name: name, input: "# pairs, 3 metrics, 1,000 resamples", sizes: []int{1000, 10_000}, peers: []peer{p},
			prepare: func(e *env, size int) func() error {
				scorer := must(rouge.New(rouge.Options{}))
				scores := must(scorer.ScoreAll(e.ctx, e.sharePairs("cnn", 2*size)))
				e.share("scores.json", must(json.Marshal(scores)))
				return func() error { return work(e, scorer, scores[:size], scores[size:]) }
			},
		}
	}
	return []job{
		statistic("rouge.Bootstrap", rougeScore("bootstrap", 0)[0], func(e *env, s *rouge.Scorer, a, _ []rouge.Scores) error {
			return discard(s.Bootstrap(e.ctx, a, rouge.BootstrapOptions{}))
		}),
		statistic("rouge.Compare", peer{name: "SciPy", function: "rouge_peers.compare"}, func(e *env, s *rouge.Scorer, a, b []rouge.Scores) error {
			return discard(s.Compare(e.ctx, a, b, rouge.BootstrapOptions{}))
		}),
	}
}

func rougeProgramJob(oneCore bool, maxPeerSize int) job {
	return job{
		name: "examples/rouge", input: rougePairs, sizes: []int{10_000, 100_000}, peers: rougeScore("plain", maxPeerSize), oneCore: oneCore,
		prepare: func(e *env, size int) func() error {
			candidates, references := make([]string, size), make([]string, size)
			for i, p := range e.sharePairs("cnn", size) {
				candidates[i], references[i] = strings.ReplaceAll(p.Candidate, "\n", " "), strings.ReplaceAll(p.References[0], "\n", " ")
			}
			return e.program("rouge", e.shareLines("candidates.txt", candidates), e.shareLines("references.txt", references))
		},
	}
}

// sharePairs sets random passages of 50 words against the summaries of their
// articles.
func (e *env) sharePairs(corpus string, n int) []rouge.Pair {
	const passage = 50
	var articles, summaries [][]string
	for _, s := range append(e.samples(corpus, "train"), e.samples(corpus, "test")...) {
		if words := strings.Fields(s.Text); len(words) > passage {
			articles, summaries = append(articles, words), append(summaries, s.References)
		}
	}
	random, pairs := rand.New(rand.NewPCG(1, 1)), make([]rouge.Pair, n)
	for i := range pairs {
		a := random.IntN(len(articles))
		words := articles[a][random.IntN(len(articles[a])-passage):][:passage]
		pairs[i] = rouge.Pair{Candidate: sentenceLines(words), References: []string{strings.Clone(summaries[a][0])}}
	}
	e.share("pairs.json", must(json.Marshal(pairs)))
	return pairs
}

func sentenceLines(words []string) string {
	return strings.ReplaceAll(strings.Join(words, " "), ". ", ".\n")
}
