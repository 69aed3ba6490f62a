package mantel

import (
	"context"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/lexspace/lexspace/internal/testkit"
)

// naiveDistance applies the definition of a metric to two rows of a table.
func naiveDistance(table *mat.Dense, metric Metric, a, b []float64) float64 {
	sum := func(term func(u, v float64, j int) float64) (total float64) {
		for j := range a {
			total += term(a[j], b[j], j)
		}
		return total
	}
	switch metric {
	case ScaledEuclidean:
		return math.Sqrt(sum(func(u, v float64, j int) float64 {
			return (u - v) * (u - v) / stat.Variance(mat.Col(nil, j, table), nil)
		}))
	case Manhattan:
		return floats.Distance(a, b, 1)
	case BrayCurtis:
		return floats.Distance(a, b, 1) / (floats.Sum(a) + floats.Sum(b))
	case Jaccard:
		return 1 - sum(func(u, v float64, _ int) float64 { return float64(one(u*v > 0)) })/
			sum(func(u, v float64, _ int) float64 { return float64(one(u+v > 0)) })
	case Ruzicka:
		return floats.Distance(a, b, 1) / sum(func(u, v float64, _ int) float64 { return max(u, v) })
	case Cosine:
		return 1 - floats.Dot(a, b)/floats.Norm(a, 2)/floats.Norm(b, 2)
	case Correlation:
		return 1 - stat.Correlation(a, b, nil)
	}
	return floats.Distance(a, b, 2)
}

func TestDistancesFollowTheirDefinitions(t *testing.T) {
	random := seeded(1)
	for _, size := range [][2]int{{3, 30}, {37, 21}} {
		table := normals(random, size[0], size[1])
		table.Apply(func(i, j int, v float64) float64 { return max(float64(one(i == j%size[0])), 3*v) }, table)
		for metric := range GreatCircle {
			want, err := DistancesFunc(t.Context(), table, func(a, b []float64) float64 {
				return naiveDistance(table, metric, a, b)
			})
			testkit.OK(t, err)
			if !mat.EqualApprox(mustDistances(t, table.T().T(), metric), want, 1e-13) {
				t.Errorf("%v differs on %v", metric, size)
			}
		}
	}
}

func TestEqualRowsAreAtDistanceZero(t *testing.T) {
	table := mat.NewDense(3, 3, []float64{0.1, 0.7, 0, 0.1, 0.7, 0, 0, 0, 0.3})
	for metric := range GreatCircle {
		d := mustDistances(t, table, metric)
		testkit.Near(t, metric.String(), d.At(0, 1), 0, 0)
		testkit.Near(t, metric.String(), d.At(0, 2), d.At(1, 2), 0)
	}
	constant := mat.NewDense(3, 2, []float64{0.1, 1, 0.1, 2, 0.1, 3})
	testkit.Near(t, "with a constant column", mustDistances(t, constant, ScaledEuclidean).At(0, 2), 2, 1e-15)
}

func TestGreatCircle(t *testing.T) {
	places := mat.NewDense(5, 2, []float64{0, 179.5, 0, -179.5, 90, 10, 0, -0.5, 1e-7, 179.5})
	swapped := mat.NewDense(5, 2, nil)
	swapped.Mul(places, mat.NewDense(2, 2, []float64{0, 1, 1, 0}))
	const degree = earthRadius * math.Pi / 180
	tables := []mat.Matrix{places}
	for _, names := range [][2]string{
		{"Latitude", "Longitude"}, {"y", "x"}, {"population_lat", "population_lon"}, {"colonyLat", "colonyLon"},
		{"isolate lat", "isolate lng"},
	} {
		tables = append(tables, &Table{Matrix: places, Columns: names[:]},
			&Table{Matrix: swapped, Columns: []string{names[1], names[0]}})
	}
	for _, table := range tables {
		d := mustDistances(t, table, GreatCircle)
		testkit.Near(t, "across the date line", d.At(0, 1), degree, 1e-9)
		testkit.Near(t, "to the pole", d.At(0, 2), 90*degree, 1e-9)
		testkit.Near(t, "to the antipode", d.At(0, 3), 180*degree, 1e-3)
		testkit.Near(t, "a centimetre", d.At(0, 4), 1e-7*degree, 1e-12)
	}
}

func TestDistanceRefusals(t *testing.T) {
	table := func(cells ...float64) mat.Matrix { return mat.NewDense(len(cells)/2, 2, cells) }
	for want, c := range map[string]struct {
		table  mat.Matrix
		metric Metric
	}{
		"table is nil":                  {(*Table)(nil), Euclidean},
		"table is empty":                {&mat.Dense{}, Euclidean},
		"the metric is 99":              {table(1, 2), 99},
		"table[1,0] is NaN":             {table(1, 2, math.NaN(), 4), ScaledEuclidean},
		"row 1: a cell of 1e+200":       {table(1, 2, 1e200, 4), Euclidean},
		"row 1: a cell is -3":           {table(1, 2, -3, 4), BrayCurtis},
		"row 0 and row 2 are all zeros": {table(0, 0, 3, 4, 0, 0), Jaccard},
		`row "b": its length is 0`:      {&Table{Matrix: table(1, 2, 0, 0), Labels: []string{"a", "b"}}, Cosine},
		"row 0: it is constant":         {table(2, 2, 3, 4), Correlation},
		"latitude 120 and longitude 30": {table(120, 30, 3, 4), GreatCircle},
		"want latitude and longitude":   {mat.NewDense(2, 3, nil), GreatCircle},
		"table has 1 rows and 2 labels": {&Table{Matrix: table(1, 2), Labels: []string{"a", "b"}}, Cosine},
	} {
		_, err := Distances(t.Context(), c.table, c.metric)
		testkit.Fails(t, err, want)
	}
	_, err := DistancesFunc(t.Context(), table(1, 2), nil)
	testkit.Fails(t, err, "function is nil")
	square := &Table{Matrix: symmetric(3, seeded(1).Float64)}
	_, err = Test(t.Context(), square, square, Options{})
	testkit.Fails(t, err, "use Distances")
	large := normals(seeded(2), 500, 3)
	testkit.Cancels(t, func(ctx context.Context) error { return errorOf(Distances(ctx, large, Euclidean)) })
}
