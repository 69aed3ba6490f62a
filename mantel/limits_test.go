package mantel

import (
	"context"
	"errors"
	"runtime"
	"runtime/metrics"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/permsum"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// noise is a symmetric matrix that takes no memory until a test copies it.
func noise(n int, seed uint64) mat.Matrix {
	return formula{n, func(i, j int) float64 {
		return float64(permsum.Mix(seed<<40|uint64(min(i, j))<<20|uint64(max(i, j))) >> 40)
	}}
}

func errorOf[T any](_ T, err error) error { return err }

func TestLimits(t *testing.T) {
	few := Options{Permutations: 2}
	for name, call := range map[string]func(context.Context) error{
		"Test": func(ctx context.Context) error { return errorOf(Test(ctx, noise(5000, 1), noise(5000, 2), few)) },
		"Kendall": func(ctx context.Context) error {
			return errorOf(Test(ctx, noise(1500, 1), noise(1500, 2), Options{Method: Kendall, Permutations: 2}))
		},
		"TestAll": func(ctx context.Context) error {
			all := []mat.Matrix{noise(2500, 1), noise(2500, 2), noise(2500, 3)}
			return errorOf(TestAll(ctx, all, Options{Method: Spearman, Permutations: 2}))
		},
		"TestPartial": func(ctx context.Context) error {
			return errorOf(TestPartial(ctx, noise(4000, 1), noise(4000, 2), noise(4000, 3), few))
		},
		"Correlogram": func(ctx context.Context) error {
			opts := CorrelogramOptions{Classes: 2, Permutations: 2}
			return errorOf(Correlogram(ctx, noise(4000, 1), noise(4000, 2), opts))
		},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.KeepsLimits(t, func(*testing.T) func(context.Context) error { return call })
		})
	}
	t.Run("TestCosine", func(t *testing.T) {
		testkit.KeepsLimits(t, func(t *testing.T) func(context.Context) error {
			x := zipfDocuments(t, seeded(1), 200_000, 50_000, 10)
			return func(ctx context.Context) error { return errorOf(TestCosine(ctx, x, x, few)) }
		})
	})
	t.Run("TestAllCosine", func(t *testing.T) {
		testkit.KeepsLimits(t, func(t *testing.T) func(context.Context) error {
			x := zipfDocuments(t, seeded(1), 3500, 5000, 30)
			opts := Options{Method: Spearman, Permutations: 2}
			return func(ctx context.Context) error { return errorOf(TestAllCosine(ctx, []*vsm.Matrix{x, x}, opts)) }
		})
	})
}

// watchful is a context that notes the most bytes allocated between two checks,
// and ends once the total reaches its quota.
type watchful struct {
	context.Context
	mu                sync.Mutex
	last, most, quota uint64
}

func (w *watchful) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := allocated()
	w.last, w.most = now, max(w.most, now-w.last)
	if now > w.quota {
		return context.Canceled
	}
	return nil
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// Clearing an allocation cannot be cancelled, and takes about a second a gigabyte.
func TestCosinesAreAllocatedInSteps(t *testing.T) {
	if runtime.GOARCH == "386" {
		t.Skip("the matrices are refused in 32 bits")
	}
	x := zipfDocuments(t, seeded(1), 20_000, 5000, 30)
	ctx := &watchful{Context: t.Context(), last: allocated(), quota: allocated() + 150<<20}
	_, err := TestCosine(ctx, x, x, Options{Method: Spearman})
	if !errors.Is(err, context.Canceled) || ctx.most > 80<<20 {
		t.Errorf("got error %v, and %d MB between two checks", err, ctx.most>>20)
	}
}
