package main

import (
	"bufio"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/corpus"
)

// english returns real English passages in a seeded order: debates, package
// descriptions, news and sections of papers. There are about 24 MB of them.
func (e *env) english() []string {
	passages := slices.Concat(e.lines("data/parallel/europarl/en.txt.gz"), e.lines("data/parallel/debian-descriptions/en.txt.gz"))
	for _, file := range []string{"cnn/train", "cnn/test", "scisumm/train", "scisumm/test"} {
		for _, article := range must(corpus.JSONLines[struct{ Text string }](e.data("data/summaries/" + file + ".jsonl.gz"))) {
			const sentencesEach = 8
			for sentences := range slices.Chunk(strings.SplitAfter(strings.Join(strings.Fields(article.Text), " "), ". "), sentencesEach) {
				passages = append(passages, strings.Join(sentences, ""))
			}
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(passages), func(i, j int) { passages[i], passages[j] = passages[j], passages[i] })
	return passages
}

// firstBytes returns the first passages, up to that many bytes.
func firstBytes(passages []string, bytes int) []string {
	for i, passage := range passages {
		if bytes -= len(passage); bytes < 0 {
			return passages[:i]
		}
	}
	panic("too little text")
}

// shareZipf writes n documents of 100 made-up words, one a line, to texts.txt,
// and returns the path. Word frequencies follow Zipf's law, with the steeper tail that real
// text has, so the vocabulary grows with about the 0.6th power of the text.
func (e *env) shareZipf(n int) string {
	path := filepath.Join(e.dir, "texts.txt")
	file := must(os.Create(path))
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(2, 2))
	const common, tailShare, tailExponent = 10_000, 0.12, 0.7
	for range n {
		var line []byte
		for range 100 {
			rank := math.Pow(common, random.Float64())
			if random.Float64() < tailShare {
				rank = min(1e12, common*math.Pow(1-random.Float64(), -1/tailExponent))
			}
			for r := uint64(rank); r > 0; r /= 90 {
				line = append(line, "bcdfghjklmnprstvwz"[r%90/5], "aeiou"[r%5])
			}
			line = append(line, ' ')
		}
		must(out.Write(append(line, '\n')))
	}
	check(out.Flush())
	check(file.Close())
	return path
}
