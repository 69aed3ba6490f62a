package mantel

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/permsum"
)

// TestPartial is [Test] for the correlation of x and y with z held constant
// (Smouse, Long and Sokal):
//
//	r = (r_xy - r_xz·r_yz) / √((1 - r_xz²)(1 - r_yz²))
//
// All three correlations are of the chosen method. As in vegan, x is permuted,
// so r_xy and r_xz change and r_yz does not. It is an error if z correlates
// perfectly with x or y. It takes twice the time of Test.
func TestPartial(ctx context.Context, x, y, z mat.Matrix, opts Options) (outcome Result, err error) {
	defer fault.Prefix("mantel", &err)
	ctx, budget := open(ctx, opts.Workers)
	defer budget.Close()
	t, m, err := prepare(ctx, []string{"x", "y", "z"}, []mat.Matrix{x, y, z}, opts)
	if err != nil {
		return Result{}, err
	}
	if err := cmp.Or(t.begin(ctx, 1), t.adapt(ctx, m)); err != nil {
		return Result{}, err
	}
	var stats [3]statistic
	var r [3]float64
	for k, pair := range [3][2]*matrix{{m[0], m[1]}, {m[0], m[2]}, {m[1], m[2]}} {
		stats[k], err = correlate(ctx, pair[0], pair[1], opts.Method)
		if err == nil {
			r[k], err = stats[k].observed(ctx)
		}
		if err != nil {
			return Result{}, err
		}
		if k > 0 && 1-r[k]*r[k] < collinear {
			const perfect = "%s and z correlate perfectly, so nothing is left of %[1]s once z is held constant"
			return Result{}, fmt.Errorf(perfect, pair[0].name)
		}
	}
	p := partial{xy: stats[0], xz: stats[1], yz: r[2]}
	p.r = p.combine(estimate{r: r[0]}, estimate{r: r[1]}).r
	result, err := t.run(ctx, p, opts.Alternative)
	result.Asymmetric = err == nil && max(sides(m[0], m[1]), sides(m[0], m[2])) > 1
	return result, err
}

// collinear is the share of variance below which a residual is rounding noise.
const collinear = 1e-12

// partial is the partial correlation of x and y, given z.
type partial struct {
	xy, xz statistic
	yz, r  float64
}

func (p partial) observed(context.Context) (float64, error) { return p.r, nil }

func (p partial) cost() float64 { return p.xy.cost() + p.xz.cost() }

func (p partial) permuted(ctx context.Context, out []estimate, perms permsum.Permutations, exact bool) error {
	xz := make([]estimate, len(out))
	if err := p.xy.permuted(ctx, out, perms, exact); err != nil {
		return err
	}
	if err := p.xz.permuted(ctx, xz, perms, exact); err != nil {
		return err
	}
	for k := range out {
		out[k] = p.combine(out[k], xz[k])
	}
	return nil
}

// combine applies the formula, and carries the slack through it by bounds on
// its derivatives.
func (p partial) combine(xy, xz estimate) estimate {
	reach := math.Abs(xz.r) + xz.slack
	leastX, leftY := 1-reach*reach, 1-p.yz*p.yz
	if leastX < collinear {
		if xz.slack > 0 {
			return estimate{slack: math.Inf(1)}
		}
		return estimate{r: math.NaN()}
	}
	return estimate{
		r:     (xy.r - xz.r*p.yz) / math.Sqrt((1-xz.r*xz.r)*leftY),
		slack: (xy.slack + xz.slack*(math.Abs(xy.r)*reach+math.Abs(p.yz))/leastX) / math.Sqrt(leastX*leftY),
	}
}
