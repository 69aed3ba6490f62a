package mantel

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/testkit"
)

// The data belong to the R packages, so R writes them out for each run.
func TestRawTablesOfVeganAndEcodist(t *testing.T) {
	rscript := os.Getenv("LEXSPACE_RSCRIPT")
	if rscript == "" {
		t.Skip("LEXSPACE_RSCRIPT is not set")
	}
	dir := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), rscript, "testdata/peers.R", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	distances := func(name string, metric Metric) *Labeled {
		file, err := os.Open(filepath.Join(dir, name+".csv"))
		testkit.OK(t, err)
		defer file.Close()
		table, err := ReadTable(file, ReadOptions{Name: name})
		testkit.OK(t, err)
		return mustDistances(t, table, metric)
	}
	theirs := func(name string) (values []float64) {
		for _, line := range testkit.Lines(t, filepath.Join(dir, name)) {
			v, err := strconv.ParseFloat(line, 64)
			testkit.OK(t, err)
			values = append(values, v)
		}
		return values
	}
	agree := func(what string, got, want []float64, tolerance float64) {
		gap := floats.Distance(got, want, math.Inf(1))
		t.Logf("%s: within %.2g", what, gap)
		testkit.Near(t, "the gap in "+what, gap, 0, tolerance)
	}
	for _, name := range []string{"varespec", "mite"} {
		for metric := range GreatCircle {
			what := name + " " + metric.String()
			agree(what, upper(distances(name, metric)), theirs(what), 1e-9)
		}
	}
	plain := mustTest(t, distances("varespec", BrayCurtis), distances("varechem", ScaledEuclidean), Options{})
	partial, err := TestPartial(t.Context(), distances("mite", BrayCurtis), distances("mite.env", ScaledEuclidean),
		distances("mite.xy", Euclidean), Options{})
	testkit.OK(t, err)
	agree("r", []float64{plain.R, partial.R}, theirs("mantel"), 1e-9)

	grass, location, forest := distances("grass", Euclidean), distances("location", Euclidean), distances("forest", Euclidean)
	// Some of these distances are equal on paper, and round apart in their last bit,
	// differently here and in R. Ranks agree with R's only from R's own values.
	bray, err := NewCondensed(theirs("graze bray"))
	testkit.OK(t, err)
	agree("graze bray", upper(distances("graze", BrayCurtis)), upper(bray), 1e-14)
	for _, method := range []Method{Pearson, Spearman} {
		fit, err := Regress(t.Context(), grass, []mat.Matrix{location, forest}, RegressOptions{Method: method, Permutations: 9999})
		testkit.OK(t, err)
		b, want := fit.Coefficients, theirs("mrm "+method.String())
		agree("MRM", []float64{fit.Intercept, b[0].Value, b[1].Value, fit.R2, fit.F}, want[:5], 1e-9)
		agree("its p-values", []float64{b[0].P, b[1].P, fit.P}, want[5:], 0.028) // four standard errors at p = 0.5

		for k, controls := range [][]mat.Matrix{nil, {location, bray}} {
			got, err := Confidence(t.Context(), grass, forest, ConfidenceOptions{Method: method, Controls: controls, Resamples: 200_000})
			testkit.OK(t, err)
			want := theirs("limits " + method.String())[5*k:][:5]
			agree("r", []float64{got.R}, want[:1], 1e-9)
			limits := []float64{got.Low, got.High}
			t.Logf("limits %.4f; ecodist's %.4f, with deviations %.4f between runs", limits, want[1:3], want[3:5])
			for side, limit := range limits {
				testkit.Near(t, "a limit", limit, want[1+side], want[3+side])
			}
		}
	}
}
