package analysis

import (
	"math/bits"

	"github.com/lexspace/lexspace/internal/intern"
)

// chunkCache remembers the terms of each chunk of text, byte for byte, so that it
// is decoded, folded and stemmed only once. A chunk lies between ASCII white
// space or common punctuation: see [token.InChunk]. For each window of a text:
//
//  1. find the edges of its chunks (window.cut)
//  2. pack and hash a batch of them (window.pack)
//  3. look for all of those in their home slots (probeHomes)
//  4. take the few others one by one (appendChunk)
//
// The zero value is empty. It is not safe for concurrent use.
type chunkCache struct {
	// A chunk's value is oneTerm + its one term, or else 1 + its place in lists.
	short  chunkTable
	long   intern.Table
	values []uint32 // of the long chunks
	lists  []uint32 // counts, each followed by that many terms

	window window
	found  [batchSize]uint32
}

const (
	maxChunk = 48 // Longer ones seldom recur.
	oneTerm  = 1 << 31
)

// len returns the number of chunks remembered.
func (c *chunkCache) len() int { return c.short.used + c.long.Len() }

// splitFunc appends the terms of a chunk that the cache does not know. They must
// be below oneTerm, and depend on the chunk alone.
type splitFunc func(ids []uint32, chunk string) []uint32

// append appends the terms of a text.
func (c *chunkCache) append(ids []uint32, text string, split splitFunc) []uint32 {
	for text != "" {
		n, fits := nextWindow(text)
		if fits {
			ids = c.appendWindow(ids, text[:n], split)
		} else {
			ids = split(ids, text[:n])
		}
		text = text[n:]
	}
	return ids
}

func (c *chunkCache) appendWindow(ids []uint32, text string, split splitFunc) []uint32 {
	for edges := c.window.cut(text); len(edges) > 0; {
		n, done := min(batchSize, len(edges)/2), 0
		c.short.reserve(n)
		c.window.pack(edges[:2*n], &c.short)
		for missed := c.probeHomes(n); missed != 0; missed &= missed - 1 {
			i := bits.TrailingZeros64(missed)
			ids = append(ids, c.found[done:i]...)
			ids = c.appendChunk(ids, text[edges[2*i]:edges[2*i+1]], c.window.batch[i], split)
			done = i + 1
		}
		ids, edges = append(ids, c.found[done:n]...), edges[2*n:]
	}
	return ids
}

// probeHomes fills found, and returns a bit for each chunk of the batch that is
// not in its home slot or is not one term. No branch depends on the table, so
// the waits for memory overlap.
func (c *chunkCache) probeHomes(n int) (missed uint64) {
	slots, batch, found := c.short.slots, c.window.batch[:n], c.found[:n]
	for i := n - 1; i >= 0; i-- {
		chunk := &batch[i]
		slot := &slots[chunk.value]
		found[i] = slot.value - oneTerm
		differs := (slot.lo ^ chunk.lo) | uint64((slot.hi^chunk.hi)|found[i]&oneTerm)
		missed = missed<<1 | (differs|-differs)>>63 // The new bit is 1 unless differs is 0.
	}
	return missed
}

// appendChunk appends the terms of any chunk.
func (c *chunkCache) appendChunk(ids []uint32, chunk string, p packed, split splitFunc) []uint32 {
	var value *uint32
	switch {
	case len(chunk) > maxChunk:
		return split(ids, chunk)
	case len(chunk) > maxPacked:
		id := int(c.long.Add(chunk))
		if id == len(c.values) {
			c.values = append(c.values, 0)
		}
		value = &c.values[id]
	default:
		slot := c.short.find(p.lo, p.hi)
		if slot.lo == 0 {
			slot.lo, slot.hi = p.lo, p.hi
			c.short.used++
		}
		value = &slot.value
	}
	switch {
	case *value >= oneTerm:
		return append(ids, *value-oneTerm)
	case *value > 0:
		return append(ids, c.lists[*value:][:c.lists[*value-1]]...)
	}
	n := len(ids)
	ids = split(ids, chunk)
	if len(ids) == n+1 {
		*value = oneTerm + ids[n]
	} else {
		*value = uint32(len(c.lists)) + 1
		c.lists = append(append(c.lists, uint32(len(ids)-n)), ids[n:]...)
	}
	return ids
}
