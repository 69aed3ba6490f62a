package summarize_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
)

// checkSummary checks what holds for any text and options.
func checkSummary(t testkit.Fataler, texts []string, opts summarize.Options, s summarize.Summary) {
	t.Helper()
	if blank := strings.TrimSpace(strings.Join(texts, "")) == ""; blank != (len(s.Sentences) == 0) {
		t.Fatalf("%d sentences from %q", len(s.Sentences), texts)
	}
	words, cut, ranks := 0, 0, map[int]bool{}
	for i, c := range s.Sentences {
		if c.Text == "" || c.Text != texts[c.Source][c.Start:c.End] {
			t.Fatalf("%+v is not verbatim", c)
		}
		if before := s.Sentences[max(0, i-1)]; i > 0 && (c.Source < before.Source || c.Source == before.Source && c.Start < before.End) {
			t.Fatalf("%+v follows %+v", c, before)
		}
		if c.Rank < 0 || c.Rank >= len(s.Sentences) || ranks[c.Rank] {
			t.Fatalf("%+v has a wrong rank", c)
		}
		words, ranks[c.Rank] = words+summarize.CountWords(c.Text), true
		if c.Truncated {
			cut++
		}
	}
	if words != s.Words || opts.Words > 0 && words > opts.Words || opts.Sentences > 0 && len(s.Sentences) > opts.Sentences {
		t.Fatalf("%d words, said to be %d, in %d sentences under %+v", words, s.Words, len(s.Sentences), opts)
	}
	if cut > 1 || cut == 1 && (words != opts.Words || !opts.Truncate && len(s.Sentences) > 1) {
		t.Fatalf("%d sentences are cut in %+v", cut, s)
	}
	_, err := json.Marshal(s) // fails on a score that is not finite
	testkit.OK(t, err)
}

func TestAnySummaryKeepsItsPromises(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"The ferry sailed. ", "Storms closed the harbour and the ferry stayed in port. ", "It is. ", "ferry ", "Why? ", "\n\n", "\n", "# ", "- ",
		"猫在睡觉。", "« Oui » ", "... ", "```\n", "\"", "42 ", "http://a.b/c ", "[a](b) ",
	})
	text := rapid.Map(rapid.SliceOfN(piece, 0, 30), func(pieces []string) string { return strings.Join(pieces, "") })
	scorers := []summarize.Scorer{summarize.Oracle("The ferry stayed in port."), summarize.EntropyRelevance(1e100, summarize.Both), fit(t, summarize.FitOptions{Learner: summarize.ELM})}
	for _, method := range methods {
		scorers = append(scorers, method)
	}
	property.Check(t, func(r *rapid.T) {
		texts := rapid.SliceOfN(text, 0, 3).Draw(r, "texts")
		opts := summarize.Options{
			Words: rapid.IntRange(0, 30).Draw(r, "words"), Sentences: rapid.IntRange(0, 4).Draw(r, "sentences"),
			Truncate: rapid.Bool().Draw(r, "truncate"), Query: rapid.SampledFrom([]string{"", "ferry"}).Draw(r, "query"),
		}
		for _, opts.Scorer = range scorers {
			s, err := summarize.Together(t.Context(), texts, opts)
			testkit.OK(r, err)
			checkSummary(r, texts, opts, s)
		}
	})
}

func FuzzText(f *testing.F) {
	for method := range methods {
		f.Add(article[:40*(method+1)], uint8(5*method), uint8(method))
	}
	f.Add("# 猫\n\n> a](b) c://d \"e.\r\n- f\xff", uint8(3), uint8(0))
	f.Fuzz(func(t *testing.T, text string, words, choice uint8) {
		opts := summarize.Options{Words: int(words), Scorer: methods[int(choice)%len(methods)], Truncate: choice&64 > 0}
		if choice&128 > 0 {
			opts.Query = strings.ToValidUTF8(text[len(text)/2:], "")
		}
		s, err := summarize.Text(t.Context(), text, opts)
		if strings.ToValidUTF8(text, "") != text {
			testkit.Fails(t, err, "summarize: invalid UTF-8 at byte")
			return
		}
		testkit.OK(t, err)
		checkSummary(t, []string{text}, opts, s)
	})
}

func TestEveryRouteGivesTheSameSummary(t *testing.T) {
	testkit.Procs(t, 4)
	texts := []string{article, "", longText(40), "Le bac reste à quai. La tempête a fermé le port et le bac."}
	for _, method := range methods {
		opts := summarize.Options{Words: 30, Scorer: method, Seed: 7}
		var want []summarize.Summary
		for _, text := range texts {
			s := summary(t, text, opts)
			want = append(want, s)
			d, err := summarize.NewDocument(t.Context(), text, "")
			testkit.OK(t, err)
			var wg sync.WaitGroup
			for range 3 {
				wg.Go(func() {
					if got, err := d.Summarize(t.Context(), opts); err != nil || !reflect.DeepEqual(got, s) {
						t.Errorf("%v on a document gives %v, %v, want %v", method, got, err, s)
					}
				})
			}
			wg.Wait()
		}
		copies := 2 + 130*int(max(0, 1-method)) // enough for two batches, once
		many, want := slices.Repeat(texts, copies), slices.Repeat(want, copies)
		for _, opts.Workers = range []int{1, 4} {
			finished := 0
			opts.Progress = func(done, _ int) { finished = done }
			got, err := summarize.TextAll(t.Context(), many, opts)
			testkit.OK(t, err)
			var streamed []summarize.Summary
			for s, err := range summarize.TextSeq(t.Context(), slices.Values(many), opts) {
				testkit.OK(t, err)
				streamed = append(streamed, s)
			}
			if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(streamed, want) || finished != len(many) {
				t.Fatalf("%v with %d workers differs from Text", method, opts.Workers)
			}
		}
	}
}
