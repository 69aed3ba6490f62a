package rouge

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func randomPairs(n int) []Pair {
	r := rand.New(rand.NewPCG(7, 8))
	text := func() string { return strings.Join(randomTokens(r, 5+r.IntN(20), 15, 8), " ") }
	pairs := make([]Pair, n)
	for i := range pairs {
		pairs[i] = Pair{text(), []string{text(), text()}[:1+r.IntN(2)]}
	}
	return pairs
}

func collectSeq(ctx context.Context, s *Scorer, pairs []Pair) (all []Scores, _ error) {
	for scores, err := range s.ScoreSeq(ctx, slices.Values(pairs)) {
		if err != nil {
			return all, err
		}
		all = append(all, scores)
	}
	return all, nil
}

// scoresOf gives ROUGE-1 scores with each value as precision, recall and F.
func scoresOf(values ...float64) []Scores {
	scores := make([]Scores, len(values))
	for i, v := range values {
		scores[i].Values = []Score{{Metric: N(1), Precision: v, Recall: v, F: v}}
	}
	return scores
}

var unigrams = Options{Metrics: []Metric{N(1)}}

func TestWorkersDoNotMatter(t *testing.T) {
	testkit.Procs(t, 5)
	pairs := randomPairs(3000)
	var first []any
	for _, workers := range []int{1, 2, 5} {
		last := 0
		s := mustNew(t, Options{Workers: workers, Progress: func(done, _ int) { last = done }})
		all, err := s.ScoreAll(t.Context(), pairs)
		testkit.OK(t, err)
		streamed, err := collectSeq(t.Context(), s, pairs)
		testkit.OK(t, err)
		if last != len(pairs) || !slices.EqualFunc(all, streamed, equalScores) ||
			!slices.EqualFunc(all, pairs, func(got Scores, p Pair) bool { return equalScores(got, s.Score(p.Candidate, p.References...)) }) {
			t.Fatalf("%d workers: progress ends at %d, or the scores differ", workers, last)
		}
		opts := BootstrapOptions{Resamples: 100, Seed: 9}
		estimates, err := s.Bootstrap(t.Context(), all, opts)
		testkit.OK(t, err)
		comparisons, err := s.Compare(t.Context(), all[:1500], all[1500:], opts)
		testkit.OK(t, err)
		if results := []any{estimates, comparisons}; first == nil {
			first = results
		} else if !reflect.DeepEqual(results, first) {
			t.Errorf("%d workers give %v, one gives %v", workers, results, first)
		}
	}
}

func TestScoreSeqStreams(t *testing.T) {
	const n = 140_000
	s, read, scored := mustNew(t, Options{Workers: 2}), 0, 0
	endless := func(yield func(Pair) bool) {
		for reused := make([]string, 1); ; read++ {
			if reused[0] = strconv.Itoa(read) + strings.Repeat(" x", read%7); !yield(Pair{strconv.Itoa(read), reused}) {
				return
			}
		}
	}
	for scores, err := range s.ScoreSeq(t.Context(), endless) {
		if v := scores.Values[0]; err != nil || v.Hits != 1 || v.ReferenceSize != float64(1+scored%7) || read > scored+2000 {
			t.Fatalf("pair %d with %d read: %v, %v", scored, read, v, err)
		}
		if scored++; scored == n {
			break
		}
	}
}

// The source sends its last pair only when the scores of the others have come.
func TestScoreSeqYieldsDuringAPause(t *testing.T) {
	pairs := randomPairs(51)
	for _, workers := range []int{1, 2} {
		s, resume, scored := mustNew(t, Options{Workers: workers}), make(chan struct{}), 0
		pausing := func(yield func(Pair) bool) {
			for i, p := range pairs {
				if i == 50 {
					<-resume
				}
				if !yield(p) {
					return
				}
			}
		}
		for got, err := range s.ScoreSeq(t.Context(), pausing) {
			testkit.OK(t, err)
			if p := pairs[scored]; !equalScores(got, s.Score(p.Candidate, p.References...)) {
				t.Errorf("pair %d: got %v", scored, got)
			}
			scored++
			if scored == 50 {
				close(resume)
			}
		}
		if scored != len(pairs) {
			t.Errorf("%d workers give %d scores, want %d", workers, scored, len(pairs))
		}
	}
}

func TestCorpusErrors(t *testing.T) {
	ctx, s, pairs := t.Context(), mustNew(t, unigrams), randomPairs(1000)
	pairs[700].References, pairs[900].References = nil, nil
	_, err := s.ScoreAll(ctx, pairs)
	testkit.Fails(t, err, "rouge: pair 700: no references")
	all, err := collectSeq(ctx, s, pairs)
	if testkit.Fails(t, err, "rouge: pair 700: no references"); len(all) != 700 {
		t.Errorf("%d scores came before the error", len(all))
	}
	_, err = s.MeanSeq(s.ScoreSeq(ctx, nil))
	testkit.Fails(t, err, "is nil")
	_, err = s.MeanSeq(nil)
	testkit.Fails(t, err, "rouge: no scores")

	good := scoresOf(0.5, 1)
	for want, bad := range map[string][]Scores{
		"no scores":                 nil,
		"[1]: rouge1 is not finite": scoresOf(0, math.NaN()),
		"[0]: 0 metrics":            {{}, {}},
		"[0]: metric 0 is rougeL":   {{Values: []Score{{Metric: L()}}}, {}},
	} {
		_, err = s.Mean(bad)
		testkit.Fails(t, err, want)
		_, err = s.Bootstrap(ctx, bad, BootstrapOptions{})
		testkit.Fails(t, err, want)
		_, err = s.Compare(ctx, good[:len(bad)], bad, BootstrapOptions{})
		testkit.Fails(t, err, want)
	}
	testkit.MemoryLimit(t, 1<<30)
	for want, opts := range map[string]BootstrapOptions{
		"Resamples is -1": {Resamples: -1}, "Confidence is 95": {Confidence: 95}, "Confidence is NaN": {Confidence: math.NaN()},
		"too large": {Resamples: math.MaxInt},
	} {
		_, err = s.Bootstrap(ctx, good, opts)
		testkit.Fails(t, err, want)
		_, err = s.Compare(ctx, good, good, opts)
		testkit.Fails(t, err, want)
	}
	_, err = s.Compare(ctx, good, good[:1], BootstrapOptions{})
	testkit.Fails(t, err, "rouge: a has 2 scores but b has 1")
	_, err = s.Compare(ctx, good, good, BootstrapOptions{Micro: true})
	testkit.Fails(t, err, "Micro")
	_, err = mustNew(t, Options{Mode: Perl, Metrics: unigrams.Metrics}).Bootstrap(ctx, good, BootstrapOptions{Seed: 1})
	testkit.Fails(t, err, "Seed is 1")
}

func TestSlowPairsAreRefused(t *testing.T) {
	for m, words := range map[Metric]int{L(): 1_200_000, Lsum(): 110_000, W(1.2): 150_000, S(AnyGap): 150_000} {
		text := strings.Repeat("a\n", words)
		if m.kind == kindS {
			text = strings.Join(randomTokens(rand.New(rand.NewPCG(1, 1)), words, 1e9, 20), " ")
		}
		_, err := mustNew(t, Options{Metrics: []Metric{m}}).ScoreAll(t.Context(), []Pair{{text, []string{text}}})
		if testkit.Fails(t, err, "rouge: pair 0: too large: "+m.String()); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%v does not wrap ErrTooLarge", err)
		}
	}
	// S* of a small vocabulary is quick at that length.
	text := strings.Repeat("a b ", 100_000)
	_, err := mustNew(t, Options{Metrics: []Metric{S(AnyGap)}}).ScoreAll(t.Context(), []Pair{{text, []string{text}}})
	testkit.OK(t, err)
}

func TestCancellation(t *testing.T) {
	text := strings.Join(randomTokens(rand.New(rand.NewPCG(1, 1)), 60_000, 5000, 1e9), " ") + "\nend"
	for _, mode := range []Mode{Unicode, Perl} {
		for _, m := range []Metric{L(), W(1.2), S(AnyGap)} {
			s := mustNew(t, Options{Mode: mode, Metrics: []Metric{m}})
			testkit.Cancels(t, func(ctx context.Context) error {
				_, err := s.ScoreAll(ctx, []Pair{{text, []string{text}}})
				return err
			})
			got, err := s.ScoreAll(t.Context(), []Pair{{"x", []string{"1 2 3 end"}}})
			if testkit.OK(t, err); got[0].Values[0].Hits != 0 {
				t.Errorf("after a cancellation: %v", got)
			}
		}
	}
	s, scores := mustNew(t, unigrams), scoresOf(make([]float64, 5000)...)
	testkit.Cancels(t, func(ctx context.Context) error {
		_, err := collectSeq(ctx, s, randomPairs(1000)) // The context is polled once a batch.
		return err
	})
	testkit.Cancels(t, func(ctx context.Context) error {
		_, err := s.Bootstrap(ctx, scores, BootstrapOptions{})
		return err
	})
	testkit.Cancels(t, func(ctx context.Context) error {
		_, err := s.Compare(ctx, scores, scores, BootstrapOptions{})
		return err
	})
}

func TestTokenizerPanicReachesTheCaller(t *testing.T) {
	s, pairs := mustNew(t, Options{Tokenizer: func(string) []string { panic("mine") }}), randomPairs(1000)
	for _, work := range []func(){
		func() { _, _ = s.ScoreAll(t.Context(), pairs) },
		func() { _, _ = collectSeq(t.Context(), s, pairs) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "mine") {
					t.Errorf("recovered %v", got)
				}
			}()
			work()
		}()
	}
}

func TestMean(t *testing.T) {
	s := mustNew(t, unigrams)
	mean, err := s.Mean([]Scores{s.Score("a", "a b c d\xff"), s.Score("a b c d", "a\xff")})
	if testkit.OK(t, err); !equalScores(mean, Scores{[]Score{{N(1), 0.625, 0.625, 0.4, 1, 2.5, 2.5}}, 2}) {
		t.Errorf("got %+v", mean)
	}
	estimates, err := s.Bootstrap(t.Context(), scoresOf(1, 0, 0.25), BootstrapOptions{})
	testkit.OK(t, err)
	testkit.Near(t, "the bootstrap's mean", estimates[0].F.Mean, 1.25/3, 1e-15)
}

// For many pairs the interval is the normal one, mean ± z·σ/√n.
func TestIntervalsAreNormalInTheLimit(t *testing.T) {
	const n = 2500
	s, values := mustNew(t, unigrams), make([]float64, n)
	for i := range n / 2 {
		values[i] = 1
	}
	opts := BootstrapOptions{Resamples: 5000, Confidence: 0.9}
	estimates, err := s.Bootstrap(t.Context(), scoresOf(values...), opts)
	testkit.OK(t, err)
	comparisons, err := s.Compare(t.Context(), scoresOf(values...), scoresOf(make([]float64, n)...), opts)
	testkit.OK(t, err)
	for _, got := range [][2]float64{{estimates[0].F.Low, estimates[0].F.High}, {comparisons[0].F.Low, comparisons[0].F.High}} {
		testkit.Near(t, "lower bound", got[0], 0.5-0.01645, 0.001)
		testkit.Near(t, "upper bound", got[1], 0.5+0.01645, 0.001)
	}
}

func TestBootstrapOfOne(t *testing.T) {
	for _, mode := range []Mode{Unicode, Perl} {
		for _, opts := range []BootstrapOptions{{Resamples: 1}, {Resamples: 2, Confidence: 1e-12}, {Confidence: 1 - 1e-15}} {
			got, err := mustNew(t, Options{Mode: mode, Metrics: unigrams.Metrics}).Bootstrap(t.Context(), scoresOf(0.25), opts)
			if testkit.OK(t, err); got[0].F != (Interval{0.25, 0.25, 0.25}) {
				t.Errorf("mode %v, %+v: got %v", mode, opts, got[0].F)
			}
		}
	}
}

func TestCompareIsTheSignFlipTest(t *testing.T) {
	s := mustNew(t, unigrams)
	differences := []int{3, -1, 2, 1, 0, 4, -2, 1, 2, -3} // in tenths, so that many sums tie
	exact := 0.0
	for signs := range 1 << len(differences) {
		sum := 0
		for i, d := range differences {
			sum += d * (1 - 2*(signs>>i&1))
		}
		if sum >= 7 || sum <= -7 {
			exact += 1.0 / 1024
		}
	}
	// The differences lie among many equal scores, to span several draws of coins.
	a, b := slices.Repeat([]float64{0.5}, 1100), slices.Repeat([]float64{0.5}, 1100)
	for i, d := range differences {
		a[1099-i*122] += float64(d) / 10
	}
	got, err := s.Compare(t.Context(), scoresOf(a...), scoresOf(b...), BootstrapOptions{Resamples: 20_000})
	testkit.OK(t, err)
	testkit.Near(t, "p", got[0].F.P, exact, 0.012)
	testkit.Near(t, "the difference", got[0].F.Mean, 0.7/1100, 1e-15)

	got, err = s.Compare(t.Context(), scoresOf(a...), scoresOf(a...), BootstrapOptions{})
	if testkit.OK(t, err); got[0].F != (Difference{P: 1}) {
		t.Errorf("a system differs from itself: %v", got[0].F)
	}
}
