package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/translate"
)

// width is that of a text in a table.
const width = 40

type match struct {
	Index      int     `json:"index"`
	Score      float64 `json:"score"`
	Confidence float64 `json:"confidence,omitempty"`
}

func (j job) matchDocuments(ctx context.Context, out io.Writer) error {
	texts, err := j.lines([2]string{"queries", "candidates"})
	if err != nil {
		return err
	}
	space, queries, candidates, err := j.space(ctx, texts[0], texts[1])
	if err != nil {
		return err
	}
	x, err := space.Transform(ctx, queries, j.from)
	if err != nil {
		return err
	}
	y, err := space.Transform(ctx, candidates, j.to)
	if err != nil {
		return err
	}
	matches := slices.Repeat([][]match{{}}, len(queries)) // JSON needs [] for no match, not null.
	if j.oneToOne || j.writesPairs() {
		err = align(ctx, matches, x, y)
	} else {
		err = search(ctx, matches, x, y, j.k)
	}
	if err != nil {
		return err
	}

	switch {
	case j.writesPairs():
		w := j.newPairWriter(out)
		for i, found := range matches {
			for _, m := range found {
				w.write(queries[i], candidates[m.Index], m.Confidence)
			}
		}
		w.finish()
	case j.json:
		for _, m := range matches {
			if err := cli.JSON(out, map[string][]match{"matches": m}); err != nil {
				return err
			}
		}
	default:
		return printMatches(out, matches, queries, candidates)
	}
	return nil
}

// space returns the one to match in, and the texts to match. Of the sample, those
// are the last passages, with the candidates reversed.
func (j job) space(ctx context.Context, x, y []string) (space *translate.Space, left, right []string, err error) {
	const heldOut = 8
	switch {
	case len(j.files) == 0:
		n := len(x) - heldOut
		slices.Reverse(y[n:])
		reference := map[string][]string{input.Code(j.from): x[:n], input.Code(j.to): y[:n]}
		space, err = translate.Fit(ctx, reference, j.fitOptions())
		return space, x[n:], y[n:], err
	case j.dir != "":
		space, err = j.reference(ctx)
		return space, x, y, err
	case j.from == j.to:
		return nil, nil, nil, fmt.Errorf("-from and -to are both %s: name the languages of both files", j.from)
	}
	space, err = translate.FitUnaligned(ctx, map[string][]string{j.from: x, j.to: y}, j.fitOptions())
	if errors.Is(err, translate.ErrTooFewPairs) {
		err = cli.At(err, "%s and %s", input.Name(j.files[0]), input.Name(j.files[1]))
		err = fmt.Errorf("%w; give more text, or -reference DIR", err)
	}
	return space, x, y, err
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

func printMatches(out io.Writer, matches [][]match, queries, candidates []string) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "index\tquery\tscore\tconfidence\tindex\tmatch")
	for i, found := range matches {
		query := fmt.Sprintf("%d\t%s", i, cli.Excerpt(queries[i], width))
		if len(found) == 0 {
			fmt.Fprintf(table, "%s\t-\t-\t-\tnone\n", query)
		}
		for _, m := range found {
			confidence := "-"
			if m.Confidence > 0 {
				confidence = fmt.Sprintf("%.2f", m.Confidence)
			}
			text := cli.Excerpt(candidates[m.Index], width)
			fmt.Fprintf(table, "%s\t%.3f\t%s\t%d\t%s\n", query, m.Score, confidence, m.Index, text)
			query = "\t"
		}
	}
	return table.Flush()
}
