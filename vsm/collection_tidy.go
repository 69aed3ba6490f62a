package vsm

// Tidying keeps a collection as small and as fast as a new one. It changes no
// result, so if it is cancelled or finds no memory, it waits for the next edit.
// Each rule lets some waste gather in proportion to the work of removing it, and so
// an edit takes constant time on average.

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/memory"
)

const (
	// A segment is rebuilt once one part in wasteRatio of it is deleted, and the
	// whole collection once unused terms and IDs take that part of it.
	wasteRatio = 16
	// leastWaste, in bytes, spares a tiny collection from starting afresh all the time.
	leastWaste = 16 << 10
	// maxDrift is how far the mean length may move from the one that a segment was
	// built with. The bounds on its scores widen by as much.
	maxDrift = 1.0 / 32
	// A segment that is not full is merged with all smaller ones, unless it is more
	// than mergeRatio times their size. That leaves a handful at most.
	mergeRatio = 8
)

func (c *Collection) tidy(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	old, w := c.contents, &c.analyzer.opts.Weighting
	if unused := old.tableBytes() - old.usedBytes; unused > max(leastWaste, old.footprint()/wasteRatio) {
		if fresh, err := old.snapshot().rebuild(ctx, w); err == nil {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.contents = fresh
		}
		return
	}
	kept, stale := old.partition()
	if len(stale) == 0 {
		return
	}
	if fresh, err := old.merge(ctx, w, stale); err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		old.segments = slices.Concat(kept, fresh)
		for _, s := range fresh {
			for place, id := range s.ids {
				old.where[id] = location{s, place}
			}
		}
	}
}

// partition tells the segments to keep from those to build anew.
func (c *contents) partition() (kept, stale []*segment) {
	var partial []*segment
	size := 0 // of what is stale or smaller than the segment at hand
	for _, s := range c.segments {
		switch {
		case s.deletedSize > s.size()/wasteRatio || math.Abs(s.drift(c.meanLength())) > maxDrift:
			stale, size = append(stale, s), size+s.size()-s.deletedSize
		case s.isFull():
			kept = append(kept, s)
		default:
			partial = append(partial, s)
		}
	}
	slices.SortStableFunc(partial, func(a, b *segment) int { return cmp.Compare(a.size(), b.size()) })
	merged := 0
	for i, s := range partial {
		if s.size()/mergeRatio < size {
			merged = i + 1
		}
		size += s.size()
	}
	slices.Reverse(partial[merged:]) // A search that starts on a large one finds a high floor soon.
	return append(kept, partial[merged:]...), append(stale, partial[:merged]...)
}

// drift returns how far the segment's weights may have moved. A weight grows with
// the mean length, but never faster than it.
func (s *segment) drift(meanLength float64) float64 { return meanLength/s.meanLength - 1 }

// merge returns new segments of the documents that are left in the given ones.
func (c *contents) merge(ctx context.Context, w *Weighting, segments []*segment) ([]*segment, error) {
	var p packer
	for _, s := range segments {
		for place := range s.len() {
			if s.deleted.Has(place) {
				continue
			}
			if err := p.add(ctx, s.ids[place], s.lengths[place], s.row(place)); err != nil {
				return nil, err
			}
		}
	}
	if err := p.flush(ctx); err != nil {
		return nil, err
	}
	return buildSegments(ctx, w, p.runs, c.meanLength(), c.terms.Len())
}
