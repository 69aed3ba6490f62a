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

func output(t *testing.T, args ...string) (string, error) {
	var out strings.Builder
	err := run(t.Context(), args, &out)
	return out.String(), err
}

func decoded(t *testing.T, args ...string) (r jsonReport) {
	t.Helper()
	out, err := output(t, append(args, "-json")...)
	testkit.OK(t, err)
	testkit.OK(t, json.Unmarshal([]byte(out), &r))
	return r
}

func TestSample(t *testing.T) {
	out, err := output(t, "-correlogram")
	testkit.OK(t, err)
	for _, want := range []string{"16 objects", "pearson r = 0.6007, p = 0.001 (greater, 999 permutations)", "corrected"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in\n%s", want, out)
		}
	}
}

func TestFlags(t *testing.T) {
	// Condensed, these are 1 2 3 4 5 6, 2 1 4 3 6 5 and 1 3 2 5 4 7.
	x := testkit.File(t, "x.csv", "\ufeff,a,b,c,d\r\na,0,1,2,3\r\nb,1,0,4,5\r\nc,2,4,0,6\r\nd,3,5,6,0")
	y := testkit.File(t, "y.tsv", "d\t0\t4\t6\t5\na\t4\t0\t2\t1\nb\t6\t2\t0\t3\nc\t5\t1\t3\t0\n")
	z := testkit.File(t, "z.txt", "a\nb 1\nc 3 5\nd 2 4 7\n")
	gaps := testkit.File(t, "gaps.csv", "0;1;2;NA\n1;0;4;5\n2;4;0;6\nNA;5;6;0\n")
	strata := testkit.File(t, "strata.txt", "north\nnorth\nsouth\nsouth\n")

	testkit.Near(t, "r", decoded(t, x, y).R, 0.828571, 1e-6)
	testkit.Near(t, "tau", decoded(t, x, y, "-method", "kendall").R, 0.6, 1e-12)
	testkit.Near(t, "partial r", decoded(t, "-control", z, x, y).R, 0.981889, 1e-6)
	testkit.Near(t, "p", *decoded(t, "-skip-missing", x, gaps).P, 1.0/24, 0)
	testkit.Near(t, "p less", *decoded(t, "-alternative", "less", x, x).P, 1, 0)
	testkit.Near(t, "p in strata", *decoded(t, "-strata", strata, x, x).P, 0.25, 0)
	if r := decoded(t, "-permutations", "0", x, y); r.P != nil || r.Permutations != 0 {
		t.Errorf("got %+v without permutations", r)
	}
	if *decoded(t, "-seed", "1").Z == *decoded(t, "-seed", "2").Z {
		t.Error("the seed changes nothing")
	}

	constant := testkit.File(t, "flat.csv", "0,1,1,1\n1,0,1,1\n1,1,0,1\n1,1,1,0\n")
	for want, args := range map[string][]string{
		"want two files":                     {x},
		"gaps.csv:1: column 4 has no value":  {x, gaps},
		"y is constant":                      {x, constant},
		"x has 4 objects and y has 3":        {x, testkit.File(t, "small.csv", "1\n2,3\n")},
		"cannot be negative":                 {"-permutations", "-1"},
		"need permutations":                  {"-permutations", "0", "-correlogram"},
		"has 4 lines and species.csv has 16": {"-strata", strata},
		"pearson, spearman, kendall":         {"-method", "cosine"},
	} {
		out, err := output(t, args...)
		if testkit.Fails(t, err, want); out != "" {
			t.Errorf("%q printed %q before it failed", args, out)
		}
	}
}

func TestPlot(t *testing.T) {
	dir := t.TempDir()
	if r := decoded(t, "-plot", dir); len(r.Classes) != 8 || r.Classes[0].R == nil || r.Classes[7].R != nil {
		t.Errorf("got classes %+v", r.Classes)
	}
	file, err := os.Open(filepath.Join(dir, "mantel.png"))
	testkit.OK(t, err)
	defer file.Close()
	_, err = png.Decode(file)
	testkit.OK(t, err)
}
