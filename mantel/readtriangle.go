package mantel

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/sheet"
)

// matrix returns the whole square and its labels.
func (g *grid) matrix(ctx context.Context) (*mat.Dense, []string, error) {
	if err := g.orderColumns(); err != nil {
		return nil, nil, err
	}
	filled, err := g.choosePart()
	if err != nil {
		return nil, nil, err
	}
	values, err := g.values(ctx)
	if err != nil {
		return nil, nil, err
	}
	labels, diagonal := g.labels(), true
	if filled == Square {
		g.leaveOutZeros(values)
	} else {
		diagonal, err = g.hasDiagonal(values)
	}
	if err != nil {
		return nil, nil, err
	}
	if !diagonal {
		labels = g.labelsWithOneMore()
	}
	switch n := g.cols + one(!diagonal); {
	case g.count > 0 && g.count != n:
		return nil, nil, g.errorAt(g.above[0].Line, "the count is %d, but the matrix has %d objects", g.count, n)
	case g.first > 0 && labels == nil:
		return nil, nil, g.errorAt(g.rows[0].Line, "a triangle of %d objects needs %[1]d labels", n)
	}
	// A row of a triangle that lacks its diagonal may have lost any of its cells.
	needsEdge := !diagonal || filled != Square && !math.IsNaN(values.At(0, 0))
	if err := g.checkMissing(values, needsEdge); err != nil || g.part == Square {
		return values, labels, err
	}
	values, err = g.mirror(ctx, values, one(!diagonal))
	return values, labels, err
}

// orderColumns puts the cells of each row in the order of the rows, if the header
// lists the same labels in another.
func (g *grid) orderColumns() error {
	rows, header := g.rowLabels(), g.header(g.cols)
	if rows == nil || header == nil || slices.Equal(rows, header) || g.flush {
		return nil
	}
	g.columns = positions(rows, header)
	if g.columns != nil {
		return nil
	}
	// R respells some column names, and a triangle may be shifted by one.
	last := len(rows) - 1
	if slices.Equal(header[1:], rows[:last]) || slices.Equal(header[:last], rows[1:]) || isCounting(header) {
		return nil
	}
	columns, _ := placesOf(header)
	for i, label := range rows {
		if j, ok := columns[labelKey(label)]; ok && j != i {
			return g.errorAt(g.rows[i].Line,
				"%q is row %d but column %d, and rows and columns do not have the same labels", label, i+1, j+1)
		}
	}
	return nil
}

// choosePart sets the part of the block to read, and returns the part that the
// file fills.
func (g *grid) choosePart() (filled Layout, err error) {
	blank := func(side Layout) bool {
		return g.everyCell(side, func(i, j int) bool { return sheet.IsMissing(g.cell(i, j)) })
	}
	filled = Square
	switch {
	case g.flush || blank(Lower) && !blank(Upper):
		filled = UpperDiagonal
	case blank(Upper) && !blank(Lower):
		filled = LowerDiagonal
	}
	g.part = filled
	wanted := [...]Layout{Square, LowerDiagonal, UpperDiagonal}[g.opts.Triangle]
	switch given := g.opts.Layout; {
	case !slices.Contains([]Layout{AutoLayout, Phylip, Blocks, filled, filled.withoutDiagonal()}, given):
		return filled, g.errorAt(g.rows[0].Line, "the rows from here fit the layout %v, not %v", filled, given)
	case filled == Square:
		g.part = wanted
	case wanted != Square && wanted != filled:
		return filled, g.errorAt(g.rows[0].Line, "the %v triangle is empty", g.opts.Triangle).
			settledBy("Triangle", BothTriangles)
	}
	return filled, nil
}

// leaveOutZeros reads one triangle of a square if the other is only padding.
func (g *grid) leaveOutZeros(values *mat.Dense) {
	padding := func(side Layout) bool {
		return g.everyCell(side, func(i, j int) bool { return values.At(i, j) == 0 || math.IsNaN(values.At(i, j)) })
	}
	switch lower, upper := padding(Lower), padding(Upper); {
	case g.part != Square:
	case upper && !lower:
		g.part = LowerDiagonal
	case lower && !upper:
		g.part = UpperDiagonal
	}
}

// hasDiagonal reports whether the edge of a triangle compares each object with
// itself. The evidence is in order of strength.
func (g *grid) hasDiagonal(values *mat.Dense) (bool, error) {
	without := g.part.withoutDiagonal()
	e, labels := g.surveyEdge(values), g.labelsWithOneMore()
	switch given := g.opts.Layout; {
	case e.blank, given == g.part:
		return true, nil
	case given == without:
		return false, nil
	case g.count > 0:
		return g.count == g.cols, nil
	case e.zero:
		return true, nil
	case g.header(g.cols) != nil || g.first == 0 && labels != nil:
		return labels == nil, nil
	case g.cols > 2 && (e.greatest || e.centered):
		return true, nil
	case labels != nil, g.first == 0 && (g.cols <= 2 || !e.dominant):
		return false, nil
	case g.first > 0 && e.dominant:
		return true, nil // There is no label for one more object.
	}
	return false, g.errorAt(g.rows[0].Line, "the edge of the triangle may be the diagonal of %d objects or pairs of %d",
		g.cols, g.cols+1).settledBy("Layout", g.part, without)
}

// edge is what the values say of the diagonal of a triangular block.
type edge struct {
	blank, zero, greatest bool // throughout
	dominant              bool // it could be that of inner products: cell² ≤ edge[i]·edge[j], with few exceptions
	centered              bool // it is dominant, and the mirrored rows sum to about 0
}

func (g *grid) surveyEdge(values *mat.Dense) edge {
	const noise, exceptions, leastCentered = 1e-9, 0.05, 5
	corner := values.At(0, 0)
	near := noise * max(1, math.Abs(corner))
	e := edge{blank: true, zero: true, greatest: true}
	var trace, sum, cells, exceeding float64
	g.everyCell(g.part, func(i, j int) bool {
		switch v := values.At(i, j); {
		case i == j:
			e.blank, e.zero = e.blank && math.IsNaN(v), e.zero && (math.Abs(v) <= noise || math.IsNaN(v))
			e.greatest, trace = e.greatest && math.Abs(v-corner) <= near, trace+v
		case !math.IsNaN(v):
			e.greatest, sum, cells = e.greatest && v <= corner+near, sum+v, cells+1
			exceeding += float64(one(v*v > values.At(i, i)*values.At(j, j)))
		}
		return true
	})
	e.dominant = !(trace <= 0) && exceeding <= exceptions*cells
	e.centered = e.dominant && g.cols >= leastCentered && math.Abs(trace+2*sum) < trace/4
	return e
}

// labels returns those of a block with its diagonal, or nil.
func (g *grid) labels() []string {
	if g.first > 0 {
		return g.rowLabels()
	}
	return g.header(g.cols)
}

// labelsWithOneMore returns those of a triangle that has a row fewer than it has
// objects, or nil if the file does not name one more.
func (g *grid) labelsWithOneMore() []string {
	rows, header, lower := g.rowLabels(), g.header(g.cols), g.part == LowerDiagonal
	if rows == nil {
		return g.header(g.cols + 1)
	}
	switch last := len(rows) - 1; {
	case header != nil && lower && slices.Equal(header[1:], rows[:last]):
		return append(header, rows[last])
	case header != nil && !lower && slices.Equal(header[:last], rows[1:]) && header[last] != rows[last]:
		return append(rows, header[last])
	case header != nil && g.cols > 1:
		return nil
	case lower && len(g.above) > 0 && len(g.above[len(g.above)-1].Cells) == 1:
		return append([]string{g.above[len(g.above)-1].Cells[0]}, rows...)
	case !lower && len(g.below) > 0 && len(g.below[0].Cells) == 1:
		return append(rows, g.below[0].Cells[0])
	}
	return nil
}

// mirror returns the symmetric matrix of a triangle. With an offset of 1 the
// triangle has no diagonal.
func (g *grid) mirror(ctx context.Context, values *mat.Dense, offset int) (m *mat.Dense, err error) {
	m = values
	if offset > 0 {
		m, err = newMissing(ctx, g.cols+1, g.cols+1)
		if err != nil {
			return nil, err
		}
	}
	down, right := offset*one(g.part == LowerDiagonal), offset*one(g.part == UpperDiagonal)
	g.everyCell(g.part, func(i, j int) bool {
		m.Set(i+down, j+right, values.At(i, j))
		m.Set(j+right, i+down, values.At(i, j))
		return true
	})
	for i := 0; offset > 0 && i <= g.cols; i++ {
		m.Set(i, i, 0)
	}
	return m, nil
}
