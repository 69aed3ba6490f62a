//go:build !amd64 || purego

package analysis

const useVectors = false

func (w *window) cutVectors(size int) int { return w.cutPortable(size) }

func (w *window) packVectors(edges []uint16, t *chunkTable) { w.packPortable(edges, t) }
