package dsir_test

import (
	"context"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// skewedTexts returns n texts of the given number of made-up words, some of
// which are far commoner than others.
func skewedTexts(n, words int) []string {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 20, 50_000)
	texts := make([]string, n)
	for i := range texts {
		var text []byte
		for range words {
			text = strconv.AppendUint(append(text, " w"...), zipf.Uint64(), 36)
		}
		texts[i] = string(text)
	}
	return texts
}

func fitModel(t testing.TB, texts []string, opts vsm.Options) (*vsm.Model, *vsm.Matrix) {
	model, docs, err := vsm.Fit(ctx, texts, opts)
	testkit.OK(t, err)
	return model, docs
}

func errOf[T any](_ T, err error) error { return err }

func TestLimits(t *testing.T) {
	for name, job := range map[string]testkit.Job{
		"Fit": func(t *testing.T) func(context.Context) error {
			texts := skewedTexts(700_000, 5)
			model, _ := fitModel(t, texts[:20_000], vsm.Options{})
			return func(ctx context.Context) error { return errOf(dsir.Fit(ctx, model, texts, dsir.Options{})) }
		},
		"Expand": func(t *testing.T) func(context.Context) error {
			texts := skewedTexts(15_000, 60)
			model, _ := fitModel(t, texts, englishBM25)
			return func(ctx context.Context) error {
				return errOf(dsir.Expand(ctx, model, texts, dsir.ExpandOptions{}))
			}
		},
		"FitLSA": func(t *testing.T) func(context.Context) error {
			_, docs := fitModel(t, skewedTexts(100_000, 2), vsm.Options{MaxTerms: 5000})
			rough := dsir.LSAOptions{Tolerance: 1}
			return func(ctx context.Context) error { return errOf(dsir.FitLSA(ctx, docs, rough)) }
		},
		"Matrix": func(t *testing.T) func(context.Context) error {
			texts := skewedTexts(5000, 20)
			model, _ := fitModel(t, texts, vsm.Options{})
			p, err := dsir.Fit(ctx, model, texts, dsir.Options{})
			testkit.OK(t, err)
			return func(ctx context.Context) error { return errOf(p.Matrix(ctx)) }
		},
		"Transform": func(t *testing.T) func(context.Context) error {
			texts := skewedTexts(10_000, 30)
			model, _ := fitModel(t, texts, vsm.Options{})
			p, err := dsir.Fit(ctx, model, texts, dsir.Options{})
			testkit.OK(t, err)
			return func(ctx context.Context) error { return errOf(p.Transform(ctx, texts, 0.5)) }
		},
	} {
		t.Run(name, func(t *testing.T) { testkit.KeepsLimits(t, job) })
	}
}

func TestWorkersBindTheModel(t *testing.T) {
	testkit.Procs(t, 4)
	var watching, overlapped atomic.Bool
	var running, calls atomic.Int32
	tokenizer := func(text string) []string {
		defer running.Add(-1)
		if running.Add(1) > 1 && watching.Load() {
			overlapped.Store(true)
		}
		if calls.Add(1)%200 == 0 {
			time.Sleep(time.Millisecond) // Give other workers a chance, if there are any.
		}
		return strings.Fields(text)
	}
	texts := skewedTexts(3000, 20)
	model, _ := fitModel(t, texts, vsm.Options{Tokenizer: tokenizer, Workers: 4, MinDF: 2})
	watching.Store(true)
	p, err := dsir.Fit(ctx, model, texts, dsir.Options{Workers: 1, ContextTerms: 10})
	testkit.OK(t, err)
	testkit.OK(t, errOf(p.Transform(ctx, texts, 0.5)))
	if overlapped.Load() {
		t.Error("two tokenizers ran at once")
	}
}
