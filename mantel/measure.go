package mantel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/pairwise"
	"github.com/lexspace/lexspace/internal/parallel"
)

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
	swapped := len(t.table.Columns) == 2 && eastward(t.table.Columns[0]) > eastward(t.table.Columns[1])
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

// eastward is 1 if a heading suggests longitude, -1 for latitude, and 0 for both
// or neither. Only the difference between two headings counts, since other words
// hold those letters too, as in "population_lon" and "colony_lat".
func eastward(heading string) int {
	h := strings.ToLower(heading)
	longitude := h == "x" || strings.Contains(h, "lon") || strings.Contains(h, "lng")
	return one(longitude) - one(h == "y" || strings.Contains(h, "lat"))
}

func takeArcs(_ int, chords []float64) {
	for k, chord := range chords {
		chords[k] = 2 * earthRadius * math.Asin(min(1, chord/2))
	}
}
