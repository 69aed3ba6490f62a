// Package postings is the library's inverted index, and exact top-k search on it.
//
// An index is a list of immutable segments of up to 65,536 documents. A segment
// lists, for each term, the documents that hold it, with their weights rounded up
// to small integers called impacts. Those serve only to bound scores: a
// [Searcher] adds them up to find the few documents that could be among the best,
// and asks its caller for their exact scores. So the caller keeps the true
// weights, and decides what a score is.
package postings

import (
	"iter"
	"math/bits"
	"math/rand/v2"

	"github.com/lexspace/lexspace/internal/parallel"
)

const (
	// MaxDocuments is the most that a segment holds: a place there is 16 bits.
	MaxDocuments = 1 << 16
	// MaxWeights ends a segment of long documents sooner. It bounds a builder's
	// memory, and the time that it takes to rebuild one segment.
	MaxWeights = 3 << 21
	// MinWeight is the least weight that a segment takes.
	MinWeight = 1e-30

	// A term in more than one document in denseRatio gets a dense row, which vector
	// instructions add faster than a list that long can be followed.
	denseRatio = 16
)

// posting is a document's place in its segment, and below it a 16-bit impact.
type posting uint32

func (p posting) place() int { return int(p >> 16) }

// list says where a segment keeps a term.
type list struct {
	term     uint32
	count    uint32  // of documents
	start    uint32  // in Segment.postings, or in Segment.rows if it is dense
	greatest float32 // weight, for which the greatest impact stands
}

// dictionary finds the list of a term. It is a hash table, and not a slice by
// term, so that a small segment is small whatever the vocabulary.
type dictionary struct {
	lists []list
	slots []uint32 // open addressing; 1 + an index of lists, or 0
	seed  uint64   // random, so that no input collides by design
	shift uint
}

// home returns the first slot in which a term could be.
func (d *dictionary) home(term uint32) int {
	hash := uint64(term) * d.seed
	return int((hash ^ hash>>32) * 0x9e3779b97f4a7c15 >> (d.shift & 63))
}

// slot returns the slot that holds the term, or the empty one where it belongs.
func (d *dictionary) slot(term uint32) *uint32 {
	for i := d.home(term); ; i = (i + 1) & (len(d.slots) - 1) {
		if at := d.slots[i]; at == 0 || d.lists[at-1].term == term {
			return &d.slots[i]
		}
	}
}

// reserve keeps the table at most half full after n more terms.
func (d *dictionary) reserve(n int) {
	n = 2 * max(1, n+len(d.lists))
	if n <= len(d.slots) {
		return
	}
	width := uint(bits.Len(uint(n - 1)))
	d.slots, d.shift, d.seed = make([]uint32, 1<<width), 64-width, rand.Uint64()|1
	for i, l := range d.lists {
		*d.slot(l.term) = uint32(i) + 1
	}
}

// Segment is the postings of a run of documents. It is immutable.
type Segment struct {
	dictionary
	documents int
	postings  []posting
	rows      []uint8 // for each dense term, an 8-bit impact for every place
}

// Len returns the number of documents.
func (s *Segment) Len() int { return s.documents }

// Terms yields each term, and the number of documents that hold it.
func (s *Segment) Terms() iter.Seq2[uint32, int] {
	return func(yield func(uint32, int) bool) {
		for _, l := range s.lists {
			if !yield(l.term, int(l.count)) {
				return
			}
		}
	}
}

// footprint returns the bytes of memory that the segment holds.
func (s *Segment) footprint() int {
	const listBytes = 16
	return listBytes*len(s.lists) + 4*(len(s.slots)+len(s.postings)) + len(s.rows)
}

// rowLength is the number of documents, padded for the kernels.
func (s *Segment) rowLength() int { return parallel.RoundUp(s.documents, vectorPlaces) }

func (s *Segment) isDense(l *list) bool { return int(l.count) > s.rowLength()/denseRatio }

// warm reads what opening the terms is likely to, and returns a sum of no meaning.
// No branch depends on what it reads, so the waits for memory overlap.
func (s *Segment) warm(terms []Term) (sum uint32) {
	if len(s.postings) == 0 {
		return 0
	}
	for _, term := range terms {
		l := &s.lists[max(s.slots[s.home(term.ID)], 1)-1]
		sum += uint32(s.postings[min(l.start, uint32(len(s.postings)-1))])
	}
	return sum
}

// open returns a cursor at the start of a term's list, if there is one.
func (s *Segment) open(term uint32) (c cursor, ok bool) {
	at := *s.slot(term)
	if at == 0 {
		return c, false
	}
	l := &s.lists[at-1]
	c.greatest = float64(l.greatest)
	if s.isDense(l) {
		c.row = s.rows[l.start:][:s.rowLength()]
	} else {
		c.postings = s.postings[l.start:][:l.count]
	}
	return c, true
}
