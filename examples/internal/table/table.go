// Package table reads square matrices as R, pandas, QIIME, PHYLIP and
// spreadsheets write them.
//
// Cells are separated by tabs, semicolons, commas or spaces, and may have
// decimal commas. Rows, columns, both or neither may have labels. A symmetric
// matrix may give one triangle, with or without the diagonal. Empty rows, titles
// above the matrix and notes below it are skipped.
package table

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
)

// Options says how to read cells.
type Options struct {
	// Decimal is the decimal mark. Zero means that the numbers must show it.
	Decimal Mark
	// Missing lets an empty cell, NA and the like stand for NaN.
	Missing bool
}

// Table is a square matrix from a file.
type Table struct {
	Name   string
	Labels []string // nil if the file has none
	Values *mat.Dense
}

// Read reads the matrix in a file.
func Read(ctx context.Context, path string, opts Options) (*Table, error) {
	lines, err := input.Lines(path)
	if err != nil {
		return nil, err
	}
	return Parse(ctx, input.Name(path), lines, opts)
}

// Parse is [Read] for the lines of the named file.
func Parse(ctx context.Context, name string, lines []string, opts Options) (*Table, error) {
	rows, delimiter, err := splitRows(ctx, name, lines)
	if err != nil {
		return nil, err
	}
	g, err := findGrid(name, rows)
	if err != nil {
		return nil, err
	}
	if opts.Decimal == Either {
		if opts.Decimal, err = g.decimalMark(delimiter); err != nil {
			return nil, err
		}
	}
	values, err := g.values(ctx, opts.Decimal)
	if err != nil {
		return nil, err
	}
	t := &Table{Name: name, Values: values}
	if err := g.complete(t, opts.Missing); err != nil {
		return nil, err
	}
	return t, t.checkLabels()
}

// values converts the cells. Missing ones, and those that a row lacks, are NaN.
func (g *grid) values(ctx context.Context, decimal Mark) (*mat.Dense, error) {
	n := len(g.rows)
	const maxRows = 30_000 // whose square takes 7 GB
	if n > maxRows {
		return nil, fmt.Errorf("%s has %d rows, and the limit is %d", g.name, n, maxRows)
	}
	values := mat.NewDense(n, n, nil)
	return values, cli.Each(ctx, n, func(i int) error {
		out := values.RawRowView(i)
		for j := range out {
			text := g.cell(i, j)
			v, ok := parseNumber(text, decimal)
			if !ok && !isMissing(text) {
				return g.cellError(i, j, "is %.40q, which is not a finite number", text)
			}
			out[j] = v
		}
		return nil
	})
}

func (g *grid) cellError(i, j int, format string, args ...any) error {
	row := g.rows[i]
	return input.At(g.name, row.line, fmt.Errorf("column %d %s", 1+row.skipped+g.firstValue+j, fmt.Sprintf(format, args...)))
}

// complete labels t, puts its columns in the order of its rows, and mirrors it
// if it is a triangle.
func (g *grid) complete(t *Table, allowMissing bool) error {
	columns, err := g.columnOrder()
	if err != nil {
		return err
	}
	n := len(g.rows)
	if columns != nil {
		t.Values = arrange(t.Values, count(n), columns)
	}
	t.Labels = g.labels(n)
	lower, upper := emptySide(t.Values.T()), emptySide(t.Values)
	// A triangle of blanks is surely unused; one of zeros is if the other is not.
	isLower, isUpper := upper > lower, lower > upper
	offset := 0
	if lower != upper && max(lower, upper) == blanks && !hasDiagonal(t.Values) {
		if labels := g.labelsWithoutDiagonal(isLower); labels != nil || t.Labels == nil {
			t.Labels, offset = labels, 1
		}
	}
	for i := 0; i < n && !allowMissing; i++ {
		for j, v := range t.Values.RawRowView(i) {
			if math.IsNaN(v) && (i != j || offset > 0) && (j <= i || !isLower) && (j >= i || !isUpper) {
				if columns != nil {
					j = columns[j]
				}
				return g.cellError(i, j, "has no value (-skip-missing leaves out such pairs)")
			}
		}
	}
	if isLower {
		t.Values = mirror(t.Values, offset)
	} else if isUpper {
		t.Values = mirror(t.Values.T(), offset)
	}
	return nil
}

// emptiness grades one side of the diagonal.
type emptiness int

const (
	filled emptiness = iota
	zeros
	blanks
)

// emptySide grades the cells above the diagonal.
func emptySide(m mat.Matrix) emptiness {
	n, _ := m.Dims()
	grade := blanks
	for i := range n {
		for j := i + 1; j < n; j++ {
			if v := m.At(i, j); v == 0 {
				grade = zeros
			} else if !math.IsNaN(v) {
				return filled
			}
		}
	}
	return grade
}

// hasDiagonal reports whether the edge of a triangle compares each object with
// itself: it is empty, zero, or the greatest similarity throughout.
func hasDiagonal(m *mat.Dense) bool {
	first := m.At(0, 0)
	noise := 1e-9 * max(1, math.Abs(first))
	for i := range m.RawMatrix().Rows {
		if v := m.At(i, i); math.Abs(v-first) > noise || math.IsNaN(v) != math.IsNaN(first) {
			return false
		}
	}
	return math.Abs(first) <= noise || !slices.ContainsFunc(m.RawMatrix().Data, func(v float64) bool { return v > first+noise })
}

// mirror returns the symmetric matrix of a lower triangle. With an offset of 1
// the triangle starts below the diagonal.
func mirror(lower mat.Matrix, offset int) *mat.Dense {
	n, _ := lower.Dims()
	m := mat.NewDense(n+offset, n+offset, nil)
	for i := range n {
		for j := range i + offset {
			m.Set(i+offset, j, lower.At(i, j))
			m.Set(j, i+offset, lower.At(i, j))
		}
	}
	return m
}

// arrange returns the given rows and columns of m.
func arrange(m *mat.Dense, rows, columns []int) *mat.Dense {
	out := mat.NewDense(len(rows), len(columns), nil)
	for i, from := range rows {
		src, dst := m.RawRowView(from), out.RawRowView(i)
		for j, column := range columns {
			dst[j] = src[column]
		}
	}
	return out
}

func count(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}
