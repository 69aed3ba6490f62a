//go:build amd64 && !purego

package linalg

import "golang.org/x/sys/cpu"

const fixedWidthAVX2 = 16

// fixedWidth returns the rows in a panel of a [PackedFixed].
func fixedWidth() int {
	switch {
	case active == avx512 && cpu.X86.HasAVX512VNNI:
		return maxFixedWidth
	case active == portable:
		return 1
	}
	return fixedWidthAVX2
}

// fixedTile overwrites c, which is a whole tile, with the products of the rows
// in a and those in the panel.
func fixedTile(c Matrix[float32], a, panel []int16) {
	stride, scale := len(panel)/c.Cols, fixedScale
	_, _ = c.Data[(fixedTileRows-1)*c.Stride+c.Cols-1], a[fixedTileRows*stride-1]
	switch c.Cols {
	case maxFixedWidth:
		fixedTileVNNI(&c.Data[0], 4*c.Stride, &a[0], 2*stride, &panel[0], stride/2, &scale)
	case fixedWidthAVX2:
		fixedTileAVX2(&c.Data[0], 4*c.Stride, &a[0], 2*stride, &panel[0], stride/2, &scale)
	default:
		fixedTilePortable(c, a, panel)
	}
}

// fixedDot takes two padded rows.
func fixedDot(x, y []int16) int32 {
	if active == portable {
		return fixedDotPortable(x, y)
	}
	return fixedDotAVX2(&x[0], &y[:len(x)][0], len(x))
}
