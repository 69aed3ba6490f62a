package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/vsm"
)

const termsShown = 3

func printMatches(ctx context.Context, out io.Writer, c config, e engine, docs *corpus) error {
	const queriesAtOnce = 4096
	progress := cli.Progress("searching")
	for first := 0; first < len(c.queries); first += queriesAtOnce {
		queries := c.queries[first:min(first+queriesAtOnce, len(c.queries))]
		matches := make([][]vsm.Match, len(queries))
		err := cli.Each(ctx, len(queries), func(i int) (err error) {
			matches[i], err = e.search(ctx, queries[i], c.k)
			return cli.At(err, "%s", c.queryName(first+i))
		})
		for i := 0; i < len(queries) && err == nil; i++ {
			if c.asJSON {
				err = cli.JSON(out, map[string][]vsm.Match{"matches": matches[i]})
				continue
			}
			if first+i > 0 {
				fmt.Fprintln(out)
			}
			err = printTable(ctx, out, e, queries[i], matches[i], docs.excerpts)
		}
		if err != nil {
			return err
		}
		if progress != nil {
			progress(first+len(queries), len(c.queries))
		}
	}
	return nil
}

func printTable(ctx context.Context, out io.Writer, e engine, query string, matches []vsm.Match, texts []string) error {
	fmt.Fprintf(out, "Matches for %q among %d documents: %d\n", query, len(texts), len(matches))
	if len(matches) > 0 {
		fmt.Fprintf(out, "\n%7s  %6s  %-24s  %s\n", "index", "score", "terms", "text")
	}
	for _, m := range matches {
		terms, err := e.explain(ctx, query, m)
		if err != nil {
			return err
		}
		var shared []string
		for _, term := range terms[:min(termsShown, len(terms))] {
			shared = append(shared, term.Text)
		}
		fmt.Fprintf(out, "%7d  %6.3f  %-24s  %s\n",
			m.Index, m.Score, cli.Excerpt(strings.Join(shared, " "), 24), texts[m.Index])
	}
	return nil
}

func printPairs(ctx context.Context, out io.Writer, c config, docs *corpus) error {
	x, err := fit(ctx, c.opts, docs)
	if err := docs.failure(err); err != nil {
		return err
	}
	pairs, err := x.Pairs(ctx, c.threshold)
	if err != nil {
		return err
	}
	if c.asJSON {
		for i := 0; i < len(pairs) && err == nil; i++ {
			err = cli.JSON(out, pairs[i])
		}
		return err
	}
	texts := docs.excerpts
	fmt.Fprintf(out, "Pairs with a cosine of %v or more among %d documents: %d\n", c.threshold, len(texts), len(pairs))
	if len(pairs) > 0 {
		fmt.Fprintf(out, "\n%7s  %7s  %6s  %-40s  %s\n", "a", "b", "cosine", "text a", "text b")
	}
	for _, p := range pairs {
		fmt.Fprintf(out, "%7d  %7d  %6.3f  %-40s  %s\n",
			p.A, p.B, p.Score, cli.Excerpt(texts[p.A], 40), cli.Excerpt(texts[p.B], 40))
	}
	return nil
}
