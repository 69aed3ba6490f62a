package mantel

import (
	"cmp"
	"context"
	"errors"
	"fmt"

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
// It takes O(n³) time at first, and at most 80n² bytes and 24n² for each worker.
// A surrogate then takes O(n²k) for unrounded Euclidean distances in k dimensions,
// and O(n³) for others, so let x be the Euclidean one. It suits up to a few thousand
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
	s, err := newSpatial(ctx, m[0], m[1], m[2], opts.Method)
	if err != nil {
		return Result{}, err
	}
	r, err := s.correlation(ctx, m[0])
	if err != nil {
		return Result{}, err
	}
	c := t.newTally(r, opts.Alternative)
	c.samplesZ, c.Spatial, c.Asymmetric = true, true, sides(m[0], m[1]) > 1
	if err := t.randomize(ctx, c, s); err != nil {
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

// spatial correlates x and its surrogates with y.
type spatial struct {
	*spectrum
	y      *matrix // ready for the method
	method Method

	// For Pearson's r with no missing cell, standardized is the symmetric part of y,
	// less its mean and over its norm. Otherwise both are nil.
	standardized permsum.Triangle
	quadratic    *quadratic // if it suits x
}

func newSpatial(ctx context.Context, x, y, space *matrix, method Method) (s *spatial, err error) {
	s = &spatial{method: method}
	if s.spectrum, err = newSpectrum(ctx, x, space); err != nil {
		return nil, err
	}
	if s.y, err = forMethod(ctx, y, method); err != nil {
		return nil, err
	}
	if method != Pearson || y.missing > 0 {
		return s, nil
	}
	s.standardized, err = copyTriangle(ctx, y.n, func(i, j int) float64 {
		return ((y.half(0)[i][j-i-1]+y.half(1)[i][j-i-1])/2 - y.mean) / y.norm
	})
	if err == nil && s.suitsQuadratic() {
		s.quadratic, err = newQuadratic(ctx, s.spectrum, x, s.standardized)
	}
	return s, err
}

func (s *spatial) correlation(ctx context.Context, x *matrix) (float64, error) {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	x, err := forMethod(ctx, x, s.method)
	if err != nil {
		return 0, err
	}
	statistic, err := correlate(ctx, x, s.y, s.method)
	if err != nil {
		return 0, err
	}
	return statistic.observed(ctx)
}

// flipped returns the correlation of the surrogate that the flips give, exactly
// enough to say on which side of the tally's it lies.
func (s *spatial) flipped(ctx context.Context, u *surrogate, flips []float64, c *tally) (float64, error) {
	if s.quadratic != nil {
		if e, err := s.quadratic.pearson(ctx, flips); err != nil || !c.isDoubtful(e) {
			return e.r, err
		}
	}
	if s.standardized != nil {
		return u.pearson(ctx, flips, s.standardized)
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	x, err := u.matrix(ctx, flips)
	if err != nil {
		return 0, err
	}
	return s.correlation(ctx, x)
}

// drawFlips returns 1 or -1 for each pattern of surrogate k.
func (p *plan) drawFlips(k int) []float64 {
	source, flips := generator(p.seed, k), make([]float64, p.n)
	for a := range flips {
		flips[a] = 1 - 2*float64(source.Uint64()>>63)
	}
	return flips
}

// randomize counts the surrogates, a round at a time.
func (t *tester) randomize(ctx context.Context, c *tally, s *spatial) error {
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
		err := parallel.For(ctx, len(c.round), func(k int) (err error) {
			scratch := <-spare
			defer func() { spare <- scratch }()
			if scratch == nil {
				scratch = s.newSurrogate()
			}
			c.round[k].r, err = s.flipped(alone, scratch, t.drawFlips(done+k), c)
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
