// Search ranks the lines of a file by their likeness to a query, or finds the
// lines that are alike.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/examples/internal/sample"
	"github.com/lexspace/lexspace/vsm"
)

const usage = `usage: search [flags] [CORPUS QUERY]
       search [flags] -queries FILE CORPUS
       search [flags] -pairs COSINE [CORPUS]

Ranks the documents of CORPUS, one a line, for the text QUERY or for each line of
FILE. A query without accents finds the words that have them. With -pairs it lists
every two documents that are alike. With no CORPUS it uses a sample. Indexes count
from 0.`

func main() { cli.Main("search", run) }

type config struct {
	opts           vsm.Options
	k              int
	expand, asJSON bool
	queries        []string
	queryName      func(i int) string // for errors
	pairs          bool
	threshold      float64
}

func run(ctx context.Context, args []string, out io.Writer) error {
	c, docs, err := parse(args, out)
	if err != nil {
		return err
	}
	if !c.asJSON {
		docs.noteExcerpts()
	}
	if c.pairs {
		return printPairs(ctx, out, c, docs)
	}
	build := newIndex
	switch {
	case c.expand:
		build = newExpandedIndex
	case c.opts.Weighting.TF == vsm.TFBM25:
		build = newCollection
	}
	c.opts.FoldAccents = true
	e, err := build(ctx, c.opts, docs)
	if err := docs.failure(err); err != nil {
		return err
	}
	return printMatches(ctx, out, c, e, docs)
}

func parse(args []string, out io.Writer) (c config, docs *corpus, err error) {
	var flags flag.FlagSet
	flags.IntVar(&c.k, "k", 10, "the most matches to print")
	weighting := flags.String("weighting", "bm25", "bm25, tfidf (as -pairs has), or three SMART letters such as ltc")
	flags.BoolVar(&c.asJSON, "json", false, "print JSON: a line for each query or pair")
	flags.StringVar(&c.opts.Language, "lang", "", "the `language` to stem and to drop the stop words of (default: none)")
	queries := flags.String("queries", "", "search for each line of this `file`")
	flags.BoolVar(&c.expand, "expand", false, "search documents expanded with their neighbours' terms (DSIR)")
	flags.Float64Var(&c.threshold, "pairs", 0, "list the pairs of documents with at least this `cosine`")
	if args, err = cli.Parse(&flags, args, usage, out); err != nil {
		return c, nil, err
	}
	given := map[string]bool{}
	flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
	c.pairs = given["pairs"]
	if c.pairs && !given["weighting"] {
		*weighting = "tfidf"
	}
	if c.opts.Weighting, err = parseWeighting(*weighting); err != nil {
		return c, nil, err
	}
	if _, err := vsm.LanguageCode(c.opts.Language); err != nil {
		return c, nil, err
	}
	oneQuery := !c.pairs && !given["queries"]
	switch {
	case c.k < 1:
		err = fmt.Errorf("-k is %d, want 1 or more", c.k)
	case c.pairs && !(c.threshold > 0 && c.threshold <= 1):
		err = fmt.Errorf("-pairs is %v, want a cosine above 0 and at most 1", c.threshold)
	case c.pairs && (given["k"] || given["queries"] || c.expand):
		err = errors.New("-pairs takes no -k, -queries or -expand")
	case c.expand && c.opts.Weighting.TF != vsm.TFBM25:
		err = errors.New("-expand takes only the weighting bm25")
	case oneQuery && len(args) != 0 && len(args) != 2:
		err = errors.New("want a corpus file and a query in quotes (see -h)")
	case !oneQuery && len(args) > 1:
		err = errors.New("want one corpus file and no query (see -h)")
	case given["queries"]:
		err = c.readQueries(*queries, args)
	default:
		c.queries, c.queryName = []string{"the price of fish"}, func(int) string { return "the query" }
		copy(c.queries, args[min(1, len(args)):])
	}
	if len(args) > 0 {
		lines, unread := input.Values(cli.Counted("reading", input.LineSeq(args[0])))
		return c, &corpus{name: input.Name(args[0]), lines: lines, unread: unread}, err
	}
	if c.opts.Language == "" {
		c.opts.Language = "en"
	}
	_, passages := sample.Passages()
	docs = &corpus{name: "the sample", lines: slices.Values(passages["en"]), unread: func() error { return nil }}
	return c, docs, err
}

func (c *config) readQueries(path string, args []string) (err error) {
	if path == "-" && slices.Contains(args, "-") {
		return errors.New("the queries and the corpus cannot both be standard input")
	}
	c.queryName = func(i int) string { return fmt.Sprintf("%s:%d", input.Name(path), i+1) }
	c.queries, err = input.Lines(path)
	if err == nil && len(c.queries) == 0 {
		return fmt.Errorf("%s: no queries", input.Name(path))
	}
	return err
}

func parseWeighting(name string) (vsm.Weighting, error) {
	switch strings.ToLower(name) {
	case "tfidf":
		return vsm.Weighting{}, nil
	case "bm25":
		return vsm.BM25(1.2, 0.75), nil
	}
	return vsm.SMART(name)
}

// corpus is the documents as a stream, so that they need not fit in memory as text.
type corpus struct {
	name     string
	lines    iter.Seq[string]
	unread   func() error
	excerpts []string
}

// failure returns why the lines ended early, or else the error of indexing them.
func (c *corpus) failure(err error) error { return cmp.Or(c.unread(), cli.At(err, "%s", c.name)) }

// noteExcerpts keeps the start of each line as it passes, for the tables.
func (c *corpus) noteExcerpts() {
	lines := c.lines
	c.lines = func(yield func(string) bool) {
		for line := range lines {
			c.excerpts = append(c.excerpts, cli.Excerpt(line, 60))
			if !yield(line) {
				return
			}
		}
	}
}
