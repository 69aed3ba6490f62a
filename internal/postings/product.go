package postings

// Dense vectors, such as DSIR's, share thousands of terms. Their sums would be
// too coarse in 16 bits, and a row at a time is slow. So the common columns of
// such a matrix are multiplied with a batch of queries at once, in fixed point,
// and the outcome is the base of a search of the other columns.

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

const (
	// A column is common if more than one row in commonRatio has it.
	commonRatio = 8
	// A product takes about productSpeedUp columns in the time that a search takes
	// for one, once there are fewestCommon to spread its fixed costs over.
	productSpeedUp = 6
	fewestCommon   = 48
)

// commonColumns judges from a sample of the rows. A wrong choice costs only time.
func commonColumns(ctx context.Context, rows csr.Matrix) (common []int, err error) {
	const samples = 512
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	every := max(1, rows.Rows/samples)
	df, err := frequencies(ctx, rows, every)
	for j, n := range df {
		if int(n) > rows.Rows/every/commonRatio {
			common = append(common, j)
		}
	}
	return common, err
}

// productPays reports whether the queries have enough of the common columns.
// Terms that cancel make sums useless as bounds, so with those a few are enough.
func (m *Matrix) productPays(queries csr.Matrix) bool {
	fewest := fewestCommon
	if m.signed {
		fewest = 1
	}
	if len(m.common) < fewest {
		return false
	}
	const samples = 32
	held, sampled := 0, 0
	for i := 0; i < queries.Rows; i += parallel.CeilDiv(queries.Rows, samples) {
		columns, _ := queries.Row(i)
		held, sampled = held+countShared(columns, m.common), sampled+1
	}
	return held >= sampled*max(fewest, len(m.common)/productSpeedUp)
}

// countShared returns how many numbers two sorted lists share.
func countShared(a, b []int) (n int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, n = a[1:], b[1:], n+1
		}
	}
	return n
}

// product is a matrix's common columns, and the segments of the rest.
type product struct {
	*inverted
	rest csr.Matrix
	// places has by column its place among the common ones or, for any other, the
	// bitwise complement of the place of the next.
	places []int32
	fixed  linalg.Fixed
	packed *linalg.PackedFixed
	widest float64 // the greatest sum of the magnitudes in a row
}

func (m *Matrix) newProduct(ctx context.Context) (p *product, err error) {
	const cellBytes, placeBytes, padding = 2 + 2, 4, 32 // A cell is in a row, and packed.
	n := m.rows.Rows
	size := cellBytes*float64(n)*float64(len(m.common)+padding) + placeBytes*float64(m.rows.Cols)
	if err := memory.Charge(ctx, size, "an index of %d dense rows", n); err != nil {
		return nil, err
	}
	p = &product{places: make([]int32, m.rows.Cols), fixed: linalg.NewFixed(n, len(m.common))}
	next := 0
	for j := range p.places {
		p.places[j] = ^int32(next)
		if next < len(m.common) && m.common[next] == j {
			p.places[j] = int32(next)
			next++
		}
	}
	sums := make([]float64, n)
	noScratch := func() struct{} { return struct{}{} }
	p.rest, err = csr.Build(ctx, n, m.rows.Cols, noScratch, func(_ struct{}, i int, b *csr.Builder) error {
		columns, weights := m.rows.Row(i)
		sums[i] = p.setRow(p.fixed.Row(i), columns, weights, m.divisors[i], b.Add)
		return nil
	})
	if err != nil {
		return nil, err
	}
	p.widest = slices.Max(sums)
	if p.packed, err = linalg.PackFixed(ctx, p.fixed); err != nil {
		return nil, err
	}
	p.inverted, err = m.invert(ctx, p.rest)
	return p, err
}

// setRow rounds a vector's common weights to fixed point, and returns the sum of
// their magnitudes. It passes the others to rest.
func (p *product) setRow(
	row []int16, columns []int, weights []float64, divisor float64, rest func(column int, weight float64),
) (sum float64) {
	const shift = linalg.FixedOne + 1 // makes every value positive, so that truncating rounds down
	memory.Touch(row)
	clear(row)
	for k, j := range columns {
		if p.places[j] < 0 {
			rest(j, weights[k])
			continue
		}
		w := weights[k] / divisor
		row[p.places[j]] = int16(int32(w*linalg.FixedOne+(shift+0.5)) - shift)
		sum += math.Abs(w)
	}
	return sum
}

// rowDot is [csr.Matrix.RowDot] for a query that is also given by place. A row with
// every common column has them in runs between its others. Those need no columns
// read, which halves the wait for memory.
func (p *product) rowDot(rows *csr.Matrix, i int, byColumn, byPlace []float64) (sum float64) {
	const shortestRun = 16 // on average, to repay a call
	_, weights := rows.Row(i)
	others, _ := p.rest.Row(i)
	if len(weights) < len(byPlace)+len(others) || shortestRun*len(others) > len(byPlace) {
		return rows.RowDot(i, byColumn)
	}
	from := 0
	for _, j := range others {
		to := int(^p.places[j])
		sum += linalg.Dot(byPlace[from:to], weights[from:]) + weights[to]*byColumn[j]
		from, weights = to, weights[1:]
	}
	return sum + linalg.Dot(byPlace[from:], weights[from:])
}

// errorBound returns the most by which a product is wrong, for a query whose
// magnitudes have the given sum. Each factor is off by up to half a step.
func (p *product) errorBound(sum float64) float64 {
	const halfStep = 0.5 / linalg.FixedOne
	return halfStep*(sum+p.widest+halfStep*float64(p.fixed.Cols)) + roundoff
}
