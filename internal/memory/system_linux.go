package memory

import (
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
)

func systemGrant() grant { return grant{physical: physicalMemory(), addresses: heapAddresses()} }

// physicalMemory returns the least of the machine's memory and the limits of
// the process's control groups.
func physicalMemory() float64 {
	limit := math.Inf(1)
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) == nil {
		limit = float64(info.Totalram) * float64(info.Unit)
	}
	for _, file := range cgroupFiles() {
		if bytes, ok := number(file, 0); ok {
			limit = min(limit, float64(bytes))
		}
	}
	return limit
}

// heapAddresses returns what the resource limits leave for the heap.
func heapAddresses() float64 {
	const sizeField, dataField = 0, 5 // of statm, which counts pages
	limit := math.Inf(1)
	for resource, field := range map[int]int{syscall.RLIMIT_AS: sizeField, syscall.RLIMIT_DATA: dataField} {
		var r syscall.Rlimit
		if syscall.Getrlimit(resource, &r) == nil && r.Cur < math.MaxInt64 {
			pages, _ := number("/proc/self/statm", field)
			limit = min(limit, float64(r.Cur)-float64(pages)*float64(os.Getpagesize())+readHeap().mapped)
		}
	}
	return limit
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
