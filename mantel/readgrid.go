package mantel

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lexspace/lexspace/internal/sheet"
)

// A square or a triangle is read in three steps, each of which an option can
// settle. This file finds the block of values, which has as many rows as
// columns, and readlabels.go the labels around it. Then readtriangle.go finds which
// side of the block is filled, and whether its edge is the diagonal.

// grid is a square block with what stands around it.
type grid struct {
	block
	above, below []sheet.Row
	count        int // of objects, if the file states it
}

// findGrid works up from the last row of values, as what stands above a matrix
// varies most.
func (f *file) findGrid() (*grid, error) {
	if err := f.checkHasData(); err != nil {
		return nil, err
	}
	end := len(f.Rows)
	for !f.Rows[end-1].IsData() {
		end--
	}
	top := end - 1
	for top > 0 && f.Rows[top-1].IsData() {
		top--
	}
	if f.opts.Labels.onColumns() {
		top = headerEnd(f.Rows[:end], top)
	}
	sheet.DropMargin(f.Rows, f.Rows[top:end])
	all := grid{block: block{file: f, rows: f.Rows[top:end], part: Square}, above: f.Rows[:top], below: f.Rows[end:]}
	words := 2*sheet.Count(sheet.Column(all.rows, 0), sheet.IsWord) > len(all.rows)
	all.first = one(f.opts.Labels.onRows() || f.opts.Labels == AutoLabels && words)

	g := all.findSteps()
	if g == nil {
		g = all.findSquare()
	}
	if g == nil {
		return nil, all.shapeError()
	}
	// One row of numbers above the matrix may be its header.
	if sheet.Count(g.above, isWideData) > 1 {
		return nil, f.errorAt(g.rows[0].Line, "a matrix starts here, after other rows of numbers: keep one in a file")
	}
	// A count may be followed by the first label of a lower triangle, which may
	// itself be a number.
	firstLabel := g.first > 0 && !words && len(g.rows[0].Cells) == 2
	if len(g.above) == 2 || len(g.above) == 1 && !firstLabel {
		g.count = countIn(g.above[0], g.cols)
	}
	if err := g.checkNumberedEdges(); err != nil {
		return nil, err
	}
	return g, nil
}

// headerEnd returns where the values start in rows that have a header, which may
// be numbers. The rows from top on are numbers.
func headerEnd(rows []sheet.Row, top int) int {
	width := sheet.Widest(rows[top:])
	isWide := func(r sheet.Row) bool { return len(r.Cells) >= width-1 }
	if slices.ContainsFunc(rows[max(0, top-2):top], isWide) {
		return top
	}
	return min(len(rows)-1, top+1+slices.IndexFunc(rows[top:], isWide))
}

// isWideData reports whether a row has more values than a title would.
func isWideData(r sheet.Row) bool { return len(r.Cells) > 2 && r.IsData() }

// countIn returns the number of objects that a row states, or 0. A year is a title,
// unless the block is about that large.
func countIn(r sheet.Row, side int) int {
	count, _ := strconv.Atoi(r.Cells[0])
	isYear := count >= 1900 && count <= 2100
	if len(r.Cells) > 1 || count < 3 || isYear && side < count/2 {
		return 0
	}
	return count
}

// window returns the grid of side rows from row top, whose values start at cell
// first.
func (g grid) window(top, side, first int) *grid {
	g.above, g.below = slices.Concat(g.above, g.rows[:top]), slices.Concat(g.rows[top+side:], g.below)
	g.rows, g.cols, g.first = g.rows[top:top+side], side, first
	return &g
}

// findSteps looks for a triangle that stands alone, so that each row is one cell
// longer, or each one shorter, than the row before.
func (g grid) findSteps() *grid {
	last := len(g.rows) - 1
	width := func(back int) int { return len(g.rows[last-back].Cells) }
	if last < 1 || max(width(1)-width(0), width(0)-width(1)) != 1 {
		return nil
	}
	growth, steps := width(1)-width(0), 2
	for steps <= last && width(steps) == width(steps-1)+growth {
		steps++
	}
	g.flush = growth > 0
	widest, narrowest := max(width(0), width(steps-1)), min(width(0), width(steps-1))
	if narrowest > 2 || widest < 2 {
		return nil
	}
	// With labels, a row of one cell is the object that has no values.
	top := len(g.rows) - steps
	labeled := g.window(top+one(narrowest == 1 && !g.flush), widest-1, 1)
	switch auto := g.opts.Labels == AutoLabels; {
	case g.first == 1, auto && labeled.headerListsRows():
		return labeled
	case narrowest == 1:
		bare := g.window(top, widest, 0)
		if auto && !bare.isKnownToBeBare() && areDifferentWholes(sheet.Column(bare.rows, 0)) && labeled.hasNumberedRows() {
			return labeled
		}
		return bare
	case auto && (labeled.hasNumberedRows() || labeled.hasLevelEdge()):
		return labeled
	}
	return nil
}

// findSquare looks for a full matrix, or a triangle that keeps its columns.
func (g grid) findSquare() *grid {
	width := sheet.Widest(g.rows)
	// A title may hold a number, such as a year.
	top := 0
	for len(g.rows)-top > width-g.first && len(g.rows[top].Cells) < width-1 {
		top++
	}
	height := len(g.rows) - top
	if g.first == 1 && height == width-2 && strings.Join(sheet.Column(g.rows[top:], 1), "") == "" {
		return g.window(top, height, 2) // An upper triangle without its diagonal has an empty first column.
	}
	for first := 1; first >= g.first; first-- {
		side := width - first
		numberLabels, numberHeader := first > g.first, height == side+1
		if side < 1 || height != side && !numberHeader {
			continue
		}
		if guess := g.window(len(g.rows)-side, side, first); guess.confirms(numberLabels, numberHeader) {
			return guess
		}
	}
	return nil
}

func (g *grid) shapeError() error {
	usual := sheet.UsualWidth(g.rows)
	if 2*sheet.Count(g.rows, func(r sheet.Row) bool { return len(r.Cells) == usual }) > len(g.rows) {
		for _, r := range g.rows {
			if len(r.Cells) > usual {
				return g.errorAt(r.Line, "the row has %d cells and most have %d", len(r.Cells), usual)
			}
		}
	}
	if r := g.rows[0]; usual > 1 && sheet.Count(sheet.Column(g.rows, usual-1), sheet.IsWord) == len(g.rows) {
		return g.cellError(r, usual-1, "holds words, such as %.40q, and only the first may", r.Cell(usual-1))
	}
	last := g.rows[len(g.rows)-1]
	if isTotal(last.Cells[0]) {
		return g.errorAt(last.Line, "%q is no object: remove the row", last.Cells[0])
	}
	err := g.errorAt(g.rows[0].Line, "the %d rows from here to line %d, the last with %d values, "+
		"are neither a square nor a triangle", len(g.rows), last.Line, len(last.Cells)-g.first)
	switch extra := len(g.rows) - (usual - g.first); {
	case g.opts.Labels == AutoLabels && extra == 1:
		return err.settledBy("Labels", labelsOn(g.first > 0, true))
	case g.opts.Labels == AutoLabels && extra == -1 && g.first == 0:
		return err.settledBy("Labels", RowLabels)
	case max(extra, -extra) > 1 && len(last.Cells) == len(g.rows[0].Cells):
		err.Problem += ": a table of variables needs its distances taken first"
	}
	return err
}
