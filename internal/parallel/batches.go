package parallel

import (
	"context"
	"iter"

	"github.com/lexspace/lexspace/internal/fault"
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
			if b.Items = append(b.Items, item); ctx.Err() != nil {
				break
			}
			if filled += size(item); filled >= full {
				if !yield(b) {
					return
				}
				b, filled = Batch[T]{b.First + len(b.Items), make([]T, 0, len(b.Items))}, 0
			}
		}
		yield(b)
	}
}

// MapBatches is [Map] for a step that gives a result for each item of a batch,
// up to the first that fails. It yields those results one by one. An error gets
// the name of the calling package.
func MapBatches[T, R any](ctx context.Context, pkg string, batches iter.Seq[Batch[T]], step func(context.Context, Batch[T]) ([]R, error)) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		for results, err := range Map(ctx, batches, step) {
			for _, result := range results {
				if !yield(result, nil) {
					return
				}
			}
			if fault.Prefix(pkg, &err); err != nil {
				var none R
				yield(none, err)
				return
			}
		}
	}
}
