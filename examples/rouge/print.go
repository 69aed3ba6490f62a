package main

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strconv"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/rouge"
)

const droppedNote = "\nWarning: %d characters outside ASCII were dropped. -mode unicode keeps them.\n"

func (r *report) print(out io.Writer, asJSON bool) error {
	if asJSON {
		return r.printJSON(out)
	}
	for _, g := range r.groups {
		fmt.Fprintln(out, g.group)
		g.printTables(out)
		fmt.Fprintln(out)
	}
	if r.groups != nil {
		fmt.Fprintln(out, "all groups together")
	}
	r.printTables(out)
	fmt.Fprintf(out, "\n%s\n", r.signature)
	if r.mean.Dropped > 0 {
		fmt.Fprintf(out, droppedNote, r.mean.Dropped)
	}
	return nil
}

func (r *summary) printTables(out io.Writer) {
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
}

func (r *report) printJSON(out io.Writer) error {
	result := r.object()
	result["signature"] = r.signature
	if r.noBreaks {
		result["no_breaks"] = true
	}
	var groups []map[string]any
	for _, g := range r.groups {
		group := g.object()
		group["group"], group["pairs"] = json.RawMessage(g.group), g.pairs
		groups = append(groups, group)
	}
	if groups != nil {
		result["groups"] = groups
	}
	return cli.JSON(out, result)
}

func (r *summary) object() map[string]any {
	result := map[string]any{}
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
	return result
}

// printEach prints a line for each pair. It builds the lines by hand, since
// encoding/json would take longer than the scoring.
func printEach(out io.Writer, metrics []rouge.Metric, all iter.Seq2[scored, error], asJSON bool) error {
	header, keys := "pair", make([]string, len(metrics))
	for i, m := range metrics {
		header += fmt.Sprintf("\t%v P\t%[1]v R\t%[1]v F", m)
		keys[i] = strconv.Quote(m.String())
	}
	// Output is held back, so that a fault in any but a huge file leaves none.
	const held = 4 << 20
	var lines []byte
	pair, dropped := 0, 0
	for scores, err := range all {
		if err != nil {
			return err
		}
		pair, dropped = pair+1, dropped+scores.Dropped
		switch {
		case asJSON:
			lines = appendJSON(lines, keys, scores)
		case pair == 1 && scores.group != "":
			lines = appendRow(fmt.Appendln(lines, header+"\tgroup"), pair, scores)
		case pair == 1:
			lines = appendRow(fmt.Appendln(lines, header), pair, scores)
		default:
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

// appendRow names a pair by its id, or else by its number.
func appendRow(line []byte, pair int, scores scored) []byte {
	if scores.id != "" {
		line = append(line, scores.id.String()...)
	} else {
		line = strconv.AppendInt(line, int64(pair), 10)
	}
	for _, s := range scores.Values {
		for _, v := range [...]float64{s.Precision, s.Recall, s.F} {
			line = strconv.AppendFloat(append(line, '\t'), v, 'f', 5, 64)
		}
	}
	if scores.group != "" {
		line = append(append(line, '\t'), scores.group.String()...)
	}
	return append(line, '\n')
}

func appendJSON(line []byte, keys []string, scores scored) []byte {
	line = append(line, '{')
	if scores.id != "" {
		line = append(append(append(line, `"id":`...), scores.id...), ',')
	}
	if scores.group != "" {
		line = append(append(append(line, `"group":`...), scores.group...), ',')
	}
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
