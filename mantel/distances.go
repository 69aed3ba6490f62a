package mantel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/pairwise"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// Metric is a distance between two rows a and b of a table.
type Metric int

// The distances. BrayCurtis, Jaccard and Ruzicka take no negative cells.
const (
	// Euclidean is √Σ(a - b)².
	Euclidean Metric = iota
	// ScaledEuclidean first divides each column by its standard deviation, as R's
	// scale and SciPy's seuclidean do. A constant column adds nothing.
	ScaledEuclidean
	// Manhattan is Σ|a - b|.
	Manhattan
	// BrayCurtis is Σ|a - b| / Σ(a + b).
	BrayCurtis
	// Jaccard compares presence and absence: of the columns that are not 0 in
	// either row, it is the share that are 0 in the other. It is SciPy's jaccard,
	// and vegan's with binary = TRUE.
	Jaccard
	// Ruzicka is Jaccard's distance for quantities, Σ|a - b| / Σmax(a, b). It is
	// vegan's jaccard by default.
	Ruzicka
	// Cosine is 1 - a·b / (‖a‖‖b‖).
	Cosine
	// Correlation is 1 less Pearson's correlation of a and b.
	Correlation
	// GreatCircle is kilometres on a sphere of radius 6371.0088. The table has
	// two columns of degrees: latitude and then longitude, unless it is a [Table]
	// whose header says otherwise, as "lon,lat" and "x,y" do.
	GreatCircle
)

var metricNames = enum.Names[Metric]{
	"euclidean", "scaled-euclidean", "manhattan", "bray", "jaccard", "ruzicka", "cosine", "correlation", "great-circle",
}

// String returns "euclidean", "scaled-euclidean", "manhattan", "bray",
// "jaccard", "ruzicka", "cosine", "correlation" or "great-circle".
func (m Metric) String() string { return metricNames.String(m) }

// MarshalText returns the name of m.
func (m Metric) MarshalText() ([]byte, error) { return metricNames.Marshal(m) }

// UnmarshalText sets m from its name, in any letter case.
func (m *Metric) UnmarshalText(name []byte) error { return metricNames.Unmarshal(m, name) }

// Distances returns the distance between every two rows of a table, as a
// [Condensed] matrix with the labels of the table if that is a [Table].
//
// A cell that is not finite is an error, and so is a distance that is undefined:
// [Cosine] from a row of zeros, [Correlation] from a constant row, and
// [BrayCurtis], [Jaccard] or [Ruzicka] between two rows of zeros.
//
// For n rows of k columns it takes O(n²k) time and 4n² + 8nk bytes. Each sum is
// that of a plain loop, so equal rows have equal distances.
func Distances(ctx context.Context, table mat.Matrix, metric Metric) (distances *Labeled, err error) {
	defer fault.Prefix("mantel", &err)
	if err := metricNames.Check("the metric", metric); err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	t, err := readRows(ctx, "table", table)
	if err != nil {
		return nil, err
	}
	m, err := newMeasure(ctx, t, metric)
	if err != nil {
		return nil, err
	}
	packed, err := pairwise.NewTable(ctx, t.Rows, m.cols, func(i int, row []float64) error {
		if err := t.checkFinite(i); err != nil {
			return err
		}
		copy(row, t.Row(i))
		return fault.At(m.prepare(i, row), "%s", t.rowName(i))
	})
	if err != nil {
		return nil, err
	}
	if empty := slices.Index(m.totals, 0); empty >= 0 && slices.Contains(m.totals[empty+1:], 0) {
		other := empty + 1 + slices.Index(m.totals[empty+1:], 0)
		return nil, fmt.Errorf("%s and %s are all zeros, so they have no %v distance",
			t.rowName(empty), t.rowName(other), metric)
	}
	cells, err := permsum.NewTriangleByBands(ctx, t.Rows, func(first int, band [][]float64) error {
		err := packed.Sums(ctx, m.term, first, band)
		for r, sums := range band {
			m.finish(first+r, sums)
		}
		return err
	})
	return t.distances(cells, err)
}

// DistancesFunc is [Distances] by the caller's own function, which is called
// once for each pair, concurrently, and must neither modify nor keep the rows.
// It is given cells that are NaN, and may return NaN for a missing distance.
func DistancesFunc(ctx context.Context, table mat.Matrix, distance func(a, b []float64) float64,
) (distances *Labeled, err error) {
	defer fault.Prefix("mantel", &err)
	if distance == nil {
		return nil, errors.New("the distance function is nil")
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	t, err := readRows(ctx, "table", table)
	if err != nil {
		return nil, err
	}
	const callsPerCheck = 64
	return t.distances(permsum.NewTriangleByBands(ctx, t.Rows, func(first int, band [][]float64) error {
		for r, row := range band {
			for k := range row {
				if k%callsPerCheck == 0 && ctx.Err() != nil {
					return ctx.Err()
				}
				row[k] = distance(t.Row(first+r), t.Row(first+r+1+k))
			}
		}
		return nil
	}))
}

func (t rows) distances(cells permsum.Triangle, err error) (*Labeled, error) {
	if err != nil {
		return nil, err
	}
	return &Labeled{Matrix: &Condensed{cells}, Name: t.table.Name, Labels: slices.Clone(t.table.Labels)}, nil
}

// measure is a metric in three steps: prepare rewrites each row, the term is
// summed for each pair, and finish turns the sums of a row into distances.
type measure struct {
	cols    int // of a prepared row
	prepare func(i int, row []float64) error
	term    pairwise.Term
	finish  func(i int, sums []float64)
	totals  []float64 // of each prepared row, for the metrics that divide by them
}

func newMeasure(ctx context.Context, t rows, metric Metric) (m *measure, err error) {
	m = &measure{cols: t.Cols, prepare: checkScale, term: pairwise.RootSquared, finish: func(int, []float64) {}}
	switch metric {
	case ScaledEuclidean:
		m.prepare, err = standardizer(ctx, t)
	case Manhattan:
		m.term = pairwise.Absolute
	case BrayCurtis, Jaccard, Ruzicka:
		a := abundances{metric, make([]float64, t.Rows)}
		m.prepare, m.term, m.finish, m.totals = a.prepare, pairwise.Absolute, a.finish, a.totals
	case Cosine:
		m.prepare, m.term, m.finish = normalize, pairwise.Product, takeComplements
	case Correlation:
		m.prepare, m.term, m.finish = centerAndNormalize, pairwise.Product, takeComplements
	case GreatCircle:
		m.cols, m.finish = 3, takeArcs
		m.prepare, err = spherePlacer(t)
	}
	return m, err
}

func checkScale(_ int, row []float64) error {
	if size := floats.Norm(row, math.Inf(1)); size > safeScale {
		return fmt.Errorf("a cell of %g is too large, and the limit is %g", size, safeScale)
	}
	return nil
}

// standardizer returns the step that divides each column by its deviation.
func standardizer(ctx context.Context, t rows) (func(int, []float64) error, error) {
	// Welford's method, which leaves a constant column no variance at all.
	means, squares := make([]float64, t.Cols), make([]float64, t.Cols)
	err := parallel.For(parallel.Limit(ctx, 1), t.Rows, func(i int) error {
		weight := 1 / float64(i+1)
		for j, v := range t.Row(i) {
			step := v - means[j]
			means[j] += step * weight
			squares[j] += step * (v - means[j])
		}
		return nil
	})
	deviations := squares
	for j, sum := range squares {
		deviations[j] = math.Sqrt(sum / float64(t.Rows-1))
		if !(deviations[j] > noiseLevel*math.Abs(means[j])) {
			deviations[j] = math.Inf(1)
		}
	}
	return func(i int, row []float64) error {
		err := checkScale(i, row)
		floats.Sub(row, means)
		floats.Div(row, deviations)
		return err
	}, err
}

// abundances measures the metrics that follow from D = Σ|a - b| and the totals
// A and B of two rows, since Σmax(a, b) = (A + B + D)/2.
type abundances struct {
	metric Metric
	totals []float64
}

func (a abundances) prepare(i int, row []float64) error {
	for j, v := range row {
		if v < 0 {
			return fmt.Errorf("a cell is %v, and the %v distance takes no negative ones", v, a.metric)
		}
		if a.metric == Jaccard {
			row[j] = float64(one(v > 0))
		}
		a.totals[i] += row[j]
	}
	return checkScale(i, row)
}

func (a abundances) finish(i int, sums []float64) {
	own, others := a.totals[i], a.totals[i+1:][:len(sums)]
	for k, d := range sums {
		if a.metric == BrayCurtis {
			d /= own + others[k]
		} else {
			d /= (own + others[k] + d) / 2
		}
		// Rows with nothing in common are all tied, however their sums round.
		if d > 1-noiseLevel {
			d = 1
		}
		sums[k] = d
	}
}

func normalize(_ int, row []float64) error {
	length := csr.Norm(row)
	if length == 0 || math.IsInf(length, 0) {
		return fmt.Errorf("its length is %v, so it has no cosine", length)
	}
	for j := range row {
		row[j] /= length
	}
	return nil
}

func centerAndNormalize(i int, row []float64) error {
	if err := checkScale(i, row); err != nil {
		return err
	}
	if low, high := floats.Min(row), floats.Max(row); high-low <= noiseLevel*max(high, -low) {
		return errors.New("it is constant, so it has no correlation")
	}
	floats.AddConst(-floats.Sum(row)/float64(len(row)), row)
	return normalize(i, row)
}

// takeComplements gives rows that point the same way a distance of exactly 0.
func takeComplements(_ int, cosines []float64) {
	for k, cosine := range cosines {
		switch {
		case cosine > 1-noiseLevel:
			cosine = 1
		case cosine < -1:
			cosine = -1
		}
		cosines[k] = 1 - cosine
	}
}

// earthRadius is the mean radius in kilometres.
const earthRadius = 6371.0088

// spherePlacer returns the step that turns degrees into a point on the unit
// sphere. The chord between two of those is accurate however near they are.
func spherePlacer(t rows) (func(int, []float64) error, error) {
	if t.Cols != 2 {
		return nil, fmt.Errorf("%s has %d columns, want latitude and longitude", t.name, t.Cols)
	}
	names := func(j int, part, axis string) bool {
		name := strings.ToLower(t.table.Columns[j])
		return strings.Contains(name, part) || name == axis
	}
	swapped := len(t.table.Columns) == 2 && (names(0, "lon", "x") || names(1, "lat", "y")) && !names(0, "lat", "y")
	return func(_ int, row []float64) error {
		latitude, longitude := row[0], row[1]
		if swapped {
			latitude, longitude = longitude, latitude
		}
		if math.Abs(latitude) > 90 || math.Abs(longitude) > 360 {
			return fmt.Errorf("latitude %v and longitude %v are not a place in degrees", latitude, longitude)
		}
		height, radius := math.Sincos(latitude * math.Pi / 180)
		sin, cos := math.Sincos(longitude * math.Pi / 180)
		row[0], row[1], row[2] = radius*cos, radius*sin, height
		return nil
	}, nil
}

func takeArcs(_ int, chords []float64) {
	for k, chord := range chords {
		chords[k] = 2 * earthRadius * math.Asin(min(1, chord/2))
	}
}

// rows is a caller's table, which has at least one cell.
type rows struct {
	linalg.Dense // may be the caller's memory
	name         string
	table        Table // only its names are used
}

// readRows shares the storage of a dense matrix, and copies any other.
func readRows(ctx context.Context, name string, m mat.Matrix) (rows, error) {
	t := rows{name: name}
	if table, ok := m.(*Table); ok && table != nil {
		m, t.table = table.Matrix, *table
	}
	n, err := rowCount(name, m)
	if err != nil {
		return t, err
	}
	_, cols := m.Dims()
	switch labels := t.table.Labels; {
	case n == 0 || cols == 0:
		return t, fmt.Errorf("%s is empty", name)
	case labels != nil && len(labels) != n:
		return t, fmt.Errorf("%s has %d rows and %d labels", name, n, len(labels))
	}
	if dense, ok := m.(*mat.Dense); ok {
		raw := dense.RawMatrix()
		t.Dense = linalg.Dense{Rows: n, Cols: cols, Stride: raw.Stride, Data: raw.Data}
		return t, nil
	}
	if err := memory.Charge(ctx, 8*float64(n)*float64(cols), "a copy of %s", name); err != nil {
		return t, err
	}
	t.Dense = linalg.NewDense(n, cols)
	return t, parallel.Blocks(ctx, n, permsum.RowsPerStep(cols), func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			mat.Row(t.Row(i), i, m)
		}
		return nil
	})
}

func (t rows) rowName(i int) string {
	if t.table.Labels != nil {
		return fmt.Sprintf("row %q", t.table.Labels[i])
	}
	return fmt.Sprintf("row %d", i)
}

func (t rows) checkFinite(i int) error {
	for j, v := range t.Row(i) {
		if math.IsNaN(v - v) {
			return fmt.Errorf("%s[%d,%d] is %v", t.name, i, j, v)
		}
	}
	return nil
}
