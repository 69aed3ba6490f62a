//go:build !linux

package memory

import "math"

func systemGrant() grant { return grant{physical: math.Inf(1), addresses: math.Inf(1)} }

func heapAddresses() float64 { return math.Inf(1) }
