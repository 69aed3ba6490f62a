// Mantel tests whether two matrices of distances or similarities are
// associated.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/mantel"
)

const usage = `
Usage: mantel [flags] X Y

Tests whether the matrices in the files X and Y are associated. Without files it
compares the species of 16 made-up ponds with the distances between them.

A file holds a square matrix, one triangle or a pair a line, as R, pandas, QIIME,
PHYLIP, Mash, PLINK or a spreadsheet writes it. With -distance it is a table with
a row for each object. The objects are matched by label if every file has labels
of its own, and otherwise by position.

The flags that take a list have a value for each file, in the order X, Y, the
controls, the space. One value alone is for both X and Y.

If both X and Y vary smoothly in space, permutations find associations that are
not there, even with geography as a control. Use -space:

  mantel -distance bray,scaled-euclidean,great-circle -space sites.csv species.csv soil.csv`

func main() { cli.Main("mantel", run) }

// settings is what the flags ask for.
type settings struct {
	files
	opts                             mantel.Options
	strata, plotDir                  string
	byClass, regress, limits, asJSON bool
}

func parse(args []string, out io.Writer) (*settings, error) {
	var flags flag.FlagSet
	s := new(settings)
	s.define(&flags)
	flags.TextVar(&s.opts.Method, "method", mantel.Pearson, "`correlation`: pearson, spearman or kendall")
	flags.TextVar(&s.opts.Alternative, "alternative", mantel.Greater, "`tail`: greater, less or two-sided")
	flags.IntVar(&s.opts.Permutations, "permutations", 999,
		"`number` of permutations; 0 gives r, and z and a bound on p where they are exact")
	flags.IntVar(&s.opts.StopAfter, "stop-after", 0,
		"stop once this `number` of permutations are as extreme as the data")
	flags.Uint64Var(&s.opts.Seed, "seed", 0, "`seed` of the permutations")
	flags.StringVar(&s.strata, "strata", "",
		"permute only within the groups in this `file`, which names one a line, in the order of X")
	flags.BoolVar(&s.byClass, "correlogram", false, "also test X in each class of the distances Y")
	flags.BoolVar(&s.regress, "regress", false, "also regress X on Y and the controls (MRM)")
	flags.BoolVar(&s.limits, "limits", false, "also give 95% confidence limits for r")
	flags.StringVar(&s.plotDir, "plot", "",
		"draw the null distribution and the correlogram as mantel.png in this `folder`")
	flags.BoolVar(&s.asJSON, "json", false, "print JSON")
	var err error
	s.paths, err = cli.Parse(&flags, args, usage, out)
	if err != nil {
		return nil, err
	}
	s.opts.NoPermutations, s.opts.KeepNull, s.opts.SkipMissing = s.opts.Permutations == 0, s.plotDir != "", s.missing
	return s, s.check()
}

// check refuses flags that would have no effect, or give an invalid result.
func (s *settings) check() error {
	switch o := s.opts; {
	case o.Permutations < 0 || o.StopAfter < 0:
		return errors.New("-permutations and -stop-after cannot be negative")
	case o.NoPermutations && (s.byClass || s.plotDir != "" || s.space != "" || s.strata != "" || o.StopAfter > 0):
		return errors.New("-correlogram, -plot, -space, -strata and -stop-after need permutations")
	case o.NoPermutations && o.Seed != 0 && !s.limits:
		return errors.New("-seed has no effect without permutations or -limits")
	case s.space != "" && (len(s.controls) > 0 || s.strata != "" || s.byClass || s.regress || s.limits):
		return errors.New("-space cannot be combined with -control, -strata, -correlogram, -regress or -limits, " +
			"which take the objects to be independent")
	case o.Method == mantel.Kendall && (s.regress || s.limits):
		return errors.New("-regress and -limits need -method pearson or spearman")
	}
	return nil
}

func run(ctx context.Context, args []string, out io.Writer) error {
	s, err := parse(args, out)
	if err != nil {
		return err
	}
	matrices, err := s.read(ctx)
	if err != nil {
		return err
	}
	r := report{spatial: s.space != ""}
	r.matrices, err = s.match(matrices)
	if err != nil {
		return err
	}
	s.opts.Strata, err = readStrata(s.strata, matrices[0], r.matrices[0])
	if err != nil {
		return err
	}
	if err := s.analyze(ctx, &r); err != nil {
		return fmt.Errorf("%w (%s)", err, r.names())
	}
	if s.plotDir != "" {
		if err := r.draw(s.plotDir); err != nil {
			return err
		}
	}
	if s.asJSON {
		return cli.JSON(out, r.json())
	}
	r.print(out)
	return nil
}

// analyze fills in the report.
func (s *settings) analyze(ctx context.Context, r *report) (err error) {
	var all []mat.Matrix
	for _, m := range r.matrices {
		all = append(all, m.Matrix)
	}
	x, y, controls, o := all[0], all[1], all[2:], s.opts
	o.Progress = cli.Progress("permuting")
	if r.spatial {
		r.result, err = mantel.TestSpatial(ctx, x, y, all[2], o)
		return err
	}
	if len(controls) == 1 {
		r.result, err = mantel.TestPartial(ctx, x, y, controls[0], o)
	} else {
		r.result, err = mantel.TestControlled(ctx, x, y, controls, o)
	}
	if err == nil && (s.byClass || s.plotDir != "") {
		r.classes, err = mantel.Correlogram(ctx, x, y, mantel.CorrelogramOptions{
			Controls: controls, Method: o.Method, Permutations: o.Permutations, Strata: o.Strata,
			SkipMissing: o.SkipMissing, Seed: o.Seed, Progress: cli.Progress("correlogram"),
		})
	}
	if err == nil && s.regress {
		r.regression = new(mantel.Regression)
		*r.regression, err = mantel.Regress(ctx, x, all[1:], mantel.RegressOptions{
			Method: o.Method, Permutations: o.Permutations, NoPermutations: o.NoPermutations, Strata: o.Strata,
			Seed: o.Seed, Progress: cli.Progress("regression"),
		})
	}
	if err == nil && s.limits {
		r.limits = new(mantel.Interval)
		*r.limits, err = mantel.Confidence(ctx, x, y, mantel.ConfidenceOptions{
			Controls: controls, Method: o.Method, SkipMissing: o.SkipMissing, Seed: o.Seed,
		})
	}
	return err
}
