package mantel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/permsum"
)

const maxClasses = 10_000

// CorrelogramOptions configures [Correlogram]. The zero value gives vegan's
// defaults.
type CorrelogramOptions struct {
	// Classes is the number of classes, up to 10,000, which have equal widths
	// and run from the least distance to the greatest. Zero means Sturges's
	// ⌈1 + log₂(pairs)⌉. A distance within rounding of an edge is on it.
	Classes int

	// Breaks gives the edges of the classes instead, in increasing order. Pairs
	// outside them are in no class.
	Breaks []float64

	// NoCutoff tests every class. By default a class in the farther half is left
	// untested if some object has no pair in it.
	NoCutoff bool

	// Correction adjusts the p-values for the number of classes tested. Zero is
	// [ProgressiveHolm].
	Correction Correction

	// Controls are held constant in each class, as in [TestControlled], which
	// gives the partial correlogram.
	Controls []mat.Matrix `json:"-"`

	// These fields mean what they do in [Options]. Permutations is the number
	// for each class.
	Method       Method
	Permutations int
	Strata       []int
	SkipMissing  bool
	Seed         uint64
	Workers      int
	Progress     func(done, total int) `json:"-"`
}

func (o *CorrelogramOptions) check() error {
	switch {
	case o.Classes < 0 || o.Classes > maxClasses:
		return fmt.Errorf("CorrelogramOptions.Classes is %d, want 0 to %d", o.Classes, maxClasses)
	case o.Breaks != nil && o.Classes > 0:
		return errors.New("CorrelogramOptions.Breaks cannot be combined with Classes")
	case o.Breaks != nil && (len(o.Breaks) < 2 || len(o.Breaks) > maxClasses+1):
		return fmt.Errorf("CorrelogramOptions.Breaks has %d edges, want 2 to %d", len(o.Breaks), maxClasses+1)
	}
	for k, edge := range o.Breaks {
		if math.IsNaN(edge) || math.IsInf(edge, 0) || k > 0 && edge <= o.Breaks[k-1] {
			return fmt.Errorf("CorrelogramOptions.Breaks[%d] is %v, want finite edges in increasing order", k, edge)
		}
	}
	return correctionNames.Check("CorrelogramOptions.Correction", o.Correction)
}

// Class is one point of a correlogram.
type Class struct {
	// The class holds the distances in (Low, High]. The first also holds Low.
	Low  float64 `json:"low"`
	High float64 `json:"high"`

	// Pairs is the number of pairs in the class. vegan's n.dist is twice that.
	Pairs int `json:"pairs"`

	// Tested is false if the class is cut off, or holds no pair or every pair.
	// R is then 0 and the p-values are 1.
	Tested bool `json:"tested"`

	// R is positive if the pairs in the class are more alike than the others.
	R float64 `json:"r"`

	// P is the one-sided p-value in the direction of R's sign, as in vegan, so
	// double it for a direction not chosen beforehand. Corrected is P adjusted
	// for the number of classes.
	P         float64 `json:"p"`
	Corrected float64 `json:"corrected"`
}

// Correlogram divides the pairs into classes by distance, and tests for each
// class whether its pairs differ in response from the others (Oden and Sokal).
// Both matrices hold distances, and distance must be symmetric. A class's R is
// minus the correlation of response with the matrix that is 1 for the pairs in
// the class and 0 for the rest.
//
// Each class tested takes the time of one [Test], and the whole needs 4n² bytes
// more than one.
func Correlogram(ctx context.Context, response, distance mat.Matrix, opts CorrelogramOptions,
) (classes []Class, err error) {
	defer fault.Prefix("mantel", &err)
	if err := opts.check(); err != nil {
		return nil, err
	}
	ctx, budget := open(ctx, opts.Workers)
	defer budget.Close()
	names := append([]string{"response", "distance"}, indexedNames("controls", len(opts.Controls))...)
	t, m, err := prepare(ctx, names, append([]mat.Matrix{response, distance}, opts.Controls...), Options{
		Method: opts.Method, Permutations: opts.Permutations, Strata: opts.Strata,
		SkipMissing: opts.SkipMissing, Seed: opts.Seed, Workers: opts.Workers, Progress: opts.Progress,
	})
	if err != nil {
		return nil, err
	}
	c := classifier{distance: m[1]}
	classes = c.divide(opts)
	c.member, err = permsum.NewTriangle(ctx, t.n, func(int, []float64) {})
	m = slices.Delete(m, 1, 2)
	err = cmp.Or(err, c.distance.checkSymmetric(ctx), t.begin(ctx, float64(len(classes))), t.adapt(ctx, m))
	if err != nil {
		return nil, err
	}
	controls, err := newModel(ctx, m[0], m[1:], opts.Method)
	if err != nil {
		return nil, err
	}
	for k := range classes {
		class := &classes[k]
		everyone, err := c.mark(ctx, class, k == 0)
		if err != nil {
			return nil, err
		}
		cutOff := !opts.NoCutoff && k >= len(classes)/2 && !everyone
		class.P, class.Corrected = 1, 1
		class.Tested = class.Pairs > 0 && class.Pairs < c.distance.present && !cutOff
		if !class.Tested {
			t.progress.Add(t.count)
		} else if err := t.testClass(ctx, class, controls, c.member); err != nil {
			return nil, err
		}
	}
	opts.Correction.apply(classes)
	return classes, nil
}

// classifier finds the pairs of one class at a time.
type classifier struct {
	distance *matrix
	member   permsum.Triangle // 1 for a pair in the class, 0 for another, NaN if missing
	noise    float64          // how far above a computed edge a distance is still on it
}

// divide returns the classes, with only their edges set.
func (c *classifier) divide(opts CorrelogramOptions) []Class {
	d, edges := c.distance, opts.Breaks
	if edges == nil {
		c.noise = noiseLevel * d.magnitude()
		count := cmp.Or(opts.Classes, int(math.Ceil(1+math.Log2(float64(d.present)))))
		edges = make([]float64, count+1)
		for k := range edges {
			edges[k] = math.Ldexp(d.low+(d.high-d.low)*float64(k)/float64(count), d.exponent)
		}
	}
	classes := make([]Class, len(edges)-1)
	for k := range classes {
		classes[k].Low, classes[k].High = edges[k], edges[k+1]
	}
	return classes
}

// mark fills in member and counts the pairs of the class. It reports whether
// every object is in one of them.
func (c *classifier) mark(ctx context.Context, class *Class, first bool) (everyone bool, err error) {
	d := c.distance
	low, high := math.Ldexp(class.Low, -d.exponent)+c.noise, math.Ldexp(class.High, -d.exponent)+c.noise
	if first {
		low = math.Nextafter(low-2*c.noise, math.Inf(-1))
	}
	partners := make([]float64, d.n)
	for i := range d.n {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		member, count := c.member[i], 0
		for k, v := range d.half(0)[i] {
			in := one(v > low) & one(v <= high)
			member[k] = float64(in) + 0*v // NaN stays NaN.
			partners[i+1+k] += float64(in)
			count += in
		}
		partners[i] += float64(count)
		class.Pairs += count
	}
	return !slices.Contains(partners, 0), nil
}

func (t *tester) testClass(ctx context.Context, class *Class, controls *model, member permsum.Triangle) error {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	// Zeros and ones serve as their own ranks.
	y, err := derivedMatrix(ctx, fmt.Sprintf("the class from %g to %g", class.Low, class.High), member)
	if err != nil {
		return err
	}
	s, err := controls.against(ctx, y, t.opts.Method)
	if err != nil {
		return err
	}
	r, err := s.observed(ctx)
	if err != nil {
		return err
	}
	tail := Greater
	if r <= 0 {
		tail = Less
	}
	result, err := t.finish(ctx, s, t.newTally(r, tail))
	class.R, class.P = 0-result.R, result.P
	return err
}
