package mantel

import (
	"cmp"
	"context"
	"math"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/permsum"
)

// A cell's code is the whole part of its average rank, which orders and ties
// cells as their values do.
const missingCode = math.MaxUint32

// cellsPerCheck is how many cells are handled between checks of the context.
const cellsPerCheck = 1 << 17

// ordered lists the cells of y from least to greatest, for the statistics that
// must compare ranks under each permutation. Both matrices hold ranks.
type ordered struct {
	x, y  *matrix
	codes []uint32 // of x, as a square
	cells []cell   // without the missing ones
	ends  []uint32 // of each group of tied cells

	newWalker func(*ordered) walker // called once for each goroutine
}

// walker returns the correlation of the cells with the codes of their partners
// in x.
type walker func(ctx context.Context, partners []uint32) (float64, error)

type cell struct{ i, j uint16 }

func newOrdered(ctx context.Context, x, y *matrix, newWalker func(*ordered) walker) (statistic, error) {
	o := &ordered{x: x, y: y, newWalker: newWalker}
	// The codes take 4n² bytes, and each pair 4 in each of next, ends and cells.
	if err := chargeSquares(ctx, 4+6*float64(sides(x, y)), x.n); err != nil {
		return nil, err
	}
	o.codes = make([]uint32, x.n*x.n)
	next := make([]uint32, y.cells())
	err := cmp.Or(
		x.eachCode(ctx, 2, func(code uint32, c cell) { o.codes[int(c.i)*x.n+int(c.j)] = code }),
		y.eachCode(ctx, sides(x, y), func(code uint32, _ cell) {
			if code != missingCode {
				next[code]++
			}
		}))
	if err != nil {
		return nil, err
	}
	o.ends = make([]uint32, 0, len(next))
	var end uint32
	for code, size := range next {
		if code%cellsPerCheck == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if size > 0 {
			next[code], end = end, end+size
			o.ends = append(o.ends, end)
		}
	}
	o.cells = make([]cell, end)
	return o, y.eachCode(ctx, sides(x, y), func(code uint32, c cell) {
		if code != missingCode {
			o.cells[next[code]] = c
			next[code]++
		}
	})
}

// eachCode visits the cells of a matrix of ranks on one or both sides.
func (m *matrix) eachCode(ctx context.Context, sides int, visit func(code uint32, c cell)) error {
	for side := range sides {
		for i := 0; i < m.n && ctx.Err() == nil; i++ {
			for k, rank := range m.half(side)[i] {
				code, at := uint32(missingCode), [2]uint16{uint16(i), uint16(i + 1 + k)}
				if !math.IsNaN(rank) {
					code = uint32(rank)
				}
				visit(code, cell{at[side], at[1-side]})
			}
		}
	}
	return ctx.Err()
}

// gather sets partners to the code in the permuted x of each of the cells.
func (o *ordered) gather(ctx context.Context, partners []uint32, order []int32) error {
	n, codes := o.x.n, o.codes
	for lo := 0; lo < len(o.cells) && ctx.Err() == nil; lo += cellsPerCheck {
		for k, c := range o.cells[lo:min(len(o.cells), lo+cellsPerCheck)] {
			partners[lo+k] = codes[int(order[c.i])*n+int(order[c.j])]
		}
	}
	return ctx.Err()
}

func (o *ordered) observed(ctx context.Context) (float64, error) {
	return unpermuted(ctx, o, o.x.n, o.x.name, o.y.name)
}

func (o *ordered) cost() float64 { return orderedPairCost * float64(len(o.cells)) }

func (o *ordered) permuted(ctx context.Context, out []estimate, perms permsum.Permutations, _ bool) error {
	type scratch struct {
		partners []uint32
		walk     walker
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	ctx, err := parallel.LimitScratch(ctx, 4*float64(len(o.cells))+9*float64(o.x.cells()), "the order of the pairs")
	if err != nil {
		return err
	}
	size := 1 + cellsPerCheck/16/len(o.cells)
	newScratch := func() scratch { return scratch{make([]uint32, len(o.cells)), o.newWalker(o)} }
	return parallel.BlocksWith(ctx, len(out), size, newScratch, func(s scratch, lo, hi int) error {
		for k := lo; k < hi; k++ {
			order, _ := perms.At(k)
			if err := o.gather(ctx, s.partners, order); err != nil {
				return err
			}
			r, err := s.walk(ctx, s.partners)
			if err != nil {
				return err
			}
			out[k] = estimate{r: r}
		}
		return nil
	})
}

// spearman is Spearman's correlation over the pairs that both matrices have,
// which it ranks again by counting their codes.
type spearman struct {
	*ordered
	ranks []float64 // of each code
}

func (o *ordered) spearman() walker { return spearman{o, make([]float64, o.x.cells())}.rho }

func (s spearman) rho(ctx context.Context, partners []uint32) (float64, error) {
	ranks := s.ranks
	clear(ranks)
	var count float64
	for k, code := range partners {
		if k%cellsPerCheck == 0 && ctx.Err() != nil {
			return 0, ctx.Err()
		}
		if code != missingCode {
			ranks[code]++
			count++
		}
	}
	// Ranks are centred: a group's is the middle of its run, less count/2.
	var xx, yy, xy float64
	passed := -count / 2
	for code, size := range ranks {
		rank := passed + size/2
		ranks[code], xx, passed = rank, xx+size*rank*rank, passed+size
	}
	start := 0
	passed = -count / 2
	for _, end := range s.ends {
		var size, sum float64
		for k, code := range partners[start:end] {
			if (start+k)%cellsPerCheck == 0 && ctx.Err() != nil {
				return 0, ctx.Err()
			}
			if code != missingCode {
				size, sum = size+1, sum+ranks[code]
			}
		}
		rank := passed + size/2
		yy, xy, passed, start = yy+size*rank*rank, xy+sum*rank, passed+size, int(end)
	}
	return xy / math.Sqrt(xx*yy), nil
}
