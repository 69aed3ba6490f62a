package main

import (
	"encoding/json"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

type row struct {
	Source, Target string
	Alpha, N0, NR  float64
	R              float64  `json:"mantel_r"`
	P              *float64 `json:"mantel_p"`
}

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	testkit.OK(t, run(t.Context(), args, &out))
	return out.String()
}

func rows(t *testing.T, args ...string) []row {
	t.Helper()
	var result struct{ Pairs []row }
	testkit.OK(t, json.Unmarshal([]byte(output(t, append(args, "-json")...)), &result))
	return result.Pairs
}

func TestEachMethodOnTheSample(t *testing.T) {
	for _, args := range [][]string{{}, {"-method", "ridge"}, {"-method", "dsir", "-alpha", "0.6"}} {
		pairs := rows(t, append(args, "-permutations", "99", "-splits", "5")...)
		if len(pairs) != 12 {
			t.Fatalf("%v gives %d pairs, want 12", args, len(pairs))
		}
		for _, p := range pairs {
			if p.N0 < 70 || p.N0 > 100 || p.R < 0.5 || *p.P != 0.01 {
				t.Errorf("%v gives %+v", args, p)
			}
		}
	}
}

func TestAlphaOneIsThePaper(t *testing.T) {
	paper := rows(t, "-languages", "en,French", "-permutations", "0")
	for i, p := range rows(t, "-languages", "en,fr", "-method", "dsir", "-alpha", "1,0.5")[:2] {
		if p.N0 != paper[i].N0 || p.Alpha != 1 || p.P != nil || paper[i].P != nil {
			t.Errorf("got %+v, want %+v", p, paper[i])
		}
	}
}

func TestTablesAndPlots(t *testing.T) {
	if table := output(t, "-languages", "en,de"); !strings.Contains(table, "de-en") || !strings.Contains(table, "0.001") {
		t.Errorf("the table is\n%s", table)
	}
	dir := filepath.Join(t.TempDir(), "plots")
	table := output(t, "-method", "dsir", "-languages", "en,fr", "-plot", dir)
	if _, sweep, _ := strings.Cut(table, "fr-en N_R %"); strings.Count(sweep, "\n") != 9 {
		t.Errorf("want a row for each of 8 alphas in\n%s", table)
	}
	for _, name := range []string{"alpha.png", "n0.png", "nr.png", "mantel.png"} {
		file, err := os.Open(filepath.Join(dir, name))
		testkit.OK(t, err)
		_, err = png.Decode(file)
		file.Close()
		testkit.OK(t, err)
	}
}

func TestErrors(t *testing.T) {
	dir := filepath.Dir(testkit.File(t, "en.txt", "one\ntwo\nthree\n"))
	testkit.OK(t, os.WriteFile(filepath.Join(dir, "fr.txt"), []byte("un\ndeux\n"), 0o600))
	for want, args := range map[string][]string{
		"fr.txt has 2 lines but":   {dir},
		"want one folder":          {dir, dir},
		"paper, dsir, ridge":       {"-method", "lsi"},
		"need -method dsir":        {"-alpha", "0.5"},
		`-alpha has "2"`:           {"-method", "dsir", "-alpha", "2"},
		"48 documents are too few": {"-test", "500"},
		"two languages or more":    {"-languages", "en"},
		`the sample has no "ja"`:   {"-languages", "en,ja"},
	} {
		testkit.Fails(t, run(t.Context(), args, new(strings.Builder)), want)
	}
}

// The figures are those of a NumPy version with other stop lists and stemmers.
func TestEuroparl(t *testing.T) {
	pairs := rows(t, "-permutations", "0", testkit.Data(t, "data/parallel/europarl"))
	var n0, r float64
	for _, p := range pairs {
		n0, r = n0+p.N0/56, r+p.R/56
		if p.Source == "en" && p.Target == "fr" {
			testkit.Near(t, "N_0 from en to fr", p.N0, 95, 1.5)
		}
	}
	testkit.Near(t, "N_0 of all pairs", n0, 87, 2.5)
	testkit.Near(t, "mean r", r, 0.44, 0.03)
}
