package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/examples/internal/input"
)

func (g *grid) rowLabels() []string {
	if g.firstValue == 0 {
		return nil
	}
	labels := make([]string, len(g.rows))
	for i, r := range g.rows {
		labels[i] = r.cells[0]
	}
	return labels
}

// headerOf returns the last n cells of the row above the grid, if it has just
// those and perhaps a corner.
func (g *grid) headerOf(n int) []string {
	if len(g.above) == 0 {
		return nil
	}
	cells := g.above[len(g.above)-1].cells
	if extra := len(cells) - n; extra == 0 || extra > 0 && (extra <= g.firstValue || extra == 1 && cells[0] == "#") {
		if labels := cells[extra:]; !slices.Contains(labels, "") {
			// NumPy starts a header with a comment mark.
			return append([]string{strings.TrimPrefix(labels[0], "# ")}, labels[1:]...)
		}
	}
	return nil
}

func (g *grid) header() []string { return g.headerOf(len(g.rows)) }

// labels returns those of the n objects, or nil.
func (g *grid) labels(n int) []string {
	if g.firstValue > 0 {
		return g.rowLabels()
	}
	return g.headerOf(n)
}

// labelsWithoutDiagonal returns the labels of a triangle that has a row fewer
// than it has objects, or nil if the file does not name one more.
func (g *grid) labelsWithoutDiagonal(lower bool) []string {
	rows, header := g.rowLabels(), g.header()
	if rows == nil {
		return g.headerOf(len(g.rows) + 1)
	}
	switch last := len(rows) - 1; {
	case header != nil && slices.Equal(header[:last], rows[1:]) && !lower:
		return append(rows, header[last])
	case header != nil && slices.Equal(header[1:], rows[:last]) && lower:
		return append(header, rows[last])
	case lower && len(g.above) > 0 && len(g.above[len(g.above)-1].cells) == 1:
		return append(slices.Clone(g.above[len(g.above)-1].cells), rows...)
	}
	return nil
}

// columnOrder returns the column of each row's object, or nil if they are in
// the same order.
func (g *grid) columnOrder() ([]int, error) {
	rows, header := g.rowLabels(), g.header()
	if rows == nil || header == nil || slices.Equal(rows, header) {
		return nil, nil
	}
	if order := positions(rows, header); order != nil {
		return order, nil
	}
	// R respells some column names, and a triangle may be shifted by one.
	last := len(rows) - 1
	if slices.Equal(header[1:], rows[:last]) || slices.Equal(header[:last], rows[1:]) || isCounting(header) {
		return nil, nil
	}
	columns := index(header)
	for i, label := range rows {
		if j, ok := columns[key(label)]; ok && j != i {
			return nil, input.At(g.name, g.rows[i].line, fmt.Errorf("%q is row %d but column %d, and rows and columns do not have the same labels", label, i+1, j+1))
		}
	}
	return nil, nil
}

// key makes the spellings of an accented letter equal.
func key(label string) string { return norm.NFC.String(label) }

func index(labels []string) map[string]int {
	at := make(map[string]int, len(labels))
	for i, label := range labels {
		at[key(label)] = i
	}
	return at
}

// positions returns where each of the labels is among the others, or nil unless
// they are the same labels, each once.
func positions(labels, others []string) []int {
	at := index(others)
	if len(labels) != len(others) {
		return nil
	}
	order := make([]int, len(labels))
	for i, label := range labels {
		j, ok := at[key(label)]
		if !ok {
			return nil
		}
		order[i] = j
		delete(at, key(label))
	}
	return order
}

// isCounting reports whether the labels are those that R or pandas makes up:
// 1, 2, …, or V1, V2, …, or 0, 1, ….
func isCounting(labels []string) bool {
	first := 1
	for i, label := range labels {
		if i == 0 && label == "0" {
			first = 0
		}
		if strings.TrimLeft(label, "VX") != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

func (t *Table) checkLabels() error {
	at := index(t.Labels)
	for i, label := range t.Labels {
		if at[key(label)] != i {
			return fmt.Errorf("%s: the label %q is used twice", t.Name, label)
		}
	}
	return nil
}

// Align puts the objects of all the tables in the order of the first that has
// labels. A table without labels, or with only made-up ones that no other
// shares, is taken to be in that order already.
func Align(tables []*Table) error {
	var reference, unlabelled, reordered *Table
	for _, t := range tables {
		if t.Labels == nil {
			unlabelled = t
			continue
		}
		if reference == nil {
			reference = t
		}
		order := positions(reference.Labels, t.Labels)
		switch {
		case order != nil && !slices.IsSorted(order):
			t.Values, t.Labels, reordered = arrange(t.Values, order, order), reference.Labels, t
		case order != nil, isCounting(t.Labels) && isCounting(reference.Labels):
		case isCounting(t.Labels) && disjoint(t, reference):
			unlabelled = t
		case isCounting(reference.Labels) && disjoint(t, reference):
			unlabelled, reference = reference, t
		default:
			return mismatch(reference, t)
		}
	}
	if unlabelled != nil && reordered != nil {
		return fmt.Errorf("%s and %s list their objects in different orders, and %s has no labels to say which it follows",
			reference.Name, reordered.Name, unlabelled.Name)
	}
	return nil
}

// ByLabel reports whether labels decided the order of all the aligned tables.
func ByLabel(tables []*Table) bool {
	return !slices.ContainsFunc(tables, func(t *Table) bool { return t.Labels == nil || positions(tables[0].Labels, t.Labels) == nil })
}

// lacking returns the labels of a that b does not have.
func lacking(a, b *Table) []string {
	at := index(b.Labels)
	return slices.DeleteFunc(slices.Clone(a.Labels), func(label string) bool {
		_, ok := at[key(label)]
		return ok
	})
}

func disjoint(a, b *Table) bool { return len(lacking(a, b)) == len(a.Labels) }

func mismatch(a, b *Table) error {
	if len(lacking(a, b)) == 0 {
		a, b = b, a
	}
	return fmt.Errorf("%s has the label %q and %s does not (they have %d and %d objects)", a.Name, lacking(a, b)[0], b.Name, len(a.Labels), len(b.Labels))
}
