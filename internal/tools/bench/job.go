package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/lexspace/lexspace/internal/corpus"
)

// job is one operation, timed at each of its sizes.
type job struct {
	name  string // "vsm.Fit", or "examples/search"
	input string // describes the input, with # for the size: "# MB of English"
	sizes []int  // a size ten times another gets a growth figure

	// prepare builds the input, shares what the peers need, and returns the
	// work to time, which may be called many times.
	prepare func(e *env, size int) func() error

	peers    []peer // the fastest is shown
	oneCore  bool   // for the peers too
	headline int    // the size, if any, whose row leads docs/performance.md
	assembly bool   // also time it with the purego tag
}

// peer is another library's way to do a job.
type peer struct {
	name     string // "scikit-learn"
	function string // "vsm_peers.fit": see peers/run.py
	maxSize  int    // the largest size that it can do in reasonable time; 0 means any
}

// leading makes a headline of the job's row of that size.
func leading(size int, j job) job {
	j.headline = size
	return j
}

// key names one row of the table.
func (j job) key(size int) string {
	digits := strconv.Itoa(size)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	key := j.name + " | " + strings.ReplaceAll(j.input, "#", digits)
	if j.oneCore {
		key += ", one core"
	}
	return key
}

// env is what a job prepares with. Its methods panic on an error, which ends
// only that job's process.
type env struct {
	ctx         context.Context
	dir         string // for files shared with peers and programs
	tags        string
	programPeak int64
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

// discard drops a call's result: return func() error { return discard(f()) }.
func discard[T any](_ T, err error) error { return err }

// data returns a path in the LEXSPACE_DATA folder.
func (e *env) data(name string) string { return filepath.Join(os.Getenv("LEXSPACE_DATA"), name) }

// lines returns the lines of a file in that folder.
func (e *env) lines(name string) []string { return must(corpus.Lines(e.data(name))) }

// share writes a file for a peer or a program, and returns its path.
func (e *env) share(name string, content []byte) string {
	path := filepath.Join(e.dir, name)
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, content, 0o600))
	return path
}

func (e *env) shareLines(name string, lines []string) string {
	return e.share(name, []byte(strings.Join(lines, "\n")+"\n"))
}

// program builds an example, and returns the work of running it from start to
// exit.
func (e *env) program(name string, args ...string) func() error {
	path := must(build(e.ctx, filepath.Dir(e.dir), "./examples/"+name, e.tags))
	return func() error {
		cmd := exec.CommandContext(e.ctx, path, args...)
		cmd.Stderr = os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		e.programPeak = max(e.programPeak, peakOf(cmd.ProcessState))
		return nil
	}
}

// build compiles a package into dir, unless that has been done.
func build(ctx context.Context, dir, pkg, tags string) (string, error) {
	path := filepath.Join(dir, filepath.Base(pkg)+tags+".exe")
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if out, err := exec.CommandContext(ctx, "go", "build", "-tags", tags, "-o", path, pkg).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w: %s", pkg, err, out)
	}
	return path, nil
}
