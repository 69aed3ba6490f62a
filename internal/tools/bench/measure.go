package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"time"
)

// timing is what a job's or a peer's process reports.
type timing struct {
	Seconds, First float64
	Peak           int64
	Once           bool
}

// over returns how many times as long t takes as other. Work that ran only once
// is compared with the other's first call, since both then start cold.
func (t timing) over(other timing) float64 {
	if t.Once {
		return t.First / other.First
	}
	return t.Seconds / other.Seconds
}

// runner starts those processes.
type runner struct {
	dir           string
	peers, purego bool
}

func (r runner) measure(ctx context.Context, j job, size int) (row, error) {
	result := row{key: j.key(size)}
	work := filepath.Join(r.dir, "work")
	if err := cmp.Or(os.RemoveAll(work), os.Mkdir(work, 0o700)); err != nil {
		return result, err
	}
	self, err := os.Executable()
	if err != nil {
		return result, err
	}
	if result.timing, err = report(ctx, j, self, "-child", result.key, "-dir", work); err != nil {
		return result, err
	}
	for _, p := range j.peers {
		if !r.peers || p.maxSize > 0 && size > p.maxSize {
			continue
		}
		python := cmp.Or(os.Getenv("LEXSPACE_PYTHON"), "python3")
		t, err := report(ctx, j, python, "-B", "internal/tools/bench/peers/run.py", p.function, work, strconv.Itoa(size))
		if err != nil {
			return result, fmt.Errorf("%s: %w", p.name, err)
		}
		if result.peer == "" || t.Seconds < result.peerSeconds {
			result.peer, result.peerSeconds = p.name, t.Seconds
		}
	}
	if j.assembly && r.purego {
		portable, err := build(ctx, r.dir, "./internal/tools/bench", "purego")
		if err != nil {
			return result, err
		}
		t, err := report(ctx, j, portable, "-child", result.key, "-dir", work)
		result.puregoSeconds = t.Seconds
		return result, err
	}
	return result, nil
}

// report runs a command that prints a timing.
func report(ctx context.Context, j job, command string, args ...string) (timing, error) {
	cmd := exec.CommandContext(ctx, command, args...)
	if cmd.Stderr = os.Stderr; j.oneCore {
		cmd.Env = append(os.Environ(), "GOMAXPROCS=1", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1")
	}
	var t timing
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &t)
	}
	return t, err
}

// runChild times one row in this process.
func runChild(ctx context.Context, key, dir string) error {
	e := &env{ctx: ctx, dir: dir}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "-tags" {
				e.tags = setting.Value
			}
		}
	}
	for _, s := range sections() {
		for _, j := range s.jobs {
			for _, size := range j.sizes {
				if j.key(size) == key {
					return json.NewEncoder(os.Stdout).Encode(timeWork(e, j.prepare(e, size)))
				}
			}
		}
	}
	return fmt.Errorf("no row %q", key)
}

// timeWork takes the median of at least three batches and half a second, after
// a first call. Work that takes over two seconds gets the better of two calls,
// and over ten seconds only one.
func timeWork(e *env, work func() error) timing {
	batch := func(calls int) float64 {
		start := time.Now()
		for range calls {
			check(work())
		}
		return time.Since(start).Seconds() / float64(calls)
	}
	runtime.GC() // Pools keep their contents through one collection.
	debug.FreeOSMemory()
	resetPeak()
	first := batch(1)
	t := timing{Seconds: first, First: first, Peak: cmp.Or(e.programPeak, ownPeak())}
	if t.Once = first > 10; t.Once {
		return t
	}
	if first > 2 {
		runtime.GC() // Let the second call use the memory of the first.
		t.Seconds = min(first, batch(1))
		return t
	}
	var times []float64
	for start, last := time.Now(), first; len(times) < 3 || time.Since(start) < time.Second/2; {
		last = batch(1 + int(0.01/max(last, 1e-8)))
		times = append(times, last)
	}
	slices.Sort(times)
	t.Seconds = times[len(times)/2]
	return t
}
