package rouge

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

// numberedWords returns a text of n words, of which so many are distinct.
func numberedWords(n, distinct int) string {
	var text []byte
	for i := range int64(n) {
		text = append(strconv.AppendInt(text, i*i%1_000_000_007%int64(distinct), 36), ' ')
	}
	return string(text)
}

func TestLimits(t *testing.T) {
	ofPairs := func(m Metric, build func() []Pair) testkit.Job {
		return func(t *testing.T) func(context.Context) error {
			s, pairs := mustNew(t, Options{Metrics: []Metric{m}}), build()
			return func(ctx context.Context) error {
				_, err := s.ScoreAll(ctx, pairs)
				return err
			}
		}
	}
	longPair := func(words, distinct int) func() []Pair {
		return func() []Pair {
			text := numberedWords(words, distinct)
			return []Pair{{text, []string{text}}}
		}
	}
	for name, job := range map[string]testkit.Job{
		"ScoreAll of many pairs": ofPairs(N(1), func() []Pair {
			return slices.Repeat([]Pair{{"a", []string{"a"}}}, 2_500_000)
		}),
		"ScoreAll of many references": ofPairs(N(1), func() []Pair { return []Pair{{"a", make([]string, 3_000_000)}} }),
		"ScoreAll of new words":       ofPairs(N(1), longPair(1_000_000, 1e9)),
		"ScoreAll of n-grams":         ofPairs(N(3), longPair(2_000_000, 5000)),
		"ScoreAll of skip-bigrams":    ofPairs(S(0), longPair(5_000_000, 10)),
		"ScoreSeq": func(t *testing.T) func(context.Context) error {
			s := mustNew(t, Options{Metrics: []Metric{Lsum()}})
			pairs := []Pair{{strings.Repeat("a\n", 6_000_000), []string{"a"}}}
			return func(ctx context.Context) error {
				_, err := collectSeq(ctx, s, pairs)
				return err
			}
		},
		"ScoreSeq of a stream of prose": func(t *testing.T) func(context.Context) error {
			s := mustNew(t, Options{Metrics: []Metric{Lsum()}})
			pairs := func(yield func(Pair) bool) {
				for range 8 {
					if !yield(Pair{strings.Repeat("Some rather long words are here. ", 300_000), []string{"a"}}) {
						return
					}
				}
			}
			return func(ctx context.Context) error {
				_, err := s.MeanSeq(s.ScoreSeq(ctx, pairs))
				return err
			}
		},
		"Bootstrap": func(t *testing.T) func(context.Context) error {
			s, scores := mustNew(t, unigrams), scoresOf(0.5)
			return func(ctx context.Context) error {
				_, err := s.Bootstrap(ctx, scores, BootstrapOptions{Resamples: 7_000_000})
				return err
			}
		},
		"Compare": func(t *testing.T) func(context.Context) error {
			s, scores := mustNew(t, unigrams), slices.Repeat(scoresOf(0.5), 7_000_000)
			return func(ctx context.Context) error {
				_, err := s.Compare(ctx, scores, scores, BootstrapOptions{Resamples: 1})
				return err
			}
		},
	} {
		t.Run(name, func(t *testing.T) { testkit.KeepsLimits(t, job) })
	}
}

func TestLargePairsAreRefused(t *testing.T) {
	text := numberedWords(400_000, 1e9)
	s := mustNew(t, Options{Metrics: []Metric{N(3)}})
	testkit.MemoryLimit(t, 16<<20)
	for name, p := range map[string]Pair{
		"words": {text, []string{text}}, "references": {"a", make([]string, 400_000)},
	} {
		if _, err := s.ScoreAll(t.Context(), []Pair{p}); !errors.Is(err, ErrTooLarge) {
			t.Errorf("ScoreAll of many %s: got %v, want ErrTooLarge", name, err)
		}
		if _, err := collectSeq(t.Context(), s, []Pair{p}); !errors.Is(err, ErrTooLarge) {
			t.Errorf("ScoreSeq of many %s: got %v, want ErrTooLarge", name, err)
		}
	}
}

func TestLongPairsAreNotReadAhead(t *testing.T) {
	testkit.Procs(t, 8)
	testkit.MemoryLimit(t, 64<<20)
	long := Pair{strings.Repeat("a ", 1<<20), []string{"a"}}
	var read, scored atomic.Int32
	pairs := func(yield func(Pair) bool) {
		for range 5 {
			read.Add(1)
			if !yield(long) {
				return
			}
		}
	}
	for _, err := range mustNew(t, unigrams).ScoreSeq(t.Context(), pairs) {
		testkit.OK(t, err)
		if ahead := read.Load() - scored.Add(1); ahead > 1 { // One may come in a pause.
			t.Fatalf("%d pairs wait", ahead)
		}
	}
}
