package linalg

import (
	"context"
	"math"
	"sync"
	"unsafe"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Costs are counted in multiply-adds of the dense product.
const (
	gatherCost  = 3       // a multiply-add of a sparse row with dense rows
	elementCost = 28      // moving one element, or a multiply-add through an index
	workerCost  = 1 << 22 // the least work that repays waking a goroutine
)

// limitWorkers limits ctx to the workers that rows×cols items of the given cost
// keep busy.
func limitWorkers(ctx context.Context, rows, cols, cost int) context.Context {
	worth := float64(rows) * float64(cols) * float64(cost) / workerCost
	return parallel.Limit(ctx, parallel.Workers(ctx, int(min(worth, math.MaxInt32))))
}

// sizeOf returns the bytes of a T. It touches no memory.
func sizeOf[T Float]() int { return int(unsafe.Sizeof(T(0))) }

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
		b.data = memory.Zeros[T](rows * cols)
	}
	return Matrix[T]{rows, cols, cols, b.data[:rows*cols]}
}

// padded returns a copy of src that zeros widen to the given width.
func (b *buffer[T]) padded(src Matrix[T], width int) Matrix[T] {
	m := b.matrix(src.Rows, width)
	if src.Cols < width {
		clear(m.Data)
	}
	m.copyFrom(src)
	return m
}

// densify returns s as a dense matrix, which is in the buffer unless s is one
// already.
func (b *buffer[T]) densify(s csr.Matrix) Matrix[T] {
	if values, ok := any(s.Val).([]T); ok && s.Len() == s.Rows*s.Cols {
		return Matrix[T]{s.Rows, s.Cols, s.Cols, values[s.Ptr[0]:]}
	}
	full := b.matrix(s.Rows, s.Cols)
	clear(full.Data)
	for i := range s.Rows {
		row := full.Row(i)
		idx, val := s.Row(i)
		for k, j := range idx {
			row[j] = T(val[k])
		}
	}
	return full
}
