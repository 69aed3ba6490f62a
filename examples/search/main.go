// Search ranks the lines of a file by their likeness to a query.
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

Ranks the documents of CORPUS, one a line, by their likeness to the text QUERY.
With no arguments it searches a sample. Indexes count from 0.`

func main() { cli.Main("search", run) }

func run(ctx context.Context, args []string, out io.Writer) error {
	var (
		flags     flag.FlagSet
		opts      vsm.Options
		k         = flags.Int("k", 10, "the most matches to print")
		weighting = flags.String("weighting", "tfidf", "tfidf, bm25, or three SMART letters such as ltc")
		asJSON    = flags.Bool("json", false, "print JSON")
	)
	flags.StringVar(&opts.Language, "lang", "", "the `language` to stem and to drop the stop words of (default: none)")
	args, err := cli.Parse(&flags, args, usage, out)
	if err != nil {
		return err
	}
	if opts.Weighting, err = parseWeighting(*weighting); err != nil {
		return err
	}
	_, passages := sample.Passages()
	name, query := "the sample", "the price of fish"
	corpus, unread := slices.Values(passages["en"]), func() error { return nil }
	switch {
	case len(args) == 2:
		name, query = input.Name(args[0]), args[1]
		corpus, unread = input.Values(cli.Counted("reading", input.LineSeq(args[0])))
	case len(args) > 0:
		return errors.New("want a corpus file and a query in quotes (see -h)")
	case opts.Language == "":
		opts.Language = "en"
	}

	// The corpus is counted as it is read, so it need not fit in memory as text.
	counts, err := vsm.NewCounts(opts)
	if err != nil {
		return err
	}
	var excerpts []string
	if !*asJSON {
		corpus = noting(corpus, &excerpts)
	}
	if err := cmp.Or(counts.AddSeq(ctx, corpus), unread()); err != nil {
		return err
	}
	model, docs, err := counts.Fit(ctx)
	if err != nil {
		return cli.At(err, "%s", name)
	}
	queries, err := model.Transform(ctx, []string{query})
	if err != nil {
		return cli.At(err, "the query")
	}
	index := vsm.NewIndex(docs)
	matches, err := index.Search(ctx, queries, *k)
	if err != nil {
		return err
	}

	if *asJSON {
		return cli.JSON(out, map[string][]vsm.Match{"matches": matches[0]})
	}
	fmt.Fprintf(out, "Matches for %q among %d documents: %d\n", query, model.Documents(), len(matches[0]))
	if len(matches[0]) > 0 {
		fmt.Fprintf(out, "\n%7s  %6s  %-24s  %s\n", "index", "score", "terms", "text")
	}
	for _, m := range matches[0] {
		terms, err := index.Explain(queries, 0, m.Index, 3)
		if err != nil {
			return err
		}
		var shared []string
		for _, term := range terms {
			shared = append(shared, term.Text)
		}
		fmt.Fprintf(out, "%7d  %6.3f  %-24s  %s\n", m.Index, m.Score, cli.Excerpt(strings.Join(shared, " "), 24), excerpts[m.Index])
	}
	return nil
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

// noting passes lines on, and keeps the start of each for the table.
func noting(lines iter.Seq[string], excerpts *[]string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range lines {
			if *excerpts = append(*excerpts, cli.Excerpt(line, 60)); !yield(line) {
				return
			}
		}
	}
}
