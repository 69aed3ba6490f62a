package cli

import (
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

// bar is a progress bar. The usual library for one links net/http, and with that
// the C library, which makes every program start a third slower.
type bar struct {
	out          io.Writer
	label        string
	start, drawn time.Time
}

// unknown is the total of a stream.
const unknown = -1

// Progress returns a callback for an Options.Progress field, which draws a bar
// once the work has taken half a second. It is nil unless standard error is a
// terminal.
func Progress(label string) func(done, total int) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	b := &bar{out: os.Stderr, label: label, start: time.Now()}
	return func(done, total int) { b.draw(time.Now(), done, total) }
}

func (b *bar) draw(now time.Time, done, total int) {
	const width, delay, period = 30, time.Second / 2, time.Second / 10
	elapsed := now.Sub(b.start)
	switch {
	case total != unknown && done >= total:
		if !b.drawn.IsZero() {
			fmt.Fprint(b.out, eraseLine)
		}
		return
	case elapsed < delay || now.Sub(b.drawn) < period || done <= 0:
		return
	case total == unknown:
		fmt.Fprintf(b.out, "%s%s %d", eraseLine, b.label, done)
	default:
		share := float64(done) / float64(total)
		left := time.Duration(float64(elapsed) * (1 - share) / share).Round(time.Second)
		filled := strings.Repeat("█", int(share*width))
		fmt.Fprintf(b.out, "%s%s %3d%% |%-*s| %d/%d, %v left", eraseLine, b.label, int(100*share), width, filled,
			done, total, left)
	}
	b.drawn = now
}

// Counted passes a stream on. On a terminal it shows how far that has come,
// until it ends.
func Counted[T any](label string, stream iter.Seq2[T, error]) iter.Seq2[T, error] {
	report := Progress(label)
	if report == nil {
		return stream
	}
	return func(yield func(T, error) bool) {
		const every = 1024
		n := 0
		defer fmt.Fprint(os.Stderr, eraseLine)
		for v, err := range stream {
			n++
			if n%every == 0 {
				report(n, unknown)
			}
			if !yield(v, err) {
				return
			}
		}
	}
}
