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

// tie is the distance within which two statistics are equal: the square root
// of float64's epsilon.
const tie = 0x1p-26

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
	bytesEach := 96.0
	if t.opts.KeepNull {
		bytesEach += 8 * float64(t.count)
	}
	t.progress = parallel.NewProgress(t.opts.Progress, int(tests)*t.count)
	return memory.Charge(ctx, tests*bytesEach, "the results of %.0f tests", tests)
}

// towardsR is the alternative on the side of 0 that the observed r is on.
const towardsR Alternative = -1

// run compares the observed value of s with its permuted values. These come in
// rounds, which start small and double if the test may stop early.
func (t *tester) run(ctx context.Context, s statistic, alternative Alternative) (Result, error) {
	r, err := s.observed(ctx)
	if err != nil {
		return Result{}, err
	}
	if alternative == towardsR {
		alternative = Less
		if r > 0 {
			alternative = Greater
		}
	}
	c := tally{Result: Result{Method: t.opts.Method, Alternative: alternative, R: clamp(r), Exact: t.exact}}
	if t.opts.KeepNull {
		c.Null = make([]float64, 0, t.count)
	}
	size := t.roundSize(s)
	if err := memory.Charge(ctx, 8*float64(size)*float64(t.n), "%d permutations", size); err != nil {
		return Result{}, err
	}
	perms, release := permsum.BorrowPermutations(t.n, size)
	defer release()
	estimates, round := make([]estimate, size), size
	if !t.exact && t.opts.StopAfter > 0 {
		c.stopAfter, round = t.opts.StopAfter, 2*min(t.opts.StopAfter, size)
	}
	for done := 0; done < t.count; done, round = done+round, 2*round {
		round = min(round, size, t.count-done)
		perms, estimates := perms.Slice(0, round), estimates[:round]
		if err := t.fill(ctx, perms, done); err != nil {
			return Result{}, err
		}
		if err := s.permuted(ctx, estimates, perms, t.opts.KeepNull); err != nil {
			return Result{}, err
		}
		if err := c.settle(ctx, s, estimates, perms); err != nil {
			return Result{}, err
		}
		c.add(estimates)
		if c.stopped() {
			round = t.count - done
		}
		t.progress.Add(round)
	}
	return c.result(), nil
}

// roundSize returns how many permutations to hold at once: enough to reuse
// what is in cache, few enough for memory and for timely reports of progress.
func (t *tester) roundSize(s statistic) int {
	const fewest, most, nanoseconds, indexes = 16, 4096, 2e9, 2 << 20
	return min(t.count, max(fewest, int(min(most, nanoseconds/s.cost(), indexes/float64(t.n)))))
}

func clamp(r float64) float64 { return max(-1, min(1, r)) }

// tally counts the permutations that are as extreme as the data.
type tally struct {
	Result
	hits, stopAfter int
	mean, squares   float64 // of the permuted statistics, by Welford's method
}

// margin is 0 or more if a permuted statistic is as extreme as the observed.
func (c *tally) margin(r float64) float64 {
	switch c.Alternative {
	case Greater:
		return r - c.R + tie
	case Less:
		return c.R - r + tie
	}
	return math.Abs(r) - math.Abs(c.R) + tie
}

// settle makes exact the estimates whose slack leaves their side in doubt.
func (c *tally) settle(ctx context.Context, s statistic, estimates []estimate, perms permsum.Permutations) error {
	var doubtful []int
	for k, e := range estimates {
		if e.slack > 0 && math.Abs(c.margin(e.r)) <= e.slack {
			doubtful = append(doubtful, k)
		}
	}
	if len(doubtful) == 0 {
		return nil
	}
	again, exact := permsum.NewPermutations(perms.N, len(doubtful)), make([]estimate, len(doubtful))
	for i, k := range doubtful {
		order, _ := perms.At(k)
		again.Set(i, func(dst []int32) { copy(dst, order) })
	}
	err := s.permuted(ctx, exact, again, true)
	for i, k := range doubtful {
		estimates[k] = exact[i]
	}
	return err
}

func (c *tally) add(estimates []estimate) {
	for _, e := range estimates {
		if math.IsNaN(e.r) || c.stopped() {
			continue
		}
		r := clamp(e.r)
		if c.margin(r) >= 0 {
			c.hits++
		}
		c.Permutations++
		step := r - c.mean
		c.mean += step / float64(c.Permutations)
		c.squares += step * (r - c.mean)
		if c.Null != nil {
			c.Null = append(c.Null, r)
		}
	}
}

func (c *tally) stopped() bool { return c.stopAfter > 0 && c.hits == c.stopAfter }

func (c *tally) result() Result {
	c.P = float64(1+c.hits) / float64(1+c.Permutations)
	if c.stopped() {
		c.P = float64(c.hits) / float64(c.Permutations)
	}
	if deviation := math.Sqrt(c.squares / float64(max(1, c.Permutations-1))); deviation > tie {
		c.Z = (c.R - c.mean) / deviation
	}
	return c.Result
}
