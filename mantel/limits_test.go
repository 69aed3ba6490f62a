package mantel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"strings"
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

// tall is such a matrix of 200,000 rows and 32 columns.
func tall(seed uint64) mat.Matrix { return narrow{noise(200_000, seed)} }

type narrow struct{ mat.Matrix }

func (m narrow) Dims() (rows, cols int) {
	rows, _ = m.Matrix.Dims()
	return rows, 32
}

func errorOf[T any](_ T, err error) error { return err }

func TestLimits(t *testing.T) {
	few := Options{Permutations: 2}
	for name, call := range map[string]func(context.Context) error{
		"Test": func(ctx context.Context) error { return errorOf(Test(ctx, noise(4000, 1), noise(4000, 2), few)) },
		"Kendall": func(ctx context.Context) error {
			return errorOf(Test(ctx, noise(1100, 1), noise(1100, 2), Options{Method: Kendall, Permutations: 2}))
		},
		"TestAll": func(ctx context.Context) error {
			all := []mat.Matrix{noise(2500, 1), noise(2500, 2), noise(2500, 3)}
			return errorOf(TestAll(ctx, all, Options{Method: Spearman, Permutations: 2}))
		},
		"TestPartial": func(ctx context.Context) error {
			return errorOf(TestPartial(ctx, noise(3000, 1), noise(3000, 2), noise(3000, 3), few))
		},
		"TestControlled": func(ctx context.Context) error {
			return errorOf(TestControlled(ctx, noise(2500, 1), noise(2500, 2), []mat.Matrix{noise(2500, 3), noise(2500, 4)}, few))
		},
		"Regress": func(ctx context.Context) error {
			predictors := []mat.Matrix{noise(3000, 2), noise(3000, 3)}
			return errorOf(Regress(ctx, noise(3000, 1), predictors, RegressOptions{Permutations: 2}))
		},
		"Confidence": func(ctx context.Context) error {
			opts := ConfidenceOptions{Controls: []mat.Matrix{noise(2500, 3)}, Resamples: 20}
			return errorOf(Confidence(ctx, noise(2500, 1), noise(2500, 2), opts))
		},
		"Distances": func(ctx context.Context) error { return errorOf(Distances(ctx, shifted(1, 8000, 5, 0), Euclidean)) },
		"DistancesFunc": func(ctx context.Context) error {
			return errorOf(DistancesFunc(ctx, shifted(1, 5000, 1, 0), func(a, b []float64) float64 { return a[0] * b[0] }))
		},
		"TestCosine of embeddings": func(ctx context.Context) error {
			return errorOf(TestCosine(ctx, tall(1), tall(2), few))
		},
		"CKA": func(ctx context.Context) error { return errorOf(CKA(ctx, tall(1), tall(2))) },
		"Read": func(context.Context) error {
			return errorOf(Read(strings.NewReader(strings.Repeat(strings.Repeat("1.5,", 2000)+"\n", 2000)), ReadOptions{}))
		},
		"ReadTable": func(context.Context) error {
			return errorOf(ReadTable(strings.NewReader(strings.Repeat("1.5,2,7\n", 400_000)), ReadOptions{}))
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
	t.Run("TestSpatial", func(t *testing.T) {
		testkit.KeepsLimits(t, func(t *testing.T) func(context.Context) error {
			x, y, space := landscape{sites: 500, fields: 2}.draw(t, seeded(1))
			return func(ctx context.Context) error { return errorOf(TestSpatial(ctx, x, y, space, few)) }
		})
	})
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

// endless is a line that never ends.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("1 ", 4096)), nil }

func TestLargeInputIsRefused(t *testing.T) {
	testkit.MemoryLimit(t, 64<<20)
	var chain strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&chain, "s%d s%d 1\n", i, i+1)
	}
	for name, err := range map[string]error{
		"an endless line": errorOf(Read(endless{}, ReadOptions{})),
		"many labels":     errorOf(Read(strings.NewReader(chain.String()), ReadOptions{Missing: true})),
		"many rows":       errorOf(Distances(t.Context(), shifted(1, 50_000, 1, 0), Euclidean)),
	} {
		if !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s: got error %v", name, err)
		}
	}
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
