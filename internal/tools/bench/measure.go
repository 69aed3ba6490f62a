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
	"runtime/pprof"
	"slices"
	"strconv"
	"time"
)

// timing is what a job's or a peer's process reports, in seconds and bytes. A
// peer that is not installed reports zeros.
type timing struct {
	Cold, Warm float64
	Peak       int64
}

// runner starts those processes.
type runner struct {
	dir, profile  string
	processes     int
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
	if size == j.headline {
		r.processes = max(r.processes, headlineProcesses)
	}
	result.timing, err = r.median(ctx, j, self, "-child", result.key, "-dir", work, "-profile", r.profile)
	if err != nil {
		return result, err
	}
	for _, p := range j.peers {
		if !r.peers || p.maxSize > 0 && size > p.maxSize {
			continue
		}
		python := cmp.Or(os.Getenv("LEXSPACE_PYTHON"), "python3")
		t, err := r.median(ctx, j, python, "-B", "internal/tools/bench/peers/run.py", p.function, work, strconv.Itoa(size))
		if err != nil {
			return result, fmt.Errorf("%s: %w", p.name, err)
		}
		if t.Cold > 0 && (result.peerName == "" || t.Cold < result.peer.Cold) {
			result.peerName, result.peer = p.name, t
		}
	}
	if j.assembly && r.purego {
		portable, err := build(ctx, r.dir, "./internal/tools/bench", "purego")
		if err != nil {
			return result, err
		}
		result.purego, err = r.median(ctx, j, portable, "-child", result.key, "-dir", work)
		return result, err
	}
	return result, nil
}

const (
	// headlineProcesses is the fewest over which a headline figure is a median.
	headlineProcesses = 3
	// longWork is a time in seconds that varies so little that one call serves.
	longWork = 2
)

// median runs a command that prints a timing in several fresh processes, and
// returns the run with the median cold time.
func (r runner) median(ctx context.Context, j job, command string, args ...string) (timing, error) {
	var runs []timing
	for len(runs) < max(1, r.processes) && (runs == nil || runs[0].Cold < longWork) {
		cmd := exec.CommandContext(ctx, command, args...)
		cmd.Stderr = os.Stderr
		if j.oneCore {
			cmd.Env = append(os.Environ(), "GOMAXPROCS=1", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1",
				"NUMBA_NUM_THREADS=1", "RAYON_NUM_THREADS=1")
		}
		var t timing
		out, err := cmd.Output()
		if err == nil {
			err = json.Unmarshal(out, &t)
		}
		if err != nil {
			return t, err
		}
		runs = append(runs, t)
	}
	slices.SortFunc(runs, func(a, b timing) int { return cmp.Compare(a.Cold, b.Cold) })
	return runs[len(runs)/2], nil
}

// runChild times one row in this process.
func (r runner) runChild(ctx context.Context, key string) error {
	e := &env{ctx: ctx, dir: r.dir}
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
				if j.key(size) != key {
					continue
				}
				work := j.prepare(e, size)
				t := timeWork(e, work)
				if r.profile != "" {
					profile(r.profile, work)
				}
				return json.NewEncoder(os.Stdout).Encode(t)
			}
		}
	}
	return fmt.Errorf("no row %q", key)
}

// timeWork times the first call, and then the median of later ones for a fifth
// of a second. Long work has no later call. Peers follow the same rule.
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
	t := timing{Cold: batch(1)}
	t.Peak = cmp.Or(e.programPeak, ownPeak())
	if t.Cold >= longWork {
		return t
	}
	const shortestBatch = 0.01 // seconds; the clock's cost is then negligible
	var times []float64
	for start, last := time.Now(), t.Cold; times == nil || time.Since(start) < time.Second/5; {
		last = batch(1 + int(shortestBatch/max(last, 1e-8)))
		times = append(times, last)
	}
	slices.Sort(times)
	t.Warm = times[len(times)/2]
	return t
}

// profile calls work for some seconds, giving its memory back to the system in
// between. The samples of the calls have the tag "bench=work".
func profile(path string, work func() error) {
	file := must(os.Create(path))
	check(pprof.StartCPUProfile(file))
	for start := time.Now(); time.Since(start) < longWork*time.Second; {
		debug.FreeOSMemory()
		pprof.Do(context.Background(), pprof.Labels("bench", "work"), func(context.Context) { check(work()) })
	}
	pprof.StopCPUProfile()
	check(file.Close())
}
