package mantel

import (
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/sheet"
)

// pairList is rows that each name two objects.
type pairList struct {
	*file
	rows   []sheet.Row
	first  int      // the cell of the first label
	labels []string // in order of appearance
	pairs  [][2]int // of each row
}

// findPairs returns nil if the file is no list of pairs. Two columns of words are
// one if they share a label. Two of numbers must hold every pair of them.
func (f *file) findPairs() *pairList {
	given := f.opts.Layout == PairList
	if !given && (f.opts.Layout != AutoLayout || f.opts.Labels != AutoLabels) {
		return nil
	}
	// R and pandas put the number of the row first.
	for first := range 2 {
		l := &pairList{file: f, first: first}
		l.findRows()
		words := 2*sheet.Count(sheet.Column(l.rows, first+1), sheet.IsWord) > len(l.rows)
		if shared := l.number(); len(l.rows) >= 3 && shared && (words || l.isComplete()) {
			return l
		}
	}
	if !given {
		return nil
	}
	l := &pairList{file: f}
	l.findRows()
	l.number()
	return l
}

// findRows takes those from the first to the last that has a value after its
// labels, so that a bad row among them is reported.
func (l *pairList) findRows() {
	column := max(l.first+2, l.opts.Column-1)
	isPair := func(r sheet.Row) bool { return sheet.IsValue(r.Cell(column)) && r.Cell(l.first) != "" }
	top := slices.IndexFunc(l.Rows, isPair)
	if top < 0 {
		return
	}
	// A first pair with a bad value is no header.
	if top > 0 && l.Rows[top-1].Cell(l.first+1) != "" {
		names := l.Rows[top-1].Cells[l.first:][:2]
		top -= one(slices.ContainsFunc(l.Rows[top:], func(r sheet.Row) bool {
			return slices.Contains(names, r.Cell(l.first)) || slices.Contains(names, r.Cell(l.first+1))
		}))
	}
	// A row that starts as a pair does, with a bad value, is no note.
	isNote := func(r sheet.Row) bool { return !isPair(r) && !strings.ContainsAny(r.Cell(column), "0123456789") }
	l.rows = l.Rows[top:]
	for isNote(l.rows[len(l.rows)-1]) {
		l.rows = l.rows[:len(l.rows)-1]
	}
}

// number fills in labels and pairs, and reports whether a label is in both columns.
func (l *pairList) number() (shared bool) {
	places := map[string]int{}
	var sides []int // in which each label has been, as bits
	l.pairs = make([][2]int, len(l.rows))
	for k, r := range l.rows {
		for side := range 2 {
			label := r.Cell(l.first + side)
			at, ok := places[labelKey(label)]
			if !ok {
				at = len(l.labels)
				places[labelKey(label)], l.labels, sides = at, append(l.labels, label), append(sides, 0)
			}
			l.pairs[k][side], sides[at] = at, sides[at]|1<<side
		}
	}
	return slices.Contains(sides, 0b11)
}

// isComplete reports whether the rows give each pair once or in both directions,
// with or without each object and itself.
func (l *pairList) isComplete() bool {
	n, own := len(l.labels), sheet.Count(l.pairs, func(p [2]int) bool { return p[0] == p[1] })
	pairs, others := float64(n)*float64(n-1)/2, float64(len(l.pairs)-own)
	// A square of three objects has three columns too, and is symmetric.
	if len(l.rows) == 3 && l.rows[0].Cell(1) == l.rows[1].Cell(0) && l.rows[0].Cell(2) == l.rows[2].Cell(0) {
		return false
	}
	return n >= 3 && (own == 0 || own == n) && (others == pairs || others == 2*pairs) &&
		sheet.Count(l.labels, sheet.IsWhole) == n && sheet.UsualWidth(l.rows) <= max(l.first+3, len(l.rows)-2)
}

// valueColumn returns the cell that holds the values.
func (l *pairList) valueColumn() (int, error) {
	if l.opts.Column > 0 {
		return l.opts.Column - 1, nil
	}
	// Mash follows the distance with a p-value and the shared hashes, as in 578/1000.
	const mashColumns = 5
	for _, r := range l.rows {
		isMash := len(r.Cells) == mashColumns && strings.Contains(r.Cells[mashColumns-1], "/")
		if len(r.Cells) > l.first+3 && !isMash {
			return 0, l.errorAt(r.Line, "the pair has %d values", len(r.Cells)-l.first-2).
				settledBy("Column", l.first+3, len(r.Cells))
		}
	}
	return l.first + 2, nil
}

func (l *pairList) matrix(ctx context.Context) (*mat.Dense, []string, error) {
	if len(l.rows) == 0 {
		return nil, nil, l.errorAt(0, "found no rows of two labels and a value")
	}
	if l.opts.Triangle != BothTriangles {
		return nil, nil, l.errorAt(0, "a list of pairs has no triangles").settledBy("Triangle", BothTriangles)
	}
	column, err := l.valueColumn()
	if err != nil {
		return nil, nil, err
	}
	b := block{file: l.file, rows: l.rows, first: column, cols: 1, part: Square}
	values, err := b.values(ctx)
	if err != nil {
		return nil, nil, err
	}
	m, err := newMissing(ctx, len(l.labels), len(l.labels))
	if err != nil {
		return nil, nil, err
	}
	for k, p := range l.pairs {
		v, before := values.At(k, 0), m.At(p[0], p[1])
		switch {
		case l.labels[p[0]] == "" || l.labels[p[1]] == "":
			return nil, nil, l.errorAt(l.rows[k].Line, "the row does not name two objects")
		case math.IsNaN(v) && p[0] != p[1] && !l.opts.Missing:
			return nil, nil, l.cellError(l.rows[k], column, "has no value").settledBy("Missing", true)
		case !math.IsNaN(before) && before != v:
			return nil, nil, l.errorAt(l.rows[k].Line, "the pair was given before, as %v", before)
		}
		m.Set(p[0], p[1], v)
	}
	return m, l.labels, l.fillIn(m)
}

// fillIn gives each cell that was not listed the value of its mirror image.
func (l *pairList) fillIn(m *mat.Dense) error {
	for i, a := range l.labels {
		for j, b := range l.labels {
			switch {
			case !math.IsNaN(m.At(i, j)):
			case i == j:
				m.Set(i, j, 0)
			case math.IsNaN(m.At(j, i)) && !l.opts.Missing:
				return l.errorAt(0, "the pair of %q and %q is not listed", a, b).settledBy("Missing", true)
			default:
				m.Set(i, j, m.At(j, i))
			}
		}
	}
	return nil
}
