package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/translate"
)

// checkRows streams, so the files need not fit in memory.
func (j job) checkRows(ctx context.Context, out io.Writer) error {
	space, err := j.reference(ctx)
	if err != nil {
		return err
	}
	rows, readErr := input.Values(j.rows())
	var waiting [][2]string // the rows that have been read and not yet judged
	pairs := func(yield func(source, target string) bool) {
		for row := range rows {
			waiting = append(waiting, [2]string(row))
			if !yield(row[0], row[1]) {
				return
			}
		}
	}
	opts := translate.CheckOptions{Space: space, SourceLanguage: j.from, TargetLanguage: j.to}
	w, n := j.newPairWriter(out), 0
	for verdict, err := range cli.Counted("checking", translate.CheckSeq(ctx, pairs, opts)) {
		if err := cmp.Or(readErr(), err); err != nil {
			return err
		}
		switch row := waiting[0]; {
		case j.json:
			err = cli.JSON(out, verdict)
		case j.writesPairs():
			w.write(row[0], row[1], verdict.Confidence)
		default:
			printVerdict(out, n, row, verdict)
		}
		if err != nil {
			return err
		}
		waiting, n = waiting[1:], n+1
	}
	if err := readErr(); err != nil {
		return err
	}
	if n == 0 {
		return fmt.Errorf("%s and %s have no rows", input.Name(j.files[0]), input.Name(j.files[1]))
	}
	w.finish()
	return nil
}

// rows yields those of the files, or those of the sample with some faults.
func (j job) rows() iter.Seq2[[]string, error] {
	if len(j.files) > 0 {
		return input.AlignedSeq(j.files...)
	}
	return func(yield func([]string, error) bool) {
		texts, err := j.sample()
		if err != nil {
			yield(nil, err)
			return
		}
		sources, targets := texts[0], texts[1]
		targets[1], targets[3], targets[5] = targets[20], sources[3], targets[5]+" "+targets[6]
		for i, source := range sources {
			if !yield([]string{source, targets[i]}, nil) {
				return
			}
		}
	}
}

// printVerdict pads its cells itself, since a tabwriter would hold back all the rows.
func printVerdict(out io.Writer, index int, row [2]string, v translate.Verdict) {
	const layout = "%-8v%-12v%-16v%-*v  %v\n"
	if index == 0 {
		fmt.Fprintf(out, layout, "index", "confidence", "fault", width, "source", "target")
	}
	confidence := fmt.Sprintf("%.2f", v.Confidence)
	fmt.Fprintf(out, layout, index, confidence, v.Fault, width, cli.Excerpt(row[0], width), cli.Excerpt(row[1], width))
}
