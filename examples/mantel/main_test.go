package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/mantel"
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
	if r := decoded(t, "-permutations", "0", x, y); r.P != nil || r.Permutations != 0 || *r.Z != *decoded(t, x, y).Z {
		t.Errorf("got %+v without permutations", r)
	}
	if *decoded(t, "-method", "kendall", "-seed", "1").Z == *decoded(t, "-method", "kendall", "-seed", "2").Z {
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

// survey writes tables of twelve made-up sites, the soil in another order.
func survey(t *testing.T) (species, soil, sites string) {
	texts := [3]string{"site,reed,rush,sedge\n", "", "site,lon,lat\n"}
	for i := range 12 {
		texts[0] += fmt.Sprintf("s%d,%d,%d,%d\n", i, i, i*i%7, 13-i)
		texts[1] = fmt.Sprintf("s%d;%d,5;%d\n", i, i+i%3, i*5%4) + texts[1]
		texts[2] += fmt.Sprintf("s%d,%d,%d\n", i, 100+i%4, i*7%12)
	}
	return testkit.File(t, "species.csv", texts[0]), testkit.File(t, "soil.csv", texts[1]), testkit.File(t, "sites.csv", texts[2])
}

func distances(t *testing.T, path string, metric mantel.Metric) mat.Matrix {
	text, err := os.ReadFile(path)
	testkit.OK(t, err)
	table, err := mantel.ReadTable(bytes.NewReader(text), mantel.ReadOptions{})
	testkit.OK(t, err)
	d, err := mantel.Distances(t.Context(), table, metric)
	testkit.OK(t, err)
	return d
}

func TestTables(t *testing.T) {
	species, soil, sites := survey(t)
	x, y, space := distances(t, species, mantel.BrayCurtis), distances(t, soil, mantel.Euclidean), distances(t, sites, mantel.GreatCircle)
	controls := []mat.Matrix{space, distances(t, species, mantel.Jaccard)}

	got := decoded(t, "-distance", "bray,euclidean,great-circle,jaccard", "-control", sites, "-control", species,
		"-correlogram", "-regress", "-limits", species, soil)
	partial, errPartial := mantel.TestControlled(t.Context(), x, y, controls, mantel.Options{})
	classes, errClasses := mantel.Correlogram(t.Context(), x, y, mantel.CorrelogramOptions{Controls: controls})
	testkit.OK(t, errors.Join(errPartial, errClasses))
	testkit.Near(t, "r with two controls", got.R, partial.R, 1e-12)
	testkit.Near(t, "r of the limits", got.Limits.R, partial.R, 1e-12)
	testkit.Near(t, "r of a class", *got.Classes[0].R, classes[0].R, 1e-12)
	if got.MatchedBy != "label" || len(got.Regression.Coefficients) != 3 {
		t.Errorf("got %+v", got)
	}

	got = decoded(t, "-distance", "bray,euclidean,great-circle", "-space", sites, "-plot", t.TempDir(), species, soil)
	spatial, err := mantel.TestSpatial(t.Context(), x, y, space, mantel.Options{})
	testkit.OK(t, err)
	testkit.Near(t, "the spatial p", *got.P, spatial.P, 0)
	testkit.Near(t, "the expected r", *got.Expected, spatial.Expected, 1e-12)
}

func TestDoubtsNameTheirFlags(t *testing.T) {
	five := testkit.File(t, "five.txt", "a\nb 1\nc 2 3\nd 4 5 6\ne 7 8 9 10\n")
	four := testkit.File(t, "four.txt", "e,0,**,ns,*\na,7,0,*,*\nd,10,4,0,ns\nb,8,1,5,0\n")
	edge := testkit.File(t, "edge.txt", "5\n1 6\n2 3 7\n1 2 4 8\n")
	strata := testkit.File(t, "strata.txt", "north\nnorth\nnorth\nsouth\nsouth\n")
	got := decoded(t, "-shared", "-triangle", "lower", "-strata", strata, five, four)
	if got.Objects != 4 || got.R < 1-1e-12 || got.Permutations != 3 {
		t.Errorf("got %+v", got)
	}
	if got := decoded(t, "-layout", "auto,lower", five, edge); got.Objects != 5 {
		t.Errorf("got %+v", got)
	}
	for want, args := range map[string][]string{
		"-shared tests the objects":                             {"-triangle", "lower", five, four},
		"use -layout auto,lower-diagonal or -layout auto,lower": {five, edge},
		"-layout has 3 values for 2 files":                      {"-layout", "auto,auto,auto", five, five},
		"-space cannot be combined":                             {"-space", five, "-control", five, five, five},
		"-seed has no effect":                                   {"-seed", "3", "-permutations", "0"},
		"the known ones are euclidean":                          {"-distance", "gower", five, five},
	} {
		_, err := output(t, args...)
		testkit.Fails(t, err, want)
	}
}
