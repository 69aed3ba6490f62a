package vsm_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

func TestMatrixLimits(t *testing.T) {
	for name, job := range map[string]testkit.Job{
		"Cosine": func(t *testing.T) func(context.Context) error {
			_, docs := fit(t, zipfTexts(7000, 30), vsm.Options{})
			return func(ctx context.Context) error { _, err := vsm.Cosine(ctx, docs, docs); return err }
		},
		"Pairs": func(t *testing.T) func(context.Context) error {
			_, docs := fit(t, slices.Repeat([]string{"cod sea"}, 4000), vsm.Options{})
			return func(ctx context.Context) error { return errOf(vsm.NewIndex(docs).Pairs(ctx, 0.8)) }
		},
		"Mul": func(*testing.T) func(context.Context) error {
			docs, b := countTexts(slices.Repeat([]string{"cod sea"}, 40_000)...), mat.NewDense(2, 1000, nil)
			return func(ctx context.Context) error { return errOf(docs.Mul(ctx, b)) }
		},
		"Stack": func(*testing.T) func(context.Context) error {
			parts := slices.Repeat([]*vsm.Matrix{countTexts(zipfTexts(2000, 100)...)}, 250)
			return func(ctx context.Context) error { return errOf(vsm.Stack(ctx, parts...)) }
		},
		"ReadMatrixMarket": func(*testing.T) func(context.Context) error {
			file := append([]byte("%%MatrixMarket matrix array integer general\n4000 2500\n"),
				bytes.Repeat([]byte("1\n"), 4000*2500)...)
			return func(context.Context) error { return errOf(vsm.ReadMatrixMarket(bytes.NewReader(file), nil)) }
		},
	} {
		t.Run(name, func(t *testing.T) { testkit.KeepsLimits(t, job) })
	}
}

// Under ulimit -v the lesser limit must hold, or the process would end.
func TestCosineLimitsUnderAHighGOMEMLIMIT(t *testing.T) {
	testkit.KeepsLimits(t, func(t *testing.T) func(context.Context) error {
		testkit.MemoryLimit(t, min(32<<30, math.MaxInt))
		_, docs := fit(t, zipfTexts(12_000, 3), vsm.Options{})
		return func(ctx context.Context) error { _, err := vsm.Cosine(ctx, docs, docs); return err }
	})
}

func TestIndexesOutOfRangePanicAsInGonum(t *testing.T) {
	model, docs := fit(t, []string{"cod sea", "sea"}, vsm.Options{})
	var none *vsm.Vocabulary
	for k, c := range []struct {
		call func()
		want error
	}{
		{func() { docs.At(2, 0) }, mat.ErrRowAccess},
		{func() { docs.At(-1, 0) }, mat.ErrRowAccess},
		{func() { docs.At(0, 2) }, mat.ErrColAccess},
		{func() { docs.Row(2) }, mat.ErrRowAccess},
		{func() { docs.Select([]int{0, 2}) }, mat.ErrRowAccess},
		{func() { model.Vocabulary().Term(math.MaxInt/2 + 2) }, mat.ErrColAccess}, // 1 in its lower 32 bits
		{func() { model.Vocabulary().Term(-1) }, mat.ErrColAccess},
		{func() { none.Term(0) }, mat.ErrColAccess},
	} {
		var stack mat.ErrorStack
		if err := mat.Maybe(c.call); !errors.As(err, &stack) || !errors.Is(stack.Err, c.want) {
			t.Errorf("call %d: got %v, want %v", k, err, c.want)
		}
	}
}
