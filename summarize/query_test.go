package summarize_test

import (
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
)

const keeper = "The lighthouse stands on a rock. Gulls nest below the gallery every spring. " +
	"Maud Ellery kept the lamp for thirty years. She retired in 1931 after a fall. Boats still pass the rock daily."

func TestQueries(t *testing.T) {
	const kept, retired = "Maud Ellery kept the lamp for thirty years.", "She retired in 1931 after a fall."
	for name, c := range map[string]struct {
		text string
		opts summarize.Options
		want string
	}{
		"brings the sentence that is pointed to": {keeper, summarize.Options{Query: "retired boats fall", Sentences: 2}, kept + "\n" + retired},
		"unless there is no room for a sentence": {keeper, summarize.Options{Query: "retired", Sentences: 1}, retired},
		"or for its words":                       {keeper, summarize.Options{Query: "retired", Words: 12}, retired},
		"cuts the relevant sentence":             {keeper, summarize.Options{Query: "Maud Ellery", Words: 7}, "Maud Ellery kept the lamp for thirty…"},
		"finds a part of a compound": {
			"Der Hafen ist alt. Die Fahrkartenpreise steigen im Mai. Das Wetter bleibt gut.",
			summarize.Options{Query: "Fahrkarten", Sentences: 1}, "Die Fahrkartenpreise steigen im Mai.",
		},
		"finds another form with no stemmer": {
			"Port jest stary. Bilety zdrożeją w maju. Pogoda będzie dobra.",
			summarize.Options{Query: "biletów", Language: "pl", Sentences: 1}, "Bilety zdrożeją w maju.",
		},
		"does not take one number for another": {
			"Hall 12345 is open. The yard is shut. Gate 123456 is new.",
			summarize.Options{Query: "123457 yard", Sentences: 1}, "The yard is shut.",
		},
		"uses the sentence before to decide": {
			"Oslo has a port.\nThe harbour opened in 1900.\nRain is common.\nSnow is rare.\nBergen has a port.\nThe harbour opened in 1800.",
			summarize.Options{Query: "When was the harbour opened in Bergen?", Sentences: 1, Scorer: summarize.Lead}, "The harbour opened in 1800.",
		},
	} {
		if got := summary(t, c.text, c.opts).String(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestContextComesFromTheSameText(t *testing.T) {
	texts := []string{"Maud kept the lamp. She retired early.", "Gulls nest here. Boats pass daily."}
	s, err := summarize.Together(t.Context(), texts, summarize.Options{Query: "retired", Sentences: 2})
	testkit.OK(t, err)
	if got := strings.ReplaceAll(s.String(), "\n", " "); got != texts[0] {
		t.Errorf("got %q", got)
	}
}

func TestEachTextHasItsQuery(t *testing.T) {
	requests := func(yield func(text, query string) bool) {
		_ = yield(keeper, "gulls") && yield(keeper, "\xff") && yield(keeper, "")
	}
	var got []string
	for s, err := range summarize.QuerySeq(t.Context(), requests, summarize.Options{Sentences: 1, Query: "boats"}) {
		if err != nil {
			testkit.Fails(t, err, "summarize: text 1: its query: invalid UTF-8 at byte 0")
		}
		word, _, _ := strings.Cut(s.String(), " ")
		got = append(got, word)
	}
	if strings.Join(got, ",") != "Gulls,,Boats" {
		t.Errorf("got %q", got)
	}
}

func TestASummaryTellsWhetherItsQueryMatched(t *testing.T) {
	for query, want := range map[string]bool{"the ferry": true, "the zebra": false, "": false} {
		summary, err := summarize.Text(t.Context(), "The port closed. Ferries stay in.", summarize.Options{Query: query})
		testkit.OK(t, err)
		if summary.MatchesQuery != want {
			t.Errorf("%q: got %v", query, summary.MatchesQuery)
		}
	}
}
