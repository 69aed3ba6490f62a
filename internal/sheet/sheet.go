// Package sheet cuts a file of numbers into rows and cells, as R, pandas and
// spreadsheets write them. It knows nothing of what the numbers mean.
package sheet

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Sheet is the rows of a file that are not empty.
type Sheet struct {
	Rows      []Row
	Delimiter rune // a space stands for any run of white space
}

// Row is a line, without the empty cells at its end.
type Row struct {
	Line    int // counted from 1
	Text    string
	Cells   []string
	Skipped int // cells taken off its start
}

// LineError is a fault in the text of one line.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return e.Err.Error() }

// Read takes UTF-8 or, with a byte order mark, UTF-16. Lines may end in LF, CRLF
// or CR.
func Read(ctx context.Context, r io.Reader) (Sheet, error) {
	rows, err := readLines(ctx, r)
	if err != nil {
		return Sheet{}, err
	}
	delimiter := chooseDelimiter(rows)
	rows = joinQuoted(rows, delimiter)
	const rowsPerStep, cellBytes = 16, 16
	err = parallel.Blocks(ctx, len(rows), rowsPerStep, func(lo, hi int) (err error) {
		for k := lo; k < hi && err == nil; k++ {
			err = memory.Charge(ctx, cellBytes*float64(countCells(rows[k].Text, delimiter)), "the cells of the file")
			if err == nil {
				err = rows[k].split(delimiter)
			}
		}
		return err
	})
	return Sheet{slices.DeleteFunc(rows, func(r Row) bool { return len(r.Cells) == 0 }), delimiter}, err
}

// charged is a reader that charges for what it gives, so that even an endless
// line is refused.
type charged struct {
	ctx context.Context
	io.Reader
}

func (c charged) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	// A long line is held twice while its pieces are joined.
	if err := memory.Charge(c.ctx, 1.5*float64(n), "the text of the file"); err != nil {
		return 0, err
	}
	return n, err
}

func readLines(ctx context.Context, r io.Reader) (rows []Row, err error) {
	const rowBytes = 128 // with the room that append leaves
	text := bufio.NewReaderSize(charged{ctx, transform.NewReader(r, unicode.BOMOverride(transform.Nop))}, 64<<10)
	for number := 0; err == nil; {
		var lines string
		lines, err = text.ReadString('\n')
		for line := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSuffix(lines, "\n"), "\r"), "\r") {
			number++
			if !utf8.ValidString(line) || strings.IndexByte(line, 0) >= 0 {
				return nil, &LineError{number, errors.New("the text is not UTF-8: save the file as UTF-8")}
			}
			if line == "" {
				continue
			}
			if err := memory.Charge(ctx, rowBytes, "the lines of the file"); err != nil {
				return nil, err
			}
			rows = append(rows, Row{Line: number, Text: line})
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return rows, nil
}

// joinQuoted makes one row of the lines of a quoted cell, as a spreadsheet writes
// a wrapped heading. A quotation mark that is not soon closed is only text.
func joinQuoted(rows []Row, delimiter rune) []Row {
	const mostLines = 8
	isOdd := func(r Row) bool { return strings.Count(r.Text, `"`)%2 == 1 }
	joined := rows[:0]
	for k := 0; k < len(rows); k++ {
		r := rows[k]
		if isOdd(r) && (r.Text[0] == '"' || strings.Contains(r.Text, string(delimiter)+`"`)) {
			next := rows[k+1 : min(len(rows), k+mostLines)]
			for _, more := range next[:1+slices.IndexFunc(next, isOdd)] {
				r.Text += "\n" + more.Text
				k++
			}
		}
		joined = append(joined, r)
	}
	return joined
}

// chooseDelimiter returns the one that finds most numbers in a sample of the
// lines.
func chooseDelimiter(rows []Row) rune {
	const delimiters, sampleLines, sampleBytes = "\t;,| ", 32, 1024
	best, most := ',', 0
	for _, delimiter := range delimiters {
		numbers := 0
		for k := len(rows) - 1; k >= 0; k -= 1 + len(rows)/sampleLines {
			line := strings.TrimRight(rows[k].Text, delimiters)
			sample := Row{Text: line[max(0, len(line)-sampleBytes):]}
			if sample.split(delimiter) == nil && len(sample.Cells) > 1 {
				numbers += Count(sample.Cells, IsValue)
			}
		}
		if delimiter != ',' && delimiter != ' ' {
			numbers *= 3 // Only those two are also found inside numbers.
		}
		if numbers > most {
			best, most = delimiter, numbers
		}
	}
	return best
}

// countCells returns about how many cells a line has, and not fewer.
func countCells(line string, delimiter rune) int {
	count := 1 + strings.Count(line, string(delimiter))
	if delimiter == ' ' {
		count += strings.Count(line, "\t") - strings.Count(line, "  ")
	}
	return count
}

func (r *Row) split(delimiter rune) (err error) {
	switch {
	case strings.Contains(r.Text, `"`):
		quoted := csv.NewReader(strings.NewReader(r.Text))
		quoted.Comma, quoted.LazyQuotes, quoted.TrimLeadingSpace = delimiter, true, delimiter != '\t'
		r.Cells, err = quoted.Read()
	case delimiter == ' ':
		r.Cells = strings.Fields(r.Text)
	default:
		r.Cells = splitAt(r.Text, byte(delimiter))
	}
	if err != nil {
		return &LineError{r.Line, err}
	}
	end := 0
	for k, cell := range r.Cells {
		if trimmed := strings.TrimSpace(cell); len(trimmed) < len(cell) {
			r.Cells[k] = trimmed
		}
		if r.Cells[k] != "" {
			end = k + 1
		}
	}
	r.Cells = r.Cells[:end]
	return nil
}

// splitAt is strings.Split, which takes several times as long on cells of a few bytes.
func splitAt(text string, delimiter byte) []string {
	const shortCell = 6
	count := 1 + strings.Count(text, string(delimiter))
	if len(text) > shortCell*count {
		return strings.Split(text, string(delimiter))
	}
	cells, start := make([]string, 0, count), 0
	for k := range len(text) {
		if text[k] == delimiter {
			cells, start = append(cells, text[start:k]), k+1
		}
	}
	return append(cells, text[start:])
}

// MayHaveMark reports whether a cell may hold a decimal point or comma.
func (r Row) MayHaveMark(delimiter rune) bool {
	commasInCells := delimiter != ',' || strings.Contains(r.Text, `"`)
	return strings.Contains(r.Text, ".") || commasInCells && strings.Contains(r.Text, ",")
}

// Cell returns cell j, which is empty if the row has none there.
func (r Row) Cell(j int) string {
	if j >= 0 && j < len(r.Cells) {
		return r.Cells[j]
	}
	return ""
}

// IsData reports whether a row holds values more than words, judged by its end.
// One bad cell must not make it pass for a title.
func (r Row) IsData() bool {
	const judged = 8
	if len(r.Cells) == 1 {
		return IsValue(r.Cells[0])
	}
	cells := r.Cells[max(1, len(r.Cells)-judged):]
	words := Count(cells, func(cell string) bool { return IsWord(cell) && !isSignificance(cell) })
	return 2*words <= len(cells)-Count(cells, func(cell string) bool { return cell == "" })
}

// DropMargin removes from all the rows the columns on the left that are empty
// throughout the body, which is some of them.
func DropMargin(rows, body []Row) {
	indent := func(r Row) int { return slices.IndexFunc(r.Cells, func(cell string) bool { return cell != "" }) }
	margin := indent(body[0])
	for _, r := range body {
		margin = min(margin, indent(r))
	}
	for k := range rows {
		r := &rows[k]
		r.Skipped = min(margin, indent(*r))
		r.Cells = r.Cells[r.Skipped:]
	}
}

// UsualWidth returns the number of cells that most rows have, or of equally
// common numbers the greatest.
func UsualWidth(rows []Row) (usual int) {
	counts := map[int]int{}
	for _, r := range rows {
		width := len(r.Cells)
		counts[width]++
		if counts[width] > counts[usual] || counts[width] == counts[usual] && width > usual {
			usual = width
		}
	}
	return usual
}

// Widest returns the most cells that a row has.
func Widest(rows []Row) (width int) {
	for _, r := range rows {
		width = max(width, len(r.Cells))
	}
	return width
}

// Column returns cell j of each row.
func Column(rows []Row, j int) []string {
	cells := make([]string, len(rows))
	for i, r := range rows {
		cells[i] = r.Cell(j)
	}
	return cells
}

// Count returns how many of the items match.
func Count[T any](items []T, match func(T) bool) (n int) {
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}
