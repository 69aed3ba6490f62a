package translate

import (
	"bytes"
	"context"
	"slices"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

type call = func(context.Context) error

// manyVectors returns the vectors of n distinct texts in d dimensions.
func manyVectors(t *testing.T, n, d int) *Vectors {
	return transform(t, fit(t, synthetic(1, d, "en"), Options{}), "en", synthetic(2, n, "en")["en"])
}

func TestLimits(t *testing.T) {
	for name, job := range map[string]testkit.Job{
		"Fit": func(*testing.T) call {
			texts := synthetic(1, 2500, "en")
			return func(ctx context.Context) error { return second(Fit(ctx, texts, Options{Dimensions: 2500})) }
		},
		"Transform": func(t *testing.T) call {
			space := fit(t, synthetic(1, 256, "en"), Options{})
			texts := slices.Repeat(synthetic(2, 1000, "en")["en"], 30)
			return func(ctx context.Context) error { return second(space.Transform(ctx, texts, "en")) }
		},
		"Search": func(t *testing.T) call {
			v := manyVectors(t, 1000, 32)
			return func(ctx context.Context) error { return second(NewIndex(v).Search(ctx, v, 300)) }
		},
		"Align": func(t *testing.T) call {
			v := manyVectors(t, 5000, 32)
			return func(ctx context.Context) error { return second(Align(ctx, v, v, AlignOptions{})) }
		},
		"AlignSentences": func(*testing.T) call {
			en, ru := prose(1, 15000)
			return func(ctx context.Context) error { return second(AlignSentences(ctx, en, ru, SentenceOptions{})) }
		},
		"FitUnaligned": func(*testing.T) call {
			en, ru := prose(1, 3000)
			texts := map[string][]string{"en": en, "ru": ru}
			return func(ctx context.Context) error { return second(FitUnaligned(ctx, texts, Options{})) }
		},
		"Check": func(*testing.T) call {
			texts := synthetic(1, 3000, "en", "ru")
			return func(ctx context.Context) error { return second(Check(ctx, texts["en"], texts["ru"], CheckOptions{})) }
		},
		"Select and Append": func(t *testing.T) call {
			v, rows := manyVectors(t, 100, 512), slices.Repeat(upTo(100), 500)
			return func(context.Context) error {
				selected, err := v.Select(rows)
				if err != nil {
					return err
				}
				return second(selected.Append(v))
			}
		},
		"LoadSpace": func(t *testing.T) call {
			file := save(t, fit(t, synthetic(1, 2048, "en"), Options{}))
			return func(context.Context) error { return second(LoadSpace(bytes.NewReader(file))) }
		},
		"Test": func(t *testing.T) call {
			docs, opts := paperMatrices(t, synthetic(1, 6000, "en", "ru")), TestOptions{Documents: 4000, Splits: 1}
			return func(ctx context.Context) error { return second(Test(ctx, docs["en"], docs["ru"], opts)) }
		},
		"TestRidge": func(*testing.T) call {
			texts, opts := synthetic(1, 4500, "en", "ru"), TestOptions{Documents: 4000, Splits: 1, NoPermutations: true}
			return func(ctx context.Context) error { return second(TestRidge(ctx, texts, opts)) }
		},
	} {
		t.Run(name, func(t *testing.T) { testkit.KeepsLimits(t, job) })
	}
}
