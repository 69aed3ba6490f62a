package bead

// point is a place between the sentences of a document: after so many sources
// and so many targets. A path of beads goes from point to point.
type point struct{ i, j int }

// band is the points that a path may use. Each row has a run of columns, which
// starts and ends no earlier than that of the row above, and meets it.
type band struct {
	rows   []Span
	starts []int // the number of each row's first point, and then of all
}

func (b *band) cells() int { return b.starts[len(b.rows)] }

// cell returns the number of a point, if it is in the band.
func (b *band) cell(i, j int) (int, bool) {
	if i < 0 || i >= len(b.rows) || j < b.rows[i].Start || j >= b.rows[i].End {
		return 0, false
	}
	return b.starts[i] + j - b.rows[i].Start, true
}

// outline collects the columns that each row of a band must have.
type outline struct {
	rows    []Span
	columns int
}

func newOutline(d Document) outline {
	o := outline{make([]Span, d.Source.Len()+1), d.Target.Len() + 1}
	for i := range o.rows {
		o.rows[i] = Span{Start: o.columns}
	}
	return o
}

func (o outline) add(i int, columns Span) {
	o.rows[i] = Span{Start: min(o.rows[i].Start, columns.Start), End: max(o.rows[i].End, columns.End)}
}

// corridor is how many sentences a path may stray from the diagonal between anchors.
const corridor = 64

// join adds the points from one to another. If both sides have many sentences
// between them, it adds only a corridor along the diagonal.
func (o outline) join(from, to point) {
	height, width := to.i-from.i, to.j-from.j
	for i := from.i; i <= to.i; i++ {
		columns := Span{Start: from.j, End: to.j + 1}
		if min(height, width) > 2*corridor {
			slope := float64(width) / float64(height)
			center, reach := from.j+int(slope*float64(i-from.i)), int(corridor*max(1, slope))
			columns = Span{Start: max(from.j, center-reach), End: min(to.j, center+reach) + 1}
		}
		o.add(i, columns)
	}
}

// band returns the least band that has the outline, and a margin of so many
// sentences on either side.
func (o outline) band(margin int) band {
	last := len(o.rows) - 1
	o.add(0, Span{End: 1})
	o.add(last, Span{Start: o.columns - 1, End: o.columns})
	for i := last - 1; i >= 0; i-- {
		o.rows[i].Start = min(o.rows[i].Start, o.rows[i+1].Start)
	}
	for i := 1; i <= last; i++ {
		o.rows[i-1].End = max(o.rows[i-1].End, o.rows[i].Start+1)
		o.rows[i].End = max(o.rows[i].End, o.rows[i-1].End)
	}
	b := band{make([]Span, len(o.rows)), make([]int, len(o.rows)+1)}
	for i, row := range o.rows {
		b.rows[i].Start = max(0, min(row.Start-margin, o.rows[max(i-margin, 0)].Start))
		b.rows[i].End = min(o.columns, max(row.End+margin, o.rows[min(i+margin, last)].End))
		b.starts[i+1] = b.starts[i] + b.rows[i].Len()
	}
	return b
}
