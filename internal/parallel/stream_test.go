package parallel_test

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/testkit"
)

func naturals(yield func(int) bool) {
	for i := 0; yield(i); {
		i++
	}
}

// each maps the items one by one, in batches of ten.
func each(ctx context.Context, items iter.Seq[int], step func(int) (int, error)) iter.Seq2[int, error] {
	return parallel.Stream[int, int]{
		Package: "test", Full: 10, Size: func(int) int { return 1 },
		Step: func(_ context.Context, b parallel.Batch[int]) (results []int, _ error) {
			for k := range b.Items {
				result, err := step(b.First + k)
				if err != nil {
					return results, err
				}
				results = append(results, result)
			}
			return results, nil
		},
	}.Map(ctx, items)
}

func same(i int) (int, error) { return i, nil }

func TestStreamKeepsOrderPastErrors(t *testing.T) {
	testkit.Procs(t, 4)
	for workers := 1; workers <= 4; workers++ {
		var running atomic.Int32
		double := func(i int) (int, error) {
			defer running.Add(-1)
			if int(running.Add(1)) > workers {
				t.Errorf("more than %d steps at once", workers)
			}
			runtime.Gosched()
			if i%7 > 4 {
				return 0, errors.New("refused")
			}
			return 2 * i, nil
		}
		n := 0
		for got, err := range each(parallel.Limit(t.Context(), workers), naturals, double) {
			if (err != nil) != (n%7 > 4) || err == nil && got != 2*n {
				t.Fatalf("%d workers: result %d is %d, %v", workers, n, got, err)
			}
			n++
			if n == 500 {
				break
			}
		}
		if n != 500 || running.Load() != 0 {
			t.Errorf("%d workers: %d results, and %d steps still run", workers, n, running.Load())
		}
	}
}

// The source gives each burst only when all before it has been yielded.
func TestStreamYieldsDuringAPause(t *testing.T) {
	testkit.Procs(t, 4)
	const burst, bursts = 23, 3
	more, returned := make(chan struct{}), make(chan struct{})
	source := func(yield func(int) bool) {
		defer close(returned)
		for i := 0; yield(i); i++ {
			if i%burst == burst-1 {
				<-more
			}
		}
	}
	n := 0
	for got, err := range each(t.Context(), source, same) {
		if got != n || err != nil {
			t.Fatalf("result %d is %d, %v", n, got, err)
		}
		n++
		if n == burst*bursts {
			break
		}
		if n%burst == 0 {
			more <- struct{}{}
		}
	}
	close(more)
	<-returned
}

func TestStreamIsCancelled(t *testing.T) {
	testkit.Cancels(t, func(ctx context.Context) (last error) {
		for _, err := range each(ctx, naturals, same) {
			last = err
		}
		return last
	})
}

func TestStreamRaisesAPanicInTheCaller(t *testing.T) {
	for name, stream := range map[string]iter.Seq2[int, error]{
		"step":   each(t.Context(), naturals, func(int) (int, error) { panic(3) }),
		"source": each(t.Context(), func(func(int) bool) { panic(3) }, same),
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got, _ := recover().(*parallel.Panic); got == nil || got.Value != 3 {
					t.Errorf("recovered %v, want 3", got)
				}
			}()
			for _, err := range stream {
				testkit.OK(t, err)
			}
		})
	}
}
