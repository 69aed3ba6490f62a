package analysis

import (
	"math/bits"
	"math/rand/v2"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
)

// maxPacked is the length of the longest chunk that fits in a [packed].
const maxPacked = 12

// packed is a short chunk, padded with zeros, and a value: all that a search
// needs, in a quarter of a cache line.
type packed struct {
	lo        uint64
	hi, value uint32
}

// packMasks keeps the first n bytes of a packed. Too long a chunk keeps none.
var packMasks = func() (masks [windowSize]packed) {
	for n := range maxPacked + 1 {
		masks[n] = packed{lo: 1<<(8*n) - 1, hi: 1<<(8*max(0, n-8)) - 1}
	}
	return masks
}()

// chunkTable is a hash table of short chunks, with open addressing. A free slot
// is zero, and no chunk is.
type chunkTable struct {
	slots []packed
	used  int
	shift uint       // leaves of a hash the bits that number a slot
	seed  intern.Key // random, so that no input collides by design
}

// home returns the first slot in which a chunk could be.
func (t *chunkTable) home(lo uint64, hi uint32) uint32 {
	const goldenRatio = 0x9e3779b97f4a7c15 // Fibonacci hashing spreads h over the top bits.
	h := lo*t.seed.Lo + uint64(hi)*t.seed.Hi
	return uint32((h ^ h>>32) * goldenRatio >> (t.shift & 63))
}

// find returns the slot that holds the chunk, or the free one where it belongs.
func (t *chunkTable) find(lo uint64, hi uint32) *packed {
	for i := int(t.home(lo, hi)); ; i = (i + 1) & (len(t.slots) - 1) {
		if slot := &t.slots[i]; slot.lo == 0 || slot.lo == lo && slot.hi == hi {
			return slot
		}
	}
}

// reserve makes sure that the table stays under half full after n more chunks.
// Growing keeps the early, common chunks ahead of those that collide with them.
func (t *chunkTable) reserve(n int) {
	if 2*(t.used+n) <= len(t.slots) {
		return
	}
	old := t.slots
	size := max(2*len(old), 1<<bits.Len(uint(2*(t.used+n)-1)))
	t.slots, t.shift = memory.Zeros[packed](size), uint(bits.LeadingZeros64(uint64(size-1)))
	if old == nil {
		t.seed = intern.Key{Lo: rand.Uint64() | 1, Hi: rand.Uint64() | 1}
	}
	for _, chunk := range old {
		if chunk.lo != 0 {
			*t.find(chunk.lo, chunk.hi) = chunk
		}
	}
}
