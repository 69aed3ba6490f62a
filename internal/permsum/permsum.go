// Package permsum computes the sums of products that a Mantel test takes under
// each permutation: [PermutedSums] for matrices, which it rounds to 16 bits, and
// [FactoredSums] for the inner products of sparse rows, which it never forms.
package permsum

//go:generate go run -C ../tools/asm ./permsum -pkg permsum -out ../../permsum/sums_amd64.s -stubs ../../permsum/sums_amd64.go

import (
	"context"
	"sync/atomic"

	"github.com/lexspace/lexspace/internal/parallel"
)

// instructions names a set of inner loops.
type instructions int

const (
	portable instructions = iota
	avx2
	avx512
)

// PermutedSums adds to sums[m·perms.Len() + k], for each matrix a[m] and each
// permutation π,
//
//	Σ a[m][π(i)][π(j)]·b[i][j] over i < j
//
// The sums are integers, so they are the same on every processor. The matrices
// and the permutations have one size, of at most 65,536.
func PermutedSums(ctx context.Context, sums []atomic.Int64, a []Panels, b *Slabs, perms Permutations) (err error) {
	for len(a) > 0 && err == nil {
		count := 1
		if active != portable {
			count = parallel.Evenly(len(a), mostTogether, 1)
			err = permutedSumsVectors(ctx, sums, a[:count], b, perms)
		} else {
			err = permutedSumsGo(ctx, sums, a[0], b, perms)
		}
		a, sums = a[count:], sums[count*perms.Len():]
	}
	return err
}

// mostTogether is how many matrices share the work of reading b, which is most
// of that of one. It is as many as the registers allow.
const mostTogether = 3

// together holds a sum for each of those.
type together = [mostTogether]int64

// permutedSumsVectors takes a panel at a time, so that no cell is fetched alone.
// A slab stays in the last cache while the panels pass, and a panel in a nearer
// one while the permutations do.
func permutedSumsVectors(ctx context.Context, sums []atomic.Int64, a []Panels, b *Slabs, perms Permutations) error {
	size, count, height := padded(b.n), perms.Len(), panelRows()
	// A small matrix has too few panels to even out the loads of the workers.
	group := parallel.Evenly(count, min(1024, 128+size), 1)
	panels, groups := parallel.CeilDiv(b.n, height), parallel.CeilDiv(count, group)
	return parallel.ForWith(ctx, len(b.slabs)*groups*panels, func() []together { return make([]together, group) },
		func(parts []together, step int) error {
			top, first, slab := step%panels*height, step/panels%groups*group, step/panels/groups
			some, left := perms.Slice(first, min(count, first+group)), slab*b.width
			clear(parts)
			panelSums(parts, a, b.slabs[slab], b.width, min(b.width, size-left), some, top, left)
			for m := range a {
				for k := range some.Len() {
					sums[m*count+first+k].Add(parts[k][m])
				}
			}
			return nil
		})
}

// wideRow has a cell for every uint16, so that it needs no bounds check.
type wideRow [1 << 16]int32

// permutedSumsGo keeps one row of a in cache for many permutations.
func permutedSumsGo(ctx context.Context, sums []atomic.Int64, a Panels, b *Slabs, perms Permutations) error {
	n, count := b.n, perms.Len()
	const most, cachedIndexes = 128, 1 << 19 // in a group of permutations
	group := parallel.Evenly(count, min(most, 1+cachedIndexes/n), 1)
	height := panelRows()
	panels := parallel.CeilDiv(n, height)
	return parallel.ForWith(ctx, parallel.CeilDiv(count, group)*panels, func() *wideRow { return new(wideRow) },
		func(row *wideRow, step int) error {
			top, first := step%panels*height, step/panels*group
			panel, size := a[top/height], min(group, count-first)
			var parts [most]int64
			for r := top; r < min(n, top+height); r++ {
				for j := range n {
					row[uint16(j)] = int32(panel[j*height+r-top])
				}
				for k := range size {
					order, inverse := perms.At(first + k)
					i := int(inverse[r])
					for j := i + 1; j < n; {
						cells := b.from(i, j)
						parts[k] += gatheredSum(row, order[j:], cells)
						j += len(cells)
					}
				}
			}
			for k, part := range parts[:size] {
				sums[first+k].Add(part)
			}
			return nil
		})
}

// gatheredSum returns Σ row[order[j]]·cells[j], widening once for 16 terms.
func gatheredSum(row *wideRow, order []int32, cells []int16) (sum int64) {
	_ = row[0]
	for ; len(cells) >= 16 && len(order) >= 16; cells, order = cells[16:], order[16:] {
		term := func(j int) int32 { return row[uint16(order[j])] * int32(cells[j]) }
		sum += int64(term(0) + term(1) + term(2) + term(3) + term(4) + term(5) + term(6) + term(7) +
			term(8) + term(9) + term(10) + term(11) + term(12) + term(13) + term(14) + term(15))
	}
	for j, v := range cells {
		sum += int64(row[uint16(order[j])] * int32(v))
	}
	return sum
}
