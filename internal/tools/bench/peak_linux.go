package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// resetPeak makes the kernel forget the memory that preparing a job took.
func resetPeak() { check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) }

// ownPeak returns the most resident memory since resetPeak, in bytes.
func ownPeak() int64 {
	_, line, _ := strings.Cut(string(must(os.ReadFile("/proc/self/status"))), "VmHWM:")
	var kB int64
	must(fmt.Sscan(line, &kB))
	return kB << 10
}

func peakOf(process *os.ProcessState) int64 {
	return int64(process.SysUsage().(*syscall.Rusage).Maxrss) << 10 //nolint:unconvert // The field is 32 bits wide on some processors.
}
