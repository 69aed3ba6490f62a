package summarize_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
	"github.com/lexspace/lexspace/vsm"
)

func errorOf[T any](_ T, err error) error { return err }

func TestLimits(t *testing.T) {
	type call = func(context.Context) error
	text := func(build func() string, scorer summarize.Scorer) testkit.Job {
		return func(*testing.T) call {
			text, opts := build(), summarize.Options{Scorer: scorer}
			return func(ctx context.Context) error { return errorOf(summarize.Text(ctx, text, opts)) }
		}
	}
	prose := func() string { return longText(60_000) }
	for name, job := range map[string]testkit.Job{
		"Text":            text(prose, nil),
		"short sentences": text(func() string { return strings.Repeat("Go on. ", 400_000) }, summarize.LSA),
		"one sentence":    text(func() string { return strings.Repeat("x,y,", 1_500_000) }, summarize.TextRank),
		"query": func(*testing.T) call {
			text, opts := prose(), summarize.Options{Query: longText(1000), MaxCost: 5000, Scorer: wrapping(summarize.Luhn)}
			return func(ctx context.Context) error { return errorOf(summarize.Text(ctx, text, opts)) }
		},
		"Features and Matrix": func(*testing.T) call {
			text := longText(30_000)
			return func(ctx context.Context) error {
				d, err := summarize.NewDocument(ctx, text, "en")
				if err != nil {
					return err
				}
				return cmp.Or(errorOf(d.Features(ctx)), errorOf(d.Matrix()))
			}
		},
		"HTML": text(func() string { return strings.Repeat("<p>Go <b>on</b> &amp; on.</p>\n", 100_000) }, summarize.Lead),
		"subtitles": text(func() string {
			return strings.Repeat("1\n00:00:12,000 --> 00:00:14,000\nThe storm closed\nthe port.\n\n", 100_000)
		}, summarize.Lead),
		"TextAll": func(*testing.T) call {
			texts := slices.Repeat([]string{longText(25_000)}, 4)
			return func(ctx context.Context) error { return errorOf(summarize.TextAll(ctx, texts, summarize.Options{})) }
		},
		"Split": func(*testing.T) call {
			text := strings.Repeat("Go on. ", 1_000_000)
			return func(ctx context.Context) error { return errorOf(summarize.Split(ctx, text, "en")) }
		},
		"Fit": func(*testing.T) call {
			samples := slices.Repeat([]summarize.Sample{{Text: longText(2000), References: []string{longText(3)}}}, 10)
			return func(ctx context.Context) error { return errorOf(summarize.Fit(ctx, samples, summarize.FitOptions{})) }
		},
	} {
		t.Run(name, func(t *testing.T) { testkit.KeepsLimits(t, job) })
	}
}

func TestProseFitsInAModestLimit(t *testing.T) {
	text := strings.Repeat(article+"\n\n", 7<<20/len(article))
	testkit.MemoryLimit(t, 256<<20)
	summary(t, text, summarize.Options{})
}

// liveHeap leaves the pools their contents if it collects only once.
func liveHeap(collections int) int64 {
	for range collections {
		runtime.GC()
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestSummaryLetsItsTextGo(t *testing.T) {
	before := liveHeap(2)
	s := summary(t, article+strings.Repeat(" ", 20<<20), summarize.Options{Sentences: 1})
	if kept := liveHeap(2) - before; kept > 5<<20 {
		t.Errorf("%d bytes are kept for %q", kept, s)
	}
	runtime.KeepAlive(s)
}

func TestLanguagesShareOneBound(t *testing.T) {
	testkit.Procs(t, 1)
	before := liveHeap(2)
	for language := range testkit.Paragraphs {
		var text strings.Builder
		for i := range 20_000 {
			fmt.Fprintf(&text, "w%d ", i)
		}
		summary(t, text.String(), summarize.Options{Language: language, Scorer: summarize.Luhn})
	}
	if kept := liveHeap(1) - before; kept > 16<<20 {
		t.Errorf("%d bytes are pooled", kept)
	}
}

func TestInvalidUTF8NamesItsText(t *testing.T) {
	texts := []string{"Cats purr.", "Dogs bark.", "Caf\xe9"}
	var streamed error
	for _, err := range summarize.TextSeq(t.Context(), slices.Values(texts), summarize.Options{}) {
		streamed = err
	}
	for _, err := range []error{
		streamed,
		errorOf(summarize.TextAll(t.Context(), texts, summarize.Options{})),
		errorOf(summarize.Together(t.Context(), texts, summarize.Options{})),
		errorOf(summarize.FromSentences(t.Context(), texts, "")),
	} {
		if got, ok := errors.AsType[*vsm.EncodingError](err); !ok || got.Index != 2 || got.Offset != 3 {
			t.Errorf("got %v, want text 2 and byte 3", err)
		}
	}
}
