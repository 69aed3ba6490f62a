package linalg

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/store"
)

// A symmetric matrix is stored as the rows of its lower triangle, each a string
// of float32.

// WriteSymmetric encodes the lower triangle of p.
func WriteSymmetric(w *store.Writer, p *Packed[float32]) {
	width, data := panelWidth[float32](), make([]byte, 4*p.cols)
	for i := range p.rows {
		for left := 0; left <= i; left += width {
			to := data[4*left:]
			for j, v := range p.lower(i, left) {
				binary.LittleEndian.PutUint32(to[4*j:], math.Float32bits(v))
			}
		}
		w.Bytes(data[:4*(i+1)])
	}
}

// ReadSymmetric decodes what [WriteSymmetric] encoded, and checks that the matrix
// is n×n and that no element is larger than most. It charges for the result, and
// leaves the upper triangle to [Packed.Mirror].
func ReadSymmetric(ctx context.Context, r *store.Reader, n int, most float32) *Packed[float32] {
	p, err := newPacked[float32](ctx, n, n)
	r.Fail(err)
	width := panelWidth[float32]()
	for i := 0; i < n && r.OK(); i++ {
		data := r.Bytes()
		ok := len(data) == 4*(i+1)
		for left := 0; left <= i && ok; left += width {
			ok = decodeFloats(p.lower(i, left), data[4*left:], most)
		}
		r.Check(ok, "a row of a symmetric matrix is of the wrong length or size")
	}
	return p
}

// lower returns row i of the panel that starts at a column, up to the diagonal.
func (p *Packed[T]) lower(i, left int) []T {
	width := panelWidth[T]()
	return p.panels.Row(left / width)[i*width:][:min(width, i+1-left)]
}

// Mirror copies the lower triangle of p, which is square, onto the upper.
func (p *Packed[T]) Mirror(ctx context.Context) error {
	width := panelWidth[T]()
	return parallel.Blocks(limitWorkers(ctx, p.rows, p.cols, elementCost), p.cols, width, func(left, right int) error {
		for top := 0; top < left; top += width {
			transpose(p.part(top, top+width, left), p.part(left, right, top))
		}
		diagonal := p.part(left, right, left)
		for i := range diagonal.Rows {
			for j, v := range diagonal.Row(i)[:i] {
				diagonal.Row(j)[i] = v
			}
		}
		return nil
	})
}

// part returns rows [top, bottom) of the panel that starts at a column.
func (p *Packed[T]) part(top, bottom, left int) Matrix[T] {
	width := panelWidth[T]()
	return Matrix[T]{p.rows, min(width, p.cols-left), width, p.panels.Row(left / width)}.Slice(top, bottom)
}

// decodeFloats fills dst, and reports whether no value is above the given magnitude.
func decodeFloats(dst []float32, data []byte, most float32) bool {
	// Without their signs, floats are in the order of their bits, with NaN last.
	const sign = 1 << 31
	var largest uint32
	for j := range dst {
		bits := binary.LittleEndian.Uint32(data[4*j : 4*j+4])
		dst[j], largest = math.Float32frombits(bits), max(largest, bits&^sign)
	}
	return largest <= math.Float32bits(most)
}
