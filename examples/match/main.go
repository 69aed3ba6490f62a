// Match finds the translations of documents in a collection in another
// language, aligns the sentences of a document with those of its translation, or
// checks a file that claims to be aligned.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/examples/internal/sample"
	"github.com/lexspace/lexspace/translate"
	"github.com/lexspace/lexspace/vsm"
)

const usage = `usage: match [-reference DIR] [-from en] [-to fr] [flags] QUERIES CANDIDATES
       match -sentences [-split] [flags] SOURCE TARGET
       match -check [flags] SOURCE TARGET

Finds each query's translation among the candidates; both files have a document
a line. With -sentences, it lines up a document and its translation, a sentence a
line. With -check, it tells whether each line of TARGET translates that of SOURCE.

DIR holds <language>.txt[.gz] files that are aligned by line. Without it, all is
learnt from the two files. With no files, it runs on a sample. Indexes count from 0.`

func main() { cli.Main("match", run) }

// job is what the command line asks for.
type job struct {
	files          []string // two, or none for the sample
	dir, from, to  string
	method         translate.Method
	k              int
	oneToOne       bool
	sentences      bool
	split, check   bool
	json, tmx, tsv bool
	least          float64
}

func run(ctx context.Context, args []string, out io.Writer) (err error) {
	var flags flag.FlagSet
	var j job
	flags.StringVar(&j.dir, "reference", "", "`folder` of aligned reference texts")
	flags.StringVar(&j.from, "from", "en", "`language` of the queries or the source")
	flags.StringVar(&j.to, "to", "fr", "`language` of the candidates or the target")
	flags.IntVar(&j.k, "k", 1, "matches for each query, without -align")
	flags.BoolVar(&j.oneToOne, "align", false, "pair one to one, and leave out documents that have no partner")
	flags.TextVar(&j.method, "method", j.method, "ridge or paper")
	flags.BoolVar(&j.sentences, "sentences", false, "align the sentences of one document and its translation")
	flags.BoolVar(&j.split, "split", false, "with -sentences: the files are running text, to be cut into sentences")
	flags.BoolVar(&j.check, "check", false, "judge each row of two files that are aligned by line")
	flags.BoolVar(&j.json, "json", false, "print a line of JSON for each query, bead or row")
	flags.BoolVar(&j.tmx, "tmx", false, "print the pairs as a translation memory in TMX; implies -align")
	flags.BoolVar(&j.tsv, "tsv", false, "print each pair and its confidence, separated by tabs; implies -align")
	flags.Float64Var(&j.least, "min", 0, "with -tmx or -tsv: leave out pairs of less `confidence`")
	if j.files, err = cli.Parse(&flags, args, usage, out); err != nil {
		return err
	}
	given := map[string]bool{}
	flags.Visit(func(f *flag.Flag) { given[f.Name] = f.Value.String() != "false" })
	if err := cmp.Or(checkExclusions(given), j.checkValues(given)); err != nil {
		return err
	}
	switch {
	case j.sentences && j.split:
		// A language that is not given is better recognised than assumed.
		return j.alignText(ctx, out, given["from"], given["to"])
	case j.sentences:
		return j.alignSentences(ctx, out)
	case j.check:
		return j.checkRows(ctx, out)
	}
	return j.matchDocuments(ctx, out)
}

func checkExclusions(given map[string]bool) error {
	for _, rule := range [][]string{
		{"sentences", "check", "align", "k", "method"},
		{"check", "align", "k", "method"},
		{"tmx", "tsv", "json", "k"},
		{"tsv", "json", "k"},
	} {
		for _, other := range rule[1:] {
			if given[rule[0]] && given[other] {
				return fmt.Errorf("-%s excludes -%s", rule[0], other)
			}
		}
	}
	return nil
}

func (j job) checkValues(given map[string]bool) error {
	switch {
	case len(j.files) != 2 && (len(j.files) > 0 || j.dir != ""):
		return fmt.Errorf("want two files, and there are %d (see -h)", len(j.files))
	case j.k < 1:
		return fmt.Errorf("-k is %d, want 1 or more", j.k)
	case j.k > 1 && j.oneToOne:
		return errors.New("-align gives one match at most, so it excludes -k")
	case j.split && !j.sentences:
		return errors.New("-split needs -sentences")
	case given["min"] && !j.writesPairs():
		return errors.New("-min needs -tmx or -tsv")
	case !(j.least >= 0 && j.least <= 1):
		return fmt.Errorf("-min is %v, want 0 to 1", j.least)
	case j.tmx && j.dir == "" && len(j.files) > 0 && (!given["from"] || !given["to"]):
		return errors.New("a translation memory names its languages, so -tmx needs -from and -to")
	}
	return cmp.Or(checkLanguage("-from", j.from), checkLanguage("-to", j.to))
}

func checkLanguage(flag, name string) error {
	if strings.TrimSpace(name) == "" {
		return fmt.Errorf("%s is empty, want a language", flag)
	}
	_, err := vsm.LanguageCode(name)
	return cli.At(err, "%s", flag)
}

// lines returns those of both files, or the sample.
func (j job) lines(what [2]string) (texts [2][]string, err error) {
	if len(j.files) == 0 {
		return j.sample()
	}
	for k, path := range j.files {
		if texts[k], err = input.Lines(path); err != nil {
			return texts, err
		}
		if len(texts[k]) == 0 {
			return texts, fmt.Errorf("%s has no %s", input.Name(path), what[k])
		}
	}
	return texts, nil
}

// sample returns passages that are aligned.
func (j job) sample() ([2][]string, error) {
	languages, texts := sample.Passages()
	from, to := input.Code(j.from), input.Code(j.to)
	if texts[from] == nil || texts[to] == nil {
		return [2][]string{}, fmt.Errorf("the sample has no %s-%s pair: its languages are %v", from, to, languages)
	}
	return [2][]string{slices.Clone(texts[from]), slices.Clone(texts[to])}, nil
}

// reference returns the space of the reference folder, or nil if there is none.
func (j job) reference(ctx context.Context) (*translate.Space, error) {
	if j.dir == "" {
		return nil, nil
	}
	_, texts, err := input.Corpus(ctx, j.dir, j.from, j.to)
	if err != nil && input.Code(j.from) == input.Code(j.to) {
		_, texts, err = input.Corpus(ctx, j.dir, j.from) // One file serves both sides.
	}
	if err != nil {
		return nil, err
	}
	opts := j.fitOptions()
	if j.sentences || j.check {
		opts.Dimensions = 1 // These use only the lexicon.
	}
	return translate.Fit(ctx, texts, opts)
}

func (j job) fitOptions() translate.Options {
	return translate.Options{Method: j.method, Progress: cli.Progress("fitting")}
}
