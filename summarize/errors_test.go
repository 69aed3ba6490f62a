package summarize_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
)

func TestBadOptions(t *testing.T) {
	failing := scoreFunc(func(*summarize.Document) ([]float64, error) { return nil, errors.New("out of order") })
	for want, opts := range map[string]summarize.Options{
		"Options.Words is -1":                           {Words: -1},
		"Options.Sentences is -2":                       {Sentences: -2},
		"Options.Ratio is 20":                           {Ratio: 20},
		"Options.Ratio is NaN":                          {Ratio: math.NaN()},
		"Options.Workers is -1":                         {Workers: -1},
		`Language: unknown language "xx"`:               {Language: "xx"},
		"Options.Query: invalid UTF-8 at byte 0":        {Query: "\xff"},
		"Options.Scorer: the method is 99":              {Scorer: summarize.Method(99)},
		"Options.Scorer: the method is nil":             {Scorer: (*summarize.Method)(nil)},
		"Options.Scorer: gamma is -1":                   {Scorer: summarize.EntropyRelevance(-1, summarize.Later)},
		"Options.Scorer: the direction is 2":            {Scorer: summarize.EntropyRelevance(1, 2)},
		"Options.Scorer: the model is not from Fit":     {Scorer: new(summarize.Model)},
		"Options.Scorer: the model is not":              {Scorer: (*summarize.Model)(nil)},
		"Options.Scorer: there is no reference":         {Scorer: summarize.Oracle(" ")},
		"Options.Scorer: out of order":                  {Scorer: failing},
		"Options.Scorer gave 1 scores for 2 sentences":  {Scorer: given(1)},
		"Options.Scorer gave sentence 1 the score NaN":  {Scorer: given(1, math.NaN())},
		"Options.Scorer gave sentence 0 the score +Inf": {Scorer: given(math.Inf(1), 1)},
	} {
		_, err := summarize.Text(t.Context(), "Cats purr. Dogs bark.", opts)
		testkit.Fails(t, err, "summarize: "+want)
	}
}

func TestBadInput(t *testing.T) {
	ctx := t.Context()
	_, err := summarize.Together(ctx, []string{"a", "bc\xff"}, summarize.Options{})
	testkit.Fails(t, err, "summarize: text 1: invalid UTF-8 at byte 2")
	_, err = summarize.FromSentences(ctx, []string{"a", "\xff"}, "")
	testkit.Fails(t, err, "summarize: sentence 1: invalid UTF-8 at byte 0")
	_, err = summarize.Split(ctx, "\xff", "")
	testkit.Fails(t, err, "summarize: invalid UTF-8 at byte 0")
	for _, err := range summarize.TextSeq(ctx, nil, summarize.Options{}) {
		testkit.Fails(t, err, "summarize: the sequence of texts is nil")
	}

	d, err := summarize.NewDocument(ctx, article, "en")
	testkit.OK(t, err)
	_, err = d.Summarize(ctx, summarize.Options{Language: "fr"})
	testkit.Fails(t, err, `Options.Language is "fr" but the document was prepared as "en"`)

	var missing *summarize.Document
	_, err = missing.Summarize(ctx, summarize.Options{})
	testkit.Fails(t, err, "the document is nil")
	_, err = missing.Matrix()
	testkit.Fails(t, err, "the document is nil")
	_, err = summarize.ERBS.Score(ctx, missing)
	testkit.Fails(t, err, "the document is nil")
}

func TestDocumentsWithoutWords(t *testing.T) {
	blank, err := summarize.FromSentences(t.Context(), []string{"", " "}, "")
	testkit.OK(t, err)
	for _, d := range []*summarize.Document{{}, blank} {
		_, err := d.Matrix()
		testkit.OK(t, err)
		_, err = d.Features(t.Context())
		testkit.OK(t, err)
		for _, method := range methods {
			scores, err := method.Score(t.Context(), d)
			testkit.OK(t, err)
			s, err := d.Summarize(t.Context(), summarize.Options{Scorer: method})
			testkit.OK(t, err)
			if len(scores) != d.Len() || slices.ContainsFunc(scores, math.IsNaN) || len(s.Sentences) > 0 {
				t.Errorf("%v gives %v and %v", method, scores, s)
			}
		}
	}
}

func TestTooLarge(t *testing.T) {
	text := strings.Repeat("Word. ", 1<<19)
	testkit.MemoryLimit(t, 64<<20)
	if _, err := summarize.Text(t.Context(), text, summarize.Options{}); !errors.Is(err, summarize.ErrTooLarge) {
		t.Errorf("got error %v, want ErrTooLarge", err)
	}
}

// expiring is a context that is cancelled after some checks at it.
type expiring struct {
	context.Context
	checks *int
}

func (c expiring) Err() error {
	if *c.checks--; *c.checks < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellationAtAnyPoint(t *testing.T) {
	text := "# The w1 and w2\n\n" + longText(1100)
	scorers := []summarize.Scorer{summarize.Oracle(longText(3)), fit(t, summarize.FitOptions{Learner: summarize.Linear})}
	for _, method := range methods {
		scorers = append(scorers, method)
	}
	for _, scorer := range scorers {
		opts := summarize.Options{Scorer: scorer, Query: "w3"}
		want := summary(t, text, opts)
		for allowed := 0; ; allowed += 1 + allowed/40*allowed/8 {
			checks := allowed
			got, err := summarize.Text(expiring{t.Context(), &checks}, text, opts)
			if checks >= 0 {
				if err != nil || allowed < 10 || !reflect.DeepEqual(got, want) {
					t.Errorf("%T gives %v, %v in %d checks, want %v", scorer, got, err, allowed, want)
				}
				break
			}
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("%T cancelled at look %d gives error %v", scorer, allowed, err)
			}
		}
	}
	testkit.Cancels(t, func(ctx context.Context) error {
		_, err := summarize.TextAll(ctx, []string{text, text, text}, summarize.Options{})
		return err
	})
}

func TestAPDFFileIsRefused(t *testing.T) {
	const file = "%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n\xff"
	_, err := summarize.Text(t.Context(), file, summarize.Options{})
	testkit.Fails(t, err, "a PDF file")
	_, err = summarize.Split(t.Context(), file, "")
	testkit.Fails(t, err, "a PDF file")
}

func TestAnEmptySummaryHasAnEmptyList(t *testing.T) {
	summary, err := summarize.Text(t.Context(), " ", summarize.Options{})
	testkit.OK(t, err)
	if summary.Sentences == nil || len(summary.Sentences) > 0 {
		t.Errorf("got %#v", summary.Sentences)
	}
}
