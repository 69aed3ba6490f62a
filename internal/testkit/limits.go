package testkit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/lexspace/lexspace/internal/memory"
)

// Job builds a large input, outside any measurement, and returns the call to
// make on it. The call may be made from several goroutines at once.
type Job func(t *testing.T) func(ctx context.Context) error

// copiesVariable tells a child process how many calls to make at once.
const copiesVariable = "LEXSPACE_COPIES"

// KeepsLimits checks the two promises about memory, each time running the test
// again in a process of its own. Under ulimit -v 2000000, which leaves the heap
// about 700 MB, the job ends in a result or ErrTooLarge, alone and three at once.
// And with a limit of twice its real peak it is not refused, with 1 or 64
// workers. It is slow, so it skips unless LEXSPACE_LIMITS is set.
func KeepsLimits(t *testing.T, job Job) {
	if copies, err := strconv.Atoi(os.Getenv(copiesVariable)); err == nil {
		runCopies(t, job(t), copies)
		return
	}
	if os.Getenv("LEXSPACE_LIMITS") == "" || runtime.GOOS != "linux" {
		t.Skip("LEXSPACE_LIMITS is not set")
	}
	for _, copies := range []int{1, 3} {
		refused, peak := runChild(t, "ulimit -v 2000000", copies)
		t.Logf("under ulimit -v, %d of %d are refused, and the peak is %d MB", refused, copies, peak>>20)
		const nearlyAll = 660 << 20 // A job that takes more has not charged for it, and crashes now and then.
		if peak > nearlyAll {
			t.Errorf("under ulimit -v, %d at once take %d MB", copies, peak>>20)
		}
	}
	refused, peak := runChild(t, "true", 1)
	if refused > 0 {
		t.Fatal("the job is refused with no limit set")
	}
	t.Logf("the peak is %d MB", peak>>20)
	for _, workers := range []int{1, 64} {
		refused, _ := runChild(t, fmt.Sprintf("export GOMEMLIMIT=%d GOMAXPROCS=%d", 2*peak, workers), 1)
		if refused > 0 {
			t.Errorf("with %d workers, a job of %d MB is refused under a limit of twice that", workers, peak>>20)
		}
	}
}

func runChild(t *testing.T, setup string, copies int) (refused, peak int64) {
	t.Helper()
	names := strings.Split(t.Name(), "/")
	for i, name := range names {
		names[i] = "^" + regexp.QuoteMeta(name) + "$"
	}
	child := exec.CommandContext(t.Context(), "sh", "-c", setup+` && exec "$@"`, "sh", os.Args[0], "-test.run", strings.Join(names, "/"))
	child.Env = append(os.Environ(), fmt.Sprintf("%s=%d", copiesVariable, copies))
	out, err := child.CombinedOutput()
	if err == nil {
		_, err = fmt.Sscanf(string(out), "refused %d peak %d", &refused, &peak)
	}
	if err != nil {
		t.Fatalf("%s, %d at once: %v\n%.1500s", setup, copies, err, out)
	}
	return refused, peak
}

func runCopies(t *testing.T, call func(context.Context) error, copies int) {
	debug.FreeOSMemory()
	OK(t, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) // Forget the peak so far.
	errs := make([]error, copies)
	var wg sync.WaitGroup
	for i := range errs {
		wg.Go(func() { errs[i] = call(t.Context()) })
	}
	wg.Wait()
	refused := 0
	for _, err := range errs {
		if errors.Is(err, memory.ErrTooLarge) {
			refused++
		} else {
			OK(t, err)
		}
	}
	status, err := os.ReadFile("/proc/self/status")
	OK(t, err)
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	kilobytes, err := strconv.ParseInt(strings.Fields(peak)[0], 10, 64)
	OK(t, err)
	fmt.Printf("refused %d peak %d\n", refused, kilobytes<<10)
}
