//go:build !amd64 || purego

package kernel

func panelSums(_ []int64, _, _ []int16, _, _ int, _ Permutations, _, _ int) {
	panic("kernel: no assembly")
}

func prefetch([]uint32) {}
