package vsm_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// repeated returns n texts of about 50 words that share the memory of a few.
func repeated(n int) []string {
	const distinct = 5000
	return slices.Repeat(zipfTexts(distinct, 100), n/distinct)
}

func TestLimits(t *testing.T) {
	fitting := func(texts func() []string, opts vsm.Options) testkit.Job {
		return func(*testing.T) func(context.Context) error {
			texts := texts()
			return func(ctx context.Context) error {
				_, _, err := vsm.Fit(ctx, texts, opts)
				return err
			}
		}
	}
	jobs := map[string]testkit.Job{
		"Fit with word n-grams": fitting(func() []string { return zipfTexts(25_000, 100) },
			vsm.Options{WordGrams: vsm.Range{Min: 1, Max: 3}}),
		"Fit with character n-grams": fitting(func() []string { return zipfTexts(1000, 100) },
			vsm.Options{CharGrams: vsm.Range{Min: 4, Max: 9}}),
		"Transform": func(t *testing.T) func(context.Context) error {
			model, _ := fit(t, repeated(5000), vsm.Options{})
			texts := repeated(100_000)
			return func(ctx context.Context) error { return second(model.Transform(ctx, texts)) }
		},
		"Encode": func(t *testing.T) func(context.Context) error {
			model, _ := fit(t, repeated(5000), vsm.Options{})
			texts := repeated(120_000)
			return func(ctx context.Context) error { return second(model.Encode(ctx, texts)) }
		},
		"Merge": func(t *testing.T) func(context.Context) error {
			part := counted(t, repeated(20_000))
			return func(ctx context.Context) error {
				whole, err := vsm.NewCounts(vsm.Options{})
				for i := 0; i < 100 && err == nil; i++ {
					err = whole.Merge(ctx, part)
				}
				return err
			}
		},
		"LoadCounts": func(t *testing.T) func(context.Context) error {
			file := saved(t, counted(t, repeated(120_000)))
			return func(context.Context) error { return second(vsm.LoadCounts(bytes.NewReader(file))) }
		},
		"Put": func(*testing.T) func(context.Context) error {
			docs := numbered(repeated(70_000)...)
			return func(ctx context.Context) error {
				c, err := vsm.NewCollection(vsm.Options{})
				return cmp.Or(err, c.Put(ctx, docs...))
			}
		},
		"Put of one long text": func(*testing.T) func(context.Context) error {
			doc := vsm.Document{ID: "long", Text: strings.Join(zipfTexts(4000, 100), "")}
			return func(ctx context.Context) error {
				c, err := vsm.NewCollection(vsm.Options{WordGrams: vsm.Range{Min: 1, Max: 2}})
				return cmp.Or(err, c.Put(ctx, doc))
			}
		},
		"LoadCollection": func(t *testing.T) func(context.Context) error {
			file := saved(t, collect(t, vsm.Options{}, numbered(repeated(70_000)...)...))
			return func(context.Context) error { return second(vsm.LoadCollection(bytes.NewReader(file))) }
		},
		"Search of a long query": func(t *testing.T) func(context.Context) error {
			c, text := collect(t, vsm.Options{}, numbered(repeated(5000)...)...), strings.Join(repeated(30_000), "")
			return func(ctx context.Context) error { return second(c.Search(ctx, vsm.Query{Text: text}, 10)) }
		},
		"Neighbors": func(t *testing.T) func(context.Context) error {
			_, docs := fit(t, slices.Repeat([]string{"one", "two", "three"}, 800), vsm.Options{})
			return func(ctx context.Context) error { return second(vsm.NewIndex(docs).Neighbors(ctx, 5000)) }
		},
	}
	for name, job := range jobs {
		t.Run(name, func(t *testing.T) { testkit.KeepsLimits(t, job) })
	}
}

func second[T any](_ T, err error) error { return err }

func counted(t testing.TB, texts []string) *vsm.Counts {
	t.Helper()
	counts, err := vsm.NewCounts(vsm.Options{})
	testkit.OK(t, err)
	testkit.OK(t, counts.Add(t.Context(), texts))
	return counts
}

func TestCountsVerdictIgnoresWorkers(t *testing.T) {
	testkit.MemoryLimit(t, 64<<20)
	texts := zipfTexts(20_000, 100)
	for _, workers := range []int{1, 16} {
		testkit.Procs(t, workers)
		counts := counted(t, nil)
		for ten := range slices.Chunk(texts[:15_000], 10) {
			testkit.OK(t, counts.Add(t.Context(), ten))
		}
		testkit.OK(t, counts.Add(t.Context(), texts[15_000:]))
	}
}

func TestManySmallAddsMeetTheLimit(t *testing.T) {
	texts := zipfTexts(2000, 100)
	counts, part := counted(t, nil), counted(t, texts)
	testkit.MemoryLimit(t, 32<<20)
	for range 1000 {
		if err := counts.Merge(t.Context(), part); errors.Is(err, vsm.ErrTooLarge) {
			return
		}
	}
	t.Fatal("300 MB of counts were not refused")
}

// Private tables are emptied on the way, which must not show in the result.
func TestManyWordsWithAnyWorkers(t *testing.T) {
	testkit.Procs(t, 2)
	texts := zipfTexts(8000, 100)
	var files [2][]byte
	for i := range files {
		counts, err := vsm.NewCounts(vsm.Options{WordGrams: vsm.Range{Min: 1, Max: 2}, Workers: i + 1})
		testkit.OK(t, err)
		testkit.OK(t, counts.Add(t.Context(), texts))
		files[i] = saved(t, counts)
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("one worker and two count differently")
	}
}

// Taking off one ending at a time would be quadratic, and take 20 seconds.
func TestWordOfManyEndings(t *testing.T) {
	model, _ := fit(t, []string{"x" + strings.Repeat("'s", 500_000)}, vsm.Options{Language: "en"})
	if n := model.Vocabulary().Len(); n != 1 {
		t.Errorf("got %d terms, want 1", n)
	}
}

// counting is a context that counts how often it is checked.
type counting struct {
	context.Context
	checks atomic.Int64
}

func (c *counting) Err() error {
	c.checks.Add(1)
	return nil
}

func TestHugeWordCanBeCancelledAmongItsNGrams(t *testing.T) {
	opts, word := vsm.Options{CharGrams: vsm.Range{Min: 3, Max: 3}}, strings.Repeat("abcdefghij", 100_000)
	fitting, putting := &counting{Context: t.Context()}, &counting{Context: t.Context()}
	_, _, err := vsm.Fit(fitting, []string{word}, opts)
	testkit.OK(t, cmp.Or(err, collect(t, opts).Put(putting, vsm.Document{ID: "a", Text: word})))
	if n := min(fitting.checks.Load(), putting.checks.Load()); n < 30 {
		t.Errorf("%d checks among a million n-grams", n)
	}
}

type shortWriter struct{}

func (shortWriter) Write(p []byte) (int, error) { return len(p) - 1, nil }

func TestShortWritersAndNilReaders(t *testing.T) {
	model, docs := fit(t, []string{"a b"}, vsm.Options{})
	for _, save := range []func(io.Writer) error{model.Save, docs.Save, counted(t, nil).Save} {
		testkit.Fails(t, save(shortWriter{}), "short write")
		testkit.Fails(t, save(nil), "the writer is nil")
	}
	testkit.Fails(t, second(vsm.LoadModel(nil)), "the reader is nil")
	testkit.Fails(t, second(vsm.LoadMatrix(nil)), "the reader is nil")
	testkit.Fails(t, second(vsm.LoadCounts(nil)), "the reader is nil")
}
