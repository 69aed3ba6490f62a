package memory

import (
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
)

// systemLimit returns the least of the machine's memory, the limits of the
// process's control groups and what its resource limits leave.
func systemLimit() int64 {
	limit := uint64(math.MaxInt64)
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) == nil {
		limit = min(limit, uint64(info.Totalram)*uint64(info.Unit)) //nolint:unconvert // The field is 32 bits wide on some processors.
	}
	// The runtime has already reserved much address space; statm counts it in pages.
	for resource, field := range map[int]int{syscall.RLIMIT_AS: 0, syscall.RLIMIT_DATA: 5} {
		var r syscall.Rlimit
		if syscall.Getrlimit(resource, &r) == nil {
			pages, _ := number("/proc/self/statm", field)
			limit = min(limit, r.Cur-min(r.Cur, pages*uint64(os.Getpagesize())))
		}
	}
	for _, file := range cgroupFiles() {
		if bytes, ok := number(file, 0); ok {
			limit = min(limit, bytes)
		}
	}
	return int64(limit)
}

// cgroupFiles lists the files that may hold a limit, in both versions of the
// control group hierarchy, from the process's group up to the root.
func cgroupFiles() []string {
	groups, _ := os.ReadFile("/proc/self/cgroup") // No file means no group.
	var files []string
	for line := range strings.Lines(string(groups)) {
		root, name := "/sys/fs/cgroup", "memory.max"
		group, ok := strings.CutPrefix(line, "0::")
		if !ok {
			root, name = "/sys/fs/cgroup/memory", "memory.limit_in_bytes"
			if _, group, ok = strings.Cut(line, ":memory:"); !ok {
				continue
			}
		}
		for group = path.Join("/", strings.TrimSpace(group)); group != "/"; group = path.Dir(group) {
			files = append(files, path.Join(root, group, name))
		}
		files = append(files, path.Join(root, name))
	}
	return files
}

// number reads one of the numbers in a file.
func number(file string, field int) (uint64, bool) {
	data, err := os.ReadFile(file)
	fields := strings.Fields(string(data))
	if err != nil || field >= len(fields) {
		return 0, false
	}
	n, err := strconv.ParseUint(fields[field], 10, 64)
	return n, err == nil
}
