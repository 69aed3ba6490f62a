package mantel

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lexspace/lexspace/internal/sheet"
)

const (
	phylipLabelBytes = 10          // in strict files, where a label may hold spaces and touch a number
	phylipInfinite   = "-1.000000" // what dnadist and protdist write when sequences are too far apart
)

// findPhylip returns nil if the file is not PHYLIP's. It reads the rows after a
// count in each shape, with each kind of label. A reading fits if it gives that
// many rows, each of the right length and ending with its line.
func (f *file) findPhylip() (*grid, error) {
	given := f.opts.Layout
	if given == PairList || f.opts.Labels != AutoLabels && f.opts.Labels != RowLabels {
		return nil, f.lacksPhylip(0)
	}
	start := slices.IndexFunc(f.Rows, func(r sheet.Row) bool { return len(r.Cells) == 1 && r.IsData() })
	if start < 0 || slices.ContainsFunc(f.Rows[:start], isWideData) {
		return nil, f.lacksPhylip(0)
	}
	var best *grid
	for _, strict := range []bool{false, true} {
		for shape := Square; shape <= UpperDiagonal && (!strict || f.Delimiter == ' '); shape++ {
			g := f.readPhylip(start, shape, strict)
			allowed := given == AutoLayout || given == Phylip || given == shape
			if g != nil && allowed && g.likelihood() > best.likelihood() {
				best = g
			}
		}
	}
	if best == nil {
		return nil, f.lacksPhylip(f.Rows[start].Line)
	}
	rest := best.below[one(best.flush && best.cols < best.count):] // without the last label of an upper triangle
	switch next := slices.IndexFunc(rest, sheet.Row.IsData); {
	case next < 0:
		return best, nil
	case best.likelihood() == unlikely:
		return nil, f.lacksPhylip(f.Rows[start].Line) // The first row was a header.
	default:
		return nil, f.errorAt(rest[next].Line, "more numbers follow the %d objects of line %d: "+
			"keep one matrix in a file", best.count, f.Rows[start].Line)
	}
}

// lacksPhylip is an error only if that layout was asked for.
func (f *file) lacksPhylip(countLine int) error {
	switch {
	case f.opts.Layout != Phylip:
		return nil
	case countLine == 0:
		return f.errorAt(0, "found no count of objects and labelled rows, as PHYLIP writes them")
	}
	return f.errorAt(countLine, "what follows this count is no square or triangle of that many labelled rows")
}

// readPhylip returns nil unless the rows after the count fit the shape.
func (f *file) readPhylip(start int, shape Layout, strict bool) *grid {
	n, _ := strconv.Atoi(f.Rows[start].Cells[0])
	lines := f.Rows[start+1:]
	if n < 3 || n > len(lines) {
		return nil
	}
	var records []sheet.Row
	for i := range n {
		if len(lines) == 0 {
			return nil
		}
		record := labelFirst(lines[0], strict)
		lo, hi := shape.span(i, n)
		lines = lines[1:]
		// Only a line of several values is wrapped.
		for len(record.Cells) > 2 && len(record.Cells)-1 < hi-lo && len(lines) > 0 && sheet.IsValue(lines[0].Cells[0]) {
			record.Cells, lines = append(record.Cells, lines[0].Cells...), lines[1:]
		}
		if len(record.Cells)-1 != hi-lo || record.Cells[0] == "" || hi > lo && !sheet.IsValue(record.Cells[1]) {
			return nil
		}
		records = append(records, record)
	}
	b := block{file: f, rows: records, part: Square, flush: shape == Upper || shape == UpperDiagonal}
	all := grid{block: b, above: f.Rows[start : start+1], below: lines, count: n}
	g := all.window(one(shape == Lower), n-one(shape == Lower || shape == Upper), 1)
	g.notePhylipInfinite()
	return g
}

// labelFirst returns a row whose first cell is its label, and which can be
// appended to.
func labelFirst(r sheet.Row, strict bool) sheet.Row {
	r.Cells = slices.Clip(r.Cells)
	if strict {
		r.Cells = append([]string{labelOf(r, true)}, strings.Fields(r.Text[min(phylipLabelBytes, len(r.Text)):])...)
	}
	return r
}

func labelOf(r sheet.Row, strict bool) string {
	if strict {
		return strings.TrimSpace(r.Text[:min(phylipLabelBytes, len(r.Text))])
	}
	return r.Cells[0]
}

func hasWord(label string) bool { return slices.ContainsFunc(strings.Fields(label), sheet.IsWord) }

// notePhylipInfinite makes -1 a missing value if no other is negative. Other
// programs write these layouts too.
func (g *grid) notePhylipInfinite() {
	isNegative := func(cell string) bool {
		return strings.HasPrefix(cell, "-") && cell != phylipInfinite && cell != "-0.000000"
	}
	if !slices.ContainsFunc(g.rows, func(r sheet.Row) bool { return slices.ContainsFunc(r.Cells[1:], isNegative) }) {
		g.missing = phylipInfinite
	}
}

// These rank the readings that fit a file. Digits in a label can pass for a value
// and the first value for a label, but then the diagonal comes out wrong.
const (
	rejected       = iota
	unlikely       // a diagonal that varies, or labels that repeat
	likelyPairs    // no diagonal
	likelyDiagonal // a level one
)

func (g *grid) likelihood() int {
	if g == nil {
		return rejected
	}
	labels := g.rowLabels()
	_, repeated := placesOf(labels)
	named := slices.ContainsFunc(labels, hasWord) || g.opts.Labels == RowLabels || g.opts.Layout == Phylip
	numbered := sheet.Count(labels, sheet.IsWhole) == len(labels)
	switch diagonal, level := g.cols == g.count, g.hasLevelEdge(); {
	case repeated < 0 && diagonal && level:
		return likelyDiagonal
	case repeated < 0 && !diagonal && (named || numbered && !level):
		return likelyPairs
	case named:
		return unlikely
	}
	return rejected
}
