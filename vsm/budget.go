package vsm

import (
	"context"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
)

const (
	// stride is how many light steps a loop takes between checks of its context.
	stride = 1 << 14
	// intBytes is the size of an int, a pointer or a float64.
	intBytes = 8
)

// inStrides calls step for each run of up to stride indexes in [0, n), in order
// and in the caller's goroutine.
func inStrides(ctx context.Context, n int, step func(lo, hi int) error) error {
	for lo := 0; lo < n; lo += stride {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := step(lo, min(n, lo+stride)); err != nil {
			return err
		}
		memory.CollectIfCramped()
	}
	return nil
}

// chargedTable is a table of words that is charged for as it grows.
type chargedTable struct {
	intern.Table
	charged float64
}

// growth returns the bytes that the table has come to need since the last call.
func (l *chargedTable) growth() float64 {
	before := l.charged
	l.charged = 2 * tableBytes(l.Len(), l.Size()) // It grows by doubling.
	return l.charged - before
}

// tableBytes returns what an intern.Table takes when it has no room to spare.
func tableBytes(words, size int) float64 {
	const wordBytes = 36
	return wordBytes*float64(words) + float64(size)
}
