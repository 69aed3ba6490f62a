//go:build amd64 && !purego

package permsum

import "golang.org/x/sys/cpu"

// active is the set of inner loops in use. Only tests change it.
var active = func() instructions {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return portable
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL:
		return avx512
	}
	return avx2
}()

// panelSums adds to the sums of each permutation the products of the panel of
// each matrix whose first row is top with cols columns of a slab, whose first is
// left.
func panelSums(sums []together, matrices []Panels, slab []int16, width, cols int, perms Permutations, top, left int) {
	order, inverse := perms.whole(0)
	size, lastRow, height := len(order), len(slab)/width-1, panelRows()
	var panels [mostTogether]*int16
	for m, matrix := range matrices {
		panels[m] = &matrix[top/height][:size*height][0]
	}
	_, _, _, _ = sums[perms.Len()-1], slab[lastRow*width+cols-1], order[left+cols-1], inverse[top+height-1]
	if active == avx512 {
		panelSumsAVX512(len(matrices), &sums[0], perms.Len(), &panels, &slab[0], 2*width, lastRow, cols,
			&order[left], &inverse[top], 8*size)
	} else {
		panelSumsAVX2(len(matrices), &sums[0], perms.Len(), &panels, &slab[0], 2*width, lastRow, cols,
			&order[left], &inverse[top], 8*size)
	}
}

// addRowsVectors needs lookAhead more visits in the capacity of the slice. It
// trusts the columns and bounds, which only [NewFactors] makes.
func addRowsVectors(total []float64, quads []quad, visits []visit) float64 {
	_ = visits[:len(visits)+lookAhead]
	return addRowsAsm(&total[0], &quads[0].columns[0], &visits[0].lo, len(visits))
}

func clearRowsVectors(total []float64, quads []quad, visits []visit) {
	clearRowsAsm(&total[0], &quads[0].columns[0], &visits[0].lo, len(visits))
}
