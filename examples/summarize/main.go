// Summarize prints the most telling sentences of a text.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/examples/internal/sample"
	"github.com/lexspace/lexspace/summarize"
)

const usage = `usage: summarize [flags] [FILE...]

Prints a summary of FILE, of standard input, or of a sample if there is neither.
It may be plain text, Markdown, HTML, mail, a transcript, subtitles or the text
of a PDF.
Several files give one summary. With -jsonl each line of the input is a
{"text": ...}, perhaps with a "query" that replaces -query, and gets its own.
With no budget a summary has three sentences.
Offsets count bytes of the text as UTF-8, after any byte order mark.`

func main() { cli.Main("summarize", run) }

func run(ctx context.Context, args []string, out io.Writer) error {
	var (
		flags  flag.FlagSet
		opts   summarize.Options
		method summarize.Method
		model  = flags.String("model", "", "score with the model in `file`, as evaluate -save writes it")
		lines  = flags.Bool("jsonl", false, `read a {"text": ...} a line`)
		asJSON = flags.Bool("json", false, "print a line of JSON for each summary")
	)
	const methods = "coverage, erbs, lead, random, luhn, lsa, hits, lexrank or textrank"
	flags.TextVar(&method, "method", method, "the `name` of a method: "+methods)
	flags.StringVar(&opts.Language, "lang", "", "the `language` of the text (default: detected; und turns that off)")
	const formats = "auto, plain (also for Markdown), html, mail, transcript, subtitles, pdf or speech"
	flags.TextVar(&opts.Format, "format", opts.Format, "the `format` of the text: "+formats)
	flags.IntVar(&opts.Sentences, "sentences", 0, "the most sentences to take")
	flags.IntVar(&opts.Words, "words", 0, "the most words to take")
	flags.Float64Var(&opts.Ratio, "ratio", 0, "the greatest `share` of the sentences to take")
	flags.IntVar(&opts.MaxCost, "bytes", 0, "the most bytes to take, as they are printed")
	flags.BoolVar(&opts.Truncate, "truncate", false, "cut the last sentence to use all of -words or -bytes")
	flags.StringVar(&opts.Query, "query", "", "take the sentences most relevant to this `question`")
	flags.Uint64Var(&opts.Seed, "seed", 0, "the seed of the random method")
	paths, err := cli.Parse(&flags, args, usage, out)
	if err != nil {
		return err
	}
	switch {
	case opts.Truncate && opts.Words == 0 && opts.MaxCost == 0:
		return errors.New("-truncate has no effect without -words or -bytes")
	case opts.Seed != 0 && method != summarize.Random:
		return errors.New("-seed has no effect without -method random")
	}
	opts.Scorer, err = scorer(method, *model)
	if err != nil {
		return err
	}
	if len(paths) == 0 && cli.Piped() {
		paths = []string{"-"}
	}
	show := printText
	if *asJSON {
		show = printJSON
	}
	if *lines {
		if len(paths) != 1 {
			return errors.New("-jsonl wants one file, or standard input (see -h)")
		}
		return eachLine(ctx, paths[0], opts, func(s summarize.Summary) error {
			err := show(out, s)
			if buffer, ok := out.(*bufio.Writer); ok && err == nil && paths[0] == "-" {
				return buffer.Flush() // Whoever writes the next line may be waiting for this answer.
			}
			return err
		})
	}

	texts := []string{sample.Article}
	if len(paths) > 0 {
		texts = make([]string, len(paths))
	}
	for i, path := range paths {
		texts[i], err = input.Text(path)
		if err != nil {
			return err
		}
		if strings.TrimSpace(texts[i]) == "" {
			return fmt.Errorf("%s: there is no text", input.Name(path))
		}
	}
	summary, err := summarize.Together(ctx, texts, opts)
	if err != nil {
		return err
	}
	return show(out, summary)
}

func scorer(method summarize.Method, modelPath string) (summarize.Scorer, error) {
	if modelPath == "" {
		return method, nil
	}
	if method != summarize.Coverage {
		return nil, errors.New("give -method or -model, not both")
	}
	file, err := os.Open(modelPath)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	model, err := summarize.LoadModel(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", modelPath, err)
	}
	return model, nil
}

// eachLine streams a file of JSON lines through the summariser.
func eachLine(ctx context.Context, path string, opts summarize.Options, show func(summarize.Summary) error) error {
	type line struct {
		Text  *string
		Query string
	}
	hasText := func(l line) error {
		if l.Text == nil {
			return errors.New(`there is no "text"`)
		}
		return nil
	}
	lines, unread := input.Values(cli.Counted("summarising", input.JSONSeq(path, hasText)))
	texts := func(yield func(text, query string) bool) {
		for l := range lines {
			if !yield(*l.Text, l.Query) {
				return
			}
		}
	}
	for summary, err := range summarize.QuerySeq(ctx, texts, opts) {
		if err == nil {
			err = show(summary)
		}
		if err != nil {
			return err
		}
	}
	return unread()
}
