package mantel

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/lexspace/lexspace/internal/testkit"
)

// landscape makes up surveys of sites in a unit square, whose variables follow
// Gaussian fields with covariance exp(-d/reach).
type landscape struct {
	sites     int
	clustered bool    // about five centres, not evenly
	reach     float64 // 0 is no autocorrelation
	fields    int
	effect    float64 // of x's fields on y's
	community func(random *rand.Rand, fields *mat.Dense) *mat.Dense
	x, y      Metric // y has a community too unless it is Euclidean
}

func normals(random *rand.Rand, rows, cols int) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, m)
	return m
}

func mustDistances(t testing.TB, table mat.Matrix, metric Metric) *Labeled {
	t.Helper()
	d, err := Distances(t.Context(), table, metric)
	testkit.OK(t, err)
	return d
}

func (l landscape) draw(t testing.TB, random *rand.Rand) (x, y, space mat.Matrix) {
	sites := mat.NewDense(l.sites, 2, nil)
	sites.Apply(func(i, j int, _ float64) float64 {
		if l.clustered && i >= 5 {
			return sites.At(i%5, j) + 0.04*random.NormFloat64()
		}
		return random.Float64()
	}, sites)
	space = mustDistances(t, sites, Euclidean)
	covariance := mat.NewSymDense(l.sites, nil)
	for i := range l.sites {
		for j := range i {
			covariance.SetSym(i, j, math.Exp(-space.At(i, j)/l.reach))
		}
		covariance.SetSym(i, i, 1)
	}
	var cholesky mat.Cholesky
	var root mat.TriDense
	if !cholesky.Factorize(covariance) {
		t.Fatal("the covariance is singular")
	}
	cholesky.LTo(&root)
	a, b := normals(random, l.sites, l.fields), normals(random, l.sites, l.fields)
	b.Apply(func(i, j int, v float64) float64 { return v + l.effect*a.At(i, j) }, b)
	a.Mul(&root, a)
	b.Mul(&root, b)
	if l.community != nil {
		a = l.community(random, a)
	}
	if l.y != Euclidean {
		b = l.community(random, b)
	}
	return mustDistances(t, a, l.x), mustDistances(t, b, l.y), space
}

func poisson(random *rand.Rand, mean float64) (count float64) {
	for sum := random.ExpFloat64(); sum < mean; sum += random.ExpFloat64() {
		count++
	}
	return count
}

// lognormal gives each field a species whose abundance is its exponential.
func lognormal(_ *rand.Rand, fields *mat.Dense) *mat.Dense {
	fields.Apply(func(_, _ int, v float64) float64 { return math.Exp(v) }, fields)
	return fields
}

// counted samples those abundances. One more species is at every site.
func counted(random *rand.Rand, fields *mat.Dense) *mat.Dense {
	n, k := fields.Dims()
	counts := mat.NewDense(n, k+1, nil)
	counts.Apply(func(i, j int, _ float64) float64 {
		if j == k {
			return 1
		}
		return poisson(random, 2*math.Exp(fields.At(i, j)))
	}, counts)
	return counts
}

// niches counts 20 species, each of which thrives at one value of the fields.
func niches(random *rand.Rand, fields *mat.Dense) *mat.Dense {
	const species = 20
	n, k := fields.Dims()
	optima, counts := normals(random, species, k), mat.NewDense(n, species+1, nil)
	counts.Apply(func(i, s int, _ float64) float64 {
		if s == species {
			return 1
		}
		var squares float64
		for j := range k {
			squares += math.Pow(fields.At(i, j)-optima.At(s, j), 2)
		}
		return poisson(random, 10*math.Exp(-squares/2))
	}, counts)
	return counts
}

// simulate runs 1,000 trials if LEXSPACE_SIMULATE is set, and otherwise a few of
// the first setting. It returns the share that succeed, and the margin that
// their small number calls for.
func simulate(t *testing.T, first bool, trial func(random *rand.Rand, seed uint64) []bool) (shares []float64, margin float64) {
	trials := 1000
	if os.Getenv("LEXSPACE_SIMULATE") == "" {
		if !first {
			t.Skip("LEXSPACE_SIMULATE is not set")
		}
		trials, margin = 100, 0.05
	}
	random := seeded(1)
	for k := range uint64(trials) {
		outcomes := trial(random, k)
		shares = append(shares, make([]float64, len(outcomes)-len(shares))...)
		for j, outcome := range outcomes {
			shares[j] += float64(one(outcome)) / float64(trials)
		}
	}
	return shares, margin
}

func TestSimulatedSpatialFindings(t *testing.T) {
	bray := func(l landscape) landscape {
		l.x, l.y = BrayCurtis, BrayCurtis
		return l
	}
	for k, c := range []struct {
		name string
		landscape
	}{
		{"range 1, 3 variables", landscape{reach: 1, fields: 3}},
		{"no autocorrelation", landscape{fields: 1}},
		{"range 0.3, 1 variable", landscape{reach: 0.3, fields: 1}},
		{"range 0.3, 3 variables", landscape{reach: 0.3, fields: 3}},
		{"range 1, 1 variable", landscape{reach: 1, fields: 1}},
		{"clustered, range 0.3, 3 variables", landscape{reach: 0.3, fields: 3, clustered: true}},
		{"clustered, range 1, 3 variables", landscape{reach: 1, fields: 3, clustered: true}},
		{"Bray-Curtis, range 1, 3 species", bray(landscape{reach: 1, fields: 3, community: lognormal})},
		{"Bray-Curtis, range 0.3, 10 counted", bray(landscape{reach: 0.3, fields: 10, community: counted})},
		{"Bray-Curtis, clustered, niches", bray(landscape{reach: 1, fields: 3, community: niches, clustered: true})},
		{"power", landscape{reach: 0.3, fields: 3, effect: 0.7}},
		{"power, clustered", landscape{reach: 0.3, fields: 3, effect: 0.7, clustered: true}},
		{"power, Bray-Curtis", bray(landscape{reach: 0.3, fields: 3, effect: 0.7, community: lognormal})},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.sites = 50
			shares, margin := simulate(t, k == 0, func(random *rand.Rand, seed uint64) []bool {
				x, y, space := c.draw(t, random)
				// At 11 extreme surrogates p is over 0.05, whatever the others would give.
				opts := Options{Permutations: 199, StopAfter: 11, Seed: seed, Workers: 1}
				spatial, err := TestSpatial(t.Context(), x, y, space, opts)
				testkit.OK(t, err)
				partial, err := TestPartial(t.Context(), x, y, space, opts)
				testkit.OK(t, err)
				return []bool{mustTest(t, x, y, opts).P <= 0.05, partial.P <= 0.05, spatial.P <= 0.05}
			})
			t.Logf("p ≤ 0.05 by Test, TestPartial and TestSpatial: %.3f", shares)
			switch found := shares[2]; {
			case c.effect == 0 && (found < 0.03-margin || found > 0.075+margin):
				t.Errorf("the share of false findings is %.3f", found)
			case c.effect > 0 && !c.clustered && found < 0.75:
				t.Errorf("the power is %.3f", found)
			}
		})
	}
}

func TestSimulatedCoverage(t *testing.T) {
	for k, c := range []struct {
		n      int
		effect float64
	}{{50, 1}, {20, 1}, {200, 1}, {50, 0}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			draw := func(random *rand.Rand, n int) (x, y mat.Matrix) {
				a, b := normals(random, n, 3), normals(random, n, 3)
				b.Apply(func(i, j int, v float64) float64 { return v + c.effect*a.At(i, j) }, b)
				return mustDistances(t, a, Euclidean), mustDistances(t, b, Euclidean)
			}
			// The distances of independent pairs of objects give the population's r.
			var a, b []float64
			for random := seeded(2); len(a) < 100_000; {
				u, v := normals(random, 1, 3), normals(random, 1, 3)
				floats.AddScaled(v.RawRowView(0), c.effect, u.RawRowView(0))
				a, b = append(a, mat.Norm(u, 2)), append(b, mat.Norm(v, 2))
			}
			truth := stat.Correlation(a, b, nil)
			shares, margin := simulate(t, k == 0, func(random *rand.Rand, seed uint64) []bool {
				x, y := draw(random, c.n)
				i, err := Confidence(t.Context(), x, y, ConfidenceOptions{Seed: seed, Workers: 1})
				testkit.OK(t, err)
				return []bool{i.Low <= truth && truth <= i.High, i.PopulationLow <= truth && truth <= i.PopulationHigh}
			})
			t.Logf("r = %.2f is within the limits of subsamples and of the population: %.3f", truth, shares)
			if shares[1] < 0.93-margin {
				t.Errorf("the coverage is %.3f", shares[1])
			}
		})
	}
}

// A surrogate is a rotation of x's coordinates that keeps the power at each scale.
func TestSurrogatesKeepTheSpatialStructure(t *testing.T) {
	for _, l := range []landscape{
		{sites: 30, reach: 0.5, fields: 2},
		{sites: 30, reach: 0.5, fields: 4, community: lognormal, x: Manhattan},
	} {
		x, y, space := l.draw(t, seeded(3))
		twice := reordered{space.(*Labeled).Matrix, append(slices.Repeat([]int{0, 1}, 2), seeded(1).Perm(30)[:26]...), true}
		_, m, err := prepare(t.Context(), []string{"x", "y", "space"}, []mat.Matrix{x, y, twice}, Options{})
		testkit.OK(t, err)
		s, err := newSpectrum(t.Context(), m[0], m[2])
		testkit.OK(t, err)
		surrogate, err := s.newSurrogate().matrix(t.Context(), (&plan{n: 30}).drawFlips(1))
		testkit.OK(t, err)
		// This is the numerator of Moran's I, with minus the distances as weights.
		moran := func(m *matrix, scale float64) (sum float64) {
			cells, weights := &Condensed{m.half(0)}, mat.DenseCopyOf(twice)
			for i := range 30 {
				for j := range 30 {
					centered := weights.At(i, j) + mat.Sum(weights)/900 - (mat.Sum(weights.RowView(i))+mat.Sum(weights.RowView(j)))/30
					sum += centered * math.Pow(cells.At(i, j)*scale, float64(1+one(s.euclidean)))
				}
			}
			return sum
		}
		testkit.Near(t, "the autocorrelation", moran(surrogate, 1), moran(m[0], 1/m[0].high), 1e-9)
		if r := mustTest(t, &Condensed{surrogate.half(0)}, x, Options{}).R; r > 0.9 || s.euclidean != (l.x == Euclidean) {
			t.Errorf("%v: a surrogate correlates %v with x, which is Euclidean: %v", l.x, r, s.euclidean)
		}
	}
}

func TestEveryWayGivesTheCorrelationOfASurrogate(t *testing.T) {
	for _, l := range []landscape{
		{sites: 7, fields: 3, community: lognormal, x: BrayCurtis},
		{sites: 131, reach: 0.5, fields: 2},
		{sites: 131, reach: 0.5, fields: 10, community: counted, x: BrayCurtis, clustered: true},
		{sites: 70, fields: 4, community: lognormal, x: Manhattan},
	} {
		x, y, space := l.draw(t, seeded(5))
		for _, y := range []mat.Matrix{y, drawMatrix(seeded(1), l.sites, seeded(2).Float64, true, 0)} {
			tester, m, err := prepare(t.Context(), []string{"x", "y", "space"}, []mat.Matrix{x, y, space}, Options{})
			testkit.OK(t, err)
			s, err := newSpatial(t.Context(), m[0], m[1], m[2], Pearson)
			testkit.OK(t, err)
			if (s.quadratic == nil) != (l.x == Euclidean) {
				t.Fatalf("%v: the quadratic forms are used: %v", l.x, s.quadratic != nil)
			}
			for k := range 3 {
				u, flips := s.newSurrogate(), tester.drawFlips(k)
				formed, err := u.matrix(t.Context(), flips)
				testkit.OK(t, err)
				want := mustTest(t, &Condensed{formed.half(0)}, y, Options{NoPermutations: true}).R
				got, err := u.pearson(t.Context(), flips, s.standardized)
				testkit.OK(t, err)
				testkit.Near(t, "r by rows", got, want, 1e-12)
				if s.quadratic != nil {
					e, err := s.quadratic.pearson(t.Context(), flips)
					testkit.OK(t, err)
					testkit.Near(t, "r by the quadratic forms", e.r, want, e.slack/200)
				}
			}
		}
	}
	// Few sites have few surrogates, so x itself comes up, and must count as a tie.
	x, y, space := landscape{sites: 6, fields: 3, community: lognormal, x: BrayCurtis}.draw(t, seeded(6))
	got, err := TestSpatial(t.Context(), x, y, space, Options{KeepNull: true})
	testkit.OK(t, err)
	near := slices.DeleteFunc(got.Null, func(r float64) bool { return math.Abs(r-got.R) > 1e-6 })
	if len(near) == 0 {
		t.Fatal("no surrogate is x")
	}
	for _, r := range near {
		testkit.Near(t, "r of x as a surrogate", r, got.R, 1e-12)
	}
}

func TestSpatialOptionsAndRefusals(t *testing.T) {
	testkit.Procs(t, 3)
	x, y, space := landscape{sites: 20, reach: 0.3, fields: 2}.draw(t, seeded(4))
	for _, method := range methods {
		var results [2]Result
		for k := range results {
			var err error
			results[k], err = TestSpatial(t.Context(), x, y, space, Options{Method: method, Permutations: 99, Workers: 1 + 2*k})
			testkit.OK(t, err)
		}
		testkit.Near(t, "r", results[0].R, mustTest(t, x, y, Options{Method: method}).R, 0)
		testkit.Near(t, "z with more workers", results[1].Z, results[0].Z, 0)
	}
	var similar mat.Dense
	similar.Apply(func(_, _ int, v float64) float64 { return math.Exp(-v) }, x)
	for want, m := range map[string][3]mat.Matrix{
		"x is not the distances among points": {&similar, y, space},
		"y is the distances among the sites":  {x, space, space},
		"want distances":                      {x, y, symmetric(20, seeded(1).NormFloat64)},
		"x is not symmetric":                  {drawMatrix(seeded(1), 20, seeded(2).Float64, true, 0), y, space},
	} {
		_, err := TestSpatial(t.Context(), m[0], m[1], m[2], Options{})
		testkit.Fails(t, err, want)
	}
	_, err := TestSpatial(t.Context(), x, y, space, Options{NoPermutations: true})
	testkit.Fails(t, err, "takes none of")
	testkit.Cancels(t, func(ctx context.Context) error { return errorOf(TestSpatial(ctx, x, y, space, Options{})) })
}
