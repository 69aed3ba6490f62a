package mantel

import (
	"math"
	"runtime"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/testkit"
)

// crowded is a matrix that notes whether more than two goroutines read it at once.
type crowded struct {
	mat.Matrix
	readers  *atomic.Int32
	exceeded *atomic.Bool
}

func (c crowded) At(i, j int) float64 {
	if j == 0 {
		if c.readers.Add(1) > 2 {
			c.exceeded.Store(true)
		}
		runtime.Gosched()
		c.readers.Add(-1)
	}
	return c.Matrix.At(i, j)
}

func TestNestedWorkKeepsWithinWorkers(t *testing.T) {
	testkit.Procs(t, 8)
	x := crowded{shifted(1, 6000, 100, 0), new(atomic.Int32), new(atomic.Bool)}
	testkit.OK(t, errorOf(TestCosine(t.Context(), x, x, Options{NoPermutations: true, Workers: 2})))
	if x.exceeded.Load() {
		t.Error("more than 2 goroutines read the matrices")
	}
}

func TestProgressEndsAtItsTotal(t *testing.T) {
	x, y, space := landscape{sites: 30, reach: 0.3, fields: 2}.draw(t, seeded(1))
	ctx, done, total := t.Context(), 0, 0
	note := func(d, all int) { done, total = d, all }
	opts := Options{Progress: note, StopAfter: 5}
	for name, call := range map[string]func() error{
		"partial":     func() error { return errorOf(TestPartial(ctx, x, y, space, opts)) },
		"spatial":     func() error { return errorOf(TestSpatial(ctx, x, y, space, opts)) },
		"cosine":      func() error { return errorOf(TestCosine(ctx, x, y, opts)) },
		"regression":  func() error { return errorOf(Regress(ctx, x, []mat.Matrix{y}, RegressOptions{Progress: note})) },
		"correlogram": func() error { return errorOf(Correlogram(ctx, x, space, CorrelogramOptions{Progress: note})) },
	} {
		done, total = 0, 0
		testkit.OK(t, call())
		if done != total || total < defaultPermutations {
			t.Errorf("%s: the last report is %d of %d", name, done, total)
		}
	}
}

func TestEveryMetricSuitsASpatialTest(t *testing.T) {
	const n = 60
	random := seeded(1)
	_, y, space := landscape{sites: n, fields: 2}.draw(t, random)
	for _, species := range []int{2, 5, 40} {
		// The totals of the rows span four powers of ten, and many cells are 0.
		counts := mat.NewDense(n, species, nil)
		counts.Apply(func(i, j int, _ float64) float64 {
			return math.Floor(math.Exp(1.5*random.NormFloat64()))*math.Pow(10, float64(i%4)) + float64(one(j == i%species))/2
		}, counts)
		places := mat.NewDense(n, 2, nil)
		places.Apply(func(_, j int, _ float64) float64 { return float64(1+j) * (180*random.Float64() - 90) }, places)
		for metric := range GreatCircle + 1 {
			table := counts
			if metric == GreatCircle {
				table = places
			}
			if _, err := TestSpatial(t.Context(), mustDistances(t, table, metric), y, space, Options{Permutations: 9}); err != nil {
				t.Errorf("%v of %d species: %v", metric, species, err)
			}
		}
	}
}
