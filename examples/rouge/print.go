package main

import (
	"fmt"
	"io"
	"iter"
	"strconv"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/rouge"
)

const droppedNote = "\nWarning: %d characters outside ASCII were dropped. -mode unicode keeps them.\n"

// report is the result for a corpus.
type report struct {
	pairs       int
	mean        rouge.Scores
	estimates   []rouge.Estimate   // nil without -interval
	comparisons []rouge.Comparison // nil without -against
	signature   string
}

func (r *report) print(out io.Writer, asJSON bool) error {
	if asJSON {
		return r.printJSON(out)
	}
	fmt.Fprintf(out, "%-12s %9s %9s %9s\n", fmt.Sprintf("mean of %d", r.pairs), "precision", "recall", "F")
	for _, s := range r.mean.Values {
		fmt.Fprintf(out, "%-12v %9.5f %9.5f %9.5f\n", s.Metric, s.Precision, s.Recall, s.F)
	}
	fields := []string{"precision", "recall", "F"}
	if r.estimates != nil {
		fmt.Fprintf(out, "\n%-22s %9s %9s %9s\n", "bootstrap", "average", "low", "high")
	}
	for _, e := range r.estimates {
		for i, v := range []rouge.Interval{e.Precision, e.Recall, e.F} {
			fmt.Fprintf(out, "%-12v %-9s %9.5f %9.5f %9.5f\n", e.Metric, fields[i], v.Mean, v.Low, v.High)
		}
	}
	if r.comparisons != nil {
		fmt.Fprintf(out, "\n%-22s %9s %9s %9s %9s\n", "lead over the other", "mean", "low", "high", "p")
	}
	for _, c := range r.comparisons {
		for i, d := range []rouge.Difference{c.Precision, c.Recall, c.F} {
			fmt.Fprintf(out, "%-12v %-9s %+9.5f %+9.5f %+9.5f %9.3g\n", c.Metric, fields[i], d.Mean, d.Low, d.High, d.P)
		}
	}
	if fmt.Fprintf(out, "\n%s\n", r.signature); r.mean.Dropped > 0 {
		fmt.Fprintf(out, droppedNote, r.mean.Dropped)
	}
	return nil
}

func (r *report) printJSON(out io.Writer) error {
	result := map[string]any{"signature": r.signature}
	if r.mean.Dropped > 0 {
		result["dropped"] = r.mean.Dropped
	}
	for i, s := range r.mean.Values {
		fields := map[string]any{"precision": s.Precision, "recall": s.Recall, "f": s.F}
		if r.estimates != nil {
			fields["interval"] = r.estimates[i]
		}
		if r.comparisons != nil {
			fields["difference"] = r.comparisons[i]
		}
		result[s.Metric.String()] = fields
	}
	return cli.JSON(out, result)
}

// printEach prints a line for each pair. It builds the lines by hand, since
// encoding/json would take longer than the scoring.
func printEach(out io.Writer, metrics []rouge.Metric, all iter.Seq2[rouge.Scores, error], asJSON bool) error {
	header, keys := "pair", make([]string, len(metrics))
	for i, m := range metrics {
		header += fmt.Sprintf("\t%v P\t%[1]v R\t%[1]v F", m)
		keys[i] = strconv.Quote(m.String())
	}
	// Output is held back, so that a fault in any but a huge file leaves none.
	const held = 4 << 20
	var lines []byte
	if !asJSON {
		lines = fmt.Appendln(lines, header)
	}
	pair, dropped := 0, 0
	for scores, err := range all {
		if err != nil {
			return err
		}
		if pair, dropped = pair+1, dropped+scores.Dropped; asJSON {
			lines = appendJSON(lines, keys, scores)
		} else {
			lines = appendRow(lines, pair, scores)
		}
		if len(lines) >= held {
			if _, err := out.Write(lines); err != nil {
				return err
			}
			lines = lines[:0]
		}
	}
	if dropped > 0 && !asJSON {
		lines = fmt.Appendf(lines, droppedNote, dropped)
	}
	_, err := out.Write(lines)
	return err
}

func appendRow(line []byte, pair int, scores rouge.Scores) []byte {
	line = strconv.AppendInt(line, int64(pair), 10)
	for _, s := range scores.Values {
		for _, v := range [...]float64{s.Precision, s.Recall, s.F} {
			line = strconv.AppendFloat(append(line, '\t'), v, 'f', 5, 64)
		}
	}
	return append(line, '\n')
}

func appendJSON(line []byte, keys []string, scores rouge.Scores) []byte {
	line = append(line, '{')
	for i, s := range scores.Values {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(line, keys[i]...)
		line = strconv.AppendFloat(append(line, `:{"precision":`...), s.Precision, 'g', -1, 64)
		line = strconv.AppendFloat(append(line, `,"recall":`...), s.Recall, 'g', -1, 64)
		line = strconv.AppendFloat(append(line, `,"f":`...), s.F, 'g', -1, 64)
		line = append(line, '}')
	}
	if scores.Dropped > 0 {
		line = strconv.AppendInt(append(line, `,"dropped":`...), int64(scores.Dropped), 10)
	}
	return append(line, "}\n"...)
}
