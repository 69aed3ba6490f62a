package linalg

import (
	"context"
	"sync"
	"unsafe"

	"github.com/lexspace/lexspace/internal/parallel"
)

// Costs are counted in multiply-adds of the dense product.
const (
	gatherCost  = 3       // a multiply-add of a sparse row with dense rows
	elementCost = 28      // moving one element, or a multiply-add through an index
	workerCost  = 1 << 22 // the least work that repays waking a goroutine
)

// share limits ctx to the workers that rows×cols items of the given cost keep
// busy.
func share(ctx context.Context, rows, cols, cost int) context.Context {
	worth := float64(rows) * float64(cols) * float64(cost) / workerCost
	return parallel.Limit(ctx, parallel.Workers(ctx, int(min(worth, 1<<20))))
}

func sizeOf[T Float | int]() int { return int(unsafe.Sizeof(T(0))) }

// buffer is working memory that is reused from call to call.
type buffer[T Float] struct{ data []T }

var buffers [2]sync.Pool // of float32 and of float64

func borrow[T Float]() *buffer[T] {
	if b, ok := buffers[sizeOf[T]()/8].Get().(*buffer[T]); ok {
		return b
	}
	return new(buffer[T])
}

func (b *buffer[T]) release() { buffers[sizeOf[T]()/8].Put(b) }

// matrix returns the buffer as a matrix of arbitrary values.
func (b *buffer[T]) matrix(rows, cols int) Matrix[T] {
	if len(b.data) < rows*cols {
		b.data = make([]T, rows*cols)
	}
	return Matrix[T]{rows, cols, cols, b.data[:rows*cols]}
}
