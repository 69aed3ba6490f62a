//go:build !amd64 || purego

package postings

func addList(sums *window, list []posting, first int, weight uint16) int {
	return addListPortable(sums, list, first, weight)
}

func addRow(sums []uint16, row []uint8, weight uint16) { addRowPortable(sums, row, weight) }

func collect(sums []uint16, cut uint16, out *found) (scanned, n int) {
	return collectPortable(sums, cut, out)
}

func findPeaks(sums []uint16, out *peaks) { findPeaksPortable(sums, out) }
