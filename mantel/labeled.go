package mantel

import "gonum.org/v1/gonum/mat"

// Labeled is a square matrix whose objects may have labels. Every function that
// takes several matrices first matches such ones as [Match] does.
type Labeled struct {
	mat.Matrix

	// Name is what errors about its labels call it, such as the name of its file.
	Name string

	// Labels holds one for each object, all different, or is nil.
	Labels []string
}

// T returns the transpose, as a view that keeps the labels.
func (l *Labeled) T() mat.Matrix { return &Labeled{l.Matrix.T(), l.Name, l.Labels} }

// Table is a matrix with a row for each object and a column for each variable.
type Table struct {
	mat.Matrix

	// Name and Labels mean what they do in [Labeled].
	Name   string
	Labels []string

	// Columns holds the name of each variable, or is nil.
	Columns []string
}

// T returns the transpose, as a view that is a Table whose labels are the names of
// the columns. It suits a file with a column for each sample, such as an OTU table.
func (t *Table) T() mat.Matrix { return &Table{t.Matrix.T(), t.Name, t.Columns, t.Labels} }

// unwrap returns a matrix that is not nil as its cells and whatever names it has.
func unwrap(m mat.Matrix) Table {
	switch m := m.(type) {
	case *Labeled:
		return Table{Matrix: m.Matrix, Name: m.Name, Labels: m.Labels}
	case *Table:
		return *m
	}
	return Table{Matrix: m}
}
