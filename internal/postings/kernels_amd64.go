//go:build !purego

package postings

import "golang.org/x/sys/cpu"

// useVectors says whether the assembly can run.
var useVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

// addList takes a list whose places are all first or later.
func addList(sums *window, list []posting, first int, weight uint16) int {
	if !useVectors || len(list) == 0 {
		return addListPortable(sums, list, first, weight)
	}
	return addListAsm(&sums[0], (*uint32)(&list[0]), len(list), first, weight)
}

func addRow(sums []uint16, row []uint8, weight uint16) {
	if !useVectors {
		addRowPortable(sums, row, weight)
		return
	}
	addRowAVX2(&sums[:len(row)][0], &row[0], len(row), weight)
}

func collect(sums []uint16, cut uint16, out *found) (scanned, n int) {
	if !useVectors {
		return collectPortable(sums, cut, out)
	}
	return collectAVX2(&sums[0], len(sums), cut, (*uint32)(&out[0]))
}

func findPeaks(sums []uint16, out *peaks) {
	if !useVectors {
		findPeaksPortable(sums, out)
		return
	}
	findPeaksAVX2(&sums[0], len(sums), &out[0])
}
