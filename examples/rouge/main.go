// Rouge scores candidate texts against references, and prints the means.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/rouge"
)

const usage = `
Usage: rouge [flags] CANDIDATES REFERENCES...
       rouge [flags] -jsonl FILE
       rouge [flags] -csv FILE

Scores each line of CANDIDATES against the same line of each file of REFERENCES,
or each {"candidate": "...", "references": ["..."]} in FILE, or each row of a
table with those columns. Flags give the fields other names:

    rouge -candidate output -references gold -group model results.csv

The name - is standard input. With no file it scores a sample.`

const noBreaksNote = "rouge: warning: no text has a sentence break, so each was taken for one sentence. " +
	"Use -split prose or -separator.\n"

func main() { cli.Main("rouge", run) }

// warnings is for what must not disturb the output.
var warnings io.Writer = os.Stderr

// settings holds the flags, and the scorer that they describe.
type settings struct {
	options                          rouge.Options
	bootstrap                        rouge.BootstrapOptions
	fields                           fields
	metrics, stopFile                string
	separator, against               string
	each, interval, jsonl, csv, json bool

	scorer *rouge.Scorer
}

func (s *settings) flags() *flag.FlagSet {
	f, o := new(flag.FlagSet), &s.options
	f.TextVar(&o.Mode, "mode", rouge.Unicode, "whose `rules` apply: unicode, rouge-score or perl")
	f.StringVar(&s.metrics, "metrics", "rouge1,rouge2,rougeL",
		"a `list`, which may also have rouge3, rougeLsum, rougeW, rougeS4, rougeSU* and the like")
	f.BoolVar(&o.Stem, "stem", false, "compare the stems of words")
	f.StringVar(&o.Language, "lang", "", "the `language`, for its stems, letters and abbreviations (default English)")
	f.BoolVar(&o.NoExceptions, "no-exceptions", false, "in perl mode, stem without the table of irregular forms")
	f.StringVar(&s.stopFile, "stop", "", "drop the words listed in this `file`")
	f.IntVar(&o.Words, "words", 0, "cut every text after `n` words")
	f.IntVar(&o.Bytes, "bytes", 0, "cut every text after `n` bytes")
	f.TextVar(&o.Combine, "combine", rouge.ByMode, "the `rule` for several references: best-f, best-recall or pooled")
	f.Float64Var(&o.PrecisionWeight, "alpha", 0.5, "the `weight` of precision in F")
	f.TextVar(&o.Split, "split", rouge.SplitByMode,
		"`where` sentences end, for rougeLsum and perl mode: prose (at stops, as unicode mode does) or lines")
	f.StringVar(&s.separator, "separator", "", "a `mark` that ends a sentence within a line, such as <n>")

	f.BoolVar(&s.jsonl, "jsonl", false, "read one file of JSON lines, as for a name that ends in .jsonl")
	f.BoolVar(&s.csv, "csv", false, "read one table with a header, as for a name that ends in .csv or .tsv")
	f.StringVar(&s.fields.candidate, "candidate", "", "the `field` of the candidate (default candidate)")
	f.StringVar(&s.fields.references, "references", "", "a list of the `fields` of references (default references)")
	f.StringVar(&s.fields.id, "id", "", "the `field` that -each prints with a pair (default id, if there is one)")
	f.StringVar(&s.fields.group, "group", "", "give the means for each value of this `field`, such as the system")

	f.BoolVar(&s.each, "each", false, "print the scores of each pair, in place of the means")
	f.BoolVar(&s.interval, "interval", false,
		"add bootstrap intervals; in perl mode, the script's own with its averages")
	f.StringVar(&s.against, "against", "",
		"test the difference from another system, whose candidates or pairs are in this `file`")
	f.IntVar(&s.bootstrap.Resamples, "resamples", 1000, "the `number` of resamples for -interval and -against")
	f.Float64Var(&s.bootstrap.Confidence, "confidence", 0.95, "the `level` of the intervals")
	f.Uint64Var(&s.bootstrap.Seed, "seed", 0, "the `seed` of the resamples")
	f.BoolVar(&s.json, "json", false, "print JSON")
	return f
}

func run(ctx context.Context, args []string, out io.Writer) error {
	var s settings
	files, err := cli.Parse(s.flags(), args, usage, out)
	if err != nil {
		return err
	}
	if len(files) == 1 && !s.jsonl && !s.csv {
		extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(files[0]), ".gz"))
		s.jsonl, s.csv = extension == ".jsonl" || extension == ".ndjson", extension == ".csv" || extension == ".tsv"
	}
	if err := s.check(files); err != nil {
		return err
	}
	if err := s.makeScorer(); err != nil {
		return err
	}
	if !s.csv && !s.resamples() && s.fields.group == "" {
		collectLessOften()
	}
	var seen survey
	results := s.score(ctx, files, &seen)
	if s.each {
		if err := printEach(out, s.scorer.Metrics(), results, s.json); err != nil {
			return err
		}
		s.warnOfNoBreaks(seen)
		return nil
	}
	r, err := s.report(ctx, results, files)
	if err != nil {
		return err
	}
	r.noBreaks = s.warnOfNoBreaks(seen)
	return r.print(out, s.json)
}

// collectLessOften suits a stream, which keeps next to nothing. Each collection
// holds up the other cores, and at the usual pace that costs a seventh of the time.
func collectLessOften() {
	if runtime.GOMAXPROCS(0) > 1 && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}

func (s *settings) resamples() bool { return s.interval || s.against != "" }

func (s *settings) check(files []string) error {
	records, b := s.jsonl || s.csv, s.bootstrap
	switch {
	case s.jsonl && s.csv:
		return errors.New("want -jsonl or -csv, not both")
	case s.jsonl && len(files) != 1:
		return errors.New("-jsonl wants one file, or - for standard input")
	case s.csv && len(files) != 1:
		return errors.New("-csv wants one file, or - for standard input")
	case !records && len(files) == 1:
		return errors.New("want a file of references after the candidates, or -jsonl or -csv (see -h)")
	case !records && s.fields != fields{}:
		return errors.New("-candidate, -references, -id and -group name fields, and want -jsonl or -csv")
	case s.each && s.resamples():
		return errors.New("-interval and -against are about the means, and do not go with -each")
	case s.against != "" && len(files) == 0:
		return errors.New("-against wants the files of the first system too (see -h)")
	case s.against != "" && s.fields.group != "":
		return errors.New("-against tests whole files, and does not go with -group")
	case s.options.PrecisionWeight == 0:
		return errors.New("-alpha is 0, want more: F would be the recall")
	case b.Resamples == 0 || b.Confidence == 0:
		return errors.New("-resamples and -confidence must be more than 0")
	case !s.resamples() && b.Signature() != rouge.BootstrapOptions{}.Signature():
		return errors.New("-resamples, -confidence and -seed have no effect without -interval or -against")
	}
	return nil
}

func (s *settings) makeScorer() (err error) {
	for _, name := range cli.List(s.metrics) {
		var m rouge.Metric
		if err := m.UnmarshalText([]byte(name)); err != nil {
			return err
		}
		s.options.Metrics = append(s.options.Metrics, m)
	}
	if s.stopFile != "" {
		list, err := input.Text(s.stopFile)
		if err != nil {
			return err
		}
		s.options.StopWords = strings.Fields(list)
	}
	s.scorer, err = rouge.New(s.options)
	if err == nil && s.options.Split != rouge.SplitByMode && s.scorer.Split() == rouge.SplitByMode {
		return errors.New("-split has no effect, as no metric goes by sentences: add rougeLsum to -metrics")
	}
	return err
}

// warnOfNoBreaks reports whether sentences were to be lines, and no text had two.
func (s *settings) warnOfNoBreaks(seen survey) bool {
	noBreaks := s.scorer.Split() == rouge.SplitLines && !seen.hasBreak
	if noBreaks {
		fmt.Fprint(warnings, noBreaksNote)
	}
	return noBreaks
}
