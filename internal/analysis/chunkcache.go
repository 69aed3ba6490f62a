package analysis

import (
	"math/bits"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/token"
)

// chunkCache numbers the words of texts several times faster than a [token.Scanner], once
// most of them have been met. It cuts a text into chunks at ASCII white space
// and common punctuation, which no word crosses under any [token.Rules], and remembers
// the numbers that each chunk gave, byte for byte. So a chunk is decoded, folded
// and normalised only once, in any script.
//
// The zero value is empty. It is not safe for concurrent use, and grows with
// the number of distinct chunks.
type chunkCache struct {
	// A chunk's value is oneTerm + its one number, or else 1 + its place in lists.
	short  chunkTable
	long   intern.Table
	values []uint32 // of the long chunks
	lists  []uint32 // counts, each followed by that many numbers

	window window
	found  [batchSize]uint32
}

const (
	maxChunk = 48 // Longer ones seldom recur.
	oneTerm  = 1 << 31
)

// len returns the number of chunks remembered.
func (m *chunkCache) len() int { return m.short.used + m.long.Len() }

// append appends the numbers of the text's words. For a chunk that it does not
// know it calls split, which must append numbers below 2³¹ that depend on the
// chunk alone.
func (m *chunkCache) append(ids []uint32, text string, split func(ids []uint32, chunk string) []uint32) []uint32 {
	for text != "" {
		n := min(len(text), windowSize-1)
		for n > 0 && n < len(text) && token.InChunk(text[n]) {
			n--
		}
		if n > 0 {
			ids = m.appendWindow(ids, text[:n], split)
		} else { // A chunk fills the window.
			n = windowSize
			for n < len(text) && token.InChunk(text[n]) {
				n++
			}
			ids = split(ids, text[:n])
		}
		text = text[n:]
	}
	return ids
}

func (m *chunkCache) appendWindow(ids []uint32, text string, split func([]uint32, string) []uint32) []uint32 {
	for edges := m.window.cut(text); len(edges) > 0; {
		n, done := min(batchSize, len(edges)/2), 0
		m.short.reserve(n)
		m.window.pack(edges[:2*n], &m.short)
		for missed := m.guess(n); missed != 0; missed &= missed - 1 {
			i := bits.TrailingZeros64(missed)
			ids = m.appendChunk(append(ids, m.found[done:i]...), text[edges[2*i]:edges[2*i+1]], m.window.batch[i], split)
			done = i + 1
		}
		ids, edges = append(ids, m.found[done:n]...), edges[2*n:]
	}
	return ids
}

// guess looks for each chunk of the batch in its home slot, and returns a bit
// for each that is not there or is not one word. The loop is short and no branch
// depends on the table, so the waits for memory overlap.
func (m *chunkCache) guess(n int) (missed uint64) {
	slots, batch, found := m.short.slots, m.window.batch[:n], m.found[:n]
	for i := n - 1; i >= 0; i-- {
		chunk := &batch[i]
		slot := &slots[chunk.value]
		found[i] = slot.value - oneTerm
		differs := (slot.lo ^ chunk.lo) | uint64((slot.hi^chunk.hi)|found[i]&oneTerm)
		_, carry := bits.Add64(differs, ^uint64(0), 0)
		missed, _ = bits.Add64(missed, missed, carry)
	}
	return missed
}

// appendChunk appends the numbers of any chunk.
func (m *chunkCache) appendChunk(ids []uint32, chunk string, p packed, split func([]uint32, string) []uint32) []uint32 {
	var value *uint32
	switch {
	case len(chunk) > maxChunk:
		return split(ids, chunk)
	case len(chunk) > maxPacked:
		id := int(m.long.Add(chunk))
		if id == len(m.values) {
			m.values = append(m.values, 0)
		}
		value = &m.values[id]
	default:
		slot := m.short.find(p.lo, p.hi)
		if slot.lo == 0 {
			slot.lo, slot.hi = p.lo, p.hi
			m.short.used++
		}
		value = &slot.value
	}
	if *value >= oneTerm {
		return append(ids, *value-oneTerm)
	}
	if *value > 0 {
		return append(ids, m.lists[*value:][:m.lists[*value-1]]...)
	}
	n := len(ids)
	if ids = split(ids, chunk); len(ids) == n+1 {
		*value = oneTerm + ids[n]
	} else {
		*value = uint32(len(m.lists)) + 1
		m.lists = append(append(m.lists, uint32(len(ids)-n)), ids[n:]...)
	}
	return ids
}
