package memory

import "syscall"

// adviseHugePages asks for 2 MiB pages, as NumPy does for its large arrays.
// Faulting in small pages can take longer than filling them.
func adviseHugePages(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // a refusal costs only speed
}
