package mantel

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/pairwise"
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
// [Condensed] matrix with the labels of the table if it has any.
//
// A cell that is not finite is an error, and so is a distance that is undefined:
// [Cosine] from a row of zeros, [Correlation] from a constant row, and
// [BrayCurtis], [Jaccard] or [Ruzicka] between two rows of zeros.
//
// For n rows of k columns it takes O(n²k) time and 4n² + 8nk bytes. Each sum is
// that of a plain loop, so equal rows have equal distances. The work is spread
// over GOMAXPROCS goroutines.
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
