//go:build !amd64 || purego

package pairwise

var active = portable

func (t *tile) set(term Term, rows, panel []float64) { tileGo(term, t, rows, panel) }
