// Package testkit holds what the tests of several packages need.
package testkit

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/lexspace/lexspace/internal/corpus"
)

// Data returns the path of a file in the folder that LEXSPACE_DATA names, and
// skips the test if that is unset.
func Data(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("LEXSPACE_DATA")
	if dir == "" {
		t.Skip("LEXSPACE_DATA is not set")
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}

// Lines returns the lines of a file, which may be gzipped.
func Lines(t testing.TB, path string) []string {
	t.Helper()
	lines, err := corpus.Lines(path)
	OK(t, err)
	return lines
}

// JSON decodes a file, which may be gzipped.
func JSON[T any](t testing.TB, path string) T {
	t.Helper()
	text, err := corpus.Text(path)
	OK(t, err)
	var v T
	OK(t, json.Unmarshal([]byte(text), &v))
	return v
}

// File writes a temporary file and returns its path.
func File(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	OK(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Fataler is the part of testing.TB that property tests have too.
type Fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// OK ends the test if err is not nil.
func OK(t Fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// Fails ends the test unless the message of err contains want.
func Fails(t Fataler, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want one with %q", err, want)
	}
}

// Near ends the test unless got is within tolerance of want. NaN is near
// nothing.
func Near(t Fataler, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %v, want %v ± %g", what, got, want, tolerance)
	}
}

// Procs sets GOMAXPROCS for the rest of the test, so that more workers can be
// tried than the machine has cores.
func Procs(t testing.TB, n int) {
	old := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(old) })
}

// MemoryLimit sets the runtime's memory limit for the rest of the test.
func MemoryLimit(t testing.TB, bytes int64) {
	old := debug.SetMemoryLimit(bytes)
	t.Cleanup(func() { debug.SetMemoryLimit(old) })
}

// Cancels checks that work, cancelled once it is under way, returns the
// context's error and leaves no goroutine. The work must be long enough to
// look at its context at least three times.
func Cancels(t *testing.T, work func(context.Context) error) {
	t.Helper()
	before := runtime.NumGoroutine()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	looks := make(chan struct{}, 2)
	if err := work(impatient{ctx, cancel, looks}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got error %v, want context.Canceled", err)
	}
	for tries := 0; runtime.NumGoroutine() > before; tries++ {
		if tries == 1000 {
			t.Fatalf("%d goroutines before, %d after", before, runtime.NumGoroutine())
		}
		time.Sleep(time.Millisecond)
	}
}

// impatient is a context that cancels itself once its looks are used up.
type impatient struct {
	context.Context
	cancel func()
	looks  chan struct{}
}

func (c impatient) Err() error {
	select {
	case c.looks <- struct{}{}:
	default:
		c.cancel()
	}
	return c.Context.Err()
}
