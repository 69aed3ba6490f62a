// Mantel tests whether two matrices of distances or similarities are
// associated.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/examples/internal/table"
	"github.com/lexspace/lexspace/mantel"
)

const usage = `
Usage: mantel [flags] X Y

Tests whether the matrices in the files X and Y are associated. Without files it
compares the species of 16 made-up ponds with the distances between them.

A file holds a square matrix or one triangle, as R, pandas, QIIME, PHYLIP or a
spreadsheet writes it. The objects are matched by label if every matrix has
labels of its own, and otherwise by position.`

var (
	//go:embed species.csv
	species string
	//go:embed kilometres.csv
	kilometres string
)

func main() { cli.Main("mantel", run) }

func run(ctx context.Context, args []string, out io.Writer) error {
	var flags flag.FlagSet
	var opts mantel.Options
	var reading table.Options
	flags.TextVar(&opts.Method, "method", mantel.Pearson, "`correlation`: pearson, spearman or kendall")
	flags.TextVar(&opts.Alternative, "alternative", mantel.Greater, "`tail`: greater, less or two-sided")
	flags.IntVar(&opts.Permutations, "permutations", 999, "`number` of permutations; 0 gives r only")
	flags.IntVar(&opts.StopAfter, "stop-after", 0, "stop once this `number` of permutations are as extreme as the data")
	flags.Uint64Var(&opts.Seed, "seed", 0, "`seed` of the permutations")
	flags.BoolVar(&opts.SkipMissing, "skip-missing", false, "leave out pairs that are empty or NA")
	flags.TextVar(&reading.Decimal, "decimal", table.Either, "decimal `mark`: auto, point or comma")
	control := flags.String("control", "", "hold the matrix in this `file` constant: the partial test")
	strata := flags.String("strata", "", "permute only within the groups in this `file`, which names one a line, in the order of X")
	byClass := flags.Bool("correlogram", false, "also test X in each class of the distances Y")
	plotDir := flags.String("plot", "", "draw the null distribution and the correlogram as mantel.png in this `folder`")
	asJSON := flags.Bool("json", false, "print JSON")
	paths, err := cli.Parse(&flags, args, usage, out)
	if err != nil {
		return err
	}
	opts.NoPermutations, opts.KeepNull, reading.Missing = opts.Permutations == 0, *plotDir != "", opts.SkipMissing
	switch {
	case opts.Permutations < 0 || opts.StopAfter < 0:
		return errors.New("-permutations and -stop-after cannot be negative")
	case opts.NoPermutations && (*byClass || *plotDir != ""):
		return errors.New("-correlogram and -plot need permutations")
	}

	tables, err := read(ctx, paths, *control, reading)
	if err != nil {
		return err
	}
	if opts.Strata, err = readStrata(*strata, tables[0]); err != nil {
		return err
	}
	x, y := tables[0].Values, tables[1].Values
	r := report{tables: tables}
	if opts.Progress = cli.Progress("permuting"); *control == "" {
		r.result, err = mantel.Test(ctx, x, y, opts)
	} else {
		r.result, err = mantel.TestPartial(ctx, x, y, tables[2].Values, opts)
	}
	if err == nil && (*byClass || *plotDir != "") {
		r.classes, err = mantel.Correlogram(ctx, x, y, mantel.CorrelogramOptions{
			Method: opts.Method, Permutations: opts.Permutations, Strata: opts.Strata,
			SkipMissing: opts.SkipMissing, Seed: opts.Seed, Progress: cli.Progress("correlogram"),
		})
	}
	if err != nil {
		return fmt.Errorf("%w (%s)", err, r.names())
	}
	if *plotDir != "" {
		if err := r.draw(*plotDir); err != nil {
			return err
		}
	}
	if *asJSON {
		return cli.JSON(out, r.json())
	}
	r.print(out)
	return nil
}

// read returns X, Y and any control, with their objects in one order.
func read(ctx context.Context, paths []string, control string, opts table.Options) ([]*table.Table, error) {
	if len(paths) == 0 && control == "" {
		x, errX := table.Parse(ctx, "species.csv", strings.Split(species, "\n"), opts)
		y, errY := table.Parse(ctx, "kilometres.csv", strings.Split(kilometres, "\n"), opts)
		return []*table.Table{x, y}, errors.Join(errX, errY)
	}
	if len(paths) != 2 {
		return nil, fmt.Errorf("want two files, X and Y, and got %d (see -h)", len(paths))
	}
	if control != "" {
		paths = append(paths, control)
	}
	tables := make([]*table.Table, len(paths))
	for k, path := range paths {
		var err error
		if tables[k], err = table.Read(ctx, path, opts); err != nil {
			return nil, err
		}
	}
	return tables, table.Align(tables)
}

// readStrata numbers the groups that the lines of a file name.
func readStrata(path string, x *table.Table) ([]int, error) {
	if path == "" {
		return nil, nil
	}
	lines, err := input.Lines(path)
	if err != nil {
		return nil, err
	}
	if n, _ := x.Values.Dims(); len(lines) != n {
		return nil, fmt.Errorf("%s has %d lines and %s has %d objects", input.Name(path), len(lines), x.Name, n)
	}
	strata, numbers := make([]int, len(lines)), map[string]int{}
	for i, line := range lines {
		group := strings.TrimSpace(line)
		if group == "" {
			return nil, input.At(path, i+1, errors.New("the line names no group"))
		}
		if numbers[group] == 0 {
			numbers[group] = len(numbers) + 1
		}
		strata[i] = numbers[group]
	}
	return strata, nil
}
