// Package parallel holds the library's one parallel loop.
package parallel

import (
	"context"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/lexspace/lexspace/internal/memory"
)

type workersKey struct{}

// Limit returns a context under which loops use at most the given number of
// goroutines. It never raises a limit, so an outer call's reaches the calls that
// it makes. Zero leaves the limit as it is.
func Limit(ctx context.Context, workers int) context.Context {
	if limit, ok := ctx.Value(workersKey{}).(int); workers <= 0 || ok && limit <= workers {
		return ctx
	}
	return context.WithValue(ctx, workersKey{}, workers)
}

// LimitScratch prepares for a loop in which each worker takes so many bytes of
// its own. It charges for one worker, and allows only as many more as fit in
// the margin that the limit on memory leaves. So a call is refused with many
// workers only if it is with one.
func LimitScratch(ctx context.Context, bytesEach float64, what string) (context.Context, error) {
	const marginShare = 1.0 / 16
	if err := memory.Charge(ctx, bytesEach, "%s", what); err != nil {
		return nil, err
	}
	most := 1 + memory.Limit()*marginShare/max(bytesEach, 1)
	return Limit(ctx, int(min(most, math.MaxInt32))), nil
}

// Workers returns how many goroutines a loop of n steps uses under ctx. It is
// at least 1.
func Workers(ctx context.Context, n int) int {
	if n <= 1 {
		return 1
	}
	workers := runtime.GOMAXPROCS(0)
	if limit, ok := ctx.Value(workersKey{}).(int); ok {
		workers = min(workers, limit)
	}
	return min(workers, n)
}

// For calls step for each i in [0, n), starting the steps in order. See
// [ForWith].
func For(ctx context.Context, n int, step func(i int) error) error {
	return ForWith(ctx, n, noScratch, func(_ struct{}, i int) error { return step(i) })
}

// Blocks calls step for each run [lo, hi) of up to size indexes in [0, n). The
// runs do not depend on the number of workers.
func Blocks(ctx context.Context, n, size int, step func(lo, hi int) error) error {
	return BlocksWith(ctx, n, size, noScratch, func(_ struct{}, lo, hi int) error { return step(lo, hi) })
}

// BlocksWith is [Blocks] with scratch state, as in [ForWith].
func BlocksWith[S any](ctx context.Context, n, size int, scratch func() S, step func(s S, lo, hi int) error) error {
	return ForWith(ctx, (n+size-1)/size, scratch, func(s S, i int) error {
		return step(s, i*size, min(n, (i+1)*size))
	})
}

func noScratch() struct{} { return struct{}{} }

// ForWith calls step for each i in [0, n), starting the steps in order. Each
// goroutine that gets a step calls scratch once, never at the same time as
// another, and passes the result to all its steps.
//
// The context is checked before each step, so a step should take well under
// 50 ms. The error returned is that of the lowest failing step, whatever the
// number of workers. A panic in a step is raised again in the caller's
// goroutine, as a [Panic] if it happened among several. No goroutine outlives the call.
func ForWith[S any](ctx context.Context, n int, scratch func() S, step func(s S, i int) error) error {
	if err := ctx.Err(); err != nil || n <= 0 {
		return err
	}
	workers := Workers(ctx, n)
	if workers == 1 {
		s := scratch()
		for i := range n {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := step(s, i); err != nil {
				return err
			}
			memory.CollectIfCramped()
		}
		return nil
	}

	l := loop[S]{n: n, scratch: scratch, step: step}
	var wg sync.WaitGroup
	for range workers - 1 {
		wg.Go(func() { l.work(ctx) })
	}
	func() {
		defer wg.Wait()
		l.work(ctx)
	}()
	if l.panicked != nil {
		panic(l.panicked)
	}
	return l.err
}

// loop is the state that the goroutines of one call share.
type loop[S any] struct {
	n       int
	scratch func() S
	step    func(S, int) error
	next    atomic.Int64

	mu       sync.Mutex
	err      error
	failedAt int
	panicked error
}

func (l *loop[S]) work(ctx context.Context) {
	defer func() {
		if p := recover(); p != nil {
			l.stop(func() { l.panicked = withStack(p) })
		}
	}()
	var s S
	for first := true; ; first = false {
		i := int(l.next.Add(1)) - 1
		if i >= l.n {
			return
		}
		if first {
			s = l.newScratch()
		}
		err := ctx.Err()
		if err == nil {
			err = l.step(s, i)
			memory.CollectIfCramped()
		}
		if err != nil {
			l.stop(func() {
				if l.err == nil || i < l.failedAt {
					l.err, l.failedAt = err, i
				}
			})
			return
		}
	}
}

func (l *loop[S]) newScratch() S {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.scratch()
}

// stop hands out no more steps and records why.
func (l *loop[S]) stop(record func()) {
	l.next.Store(int64(l.n))
	l.mu.Lock()
	defer l.mu.Unlock()
	record()
}
