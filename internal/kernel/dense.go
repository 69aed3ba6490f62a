package kernel

import "gonum.org/v1/gonum/mat"

// Dense is a matrix in row-major order. Unlike gonum's, it may be empty.
type Dense struct {
	Rows, Cols, Stride int
	Data               []float64
}

// NewDense returns a matrix of zeros.
func NewDense(rows, cols int) Dense { return Dense{rows, cols, cols, make([]float64, rows*cols)} }

// Row returns row i, sharing the storage of d.
func (d Dense) Row(i int) []float64 { return d.Data[i*d.Stride:][:d.Cols:d.Cols] }

// Slice returns rows [lo, hi), sharing the storage of d.
func (d Dense) Slice(lo, hi int) Dense {
	return Dense{hi - lo, d.Cols, d.Stride, d.Data[min(lo*d.Stride, len(d.Data)):]}
}

// Mat returns a gonum matrix that shares the storage of d. An empty d gives
// the empty matrix.
func (d Dense) Mat() *mat.Dense {
	m := new(mat.Dense)
	if d.Rows > 0 && d.Cols > 0 {
		raw := m.RawMatrix()
		raw.Rows, raw.Cols, raw.Stride, raw.Data = d.Rows, d.Cols, d.Stride, d.Data
		m.SetRawMatrix(raw)
	}
	return m
}
