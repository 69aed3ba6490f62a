package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/translate"
)

// report is what -json prints.
type report struct {
	Systems   []translate.System `json:"systems"`
	Segments  int                `json:"segments"`
	Signature string             `json:"signature"`
	Warnings  []string           `json:"warnings,omitempty"`
}

func (r report) print(out io.Writer, opts translate.CompareOptions) {
	baseline, chrF := cmp.Or(opts.Baseline, r.Systems[0].Name), "chrF"
	if opts.ChrFPlusPlus {
		chrF = "chrF++"
	}
	tested := !opts.NoBootstrap && len(r.Systems) > 1
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, metric := range []string{chrF, "BLEU"} {
		fmt.Fprintf(table, "%s\t", metric)
		if !opts.NoBootstrap {
			fmt.Fprint(table, "95% interval\t")
		}
		if tested {
			fmt.Fprint(table, "lead\tp\t")
		}
	}
	fmt.Fprintln(table, "  system")
	for _, s := range r.Systems {
		cells := func(score float64, b translate.Bootstrap) {
			fmt.Fprintf(table, "%.2f\t", score)
			if !opts.NoBootstrap {
				fmt.Fprintf(table, "%.2f–%.2f\t", b.Low, b.High)
			}
			if tested && s.Name == baseline {
				fmt.Fprint(table, "\t\t")
			} else if tested {
				fmt.Fprintf(table, "%+.2f\t%.3f\t", b.Difference, max(b.P, 0.001)) // never rounded to 0
			}
		}
		cells(s.ChrF, s.ChrFBootstrap)
		cells(s.BLEU, s.BLEUBootstrap)
		fmt.Fprintf(table, "  %s\n", cli.Excerpt(s.Name, math.MaxInt))
	}
	_ = table.Flush() // See cli.Program.

	fmt.Fprintf(out, "\nSegments: %d.", r.Segments)
	if tested {
		fmt.Fprintf(out, " Leads are over %s; one with p above 0.05 may be chance.", cli.Excerpt(baseline, math.MaxInt))
	}
	fmt.Fprintf(out, "\n%s\n", strings.ReplaceAll(r.Signature, " ", "\n"))
	for _, warning := range r.Warnings {
		fmt.Fprintf(out, "\nWarning: %s.\n", cli.Excerpt(warning, math.MaxInt))
	}
}
