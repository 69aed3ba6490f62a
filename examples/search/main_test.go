package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func search(t *testing.T, args ...string) (string, error) {
	var out strings.Builder
	err := run(t.Context(), args, &out)
	return out.String(), err
}

func TestSample(t *testing.T) {
	out, err := search(t, "-k", "1")
	if err != nil || !strings.Contains(out, "fish price") || !strings.Contains(out, "Fishing boats") {
		t.Errorf("got %q, error %v", out, err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, content := range []string{"thé vert\n\ncafé\n", "\ufeffthé vert\r\n\r\ncafe\u0301\r\n\r\n", "thé vert\r\rCAFÉ"} {
		out, err := search(t, "-json", "-weighting", "tfidf", testkit.File(t, "corpus.txt", content), "Café")
		if want := `{"matches":[{"index":2,"score":1}]}` + "\n"; err != nil || out != want {
			t.Errorf("%q: got %q, error %v", content, out, err)
		}
	}
}

func TestNoMatchAndBadInput(t *testing.T) {
	if out, err := search(t, "-json", testkit.File(t, "corpus.txt", "tea"), "coffee"); err != nil || out != `{"matches":[]}`+"\n" {
		t.Errorf("got %q, error %v", out, err)
	}
	_, err := search(t, testkit.File(t, "corpus.txt", "tea\ncaf\xe9\n"), "tea")
	testkit.Fails(t, err, "corpus.txt:2: invalid UTF-8")
	_, err = search(t, testkit.File(t, "corpus.txt", "\n"), "tea")
	testkit.Fails(t, err, "corpus.txt: no documents")
}

func TestQueriesWithEachEngine(t *testing.T) {
	corpus := testkit.File(t, "corpus.txt", "une école\n"+strings.Repeat("un chat\n", 11)+"une ecole\n")
	queries := testkit.File(t, "queries.txt", "ecole\r\n\r\nchat\r\nÉcole\r\n")
	for _, flag := range []string{"-weighting=bm25", "-weighting=ltc", "-expand"} {
		out, err := search(t, "-json", "-k", "2", flag, "-queries", queries, corpus)
		testkit.OK(t, err)
		var got [][]int
		for line := range strings.Lines(out) {
			var result struct{ Matches []struct{ Index int } }
			testkit.OK(t, json.Unmarshal([]byte(line), &result))
			got = append(got, nil)
			for _, m := range result.Matches {
				got[len(got)-1] = append(got[len(got)-1], m.Index)
			}
		}
		if flag == "-expand" { // The two schools are neighbours, and share their terms.
			slices.Sort(got[0])
			slices.Reverse(got[0])
		}
		if want := "[[12 0] [] [1 2] [0 12]]"; fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", flag, got, want)
		}
	}
}

func TestPairs(t *testing.T) {
	corpus := testkit.File(t, "corpus.txt", "tea\ncoffee\nTea!\n")
	if out, err := search(t, "-json", "-pairs", "0.8", corpus); err != nil || out != `{"a":0,"b":2,"score":1}`+"\n" {
		t.Errorf("got %q, error %v", out, err)
	}
	if out, err := search(t, "-pairs", "0.8", corpus); err != nil || !strings.Contains(out, "Tea!") {
		t.Errorf("got %q, error %v", out, err)
	}
}

func TestFlagsWithNoEffectAreErrors(t *testing.T) {
	for args, want := range map[string]string{
		"-pairs 0.8 -k 3":          "-pairs takes no",
		"-pairs 80":                "-pairs is 80",
		"-pairs 0.8 corpus query":  "no query",
		"-expand -weighting tfidf": "-expand takes only",
		"-queries - -":             "cannot both",
		"corpus":                   "a query in quotes",
	} {
		_, err := search(t, strings.Fields(args)...)
		testkit.Fails(t, err, want)
	}
}
