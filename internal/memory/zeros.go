package memory

// Zeros is make for a table that is read before it is written. Reading a fresh
// page maps a shared page of zeros, and the first write must then interrupt
// every other core to replace it. Writing the zeros first spares that.
func Zeros[T any](n int) []T {
	table := make([]T, n)
	clear(table)
	return table
}
