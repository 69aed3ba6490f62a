//go:build !purego

package analysis

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var useVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

func (w *window) cutVectors(size int) int { return cutAsm(&w.edges[0], &w.text[0], size) }

// packVectors also fetches each home slot into the cache.
func (w *window) packVectors(edges []uint16, t *chunkTable) {
	// The assembly takes each table by its first byte, and a packed holds no pointer.
	bytes := func(p []packed) *byte { return (*byte)(unsafe.Pointer(&p[0])) }
	n := len(edges) / 2
	packAsm(bytes(w.batch[:n]), &edges[0], n, &w.text[0], bytes(packMasks[:]), bytes(t.slots), t.seed.Lo, t.seed.Hi, t.shift)
}
