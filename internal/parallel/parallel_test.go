package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func withProcs(t *testing.T, n int) {
	old := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(old) })
}

func TestBlocksVisitEachIndexOnce(t *testing.T) {
	withProcs(t, 5)
	for workers := range 6 {
		for _, n := range []int{0, 1, 7, 64, 1000} {
			visits := make([]int, n)
			scratches := 0
			ctx := Limit(t.Context(), workers)
			err := BlocksWith(ctx, n, 7, func() int { scratches++; return 1 }, func(one, lo, hi int) error {
				for i := lo; i < hi; i++ {
					visits[i] += one
				}
				return nil
			})
			if err != nil || slices.ContainsFunc(visits, func(v int) bool { return v != 1 }) {
				t.Fatalf("workers %d, n %d: visits %v, error %v", workers, n, visits, err)
			}
			if workers > 0 && scratches > workers {
				t.Errorf("limit %d: %d goroutines worked", workers, scratches)
			}
		}
	}
}

func TestLowestErrorWins(t *testing.T) {
	withProcs(t, 5)
	for range 200 {
		err := For(t.Context(), 100, func(i int) error {
			if i >= 40 {
				return fmt.Errorf("step %d", i)
			}
			return nil
		})
		if err == nil || err.Error() != "step 40" {
			t.Fatalf("got %v, want step 40", err)
		}
	}
}

func TestCancellationStopsTheLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var steps atomic.Int64
	err := For(ctx, 1_000_000, func(int) error {
		steps.Add(1)
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || steps.Load() > int64(runtime.GOMAXPROCS(0)) {
		t.Errorf("%d steps, error %v", steps.Load(), err)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	withProcs(t, 4)
	defer func() {
		if p := fmt.Sprint(recover()); !strings.HasPrefix(p, "boom\n") || !strings.Contains(p, "(*Progress).Add") {
			t.Errorf("recovered %v, want boom", p)
		}
	}()
	progress := NewProgress(func(done, _ int) {
		if done == 50 {
			panic("boom")
		}
	}, 100)
	_ = For(t.Context(), 100, func(int) error { progress.Add(1); return nil })
}

func TestProgressIsOneCallAtATime(t *testing.T) {
	withProcs(t, 8)
	var reports []int // The race detector would see two calls at once.
	progress := NewProgress(func(done, _ int) { reports = append(reports, done) }, 1000)
	if err := For(t.Context(), 1000, func(int) error { progress.Add(1); return nil }); err != nil {
		t.Fatal(err)
	}
	if !slices.IsSorted(reports) || len(reports) != 1000 || reports[999] != 1000 {
		t.Errorf("got %v", reports)
	}
}

func TestLazyPaysOnceTheRentsReachThePrice(t *testing.T) {
	var l Lazy[int]
	if l.Pays(4, 10) || l.Pays(5, 10) || !l.Pays(1, 10) {
		t.Error("want no, no and yes")
	}
	var built Lazy[int]
	if built.Set(new(int)); !built.Pays(0, 10) {
		t.Error("a value that is there always pays")
	}
}
