package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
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
	NoBreaks  bool `json:"no_breaks"`
	Group     string
	Pairs     int
	Groups    []result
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
{"id":2,"rouge1":{"precision":0,"recall":0,"f":0}}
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

func TestRecordsWithOwnNames(t *testing.T) {
	const want = `{"id":"x<1>","group":"é","rouge1":{"precision":1,"recall":0.5,"f":0.6666666666666666}}
{"id":"7","group":"b","rouge1":{"precision":1,"recall":1,"f":1}}
`
	for name, content := range map[string]string{
		"a.jsonl": `{"doc":"x<1>","Model":"\u00e9","output":"a, \"b\"","gold":"a b\nc d","other":[]}

{"doc":"7","Model":"b","output":["c","d"],"gold":["z"],"other":"c d"}`,
		"plain.csv":  "doc,model,output,gold,other\nx<1>,é,\"a, \"\"b\"\"\",\"a b\nc d\",\n7,b,c d,z,c d\n",
		"list.csv":   "doc, model, output, gold, other\rx<1>, é, \"a, b\", a b c d,\r7,b,c d,\"[\"\"z\"\", \"\"c d\"\"]\",",
		"excel.CSV":  "\ufeffOur \"runs\";;\r\n\r\n;DOC;Model;Output;Gold;Other\r\n;x<1>;é;a, b;a b c d;\r\n;;;;\r\n;7;b;c d;z;c d;\r\n",
		"quotes.tsv": "doc\tmodel\toutput\tgold\tother\nx<1>\té\t\"a\" b\t\"a b c d\t\n7\tb\tc d\tz\"\tc d\n",
	} {
		got := output(t, testkit.File(t, name, content), "-each", "-json", "-metrics", "rouge1",
			"-candidate", "output", "-references", "gold,other", "-id", "doc", "-group", "model")
		if got != want {
			t.Errorf("%s gives\n%s", name, got)
		}
	}
}

func TestGroupsAndIDs(t *testing.T) {
	var lines strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&lines, `{"id":%d,"meta":{"system":"s%d"},"candidate":"a %[2]d","references":"a 0"}`+"\n", int64(i)+1<<60, i%2)
	}
	file := testkit.File(t, "pairs.jsonl", lines.String())
	got := decode(t, output(t, "-json", "-interval", "-resamples", "9", "-group", "meta.system", file))
	if g := got.Groups; got.Rouge1.F != 0.75 || len(g) != 2 || g[0].Rouge1.F != 1 || g[1].Rouge1.Interval.F.High != 0.5 ||
		g[1].Group != "s1" || g[1].Pairs != 1500 {
		t.Errorf("got %+v", got)
	}
	if table := output(t, "-group", "meta.system", file); !strings.Contains(table, "\ns1\nmean of 1500") {
		t.Errorf("got\n%s", table)
	}
	each := output(t, "-each", "-metrics", "rouge1", "-group", "meta.system", file)
	if !strings.HasSuffix(each, "\n1152921504606849975\t0.50000\t0.50000\t0.50000\ts1\n") {
		t.Errorf("the table ends in %q", each[len(each)-99:])
	}

	spellings := testkit.File(t, "g.csv", "g,candidate,reference\né,a,a\ne\u0301 ,b,b")
	if got := decode(t, output(t, "-json", "-group", "g", spellings)).Groups; len(got) != 1 {
		t.Errorf("got %+v", got)
	}

	first, second := testkit.File(t, "a.csv", "id,candidate,reference\n1,a,a\n2,b,b"), "id,candidate,reference\n2,b,b\n1,a,a"
	err := run(t.Context(), []string{first, "-against", testkit.File(t, "b.csv", second)}, io.Discard)
	testkit.Fails(t, err, "in the same order")
}

func TestSentenceBreaks(t *testing.T) {
	files := []string{testkit.File(t, "c.txt", "Dogs run. Cats nap."), testkit.File(t, "r.txt", "Cats nap. Dogs run.")}
	for flags, want := range map[string]float64{
		"": 1, "-split lines": 0.5, "-mode rouge-score": 0.5, "-mode perl": 0.5, "-mode perl -split prose": 1,
		"-mode perl -separator .": 1,
	} {
		var said strings.Builder
		warnings = &said
		got := decode(t, output(t, append(strings.Fields("-json -metrics rougeLsum "+flags), files...)...))
		if got.RougeLsum.F != want || got.NoBreaks != (want < 1) || got.NoBreaks != (said.String() == noBreaksNote) {
			t.Errorf("%q gives %+v and the warning %q", flags, got, &said)
		}
	}
}

func FuzzRecords(f *testing.F) {
	f.Add("title\nid;candidate;reference\n1;\"a\nb\";[\"c\"]\n", true)
	f.Add(`{"id":[1, "\n"],"Candidate":["a"],"references":"b\u00e9"}`, false)
	f.Fuzz(func(t *testing.T, content string, isTable bool) {
		var out strings.Builder
		args := []string{"-each", "-json", map[bool]string{true: "-csv", false: "-jsonl"}[isTable], testkit.File(t, "f", content)}
		if run(t.Context(), args, &out) != nil {
			return
		}
		for line := range strings.Lines(out.String()) {
			if !json.Valid([]byte(line)) {
				t.Errorf("printed %q", line)
			}
		}
	})
}

func TestBadInput(t *testing.T) {
	two, three := testkit.File(t, "two.txt", "a\nb\n"), testkit.File(t, "three.txt", "a\nb\nc\n")
	empty := testkit.File(t, "empty.txt", "\n")
	jsonl := func(line string) []string {
		return []string{"-each", "-jsonl", testkit.File(t, "p.jsonl", `{"candidate":"a","references":["a"]}`+"\n"+line)}
	}
	csv := func(content string) []string { return []string{testkit.File(t, "t.csv", content)} }
	for want, args := range map[string][]string{
		"two.txt has 2 lines but " + three + " has 3": {"-each", three, two},
		"three.txt has 3":                                 {"-against", three, two, two},
		"empty.txt has no text":                           {empty, empty},
		"latin.txt:2: invalid UTF-8":                      {two, testkit.File(t, "latin.txt", "a\ncaf\xe9\n")},
		`p.jsonl:2: no "candidate"`:                       jsonl(`{"references":["a"]}`),
		`p.jsonl:2: no "references"`:                      jsonl(`{"candidate":"a","reference":"a"}`),
		"p.jsonl:2: a null":                               jsonl(`{"candidate":"a","references":[null]}`),
		"p.jsonl:2: want one JSON object a line":          jsonl(`[`),
		`"references" is not a string or a list`:          jsonl(`{"candidate":"a","references":[1]}`),
		"more follows it":                                 jsonl(`{"candidate":"a","references":"a"} {}`),
		"this is a JSON array":                            jsonl(`[]`),
		"the list is empty":                               jsonl(`{"candidate":"a","references":[]}`),
		`no "model" among ["candidate" "references"]`:     append(jsonl(""), "-group", "model"),
		`-separator is "<n>", which no text has`:          {"-each", "-separator", "<n>", two, two},
		"-split has no effect":                            {"-split", "prose"},
		"no effect without -interval":                     {"-seed", "1"},
		"want -jsonl or -csv":                             {"-group", "model", two, two},
		`t.csv:1: no "candidate" among ["output" "gold"]`: csv("output;gold\na;b"),
		"t.csv:3: 3 cells, but the header has 2":          csv("candidate,reference\na,b\na, well,b"),
		"t.csv:2: 1 cells":                                csv("candidate,reference\na"),
		"t.csv:2: extraneous or missing":                  csv("candidate,reference\na,\"b\nc,d"),
		"t.csv:2: the references are a Python list":       csv("candidate,references\na,\"['a', 'b']\""),
		`two columns are named "reference"`:               csv("candidate,reference,reference\na,b,c"),
		"t.csv has no text":                               csv("candidate,reference\n,\n"),
		"want a file of references":                       {two},
		"-jsonl wants one file":                           {"-jsonl", two, two},
		"do not go with -each":                            {"-each", "-interval"},
		`unknown metric "bleu"`:                           {"-metrics", "rouge1,bleu"},
		"unknown language":                                {"-lang", "xx"},
		"rouge-score, perl":                               {"-mode", "python"},
	} {
		var out strings.Builder
		if testkit.Fails(t, run(t.Context(), args, &out), want); out.Len() > 0 {
			t.Errorf("%v printed %q before failing", args, &out)
		}
	}
}
