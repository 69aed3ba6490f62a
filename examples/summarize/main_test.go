package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/examples/internal/sample"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
)

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	testkit.OK(t, run(t.Context(), args, &out))
	return out.String()
}

// contract holds the fields that scripts rely on.
type contract struct {
	Sentences []struct {
		Text       string
		Start, End int
	}
}

func TestJSONHasOffsetsAndKeepsTheBudget(t *testing.T) {
	var got contract
	file := testkit.File(t, "article.txt", sample.Article)
	testkit.OK(t, json.Unmarshal([]byte(output(t, "-json", "-words", "50", "-truncate", "-method", "erbs", "-lang", "english", file)), &got))
	words := 0
	for _, s := range got.Sentences {
		if words += len(strings.Fields(s.Text)); s.Text != sample.Article[s.Start:s.End] {
			t.Errorf("%+v is not verbatim", s)
		}
	}
	if words != 50 {
		t.Errorf("%d words, want 50", words)
	}
}

func TestOneLineForEachText(t *testing.T) {
	file := testkit.File(t, "texts.jsonl", "\ufeff"+`{"text": "Cats purr. Dogs bark."}`+"\r\n\r\n"+`{"text": ""}`+"\r\n"+`{"id": 3, "text": "Fish swim."}`)
	lines := strings.Split(strings.TrimSpace(output(t, "-jsonl", "-json", "-sentences", "1", "-method", "lead", file)), "\n")
	wants := []string{`{"sentences":[{"text":"Cats purr.","start":0,"end":10,`, `{"sentences":[],`, `{"sentences":[{"text":"Fish swim.",`}
	if len(lines) != len(wants) {
		t.Fatalf("got %q", lines)
	}
	for i, want := range wants {
		if !strings.HasPrefix(lines[i], want) {
			t.Errorf("line %d is %s, want it to start %s", i, lines[i], want)
		}
	}
}

func TestALineMayHaveItsQuery(t *testing.T) {
	const text = `"text": "Cats purr. Dogs bark. Fish swim."`
	file := testkit.File(t, "texts.jsonl", `{`+text+`, "query": "dogs"}`+"\n{"+text+"}\n{"+text+`, "query": null}`)
	got := output(t, "-jsonl", "-bytes", "11", "-query", "fish", file)
	if !strings.HasPrefix(got, "Dogs bark.\n(") || strings.Count(got, "Fish swim.") != 2 {
		t.Errorf("got %q", got)
	}
}

func TestFormatsAndSpeakers(t *testing.T) {
	file := testkit.File(t, "chat.txt", "Ann: we should ship on Friday,\nBob: No.\nAnn: Why not?\nBob: It rains.")
	for format, want := range map[string]bool{"auto": true, "Transcript": true, "plain": false} {
		if got := output(t, "-json", "-format", format, file); strings.Contains(got, `"speaker":"Ann"`) != want {
			t.Errorf("%s gives %s", format, got)
		}
	}
}

func TestSeveralFilesAsText(t *testing.T) {
	got := output(t, "-lang", "en", testkit.File(t, "a.txt", "Cats \x1bpurr."), testkit.File(t, "b.txt", "Dogs\r\nbark."))
	if want := "Cats  purr.\nDogs bark.\n(sentences: 2, words: 4, language: en)\n\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSavedModel(t *testing.T) {
	const text = "Hello all. Thanks for coming. The meeting moves to Tuesday."
	model, err := summarize.Fit(t.Context(), []summarize.Sample{{Text: text, References: []string{"Thanks for coming."}}}, summarize.FitOptions{Learner: summarize.ELM})
	testkit.OK(t, err)
	var file bytes.Buffer
	testkit.OK(t, model.Save(&file))
	got := output(t, "-sentences", "1", "-model", testkit.File(t, "model", file.String()), testkit.File(t, "a.txt", text))
	if !strings.HasPrefix(got, "Thanks for coming.\n") {
		t.Errorf("got %q", got)
	}
}

func TestBadInput(t *testing.T) {
	good := testkit.File(t, "good.txt", "Cats purr.")
	for want, args := range map[string][]string{
		"bad.txt:2: invalid UTF-8":      {testkit.File(t, "bad.txt", "Cats purr.\nCaf\xe9.")},
		"empty.txt: there is no text":   {testkit.File(t, "empty.txt", "\n")},
		`a.jsonl:2: there is no "text"`: {"-jsonl", testkit.File(t, "a.jsonl", "{\"text\": \"Hi.\"}\n{\"body\": \"Hi.\"}")},
		"good.txt:1: ":                  {"-jsonl", good},
		"-jsonl wants one file":         {"-jsonl", good, good},
		"the known ones are coverage":   {"-method", "best", good},
		"-truncate has no effect":       {"-truncate", good},
		"-seed has no effect":           {"-seed", "1", good},
		"Words is -1":                   {"-words", "-1", good},
		"give -method or -model":        {"-method", "lead", "-model", good, good},
		"good.txt: summarize: ":         {"-model", good, good},
	} {
		testkit.Fails(t, run(t.Context(), args, new(strings.Builder)), want)
	}
	var out strings.Builder
	if err := run(t.Context(), []string{"-h"}, &out); !errors.Is(err, flag.ErrHelp) || !strings.Contains(out.String(), "-truncate") {
		t.Errorf("-h gives %v and %q", err, out.String())
	}
}
