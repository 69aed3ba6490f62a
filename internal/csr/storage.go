package csr

import (
	"math"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/store"
)

// Write encodes s: its width, each row's length, each column as the number
// skipped since the one before, and the values in the given precision.
func (s Matrix) Write(w *store.Writer, p store.Precision) {
	w.Int(s.Cols)
	w.Int(s.Rows)
	for i := range s.Rows {
		w.Int(s.Ptr[i+1] - s.Ptr[i])
	}
	w.Int(s.Len())
	var skips []int
	for i := range s.Rows {
		columns, _ := s.Row(i)
		skips = memory.Resized(skips, len(columns))
		next := 0
		for k, j := range columns {
			skips[k], next = j-next, j+1
		}
		w.MoreInts(skips)
	}
	store.WriteFloats(w, s.Val[s.Ptr[0]:s.Ptr[s.Rows]], p)
}

// Read decodes and checks what [Matrix.Write] encoded.
func Read(r *store.Reader, p store.Precision) Matrix {
	cols, lengths := r.Int(), r.Ints()
	s := Matrix{Rows: len(lengths), Cols: cols, Ptr: make([]int, len(lengths)+1)}
	s.Idx, s.Val = r.Ints(), store.ReadFloats[float64](r, p)
	if !r.Check(s.unpack(lengths), "a matrix's cells do not fit its size") {
		return Matrix{}
	}
	return s
}

// unpack turns lengths into offsets and skips into columns, if they are valid.
func (s Matrix) unpack(lengths []int) bool {
	for i, n := range lengths {
		if n > len(s.Idx)-s.Ptr[i] {
			return false
		}
		s.Ptr[i+1] = s.Ptr[i] + n
		row, next := s.Idx[s.Ptr[i]:s.Ptr[i+1]], 0
		for k, skipped := range row {
			if skipped >= s.Cols-next {
				return false
			}
			row[k] = next + skipped
			next = row[k] + 1
		}
	}
	return s.Len() == len(s.Idx) && s.Len() == len(s.Val) && max(s.Rows, s.Cols) <= math.MaxInt32
}
