package linalg

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/lexspace/lexspace/internal/store"
)

// A symmetric matrix is stored as the rows of its lower triangle, each a string
// of float32.

// WriteSymmetric encodes p, which is symmetric.
func WriteSymmetric(w *store.Writer, p *Packed[float32]) {
	width, data := panelWidth[float32](), make([]byte, 4*p.cols)
	for i := range p.rows {
		for left := 0; left <= i; left += width {
			to := data[4*left:]
			for j, v := range p.panels.Row(left / width)[i*width:][:min(width, i+1-left)] {
				binary.LittleEndian.PutUint32(to[4*j:], math.Float32bits(v))
			}
		}
		w.Bytes(data[:4*(i+1)])
	}
}

// ReadSymmetric decodes what [WriteSymmetric] encoded, and checks that the matrix
// is n×n and that no element is larger than most. It charges for the result.
func ReadSymmetric(ctx context.Context, r *store.Reader, n int, most float32) *Packed[float32] {
	p, err := newPacked[float32](ctx, n, n)
	r.Fail(err)
	// The rows of one panel's width give that panel above the diagonal, and a
	// part of each panel before it.
	width := panelWidth[float32]()
	band := NewMatrix[float32](width, n)
	for top := 0; top < n && r.OK(); top += width {
		bottom := min(top+width, n)
		rows := band.Slice(0, bottom-top)
		for i := top; i < bottom; i++ {
			row := rows.Row(i - top)[:i+1]
			r.Check(decodeFloats(row, r.Bytes(), most), "a row of a symmetric matrix is of the wrong length or size")
			for j := top; j < i; j++ {
				rows.Row(j - top)[i] = row[j]
			}
		}
		for left := 0; left < top; left += width {
			p.part(top, bottom, left).copyFrom(rows.Columns(left, left+width))
		}
		transpose(p.part(0, bottom, top), rows.Columns(0, bottom))
	}
	return p
}

// part returns rows [top, bottom) of the panel that starts at a column.
func (p *Packed[T]) part(top, bottom, left int) Matrix[T] {
	width := panelWidth[T]()
	return Matrix[T]{p.rows, min(width, p.cols-left), width, p.panels.Row(left / width)}.Slice(top, bottom)
}

// decodeFloats fills dst, and reports whether data held just that many values, of
// at most the given magnitude.
func decodeFloats(dst []float32, data []byte, most float32) bool {
	if len(data) != 4*len(dst) {
		return false
	}
	// Without their signs, floats are in the order of their bits, with NaN last.
	const sign = 1 << 31
	var largest uint32
	for j := range dst {
		bits := binary.LittleEndian.Uint32(data[4*j : 4*j+4])
		dst[j], largest = math.Float32frombits(bits), max(largest, bits&^sign)
	}
	return largest <= math.Float32bits(most)
}
