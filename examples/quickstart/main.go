// Quickstart runs both papers' methods on a small sample.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/sample"
	"github.com/lexspace/lexspace/mantel"
	"github.com/lexspace/lexspace/rouge"
	"github.com/lexspace/lexspace/summarize"
	"github.com/lexspace/lexspace/translate"
	"github.com/lexspace/lexspace/vsm"
)

const usage = `usage: quickstart [-json]

Tests how well a vector space survives translation (Besançon and Rajman), and
summarises an article (Luo, Zhuang, He and Shi), on a built-in sample.`

func main() { cli.Main("quickstart", run) }

type report struct {
	MantelR   float64      `json:"mantel_r"`
	MantelP   float64      `json:"mantel_p"`
	Nearest   []invariance `json:"nearest"`
	Summaries []summary    `json:"summaries"`
}

type invariance struct {
	Method string  `json:"method"`
	N0     float64 `json:"n0"`
}

type summary struct {
	Method string  `json:"method"`
	Text   string  `json:"text"`
	Rouge1 float64 `json:"rouge1"`
}

func run(ctx context.Context, args []string, out io.Writer) error {
	var flags flag.FlagSet
	asJSON := flags.Bool("json", false, "print JSON")
	args, err := cli.Parse(&flags, args, usage, out)
	if err != nil {
		return err
	}
	if len(args) > 0 {
		return errors.New("want no arguments (see -h)")
	}
	var r report
	_, passages := sample.Passages()
	if err := r.compareLanguages(ctx, passages["en"], passages["fr"]); err != nil {
		return err
	}
	if err := r.summarize(ctx); err != nil {
		return err
	}
	if *asJSON {
		return cli.JSON(out, r)
	}

	fmt.Fprintf(out, "%d passages, in English and in French\n\n", len(passages["en"]))
	fmt.Fprintf(out, "  Their cosines correlate across the languages: Mantel r = %.2f, p = %.3f.\n", r.MantelR, r.MantelP)
	fmt.Fprintf(out, "  How often a passage's translation is the nearest of %d, with no dictionary:\n", testDocuments)
	for _, n := range r.Nearest {
		fmt.Fprintf(out, "    %-6s %5.1f%%\n", n.Method, n.N0)
	}
	fmt.Fprintf(out, "\nAn article of %d words, in %d or fewer\n", summarize.CountWords(sample.Article), summaryWords)
	for _, s := range r.Summaries {
		fmt.Fprintf(out, "\n  %s (ROUGE-1 against a model-written summary: %.2f)\n    %s\n", s.Method, s.Rouge1, strings.ReplaceAll(s.Text, "\n", "\n    "))
	}
	return nil
}

const testDocuments, summaryWords = 12, 80

// compareLanguages is the first paper, and the library's own method beside it.
func (r *report) compareLanguages(ctx context.Context, english, french []string) error {
	plainEnglish, hybridEnglish, err := represent(ctx, english, "en")
	if err != nil {
		return err
	}
	plainFrench, hybridFrench, err := represent(ctx, french, "fr")
	if err != nil {
		return err
	}
	shape, err := mantel.TestCosine(ctx, plainEnglish, plainFrench, mantel.Options{})
	if err != nil {
		return err
	}
	opts := translate.TestOptions{Documents: testDocuments}
	plain, err := translate.Test(ctx, plainEnglish, plainFrench, opts)
	if err != nil {
		return err
	}
	hybrid, err := translate.Test(ctx, hybridEnglish, hybridFrench, opts)
	if err != nil {
		return err
	}
	ridge, err := translate.TestRidge(ctx, map[string][]string{"en": english, "fr": french}, opts)
	if err != nil {
		return err
	}
	r.MantelR, r.MantelP = shape.R, shape.P
	r.Nearest = []invariance{{"tf-idf", 100 * plain.N0.Mean}, {"DSIR", 100 * hybrid.N0.Mean}, {"ridge", 100 * ridge[0].N0.Mean}}
	return nil
}

// represent returns texts in the vector space model and in the hybrid DSIR one.
func represent(ctx context.Context, texts []string, language string) (plain, hybrid *vsm.Matrix, err error) {
	model, plain, err := vsm.Fit(ctx, texts, vsm.Options{Language: language})
	if err != nil {
		return nil, nil, err
	}
	profiles, err := dsir.Fit(ctx, model, texts, dsir.Options{})
	if err != nil {
		return nil, nil, err
	}
	hybrid, err = profiles.Transform(ctx, texts, 0.6)
	return plain, hybrid, err
}

// summarize is the second paper, and the library's own method beside it.
func (r *report) summarize(ctx context.Context) error {
	scorer, err := rouge.New(rouge.Options{Stem: true})
	if err != nil {
		return err
	}
	for _, method := range []summarize.Method{summarize.ERBS, summarize.Coverage} {
		s, err := summarize.Text(ctx, sample.Article, summarize.Options{Words: summaryWords, Scorer: method})
		if err != nil {
			return err
		}
		r.Summaries = append(r.Summaries, summary{method.String(), s.String(), scorer.Score(s.String(), reference).Values[0].F})
	}
	return nil
}

const reference = `Coral reefs depend on algae that corals expel when the sea is too warm. Such bleaching now
returns too often for reefs to recover. Clean water, grazing fish and restoration buy time, but only lower
emissions can stop the ocean from warming.`
