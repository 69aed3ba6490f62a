package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/translate"
)

// measure is one figure of a direction.
type measure func(translate.Direction) float64

func n0(d translate.Direction) float64      { return 100 * d.N0.Mean }
func nr(d translate.Direction) float64      { return 100 * d.NR.Mean }
func mantelR(d translate.Direction) float64 { return d.Mantel.R }

func (t trial) mean(of measure) float64 {
	var sum float64
	for _, d := range t.table {
		sum += of(d)
	}
	return sum / float64(len(t.table))
}

// printJSON lists every ordered pair, in a sweep once for each alpha.
func printJSON(out io.Writer, trials []trial) error {
	type pair struct {
		Source  string   `json:"source"`
		Target  string   `json:"target"`
		Alpha   *float64 `json:"alpha,omitempty"`
		N0      float64  `json:"n0"`
		NR      float64  `json:"nr"`
		N0SD    float64  `json:"n0_sd"`
		NRSD    float64  `json:"nr_sd"`
		MantelR float64  `json:"mantel_r"`
		MantelP *float64 `json:"mantel_p"` // null without permutations
	}
	var pairs []pair
	for _, t := range trials {
		for _, d := range t.table {
			p := pair{d.Source, d.Target, t.alpha, n0(d), nr(d), 100 * d.N0.SD, 100 * d.NR.SD, d.Mantel.R, nil}
			if d.Mantel.Permutations > 0 {
				p.MantelP = &d.Mantel.P
			}
			pairs = append(pairs, p)
		}
	}
	return cli.JSON(out, map[string][]pair{"pairs": pairs})
}

func printTable(out io.Writer, trials []trial) error {
	first := trials[0].table[0]
	fmt.Fprintf(out,
		"%d splits of %d test documents. N_0: the translation is the nearest. N_R: it is not shown to be near.\n",
		len(first.Splits), len(first.Splits[0].Documents))
	if first.Threshold >= 1 {
		fmt.Fprintln(out, "So few test documents can show nothing, so N_R is 100%: it needs 35.")
	}
	fmt.Fprintln(out)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	if len(trials) == 1 {
		printPairs(table, trials[0])
	} else {
		printSweep(table, trials)
	}
	return table.Flush()
}

// printPairs lists the cells of the paper's Tables 3 and 4.
func printPairs(out io.Writer, t trial) {
	fmt.Fprintln(out, "pair\tN_0 %\tsd\tN_R %\tsd\tMantel r\tp\t")
	for _, d := range t.table {
		p := "-"
		if d.Mantel.Permutations > 0 {
			p = fmt.Sprintf("%.3g", d.Mantel.P)
		}
		fmt.Fprintf(out, "%s-%s\t%.2f\t%.2f\t%.2f\t%.2f\t%.4f\t%s\t\n",
			d.Source, d.Target, n0(d), 100*d.N0.SD, nr(d), 100*d.NR.SD, d.Mantel.R, p)
	}
	fmt.Fprintf(out, "mean\t%.2f\t\t%.2f\t\t%.4f\t\t\n", t.mean(n0), t.mean(nr), t.mean(mantelR))
}

// printSweep is the paper's Table 2. With over two languages it gives only the
// means of all pairs.
func printSweep(out io.Writer, trials []trial) {
	fmt.Fprint(out, "alpha\t")
	for _, d := range trials[0].shown() {
		fmt.Fprintf(out, "%s-%s N_R %%\tN_0 %%\t", d.Source, d.Target)
	}
	fmt.Fprintln(out, "mean N_R %\tN_0 %\tMantel r\t")
	for _, t := range trials {
		fmt.Fprintf(out, "%g\t", *t.alpha)
		for _, d := range t.shown() {
			fmt.Fprintf(out, "%.2f\t%.2f\t", nr(d), n0(d))
		}
		fmt.Fprintf(out, "%.2f\t%.2f\t%.4f\t\n", t.mean(nr), t.mean(n0), t.mean(mantelR))
	}
}

// shown returns the directions that a sweep shows one by one.
func (t trial) shown() []translate.Direction {
	if len(t.table) > 2 {
		return nil
	}
	return t.table
}
