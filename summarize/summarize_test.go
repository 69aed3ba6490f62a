package summarize_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
)

// scoreFunc is a caller's own scorer.
type scoreFunc func(*summarize.Document) ([]float64, error)

func (f scoreFunc) Score(_ context.Context, d *summarize.Document) ([]float64, error) { return f(d) }

func given(scores ...float64) scoreFunc {
	return func(*summarize.Document) ([]float64, error) { return scores, nil }
}

func summary(t *testing.T, text string, opts summarize.Options) summarize.Summary {
	t.Helper()
	s, err := summarize.Text(t.Context(), text, opts)
	testkit.OK(t, err)
	return s
}

// longText has n different sentences.
func longText(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "The w%d met the w%d near w%d and v%d. ", i%7, i%101, i*i%997, i)
	}
	return b.String()
}

func TestSelection(t *testing.T) {
	const ranked = "Six words are in this sentence. Five words are in this. Only three here."
	const repeated = "Cats purr. Cats PURR! Dogs bark."
	for name, c := range map[string]struct {
		text string
		opts summarize.Options
		want string
	}{
		"passes over what does not fit": {ranked, summarize.Options{Words: 9, Scorer: given(3, 2, 1)}, "Six words are in this sentence.\nOnly three here."},
		"cuts the last to fill":         {ranked, summarize.Options{Words: 9, Truncate: true, Scorer: given(3, 2, 1)}, "Six words are in this sentence.\nFive words are…"},
		"cuts the best if none fits":    {ranked, summarize.Options{Words: 2, Scorer: given(1, 3, 2)}, "Five words…"},
		"keeps the order of the text":   {ranked, summarize.Options{Sentences: 2, Scorer: given(1, 2, 3)}, "Five words are in this.\nOnly three here."},
		"gives a tie to the earlier":    {ranked, summarize.Options{Sentences: 1, Scorer: given(-1, 0, 0)}, "Five words are in this."},
		"tells tiny scores apart":       {ranked, summarize.Options{Sentences: 1, Scorer: given(1e-30, 2e-30, 3e-30)}, "Only three here."},
		"keeps to both limits":          {ranked, summarize.Options{Sentences: 1, Words: 5, Scorer: given(3, 2, 1)}, "Five words are in this."},
		"rounds a ratio down":           {ranked, summarize.Options{Ratio: 0.6, Scorer: summarize.Lead}, "Six words are in this sentence."},
		"takes all that fits":           {ranked, summarize.Options{Words: math.MaxInt}, strings.ReplaceAll(ranked, ". ", ".\n")},
		"keeps a short text":            {"Cats purr.", summarize.Options{Ratio: 0.2}, "Cats purr."},
		"drops a repeat":                {repeated, summarize.Options{Sentences: 2, Scorer: summarize.Lead}, "Cats purr.\nDogs bark."},
		"keeps a repeat if asked":       {repeated, summarize.Options{Sentences: 2, Scorer: summarize.Lead, KeepRepeats: true}, "Cats purr.\nCats PURR!"},
		"lexrank is not lead":           {"Rain fell. Cats nap. Dogs run. Cats chase dogs.", summarize.Options{Sentences: 1, Scorer: summarize.LexRank}, "Cats chase dogs."},
		"falls back on a heading":       {"# Minutes", summarize.Options{}, "Minutes"},
		"falls back on punctuation":     {" ?! ", summarize.Options{}, "?!"},
		"gives nothing for nothing":     {" \r\n", summarize.Options{}, ""},
		"counts Chinese by character":   {"猫在睡觉。狗在外面跑步。", summarize.Options{Words: 6, Truncate: true, Scorer: summarize.Lead}, "猫在睡觉。\n狗在…"},
		"unwraps a block quotation":     {"> The tide came in and\r\n> covered the road.", summarize.Options{}, "The tide came in and covered the road."},
	} {
		if got := summary(t, c.text, c.opts).String(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRatioIsNotCutByRounding(t *testing.T) {
	if got := len(summary(t, longText(100), summarize.Options{Ratio: 0.29}).Sentences); got != 29 {
		t.Errorf("%d sentences, want 29", got)
	}
}

func TestSplitNeedsNoData(t *testing.T) {
	for _, text := range []string{"Bring fruit, e.g. pears. Dr. Li left the U.S. in May.", "One. Two."} {
		sentences, err := summarize.Split(t.Context(), text, "")
		testkit.OK(t, err)
		if len(sentences) != 2 {
			t.Errorf("%q gives %v, want two sentences", text, sentences)
		}
	}
}

func TestOnlyRunningTextIsChosen(t *testing.T) {
	text := "# The harbour ferry and the storm\n\nBy Staff Reporter\n\n" + article + "\n\n```\nferry := harbour.Ferry(storm)\n```\n"
	for _, method := range methods {
		s := summary(t, text, summarize.Options{Ratio: 1, Scorer: method})
		if got, want := strings.Fields(s.String()), strings.Fields(article); !slices.Equal(got, want) {
			t.Errorf("%v gives %q", method, s)
		}
	}
}

func TestSavedFormsGiveTheSameSummary(t *testing.T) {
	text := strings.ReplaceAll(article, "harbour", "café")
	var wrapped strings.Builder
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		column := 0
		for word := range strings.FieldsSeq(paragraph) {
			if column+len(word) > 60 {
				wrapped.WriteString("\n")
				column = 0
			} else if column > 0 {
				wrapped.WriteString(" ")
			}
			wrapped.WriteString(word)
			column += len(word) + 1
		}
		wrapped.WriteString("\n\n")
	}
	for _, method := range methods {
		opts := summarize.Options{Words: 50, Scorer: method}
		want := summary(t, text, opts).String()
		for _, form := range []string{wrapped.String(), strings.ReplaceAll(wrapped.String(), "\n", "\r\n"), norm.NFD.String(text), "\ufeff" + text} {
			if got := norm.NFC.String(summary(t, form, opts).String()); got != want {
				t.Errorf("%v gives %q, want %q, for %q", method, got, want, form)
			}
		}
	}
}

func TestQueryLeadsEveryMethod(t *testing.T) {
	for _, method := range methods {
		opts := summarize.Options{Sentences: 1, Scorer: method}
		plain := summary(t, article, opts)
		if opts.Query = "the unicorns"; !reflect.DeepEqual(summary(t, article, opts), plain) {
			t.Errorf("%v: a query that matches nothing changed the summary", method)
		}
		if opts.Query = "refund of a ticket"; !strings.Contains(summary(t, article, opts).String(), "refunded") {
			t.Errorf("%v ignored the query", method)
		}
	}
}

func TestCoverage(t *testing.T) {
	scores := func(text string) []float64 {
		d, err := summarize.NewDocument(t.Context(), text, "en")
		testkit.OK(t, err)
		scores, err := summarize.Coverage.Score(t.Context(), d)
		testkit.OK(t, err)
		return scores
	}
	t.Run("favours the title's words", func(t *testing.T) {
		plain, titled := scores(article), scores("# Tickets refunded\n\n"+article)
		if last := len(plain) - 1; titled[last] <= plain[last] || titled[0] != plain[0] {
			t.Errorf("scores went from %v to %v", plain, titled)
		}
	})
	t.Run("favours the opening of a text with headings", func(t *testing.T) {
		plain := "Boats leave the quay at dawn.\n\n" + article
		headed := strings.ReplaceAll(plain, "\n\n", "\n\n## Part\n\n")
		if got, want := scores(headed), scores(plain); got[0] < 1.2*want[0] || got[5] != want[5] {
			t.Errorf("scores went from %v to %v", want, got)
		}
	})
	t.Run("passes over a copyright notice", func(t *testing.T) {
		for opening, want := range map[string]int{"Copyright law binds": 0, "Copyright 2027 by": 1, "Copyright (C) by": 1} {
			d, err := summarize.FromSentences(t.Context(), []string{opening + " the island ferry company.", "The island has a small harbour."}, "en")
			testkit.OK(t, err)
			s, err := d.Summarize(t.Context(), summarize.Options{Sentences: 1})
			if err != nil || s.Sentences[0].Index != want {
				t.Errorf("%q gives %q, %v", opening, s, err)
			}
		}
	})
	t.Run("does not rate a notice by its repeats", func(t *testing.T) {
		text := strings.ReplaceAll(article, ". ", ". Subscribe to our daily newsletter for more stories. ")
		if s := summary(t, text, summarize.Options{Sentences: 2}); strings.Contains(s.String(), "Subscribe") {
			t.Errorf("got %q", s)
		}
	})
	t.Run("prefers what stands alone", func(t *testing.T) {
		const ending = " the landing stage for the island ferry."
		for fault, pair := range map[string][2]string{
			"pronoun":       {"We are repairing" + ending, "They are repairing" + ending},
			"phrase":        {"As a rule we repair" + ending, "As a result we repair" + ending},
			"greeting":      {"Praise you for repairing" + ending, "Thank you for repairing" + ending},
			"call to click": {"Come here for repairing" + ending, "Click here for repairing" + ending},
			"scrap":         {"Workers repair" + ending, "workers repair" + ending},
			"quotation":     {`"Workers" repair` + ending, `"Workers repair` + ending},
		} {
			sound, faulty := scores(article+"\n\n"+pair[0]), scores(article+"\n\n"+pair[1])
			if last := len(sound) - 1; faulty[last] > 0.95*sound[last] {
				t.Errorf("%s: %v, against %v without the fault", fault, faulty[last], sound[last])
			}
		}
	})
	t.Run("leaves words unused rather than add a question", func(t *testing.T) {
		first, rest, _ := strings.Cut(article, ". ")
		s := summary(t, first+". Is the ferry safe? "+strings.Replace(rest, "Nobody was hurt.", "", 1), summarize.Options{Words: 22})
		if s.String() != first+"." {
			t.Errorf("got %q", s)
		}
	})
	t.Run("does not say the same twice", func(t *testing.T) {
		first, rest, _ := strings.Cut(article, ". ")
		s := summary(t, first+". "+first+" today. "+rest, summarize.Options{Sentences: 3})
		if strings.Count(s.String(), first) != 1 {
			t.Errorf("got %q", s)
		}
	})
}

func TestAddressesAreNotWords(t *testing.T) {
	d, err := summarize.NewDocument(t.Context(), "See the [timetable](../docs/boats.md) or https://example.org/boats?day=1 for fares.", "en")
	testkit.OK(t, err)
	m, err := d.Matrix()
	testkit.OK(t, err)
	if _, columns := m.Dims(); columns != 3 {
		t.Errorf("%d terms, want see, timetable and fares", columns)
	}
}

func TestSeedDrivesRandom(t *testing.T) {
	opts := summarize.Options{Scorer: summarize.Random}
	first := summary(t, longText(100), opts).String()
	if opts.Seed = 1; summary(t, longText(100), opts).String() == first {
		t.Error("two seeds gave the same summary")
	}
}

func TestTextSeqGoesOnAfterABadText(t *testing.T) {
	texts := append(slices.Repeat([]string{"Cats purr."}, 600), "a\xff", "Dogs bark.")
	var errs []error
	for _, err := range summarize.TextSeq(t.Context(), slices.Values(texts), summarize.Options{}) {
		errs = append(errs, err)
	}
	if len(errs) != 602 {
		t.Fatalf("%d results, want 602", len(errs))
	}
	testkit.OK(t, errors.Join(errors.Join(errs[:600]...), errs[601]))
	testkit.Fails(t, errs[600], "summarize: text 600: invalid UTF-8 at byte 1")
}

// reversed embeds a method, whose Score it replaces.
type reversed struct{ summarize.Method }

func (r reversed) Score(ctx context.Context, d *summarize.Document) ([]float64, error) {
	scores, err := r.Method.Score(ctx, d)
	slices.Reverse(scores)
	return scores, err
}

func TestCallersScorer(t *testing.T) {
	if got := summary(t, "Cats purr. Dogs bark.", summarize.Options{Sentences: 1, Scorer: reversed{summarize.Lead}}).String(); got != "Dogs bark." {
		t.Errorf("a scorer that embeds a method gives %q", got)
	}

	var kept *summarize.Document
	summary(t, "Cats purr.", summarize.Options{Scorer: scoreFunc(func(d *summarize.Document) ([]float64, error) {
		kept = d
		return []float64{1}, nil
	})})
	summary(t, article, summarize.Options{})
	if got := kept.Sentences(); len(got) != 1 || got[0].Text != "Cats purr." {
		t.Errorf("the document that the scorer kept became %v", got)
	}

	defer func() {
		if p := fmt.Sprint(recover()); !strings.HasPrefix(p, "broken") {
			t.Errorf("recovered %v", p)
		}
	}()
	_, err := summarize.TextAll(t.Context(), []string{"A cat.", "A dog."}, summarize.Options{Scorer: scoreFunc(func(*summarize.Document) ([]float64, error) { panic("broken") })})
	t.Errorf("got error %v, want the scorer's panic", err)
}

func TestReadingOptions(t *testing.T) {
	const page = "<p>The port closed.</p><p>It reopens today.</p>"
	for want, c := range map[string]struct {
		text string
		opts summarize.Options
	}{
		"The port closed.":                 {page, summarize.Options{}},
		page:                               {page, summarize.Options{Format: summarize.Plain}},
		"We asked the harb.":               {"We asked the harb. Then we left. Rain fell.", summarize.Options{}},
		"We asked the harb. Then we left.": {"We asked the harb. Then we left. Rain fell.", summarize.Options{Abbreviations: []string{"harb."}}},
	} {
		c.opts.Sentences, c.opts.Scorer = 1, summarize.Lead
		if got := summary(t, c.text, c.opts).Sentences[0].Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	testkit.Fails(t, errorOf(summarize.Text(t.Context(), page, summarize.Options{Format: 99})), "Format is 99")
}
