package parallel

import (
	"cmp"
	"context"
	"iter"
	"math"
	"sync"
)

// Map yields the result of step for each item, in order, or ends with the first
// error. The items are read and the results are yielded in the caller's
// goroutine, while others work on up to eight items each. A step should look at
// the context that it is given, which is cancelled when the loop ends early.
//
// As in [ForWith], a panic in a step is raised again in the caller's goroutine,
// and no goroutine outlives the loop.
func Map[T, R any](ctx context.Context, items iter.Seq[T], step func(context.Context, T) (R, error)) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		inner, cancel := context.WithCancel(ctx)
		helpers := Workers(ctx, math.MaxInt) - 1
		ahead := 8 * helpers
		queue := make(chan *task[R], ahead+1)
		var wg sync.WaitGroup
		defer func() {
			cancel()
			close(queue)
			wg.Wait()
		}()

		var pending []*task[R]
		// deliver yields the results that are ready, and waits until at most
		// that many remain.
		deliver := func(remain int) bool {
			for ; len(pending) > remain || len(pending) > 0 && pending[0].ready(); pending = pending[1:] {
				result, err := pending[0].await(queue)
				if !yield(result, err) || err != nil {
					return false
				}
				pending[0] = nil
			}
			return true
		}
		for item := range items {
			if helpers > 0 && len(pending) > 0 {
				helpers--
				wg.Go(func() {
					for t := range queue {
						t.run()
					}
				})
			}
			t := &task[R]{done: make(chan struct{}), work: func() (none R, _ error) {
				if err := cmp.Or(ctx.Err(), inner.Err()); err != nil {
					return none, err
				}
				return step(inner, item)
			}}
			pending = append(pending, t)
			if queue <- t; !deliver(ahead) {
				return
			}
		}
		deliver(0)
	}
}

// task is one step of [Map].
type task[R any] struct {
	work     func() (R, error)
	done     chan struct{}
	result   R
	err      error
	panicked error
}

func (t *task[R]) run() {
	defer close(t.done)
	defer func() { t.panicked = withStack(recover()) }()
	t.result, t.err = t.work()
}

func (t *task[R]) ready() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// await returns the task's outcome, running queued tasks while it waits.
func (t *task[R]) await(queue <-chan *task[R]) (R, error) {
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
	return t.result, t.err
}
