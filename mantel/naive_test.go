package mantel

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// naiveR correlates all cells off the diagonal that both matrices have.
func naiveR(x, y mat.Matrix, order []int, method Method) float64 {
	var a, b []float64
	for i, from := range order {
		for j, to := range order {
			if u, v := x.At(from, to), y.At(i, j); i != j && !math.IsNaN(u) && !math.IsNaN(v) {
				a, b = append(a, u), append(b, v)
			}
		}
	}
	if len(a) == 0 || slices.Min(a) == slices.Max(a) || slices.Min(b) == slices.Max(b) {
		return math.NaN()
	}
	switch method {
	case Spearman:
		a, b = naiveRanks(a), naiveRanks(b)
	case Kendall:
		var ab, aa, bb float64
		for i := range a {
			for j := range i {
				u, v := float64(cmp.Compare(a[i], a[j])), float64(cmp.Compare(b[i], b[j]))
				ab, aa, bb = ab+u*v, aa+u*u, bb+v*v
			}
		}
		return ab / math.Sqrt(aa*bb)
	}
	return stat.Correlation(a, b, nil)
}

func naiveRanks(values []float64) []float64 {
	sorted, ranks := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for k, v := range values {
		first, _ := slices.BinarySearch(sorted, v)
		end, _ := slices.BinarySearch(sorted, math.Nextafter(v, math.Inf(1)))
		ranks[k] = float64(first+end-1) / 2
	}
	return ranks
}

// naiveTest applies the definition of p to a statistic.
func naiveTest(statistic func(order []int) float64, opts Options) Result {
	same := slices.Sorted(slices.Values(opts.Orders[0]))
	result, hits := Result{R: statistic(same)}, 1
	for _, order := range opts.Orders {
		r := statistic(order)
		if math.IsNaN(r) {
			continue
		}
		if []float64{r - result.R, result.R - r, math.Abs(r) - math.Abs(result.R)}[opts.Alternative] >= -1.49e-8 {
			hits++
		}
		result.Null = append(result.Null, r)
	}
	result.P = float64(hits) / float64(1+len(result.Null))
	return result
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func randomOrders(random *rand.Rand, n, count int) [][]int {
	orders := make([][]int, count)
	for k := range orders {
		orders[k] = random.Perm(n)
	}
	return orders
}

func symmetric(n int, draw func() float64) *mat.Dense {
	m := mat.NewDense(n, n, nil)
	for i := range n {
		for j := range i {
			m.Set(i, j, draw())
			m.Set(j, i, m.At(i, j))
		}
	}
	return m
}

func documentsOf(t testing.TB, n, cols int, row func() (columns []int), weight func() float64) *vsm.Matrix {
	rows := csr.Matrix{Rows: n, Cols: cols, Ptr: []int{0}}
	for range n {
		for _, j := range row() {
			rows.Idx, rows.Val = append(rows.Idx, j), append(rows.Val, weight())
		}
		rows.Ptr = append(rows.Ptr, len(rows.Idx))
	}
	m, err := vsm.FromCSR(rows.CSR(), nil)
	testkit.OK(t, err)
	return m
}

// zipfDocuments have about the given number of terms, some far commoner than
// others.
func zipfDocuments(t testing.TB, random *rand.Rand, n, cols, terms int) *vsm.Matrix {
	zipf := rand.NewZipf(random, 1.05, 20, uint64(cols-1))
	return documentsOf(t, n, cols, func() (columns []int) {
		for range terms/2 + random.IntN(terms+1) {
			columns = append(columns, int(zipf.Uint64()))
		}
		return columns
	}, random.Float64)
}

// evenDocuments have weights of both signs in a share of their cells.
func evenDocuments(t testing.TB, random *rand.Rand, n, cols int, share float64) *vsm.Matrix {
	return documentsOf(t, n, cols, func() (columns []int) {
		for j := range cols {
			if random.Float64() < share {
				columns = append(columns, j)
			}
		}
		return columns
	}, func() float64 { return random.NormFloat64() + 0.5 })
}

// testBy is TestCosine by a given way.
func testBy(t testing.TB, x, y mat.Matrix, opts Options, way func(context.Context, *tester, []*documents) ([]Pair, error)) Result {
	n, _ := x.Dims()
	ctx := t.Context()
	tester, err := newTester(n, opts)
	testkit.OK(t, err)
	all, err := readDocuments(ctx, []string{"x", "y"}, []mat.Matrix{x, y})
	testkit.OK(t, err)
	result, err := only(way(ctx, tester, all))
	testkit.OK(t, err)
	return result
}
