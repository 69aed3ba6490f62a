package mantel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// plan says which permutations a test uses. Each depends only on its number,
// so they can be made in any order and by any goroutine.
type plan struct {
	n, count          int
	exact, stratified bool
	seed              uint64
	swaps             []swap
	orders            [][]int
}

// swap is one step of a Fisher-Yates shuffle: the last of the places trades
// with one of them.
type swap struct{ places []int32 }

func newPlan(n int, opts Options) (plan, error) {
	p := plan{n: n, seed: opts.Seed, orders: opts.Orders}
	p.stratified = slices.ContainsFunc(opts.Strata, func(label int) bool { return label != opts.Strata[0] })
	if opts.Strata != nil && len(opts.Strata) != n {
		return p, fmt.Errorf("Options.Strata has %d labels for %d objects", len(opts.Strata), n)
	}
	if opts.NoPermutations {
		return p, nil
	}
	if opts.Orders != nil {
		p.count = len(opts.Orders)
		return p, checkOrders(opts.Orders, n)
	}

	p.count = cmp.Or(opts.Permutations, defaultPermutations)
	p.swaps = make([]swap, 0, n)
	arrangements := 1.0
	strata := map[int][]int32{}
	for i := range n {
		label := 0
		if opts.Strata != nil {
			label = opts.Strata[i]
		}
		strata[label] = append(strata[label], int32(i))
		if places := strata[label]; len(places) > 1 {
			p.swaps = append(p.swaps, swap{places})
			arrangements *= float64(len(places))
		}
	}
	if len(p.swaps) == 0 {
		return p, errors.New("Options.Strata puts each object in a stratum of its own, so none can move")
	}
	if arrangements-1 <= float64(p.count) {
		p.count, p.exact = int(arrangements)-1, true
	}
	return p, nil
}

// free reports whether every permutation is possible, and equally likely.
func (p *plan) free() bool { return p.orders == nil && !p.stratified }

// shuffles reports whether the test draws such permutations at random.
func (p *plan) shuffles() bool { return p.free() && !p.exact && p.count > 0 }

func checkOrders(orders [][]int, n int) error {
	seenIn := make([]int, n)
	for k, order := range orders {
		if len(order) != n {
			return fmt.Errorf("Options.Orders[%d] has %d indexes for %d objects", k, len(order), n)
		}
		for i, to := range order {
			if to < 0 || to >= n {
				return fmt.Errorf("Options.Orders[%d][%d] is %d, want 0 to %d", k, i, to, n-1)
			}
			if seenIn[to] == k+1 {
				return fmt.Errorf("Options.Orders[%d] has %d twice", k, to)
			}
			seenIn[to] = k + 1
		}
	}
	return nil
}

// draw sets perms to the permutations numbered from first.
func (p *plan) draw(ctx context.Context, perms permsum.Permutations, first int) error {
	const indexesPerStep = 16 << 10
	return parallel.Blocks(ctx, perms.Len(), 1+indexesPerStep/p.n, func(lo, hi int) error {
		for k := lo; k < hi; k++ {
			perms.Set(k, func(order []int32) { p.arrange(order, first+k) })
		}
		return nil
	})
}

// arrange turns the identity into permutation k.
func (p *plan) arrange(order []int32, k int) {
	switch {
	case p.orders != nil:
		for i, to := range p.orders[k] {
			order[i] = int32(to)
		}
	case p.exact:
		// The digits of k+1 choose the swaps; 0 would give the identity.
		k++
		for _, s := range p.swaps {
			s.apply(order, k%len(s.places))
			k /= len(s.places)
		}
	default:
		p.shuffle(order, k)
	}
}

// apply makes the swap with the place that lies back from the last.
func (s swap) apply(order []int32, back int) {
	last := len(s.places) - 1
	i, j := s.places[last], s.places[last-back]
	order[i], order[j] = order[j], order[i]
}

// generator returns the random numbers of permutation, surrogate or subsample k.
func generator(seed uint64, k int) (source rand.PCG) {
	source.Seed(permsum.Mix(seed), permsum.Mix(uint64(k)))
	return source
}

// shuffle takes two draws from each random word.
func (p *plan) shuffle(order []int32, k int) {
	source := generator(p.seed, k)
	if p.stratified {
		var bits uint64
		for i, s := range p.swaps {
			bits >>= 32
			if i%2 == 0 {
				bits = source.Uint64()
			}
			s.apply(order, int(below(uint32(len(s.places)), uint32(bits), &source)))
		}
		return
	}
	// These are the swaps of a single stratum, spelt out because they are much
	// of the time of a small test.
	for i := 1; i < len(order); i += 2 {
		bits := source.Uint64()
		j := i - int(below(uint32(i+1), uint32(bits), &source))
		order[i], order[j] = order[j], order[i]
		if i+1 < len(order) {
			j = i + 1 - int(below(uint32(i+2), uint32(bits>>32), &source))
			order[i+1], order[j] = order[j], order[i+1]
		}
	}
}

// below turns random bits into a number under size. It is Lemire's method, which
// on rare occasions draws again so as to be unbiased.
func below(size, bits uint32, source *rand.PCG) uint32 {
	if bits*size < size {
		bits = redraw(size, bits, source)
	}
	return uint32(uint64(bits) * uint64(size) >> 32)
}

func redraw(size, bits uint32, source *rand.PCG) uint32 {
	for bits*size < -size%size {
		bits = uint32(source.Uint64() >> 32)
	}
	return bits
}
