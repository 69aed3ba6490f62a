package mantel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/sheet"
)

// Read reads a square matrix and its labels from text in one of the layouts that
// [Layout] lists, as R, pandas, QIIME, mothur, PHYLIP, Mash, PLINK and
// spreadsheets write them. A triangle is mirrored. The matrix is a [mat.Dense].
//
// Cells are separated by tabs, semicolons, commas, bars or spaces, and may be
// quoted. Rows, columns, both or neither may have labels, and columns are put in
// the order of the rows. Empty rows, titles above the matrix and notes below it
// are skipped. The text is UTF-8 or, with a byte order mark, UTF-16.
//
// A file that fits no layout, or that could be read in two ways, gives a
// [ReadError], which names the option that settles it. Reading takes about 30
// bytes for each cell, beside the text.
func Read(r io.Reader, opts ReadOptions) (matrix *Labeled, err error) {
	defer fault.Prefix("mantel", &err)
	ctx, budget := memory.Open(context.Background())
	defer budget.Close()
	f, err := openFile(ctx, r, opts)
	if err != nil {
		return nil, err
	}
	values, labels, err := f.matrix(ctx)
	if err := cmp.Or(err, f.checkUnique(labels)); err != nil {
		return nil, err
	}
	return &Labeled{values, opts.Name, labels}, nil
}

// ReadError is wrapped by the error for text that cannot be read as it stands.
type ReadError struct {
	// Name is [ReadOptions.Name], and Line counts from 1. It is 0 for a fault of
	// the whole file.
	Name string
	Line int

	// Problem says what is wrong.
	Problem string

	// Option names the field of [ReadOptions] that would settle it, if there is
	// one, and Choices the values to consider.
	Option  string
	Choices []string
}

// Error returns the place, the problem and the option on one line.
func (e *ReadError) Error() string {
	text := e.Problem
	switch {
	case e.Name != "" && e.Line > 0:
		text = fmt.Sprintf("%s:%d: %s", e.Name, e.Line, text)
	case e.Name != "":
		text = e.Name + ": " + text
	case e.Line > 0:
		text = fmt.Sprintf("line %d: %s", e.Line, text)
	}
	if e.Option == "" {
		return text
	}
	return fmt.Sprintf("%s (set ReadOptions.%s to %s)", text, e.Option, strings.Join(e.Choices, " or "))
}

// settledBy adds the option.
func (e *ReadError) settledBy(option string, choices ...any) *ReadError {
	e.Option = option
	for _, choice := range choices {
		e.Choices = append(e.Choices, fmt.Sprint(choice))
	}
	return e
}

// file is the cells of a file, and how to read them.
type file struct {
	sheet.Sheet
	opts ReadOptions
}

func openFile(ctx context.Context, r io.Reader, opts ReadOptions) (f *file, err error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	if r == nil {
		return nil, errors.New("the reader is nil")
	}
	f = &file{opts: opts}
	f.Sheet, err = sheet.Read(ctx, r)
	if bad, ok := errors.AsType[*sheet.LineError](err); ok {
		return nil, f.errorAt(bad.Line, "%v", bad.Err)
	}
	if opts.Name != "" {
		err = fault.At(err, "%s", opts.Name)
	}
	return f, err
}

func (f *file) checkHasData() error {
	if !slices.ContainsFunc(f.Rows, sheet.Row.IsData) {
		return f.errorAt(0, "found no rows of numbers")
	}
	return nil
}

func (f *file) errorAt(line int, format string, args ...any) *ReadError {
	return &ReadError{Name: f.opts.Name, Line: line, Problem: fmt.Sprintf(format, args...)}
}

// cellError is about cell j of a row.
func (f *file) cellError(r sheet.Row, j int, format string, args ...any) *ReadError {
	return f.errorAt(r.Line, "column %d %s", 1+r.Skipped+j, fmt.Sprintf(format, args...))
}

// matrix tries the layouts that carry their own sizes first: PHYLIP's count, and
// the labels that blocks and a list of pairs repeat. The others are told apart by
// their shape.
func (f *file) matrix(ctx context.Context) (*mat.Dense, []string, error) {
	g, err := f.findPhylip()
	if g == nil && err == nil {
		g, err = f.findBlocks()
	}
	if g == nil && err == nil {
		if list := f.findPairs(); list != nil {
			return list.matrix(ctx)
		}
		g, err = f.findGrid()
	}
	if err == nil && f.opts.Column > 0 {
		err = f.errorAt(0, "a column of values was chosen, but the file is no list of pairs")
	}
	if err != nil {
		return nil, nil, err
	}
	return g.matrix(ctx)
}

func (f *file) checkUnique(labels []string) error {
	if _, repeated := placesOf(labels); repeated >= 0 {
		return f.errorAt(0, "the label %q is used twice", labels[repeated])
	}
	return nil
}
