package mantel

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/permsum"
)

// Partial correlations and regressions need no residual matrices. Both are
// formulas in the plain correlations of the permuted matrix with the fixed ones,
// and in those among the fixed ones, which no permutation changes.

// collinear is the share of variance below which a residual is rounding noise.
const collinear = 1e-12

// model holds the plain correlations of x and some fixed matrices.
type model struct {
	x     *matrix
	fixed []*matrix
	parts []statistic  // of x with each fixed matrix
	withX []estimate   // their observed values
	among [][]estimate // of every two fixed matrices
}

func newModel(ctx context.Context, x *matrix, fixed []*matrix, method Method) (*model, error) {
	m := &model{x: x}
	for _, y := range fixed {
		if err := m.add(ctx, y, method); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// add appends a fixed matrix. It changes nothing that a copy of m holds.
func (m *model) add(ctx context.Context, y *matrix, method Method) error {
	observe := func(x, y *matrix) (statistic, estimate, error) {
		s, err := correlate(ctx, x, y, method)
		if err != nil {
			return nil, estimate{}, err
		}
		r, err := s.observed(ctx)
		return s, estimate{r: r}, err
	}
	among := make([][]estimate, len(m.fixed)+1)
	for j, other := range m.fixed {
		_, r, err := observe(y, other)
		if err != nil {
			return err
		}
		among[j], among[len(m.fixed)] = append(slices.Clip(m.among[j]), r), append(among[len(m.fixed)], r)
	}
	among[len(m.fixed)] = append(among[len(m.fixed)], estimate{r: 1})
	s, r, err := observe(m.x, y)
	m.fixed, m.among = append(slices.Clip(m.fixed), y), among
	m.parts, m.withX = append(slices.Clip(m.parts), s), append(slices.Clip(m.withX), r)
	return err
}

func (m *model) cost() (sum float64) {
	for _, part := range m.parts {
		sum += part.cost()
	}
	return sum
}

func (m *model) asymmetric() bool {
	return slices.ContainsFunc(m.fixed, func(y *matrix) bool { return sides(m.x, y) > 1 })
}

// correlations calls visit with those of x and each fixed matrix, under each
// permutation in turn.
func (m *model) correlations(ctx context.Context, perms permsum.Permutations, exact bool,
	visit func(k int, withX []estimate),
) error {
	count := perms.Len()
	byPart, withX := make([]estimate, len(m.parts)*count), make([]estimate, len(m.parts))
	if err := m.permuteParts(ctx, byPart, perms, exact); err != nil {
		return err
	}
	for k := range count {
		for j := range withX {
			withX[j] = byPart[j*count+k]
		}
		visit(k, withX)
	}
	return nil
}

// permuteParts gives the correlations of one part after another.
func (m *model) permuteParts(ctx context.Context, out []estimate, perms permsum.Permutations, exact bool) error {
	isOther := func(part statistic) bool {
		_, ok := part.(pearson)
		return !ok
	}
	// Moving the fixed matrices the opposite way is the same, and shares the work.
	if !exact && m.x.n >= roundingPays && !slices.ContainsFunc(m.parts, isOther) {
		return roundedCorrelations(ctx, out, m.fixed, m.x, perms.Inverses())
	}
	for j, part := range m.parts {
		if err := part.permuted(ctx, out[j*perms.Len():][:perms.Len()], perms, exact); err != nil {
			return err
		}
	}
	return nil
}

// derived is a statistic that is a formula in the correlations of a model.
type derived struct {
	*model
	formula func(withX []estimate) estimate
}

func (d derived) observed(context.Context) (float64, error) { return d.formula(d.withX).r, nil }

func (d derived) permuted(ctx context.Context, out []estimate, perms permsum.Permutations, exact bool) error {
	return d.correlations(ctx, perms, exact, func(k int, withX []estimate) { out[k] = d.formula(withX) })
}

// basis is an orthonormal basis of some fixed matrices, by Gram and Schmidt.
// Each vector holds a weight for each fixed matrix.
type basis struct {
	vectors [][]float64
	gain    float64 // bounds how much projecting enlarges an error
}

// basisWithout spans all the fixed matrices but one, or with -1 all of them.
func (m *model) basisWithout(omitted int) (basis, error) {
	var b basis
	for j, r := range m.among {
		if j == omitted {
			continue
		}
		left := 1 - b.explained(r)
		if left < collinear {
			return b, m.collinearError(m.fixed[j], j, omitted)
		}
		vector := b.weights(r)
		vector[j] = -1
		for k := range vector {
			vector[k] /= -math.Sqrt(left)
			b.gain = math.Hypot(b.gain, vector[k])
		}
		b.vectors = append(b.vectors, vector)
	}
	return b, nil
}

// collinearError says that the fixed matrices before end, but one, explain y.
func (m *model) collinearError(y *matrix, end, omitted int) error {
	var names []string
	for j, control := range m.fixed[:end] {
		if j != omitted {
			names = append(names, control.name)
		}
	}
	if len(names) == 1 {
		return fmt.Errorf("%s and %s correlate perfectly, so nothing is left of %[1]s once %[2]s is held constant",
			y.name, names[0])
	}
	return fmt.Errorf("%s correlates perfectly with a weighted sum of %v, so nothing is left of it", y.name, names)
}

// along returns the coordinate on a vector of the matrix whose correlations with
// the fixed ones are r.
func along(vector []float64, r []estimate) (sum float64) {
	for j, weight := range vector {
		sum += weight * r[j].r
	}
	return sum
}

// explained returns R² for the matrix whose correlations are r.
func (b basis) explained(r []estimate) (sum float64) {
	for _, vector := range b.vectors {
		coordinate := along(vector, r)
		sum += coordinate * coordinate
	}
	return sum
}

// weights returns its standardised regression coefficients.
func (b basis) weights(r []estimate) []float64 {
	weights := make([]float64, len(r))
	for _, vector := range b.vectors {
		coordinate := along(vector, r)
		for j, weight := range vector {
			weights[j] += coordinate * weight
		}
	}
	return weights
}

// multiple returns its multiple correlation R.
func (b basis) multiple(r []estimate) estimate {
	var squares float64
	for _, e := range r {
		squares += e.slack * e.slack
	}
	return estimate{math.Sqrt(b.explained(r)), b.gain * math.Sqrt(squares)}
}

// partial returns the correlation of x with fixed matrix y, given all the others.
// Where they explain x it is NaN.
func (m *model) partial(y int) (derived, error) {
	controls, err := m.basisWithout(y)
	if err != nil {
		return derived{}, err
	}
	weights, explainedY := controls.weights(m.among[y]), controls.explained(m.among[y])
	leftY, yz := 1-explainedY, math.Sqrt(explainedY)
	if leftY < collinear {
		return derived{}, m.collinearError(m.fixed[y], len(m.fixed), y)
	}
	// The slack is carried through the formula by bounds on its derivatives.
	return derived{m, func(withX []estimate) estimate {
		xy, xz := withX[y], controls.multiple(withX)
		reach := xz.r + xz.slack
		leastX := 1 - reach*reach
		switch {
		case leastX < collinear && xz.slack > 0:
			return estimate{slack: math.Inf(1)}
		case leastX < collinear:
			return estimate{r: math.NaN()}
		}
		return estimate{
			r:     (xy.r - along(weights, withX)) / math.Sqrt((1-xz.r*xz.r)*leftY),
			slack: (xy.slack + xz.slack*(math.Abs(xy.r)*reach+yz)/leastX) / math.Sqrt(leastX*leftY),
		}
	}}, nil
}

// against returns the correlation of x and y, with the fixed matrices of m, if
// there are any, held constant.
func (m model) against(ctx context.Context, y *matrix, method Method) (statistic, error) {
	controls := len(m.fixed)
	if controls == 0 {
		return correlate(ctx, m.x, y, method)
	}
	if err := m.add(ctx, y, method); err != nil {
		return nil, err
	}
	s, err := m.partial(controls)
	if err != nil {
		return nil, err
	}
	if r := s.formula(m.withX).r; math.IsNaN(r) {
		return nil, m.collinearError(m.x, controls, -1)
	}
	return s, nil
}
