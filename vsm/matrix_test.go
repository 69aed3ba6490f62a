package vsm_test

import (
	"bytes"
	"context"
	"errors"
	"math"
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
		"ReadMatrixMarket": func(*testing.T) func(context.Context) error {
			file := append([]byte("%%MatrixMarket matrix array integer general\n4000 2500\n"),
				bytes.Repeat([]byte("1\n"), 4000*2500)...)
			return func(context.Context) error { _, err := vsm.ReadMatrixMarket(bytes.NewReader(file), nil); return err }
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
