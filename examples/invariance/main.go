// Invariance runs the experiment of Besançon and Rajman on an aligned corpus:
// does a document keep its place among the others when all are translated?
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"strconv"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/translate"
	"github.com/lexspace/lexspace/vsm"
)

const usage = `usage: invariance [flags] [FOLDER]

Runs the nearest translation test and the Mantel test on every ordered pair of
languages. FOLDER holds <language>.txt[.gz] files that are aligned by line. With
none, it runs on a sample.`

func main() { cli.Main("invariance", run) }

type method int

const (
	paper method = iota
	hybrid
	ridge
)

var methodNames = []string{"paper", "dsir", "ridge"}

func (m method) MarshalText() ([]byte, error)     { return []byte(methodNames[m]), nil }
func (m *method) UnmarshalText(name []byte) error { return cli.Choose(m, name, methodNames) }

// trial is the outcome for one representation. Alpha is nil unless it is DSIR.
type trial struct {
	alpha *float64
	table []translate.Direction
}

func run(ctx context.Context, args []string, out io.Writer) error {
	var flags flag.FlagSet
	var chosen method
	var opts translate.TestOptions
	var dsirOpts dsir.Options
	flags.TextVar(&chosen, "method", chosen, "paper, dsir or ridge")
	alphaList := flags.String("alpha", "1,0.9,0.8,0.7,0.6,0.5,0.4,0",
		"dsir's hybridisation coefficient, or a `list` to sweep; with -json and no -plot, the default is 0.6")
	flags.TextVar(&dsirOpts.Scaling, "scaling", dsirOpts.Scaling, "dsir's profiles: centered, stochastic or raw")
	flags.IntVar(&opts.Documents, "test", 0, "test documents (default 500, or half of a small corpus)")
	flags.IntVar(&opts.Reference, "reference", 0, "reference documents (default all the rest)")
	flags.IntVar(&opts.Splits, "splits", 30, "random splits into test and reference documents")
	flags.IntVar(&opts.Permutations, "permutations", 999,
		"permutations of the Mantel test; 0, as in a sweep, gives r alone")
	flags.Uint64Var(&opts.Seed, "seed", 0, "seed of the splits and permutations")
	languages := flags.String("languages", "", "`list` of languages, such as en,fr (default all)")
	plotDir := flags.String("plot", "", "`folder` to draw heat maps in, and the curves of a sweep")
	asJSON := flags.Bool("json", false, "print JSON")
	folders, err := cli.Parse(&flags, args, usage, out)
	if err != nil {
		return err
	}
	given := map[string]bool{}
	flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
	if chosen != hybrid && (given["alpha"] || given["scaling"]) {
		return errors.New("-alpha and -scaling need -method dsir")
	}
	if opts.Splits < 1 {
		return fmt.Errorf("-splits is %d, want 1 or more", opts.Splits)
	}
	if !given["alpha"] && *asJSON && *plotDir == "" {
		*alphaList = "0.6" // Scripts expect each pair once.
	}
	alphas, err := parseAlphas(*alphaList)
	if err != nil {
		return err
	}
	if chosen == hybrid && len(alphas) > 1 && !given["permutations"] {
		opts.Permutations = 0
	}
	opts.NoPermutations = opts.Permutations == 0
	texts, err := read(ctx, folders, cli.List(*languages))
	if err != nil {
		return err
	}

	trials := make([]trial, 1)
	switch opts.Progress = cli.Progress("testing"); chosen {
	case paper:
		trials[0].table, err = testPaper(ctx, texts, opts)
	case hybrid:
		trials, err = testDSIR(ctx, texts, alphas, dsirOpts, opts)
	case ridge:
		trials[0].table, err = translate.TestRidge(ctx, texts, opts)
	}
	if err != nil {
		return err
	}
	if *plotDir != "" {
		if err := draw(*plotDir, trials); err != nil {
			return err
		}
	}
	if *asJSON {
		return printJSON(out, trials)
	}
	return printTable(out, trials)
}

// fit represents the texts of one language as the paper does.
func fit(ctx context.Context, language string, texts []string) (*vsm.Model, *vsm.Matrix, error) {
	code, _ := vsm.LanguageCode(language) // With no stemmer, the words stay as they are.
	model, docs, err := vsm.Fit(ctx, texts, vsm.Paper(code))
	return model, docs, cli.At(err, "language %s", language)
}

func testPaper(ctx context.Context, texts corpus, opts translate.TestOptions) (_ []translate.Direction, err error) {
	docs := map[string]*vsm.Matrix{}
	for _, language := range texts.languages() {
		if _, docs[language], err = fit(ctx, language, texts[language]); err != nil {
			return nil, err
		}
	}
	return translate.TestAll(ctx, docs, opts)
}

func testDSIR(ctx context.Context, texts corpus, alphas []float64, dsirOpts dsir.Options,
	opts translate.TestOptions) ([]trial, error) {
	profiles := map[string]*dsir.Profiles{}
	for _, language := range texts.languages() {
		model, _, err := fit(ctx, language, texts[language])
		if err != nil {
			return nil, err
		}
		if profiles[language], err = dsir.Fit(ctx, model, texts[language], dsirOpts); err != nil {
			return nil, cli.At(err, "language %s", language)
		}
	}
	var trials []trial
	report := opts.Progress
	for i, alpha := range alphas {
		docs := map[string]*vsm.Matrix{}
		var err error
		for _, language := range texts.languages() {
			if docs[language], err = profiles[language].Transform(ctx, texts[language], alpha); err != nil {
				return nil, err
			}
		}
		if report != nil {
			opts.Progress = func(done, total int) { report(i*total+done, len(alphas)*total) }
		}
		table, err := translate.TestAll(ctx, docs, opts)
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial{&alpha, table})
	}
	return trials, nil
}

func parseAlphas(list string) ([]float64, error) {
	var alphas []float64
	for _, field := range cli.List(list) {
		alpha, err := strconv.ParseFloat(field, 64)
		if err != nil || !(alpha >= 0 && alpha <= 1) {
			return nil, fmt.Errorf("-alpha has %q, want numbers from 0 to 1, such as 0.6", field)
		}
		alphas = append(alphas, alpha)
	}
	if alphas == nil {
		return nil, errors.New("-alpha is empty")
	}
	return alphas, nil
}
