package vsm

// A collection keeps its documents in segments, each a run of records and their
// postings. A segment never changes, but for its set of deleted places. An edit
// adds segments and marks places, and keeps the statistics of BM25 exact. Then
// it tidies: see collection_tidy.go.

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/postings"
)

// contents is the documents of a collection. The numbers of its terms and IDs
// last as long as it does, even when no document has them any more.
type contents struct {
	terms    intern.Table // tags too: see tagMark
	df       []int32      // by term
	ids      intern.Table
	where    []location // by ID
	segments []*segment

	documents int
	length    float64 // of them all
	usedBytes float64 // of the two tables, for the terms and IDs in use

	// Readers remember the terms' numbers.
	readers sync.Pool // of *termReader
	spare   atomic.Pointer[termReader]

	row cells // an edit's scratch
}

// location is where a document is. It is zero if there is none.
type location struct {
	segment *segment
	place   int
}

type segment struct {
	records
	index      *postings.Segment
	meanLength float64 // with which the index weighed the terms

	deleted     postings.Set
	deletedSize int
}

func (c *contents) find(id string) location {
	if number, ok := c.ids.Find(id); ok {
		return c.where[number]
	}
	return location{}
}

// tagTerms returns the term of each tag, which is noTerm if no document has had it.
func (c *contents) tagTerms(tags []string) (terms []uint32) {
	for _, tag := range tags {
		terms = append(terms, numberIn(&c.terms, tagMark+tag))
	}
	return terms
}

func meanLength(length float64, documents int) float64 {
	return max(length, 1) / float64(max(documents, 1))
}

func (c *contents) meanLength() float64 { return meanLength(c.length, c.documents) }

// tableBytes returns what the terms and IDs take, in use or not.
func (c *contents) tableBytes() float64 {
	return tableBytes(c.terms.Len()+c.ids.Len(), c.terms.Size()+c.ids.Size())
}

// footprint returns about how many bytes the contents take.
func (c *contents) footprint() float64 {
	const bytesPerSize = 3 // The postings take twice what the records do.
	bytes := c.tableBytes()
	for _, s := range c.segments {
		bytes += bytesPerSize * float64(s.size())
	}
	return bytes
}

// prepare builds the segments of new records, and charges for adding them with
// the given IDs.
func (c *contents) prepare(ctx context.Context, w *Weighting, runs []records, id func(int) string) ([]*segment, error) {
	const locationBytes = 16 + 4
	length, n, size := c.length, 0, 0
	for _, run := range runs {
		length, n = length+sum(run.lengths), n+run.len()
	}
	for i := range n {
		size += len(id(i))
	}
	bytes := tableBytes(n, size) + locationBytes*float64(n)
	if err := memory.Charge(ctx, bytes, "the IDs of %d documents", n); err != nil {
		return nil, err
	}
	return buildSegments(ctx, w, runs, meanLength(length, c.documents+n), c.terms.Len())
}

var errBadRecord = errors.New("the file is damaged: a document's terms are out of range")

// buildSegments indexes runs of records over a vocabulary of so many terms.
func buildSegments(ctx context.Context, w *Weighting, runs []records, mean float64, terms int) ([]*segment, error) {
	const recordsPerCheck = 1 << 10
	segments, most := make([]*segment, len(runs)), 0
	for _, run := range runs {
		most = max(most, run.mostCells())
	}
	err := postings.BuildEach(ctx, len(runs), most, func(b *postings.Builder, i int) (*postings.Segment, error) {
		run := &runs[i]
		var row cells
		var weights []float32
		for place := range run.len() {
			if place%recordsPerCheck == recordsPerCheck-1 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if row.decode(run.row(place)) > uint64(terms) {
				return nil, errBadRecord
			}
			half := w.halfSaturation(max(run.lengths[place], 1), mean)
			weights = weights[:0]
			for _, count := range row.counts {
				weights = append(weights, float32(w.saturate(count.float(), half)))
			}
			b.Add(row.terms, weights)
		}
		segments[i] = &segment{records: *run, index: b.Segment(), meanLength: mean}
		return segments[i].index, nil
	})
	return segments, err
}

// add adds prepared segments. A document replaces any that has its ID.
func (c *contents) add(segments []*segment, id func(int) string) {
	c.df = append(c.df, make([]int32, c.terms.Len()-len(c.df))...)
	n := 0
	for _, s := range segments {
		n += s.len()
		for term, count := range s.index.Terms() {
			c.count(term, int32(count))
		}
	}
	if n > c.ids.Len() {
		c.ids.Grow(n)
		c.where = append(make([]location, 0, len(c.where)+n), c.where...)
	}
	i := 0
	for _, s := range segments {
		for place := range s.len() {
			name := id(i)
			number := c.ids.Add(name)
			if int(number) == len(c.where) {
				c.where = append(c.where, location{})
			} else if old := c.where[number]; old.segment != nil {
				c.remove(old)
			}
			s.ids[place], c.where[number] = number, location{s, place}
			c.documents++
			c.length += s.lengths[place]
			c.usedBytes += tableBytes(1, len(name))
			i++
		}
	}
	c.segments = append(c.segments, segments...)
}

func (c *contents) remove(at location) {
	s, id := at.segment, at.segment.ids[at.place]
	row := s.row(at.place)
	c.row.decode(row)
	for _, term := range c.row.terms {
		c.count(term, -1)
	}
	if cap(c.row.terms) > stride {
		c.row = cells{}
	}
	s.deleted.Add(at.place)
	s.deletedSize += recordBytes + len(row)
	c.where[id] = location{}
	c.documents--
	c.length -= s.lengths[at.place]
	c.usedBytes -= tableBytes(1, len(c.ids.Word(id)))
}

// count changes the number of documents that hold a term.
func (c *contents) count(term uint32, change int32) {
	if c.df[term] == 0 {
		c.usedBytes += tableBytes(1, len(c.terms.Word(term)))
	}
	c.df[term] += change
	if c.df[term] == 0 {
		c.usedBytes -= tableBytes(1, len(c.terms.Word(term)))
	}
}
