package mantel

import (
	"math"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/sheet"
)

// Words around a block are its labels. Numbers are only on the evidence in this
// file: a header that repeats them, a level diagonal, or values unlike them.

// confirms reports whether there is reason to take numbers for row labels, for a
// header, or for both.
func (g *grid) confirms(numberLabels, numberHeader bool) bool {
	header := g.header(g.cols)
	if plain := !numberLabels && !numberHeader; plain || g.opts.Labels != AutoLabels {
		return plain
	}
	named := header != nil && (isCounting(header) || g.first > 0 && positions(g.rowLabels(), header) != nil)
	if numberLabels && numberHeader {
		// The first row and column of a symmetric matrix match too, but its corner
		// is like the rest of its diagonal.
		top := g.above[len(g.above)-1].Cells
		return named && (len(top) == len(header) || !sheet.IsValue(top[0]) && top[0] != g.cell(0, 0))
	}
	return named || g.hasLevelEdge() || numberLabels && g.hasNumberedRows()
}

// headerListsRows reports whether a header names the rows of a triangle in
// order. It may lack the last, and the row of the first object may lie between.
func (g *grid) headerListsRows() bool {
	labels := g.rowLabels()
	if last := len(g.above) - 1; last > 0 && len(g.above[last].Cells) == 1 {
		labels = append([]string{g.above[last].Cells[0]}, labels...)
	}
	return slices.ContainsFunc(g.above[max(0, len(g.above)-2):], func(r sheet.Row) bool {
		if len(labels) < 3 && !isCounting(r.Cells) && r.Cells[0] != "" {
			return false // One match could be chance.
		}
		at := slices.Index(r.Cells, labels[0])
		if len(r.Cells) < 2 || at < 0 {
			return false
		}
		listed := r.Cells[at:min(len(r.Cells), at+len(labels))]
		return len(listed) >= len(labels)-1 && slices.Equal(listed, labels[:len(listed)])
	})
}

func areDifferentWholes(cells []string) bool {
	_, repeated := placesOf(cells)
	return repeated < 0 && sheet.Count(cells, sheet.IsWhole) == len(cells)
}

// hasNumberedRows reports whether the labels are different whole numbers, though
// too few values in the rows are whole for that to be chance.
func (g *grid) hasNumberedRows() bool {
	const chance = 1e-4
	if labels := g.rowLabels(); len(labels) < 3 || !areDifferentWholes(labels) {
		return false
	}
	wholes, values := 0, 0
	for _, r := range g.rows {
		for _, cell := range r.Cells[1:] {
			if cell != "0" && !sheet.IsMissing(cell) {
				wholes, values = wholes+one(sheet.IsWhole(cell)), values+1
			}
		}
	}
	return values > 0 && math.Pow(float64(wholes)/float64(values), float64(len(g.rows))) < chance
}

// hasLevelEdge reports whether the cells on the diagonal of the block are all the
// same, which confirms a guess about the labels.
func (g *grid) hasLevelEdge() bool {
	for i := range g.rows {
		if g.cell(i, i) != g.cell(0, 0) {
			return false
		}
	}
	return len(g.rows) > 2
}

func (g *grid) rowLabels() []string {
	if g.first == 0 {
		return nil
	}
	return sheet.Column(g.rows, 0)
}

// header returns the last n cells of the row above the block, if it has just
// those and perhaps a corner.
func (g *grid) header(n int) []string {
	if given := g.opts.Labels; len(g.above) == 0 || given != AutoLabels && !given.onColumns() {
		return nil
	}
	return headerCells(g.above[len(g.above)-1], n, g.first)
}

func headerCells(r sheet.Row, n, corner int) []string {
	extra := len(r.Cells) - n
	if extra < 0 || extra > max(corner, one(r.Cells[0] == "#")) || slices.Contains(r.Cells[extra:], "") {
		return nil
	}
	// NumPy starts a header with a comment mark.
	return append([]string{strings.TrimPrefix(r.Cells[extra], "# ")}, r.Cells[extra+1:]...)
}

// positions returns where each of the labels is among the others, or nil unless
// they are the same labels, each once.
func positions(labels, others []string) []int {
	places, repeated := placesOf(others)
	if len(labels) != len(others) || repeated >= 0 {
		return nil
	}
	order := make([]int, len(labels))
	for i, label := range labels {
		j, ok := places[labelKey(label)]
		if !ok {
			return nil
		}
		order[i] = j
		delete(places, labelKey(label))
	}
	return order
}

// isKnownToBeBare reports whether a count, a header or a level diagonal shows that
// a triangle has no labels among its own cells.
func (g *grid) isKnownToBeBare() bool {
	count := 0
	if len(g.above) > 0 {
		count = countIn(g.above[len(g.above)-1], g.cols)
	}
	return count == g.cols+1 || g.header(g.cols) != nil || g.header(g.cols+1) != nil || g.hasLevelEdge()
}

// checkNumberedEdges refuses a triangle with no labels whose longest row or column
// may be labels, since it would be a triangle without them too. Any different whole
// numbers may be: nothing tells the codes of sites from distances in kilometres.
func (g *grid) checkNumberedEdges() error {
	const leastObjects = 4 // Three give no p under 1/6, so such a file is a trial.
	settled := g.opts.Labels != AutoLabels || g.opts.Layout != g.opts.Layout.withoutDiagonal()
	if settled || g.cols < leastObjects || g.first > 0 || g.isKnownToBeBare() {
		return nil
	}
	top := g.rows[0]
	upper := g.flush || g.rows[1].Cell(0) == "" && top.Cell(0) != ""
	inRow := upper && areDifferentWholes(top.Cells)
	inColumn := (g.flush || len(top.Cells) == 1) && areDifferentWholes(sheet.Column(g.rows, 0))
	switch {
	case inRow && inColumn:
		return g.errorAt(top.Line, "the row and the first column may each be labels or values").
			settledBy("Labels", RowLabels, ColumnLabels, NoLabels)
	case inRow:
		return g.errorAt(top.Line, "the row may be labels or values").settledBy("Labels", ColumnLabels, NoLabels)
	case inColumn:
		return g.errorAt(top.Line, "the first column may be labels or values").settledBy("Labels", RowLabels, NoLabels)
	}
	return nil
}
