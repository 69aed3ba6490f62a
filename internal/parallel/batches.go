package parallel

import (
	"context"
	"iter"
)

// Batch is a run of a stream's items.
type Batch[T any] struct {
	First int // the index of the first item in the stream
	Items []T
}

// Batches gathers items until their sizes add up to full, in a new slice each
// time. It stops reading when ctx is cancelled. There is always a last batch,
// which may be empty, so that the work on it sees the cancellation.
func Batches[T any](ctx context.Context, items iter.Seq[T], full int, size func(T) int) iter.Seq[Batch[T]] {
	return func(yield func(Batch[T]) bool) {
		var b Batch[T]
		filled := 0
		for item := range items {
			b.Items = append(b.Items, item)
			if ctx.Err() != nil {
				break
			}
			filled += size(item)
			if filled >= full {
				if !yield(b) {
					return
				}
				b, filled = Batch[T]{b.First + len(b.Items), make([]T, 0, len(b.Items))}, 0
			}
		}
		yield(b)
	}
}
