//go:build !amd64 || purego

package linalg

func fixedWidth() int                               { return 1 }
func fixedTile(c Matrix[float32], a, panel []int16) { fixedTilePortable(c, a, panel) }
func fixedDot(x, y []int16) int32                   { return fixedDotPortable(x, y) }
