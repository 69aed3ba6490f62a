//go:build !amd64 || purego

package analysis

func (w *window) lower(size int) { w.lowerPortable(size) }

func (w *window) findEdges(size int) int { return w.cutPortable(size) }

func (w *window) pack(edges []uint16, t *chunkTable) { w.packPortable(edges, t) }
