package memory

import "unsafe"

// LargeBytes is the size from which the way of allocating matters.
const LargeBytes = 4 << 20

// Large returns a fresh slice, after asking that it lie in huge pages if it is
// large. Those are quicker to fault in, and to reach at random.
func Large[T any](fresh []T) []T {
	if size := cap(fresh) * int(unsafe.Sizeof(fresh[0])); size >= LargeBytes {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(fresh))), size))
	}
	return fresh
}

// Zeros is make for a table that is read before it is written. Reading a fresh
// page maps a shared page of zeros, and the first write must then interrupt
// every other core to replace it. Writing the zeros first spares that.
func Zeros[T any](n int) []T {
	table := Large(make([]T, n))
	clear(table)
	return table
}
