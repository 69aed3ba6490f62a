package mantel

import (
	"cmp"

	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
)

// ReadOptions configures [Read] and [ReadTable]. With the zero value the file
// itself must show how it is to be read.
type ReadOptions struct {
	// Name is what errors call the file.
	Name string

	// Layout is how a matrix is laid out. Zero is [AutoLayout].
	Layout Layout

	// Labels says where the labels are, which matters when they are numbers. Zero
	// is [AutoLabels].
	Labels Labeling

	// Triangle takes one triangle of a square and ignores the other, such as Fst
	// below the diagonal and p-values above it. Zero is [BothTriangles].
	Triangle Triangle

	// Column is the column, counted from 1, that holds the values of a [PairList].
	// Zero means the one after the labels, which must then be the last, unless the
	// file is Mash's.
	Column int

	// Decimal is the decimal mark. Zero is [AutoDecimal].
	Decimal Decimal

	// Missing reads as NaN an empty cell, NA and the like, a pair that a list
	// leaves out, and the -1 that PHYLIP writes for an infinite distance. Otherwise
	// they are errors.
	Missing bool
}

func (o *ReadOptions) check() error {
	return cmp.Or(
		layoutNames.Check("ReadOptions.Layout", o.Layout),
		labelingNames.Check("ReadOptions.Labels", o.Labels),
		triangleNames.Check("ReadOptions.Triangle", o.Triangle),
		decimalNames.Check("ReadOptions.Decimal", o.Decimal),
		fault.NotNegative("ReadOptions.Column", o.Column),
	)
}

// Layout is a way to write a matrix as text.
type Layout int

// The layouts. A triangle may stand alone, or in a square whose other cells are
// empty, NA or 0.
//
// The edge of a triangle is the diagonal if a count or the labels say so, or if
// it is all empty, all 0, all the greatest value, or the diagonal of a centred
// covariance matrix such as PLINK's. It is pairs if it is too small to be the
// diagonal of any matrix of inner products. Otherwise the layout must be given.
//
// A triangle of four rows or more with no count and no diagonal needs
// [ReadOptions.Labels] if its longest row or column is different whole numbers,
// which could be labels. Beside values that are fractions, such a column is labels.
const (
	AutoLayout    Layout = iota // whichever the file fits
	Square                      // n rows of n values
	Lower                       // rows of 1 to n-1 values, as R prints a dist
	LowerDiagonal               // rows of 1 to n values, as PLINK and GCTA write them
	Upper                       // rows of n-1 down to 1 values
	UpperDiagonal               // rows of n down to 1 values
	Phylip                      // n on a line, and then any of those with labels; a row may wrap
	Blocks                      // a square in blocks of columns, as R prints it and PHYLIP does for people
	PairList                    // two labels and a value a line, as Mash and mothur write them
)

var layoutNames = enum.Names[Layout]{
	"auto", "square", "lower", "lower-diagonal", "upper", "upper-diagonal", "phylip", "blocks", "pairs",
}

// String returns "auto", "square", "lower", "lower-diagonal", "upper",
// "upper-diagonal", "phylip", "blocks" or "pairs".
func (l Layout) String() string { return layoutNames.String(l) }

// MarshalText returns the name of l.
func (l Layout) MarshalText() ([]byte, error) { return layoutNames.Marshal(l) }

// UnmarshalText sets l from its name, in any letter case.
func (l *Layout) UnmarshalText(name []byte) error { return layoutNames.Unmarshal(l, name) }

// span returns the columns [lo, hi) that row i of n holds.
func (l Layout) span(i, n int) (lo, hi int) {
	switch l {
	case Lower:
		return 0, i
	case LowerDiagonal:
		return 0, i + 1
	case Upper:
		return i + 1, n
	case UpperDiagonal:
		return i, n
	}
	return 0, n
}

// withoutDiagonal returns Lower for LowerDiagonal, and Upper for UpperDiagonal.
func (l Layout) withoutDiagonal() Layout {
	switch l {
	case LowerDiagonal:
		return Lower
	case UpperDiagonal:
		return Upper
	}
	return l
}

// Labeling says where a file has labels.
type Labeling int

// The places of labels.
const (
	AutoLabels   Labeling = iota // words are labels, and numbers are if the rest of the file shows it
	NoLabels                     // nowhere
	RowLabels                    // at the start of each row
	ColumnLabels                 // in a header
	BothLabels                   // in both places
)

var labelingNames = enum.Names[Labeling]{"auto", "none", "rows", "columns", "both"}

// String returns "auto", "none", "rows", "columns" or "both".
func (l Labeling) String() string { return labelingNames.String(l) }

// MarshalText returns the name of l.
func (l Labeling) MarshalText() ([]byte, error) { return labelingNames.Marshal(l) }

// UnmarshalText sets l from its name, in any letter case.
func (l *Labeling) UnmarshalText(name []byte) error { return labelingNames.Unmarshal(l, name) }

func labelsOn(rows, columns bool) Labeling {
	return [2][2]Labeling{{NoLabels, ColumnLabels}, {RowLabels, BothLabels}}[one(rows)][one(columns)]
}

func (l Labeling) onRows() bool    { return l == RowLabels || l == BothLabels }
func (l Labeling) onColumns() bool { return l == ColumnLabels || l == BothLabels }

// Triangle is the part of a square to read.
type Triangle int

// The parts of a square.
const (
	BothTriangles Triangle = iota
	LowerTriangle
	UpperTriangle
)

var triangleNames = enum.Names[Triangle]{"both", "lower", "upper"}

// String returns "both", "lower" or "upper".
func (t Triangle) String() string { return triangleNames.String(t) }

// MarshalText returns the name of t.
func (t Triangle) MarshalText() ([]byte, error) { return triangleNames.Marshal(t) }

// UnmarshalText sets t from its name, in any letter case.
func (t *Triangle) UnmarshalText(name []byte) error { return triangleNames.Unmarshal(t, name) }

// Decimal is a decimal mark. The other mark, an apostrophe or a space may set
// thousands apart.
type Decimal int

// The decimal marks.
const (
	AutoDecimal Decimal = iota // the numbers must show it
	DecimalPoint
	DecimalComma
)

var decimalNames = enum.Names[Decimal]{"auto", "point", "comma"}

// String returns "auto", "point" or "comma".
func (d Decimal) String() string { return decimalNames.String(d) }

// MarshalText returns the name of d.
func (d Decimal) MarshalText() ([]byte, error) { return decimalNames.Marshal(d) }

// UnmarshalText sets d from its name, in any letter case.
func (d *Decimal) UnmarshalText(name []byte) error { return decimalNames.Unmarshal(d, name) }
