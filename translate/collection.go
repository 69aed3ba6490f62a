package translate

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

const (
	neighbors    = 8 // partners considered for each document
	hubNeighbors = 4 // cosines whose mean says how much of a hub a document is
)

// collection is one side of an alignment.
type collection struct {
	// rows holds each distinct vector that is not zero. If those are too few to
	// show how close a stranger comes, samples of the reference set follow.
	rows linalg.Fixed
	// copies lists the caller's documents that have each distinct vector.
	copies [][]int
	// nearest lists the rows of the other side nearest to each row, best first.
	nearest [][]topk.Item
	hubness []float64
}

func newCollection(ctx context.Context, v *Vectors) (*collection, error) {
	copies, samples := groupCopies(ctx, v.rows), v.side.samples
	n := max(len(copies), samples.Rows)
	if len(copies) == max(v.rows.Rows, samples.Rows) {
		return &collection{rows: v.rows, copies: copies}, ctx.Err()
	}
	if err := chargeVectors(ctx, n, v.rows.Cols); err != nil {
		return nil, err
	}
	rows := linalg.NewFixed(n, v.rows.Cols)
	return &collection{rows: rows, copies: copies}, parallel.For(ctx, n, func(i int) error {
		if i < len(copies) {
			copy(rows.Row(i), v.rows.Row(copies[i][0]))
		} else {
			copy(rows.Row(i), samples.Row(i))
		}
		return nil
	})
}

// groupCopies returns the indexes of each set of equal rows that are not zero.
// As each other's rivals, they would all seem doubtful. It stops with ctx.
func groupCopies(ctx context.Context, m linalg.Fixed) [][]int {
	// Equal rows have equal products with the probe, and others seldom do.
	probe, wave := linalg.NewFixed(1, m.Cols), make([]float32, m.Cols)
	for j := range wave {
		wave[j] = float32(math.Sin(float64(j + 1)))
	}
	probe.SetRow(0, wave, float32(inverseRoot(float64(m.Cols))))
	var groups [][]int
	byProduct := make(map[float32][]int, m.Rows)
	for i := 0; i < m.Rows && ctx.Err() == nil; i++ {
		row, key := m.Row(i), m.Dot(i, probe, 0)
		known := byProduct[key]
		at := slices.IndexFunc(known, func(g int) bool { return slices.Equal(m.Row(groups[g][0]), row) })
		if at >= 0 {
			groups[known[at]] = append(groups[known[at]], i)
		} else if !isZero(row) {
			byProduct[key], groups = append(known, len(groups)), append(groups, []int{i})
		}
	}
	return groups
}

func findNeighbors(ctx context.Context, a, b *collection, report func(done, total int)) error {
	packed, err := packRows(ctx, b.rows)
	if err != nil {
		return err
	}
	heaps, err := newHeaps(ctx, a.rows.Rows+b.rows.Rows, neighbors)
	if err != nil {
		return err
	}
	ofA, ofB := heaps[:a.rows.Rows], heaps[a.rows.Rows:]
	if err := packed.scan(ctx, a.rows, ofA, ofB, parallel.NewProgress(report, a.rows.Rows)); err != nil {
		return err
	}
	a.setNearest(ofA)
	b.setNearest(ofB)
	return ctx.Err()
}

func (c *collection) setNearest(heaps []topk.Heap) {
	c.nearest, c.hubness = make([][]topk.Item, len(heaps)), make([]float64, len(heaps))
	for i := range heaps {
		c.nearest[i] = heaps[i].Sorted()
		for _, item := range c.nearest[i][:min(hubNeighbors, len(c.nearest[i]))] {
			c.hubness[i] += item.Score / hubNeighbors
		}
	}
}
