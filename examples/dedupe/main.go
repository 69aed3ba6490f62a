// Command dedupe prints the lines of a file without their near-duplicates.
//
//	dedupe [-threshold 0.8] [-lang en | -chars] [-json] [FILE]
//
// A line is dropped if its tf-idf cosine with an earlier line that was kept is at
// least the threshold. Blank lines are dropped too. The file "-" is standard input,
// and with none the program runs on a sample. It is one file, made to be copied.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lexspace/lexspace/vsm"
)

const sample = `Ministers agreed on new fishing quotas for the North Sea on Monday.
A new railway links the port to the capital.
On Monday, ministers agreed on new North Sea fishing quotas.
The quota for cod falls as fish stocks shrink.
A new railway links the port to the capital!
`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends even a wait for input.
	if err := run(ctx, os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "dedupe:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout io.Writer) error {
	var opts vsm.Options
	flags := flag.NewFlagSet("dedupe [flags] [FILE]", flag.ExitOnError)
	threshold := flags.Float64("threshold", 0.8, "the least `cosine` of a duplicate")
	flags.StringVar(&opts.Language, "lang", "", "stem the words of this `language`, and drop its stop words")
	chars := flags.Bool("chars", false, "compare runs of three characters, which suits names and misspellings")
	asJSON := flags.Bool("json", false, `print {"a","b","score"} for each line b that repeats line a, counted from 0`)
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 1 {
		return errors.New("want one file, after the flags")
	}
	if *chars {
		opts.CharGrams = vsm.Range{Min: 3, Max: 3}
	}
	lines, err := readLines(flags.Arg(0))
	if err != nil {
		return err
	}
	repeats, err := findRepeats(ctx, lines, opts, *threshold)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(stdout)
	for i, line := range lines {
		switch pair, dropped := repeats[i]; {
		case dropped && *asJSON:
			err = json.NewEncoder(out).Encode(pair)
		case !dropped && !*asJSON && strings.TrimSpace(line) != "":
			_, err = fmt.Fprintln(out, line)
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}

// findRepeats returns, for each line to drop, its pair with the line that is kept.
func findRepeats(ctx context.Context, lines []string, opts vsm.Options, threshold float64) (map[int]vsm.Pair, error) {
	// Exact copies are set aside, since n of them would make n²/2 pairs.
	var texts []string
	var lineOf []int
	first := map[string]int{}
	for i, line := range lines {
		if _, seen := first[line]; !seen && strings.TrimSpace(line) != "" {
			first[line], texts, lineOf = i, append(texts, line), append(lineOf, i)
		}
	}
	repeats := map[int]vsm.Pair{}
	if len(texts) == 0 {
		return repeats, nil
	}
	_, docs, err := vsm.Fit(ctx, texts, opts)
	if err != nil {
		return nil, err
	}
	pairs, err := vsm.NewIndex(docs).Pairs(ctx, threshold)
	if err != nil {
		return nil, err
	}
	for _, pair := range pairs { // They come in order of A, so its fate is known.
		pair.A, pair.B = lineOf[pair.A], lineOf[pair.B]
		if _, dropped := repeats[pair.A]; !dropped && pair.Score > repeats[pair.B].Score {
			repeats[pair.B] = pair
		}
	}
	for i, line := range lines {
		if original, ok := first[line]; ok && original < i {
			pair, dropped := repeats[original]
			if !dropped {
				pair = vsm.Pair{A: original, Score: 1}
			}
			pair.B = i
			repeats[i] = pair
		}
	}
	return repeats, nil
}

// readLines reads UTF-8, or UTF-16 with a byte order mark.
func readLines(path string) (lines []string, err error) {
	data := []byte(sample)
	if path == "-" {
		data, err = io.ReadAll(os.Stdin)
	} else if path != "" {
		data, err = os.ReadFile(path)
	}
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	lines = strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n")
	for i, line := range lines {
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return nil, fmt.Errorf("%s: line %d is not text in UTF-8", path, i+1)
		}
	}
	return lines, err
}
