package main

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/input"
)

// row is a record of a table.
type row struct {
	line  int // its first, counted from 1
	cells []string
}

// columns are the places of the fields in a row. Those of id and group may be −1.
type columns struct {
	candidate, id, group int
	references           []int
	count                int
}

func (f fields) csvItems(path string) iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		at, rows, err := f.readTable(path)
		if err != nil {
			yield(item{}, err)
			return
		}
		for _, r := range rows {
			it, err := at.item(r.cells)
			if err != nil {
				yield(item{}, input.At(path, r.line, err))
				return
			}
			if !yield(it, nil) {
				return
			}
		}
	}
}

// readTable returns the columns that the header names, and the rows below it
// that are not empty.
func (f fields) readTable(path string) (columns, []row, error) {
	lines, err := input.Lines(path)
	if err != nil {
		return columns{}, nil, err
	}
	if len(lines) == 0 {
		return columns{}, nil, fmt.Errorf("%s has no text", input.Name(path))
	}
	above, delimiter, header := f.findHeader(lines)
	at, err := f.columnsOf(header)
	if err != nil {
		return at, nil, input.At(path, above+1, err)
	}
	clear(lines[:above+1])
	rows, err := quotedRows(strings.Join(lines, "\n"), delimiter)
	if bad, ok := errors.AsType[*csv.ParseError](err); ok && delimiter != '\t' {
		return at, nil, input.At(path, bad.StartLine, bad.Err)
	} else if ok { // Many programs write tab-separated text with no quoting.
		rows = nil
		for i, line := range lines {
			rows = append(rows, row{i + 1, strings.Split(line, "\t")})
		}
	}
	return at, slices.DeleteFunc(rows, func(r row) bool { return !slices.ContainsFunc(r.cells, hasText) }), nil
}

func hasText(cell string) bool { return strings.TrimSpace(cell) != "" }

// findHeader returns the first line that names the candidate, which may stand
// below a title. If there is none, it returns the first line of several cells.
func (f fields) findHeader(lines []string) (above int, delimiter rune, header []string) {
	const mostAbove = 20
	for i, line := range lines[:min(len(lines), mostAbove+1)] {
		for _, d := range ",;\t|" {
			rows, _ := quotedRows(line, d) // A line that fails is no header.
			if len(rows) == 0 {
				continue
			}
			if cells := rows[0].cells; len(cells) > 1 && find(cells, f.candidateName()) >= 0 {
				return i, d, cells
			} else if len(header) < 2 && len(cells) > len(header) {
				above, header = i, cells
			}
		}
	}
	return above, ',', header
}

func quotedRows(text string, delimiter rune) (rows []row, err error) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = delimiter, -1, delimiter != '\t'
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		line, _ := r.FieldPos(0)
		rows = append(rows, row{line, cells})
	}
}

func (f fields) columnsOf(header []string) (at columns, err error) {
	column := func(name, flag string) int {
		i := find(header, name)
		switch {
		case err != nil:
		case i < 0:
			err = missing(name, flag, header)
		case slices.Contains(header[i+1:], header[i]):
			err = fmt.Errorf("two columns are named %q", header[i])
		}
		return i
	}
	at = columns{candidate: column(f.candidateName(), "candidate"), id: find(header, f.idName()), group: -1}
	for _, name := range f.referenceNames() {
		if f.references == "" && find(header, name) < 0 && find(header, "reference") >= 0 {
			name = "reference" // A cell holds one.
		}
		at.references = append(at.references, column(name, "references"))
	}
	if f.id != "" {
		at.id = column(f.id, "id")
	}
	if f.group != "" {
		at.group = column(f.group, "group")
	}
	at.count = len(header)
	return at, err
}

// item leaves out an empty reference, unless all are.
func (at columns) item(cells []string) (it item, err error) {
	needed := 1 + max(at.candidate, at.id, at.group, slices.Max(at.references))
	if len(cells) < needed || slices.ContainsFunc(cells[min(len(cells), at.count):], hasText) {
		return it, fmt.Errorf("%d cells, but the header has %d", len(cells), at.count)
	}
	it.Candidate = cells[at.candidate]
	for _, i := range at.references {
		var list []string
		switch cell := strings.TrimSpace(cells[i]); {
		case strings.HasPrefix(cell, `["`) && json.Unmarshal([]byte(cell), &list) == nil:
			it.References = append(it.References, list...)
		case isPythonList(cell):
			return it, errors.New("the references are a Python list: save them as JSON, or in a column each")
		case cell != "":
			it.References = append(it.References, cells[i])
		}
	}
	if it.References == nil {
		it.References = []string{""}
	}
	if at.id >= 0 {
		it.id = valueOf(cells[at.id])
	}
	if at.group >= 0 {
		it.group = valueOf(strings.TrimSpace(cells[at.group]))
	}
	return it, nil
}

// isPythonList recognises what pandas writes for a list of strings.
func isPythonList(cell string) bool {
	return (strings.HasPrefix(cell, "['") || strings.HasPrefix(cell, `["`)) &&
		(strings.HasSuffix(cell, "']") || strings.HasSuffix(cell, `"]`))
}
