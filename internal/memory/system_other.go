//go:build !linux

package memory

import "math"

func systemLimit() int64 { return math.MaxInt64 }
