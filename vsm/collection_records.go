package vsm

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/postings"
	"github.com/lexspace/lexspace/internal/store"
)

// eighths is how often a term occurs, in eighths of an occurrence.
type eighths uint32

const once eighths = 8

func (e eighths) float() float64 { return float64(e) / float64(once) }

// cells is a document's terms, in rising order, and their counts.
//
// Encoded, they are a row: for each term two varints, the number of terms skipped
// since the last and its count. Most take a byte, so that a collection can afford
// to keep every row, for exact scores, for deleting and for rebuilding.
type cells struct {
	terms  []uint32
	counts []eighths
}

// appendRow appends the encoded cells.
func (c *cells) appendRow(row []byte) []byte {
	next := uint32(0)
	for k, term := range c.terms {
		row = binary.AppendUvarint(binary.AppendUvarint(row, uint64(term-next)), uint64(c.counts[k]))
		next = term + 1
	}
	return row
}

// decode sets the cells from a row. It returns 1 + the last term, or more than any
// term if the row is not valid.
func (c *cells) decode(row []byte) (end uint64) { return c.decodeThrough(row, math.MaxUint32) }

// decodeThrough is decode, but stops once it has reached the given term.
func (c *cells) decodeThrough(row []byte, last uint32) (end uint64) {
	const continued = 0x80 // in a byte of a varint
	most := len(row) / 2
	terms, counts, n := memory.Resized(c.terms, most), memory.Resized(c.counts, most), 0
	for at := 0; at < len(row) && end <= uint64(last); n++ {
		var skipped, count uint64 = 0, continued
		size := 0
		if at+2 < len(row) {
			// Whether a skip takes one byte or two is too erratic to branch on.
			skipped, size = store.ShortUvarint(row[at], row[at+1])
			count, size = uint64(row[at+size]), size+1
		}
		if count >= continued || count == 0 || skipped >= store.LongUvarint {
			skipped, count, size = decodeCell(row[at:])
			if size == 0 {
				return math.MaxUint64
			}
		}
		end += skipped + 1
		terms[n], counts[n] = uint32(end-1), eighths(count)
		at += size
	}
	c.terms, c.counts = terms[:n], counts[:n]
	return end
}

// decodeCell decodes any cell. Its size is 0 if it is not valid.
func decodeCell(row []byte) (skipped, count uint64, size int) {
	skipped, n := binary.Uvarint(row)
	count, m := binary.Uvarint(row[max(n, 0):])
	if n <= 0 || m <= 0 || count == 0 || max(skipped, count) > math.MaxUint32 {
		return 0, 0, 0
	}
	return skipped, count, n + m
}

// records is a run of a collection's documents.
type records struct {
	ids     []uint32
	lengths []float64
	ends    []int // of the rows
	rows    []byte
}

// recordBytes is what a record takes beside its row.
const recordBytes = 20

func (r *records) len() int  { return len(r.ends) }
func (r *records) size() int { return len(r.rows) + recordBytes*r.len() }

func (r *records) mostCells() int { return len(r.rows) / 2 }
func (r *records) isFull() bool   { return postings.IsFull(r.len(), r.mostCells()) }

func (r *records) row(place int) []byte {
	if place == 0 {
		return r.rows[:r.ends[0]]
	}
	return r.rows[r.ends[place-1]:r.ends[place]]
}

// packer gathers records into runs that each fill a segment. The zero value is
// ready.
type packer struct {
	runs []records
	next records // reused from run to run
}

func (p *packer) add(ctx context.Context, id uint32, length float64, row []byte) error {
	r := &p.next
	if len(r.rows)+len(row) > cap(r.rows) { // Doubling leaves less garbage than append's growth.
		more := max(len(row), cap(r.rows))
		if err := memory.Charge(ctx, float64(more), "these documents"); err != nil {
			return err
		}
		r.rows = memory.Copy(r.rows, cap(r.rows)+more)
	}
	r.rows = append(r.rows, row...)
	r.ids, r.lengths, r.ends = append(r.ids, id), append(r.lengths, length), append(r.ends, len(r.rows))
	if r.isFull() {
		return p.flush(ctx)
	}
	return nil
}

// flush ends the run under way.
func (p *packer) flush(ctx context.Context) error {
	r := &p.next
	if r.len() == 0 {
		return nil
	}
	if err := memory.Charge(ctx, float64(r.size()), "these documents"); err != nil {
		return err
	}
	n := r.len()
	p.runs = append(p.runs, records{
		memory.Copy(r.ids, n), memory.Copy(r.lengths, n), memory.Copy(r.ends, n), memory.Copy(r.rows, len(r.rows)),
	})
	*r = records{r.ids[:0], r.lengths[:0], r.ends[:0], r.rows[:0]}
	return ctx.Err()
}
