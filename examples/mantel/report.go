package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/table"
	"github.com/lexspace/lexspace/mantel"
)

// report is all that one run found.
type report struct {
	tables  []*table.Table
	result  mantel.Result
	classes []mantel.Class
}

func (r report) objects() int {
	n, _ := r.tables[0].Values.Dims()
	return n
}

func (r report) matchedBy() string {
	if table.ByLabel(r.tables) {
		return "label"
	}
	return "position"
}

// names says which file is which matrix.
func (r report) names() string {
	var names []string
	for k, t := range r.tables {
		names = append(names, fmt.Sprintf("%c is %s", "xyz"[k], cli.Excerpt(t.Name, 200)))
	}
	return strings.Join(names, ", ")
}

func (r report) print(out io.Writer) {
	title := "Mantel test"
	if len(r.tables) > 2 {
		title = "Partial Mantel test"
	}
	fmt.Fprintf(out, "%s of %d objects, matched by %s: %s\n%v\n", title, r.objects(), r.matchedBy(), r.names(), r.result)
	if r.classes == nil {
		return
	}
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
		Method       mantel.Method      `json:"method"`
		Alternative  mantel.Alternative `json:"alternative"`
		Permutations int                `json:"permutations"`
		Exact        bool               `json:"exact"`
		Objects      int                `json:"objects"`
		MatchedBy    string             `json:"matched_by"`
		Asymmetric   bool               `json:"asymmetric"`
		Classes      []jsonClass        `json:"classes,omitempty"`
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

func (r report) json() jsonReport {
	when := func(known bool, v float64) *float64 {
		if known {
			return &v
		}
		return nil
	}
	res, permuted := r.result, r.result.Permutations > 0
	j := jsonReport{res.R, when(permuted, res.P), when(permuted, res.Z), res.Method, res.Alternative, res.Permutations, res.Exact, r.objects(),
		r.matchedBy(), res.Asymmetric, nil}
	for _, c := range r.classes {
		j.Classes = append(j.Classes, jsonClass{c.Low, c.High, c.Pairs, when(c.Tested, c.R), when(c.Tested, c.P), when(c.Tested, c.Corrected)})
	}
	return j
}
