//go:build !amd64 || purego

package linalg

// Without assembly, nothing calls these.

func rootsAsm(*float64, int)                       { panic("linalg: no assembly") }
func rotateAsm(_, _ *float64, _ int, _, _ float64) { panic("linalg: no assembly") }
