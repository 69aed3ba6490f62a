package postings

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Builder makes segments, one after another. The zero value is ready.
type Builder struct {
	dictionary
	cells []cell
	ends  []int // of each document's cells
}

// cell is a weight, and the index of its term's list.
type cell struct {
	list   uint32
	weight float32
}

// IsFull reports whether a segment of so many documents and weights should end.
func IsFull(documents, weights int) bool { return documents >= MaxDocuments || weights >= MaxWeights }

// Add adds a document, whose terms are distinct and whose weights are at least
// [MinWeight]. The segment must have fewer than [MaxDocuments] so far.
func (b *Builder) Add(terms []uint32, weights []float32) {
	b.reserve(len(terms))
	for k, term := range terms {
		slot := b.slot(term)
		if *slot == 0 {
			b.lists = append(b.lists, list{term: term})
			*slot = uint32(len(b.lists))
		}
		l := &b.lists[*slot-1]
		l.count++
		if weights[k] > l.greatest {
			l.greatest = weights[k]
		}
		b.cells = append(b.cells, cell{*slot - 1, weights[k]})
	}
	b.ends = append(b.ends, len(b.cells))
}

// Segment returns the segment of the documents added, and empties the builder.
func (b *Builder) Segment() *Segment {
	b.reserve(0)
	s := &Segment{dictionary: b.dictionary, documents: len(b.ends)}
	s.lists = slices.Clone(s.lists)

	// A writer is where a list's next posting goes, and what scales its weights.
	type writer struct {
		scale float64
		next  uint32
		dense bool
	}
	writers := make([]writer, len(s.lists))
	var postings, rows uint32
	for i := range s.lists {
		l := &s.lists[i]
		if s.isDense(l) {
			l.start, rows = rows, rows+uint32(s.rowLength())
			writers[i] = writer{stepsPerWeight(l, math.MaxUint8), l.start, true}
		} else {
			l.start, postings = postings, postings+l.count
			writers[i] = writer{stepsPerWeight(l, math.MaxUint16), l.start, false}
		}
	}
	s.postings, s.rows = make([]posting, postings), make([]uint8, rows)
	start := 0
	for place, end := range b.ends {
		for _, c := range b.cells[start:end] {
			w := &writers[c.list]
			impact := uint32(float64(c.weight)*w.scale) + 1
			if w.dense {
				s.rows[int(w.next)+place] = uint8(impact)
			} else {
				s.postings[w.next] = posting(uint32(place)<<16 | impact)
				w.next++
			}
		}
		start = end
	}
	*b = Builder{dictionary: dictionary{lists: b.lists[:0]}, cells: b.cells[:0], ends: b.ends[:0]}
	return s
}

// stepsPerWeight returns the scale that takes a list's greatest weight to just
// under the greatest impact, so that rounding up cannot pass it.
func stepsPerWeight(l *list, greatestImpact float64) float64 {
	return greatestImpact * (1 - 1e-12) / float64(l.greatest)
}

// BuildEach calls build for each of n segments of up to so many weights, in
// parallel, and charges for them.
func BuildEach(ctx context.Context, n, weights int, build func(b *Builder, i int) (*Segment, error)) error {
	// A segment is charged once it is known, so room for one counts as scratch.
	const scratchBytes = 8 + 4
	limited, err := parallel.LimitScratch(ctx, scratchBytes*float64(weights), "building an index")
	if err != nil {
		return err
	}
	newBuilder := func() *Builder { return &Builder{cells: make([]cell, 0, weights)} }
	return parallel.ForWith(limited, n, newBuilder, func(b *Builder, i int) error {
		s, err := build(b, i)
		if err != nil {
			return err
		}
		return memory.Charge(ctx, float64(s.footprint()), "an index")
	})
}
