package parallel

import (
	"context"
	"iter"
	"math"
	"sync"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
)

// Stream maps a sequence of any length, a batch at a time.
type Stream[T, R any] struct {
	// Package is the name that errors get.
	Package string
	// A batch is full when the sizes of its items, in bytes, add up to Full.
	Full int
	Size func(T) int
	// Step gives a result for each item of a batch, up to the first that fails.
	// Its context is cancelled when the loop ends early.
	Step func(context.Context, Batch[T]) ([]R, error)
}

// batchesAhead is how many batches may wait for each worker beside the caller.
const batchesAhead = 8

// isBacklog reports whether the batches under way are so large that no more
// should be read. Work takes many times the memory of its input, and reading
// ahead must not cause a refusal that one worker would not meet.
func isBacklog[R any](ctx context.Context, pending []*task[R]) bool {
	const limitShare = 1.0 / 64
	size := 0.0
	for _, t := range pending {
		size += float64(t.size)
	}
	return !memory.Fits(ctx, size/limitShare)
}

// Map yields a result or an error for each item, in order. Only the context's
// error ends the sequence early. When the items pause, the results of those
// that have come are yielded: see [feed] for how they are read.
//
// As in [ForWith], a panic is raised again in the caller's goroutine.
func (s Stream[T, R]) Map(ctx context.Context, items iter.Seq[T]) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		inner, cancel := context.WithCancel(ctx)
		helpers := Workers(ctx, math.MaxInt) - 1
		ahead := batchesAhead * helpers
		queue, source := make(chan *task[R], ahead+1), startFeed(items, s.Full, s.Size)
		var wg sync.WaitGroup
		defer func() {
			cancel()
			close(queue)
			wg.Wait()
			source.stop()
		}()

		var pending []*task[R]
		for state := flowing; state != ended; {
			var b Batch[T]
			b, state = source.next(ctx)
			t := &task[R]{done: make(chan struct{}), work: func() []outcome[R] { return s.run(inner, b) }}
			for _, item := range b.Items {
				t.size += s.Size(item)
			}
			queue <- t
			pending = append(pending, t)
			if helpers > 0 && len(pending) > 1 {
				helpers--
				wg.Go(func() {
					for t := range queue {
						t.run()
					}
				})
			}
			for len(pending) > 0 &&
				(state != flowing || len(pending) > ahead || pending[0].ready() || isBacklog(ctx, pending)) {
				outcomes := pending[0].await(queue)
				if err := ctx.Err(); err != nil {
					yield(*new(R), err)
					return
				}
				if !deliver(outcomes, yield) {
					return
				}
				pending[0], pending = nil, pending[1:]
			}
		}
	}
}

// outcome is the results of a run of items, and the error of the next, if any.
type outcome[R any] struct {
	results []R
	err     error
}

// run steps through a batch, starting again after each item that fails.
func (s Stream[T, R]) run(ctx context.Context, b Batch[T]) (outcomes []outcome[R]) {
	for len(b.Items) > 0 && ctx.Err() == nil {
		results, err := s.Step(ctx, b)
		fault.Prefix(s.Package, &err)
		outcomes = append(outcomes, outcome[R]{results, err})
		done := min(len(results)+1, len(b.Items))
		b = Batch[T]{b.First + done, b.Items[done:]}
	}
	return outcomes
}

func deliver[R any](outcomes []outcome[R], yield func(R, error) bool) bool {
	for _, o := range outcomes {
		for _, result := range o.results {
			if !yield(result, nil) {
				return false
			}
		}
		if o.err != nil && !yield(*new(R), o.err) {
			return false
		}
	}
	return true
}

// task is the work on one batch.
type task[R any] struct {
	size     int
	work     func() []outcome[R]
	done     chan struct{}
	outcomes []outcome[R]
	panicked error
}

func (t *task[R]) run() {
	defer close(t.done)
	defer func() { t.panicked = withStack(recover()) }()
	t.outcomes = t.work()
}

func (t *task[R]) ready() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// await returns the task's outcomes, running queued tasks while it waits.
func (t *task[R]) await(queue <-chan *task[R]) []outcome[R] {
	for !t.ready() {
		select {
		case <-t.done:
		case other := <-queue:
			other.run()
		}
	}
	if t.panicked != nil {
		panic(t.panicked)
	}
	return t.outcomes
}
