package mantel

import (
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/sheet"
)

// findBlocks returns nil unless the file ends in a square that is printed in
// blocks of columns. Each block has a heading and then the same labelled rows.
func (f *file) findBlocks() (*grid, error) {
	given := f.opts.Layout
	for _, strict := range []bool{false, true} {
		if len(f.Rows) == 0 || f.Delimiter != ' ' || given != AutoLayout && given != Blocks {
			break
		}
		if g := f.readBlocks(strict); g != nil && (given == Blocks || g.hasLevelEdge()) {
			return g, nil
		}
	}
	if given == Blocks {
		return nil, f.errorAt(0, "found no blocks of labelled rows that make a square")
	}
	return nil, nil
}

// readBlocks works up from the last block. The last label comes again after a
// heading and the other rows, which gives their number.
func (f *file) readBlocks(strict bool) *grid {
	end := len(f.Rows)
	last := labelFirst(f.Rows[end-1], strict)
	n := len(last.Cells) - 1
	for k := end - 2; k >= 0; k-- {
		if r := f.Rows[k]; len(r.Cells) > 1 && labelOf(r, strict) == last.Cells[0] {
			n = end - k - 2
			break
		}
	}
	if n < max(3, len(last.Cells)-1) || n >= end {
		return nil
	}
	needed := f.opts.Layout == Blocks || strict && endsInSpacedLabels(f.Rows, n)
	if n == len(last.Cells)-1 && !needed {
		return nil // One block is a plain square.
	}
	var blocks [][]sheet.Row
	for columns := 0; columns < n; end -= n + 1 {
		if end <= n {
			return nil
		}
		rows := make([]sheet.Row, n)
		for i, r := range f.Rows[end-n : end] {
			rows[i] = labelFirst(r, strict)
			if len(rows[i].Cells) != len(rows[0].Cells) || !sheet.IsValue(rows[i].Cell(1)) {
				return nil
			}
		}
		columns += len(rows[0].Cells) - 1
		if columns > n || blocks != nil && !slices.Equal(sheet.Column(rows, 0), sheet.Column(blocks[0], 0)) {
			return nil
		}
		blocks = append(blocks, rows)
	}
	slices.Reverse(blocks)
	for _, rows := range blocks[1:] {
		for i, r := range rows {
			blocks[0][i].Cells = append(blocks[0][i].Cells, r.Cells[1:]...)
		}
	}
	g := &grid{block: block{file: f, rows: blocks[0], first: 1, cols: n, part: Square}}
	g.notePhylipInfinite()
	return g
}

// endsInSpacedLabels reports whether only PHYLIP's fixed columns keep the labels of
// the last n rows whole. In a plain square they would take in the first values, and
// leave a row of it for the heading.
func endsInSpacedLabels(rows []sheet.Row, n int) bool {
	heading, body := rows[len(rows)-n-1], rows[len(rows)-n:]
	if heading.IsData() && len(heading.Cells) == len(body[0].Cells) {
		return false
	}
	return slices.ContainsFunc(body, func(r sheet.Row) bool {
		label := labelOf(r, true)
		return strings.Contains(label, " ") && hasWord(label)
	})
}
