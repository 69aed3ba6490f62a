package mantel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// TestSpatial is [Test] for data that may vary smoothly in space, given the
// distances among the sites. In place of permutations, which would destroy the
// spatial autocorrelation of x, it draws surrogates that keep it, by Moran
// spectral randomisation (Wagner and Dray; Crabot and others). So it asks whether
// x and y are more closely associated than two unrelated maps as smooth as they
// are. [Options.Permutations] is the number of surrogates; Strata, Orders and
// NoPermutations are errors.
//
// The matrix x holds distances, with no missing cell. They or their square roots
// must be nearly Euclidean, as those of each [Metric] are. Anything else, such as
// similarities, or distances with much noise of their own in each pair, is an
// error. Any matrix may be y. Neither may be the distances among the sites: to
// test for spatial structure itself, use Test or [Correlogram].
//
// It takes O(n³) time at first, and about 32n² bytes and 24n² for each worker.
// A surrogate then takes O(n²k) for Euclidean distances in k dimensions, and
// O(n³) for others, so let x be the Euclidean one. It suits up to a few thousand
// sites; [Options.StopAfter] saves most of the time where there is no association.
func TestSpatial(ctx context.Context, x, y, space mat.Matrix, opts Options) (result Result, err error) {
	defer fault.Prefix("mantel", &err)
	if opts.Strata != nil || opts.Orders != nil || opts.NoPermutations {
		return Result{}, errors.New("a spatial test takes none of Options.Strata, Orders and NoPermutations")
	}
	ctx, budget := open(ctx, opts.Workers)
	defer budget.Close()
	t, m, err := prepare(ctx, []string{"x", "y", "space"}, []mat.Matrix{x, y, space}, opts)
	if err != nil {
		return Result{}, err
	}
	t.count, t.exact = cmp.Or(opts.Permutations, defaultPermutations), false
	if err := cmp.Or(checkSpatial(ctx, m[0], m[1], m[2]), t.begin(ctx, 1)); err != nil {
		return Result{}, err
	}
	s, err := newSpectrum(ctx, m[0], m[2])
	if err != nil {
		return Result{}, err
	}
	fixed, err := forMethod(ctx, m[1], opts.Method)
	if err != nil {
		return Result{}, err
	}
	correlation := func(ctx context.Context, x *matrix) (float64, error) {
		ctx, budget := memory.Open(ctx)
		defer budget.Close()
		x, err := forMethod(ctx, x, opts.Method)
		if err != nil {
			return 0, err
		}
		s, err := correlate(ctx, x, fixed, opts.Method)
		if err != nil {
			return 0, err
		}
		return s.observed(ctx)
	}
	r, err := correlation(ctx, m[0])
	if err != nil {
		return Result{}, err
	}
	c := t.newTally(nil, r, opts.Alternative)
	c.samplesZ, c.Spatial, c.Asymmetric = true, true, sides(m[0], m[1]) > 1
	if err := t.randomize(ctx, c, s, correlation); err != nil {
		return Result{}, err
	}
	c.Expected = c.permuted.mean
	return c.result(), nil
}

func checkSpatial(ctx context.Context, x, y, space *matrix) error {
	if err := checkComplete("a spatial test", x, space); err != nil {
		return err
	}
	if space.low < -noiseLevel*space.high {
		return fmt.Errorf("%w, want distances", space.refuse(func(v float64) bool { return v == space.low }))
	}
	for _, m := range []*matrix{x, y} {
		r, err := pearson{m, space}.observed(ctx)
		if err != nil {
			return err
		}
		if 1-r*r < roundedShare {
			return fmt.Errorf("%s is the distances among the sites, which a spatial test holds fixed", m.name)
		}
	}
	return cmp.Or(x.checkSymmetric(ctx), space.checkSymmetric(ctx))
}

// randomize counts the surrogates, a round at a time.
func (t *tester) randomize(ctx context.Context, c *tally, s *spectrum,
	correlation func(context.Context, *matrix) (float64, error),
) error {
	const roundSize = 32
	ctx, err := parallel.LimitScratch(ctx, 8*float64(t.n)*float64(t.n+2*s.loadings.Rows), "a surrogate")
	if err != nil {
		return err
	}
	// A worker's scratch outlives the round.
	spare := make(chan *surrogate, parallel.Workers(ctx, roundSize))
	for range cap(spare) {
		spare <- nil
	}
	estimates, alone := make([]estimate, roundSize), parallel.Limit(ctx, 1)
	for done := 0; done < t.count; done += len(c.round) {
		c.round = estimates[:min(roundSize, t.count-done)]
		err := parallel.For(ctx, len(c.round), func(k int) error {
			scratch := <-spare
			defer func() { spare <- scratch }()
			if scratch == nil {
				scratch = s.newSurrogate()
			}
			x, err := scratch.draw(alone, rand.NewPCG(permsum.Mix(t.seed), permsum.Mix(uint64(done+k))))
			if err == nil {
				c.round[k].r, err = correlation(alone, x)
			}
			return err
		})
		if err != nil {
			return err
		}
		c.addRound()
		if c.stopped() {
			t.progress.Add(t.count - done)
			break
		}
		t.progress.Add(len(c.round))
	}
	return nil
}
