package parallel_test

import (
	"context"
	"errors"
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

func TestMapKeepsOrderUpToTheFirstError(t *testing.T) {
	testkit.Procs(t, 4)
	for workers := 1; workers <= 4; workers++ {
		var running atomic.Int32
		double := func(_ context.Context, i int) (int, error) {
			defer running.Add(-1)
			if int(running.Add(1)) > workers {
				t.Errorf("more than %d steps at once", workers)
			}
			if runtime.Gosched(); i >= 500 {
				return 0, errors.New("enough")
			}
			return 2 * i, nil
		}
		n := 0
		for got, err := range parallel.Map(parallel.Limit(t.Context(), workers), naturals, double) {
			if (err != nil) != (n == 500) || err == nil && got != 2*n {
				t.Fatalf("%d workers: result %d is %d, %v", workers, n, got, err)
			}
			n++
		}
		if n != 501 || running.Load() != 0 {
			t.Errorf("%d workers: %d results, and %d steps still run", workers, n, running.Load())
		}
	}
}

func TestMapIsCancelled(t *testing.T) {
	testkit.Cancels(t, func(ctx context.Context) error {
		for _, err := range parallel.Map(ctx, naturals, func(_ context.Context, i int) (int, error) { return i, nil }) {
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func TestMapRaisesAPanicInTheCaller(t *testing.T) {
	defer func() {
		if got, _ := recover().(*parallel.Panic); got == nil || got.Value != 3 {
			t.Errorf("recovered %v, want 3", got)
		}
	}()
	step := func(_ context.Context, i int) (int, error) {
		if i >= 3 {
			panic(i)
		}
		return i, nil
	}
	for _, err := range parallel.Map(t.Context(), naturals, step) {
		testkit.OK(t, err)
	}
}
