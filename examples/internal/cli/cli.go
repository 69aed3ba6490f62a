// Package cli is what the example programs share: flags, interrupts, errors,
// progress and JSON.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"
)

// Program is the body of an example. It need not check its writes to out:
// [Main] reports the first that fails.
type Program func(ctx context.Context, args []string, out io.Writer) error

// Main runs a program. On an error it prints one line and exits with 1.
func Main(name string, run Program) {
	interrupt := make(chan os.Signal, 1)
	signal.Notify(interrupt, os.Interrupt)
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-interrupt
		cancel()
		time.Sleep(200 * time.Millisecond) // A read from a terminal cannot be cancelled.
		exit(name, ctx.Err())
	}()

	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	err := run(ctx, os.Args[1:], out)
	if flushed := out.Flush(); err == nil {
		err = flushed
	}
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		exit(name, err)
	}
}

// eraseLine removes an unfinished progress bar.
const eraseLine = "\r\x1b[K"

func exit(name string, err error) {
	const interrupted = 130 // the shell's status for a program stopped by Ctrl-C
	message, status := strings.TrimPrefix(err.Error(), name+": "), 1
	if errors.Is(err, context.Canceled) {
		message, status = "interrupted", interrupted
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		fmt.Fprint(os.Stderr, eraseLine)
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", name, strings.ReplaceAll(message, "\n", " "))
	os.Exit(status)
}

// Parse reads flags, which may stand before or after the other arguments, and
// returns those. With -h it prints usage and the flags to out, and returns
// [flag.ErrHelp]. The flag set must continue on errors, as its zero value does.
func Parse(flags *flag.FlagSet, args []string, usage string, out io.Writer) ([]string, error) {
	flags.SetOutput(io.Discard)
	var literal, rest []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, literal = args[:i], args[i+1:]
	}
	for {
		switch err := flags.Parse(args); {
		case errors.Is(err, flag.ErrHelp):
			fmt.Fprintf(out, "%s\n\nFlags:\n", strings.TrimSpace(usage))
			flags.SetOutput(out)
			flags.PrintDefaults()
			return nil, err
		case err != nil:
			return nil, fmt.Errorf("%w (see -h)", err)
		case flags.NArg() == 0:
			return append(rest, literal...), nil
		}
		rest, args = append(rest, flags.Arg(0)), flags.Args()[1:]
	}
}

// List splits a flag's value at its commas.
func List(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
}

// Piped reports whether standard input comes from a pipe or a file.
func Piped() bool {
	info, err := os.Stdin.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0
}

// JSON prints v on one line.
func JSON(out io.Writer, v any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// Excerpt returns up to width characters of a user's text, fit for one cell of
// a table: control characters become spaces.
func Excerpt(s string, width int) string {
	n, last := 0, 0
	for at := range s {
		if n++; n > width {
			s = s[:last] + "…"
			break
		}
		last = at
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

// At puts a place before an error of the library, instead of the name of its
// package. Nil stays nil.
func At(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	err = cmp.Or(errors.Unwrap(err), err)
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), err)
}
