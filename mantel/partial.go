package mantel

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
)

// TestPartial is [Test] for the correlation of x and y with z held constant
// (Smouse, Long and Sokal):
//
//	r = (r_xy - r_xz·r_yz) / √((1 - r_xz²)(1 - r_yz²))
//
// All three correlations are of the chosen method. As in vegan, x is permuted,
// so r_xy and r_xz change and r_yz does not. It is an error if z correlates
// perfectly with x or y. It takes twice the time of Test.
//
// Holding geographic distance constant does not make the test valid for data
// that vary smoothly in space: use [TestSpatial].
func TestPartial(ctx context.Context, x, y, z mat.Matrix, opts Options) (result Result, err error) {
	defer fault.Prefix("mantel", &err)
	return testControlled(ctx, []string{"x", "y", "z"}, []mat.Matrix{x, y, z}, opts)
}

// TestControlled is [TestPartial] with any number of controls: r is the
// correlation of what is left of x and of y after each is regressed on all of
// them. With none it is [Test]. Each control adds the time of one Test. It is an
// error if some controls explain all of x, of y or of another control.
func TestControlled(ctx context.Context, x, y mat.Matrix, controls []mat.Matrix, opts Options,
) (result Result, err error) {
	defer fault.Prefix("mantel", &err)
	names := append([]string{"x", "y"}, indexedNames("controls", len(controls))...)
	return testControlled(ctx, names, append([]mat.Matrix{x, y}, controls...), opts)
}

func testControlled(ctx context.Context, names []string, inputs []mat.Matrix, opts Options) (Result, error) {
	ctx, budget := open(ctx, opts.Workers)
	defer budget.Close()
	t, m, err := prepare(ctx, names, inputs, opts)
	if err != nil {
		return Result{}, err
	}
	if err := cmp.Or(t.begin(ctx, 1), t.adapt(ctx, m)); err != nil {
		return Result{}, err
	}
	controls, err := newModel(ctx, m[0], m[2:], opts.Method)
	if err != nil {
		return Result{}, err
	}
	s, err := controls.against(ctx, m[1], opts.Method)
	if err != nil {
		return Result{}, err
	}
	result, err := t.run(ctx, s, opts.Alternative)
	result.Asymmetric = err == nil && (sides(m[0], m[1]) > 1 || controls.asymmetric())
	return result, err
}
