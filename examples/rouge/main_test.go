package main

import (
	"encoding/json"
	"errors"
	"flag"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/rouge"
)

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	testkit.OK(t, run(t.Context(), args, &out))
	return out.String()
}

type result struct {
	Rouge1, RougeLsum struct {
		Precision, Recall, F float64
		Interval             rouge.Estimate
		Difference           rouge.Comparison
	}
	Dropped   int
	Signature string
}

func decode(t *testing.T, line string) (r result) {
	t.Helper()
	testkit.OK(t, json.Unmarshal([]byte(line), &r))
	return r
}

func TestSampleAndHelp(t *testing.T) {
	if out := output(t); !strings.Contains(out, "rouge2         0.53571   0.47778   0.49662\n") || strings.Contains(out, "dropped") {
		t.Errorf("got\n%s", out)
	}
	for _, args := range [][]string{{"-mode", "perl"}, {"-mode", "rouge-score", "-each"}} {
		if out := output(t, args...); !strings.Contains(out, "60 characters outside ASCII were dropped") {
			t.Errorf("%v gives\n%s", args, out)
		}
	}
	var out strings.Builder
	if err := run(t.Context(), []string{"-h"}, &out); !errors.Is(err, flag.ErrHelp) || !strings.Contains(out.String(), "-metrics") {
		t.Errorf("-h gives %v and\n%s", err, &out)
	}
}

func TestLinesAndJSONAgree(t *testing.T) {
	candidates := testkit.File(t, "candidates.txt", "\ufeffle cafe\u0301\r\n\r\na b")
	first, second := testkit.File(t, "first.txt", "le café\nx\nz\n\n"), testkit.File(t, "second.txt", "\ny\na b c d\n")
	pairs := testkit.File(t, "pairs.jsonl", `{"candidate":"le café","references":["le café"]}
{"candidate":"","references":["x"],"id":2}
{"candidate":"a b","references":["z","a b c d"]}`)

	means := output(t, "-json", candidates, first, second)
	got := decode(t, means).Rouge1
	testkit.Near(t, "precision", got.Precision, 2./3, 1e-15)
	testkit.Near(t, "recall", got.Recall, 0.5, 1e-15)
	testkit.Near(t, "F", got.F, 5./9, 1e-15)
	if other := output(t, "-jsonl", pairs, "-json"); other != means {
		t.Errorf("got %s from JSON and %s from lines", other, means)
	}

	const each = `{"rouge1":{"precision":1,"recall":1,"f":1},"dropped":2}
{"rouge1":{"precision":0,"recall":0,"f":0}}
{"rouge1":{"precision":1,"recall":0.5,"f":0.6666666666666666}}
`
	if got := output(t, "-each", "-json", "-mode", "rouge-score", "-metrics", "rouge1", "-jsonl", pairs); got != each {
		t.Errorf("got\n%swant\n%s", got, each)
	}
	if got := output(t, "-each", "-metrics", "rougeL", "-jsonl", pairs); !strings.HasSuffix(got, "\n3\t1.00000\t0.50000\t0.66667\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestOptions(t *testing.T) {
	candidates := testkit.File(t, "c.txt", "les chevaux courent <n> vite\n")
	references := testkit.File(t, "r.txt", "vite<n>un cheval\n")
	stop := testkit.File(t, "stop.txt", "Les\nun\ncourent\n")
	got := decode(t, output(t, "-json", "-stem", "-lang", "fr", "-stop", stop, "-separator", "<n>", "-metrics", "rougeLsum", candidates, references))
	if got.RougeLsum.F != 1 || !strings.Contains(got.Signature, "snowball-fr") {
		t.Errorf("got %+v", got)
	}
}

func TestIntervalAndTest(t *testing.T) {
	good, bad := testkit.File(t, "good.txt", strings.Repeat("a b\na x\n", 20)), testkit.File(t, "bad.txt", strings.Repeat("x\n", 40))
	args := []string{"-interval", "-against", bad, "-resamples", "999", good, testkit.File(t, "r.txt", strings.Repeat("a b\n", 40))}
	got := decode(t, output(t, append(args, "-json")...)).Rouge1
	if i, d := got.Interval.F, got.Difference.F; i.Mean != 0.75 || i.Low >= 0.75 || i.High <= 0.75 || d.Mean != 0.75 || d.P != 0.001 {
		t.Errorf("got %+v", got)
	}
	if table := output(t, args...); !strings.Contains(table, "+0.75000") || !strings.Contains(table, "resamples:999") {
		t.Errorf("got\n%s", table)
	}
}

func TestBadInput(t *testing.T) {
	two, three := testkit.File(t, "two.txt", "a\nb\n"), testkit.File(t, "three.txt", "a\nb\nc\n")
	empty := testkit.File(t, "empty.txt", "\n")
	jsonl := func(line string) []string {
		return []string{"-each", "-jsonl", testkit.File(t, "p.jsonl", `{"candidate":"a","references":["a"]}`+"\n"+line)}
	}
	for want, args := range map[string][]string{
		"two.txt has 2 lines but " + three + " has 3": {"-each", three, two},
		"three.txt has 3":                                       {"-against", three, two, two},
		"empty.txt has no text":                                 {empty, empty},
		"latin.txt:2: invalid UTF-8":                            {two, testkit.File(t, "latin.txt", "a\ncaf\xe9\n")},
		`p.jsonl:2: no "candidate"`:                             jsonl(`{"references":["a"]}`),
		`p.jsonl:2: no "references"`:                            jsonl(`{"candidate":"a","reference":"a"}`),
		"p.jsonl:2: a null":                                     jsonl(`{"candidate":"a","references":[null]}`),
		"p.jsonl:2: want one JSON object a line":                jsonl(`[`),
		`"references" has a JSON string, want a list of string`: jsonl(`{"candidate":"a","references":"a"}`),
		"want a file of references":                             {two},
		"-jsonl wants one file":                                 {"-jsonl", two, two},
		"do not go with -each":                                  {"-each", "-interval"},
		`unknown metric "bleu"`:                                 {"-metrics", "rouge1,bleu"},
		"unknown language":                                      {"-lang", "xx"},
		"rouge-score, perl":                                     {"-mode", "python"},
	} {
		var out strings.Builder
		if testkit.Fails(t, run(t.Context(), args, &out), want); out.Len() > 0 {
			t.Errorf("%v printed %q before failing", args, &out)
		}
	}
}
