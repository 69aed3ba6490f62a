package kernel

import "syscall"

// adviseHugePages asks for 2 MiB pages, as NumPy does for its large arrays.
// Faulting in small pages takes longer than a sparse product takes to fill them.
func adviseHugePages(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // a refusal costs only speed
}
