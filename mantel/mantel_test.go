package mantel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

var methods = []Method{Pearson, Spearman, Kendall}

func mustTest(t testing.TB, x, y mat.Matrix, opts Options) Result {
	t.Helper()
	result, err := Test(t.Context(), x, y, opts)
	testkit.OK(t, err)
	return result
}

// These are faults that users of other tools reported.
func TestReportedCases(t *testing.T) {
	x := condensed(1, 2, 3, 4, 5, 6)
	for alternative, p := range map[Alternative]float64{Greater: 1, Less: 1.0 / 24, TwoSided: 1.0 / 24} {
		got := mustTest(t, x, condensed(6, 5, 4, 3, 2, 1), Options{Alternative: alternative})
		testkit.Near(t, "negative r", got.R, -1, 1e-15)
		testkit.Near(t, "its p", got.P, p, 0)
	}

	y := condensed(2, 1, 4, 3, 6, 5)
	testkit.Near(t, "plain r", mustTest(t, x, y, Options{}).R, 0.828571, 1e-6)
	got, err := TestPartial(t.Context(), x, y, condensed(1, 3, 2, 5, 4, 7), Options{})
	testkit.OK(t, err)
	testkit.Near(t, "partial r", got.R, 0.981889, 1e-6)

	y = condensed(1, 2, 3, 4, 5, 60)
	testkit.Near(t, "Pearson's r", mustTest(t, x, y, Options{}).R, 0.699304, 1e-6)
	if got := mustTest(t, x, y, Options{Method: Spearman}).String(); got != "spearman r = 1.0000, p = 0.04167 (greater, exact)" {
		t.Errorf("got %q", got)
	}

	y = condensed(1, 2, math.NaN(), 4, 5, 6)
	_, err = Test(t.Context(), x, y, Options{})
	testkit.Fails(t, err, "mantel: y[0,3] is NaN")
	got = mustTest(t, x, y, Options{SkipMissing: true})
	testkit.Near(t, "r without the missing pair", got.R, 1, 1e-15)
	testkit.Near(t, "its p", got.P, 1.0/24, 0)

	directed := mat.NewDense(3, 3, []float64{0, 1, 2, 3, 0, 4, 5, 6, 0})
	testkit.Near(t, "asymmetric r", mustTest(t, directed, directed.T(), Options{}).R, 0.5/17.5, 1e-15)
}

func TestRefusals(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	good := condensed(1, 2, 4)
	square := func(cells ...float64) mat.Matrix { return mat.NewDense(3, 3, cells) }
	for want, c := range map[string]struct {
		y    mat.Matrix
		opts Options
	}{
		"y is nil":                     {nil, Options{}},
		"mantel: y is nil":             {(*mat.Dense)(nil), Options{}},
		"x has 3 objects and y has 0":  {&Condensed{}, Options{}},
		"y has 0":                      {&mat.Dense{}, Options{}},
		"y is 3×2":                     {mat.NewDense(3, 2, nil), Options{}},
		"y is constant (7":             {condensed(7, 7, 7), Options{Method: Kendall}},
		"y is constant (0.3":           {condensed(0.3, math.Nextafter(0.3, 1), 0.3), Options{}},
		"y[1,2] is +Inf":               {condensed(1, 2, inf), Options{SkipMissing: true}},
		"y[2,0] is -Inf":               {square(0, 1, 2, 1, 0, 3, -inf, 3, 0), Options{}},
		"y[0,1] is +Inf":               {square(0, inf, 2, inf, 0, 3, 2, 3, 0), Options{}},
		"y[2,1] is NaN":                {square(0, 1, 2, 1, 0, 3, 2, nan, 0), Options{}},
		"y has only missing values":    {condensed(nan, nan, nan), Options{SkipMissing: true}},
		"one side of its diagonal":     {square(0, 0, 0, 1, 0, 0, 2, 3, 0), Options{}},
		"Options.Method is 3":          {good, Options{Method: 3}},
		"Options.Alternative is -1":    {good, Options{Alternative: -1}},
		"Options.Permutations is -1":   {good, Options{Permutations: -1}},
		"Options.StopAfter is -1":      {good, Options{StopAfter: -1}},
		"Options.Workers is -1":        {good, Options{Workers: -1}},
		"NoPermutations cannot":        {good, Options{NoPermutations: true, Permutations: 9}},
		"Strata has 2 labels for 3":    {good, Options{Strata: []int{0, 0}}},
		"none can move":                {good, Options{Strata: []int{0, 1, 2}}},
		"Orders is empty":              {good, Options{Orders: [][]int{}}},
		"Orders cannot be combined":    {good, Options{Orders: [][]int{{0, 1, 2}}, Strata: []int{0, 0, 0}}},
		"Orders[0] has 2 indexes":      {good, Options{Orders: [][]int{{0, 1}}}},
		"Orders[0][2] is 3, want 0 to": {good, Options{Orders: [][]int{{1, 2, 3}}}},
		"Orders[1] has 1 twice":        {good, Options{Orders: [][]int{{0, 1, 2}, {1, 1, 2}}}},
	} {
		_, err := Test(t.Context(), good, c.y, c.opts)
		testkit.Fails(t, err, want)
	}

	_, err := Test(t.Context(), condensed(1), condensed(2), Options{})
	testkit.Fails(t, err, "x has 2 objects, want at least 3")
	for _, method := range methods {
		_, err = Test(t.Context(), condensed(1, 2, nan), condensed(nan, 1, 2), Options{Method: method, SkipMissing: true})
		testkit.Fails(t, err, "x and y have no correlation")
	}
	_, err = TestPartial(t.Context(), condensed(3, 1, 2), good, condensed(2, 4, 8), Options{})
	testkit.Fails(t, err, "y and z correlate perfectly")
	_, err = TestAll(t.Context(), []mat.Matrix{good}, Options{})
	testkit.Fails(t, err, "want at least 2 matrices")
	_, err = TestAll(t.Context(), []mat.Matrix{good, good, condensed(1, nan, 2)}, Options{})
	testkit.Fails(t, err, "matrices[2][0,2] is NaN")
	_, err = NewCondensed(make([]float64, 7))
	testkit.Fails(t, err, "4 objects have 6 pairs and 5 have 10")
}

// formula is a matrix that takes no memory.
type formula struct {
	n  int
	at func(i, j int) float64
}

func (f formula) Dims() (int, int)    { return f.n, f.n }
func (f formula) At(i, j int) float64 { return f.at(i, j) }
func (f formula) T() mat.Matrix       { return mat.Transpose{Matrix: f} }

func TestTooLargeIsRefusedUnread(t *testing.T) {
	testkit.MemoryLimit(t, 256<<20)
	for _, n := range []int{10_000, maxObjects + 1} {
		m := formula{n, func(int, int) float64 { panic("read") }}
		if _, err := Test(t.Context(), m, m, Options{}); !errors.Is(err, ErrTooLarge) {
			t.Errorf("n = %d: got error %v", n, err)
		}
	}
	m := symmetric(20, seeded(1).Float64)
	if _, err := Test(t.Context(), m, m, Options{Permutations: maxPermutations, KeepNull: true}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got error %v", err)
	}
}

func TestFormsOfAMatrixAgree(t *testing.T) {
	const n = 37
	random := seeded(2)
	x, y := symmetric(n, random.Float64), symmetric(n, random.Float64)
	var pairs []float64
	for i := range n {
		pairs = append(pairs, x.RawRowView(i)[i+1:]...)
	}
	changed := func(change func(i, j int, v float64) float64) *mat.Dense {
		var m mat.Dense
		m.Apply(change, x)
		return &m
	}
	padded := mat.NewDense(n+3, n+3, nil).Slice(1, n+1, 2, n+2).(*mat.Dense)
	padded.Copy(x)
	noisy := changed(func(i, j int, v float64) float64 { return v + 1e-15*float64(one(i > j)) })
	for name, form := range map[string]mat.Matrix{
		"condensed": condensed(pairs...), "symmetric": mat.NewSymDense(n, x.RawMatrix().Data),
		"slice": padded, "noisy": noisy, "noisy formula": formula{n, noisy.At},
		"NaN diagonal": changed(func(i, j int, v float64) float64 { return []float64{v, math.NaN()}[one(i == j)] }),
		"huge":         changed(func(_, _ int, v float64) float64 { return (v - 0.5) * math.MaxFloat64 * 2 }),
		"tiny":         changed(func(_, _ int, v float64) float64 { return v * 1e-300 }),
	} {
		for _, method := range methods {
			opts := Options{Method: method, Permutations: 49}
			got, want := mustTest(t, form, y, opts), mustTest(t, x, y, opts)
			testkit.Near(t, name+": r", got.R, want.R, 1e-13)
			testkit.Near(t, name+": p", got.P, want.P, 0)
		}
	}
}

func TestAsymmetryIsReported(t *testing.T) {
	even, mistyped := mat.NewDense(3, 3, []float64{0, 1, 2, 1, 0, 4, 2, 4, 0}), mat.NewDense(3, 3, []float64{0, 1, 2, 1, 0, 4, 2, 40, 0})
	if mustTest(t, even, even, Options{}).Asymmetric || !mustTest(t, even, mistyped, Options{}).Asymmetric {
		t.Error("the result does not say which test was asymmetric")
	}
}

func TestDocumentsAreNotDistances(t *testing.T) {
	_, square, err := vsm.Fit(t.Context(), []string{"a b", "b c c", "a c"}, vsm.Options{})
	testkit.OK(t, err)
	_, err = Test(t.Context(), square, square, Options{})
	testkit.Fails(t, err, "use TestCosine")
}

func TestAnOutlierHidesNoAsymmetry(t *testing.T) {
	random := seeded(9)
	x, y := drawMatrix(random, 8, random.Float64, true, 0), symmetric(8, random.Float64)
	x.Set(0, 7, 1e12)
	x.Set(7, 0, 1e12)
	testkit.Near(t, "r", mustTest(t, x, y, Options{Method: Spearman}).R, naiveR(x, y, []int{0, 1, 2, 3, 4, 5, 6, 7}, Spearman), 1e-12)
}

func TestCondensedIsNotCopied(t *testing.T) {
	const n = 1000
	random, pairs := seeded(3), make([]float64, n*(n-1)/2)
	for k := range pairs {
		pairs[k] = random.Float64()
	}
	kept := slices.Clone(pairs)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	mustTest(t, condensed(pairs...), condensed(pairs...), Options{Permutations: 9, Workers: 2})
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 6*n*n || !slices.Equal(pairs, kept) {
		t.Errorf("allocated %d bytes, or changed the input", used)
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	testkit.Procs(t, 5)
	for _, c := range []struct {
		n    int
		opts Options
	}{
		{700, Options{}}, {2000, Options{Method: Spearman}}, {700, Options{KeepNull: true}},
		{90, Options{Method: Kendall}}, {300, Options{StopAfter: 3}},
	} {
		random := seeded(4)
		x, y := symmetric(c.n, random.Float64), symmetric(c.n, random.Float64)
		c.opts.Permutations, c.opts.Workers = 19, 1
		want := mustTest(t, x, y, c.opts)
		c.opts.Workers = 5
		if got := mustTest(t, x, y, c.opts); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, and with one worker %+v", got, want)
		}
	}
}

func TestAllEqualsEachPair(t *testing.T) {
	random := seeded(5)
	matrices := []mat.Matrix{symmetric(30, random.Float64), symmetric(30, random.Float64), drawMatrix(random, 30, random.Float64, true, 0)}
	for _, method := range methods {
		var last, total int
		opts := Options{Method: method, Permutations: 99, Progress: func(done, all int) { last, total = done, all }}
		pairs, err := TestAll(t.Context(), matrices, opts)
		testkit.OK(t, err)
		if len(pairs) != 3 || last != 3*99 || total != last {
			t.Fatalf("got %d pairs and progress %d of %d", len(pairs), last, total)
		}
		for k, at := range [][2]int{{0, 1}, {0, 2}, {1, 2}} {
			if want := (Pair{at[0], at[1], mustTest(t, matrices[at[0]], matrices[at[1]], opts)}); !reflect.DeepEqual(pairs[k], want) {
				t.Errorf("got %+v, want %+v", pairs[k], want)
			}
		}
	}
}

func TestZAndNull(t *testing.T) {
	random := seeded(6)
	x, y := symmetric(50, random.Float64), symmetric(50, random.Float64)
	strata := slices.Repeat([]int{0, 1}, 25)
	kept := mustTest(t, x, y, Options{KeepNull: true, Strata: strata})
	mean, deviation := stat.MeanStdDev(kept.Null, nil)
	testkit.Near(t, "z", kept.Z, (kept.R-mean)/deviation, 1e-12)
	testkit.Near(t, "z from rounded sums", mustTest(t, x, y, Options{Strata: strata}).Z, kept.Z, 1e-3)
	free := mustTest(t, x, y, Options{})
	want := Result{R: kept.R, P: 1, Z: free.Z, ExactZ: true, Bound: free.Bound}
	if got := mustTest(t, x, y, Options{NoPermutations: true}); kept.ExactZ || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v without permutations", got)
	}
}

func TestStopAfter(t *testing.T) {
	random := seeded(7)
	x, y := symmetric(40, random.Float64), symmetric(40, random.Float64)
	all, used := mustTest(t, x, y, Options{KeepNull: true}), 0
	for hits := 0; hits < 10; used++ {
		hits += one(all.Null[used] >= all.R)
	}
	var last int
	got := mustTest(t, x, y, Options{StopAfter: 10, Progress: func(done, _ int) { last = done }})
	if got.Permutations != used || got.P != 10/float64(used) || last != 999 {
		t.Errorf("got %v and progress %d, want a stop after %d", got, last, used)
	}
	testkit.Near(t, "p of a strong association", mustTest(t, x, x, Options{StopAfter: 10}).P, 0.001, 0)
}

func TestPermutationsAreEven(t *testing.T) {
	const each = 1000
	strata := []int{5, -1, 5, 5, -1, 9}
	p, err := newPlan(len(strata), Options{Strata: strata, Permutations: 11})
	testkit.OK(t, err)
	tallyOf := func(count int) map[string]int {
		seen := map[string]int{}
		for k := range count {
			order := []int32{0, 1, 2, 3, 4, 5}
			p.arrange(order, k)
			for i, to := range order {
				if strata[i] != strata[to] {
					t.Fatalf("%v leaves its strata", order)
				}
			}
			seen[fmt.Sprint(order)]++
		}
		return seen
	}
	if seen := tallyOf(p.count); !p.exact || len(seen) != 11 || seen["[0 1 2 3 4 5]"] > 0 {
		t.Fatalf("enumerated %v", seen)
	}
	p.exact = false
	for order, count := range tallyOf(12 * each) {
		testkit.Near(t, "the count of "+order, float64(count), each, 4*math.Sqrt(each))
	}
}

func TestOneStratumIsNone(t *testing.T) {
	for _, n := range []int{9, 10} {
		random := seeded(10)
		x, y := symmetric(n, random.Float64), symmetric(n, random.Float64)
		got, want := mustTest(t, x, y, Options{KeepNull: true}), mustTest(t, x, y, Options{KeepNull: true, Strata: make([]int, n)})
		if !slices.Equal(got.Null, want.Null) {
			t.Errorf("n = %d: the permutations differ", n)
		}
	}
}

func TestCancellation(t *testing.T) {
	random := seeded(8)
	x, y, z := symmetric(200, random.Float64), symmetric(200, random.Float64), symmetric(200, random.Float64)
	documents := zipfDocuments(t, random, 3000, 500, 5)
	for _, method := range methods {
		// Cancelling from the callback reaches the permutations; Cancels, the preparation.
		ctx, cancel := context.WithCancel(t.Context())
		opts := Options{Method: method, Permutations: maxPermutations, StopAfter: 1, Progress: func(int, int) { cancel() }}
		if _, err := Test(ctx, x, x, opts); err != context.Canceled { //nolint:errorlint // It must be bare.
			t.Errorf("%v: got error %v", method, err)
		}
		opts.Progress = nil
		testkit.Cancels(t, func(ctx context.Context) error { _, err := TestPartial(ctx, x, y, z, opts); return err })
		testkit.Cancels(t, func(ctx context.Context) error { _, err := TestCosine(ctx, documents, documents, opts); return err })
	}
	testkit.Cancels(t, func(ctx context.Context) error { _, err := Correlogram(ctx, x, y, CorrelogramOptions{}); return err })
}

func TestCallbackPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if p := fmt.Sprint(recover()); !strings.HasPrefix(p, "cell") {
			t.Errorf("recovered %v", p)
		}
	}()
	m := formula{1000, func(int, int) float64 { panic("cell") }}
	mustTest(t, m, m, Options{})
}
