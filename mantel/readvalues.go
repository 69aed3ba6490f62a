package mantel

import (
	"context"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/sheet"
)

// block is the rectangle of a file that holds numbers.
type block struct {
	*file
	rows    []sheet.Row
	first   int    // the cell of a row that holds column 0
	cols    int    // a row may stop short of them
	part    Layout // Square, LowerDiagonal or UpperDiagonal: the cells that count
	flush   bool   // the rows of an upper triangle all start at first
	columns []int  // the place of each column in the file; nil is in order
	missing string // a number that stands for none
}

// place returns the cell of row i that holds column j.
func (b *block) place(i, j int) int {
	if b.columns != nil {
		j = b.columns[j]
	}
	return b.first + j - i*one(b.flush)
}

func (b *block) cell(i, j int) string { return b.rows[i].Cell(b.place(i, j)) }

// values converts the cells. Missing ones, and those that do not count, are NaN.
func (b *block) values(ctx context.Context) (*mat.Dense, error) {
	decimal, err := b.decimal()
	if err != nil {
		return nil, err
	}
	values, err := newMissing(ctx, len(b.rows), b.cols)
	if err != nil {
		return nil, err
	}
	const cellsPerStep = 4096
	return values, parallel.Blocks(ctx, len(b.rows), 1+cellsPerStep/b.cols, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			row := values.RawRowView(i)
			for j, end := b.part.span(i, b.cols); j < end; j++ {
				text := b.cell(i, j)
				v, ok := sheet.Number(text, decimal == DecimalComma)
				if !ok && !sheet.IsMissing(text) {
					return b.cellError(b.rows[i], b.place(i, j), "is %.40q, which is not a finite number", text)
				}
				if text != b.missing {
					row[j] = v
				}
			}
		}
		return nil
	})
}

// newMissing charges for a matrix of NaN and returns it.
func newMissing(ctx context.Context, rows, cols int) (*mat.Dense, error) {
	if err := memory.Charge(ctx, 8*float64(rows)*float64(cols), "a %d×%d matrix", rows, cols); err != nil {
		return nil, err
	}
	data := make([]float64, rows*cols)
	return mat.NewDense(rows, cols, data), parallel.Blocks(ctx, len(data), cellsPerCheck, func(lo, hi int) error {
		for k := lo; k < hi; k++ {
			data[k] = math.NaN()
		}
		return nil
	})
}

// checkMissing refuses a NaN among the cells that count, unless that is allowed.
func (b *block) checkMissing(values *mat.Dense, onDiagonal bool) error {
	for i := 0; i < len(b.rows) && !b.opts.Missing; i++ {
		row := values.RawRowView(i)
		for j, end := b.part.span(i, b.cols); j < end; j++ {
			if math.IsNaN(row[j]) && (i != j || onDiagonal) {
				return b.cellError(b.rows[i], b.place(i, j), "has no value").settledBy("Missing", true)
			}
		}
	}
	return nil
}

// decimal returns the mark of the first number that can be read in only one way.
// If there is none, a number such as 1,234 may be in doubt.
func (b *block) decimal() (Decimal, error) {
	if b.opts.Decimal != AutoDecimal {
		return b.opts.Decimal, nil
	}
	var doubt *ReadError
	mark := DecimalPoint
	for i, r := range b.rows {
		if !r.MayHaveMark(b.Delimiter) {
			continue
		}
		for j, end := b.part.span(i, b.cols); j < end; j++ {
			text := b.cell(i, j)
			if !hasMark(text) {
				continue
			}
			switch point, comma := sheet.Spells(text, false), sheet.Spells(text, true); {
			case point && !comma:
				return DecimalPoint, nil
			case comma && !point:
				return DecimalComma, nil
			case point && doubt == nil:
				doubt = b.cellError(r, b.place(i, j), "is %q, which may have decimals or thousands", text)
				if strings.Contains(text, ",") {
					mark = DecimalComma
				}
			}
		}
	}
	// Without whole numbers beside them, the two readings differ only in scale.
	// A point sets thousands apart only where semicolons separate cells.
	if doubt != nil && (mark == DecimalComma || b.Delimiter == ';') && b.hasWholeNumber() {
		return mark, doubt.settledBy("Decimal", DecimalPoint, DecimalComma)
	}
	return mark, nil
}

func hasMark(cell string) bool { return strings.ContainsAny(cell, ".,") }

// hasWholeNumber reports whether a value other than 0 is written with no mark.
func (b *block) hasWholeNumber() bool {
	return !b.everyCell(b.part, func(i, j int) bool {
		text := b.cell(i, j)
		return hasMark(text) || text == "0" || sheet.IsMissing(text)
	})
}

// everyCell reports whether a test holds for the cells that a layout would have.
func (b *block) everyCell(part Layout, test func(i, j int) bool) bool {
	for i := range b.rows {
		for j, end := part.span(i, b.cols); j < end; j++ {
			if !test(i, j) {
				return false
			}
		}
	}
	return true
}
