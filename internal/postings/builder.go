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
	// known spares the terms with low numbers the hash table, whose collisions are
	// too erratic to predict. It has 1 + the index of a term's list, or 0.
	known []uint32
	cells []cell
	ends  []int     // of each document's cells
	dense []posting // on their way to the rows
}

func newBuilder(weights int) *Builder {
	const mostKnown = 1 << 18
	return &Builder{known: memory.Zeros[uint32](min(weights, mostKnown)), cells: make([]cell, 0, weights)}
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
	b.cells = slices.Grow(b.cells, len(terms))
	cells, weights := b.cells[len(b.cells):][:len(terms)], weights[:len(terms)]
	for k, term := range terms {
		var at uint32
		if term < uint32(len(b.known)) {
			at = b.known[term]
		}
		if at == 0 {
			at = b.find(term)
		}
		l := &b.lists[at-1]
		l.count++
		if weights[k] > l.greatest {
			l.greatest = weights[k]
		}
		cells[k] = cell{at - 1, weights[k]}
	}
	b.cells = b.cells[:len(b.cells)+len(terms)]
	b.ends = append(b.ends, len(b.cells))
}

// find returns 1 + the index of a term's list, which it starts if need be.
func (b *Builder) find(term uint32) uint32 {
	b.reserve(1)
	slot := b.slot(term)
	if *slot == 0 {
		b.lists = append(b.lists, list{term: term})
		*slot = uint32(len(b.lists))
	}
	if term < uint32(len(b.known)) {
		b.known[term] = *slot
	}
	return *slot
}

// writer is where a list's next posting goes, and what scales its weights.
type writer struct {
	scale float64
	next  uint32
	dense uint8 // 1 or 0, which chooses the slice without a branch
}

// Segment returns the segment of the documents added, and empties the builder.
func (b *Builder) Segment() *Segment {
	b.reserve(0)
	s := &Segment{dictionary: b.dictionary, documents: len(b.ends)}
	s.lists = memory.Copy(s.lists, len(s.lists))
	writers := make([]writer, len(s.lists))
	var sizes [2]uint32
	for i := range s.lists {
		l, w := &s.lists[i], &writers[i]
		if s.isDense(l) {
			w.dense = 1
		}
		// The greatest weight goes just under the greatest impact, to allow rounding up.
		w.scale = math.MaxUint16 * (1 - 1e-12) / float64(l.greatest)
		l.start, w.next = sizes[w.dense], sizes[w.dense]
		sizes[w.dense] += l.count
	}
	s.postings, b.dense = make([]posting, sizes[0]), memory.Resized(b.dense, int(sizes[1]))
	targets, start := [2][]posting{s.postings, b.dense}, 0
	for place, end := range b.ends {
		for _, c := range b.cells[start:end] {
			w := &writers[c.list]
			impact := uint32(float64(c.weight)*w.scale) + 1
			targets[w.dense&1][w.next] = posting(uint32(place)<<16 | impact)
			w.next++
		}
		start = end
	}
	s.fillRows(b.dense)
	clear(b.known)
	b.dictionary, b.cells, b.ends = dictionary{lists: b.lists[:0]}, b.cells[:0], b.ends[:0]
	return s
}

// fillRows turns the postings of the dense terms into rows.
func (s *Segment) fillRows(postings []posting) {
	const step = math.MaxUint16 / math.MaxUint8
	var dense []*list
	for i := range s.lists {
		if s.isDense(&s.lists[i]) {
			dense = append(dense, &s.lists[i])
		}
	}
	s.rows = make([]uint8, len(dense)*s.rowLength())
	for i, l := range dense {
		row := s.rows[i*s.rowLength():]
		for _, p := range postings[l.start:][:l.count] {
			row[p.place()] = uint8((uint32(uint16(p)) + step - 1) / step)
		}
		l.start = uint32(i * s.rowLength())
	}
}

// BuildEach calls build for each of n segments of up to so many weights, in
// parallel, and charges for them.
func BuildEach(ctx context.Context, n, weights int, build func(b *Builder, i int) (*Segment, error)) error {
	// A segment is charged once it is known, so room for one counts as scratch.
	const scratchBytes = 8 + 2 + 4
	limited, err := parallel.LimitScratch(ctx, scratchBytes*float64(weights), "building an index")
	if err != nil {
		return err
	}
	builder := func() *Builder { return newBuilder(weights) }
	return parallel.ForWith(limited, n, builder, func(b *Builder, i int) error {
		s, err := build(b, i)
		if err != nil {
			return err
		}
		return memory.Charge(ctx, float64(s.footprint()), "an index")
	})
}
