package csr

// Holder keeps a matrix inside a public type. Embedded there, it lets the
// library's other packages reach the matrix through [Of], with no copy and no
// second validation, while users see nothing of it.
type Holder struct{ matrix Matrix }

// Hold returns a Holder of m, which must be valid.
func Hold(m Matrix) Holder { return Holder{m} }

func (h *Holder) held() *Matrix { return &h.matrix }

// Of returns the matrix of a value that embeds a [Holder], such as a
// *vsm.Matrix.
func Of(holder interface{ held() *Matrix }) *Matrix { return holder.held() }
