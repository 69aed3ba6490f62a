// Match finds the translations of documents in a collection in another
// language.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/examples/internal/sample"
	"github.com/lexspace/lexspace/translate"
)

const usage = `usage: match -reference DIR [-from en] [-to fr] [flags] QUERIES CANDIDATES

Finds each query's translation among the candidates; both files have a document
a line. DIR holds <language>.txt[.gz] files that are aligned by line. With no
files, it runs on a sample. Indexes count from 0.`

func main() { cli.Main("match", run) }

type match struct {
	Index      int     `json:"index"`
	Score      float64 `json:"score"`
	Confidence float64 `json:"confidence,omitempty"`
}

func run(ctx context.Context, args []string, out io.Writer) error {
	var flags flag.FlagSet
	opts := translate.Options{Progress: cli.Progress("fitting")}
	dir := flags.String("reference", "", "`folder` of aligned reference texts")
	from := flags.String("from", "en", "`language` of the queries")
	to := flags.String("to", "fr", "`language` of the candidates")
	k := flags.Int("k", 1, "matches for each query, without -align")
	oneToOne := flags.Bool("align", false, "pair one to one, and leave out documents that have no partner")
	asJSON := flags.Bool("json", false, "print a line of JSON for each query")
	flags.TextVar(&opts.Method, "method", opts.Method, "ridge or paper")
	files, err := cli.Parse(&flags, args, usage, out)
	if err != nil {
		return err
	}
	if *k < 1 {
		return fmt.Errorf("-k is %d, want 1 or more", *k)
	}
	if *k > 1 && *oneToOne {
		return errors.New("-align gives one match at most, so it excludes -k")
	}
	reference, queries, candidates, err := read(ctx, *dir, *from, *to, files)
	if err != nil {
		return err
	}

	space, err := translate.Fit(ctx, reference, opts)
	if err != nil {
		return err
	}
	x, err := space.Transform(ctx, queries, *from)
	if err != nil {
		return err
	}
	y, err := space.Transform(ctx, candidates, *to)
	if err != nil {
		return err
	}
	matches := slices.Repeat([][]match{{}}, len(queries)) // JSON needs [] for no match, not null.
	if *oneToOne {
		err = align(ctx, matches, x, y)
	} else {
		err = search(ctx, matches, x, y, *k)
	}
	if err != nil {
		return err
	}

	if !*asJSON {
		return printTable(out, matches, queries, candidates)
	}
	for _, m := range matches {
		if err := cli.JSON(out, map[string][]match{"matches": m}); err != nil {
			return err
		}
	}
	return nil
}

func search(ctx context.Context, matches [][]match, queries, candidates *translate.Vectors, k int) error {
	found, err := translate.NewIndex(candidates).Search(ctx, queries, k)
	for i, nearest := range found {
		for _, m := range nearest {
			matches[i] = append(matches[i], match{Index: m.Index, Score: m.Score})
		}
	}
	return err
}

func align(ctx context.Context, matches [][]match, queries, candidates *translate.Vectors) error {
	pairs, err := translate.Align(ctx, queries, candidates, translate.AlignOptions{Progress: cli.Progress("aligning")})
	for _, p := range pairs {
		matches[p.Source] = []match{{p.Target, p.Score, p.Confidence}}
	}
	return err
}

func read(ctx context.Context, dir, from, to string, files []string) (reference map[string][]string, queries, candidates []string, err error) {
	switch {
	case dir == "" && len(files) == 0:
		return readSample(from, to)
	case dir == "" || len(files) != 2:
		return nil, nil, nil, errors.New("want -reference DIR and two files, QUERIES and CANDIDATES (see -h)")
	}
	if queries, err = input.Lines(files[0]); err != nil {
		return nil, nil, nil, err
	}
	if candidates, err = input.Lines(files[1]); err != nil {
		return nil, nil, nil, err
	}
	if len(queries) == 0 {
		return nil, nil, nil, fmt.Errorf("%s has no queries", input.Name(files[0]))
	}
	if len(candidates) == 0 {
		return nil, nil, nil, fmt.Errorf("%s has no candidates", input.Name(files[1]))
	}
	_, reference, err = input.Corpus(ctx, dir, slices.Compact([]string{input.Code(from), input.Code(to)})...)
	return reference, queries, candidates, err
}

// readSample holds out the last passages, and reverses the candidates.
func readSample(from, to string) (reference map[string][]string, queries, candidates []string, err error) {
	const heldOut = 8
	languages, texts := sample.Passages()
	from, to = input.Code(from), input.Code(to)
	if texts[from] == nil || texts[to] == nil {
		return nil, nil, nil, fmt.Errorf("the sample has no %s-%s pair: its languages are %v", from, to, languages)
	}
	n := len(texts[from]) - heldOut
	candidates = slices.Clone(texts[to][n:])
	slices.Reverse(candidates)
	return map[string][]string{from: texts[from][:n], to: texts[to][:n]}, texts[from][n:], candidates, nil
}

func printTable(out io.Writer, matches [][]match, queries, candidates []string) error {
	const width = 40
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "index\tquery\tscore\tconfidence\tindex\tmatch")
	for i, found := range matches {
		query := fmt.Sprintf("%d\t%s", i, cli.Excerpt(queries[i], width))
		if len(found) == 0 {
			fmt.Fprintf(table, "%s\t-\t-\t-\tnone\n", query)
		}
		for _, m := range found {
			var confidence string
			if m.Confidence > 0 {
				confidence = fmt.Sprintf("%.2f", m.Confidence)
			}
			fmt.Fprintf(table, "%s\t%.3f\t%s\t%d\t%s\n", query, m.Score, cmp.Or(confidence, "-"), m.Index, cli.Excerpt(candidates[m.Index], width))
			query = "\t"
		}
	}
	return table.Flush()
}
