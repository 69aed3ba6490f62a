package table

import (
	"context"
	"encoding/csv"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
)

// row is a line that is not empty, without the empty cells at its end.
type row struct {
	line    int // counted from 1
	skipped int // columns taken off its start
	cells   []string
}

func splitRows(ctx context.Context, name string, lines []string) (_ []row, delimiter rune, err error) {
	delimiter = chooseDelimiter(lines)
	rows := make([]row, len(lines))
	err = cli.Each(ctx, len(lines), func(k int) error {
		cells, err := split(lines[k], delimiter)
		if err != nil {
			return input.At(name, k+1, err)
		}
		rows[k] = row{line: k + 1, cells: cells}
		return nil
	})
	return slices.DeleteFunc(rows, func(r row) bool { return len(r.cells) == 0 }), delimiter, err
}

// chooseDelimiter returns the one that finds most numbers in a sample of the
// lines.
func chooseDelimiter(lines []string) rune {
	const sampleLines, sampleBytes = 32, 1024
	best, most := ',', 0
	for _, delimiter := range "\t;,| " {
		numbers := 0
		for k := len(lines) - 1; k >= 0; k -= 1 + len(lines)/sampleLines {
			line := strings.TrimRight(lines[k], "\t;,| ")
			cells, _ := split(line[max(0, len(line)-sampleBytes):], delimiter) // A line that fails has no numbers.
			if len(cells) > 1 {
				numbers += countFunc(cells, isValue)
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

func split(line string, delimiter rune) (cells []string, err error) {
	switch {
	case strings.Contains(line, `"`):
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.LazyQuotes, r.TrimLeadingSpace = delimiter, true, delimiter != '\t'
		cells, err = r.Read()
	case delimiter == ' ':
		cells = strings.Fields(line)
	default:
		cells = strings.Split(line, string(delimiter))
	}
	end := 0
	for k, cell := range cells {
		if cells[k] = strings.TrimSpace(cell); cells[k] != "" {
			end = k + 1
		}
	}
	return cells[:end], err
}

func countFunc[T any](items []T, match func(T) bool) (n int) {
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}
