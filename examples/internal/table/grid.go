package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/lexspace/lexspace/examples/internal/input"
)

// grid is the rows of a file that hold the matrix. There are as many of them as
// it has columns, though a row may stop short.
type grid struct {
	name       string
	rows       []row
	firstValue int   // 1 if the rows start with labels
	above      []row // the header, if there is one, and titles
}

// cell returns value j of row i.
func (g *grid) cell(i, j int) string {
	if cells := g.rows[i].cells; g.firstValue+j < len(cells) {
		return cells[g.firstValue+j]
	}
	return ""
}

// isData reports whether a row holds values more than words, judged by its end.
// One bad cell must not make it pass for a title.
func (r row) isData() bool {
	if len(r.cells) == 1 {
		return isValue(r.cells[0])
	}
	cells := r.cells[max(1, len(r.cells)-8):]
	values, words := countFunc(cells, isValue), countFunc(cells, isWord)
	return values >= words
}

func isWord(text string) bool { return text != "" && !isValue(text) }

// findGrid works up from the last row of values, as what stands above a matrix
// varies most.
func findGrid(name string, rows []row) (*grid, error) {
	for len(rows) > 0 && !rows[len(rows)-1].isData() {
		rows = rows[:len(rows)-1]
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: found no rows of numbers", name)
	}
	top := len(rows) - 1
	for top > 0 && rows[top-1].isData() {
		top--
	}
	dropMargin(rows, top)
	g := &grid{name: name, rows: rows[top:], above: rows[:top]}
	if 2*countFunc(g.rows, func(r row) bool { return isWord(r.cells[0]) }) > len(g.rows) {
		g.firstValue = 1
	}
	if !g.findSteps() && !g.findSquare() {
		return nil, g.shapeError()
	}
	// One row of numbers above the matrix may be its header.
	if countFunc(g.above, func(r row) bool { return len(r.cells) > 2 && r.isData() }) > 1 {
		return nil, input.At(name, g.rows[0].line, errors.New("a matrix starts here, after other rows of numbers: keep one matrix in a file"))
	}
	return g, nil
}

// dropMargin removes the columns on the left that are empty from row top down.
func dropMargin(rows []row, top int) {
	indent := func(r row) int { return slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" }) }
	margin := indent(rows[top])
	for _, r := range rows[top:] {
		margin = min(margin, indent(r))
	}
	for k := range rows {
		r := &rows[k]
		r.skipped = min(margin, indent(*r))
		r.cells = r.cells[r.skipped:]
	}
}

// keep leaves the last n rows in the grid, and counts the others as above it.
func (g grid) keep(n int) grid {
	extra := len(g.rows) - n
	g.above, g.rows = slices.Concat(g.above, g.rows[:extra]), g.rows[extra:]
	return g
}

// findSteps looks for a lower triangle, each of whose rows is one cell longer
// than the row before.
func (g *grid) findSteps() bool {
	last, steps := len(g.rows)-1, 1
	width := len(g.rows[last].cells)
	for steps <= last && len(g.rows[last-steps].cells) == width-steps {
		steps++
	}
	if steps < 2 || steps < width-1 {
		return false
	}
	// Numbers are labels only if a header, a count or the diagonal shows it.
	labelled := g.keep(width - 1)
	labelled.firstValue = 1
	switch {
	case g.firstValue == 1, labelled.announced(), steps < width && labelled.hasLevelDiagonal():
		*g = labelled
	case steps == width:
		*g = g.keep(width)
	default:
		return false
	}
	return true
}

// announced reports whether what stands above a lower triangle shows that its
// first column holds labels: a header that lists them, or PHYLIP's count.
func (g *grid) announced() bool {
	labels, near := g.rowLabels(), g.above[max(0, len(g.above)-2):]
	if len(near) == 2 && len(near[1].cells) == 1 && near[1].cells[0] != "0" &&
		slices.Equal(near[0].cells, []string{strconv.Itoa(len(labels) + 1)}) {
		return true
	}
	return slices.ContainsFunc(near, func(r row) bool {
		at := slices.Index(r.cells, labels[0])
		if len(labels) < 3 && !isCounting(r.cells) && r.cells[0] != "" {
			return false // One match could be chance.
		}
		return len(r.cells) > 1 && at >= 0 && len(r.cells)-at >= len(labels)-1 &&
			slices.Equal(r.cells[at:at+len(labels)-1], labels[:len(labels)-1])
	})
}

// hasLevelDiagonal reports whether the cells of the diagonal are all the same,
// which confirms a guess about the labels.
func (g *grid) hasLevelDiagonal() bool {
	for i := range g.rows {
		if g.cell(i, i) != g.cell(0, 0) {
			return false
		}
	}
	return len(g.rows) > 2
}

// findSquare looks for a full matrix, or a triangle that keeps its columns.
func (g *grid) findSquare() bool {
	width := 0
	for _, r := range g.rows {
		width = max(width, len(r.cells))
	}
	// A title may hold a number, such as a year.
	for len(g.rows) > width-g.firstValue && len(g.rows[0].cells) < width-1 {
		g.above, g.rows = append(slices.Clip(g.above), g.rows[0]), g.rows[1:]
	}
	if g.firstValue == 1 && len(g.rows) == width-2 && !slices.ContainsFunc(g.rows, func(r row) bool { return len(r.cells) < 2 || r.cells[1] != "" }) {
		g.firstValue = 2 // An upper triangle without its diagonal has an empty first column.
		return true
	}
	for _, firstValue := range []int{1, 0} {
		n := width - firstValue
		if firstValue < g.firstValue || n < 1 || len(g.rows) < n || len(g.rows) > n+1 {
			continue
		}
		guess := g.keep(n)
		guess.firstValue = firstValue
		if guess.confirmed(firstValue > g.firstValue, len(g.rows) > n) {
			*g = guess
			return true
		}
	}
	return false
}

// confirmed reports whether there is reason to take numbers for row labels, for
// a header, or for both.
func (g *grid) confirmed(numberLabels, numberHeader bool) bool {
	header := g.header()
	if !numberLabels && !numberHeader {
		return true
	}
	named := header != nil && (isCounting(header) || g.firstValue > 0 && positions(g.rowLabels(), header) != nil)
	if numberLabels && numberHeader {
		// The first row and column of a symmetric matrix match too, but its corner
		// is like the rest of its diagonal.
		top := g.above[len(g.above)-1].cells
		return named && (len(top) == len(header) || !isValue(top[0]) && top[0] != g.cell(0, 0))
	}
	return named || g.hasLevelDiagonal()
}

func (g *grid) shapeError() error {
	widths, usual := map[int]int{}, 0
	for _, r := range g.rows {
		if widths[len(r.cells)]++; widths[len(r.cells)] > widths[usual] {
			usual = len(r.cells)
		}
	}
	if 2*widths[usual] > len(g.rows) {
		for _, r := range g.rows {
			if len(r.cells) > usual {
				return input.At(g.name, r.line, fmt.Errorf("the row has %d cells and most have %d", len(r.cells), usual))
			}
		}
	}
	last := g.rows[len(g.rows)-1]
	return input.At(g.name, g.rows[0].line, fmt.Errorf("the %d rows from here to line %d, the last with %d values, are neither a square nor a triangle",
		len(g.rows), last.line, len(last.cells)-g.firstValue))
}
