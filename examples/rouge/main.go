// Rouge scores candidate texts against references, and prints the means.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/rouge"
)

const usage = `
Usage: rouge [flags] CANDIDATES REFERENCES...
       rouge [flags] -jsonl FILE

Scores each line of CANDIDATES against the same line of each file of REFERENCES,
or each {"candidate": "...", "references": ["..."]} in FILE. The name - is
standard input. With no file it scores a sample.`

func main() { cli.Main("rouge", run) }

// settings holds the flags.
type settings struct {
	options                     rouge.Options
	bootstrap                   rouge.BootstrapOptions
	metrics, stopFile           string
	separator, against          string
	each, interval, jsonl, json bool
}

func (s *settings) flags() *flag.FlagSet {
	f, o := new(flag.FlagSet), &s.options
	f.TextVar(&o.Mode, "mode", rouge.Unicode, "whose `rules` apply: unicode, rouge-score or perl")
	f.StringVar(&s.metrics, "metrics", "rouge1,rouge2,rougeL", "a `list`, which may also have rouge3, rougeLsum, rougeW, rougeS4, rougeSU* and the like")
	f.BoolVar(&o.Stem, "stem", false, "compare the stems of words")
	f.StringVar(&o.Language, "lang", "", "the `language` to stem (default English)")
	f.BoolVar(&o.NoExceptions, "no-exceptions", false, "in perl mode, stem without the table of irregular forms")
	f.StringVar(&s.stopFile, "stop", "", "drop the words listed in this `file`")
	f.IntVar(&o.Words, "words", 0, "cut every text after `n` words")
	f.IntVar(&o.Bytes, "bytes", 0, "cut every text after `n` bytes")
	f.TextVar(&o.Combine, "combine", rouge.ByMode, "the `rule` for several references: best-f, best-recall or pooled")
	f.Float64Var(&o.PrecisionWeight, "alpha", 0.5, "the `weight` of precision in F")
	f.StringVar(&s.separator, "separator", "", "the `mark` between sentences within a line, such as <n>, for rougeLsum and perl mode")
	f.BoolVar(&s.each, "each", false, "print the scores of each pair, in place of the means")
	f.BoolVar(&s.interval, "interval", false, "add bootstrap intervals; in perl mode, the script's own with its averages")
	f.StringVar(&s.against, "against", "", "test the difference from another system, whose candidates or pairs are in this `file`")
	f.IntVar(&s.bootstrap.Resamples, "resamples", 1000, "the `number` of resamples for -interval and -against")
	f.Float64Var(&s.bootstrap.Confidence, "confidence", 0.95, "the `level` of the intervals")
	f.Uint64Var(&s.bootstrap.Seed, "seed", 0, "the `seed` of the resamples")
	f.BoolVar(&s.jsonl, "jsonl", false, "read pairs from one file of JSON lines")
	f.BoolVar(&s.json, "json", false, "print JSON")
	return f
}

func run(ctx context.Context, args []string, out io.Writer) error {
	var s settings
	files, err := cli.Parse(s.flags(), args, usage, out)
	if err != nil {
		return err
	}
	if err := s.check(files); err != nil {
		return err
	}
	scorer, err := s.scorer()
	if err != nil {
		return err
	}
	scores := s.score(ctx, scorer, files)
	if s.each {
		return printEach(out, scorer.Metrics(), scores, s.json)
	}

	// Only resampling needs the scores kept: the mean takes constant memory.
	var r report
	var kept []rouge.Scores
	r.mean, err = scorer.MeanSeq(func(yield func(rouge.Scores, error) bool) {
		for one, err := range scores {
			if r.pairs++; s.interval || s.against != "" {
				kept = append(kept, one)
			}
			if !yield(one, err) {
				return
			}
		}
	})
	if err != nil {
		return err
	}
	if r.signature = scorer.Signature(); kept != nil {
		r.signature += "|" + s.bootstrap.Signature()
	}
	if s.interval {
		s.bootstrap.Progress = cli.Progress("resampling")
		if r.estimates, err = scorer.Bootstrap(ctx, kept, s.bootstrap); err != nil {
			return err
		}
	}
	if s.against != "" {
		if r.comparisons, err = s.compare(ctx, scorer, kept, files); err != nil {
			return err
		}
	}
	return r.print(out, s.json)
}

func (s *settings) check(files []string) error {
	switch {
	case s.jsonl && len(files) != 1:
		return errors.New("-jsonl wants one file, or - for standard input")
	case !s.jsonl && len(files) == 1:
		return errors.New("want a file of references after the candidates, or -jsonl (see -h)")
	case s.each && (s.interval || s.against != ""):
		return errors.New("-interval and -against are about the means, and do not go with -each")
	case s.against != "" && len(files) == 0:
		return errors.New("-against wants the files of the first system too (see -h)")
	case s.options.PrecisionWeight == 0:
		return errors.New("-alpha is 0, want more: F would be the recall")
	case s.bootstrap.Resamples == 0 || s.bootstrap.Confidence == 0:
		return errors.New("-resamples and -confidence must be more than 0")
	}
	return nil
}

func (s *settings) scorer() (*rouge.Scorer, error) {
	for _, name := range cli.List(s.metrics) {
		var m rouge.Metric
		if err := m.UnmarshalText([]byte(name)); err != nil {
			return nil, err
		}
		s.options.Metrics = append(s.options.Metrics, m)
	}
	if s.stopFile != "" {
		list, err := input.Text(s.stopFile)
		if err != nil {
			return nil, err
		}
		s.options.StopWords = strings.Fields(list)
	}
	return rouge.New(s.options)
}

// score streams the scores of the pairs in the files.
func (s *settings) score(ctx context.Context, scorer *rouge.Scorer, files []string) iter.Seq2[rouge.Scores, error] {
	return cli.Counted("scoring", func(yield func(rouge.Scores, error) bool) {
		var unreadable error
		for scores, err := range scorer.ScoreSeq(ctx, s.pairs(files, &unreadable)) {
			if !yield(scores, err) || err != nil {
				return
			}
		}
		if unreadable != nil {
			yield(rouge.Scores{}, unreadable)
		}
	})
}

// compare tests the first system's scores against those of the other.
func (s *settings) compare(ctx context.Context, scorer *rouge.Scorer, first []rouge.Scores, files []string) ([]rouge.Comparison, error) {
	var second []rouge.Scores
	for scores, err := range s.score(ctx, scorer, append([]string{s.against}, files[1:]...)) {
		if err != nil {
			return nil, err
		}
		second = append(second, scores)
	}
	if len(first) != len(second) {
		return nil, fmt.Errorf("%s has %d pairs but %s has %d", input.Name(files[0]), len(first), input.Name(s.against), len(second))
	}
	s.bootstrap.Progress = cli.Progress("testing")
	return scorer.Compare(ctx, first, second, s.bootstrap)
}
