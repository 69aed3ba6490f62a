package kernel

import (
	"context"
	"sync/atomic"

	"github.com/lexspace/lexspace/internal/parallel"
)

// PermutedSums returns Σ a[π(i)][π(j)]·b[i][j] over all cells, for each
// permutation π. The sums are integers, so they are the same on every
// processor. The matrices have at most 65,536 rows.
func PermutedSums(ctx context.Context, a *Panels, b *Slabs, perms Permutations) ([]int64, error) {
	return permutedSumsGo(ctx, a, b, perms)
}

// permutedSumsGo keeps one row of a in cache for many permutations, and visits
// only one triangle if both matrices are symmetric.
func permutedSumsGo(ctx context.Context, a *Panels, b *Slabs, perms Permutations) ([]int64, error) {
	n, count := b.n, perms.Len()
	symmetric := b.symmetric && a.transpose.symmetric
	sums := make([]int64, count)
	panels := padded(n) / panelRows
	const group = 32
	err := parallel.ForWith(ctx, (count+group-1)/group*panels, func() *[1 << 16]int16 { return new([1 << 16]int16) },
		func(row *[1 << 16]int16, step int) error {
			top, first := step%panels*panelRows, step/panels*group
			panel := a.transpose.data[top*padded(n):]
			var parts [group]int64
			for r := top; r < min(n, top+panelRows); r++ {
				for j := range n {
					row[j] = panel[j*panelRows+r-top]
				}
				for k := range min(group, count-first) {
					order, inverse := perms.At(first + k)
					i, j := int(inverse[r]), 0
					if symmetric {
						j = i + 1
					}
					for j < n {
						cells := b.from(i, j)
						cells = cells[:min(len(cells), n-j)]
						parts[k] += gatheredSum(row, order[j:], cells)
						j += len(cells)
					}
				}
			}
			for k := range min(group, count-first) {
				if symmetric {
					parts[k] *= 2
				}
				atomic.AddInt64(&sums[first+k], parts[k])
			}
			return nil
		})
	return sums, err
}

func gatheredSum(row *[1 << 16]int16, order []int32, cells []int16) (sum int64) {
	for j, v := range cells {
		sum += int64(row[uint16(order[j])]) * int64(v)
	}
	return sum
}
