package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/examples/internal/sample"
	"github.com/lexspace/lexspace/internal/testkit"
)

// indexes runs the program with -json and returns each query's matches.
func indexes(t *testing.T, args ...string) (all [][]int) {
	t.Helper()
	var out strings.Builder
	testkit.OK(t, run(t.Context(), append(args, "-json"), &out))
	for line := range strings.Lines(out.String()) {
		var result struct{ Matches []match }
		testkit.OK(t, json.Unmarshal([]byte(line), &result))
		if result.Matches == nil {
			t.Fatalf("no list of matches in %s", line)
		}
		var found []int
		for _, m := range result.Matches {
			found = append(found, m.Index)
		}
		all = append(all, found)
	}
	return all
}

// files writes a reference set and collections, and returns the arguments that
// name them. Query 1 is empty, and query 3 and candidate 1 have no partner.
func files(t *testing.T) []string {
	_, texts := sample.Passages()
	dir, en, de := t.TempDir(), texts["en"], texts["de"]
	for _, language := range []string{"en", "de"} {
		testkit.OK(t, os.WriteFile(filepath.Join(dir, language+".txt"), []byte(strings.Join(texts[language][:40], "\n")), 0o600))
	}
	return []string{"-reference", dir, "-from", "English", "-to", "de-AT",
		testkit.File(t, "queries.txt", "\ufeff"+strings.Join([]string{en[40], "", en[43], en[45], "", ""}, "\r\n")),
		testkit.File(t, "candidates.txt", strings.Join([]string{de[43], de[46], de[40]}, "\n"))}
}

func TestSearchAndAlign(t *testing.T) {
	args := files(t)
	if got := indexes(t, append(args, "-k", "2")...); len(got) != 4 || len(got[0]) != 2 || got[0][0] != 2 || got[1] != nil || got[2][0] != 0 {
		t.Errorf("the search gives %v", got)
	}
	if got, want := indexes(t, append(args, "-align")...), [][]int{{2}, nil, {0}, nil}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("the alignment is %v, want %v", got, want)
	}
}

func TestSample(t *testing.T) {
	for i, found := range indexes(t, "-align") {
		if !slices.Equal(found, []int{7 - i}) {
			t.Errorf("query %d matches %v", i, found)
		}
	}
	var out strings.Builder
	testkit.OK(t, run(t.Context(), nil, &out))
	if lines := strings.Split(out.String(), "\n"); len(lines) != 10 || !strings.Contains(lines[1], "storm") || !strings.Contains(lines[1], "tempête") {
		t.Errorf("the table is\n%s", &out)
	}
}

func TestErrors(t *testing.T) {
	good := files(t)
	for want, args := range map[string][]string{
		"too little to learn from":   good[6:],
		"want two files":             good[:7],
		"-sentences excludes -check": {"-sentences", "-check"},
		"-tsv excludes -json":        {"-tsv", "-json"},
		"-split needs":               {"-split"},
		"-min needs":                 {"-min", "0.5"},
		"-min is NaN":                {"-tsv", "-min", "NaN"},
		"-tmx needs -from and -to":   append([]string{"-tmx"}, good[6:]...),
		"-from: unknown language":    {"-from", "not a language"},
		"has 3 lines but":            append([]string{"-check"}, good[6:]...),
		"-k is 0":                    {"-k", "0"},
		"the sample has no en-ja":    {"-to", "ja"},
		"has no fr.txt":              slices.Concat(good, []string{"-to", "fr"}),
		"empty.txt has no queries":   slices.Concat(good[:6], []string{testkit.File(t, "empty.txt", ""), good[7]}),
		"bad.txt:2: invalid UTF-8":   slices.Concat(good[:7], []string{testkit.File(t, "bad.txt", "gut\nb\xf6se\n")}),
	} {
		testkit.Fails(t, run(t.Context(), args, new(strings.Builder)), want)
	}
}
