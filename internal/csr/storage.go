package csr

import (
	"math"

	"github.com/lexspace/lexspace/internal/store"
)

// Write encodes s: its width, each row's length, each column as the number
// skipped since the one before, and the values, by the given method of w.
func (s Matrix) Write(w *store.Writer, value func(float64)) {
	w.Int(s.Cols)
	w.Int(s.Rows)
	for i := range s.Rows {
		w.Int(s.Ptr[i+1] - s.Ptr[i])
	}
	w.Int(s.Len())
	for i := range s.Rows {
		next := 0
		for _, j := range s.Idx[s.Ptr[i]:s.Ptr[i+1]] {
			w.Int(j - next)
			next = j + 1
		}
	}
	store.WriteSlice(w, s.Val[s.Ptr[0]:s.Ptr[s.Rows]], value)
}

// Read decodes and checks what [Matrix.Write] encoded.
func Read(r *store.Reader, value func() float64) Matrix {
	cols, lengths := r.Int(), store.ReadSlice(r, r.Int)
	s := Matrix{Rows: len(lengths), Cols: cols, Ptr: make([]int, len(lengths)+1)}
	s.Idx, s.Val = store.ReadSlice(r, r.Int), store.ReadSlice(r, value)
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
