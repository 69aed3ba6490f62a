package main

import (
	"encoding/json"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
)

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	testkit.OK(t, run(t.Context(), args, &out))
	return out.String()
}

func folder(t *testing.T, train, test string) string {
	dir := filepath.Dir(testkit.File(t, "train.jsonl", train))
	testkit.OK(t, os.WriteFile(filepath.Join(dir, "test.jsonl"), []byte(test), 0o600))
	return dir
}

const line = `{"text": "The cats chase the dogs. It is raining in town.", "references": ["It is raining in town."]}` + "\n"

func TestScoresOfAKnownCorpus(t *testing.T) {
	var r report
	testkit.OK(t, json.Unmarshal([]byte(output(t, "-json", folder(t, line, line+line))), &r))
	if r.Language != "en" || r.Words != 5 || r.Train != 1 || r.Test != 2 || len(r.Summarizers) != 18 {
		t.Fatalf("got %+v", r)
	}
	for _, s := range r.Summarizers {
		switch s.Name {
		case "lead":
			testkit.Near(t, "lead's ROUGE-1", s.Rouge1.F, 0, 0)
		case "oracle", "lr+e+r", "elm":
			testkit.Near(t, s.Name+"'s ROUGE-W", s.RougeW.F, 1, 1e-9)
			testkit.Near(t, s.Name+"'s gain over lead", s.Against["lead"].Rouge2.Low, 1, 1e-9)
		}
	}
}

func TestSampleWithPlotAndModel(t *testing.T) {
	dir := t.TempDir()
	got := output(t, "-plot", dir, "-save", filepath.Join(dir, "model"))
	for _, want := range []string{"Table 2", "Table 3", "\nhits ", "\nelm+e+r ", "\noracle ", "\nfitted "} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
	picture, err := os.Open(filepath.Join(dir, "gamma.png"))
	testkit.OK(t, err)
	defer picture.Close()
	_, err = png.DecodeConfig(picture)
	testkit.OK(t, err)
	model, err := os.Open(filepath.Join(dir, "model"))
	testkit.OK(t, err)
	defer model.Close()
	_, err = summarize.LoadModel(model)
	testkit.OK(t, err)
}

func TestBadInput(t *testing.T) {
	for want, args := range map[string][]string{
		"there is no train.jsonl":               {t.TempDir()},
		"test.jsonl: there are no texts":        {folder(t, line, "\n")},
		`test.jsonl:2: "references" is missing`: {folder(t, line, line+`{"text": "Hi."}`)},
		`train.jsonl:1: "text" is missing`:      {folder(t, `{"references": ["Hi."]}`, line)},
		"want one folder":                       {"a", "b"},
		"Words is -1":                           {"-words", "-1"},
		`unknown language "xx"`:                 {"-lang", "xx"},
	} {
		testkit.Fails(t, run(t.Context(), args, new(strings.Builder)), want)
	}
}
