//go:build !linux

package main

import "os"

// Peak memory is measured on Linux only.

func resetPeak()                    {}
func ownPeak() int64                { return 0 }
func peakOf(*os.ProcessState) int64 { return 0 }
