// Package memory refuses work that would not fit, before it allocates.
package memory

import (
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"sync"
)

// ErrTooLarge is wrapped by every refusal. The public packages export it.
var ErrTooLarge = errors.New("too large")

const (
	// defaultLimit applies when the program sets no limit of its own.
	defaultLimit = min(16<<30, math.MaxInt/2)
	// unchecked is the size below which asking for the limit would cost more
	// than the allocation.
	unchecked = 16 << 20
)

var machineLimit = sync.OnceValue(func() int64 { return min(defaultLimit, systemLimit()) })

// Limit returns the most memory that one call may ask for: the runtime's
// memory limit (GOMEMLIMIT) if one is set, and otherwise 16 GiB or what the
// system grants the process, whichever is less.
func Limit() int64 {
	if limit := debug.SetMemoryLimit(-1); limit != math.MaxInt64 {
		return min(limit, math.MaxInt)
	}
	return machineLimit()
}

// Fits reports whether a call may allocate that many bytes. The size is a
// float64 so that a product of dimensions cannot overflow.
func Fits(bytes float64) bool {
	return bytes <= unchecked || bytes <= float64(Limit())
}

// Check returns an error wrapping [ErrTooLarge] unless bytes fit. The format
// and its arguments name the work, as in "the cosines of %d documents".
func Check(bytes float64, format string, args ...any) error {
	if Fits(bytes) {
		return nil
	}
	return fmt.Errorf("%w: %s would take %s of memory and the limit is %s (GOMEMLIMIT sets it)",
		ErrTooLarge, fmt.Sprintf(format, args...), size(bytes), size(float64(Limit())))
}

func size(bytes float64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%.0f MiB", bytes/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", bytes/(1<<30))
}
