package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/mantel"
)

// report is all that one run found.
type report struct {
	matrices   []*mantel.Labeled // X, Y, and the controls or the space
	spatial    bool
	result     mantel.Result
	classes    []mantel.Class
	regression *mantel.Regression
	limits     *mantel.Interval
}

func (r report) objects() int {
	n, _ := r.matrices[0].Dims()
	return n
}

func (r report) matchedBy() string {
	if byLabel(r.matrices) {
		return "label"
	}
	return "position"
}

func (r report) name(k int) string { return cli.Excerpt(r.matrices[k].Name, 200) }

// names says which file is which matrix, in the words of the library's errors.
func (r report) names() string {
	var names []string
	for k := range r.matrices {
		role := fmt.Sprintf("controls[%d]", k-2)
		switch {
		case k == 2 && r.spatial:
			role = "space"
		case k < 2 || len(r.matrices) == 3:
			role = "xyz"[k : k+1]
		}
		names = append(names, role+" is "+r.name(k))
	}
	return strings.Join(names, ", ")
}

func (r report) print(out io.Writer) {
	title := "Mantel test"
	switch {
	case r.spatial:
		title = "Spatial Mantel test"
	case len(r.matrices) > 2:
		title = "Partial Mantel test"
	}
	fmt.Fprintf(out, "%s of %d objects, matched by %s: %s\n", title, r.objects(), r.matchedBy(), r.names())
	fmt.Fprintln(out, r.result)
	if res := r.result; res.ExactZ && res.Permutations == 0 {
		fmt.Fprintf(out, "z = %.4g, so p ≤ %.4g (%v)\n", res.Z, res.Bound, res.Alternative)
	}
	if r.limits != nil {
		fmt.Fprintln(out, r.limits)
	}
	if r.regression != nil {
		r.printRegression(out)
	}
	if r.classes != nil {
		r.printClasses(out)
	}
}

func (r report) printRegression(out io.Writer) {
	fit := r.regression
	p := func(p float64) string {
		if fit.Permutations == 0 {
			return "-"
		}
		return fmt.Sprintf("%.4g", p)
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(w, "\nR² = %.4f, F = %.4g, p = %s\n", fit.R2, fit.F, p(fit.P))
	fmt.Fprintf(w, "predictor\tcoefficient\tstandardized\tp\t\nintercept\t%.6g\t-\t-\t\n", fit.Intercept)
	for k, c := range fit.Coefficients {
		fmt.Fprintf(w, "%s\t%.6g\t%.4f\t%s\t\n", r.name(1+k), c.Value, c.Standardized, p(c.P))
	}
	_ = w.Flush() // The caller reports a failed write.
}

func (r report) printClasses(out io.Writer) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(w, "\nfrom\tto\tpairs\tr\tp\tcorrected\t\n")
	for _, c := range r.classes {
		fmt.Fprintf(w, "%.4g\t%.4g\t%d\t", c.Low, c.High, c.Pairs)
		if c.Tested {
			fmt.Fprintf(w, "%.4f\t%.4g\t%.4g\t\n", c.R, c.P, c.Corrected)
		} else {
			fmt.Fprint(w, "-\t-\t-\t\n")
		}
	}
	_ = w.Flush() // The caller reports a failed write.
}

// In the JSON, a figure that was not computed is null.
type (
	jsonReport struct {
		R            float64            `json:"r"`
		P            *float64           `json:"p"`
		Z            *float64           `json:"z"`
		ExactZ       bool               `json:"exact_z"`
		Bound        *float64           `json:"bound"`
		Method       mantel.Method      `json:"method"`
		Alternative  mantel.Alternative `json:"alternative"`
		Permutations int                `json:"permutations"`
		Exact        bool               `json:"exact"`
		Objects      int                `json:"objects"`
		MatchedBy    string             `json:"matched_by"`
		Asymmetric   bool               `json:"asymmetric"`
		Expected     *float64           `json:"expected,omitempty"`
		Limits       *mantel.Interval   `json:"limits,omitempty"`
		Regression   *jsonRegression    `json:"regression,omitempty"`
		Classes      []jsonClass        `json:"classes,omitempty"`
	}
	jsonRegression struct {
		Intercept    float64           `json:"intercept"`
		Coefficients []jsonCoefficient `json:"coefficients"`
		R2           float64           `json:"r2"`
		F            float64           `json:"f"`
		P            *float64          `json:"p"`
	}
	jsonCoefficient struct {
		Name         string   `json:"name"`
		Value        float64  `json:"value"`
		Standardized float64  `json:"standardized"`
		P            *float64 `json:"p"`
	}
	jsonClass struct {
		Low       float64  `json:"low"`
		High      float64  `json:"high"`
		Pairs     int      `json:"pairs"`
		R         *float64 `json:"r"`
		P         *float64 `json:"p"`
		Corrected *float64 `json:"corrected"`
	}
)

func when(known bool, v float64) *float64 {
	if known {
		return &v
	}
	return nil
}

func (r report) json() jsonReport {
	res, permuted := r.result, r.result.Permutations > 0
	j := jsonReport{
		R: res.R, P: when(permuted, res.P), Z: when(permuted || res.ExactZ, res.Z), ExactZ: res.ExactZ,
		Bound: when(res.ExactZ, res.Bound), Method: res.Method, Alternative: res.Alternative,
		Permutations: res.Permutations, Exact: res.Exact, Objects: r.objects(), MatchedBy: r.matchedBy(),
		Asymmetric: res.Asymmetric, Expected: when(res.Spatial, res.Expected), Limits: r.limits,
	}
	if fit := r.regression; fit != nil {
		j.Regression = &jsonRegression{Intercept: fit.Intercept, R2: fit.R2, F: fit.F, P: when(permuted, fit.P)}
		for k, c := range fit.Coefficients {
			term := jsonCoefficient{r.matrices[1+k].Name, c.Value, c.Standardized, when(permuted, c.P)}
			j.Regression.Coefficients = append(j.Regression.Coefficients, term)
		}
	}
	for _, c := range r.classes {
		j.Classes = append(j.Classes, jsonClass{
			c.Low, c.High, c.Pairs, when(c.Tested, c.R), when(c.Tested, c.P), when(c.Tested, c.Corrected),
		})
	}
	return j
}
