package linalg

import (
	"math/bits"
	"sync"
)

// spares holds slices of float32 and of float64, by the bits of their length, so
// that a small matrix does not take the memory of a large one.
var spares [2][bits.UintSize]sync.Pool

// Borrow returns a matrix of arbitrary values in memory that is reused from call to
// call, as fresh pages can cost more than a product. Its rows are an odd number of
// cache lines apart, which keeps the cells of a column out of each other's cache
// sets. It must not be used after release.
func Borrow[T Float](rows, cols int) (m Matrix[T], release func()) {
	line := cacheLine / sizeOf[T]()
	stride := ((cols+line-1)/line | 1) * line
	pool := &spares[sizeOf[T]()/8][bits.Len(uint(rows*stride))]
	data, ok := pool.Get().(*[]T)
	if !ok || len(*data) < rows*stride {
		data = new(make([]T, rows*stride))
	}
	return Matrix[T]{rows, cols, stride, (*data)[:rows*stride]}, func() { pool.Put(data) }
}
