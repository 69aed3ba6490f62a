package permsum

import "sync"

// Permutations holds permutations of N objects, each with its inverse.
type Permutations struct {
	N        int
	data     []int32
	inverted bool
}

// NewPermutations returns room for count permutations of n objects. Each must
// be set before it is used.
func NewPermutations(n, count int) Permutations {
	return Permutations{N: n, data: make([]int32, count*2*padded(n))}
}

var sparePermutations sync.Pool

// BorrowPermutations is [NewPermutations] in memory that is reused from call to
// call, as allocating it would be a third of a small test.
func BorrowPermutations(n, count int) (_ Permutations, release func()) {
	p, _ := sparePermutations.Get().(*Permutations)
	if p == nil || p.N != n || p.Len() < count {
		p = new(NewPermutations(n, count))
	}
	return p.Slice(0, count), func() { sparePermutations.Put(p) }
}

// padded rounds n up to whole panels of either height.
func padded(n int) int { return (n + mostPanelRows - 1) / mostPanelRows * mostPanelRows }

// Len returns the number of permutations.
func (p Permutations) Len() int { return len(p.data) / (2 * padded(p.N)) }

// Slice returns permutations [lo, hi), sharing the storage of p.
func (p Permutations) Slice(lo, hi int) Permutations {
	size := 2 * padded(p.N)
	return Permutations{p.N, p.data[lo*size : hi*size], p.inverted}
}

// Inverses returns the inverse of each, sharing the storage of p.
func (p Permutations) Inverses() Permutations { return Permutations{p.N, p.data, !p.inverted} }

// At returns permutation k and its inverse, which must not be modified.
func (p Permutations) At(k int) (order, inverse []int32) {
	order, inverse = p.whole(k)
	return order[:p.N], inverse[:p.N]
}

// whole is At with the padding, whose entries are 0.
func (p Permutations) whole(k int) (order, inverse []int32) {
	size := padded(p.N)
	both := p.data[k*2*size:][:2*size]
	if p.inverted {
		return both[size:], both[:size]
	}
	return both[:size], both[size:]
}

// Set makes permutation k what arrange makes of the identity, which must be a
// permutation.
func (p Permutations) Set(k int, arrange func(order []int32)) {
	order, inverse := p.At(k)
	for i := range order {
		order[i] = int32(i)
	}
	arrange(order)
	for i, to := range order {
		inverse[to] = int32(i)
	}
}

// Mix turns neighbouring numbers into unrelated ones. It is SplitMix64.
func Mix(x uint64) uint64 {
	x = (x + 1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
