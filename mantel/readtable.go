package mantel

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/sheet"
)

// ReadTable is [Read] for a table with a row for each object and a column for
// each variable. The matrix is a [mat.Dense]. The options Layout, Triangle and
// Column do not apply, and are errors.
//
// A first column of numbers holds labels if its heading is empty, absent or a
// word such as "id" or "site". It is an error that names [ReadOptions.Labels] if
// it only looks like labels, being whole numbers that rise or form a run. The
// same goes for a header of numbers. A last row or column named "total" is an
// error too.
func ReadTable(r io.Reader, opts ReadOptions) (table *Table, err error) {
	defer fault.Prefix("mantel", &err)
	if opts.Layout != AutoLayout || opts.Triangle != BothTriangles || opts.Column != 0 {
		return nil, errors.New("ReadOptions.Layout, Triangle and Column do not apply to a table")
	}
	ctx, budget := memory.Open(context.Background())
	defer budget.Close()
	f, err := openFile(ctx, r, opts)
	if err != nil {
		return nil, err
	}
	b, header, err := f.findTable()
	if err != nil {
		return nil, err
	}
	t := &Table{Name: opts.Name}
	if header != nil {
		t.Columns = headerCells(*header, b.cols, b.first)
	}
	if b.first > 0 {
		t.Labels = sheet.Column(b.rows, 0)
	}
	values, err := b.values(ctx)
	if err != nil {
		return nil, err
	}
	t.Matrix = values
	if err := cmp.Or(b.checkMissing(values, true), f.checkUnique(t.Labels), f.checkTotals(t)); err != nil {
		return nil, err
	}
	return t, nil
}

// findTable returns the values, and the header or nil.
func (f *file) findTable() (*block, *sheet.Row, error) {
	if err := f.checkHasData(); err != nil {
		return nil, nil, err
	}
	data := slices.DeleteFunc(slices.Clone(f.Rows), func(r sheet.Row) bool { return !r.IsData() })
	body := f.Rows[slices.IndexFunc(f.Rows, sheet.Row.IsData):]
	sheet.DropMargin(f.Rows, data[len(data)/2:])
	width := sheet.UsualWidth(body)
	// A row with a bad or an empty cell still belongs to the table. Titles and
	// notes are narrower, or have no number.
	belongs := func(r sheet.Row) bool {
		return len(r.Cells) >= width && (r.IsData() || width > 1) || r.IsData() && len(r.Cells) > max(2, width/2)
	}
	isNote := func(r sheet.Row) bool { return !belongs(r) && (len(r.Cells) == 1 || !r.IsData()) }
	top, end := slices.IndexFunc(f.Rows, func(r sheet.Row) bool { return r.IsData() && belongs(r) }), len(f.Rows)
	if top < 0 {
		return nil, nil, f.errorAt(0, "found no rows of numbers of one length")
	}
	for isNote(f.Rows[end-1]) {
		end--
	}
	b := &block{file: f, rows: f.Rows[top:end], part: Square}
	header, err := b.findHeader(f.Rows[:top], width)
	if err != nil {
		return nil, nil, err
	}
	if header != nil && len(header.Cells) > width {
		width = len(header.Cells) // The last cell of most rows is empty.
	}
	for _, r := range b.rows {
		if len(r.Cells) > width {
			return nil, nil, f.errorAt(r.Line, "the row has %d cells and most have %d", len(r.Cells), width)
		}
	}
	labeled, err := b.hasLabels(header, width)
	b.first, b.cols = one(labeled), width-one(labeled)
	if err == nil && b.cols == 0 {
		err = f.errorAt(b.rows[0].Line, "the rows have labels and no values")
	}
	return b, header, err
}

// findHeader returns the row above the block, or takes its first row out of it.
func (b *block) findHeader(above []sheet.Row, width int) (*sheet.Row, error) {
	given, top := b.opts.Labels, b.rows[0]
	// Short rows of numbers under a header lack values, and are no titles.
	for k, r := range slices.Backward(above) {
		if !r.IsData() && (len(r.Cells) >= width || len(r.Cells) == width-1 && b.mayLackCorner(r)) {
			if k+1 < len(above) && above[k+1].IsData() {
				return nil, b.cellError(above[k+1], len(above[k+1].Cells), "has no value")
			}
			// A first row whose values are all bad would pass for the header.
			if k > 0 && len(r.Cells) == width && len(above[k-1].Cells) == width && isIdentifier(above[k-1].Cells[0]) {
				return nil, b.cellError(r, 1, "is %.40q, which is not a finite number", r.Cell(1))
			}
			if r.Cells[0] == "#" && len(r.Cells) > width {
				r.Cells = r.Cells[1:] // NumPy's comment mark
			}
			return &r, nil
		}
	}
	names := top.Cells[one(len(top.Cells) > 1 && !sheet.IsWhole(top.Cells[0])):]
	switch {
	case len(b.rows) < 2, given != AutoLabels && !given.onColumns():
		return nil, nil
	case given.onColumns(), isIdentifier(top.Cells[0]) && b.rows[1].Cells[0] != "":
		b.rows = b.rows[1:]
		return &top, nil
	case len(names) > 2 && isRun(names) && slices.IsSorted(wholeNumbers(names)):
		onRows := len(names) < width
		return nil, b.errorAt(top.Line, "the row may be a header or values").
			settledBy("Labels", labelsOn(onRows, true), labelsOn(onRows, false))
	}
	return nil, nil
}

// mayLackCorner reports whether a row of words, one shorter than the others, is a
// header as R's write.table leaves it, and not a title.
func (b *block) mayLackCorner(r sheet.Row) bool {
	quoted, first := strings.HasPrefix(r.Text, `"`), sheet.Column(b.rows, 0)
	return quoted || b.opts.Labels == BothLabels || len(r.Cells) > 1 && (sheet.IsWord(first[0]) || isRun(first))
}

// hasLabels reports whether the first column of the block holds them.
func (b *block) hasLabels(header *sheet.Row, width int) (bool, error) {
	cells := sheet.Column(b.rows, 0)
	switch {
	case b.opts.Labels != AutoLabels:
		return b.opts.Labels.onRows(), nil
	case 2*sheet.Count(cells, sheet.IsWord) > len(cells):
		return true, nil
	case width == 1:
		return false, nil
	case header != nil && (len(header.Cells) == width-1 || isIdentifier(header.Cells[0])):
		return true, nil
	}
	numbers := wholeNumbers(cells)
	rising := slices.IsSorted(numbers) && len(slices.Compact(numbers)) == len(cells)
	if len(cells) > 2 && (rising || isRun(cells)) {
		return false, b.errorAt(b.rows[0].Line, "the first column may be labels or a variable").
			settledBy("Labels", labelsOn(true, header != nil), labelsOn(false, header != nil))
	}
	return false, nil
}

// isIdentifier reports whether a heading is that of a column of labels.
func isIdentifier(heading string) bool {
	isBreak := func(r rune) bool { return strings.ContainsRune(" #_.:-", r) }
	words := strings.FieldsFunc(strings.ToLower(heading), isBreak)
	known := strings.Fields("id iid sampleid siteid site sample plot station label name names index unnamed")
	if len(words) > 1 && slices.Contains([]string{"0", "no", "number"}, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return len(words) == 0 || slices.Contains(known, words[len(words)-1])
}

// wholeNumbers returns nil unless all the cells are.
func wholeNumbers(cells []string) []int {
	numbers := make([]int, len(cells))
	for k, cell := range cells {
		number, err := strconv.Atoi(cell)
		if err != nil {
			return nil
		}
		numbers[k] = number
	}
	return numbers
}

// isRun reports whether the cells are consecutive whole numbers, in any order.
func isRun(cells []string) bool {
	numbers := wholeNumbers(cells)
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	return len(numbers) == len(cells) && numbers[len(numbers)-1]-numbers[0] == len(numbers)-1
}

// checkTotals refuses the sums that a spreadsheet has at its edges.
func (f *file) checkTotals(t *Table) error {
	for _, names := range [][]string{t.Labels, t.Columns} {
		if len(names) < 3 {
			continue
		}
		last := names[len(names)-1]
		if isTotal(last) {
			return f.errorAt(0, "%q would count as an object or a variable: remove it, or rename it if it is one", last)
		}
	}
	return nil
}

func isTotal(label string) bool {
	return slices.Contains([]string{"total", "totals", "grand total", "sum"}, strings.ToLower(label))
}
