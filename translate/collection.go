package translate

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

const (
	neighbors    = 8 // partners considered for each document
	hubNeighbors = 4 // scores whose mean says how much of a hub a document is
)

// collection is one side of an alignment.
type collection struct {
	// distinct holds each distinct document that can match.
	distinct *Vectors
	// rows are its vectors. If only cosines count, and those are too few to show
	// how close a stranger comes, samples of the reference set follow.
	rows linalg.Fixed
	// copies lists the caller's documents that equal each distinct one.
	copies [][]int
	// nearest lists the best rows of the other side for each row, best first.
	nearest [][]topk.Item
}

func newCollection(ctx context.Context, v *Vectors) (c *collection, err error) {
	c = &collection{distinct: v, copies: groupCopies(ctx, v)}
	if len(c.copies) < v.Len() {
		firsts := make([]int, len(c.copies))
		for k, copies := range c.copies {
			firsts[k] = copies[0]
		}
		if c.distinct, err = v.pick(ctx, firsts); err != nil {
			return nil, err
		}
	}
	c.rows = c.distinct.rows
	if samples := v.side.samples; v.wording == nil && c.rows.Rows < samples.Rows {
		c.rows = linalg.NewFixed(samples.Rows, samples.Cols)
		for i := range samples.Rows {
			if i < len(c.copies) {
				copy(c.rows.Row(i), c.distinct.rows.Row(i))
			} else {
				copy(c.rows.Row(i), samples.Row(i))
			}
		}
	}
	return c, ctx.Err()
}

// groupCopies returns the indexes of each set of equal documents that can match.
// As each other's rivals, they would all seem doubtful. It stops with ctx.
func groupCopies(ctx context.Context, v *Vectors) [][]int {
	// Equal rows have equal products with the probe, and others seldom do.
	m := v.rows
	probe, wave := linalg.NewFixed(1, m.Cols), make([]float32, m.Cols)
	for j := range wave {
		wave[j] = float32(math.Sin(float64(j + 1)))
	}
	probe.SetRow(0, wave, float32(inverseRoot(float64(m.Cols))))
	type key struct {
		product float32
		wording uint64
	}
	var groups [][]int
	byKey := make(map[key][]int, m.Rows)
	for i := 0; i < m.Rows && ctx.Err() == nil; i++ {
		row, key := m.Row(i), key{m.Dot(i, probe, 0), v.wording.digest(i)}
		known := byKey[key]
		at := slices.IndexFunc(known, func(g int) bool { return slices.Equal(m.Row(groups[g][0]), row) })
		if at >= 0 {
			groups[known[at]] = append(groups[known[at]], i)
		} else if key.wording != 0 || !isZero(row) {
			byKey[key], groups = append(known, len(groups)), append(groups, []int{i})
		}
	}
	return groups
}

// findNeighbors finds the nearest rows of each side by their cosines.
func findNeighbors(ctx context.Context, a, b *collection, progress *parallel.Progress) error {
	var heaps [2][]topk.Heap
	for k, c := range []*collection{a, b} {
		size := func(int) int { return neighbors }
		if w := c.distinct.wording; w != nil {
			size = func(i int) int { return max(hubNeighbors, shortlistSize(w, i)/2) } // Both sides draw one up.
		}
		var err error
		if heaps[k], err = newHeaps(ctx, c.rows.Rows, size); err != nil {
			return err
		}
	}
	if err := scan(ctx, a.rows, b.rows, heaps[0], heaps[1], progress); err != nil {
		return err
	}
	a.setNearest(heaps[0])
	b.setNearest(heaps[1])
	return ctx.Err()
}

// rescoreNeighbors ranks the neighbours of both sides anew, by all the evidence.
// It returns that on each neighbour of each source.
func rescoreNeighbors(ctx context.Context, a, b *collection, progress *parallel.Progress) ([][]evidence, error) {
	const sourceBytes = neighbors * 160
	if err := memory.Charge(ctx, sourceBytes*float64(a.rows.Rows), "the evidence on %d texts", a.rows.Rows); err != nil {
		return nil, err
	}
	t, err := b.distinct.targetsFor(ctx, a.distinct.side)
	if err != nil {
		return nil, err
	}
	shortlists, kept := joinShortlists(a, b), make([][]evidence, a.rows.Rows)
	a.nearest = make([][]topk.Item, a.rows.Rows)
	err = t.eachSource(ctx, a.distinct.wording, func(j *judge, i int) {
		shortlists[i] = j.addByWords(shortlists[i], a.distinct, i, b.distinct)
		j.rescore(shortlists[i])
		a.nearest[i] = shortlists[i][:min(neighbors, len(shortlists[i]))]
		kept[i] = make([]evidence, len(a.nearest[i]))
		for rank, item := range a.nearest[i] {
			kept[i][rank] = *evidenceOn(item.Index, j.weighed)
		}
		progress.Add(1)
	})
	if err != nil {
		return nil, err
	}
	heaps, err := newHeaps(ctx, b.rows.Rows, func(int) int { return neighbors })
	for i := 0; i < len(shortlists) && err == nil; i++ {
		for _, item := range shortlists[i] {
			heaps[item.Index].Push(i, item.Score)
		}
		err = ctx.Err()
	}
	b.setNearest(heaps)
	return kept, err
}

// joinShortlists returns for each source its nearest targets, and those to which
// it is among the nearest.
func joinShortlists(a, b *collection) [][]topk.Item {
	joined := slices.Clone(a.nearest)
	for j, items := range b.nearest {
		for _, item := range items {
			if back := (topk.Item{Index: j, Score: item.Score}); !slices.Contains(a.nearest[item.Index], back) {
				joined[item.Index] = append(joined[item.Index], back)
			}
		}
	}
	return joined
}

func (c *collection) setNearest(heaps []topk.Heap) {
	c.nearest = make([][]topk.Item, len(heaps))
	for i := range heaps {
		c.nearest[i] = heaps[i].Sorted()
	}
}

// hubness returns the mean of the best scores of row i. One that is missing or
// below 0 counts as 0.
func (c *collection) hubness(i int) float64 { return meanOfBest(c.nearest[i]) }

func meanOfBest(items []topk.Item) (mean float64) {
	for _, item := range items[:min(hubNeighbors, len(items))] {
		mean += max(item.Score, 0) / hubNeighbors
	}
	return mean
}
