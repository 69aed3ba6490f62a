package postings

//go:generate go run -C ../tools/asm ./postings -pkg postings -out ../../postings/loops_amd64.s -stubs ../../postings/loops_amd64.go

// The inner loops, in portable Go. Their twins in assembly give the same
// integers.

const (
	// windowPlaces is how many documents are scored at a time: their sums stay in
	// the first-level cache.
	windowPlaces = 1 << 14
	// vectorPlaces is how many sums the kernels take at a step. Rows and windows
	// are padded to a multiple of it.
	vectorPlaces = 64
	// collectPlaces is how many candidates are collected before the cut is raised.
	collectPlaces = 16
)

// window is the rough scores of the places from some multiple of windowPlaces on.
type window [windowPlaces]uint16

// found is room for what one call of collect finds: each an index in its sums,
// and below it that sum.
type found [collectPlaces + vectorPlaces]posting

// addListPortable adds impact·weight/2¹⁶, rounded up, for each leading posting
// whose place is in the window that starts at first. It returns their number.
func addListPortable(sums *window, list []posting, first int, weight uint16) int {
	for n, p := range list {
		i := uint(p.place() - first)
		if i >= windowPlaces {
			return n
		}
		sums[i] += uint16(uint32(uint16(p))*uint32(weight)>>16 + 1)
	}
	return len(list)
}

// addRowPortable adds impact·weight/2⁸, rounded down, for each place.
func addRowPortable(sums []uint16, row []uint8, weight uint16) {
	sums = sums[:len(row)]
	for i, impact := range row {
		sums[i] += rowProduct(impact, weight)
	}
}

func rowProduct(impact uint8, weight uint16) uint16 {
	return uint16(uint32(impact) * uint32(weight) >> 8)
}

// collectPortable lists the sums that reach the cut, and clears them all. It
// stops after the step in which it has found collectPlaces, and returns how many
// it has scanned and found.
func collectPortable(sums []uint16, cut uint16, out *found) (scanned, n int) {
	for ; scanned < len(sums) && n < collectPlaces; scanned += vectorPlaces {
		step := (*[vectorPlaces]uint16)(sums[scanned:])
		for i, sum := range step {
			if sum >= cut {
				out[n] = posting(scanned+i)<<16 | posting(sum)
				n++
			}
		}
		*step = [vectorPlaces]uint16{}
	}
	return scanned, n
}

// peaks has for each lane, which is every 64th sum, the step at which its sum is
// about the greatest. That is the low byte, and the high byte is the sum's.
type peaks [vectorPlaces]uint16

func (p *peaks) index(lane int) int { return int(uint8(p[lane]))*vectorPlaces + lane }

// findPeaksPortable takes up to 256 steps.
func findPeaksPortable(sums []uint16, out *peaks) {
	*out = peaks{}
	for step := range len(sums) / vectorPlaces {
		for lane, sum := range (*[vectorPlaces]uint16)(sums[step*vectorPlaces:]) {
			out[lane] = max(out[lane], sum&^0xff|uint16(step))
		}
	}
}
