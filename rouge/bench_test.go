package rouge

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/corpus"
	"github.com/lexspace/lexspace/internal/testkit"
)

// realPairs sets passages of 45 words against the summaries of their articles, a
// sentence a line, in random order.
func realPairs(b *testing.B, name string) []Pair {
	type article struct {
		Text       string
		References []string
	}
	var pairs []Pair
	for _, file := range []string{"train", "test"} {
		articles, err := corpus.JSONLines[article](testkit.Data(b, "data/summaries/"+name+"/"+file+".jsonl.gz"))
		testkit.OK(b, err)
		for _, a := range articles {
			for words := strings.Fields(a.Text); len(words) >= 45; words = words[45:] {
				pairs = append(pairs, Pair{strings.ReplaceAll(strings.Join(words[:45], " "), ". ", ".\n"), a.References[:1]})
			}
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	for i, p := range pairs { // In memory in this order, as if read from a file.
		pairs[i] = Pair{strings.Clone(p.Candidate), []string{strings.Clone(p.References[0])}}
	}
	return pairs
}

func BenchmarkScore(b *testing.B) {
	for _, c := range []struct {
		name, corpus string
		opts         Options
	}{
		{"plain", "cnn", Options{}},
		{"stem", "cnn", Options{Stem: true}},
		{"perl", "cnn", Options{Mode: Perl, Stem: true}},
		{"french", "orangesum", Options{Language: "fr", Stem: true}},
		{"lsum", "cnn", Options{Metrics: []Metric{Lsum()}}},
		{"n3", "cnn", Options{Metrics: []Metric{N(3)}}},
		{"su4", "cnn", Options{Metrics: []Metric{SU(4)}}},
		{"w", "cnn", Options{Metrics: []Metric{W(1.2)}}},
		{"perl-w", "cnn", Options{Mode: Perl, Metrics: []Metric{W(1.2)}}},
	} {
		b.Run(c.name, func(b *testing.B) {
			s, pairs := mustNew(b, c.opts), realPairs(b, c.corpus)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				p := &pairs[i%len(pairs)]
				s.Score(p.Candidate, p.References...)
			}
		})
	}
}

func BenchmarkScoreAll(b *testing.B) {
	s, pairs := mustNew(b, Options{}), realPairs(b, "cnn")
	b.ReportAllocs()
	for b.Loop() {
		_, err := s.ScoreAll(b.Context(), pairs)
		testkit.OK(b, err)
	}
}
