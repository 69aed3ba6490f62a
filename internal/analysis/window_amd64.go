//go:build !purego

package analysis

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var useVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

func (w *window) lower(size int) {
	if !useVectors {
		w.lowerPortable(size)
		return
	}
	lowerAsm(&w.text[0], size)
}

func (w *window) findEdges(size int) int {
	if !useVectors {
		return w.cutPortable(size)
	}
	return cutAsm(&w.edges[0], &w.text[0], size)
}

// pack also prefetches each home slot.
func (w *window) pack(edges []uint16, t *chunkTable) {
	if !useVectors {
		w.packPortable(edges, t)
		return
	}
	// This is sound because a packed holds no pointer, and the assembly keeps none.
	bytes := func(p []packed) *byte { return (*byte)(unsafe.Pointer(&p[0])) }
	n, masks := len(edges)/2, bytes(packMasks[:])
	packAsm(bytes(w.batch[:n]), &edges[0], n, &w.text[0], masks, bytes(t.slots), t.seed.Lo, t.seed.Hi, t.shift)
}
