//go:build amd64 && !purego

package pairwise

import "golang.org/x/sys/cpu"

// active is the inner loop in use. Only tests change it.
var active = func() instructions {
	switch {
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return avx512
	case cpu.X86.HasAVX2 && cpu.X86.HasFMA:
		return avx2
	}
	return portable
}()

func (t *tile) set(term Term, rows, panel []float64) {
	_ = rows[len(panel)-panelWidth+tileRows-1]
	switch active {
	case avx512:
		tileAVX512(int(term), &t[0][0], &rows[0], &panel[0], len(panel)/panelWidth)
	case avx2:
		tileAVX2(int(term), &t[0][0], &rows[0], &panel[0], len(panel)/panelWidth)
	default:
		tileGo(term, t, rows, panel)
	}
}
