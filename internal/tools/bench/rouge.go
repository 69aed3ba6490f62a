package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/rouge"
)

const (
	rougePairs = "# pairs of three-sentence passages"
	shortPairs = "# pairs of single sentences"
)

// rougeRust does only ROUGE-1, -2 and -L, without stems.
func rougeRust(function string) peer {
	return peer{name: "rouge-rust", function: "rouge_peers." + function}
}

func rougeScore(function string, maxSize int) []peer {
	return []peer{{name: "rouge-score", function: "rouge_peers." + function, maxSize: maxSize}}
}

func rougeJobs() []job {
	only := func(metrics ...rouge.Metric) rouge.Options { return rouge.Options{Metrics: metrics} }
	perl := only(rouge.N(1), rouge.N(2), rouge.L(), rouge.W(1.2), rouge.SU(4))
	perl.Mode, perl.Stem = rouge.Perl, true
	lsumByLines := rouge.Options{Metrics: []rouge.Metric{rouge.Lsum()}, Split: rouge.SplitLines}
	longRust := rougeRust("rust")
	longRust.maxSize = 10_000
	usual := append(rougeScore("plain", 1000), rougeRust("rust"))
	twoCores := scoreAllJob("1/2/L", 3, rouge.Options{}, usual)
	twoCores.oneCore, twoCores.assembly = false, false
	return slices.Concat([]job{
		scoreAllJob("1/2/L", 1, rouge.Options{}, usual),
		scoreAllJob("1/2/L", 3, rouge.Options{}, usual),
		twoCores,
		scoreAllJob("1/2/L, stemmed", 3, rouge.Options{Stem: true}, rougeScore("stemmed", 0)),
		scoreAllJob("Lsum, by lines", 3, lsumByLines, rougeScore("lsum", 0)),
		scoreAllJob("Lsum, splitting prose", 3, only(rouge.Lsum()), rougeScore("lsum", 0)),
		scoreAllJob("3/4", 3, only(rouge.N(3), rouge.N(4)), rougeScore("three_four", 0)),
		scoreAllJob("Perl 1/2/L/W/SU4, stemmed", 3, perl, nil),
		longPairJob("1/2/L", rouge.Options{}, append(rougeScore("plain", 1000), longRust), 1000, 10_000, 100_000),
		longPairJob("Lsum", lsumByLines, rougeScore("lsum", 1000), 1000, 10_000, 100_000),
		longPairJob("W", only(rouge.W(1.2)), nil, 1000, 10_000),
		longPairJob("S*", only(rouge.S(rouge.AnyGap)), nil, 10_000, 100_000),
	}, rougeCallJobs(), rougeStatisticsJobs(), rougeProgramJobs())
}

func pairsOf(sentences int) string {
	if sentences == 1 {
		return shortPairs
	}
	return rougePairs
}

// scoreAllJob makes a new scorer each time, so that no call finds its words known.
func scoreAllJob(metrics string, sentences int, opts rouge.Options, peers []peer) job {
	return job{
		name: "rouge.ScoreAll, " + metrics, input: pairsOf(sentences), sizes: []int{1000, 10_000},
		peers: peers, oneCore: true, assembly: peers != nil,
		prepare: func(e *env, size int) func() error {
			pairs := e.sharePairs(sentences, size)
			return func() error { return discard(must(rouge.New(opts)).ScoreAll(e.ctx, pairs)) }
		},
	}
}

func longPairJob(metrics string, opts rouge.Options, peers []peer, sizes ...int) job {
	return job{
		name: "rouge.Score, " + metrics, input: "two texts of # words", sizes: sizes, peers: peers,
		prepare: func(e *env, size int) func() error {
			words := strings.Fields(strings.Join(e.lines("data/parallel/europarl/en.txt.gz"), " "))
			candidate, reference := sentenceLines(words[:size]), sentenceLines(words[size:2*size])
			e.sharePairFiles([]rouge.Pair{{Candidate: candidate, References: []string{reference}}})
			scorer := must(rouge.New(opts))
			return func() error { scorer.Score(candidate, reference); return nil }
		},
	}
}

// rougeCallJobs times the other ways in, each with a new scorer.
func rougeCallJobs() []job {
	type work func(*env, *rouge.Scorer, []rouge.Pair) error
	call := func(name, input string, peers []peer, work work, sizes ...int) job {
		return job{
			name: name, input: input, sizes: sizes, peers: peers, oneCore: true,
			prepare: func(e *env, size int) func() error {
				pairs := e.sharePairs(3, size)
				return func() error { return work(e, must(rouge.New(rouge.Options{})), pairs) }
			},
		}
	}
	oneByOne := func(_ *env, s *rouge.Scorer, pairs []rouge.Pair) error {
		for _, p := range pairs {
			s.Score(p.Candidate, p.References...)
		}
		return nil
	}
	prepared := func(_ *env, s *rouge.Scorer, pairs []rouge.Pair) error {
		references := s.Prepare(pairs[0].References...)
		for _, p := range pairs {
			references.Score(p.Candidate)
		}
		return nil
	}
	tokens := func(_ *env, s *rouge.Scorer, pairs []rouge.Pair) error {
		for _, p := range pairs {
			s.ScoreTokens(strings.Fields(p.Candidate), strings.Fields(p.References[0]))
		}
		return nil
	}
	stream := func(e *env, s *rouge.Scorer, pairs []rouge.Pair) error {
		return discard(s.MeanSeq(s.ScoreSeq(e.ctx, slices.Values(pairs))))
	}
	words := func(_ *env, s *rouge.Scorer, pairs []rouge.Pair) error {
		for _, p := range pairs {
			s.Tokens(p.Candidate)
		}
		return nil
	}
	usual := append(rougeScore("plain", 1000), rougeRust("rust"))
	oneReference := append(rougeScore("one_reference", 0), rougeRust("rust_one_reference"))
	return []job{
		call("rouge.Score, 1/2/L", rougePairs, usual, oneByOne, 100, 1000),
		call("rouge.References.Score", "# candidates, one reference", oneReference, prepared, 100, 1000),
		call("rouge.ScoreTokens", rougePairs+", cut at spaces", rougeScore("tokens", 0), tokens, 100, 1000),
		call("rouge.Tokens", "# three-sentence passages", rougeScore("words", 0), words, 1000, 10_000),
		call("rouge.ScoreSeq and MeanSeq", rougePairs, usual, stream, 1000, 10_000),
	}
}

func rougeStatisticsJobs() []job {
	statistic := func(name string, p peer, work func(e *env, s *rouge.Scorer, a, b []rouge.Scores) error) job {
		return job{
			name: name, input: "# pairs, 3 metrics, 1,000 resamples", sizes: []int{1000, 10_000}, peers: []peer{p},
			prepare: func(e *env, size int) func() error {
				scorer := must(rouge.New(rouge.Options{}))
				scores := must(scorer.ScoreAll(e.ctx, e.sharePairs(1, 2*size)))
				e.share("scores.json", must(json.Marshal(scores)))
				return func() error { return work(e, scorer, scores[:size], scores[size:]) }
			},
		}
	}
	bootstrap := func(e *env, s *rouge.Scorer, a, _ []rouge.Scores) error {
		return discard(s.Bootstrap(e.ctx, a, rouge.BootstrapOptions{}))
	}
	compare := func(e *env, s *rouge.Scorer, a, b []rouge.Scores) error {
		return discard(s.Compare(e.ctx, a, b, rouge.BootstrapOptions{}))
	}
	return []job{
		statistic("rouge.Bootstrap", rougeScore("bootstrap", 0)[0], bootstrap),
		statistic("rouge.Compare", peer{name: "SciPy", function: "rouge_peers.compare"}, compare),
	}
}

func rougeProgramJobs() []job {
	fromLines := func(sentences int, oneCore bool) job {
		return job{
			name: "examples/rouge", input: pairsOf(sentences), sizes: []int{1100, 11_000}, oneCore: oneCore,
			peers: append(rougeScore("plain", 1100), rougeRust("rust_program")),
			prepare: func(e *env, size int) func() error {
				e.sharePairs(sentences, size)
				return e.program("rouge", e.pairFiles()...)
			},
		}
	}
	fromRecords := func(name string, write func(io.Writer, rouge.Pair) error) job {
		return job{
			name: "examples/rouge, " + name, input: rougePairs, sizes: []int{1100, 11_000},
			peers: rougeScore("plain", 1100),
			prepare: func(e *env, size int) func() error {
				var file bytes.Buffer
				// In a table, this first pair is the header.
				for _, p := range append([]rouge.Pair{{Candidate: "candidate", References: []string{"references"}}},
					e.sharePairs(3, size)...) {
					check(write(&file, p))
				}
				return e.program("rouge", name, e.share("records", file.Bytes()))
			},
		}
	}
	withFlag := func(flag string, peers []peer) job {
		return job{
			name: "examples/rouge, " + flag, input: rougePairs, sizes: []int{1100, 11_000}, peers: peers,
			prepare: func(e *env, size int) func() error {
				e.sharePairs(3, size)
				args := append([]string{flag}, e.pairFiles()...)
				if flag == "-against" { // The other system is perfect.
					args = slices.Insert(args, 1, e.pairFiles()[1])
				}
				return e.program("rouge", args...)
			},
		}
	}
	headline := fromLines(1, true)
	headline.headline = 11_000
	return []job{
		headline, fromLines(1, false), fromLines(3, true), fromLines(3, false),
		withFlag("-each", rougeScore("plain", 1100)),
		withFlag("-interval", rougeScore("interval", 1100)),
		withFlag("-against", nil),
		fromRecords("-jsonl", func(w io.Writer, p rouge.Pair) error { return json.NewEncoder(w).Encode(p) }),
		fromRecords("-csv", func(w io.Writer, p rouge.Pair) error {
			return csv.NewWriter(w).WriteAll([][]string{{p.Candidate, p.References[0]}})
		}),
	}
}

// sharePairs sets passages of so many sentences, one a line, against those that
// follow them in English debates, news and papers. No sentence is used twice.
func (e *env) sharePairs(sentences, n int) []rouge.Pair {
	const shortest = 30 // bytes; a shorter piece is most often part of a citation
	var pairs []rouge.Pair
	used := map[string]bool{}
	for _, passage := range e.english() {
		var fresh []string
		for sentence := range strings.SplitAfterSeq(passage, ". ") {
			sentence = strings.TrimSpace(sentence)
			if len(sentence) >= shortest && !used[sentence] {
				fresh, used[sentence] = append(fresh, sentence), true
			}
		}
		for ; len(fresh) >= 2*sentences; fresh = fresh[2*sentences:] {
			lines := func(from int) string { return strings.Clone(strings.Join(fresh[from:from+sentences], "\n")) }
			pairs = append(pairs, rouge.Pair{Candidate: lines(0), References: []string{lines(sentences)}})
		}
		if len(pairs) >= n {
			e.sharePairFiles(pairs[:n])
			return pairs[:n]
		}
	}
	panic("too little text")
}

func (e *env) pairFiles() []string {
	return []string{filepath.Join(e.dir, "candidates.txt"), filepath.Join(e.dir, "references.txt")}
}

// sharePairFiles writes the pairs as JSON, and as two files with a text a line.
func (e *env) sharePairFiles(pairs []rouge.Pair) {
	var candidates, references []string
	for _, p := range pairs {
		candidates = append(candidates, strings.ReplaceAll(p.Candidate, "\n", " "))
		references = append(references, strings.ReplaceAll(p.References[0], "\n", " "))
	}
	e.shareLines("candidates.txt", candidates)
	e.shareLines("references.txt", references)
	e.share("pairs.json", must(json.Marshal(pairs)))
}

func sentenceLines(words []string) string {
	return strings.ReplaceAll(strings.Join(words, " "), ". ", ".\n")
}
