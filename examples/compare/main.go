// Compare ranks translation systems against a reference by chrF and BLEU.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/translate"
)

const usage = `
Usage: compare [flags] REFERENCE SYSTEM...

Ranks translation systems by chrF, best first, with BLEU beside it and a paired
bootstrap. The scores equal sacreBLEU's. Each file has a segment a line, and the
name - is standard input. With no file it compares a sample.`

func main() { cli.Main("compare", run) }

// settings holds the flags.
type settings struct {
	options    translate.CompareOptions
	references []string // beside the first
	json       bool
}

func (s *settings) flags() *flag.FlagSet {
	f, o := new(flag.FlagSet), &s.options
	f.Func("reference", "a `file` with another reference; may be repeated", func(path string) error {
		s.references = append(s.references, path)
		return nil
	})
	f.BoolVar(&o.ChrFPlusPlus, "chrf++", false, "add words and pairs of words to chrF")
	f.TextVar(&o.Tokenizer, "tokenize", translate.Tokenizer13a,
		"BLEU's `words`: 13a, zh for Chinese, or char for other scripts without spaces")
	f.StringVar(&o.Baseline, "baseline", "", "test the others against this `system` (default the best)")
	f.IntVar(&o.Resamples, "resamples", 1000, "the `number` of resamples; 0 gives the scores alone")
	f.Uint64Var(&o.Seed, "seed", 0, "the `seed` of the resamples")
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
	references, systems := sampleReferences, sampleSystems
	if len(files) > 0 {
		references, systems, err = read(ctx, append(files[:1:1], s.references...), files[1:])
		if err != nil {
			return err
		}
	}
	if _, ok := systems[s.options.Baseline]; !ok && s.options.Baseline != "" {
		return fmt.Errorf("-baseline is %s, which is not among the systems as they were named", s.options.Baseline)
	}
	s.options.NoBootstrap, s.options.Progress = s.options.Resamples == 0, cli.Progress("comparing")
	ranking, err := translate.Compare(ctx, references, systems, s.options)
	if err != nil {
		return err
	}
	r := report{Systems: ranking, Segments: len(references[0]), Signature: s.options.Signature(len(references))}
	r.warn(references[0], systems, s.options.Tokenizer)
	if s.json {
		return cli.JSON(out, r)
	}
	r.print(out, s.options)
	return nil
}

func (s *settings) check(files []string) error {
	switch o := &s.options; {
	case len(files) == 1, len(files) == 0 && len(s.references) > 0:
		return errors.New("want a reference and at least one system (see -h)")
	case o.Resamples < 0:
		return fmt.Errorf("-resamples is %d, want 0 or more", o.Resamples)
	case o.Resamples == 0 && (o.Baseline != "" || o.Seed != 0):
		return errors.New("-baseline and -seed have no effect with -resamples 0")
	}
	for i := 1; i < len(files); i++ {
		if slices.Contains(files[1:i], files[i]) {
			return fmt.Errorf("system %s is named twice", input.Name(files[i]))
		}
	}
	return nil
}

func read(ctx context.Context, references, names []string) ([][]string, map[string][]string, error) {
	files, err := input.Aligned(ctx, slices.Concat(references, names)...)
	if err != nil {
		return nil, nil, err
	}
	for i, path := range references {
		if !slices.ContainsFunc(files[i], func(line string) bool { return strings.TrimSpace(line) != "" }) {
			return nil, nil, fmt.Errorf("%s has no text", input.Name(path))
		}
	}
	systems := map[string][]string{}
	for i, name := range names {
		systems[name] = files[len(references)+i]
	}
	return files[:len(references)], systems, nil
}
