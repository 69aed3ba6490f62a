// Package pairwise sums a term over the columns of every two rows of a table,
// which is most of the work of a distance.
//
// The table is stored 16 rows at a time, with the 16 cells of a column side by
// side, so that each lane of a vector holds the sum of another pair. A sum runs
// over the columns in order, as a plain loop's does, and is the same to the last
// bit on every processor: equal rows give equal distances, and ties stay ties.
package pairwise

//go:generate go run -C ../tools/asm ./pairwise -pkg pairwise -out ../../pairwise/tile_amd64.s -stubs ../../pairwise/tile_amd64.go

import (
	"context"
	"math"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Term is what a column adds to the sum of two rows whose cells are a and b.
type Term int

// The terms.
const (
	RootSquared Term = iota // (a - b)², with the square root taken of the sum
	Absolute                // |a - b|
	Product                 // a·b
)

const (
	tileRows   = 4
	panelWidth = 16
)

// instructions names an inner loop.
type instructions int

const (
	portable instructions = iota
	avx2
	avx512
)

// tile holds the sums of a few rows with each row of a panel.
type tile [tileRows][panelWidth]float64

// Table is the rows of a table, in panels.
type Table struct {
	rows, cols int
	panels     [][]float64
}

// NewTable returns the table of one or more columns whose rows fill writes. It
// calls fill concurrently.
func NewTable(ctx context.Context, rows, cols int, fill func(i int, row []float64) error) (*Table, error) {
	bytes := 8 * float64(parallel.RoundUp(rows, panelWidth)) * float64(cols)
	if err := memory.Charge(ctx, bytes, "a table of %d rows and %d columns", rows, cols); err != nil {
		return nil, err
	}
	t := &Table{rows, cols, make([][]float64, parallel.CeilDiv(rows, panelWidth))}
	newRow := func() []float64 { return make([]float64, cols) }
	return t, parallel.ForWith(ctx, len(t.panels), newRow, func(row []float64, p int) error {
		t.panels[p] = make([]float64, panelWidth*cols)
		for lane := range min(panelWidth, rows-p*panelWidth) {
			if err := fill(p*panelWidth+lane, row); err != nil {
				return err
			}
			for k, v := range row {
				t.panels[p][k*panelWidth+lane] = v
			}
		}
		return nil
	})
}

// Sums sets sums[r][k] to the sum for rows i = first+r and i+1+k, for all the
// rows after i.
func (t *Table) Sums(ctx context.Context, term Term, first int, sums [][]float64) error {
	const columnsPerCheck = 1 << 16
	var out tile
	end, unchecked := first+len(sums), 0
	for p := first / panelWidth; p < len(t.panels); p++ {
		left, right := p*panelWidth, min(t.rows, (p+1)*panelWidth)
		for top := first / tileRows * tileRows; top < min(end, right); top += tileRows {
			out.set(term, t.panels[top/panelWidth][top%panelWidth:], t.panels[p])
			for i := max(top, first); i < min(end, right, top+tileRows); i++ {
				j := max(left, i+1)
				copy(sums[i-first][j-i-1:], out[i-top][j-left:])
			}
			unchecked += t.cols
		}
		if unchecked > columnsPerCheck {
			if err := ctx.Err(); err != nil {
				return err
			}
			unchecked = 0
		}
	}
	return nil
}

// tileGo takes the first four rows of a panel, or of the tail of one. The
// conversions forbid fused multiply-adds.
func tileGo(term Term, out *tile, rows, panel []float64) {
	for j := range panelWidth {
		var s0, s1, s2, s3 float64
		for at := 0; at < len(panel); at += panelWidth {
			a, b := (*[tileRows]float64)(rows[at:]), panel[at+j]
			switch term {
			case RootSquared:
				d0, d1, d2, d3 := a[0]-b, a[1]-b, a[2]-b, a[3]-b
				s0, s1, s2, s3 = s0+float64(d0*d0), s1+float64(d1*d1), s2+float64(d2*d2), s3+float64(d3*d3)
			case Absolute:
				s0, s1, s2, s3 = s0+math.Abs(a[0]-b), s1+math.Abs(a[1]-b), s2+math.Abs(a[2]-b), s3+math.Abs(a[3]-b)
			case Product:
				s0, s1, s2, s3 = s0+float64(a[0]*b), s1+float64(a[1]*b), s2+float64(a[2]*b), s3+float64(a[3]*b)
			}
		}
		if term == RootSquared {
			s0, s1, s2, s3 = math.Sqrt(s0), math.Sqrt(s1), math.Sqrt(s2), math.Sqrt(s3)
		}
		out[0][j], out[1][j], out[2][j], out[3][j] = s0, s1, s2, s3
	}
}
