package memory

import (
	"errors"
	"runtime/debug"
	"testing"
)

func TestCheckFollowsTheRuntimeLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(256 << 20))
	err := Check(512<<20, "%d rows", 7)
	const want = "too large: 7 rows would take 512 MiB of memory and the limit is 256 MiB (GOMEMLIMIT sets it)"
	if !errors.Is(err, ErrTooLarge) || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	debug.SetMemoryLimit(1 << 30)
	if err := Check(512<<20, "rows"); err != nil {
		t.Errorf("after raising the limit: %v", err)
	}
}

func TestMachineLimitIsPlausible(t *testing.T) {
	if limit := machineLimit(); limit < unchecked || limit > defaultLimit {
		t.Errorf("limit is %d", limit)
	}
}
