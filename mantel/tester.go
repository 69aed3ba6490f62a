package mantel

import (
	"context"
	"fmt"
	"math"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// statistic is a correlation as a function of the order of the objects of x.
type statistic interface {
	// observed returns the correlation of the data as they are.
	observed(ctx context.Context) (float64, error)
	// permuted sets out[k] to the correlation under permutation k, or to NaN if
	// there is none. Unless exact is set, it may leave some slack.
	permuted(ctx context.Context, out []estimate, perms permsum.Permutations, exact bool) error
	// cost returns roughly the nanoseconds that one core takes a permutation.
	cost() float64
}

// Rough nanoseconds that a pair adds to a permutation.
const (
	pairCost           = 0.1 // in a 16-bit sum
	incompletePairCost = 2   // if some are missing
	orderedPairCost    = 20  // if ranks must be compared
)

// pearsonLike is a statistic whose variance over all permutations is known.
type pearsonLike interface{ variance() float64 }

// estimate is a correlation that is known to within r ± slack.
type estimate struct{ r, slack float64 }

// unpermuted returns the value of s under the identity. The names are those of
// its matrices.
func unpermuted(ctx context.Context, s statistic, n int, xName, yName string) (float64, error) {
	var out [1]estimate
	if err := s.permuted(ctx, out[:], identity(n), true); err != nil {
		return 0, err
	}
	if math.IsNaN(out[0].r) {
		return 0, fmt.Errorf("%s and %s have no correlation: they share fewer than 2 pairs, "+
			"or one is constant on those they share", xName, yName)
	}
	return out[0].r, nil
}

func identity(n int) permsum.Permutations {
	p := permsum.NewPermutations(n, 1)
	p.Set(0, func([]int32) {})
	return p
}

// tester runs permutation tests with valid options.
type tester struct {
	plan
	opts     Options
	progress *parallel.Progress
}

func newTester(n int, opts Options) (*tester, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	p, err := newPlan(n, opts)
	return &tester{plan: p, opts: opts}, err
}

// pairing returns the statistic of two of several matrices.
type pairing func(ctx context.Context, i, j int) (statistic, error)

// runAll tests every two of count matrices.
func (t *tester) runAll(ctx context.Context, count int, between pairing) (pairs []Pair, err error) {
	if err := t.begin(ctx, float64(count)*float64(count-1)/2); err != nil {
		return nil, err
	}
	for i := range count {
		for j := i + 1; j < count; j++ {
			ctx, budget := memory.Open(ctx)
			s, err := between(ctx, i, j)
			var result Result
			if err == nil {
				result, err = t.run(ctx, s, t.opts.Alternative)
			}
			budget.Close()
			if err != nil {
				return nil, err
			}
			pairs = append(pairs, Pair{i, j, result})
		}
	}
	return pairs, nil
}

// begin charges for the results of so many tests, and counts their progress.
func (t *tester) begin(ctx context.Context, tests float64) error {
	const resultBytes = 128
	bytesEach := float64(resultBytes)
	if t.opts.KeepNull {
		bytesEach += 8 * float64(t.count)
	}
	t.progress = parallel.NewProgress(t.opts.Progress, int(tests)*t.count)
	return memory.Charge(ctx, tests*bytesEach, "the results of %.0f tests", tests)
}

// run compares the observed value of s with its permuted values.
func (t *tester) run(ctx context.Context, s statistic, alternative Alternative) (Result, error) {
	r, err := s.observed(ctx)
	if err != nil {
		return Result{}, err
	}
	c := t.newTally(r, alternative)
	c.samplesZ = true
	if known, ok := s.(pearsonLike); ok && t.free() {
		c.samplesZ, c.ExactZ = false, true
		if deviation := math.Sqrt(known.variance()); deviation > tie {
			c.Z = c.R / deviation
			c.Bound = cantelli(c.Z, alternative)
		}
	}
	return t.finish(ctx, s, c)
}

func (t *tester) newTally(r float64, alternative Alternative) *tally {
	c := new(tally)
	c.Result = Result{Method: t.opts.Method, Alternative: alternative, R: clamp(r), Bound: 1, Exact: t.exact}
	if t.opts.KeepNull {
		c.Null = make([]float64, 0, t.count)
	}
	if !t.exact {
		c.stopAfter = t.opts.StopAfter
	}
	return c
}

// finish counts the permutations of one statistic.
func (t *tester) finish(ctx context.Context, s statistic, c *tally) (Result, error) {
	if err := t.permute(ctx, []*tally{c}, s.permuted, s.cost()); err != nil {
		return Result{}, err
	}
	return c.result(), nil
}

// evaluator is statistic.permuted for one or more statistics that share their sums.
// It puts the values of each after those of the one before.
type evaluator func(ctx context.Context, out []estimate, perms permsum.Permutations, exact bool) error

// permute counts the permutations, with a tally for each statistic. Rounds start
// small and double if the first tally may stop the test early.
func (t *tester) permute(ctx context.Context, tallies []*tally, evaluate evaluator, cost float64) error {
	first, size := tallies[0], t.roundSize(cost)
	if err := memory.Charge(ctx, 8*float64(size)*float64(t.n), "%d permutations", size); err != nil {
		return err
	}
	perms, release := permsum.BorrowPermutations(t.n, size)
	defer release()
	estimates, round := make([]estimate, size*len(tallies)), size
	if first.stopAfter > 0 {
		round = 2 * min(first.stopAfter, size)
	}
	for done := 0; done < t.count; done, round = done+round, 2*round {
		round = min(round, size, t.count-done)
		perms := perms.Slice(0, round)
		for j, c := range tallies {
			c.round = estimates[j*round:][:round]
		}
		if err := t.draw(ctx, perms, done); err != nil {
			return err
		}
		if err := evaluate(ctx, estimates[:len(tallies)*round], perms, t.opts.KeepNull); err != nil {
			return err
		}
		if err := settle(ctx, tallies, perms, evaluate); err != nil {
			return err
		}
		for _, c := range tallies {
			c.addRound()
		}
		if first.stopped() {
			round = t.count - done
		}
		t.progress.Add(round)
	}
	return nil
}

// roundSize returns how many permutations to hold at once: enough to reuse
// what is in cache, few enough for memory and for timely reports of progress.
func (t *tester) roundSize(cost float64) int {
	const fewest, most, nanoseconds, indexes = 16, 4096, 2e9, 2 << 20
	return min(t.count, max(fewest, int(min(most, nanoseconds/cost, indexes/float64(t.n)))))
}
