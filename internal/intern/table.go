// Package intern gives words and n-grams small, dense numbers, so that the code
// after it works on integers and slices, not on strings and maps.
package intern

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"github.com/lexspace/lexspace/internal/memory"
)

// Key identifies a word. One of up to MaxInline bytes is its own key, with its
// length in the top byte, so that finding it compares two integers. A longer
// word has its hash and longKey.
type Key struct{ Lo, Hi uint64 }

// MaxInline is the length of the longest word that is its own [Key].
const MaxInline = 15

const longKey = 0xff << 56

// TableOf returns a table of the given words.
func TableOf(words []string) *Table {
	t := new(Table)
	t.Grow(len(words))
	for _, word := range words {
		t.Add(word)
	}
	return t
}

// Table numbers distinct strings from 0 in order of arrival. The zero value
// is empty. Its reading methods are safe for concurrent use.
type Table struct {
	slots []uint32 // open addressing; a number plus 1, or 0
	keys  []Key
	ends  []int
	bytes []byte
	seed  Key // random, so that no input collides by design
	long  maphash.Seed
}

// Len returns the number of strings.
func (t *Table) Len() int { return len(t.keys) }

// Size returns the total length of the strings in bytes.
func (t *Table) Size() int { return len(t.bytes) }

// Word returns the string with the given number. It stays valid after Reset.
func (t *Table) Word(id uint32) string {
	start := 0
	if id > 0 {
		start = t.ends[id-1]
	}
	return view(t.bytes[start:t.ends[id]])
}

// Reset empties the table and keeps its slots.
func (t *Table) Reset() {
	clear(t.slots)
	// Strings that Word returned share the bytes, so those are not reused.
	t.keys, t.ends, t.bytes = t.keys[:0], t.ends[:0], t.bytes[len(t.bytes):]
}

// Grow makes room for n more strings.
func (t *Table) Grow(n int) {
	if t.slots == nil {
		t.seed, t.long = Key{rand.Uint64(), rand.Uint64()}, maphash.MakeSeed()
	}
	n += len(t.keys)
	if n <= cap(t.keys) && t.slots != nil {
		return
	}
	size := 1 << bits.Len(uint(2*max(n, 16)-1))
	t.keys, t.ends = memory.Copy(t.keys, max(n, 16)), memory.Copy(t.ends, max(n, 16))
	t.GrowBytes(8*n - len(t.bytes))
	t.slots = memory.Zeros[uint32](size)
	for id, k := range t.keys {
		i := t.hash(k)
		for t.slots[i] != 0 {
			i = (i + 1) & (size - 1)
		}
		t.slots[i] = uint32(id) + 1
	}
}

// GrowBytes makes room for strings of n more bytes in all.
func (t *Table) GrowBytes(n int) {
	if len(t.bytes)+n > cap(t.bytes) { // Doubling leaves less garbage than append's growth.
		t.bytes = memory.Copy(t.bytes, len(t.bytes)+max(n, len(t.bytes)))
	}
}

// Add returns the number of word, adding a copy of it if it is new. A new word
// gets the number that Len returned before the call.
func (t *Table) Add(word string) uint32 {
	if len(t.keys) == cap(t.keys) {
		t.Grow(max(1, len(t.keys)))
	}
	k := t.keyOf(word)
	slot := t.probe(k, word)
	if *slot == 0 {
		t.GrowBytes(len(word))
		t.bytes = append(t.bytes, word...)
		t.keys, t.ends = append(t.keys, k), append(t.ends, len(t.bytes))
		*slot = uint32(len(t.keys))
	}
	return *slot - 1
}

// AddBytes is Add for a word held in a buffer.
func (t *Table) AddBytes(word []byte) uint32 { return t.Add(view(word)) }

// Find returns the number of word, if it is there.
func (t *Table) Find(word string) (uint32, bool) {
	if t == nil || len(t.keys) == 0 {
		return 0, false
	}
	slot := *t.probe(t.keyOf(word), word)
	return slot - 1, slot != 0
}

// FindKey is Find for a word of up to MaxInline bytes whose key is at hand. It is
// the inner loop of all counting: going through probe costs a fit 6%.
func (t *Table) FindKey(k Key) (uint32, bool) {
	for i := t.hash(k); len(t.slots) > 0 && t.slots[i] != 0; i = (i + 1) & (len(t.slots) - 1) {
		if id := t.slots[i] - 1; t.keys[id] == k {
			return id, true
		}
	}
	return 0, false
}

// FindBytes is Find for a word held in a buffer.
func (t *Table) FindBytes(word []byte) (uint32, bool) { return t.Find(view(word)) }

// Has reports whether the table holds word. The nil table holds none.
func (t *Table) Has(word string) bool {
	_, ok := t.Find(word)
	return ok
}

// Words returns all the strings, by number.
func (t *Table) Words() []string {
	words := make([]string, t.Len())
	for id := range words {
		words[id] = t.Word(uint32(id))
	}
	return words
}

// Footprint returns the bytes of memory that the table holds.
func (t *Table) Footprint() int {
	const slotBytes, keyBytes, endBytes = 4, 16, 8
	return slotBytes*len(t.slots) + (keyBytes+endBytes)*cap(t.keys) + cap(t.bytes)
}

// probe returns the slot that holds the word, or the empty one where it
// belongs. Only a long key needs the word itself.
func (t *Table) probe(k Key, word string) *uint32 {
	for i := t.hash(k); ; i = (i + 1) & (len(t.slots) - 1) {
		slot := &t.slots[i]
		if *slot == 0 || t.keys[*slot-1] == k && (k.Hi != longKey || t.Word(*slot-1) == word) {
			return slot
		}
	}
}

func (t *Table) hash(k Key) int {
	hi, lo := bits.Mul64(k.Lo^t.seed.Lo, k.Hi^t.seed.Hi)
	// The second product spreads words that differ only in their last bytes.
	return int((hi^lo)*0x9e3779b97f4a7c15>>32) & (len(t.slots) - 1)
}

func (t *Table) keyOf(word string) Key {
	if len(word) > MaxInline {
		return Key{maphash.String(t.long, word), longKey}
	}
	lo, hi := LoadShort(word)
	return Key{lo, hi | uint64(len(word))<<56}
}

// LoadShort returns a string of under 16 bytes, padded with zeros.
func LoadShort(s string) (lo, hi uint64) {
	switch n := len(s); {
	case n >= 8:
		return Load64(s), Load64(s[n-8:]) >> (8 * (16 - n))
	case n >= 4:
		return load32(s) | load32(s[n-4:])<<(8*(n-4)), 0
	case n > 0:
		return uint64(s[0]) | uint64(s[n/2])<<(8*(n/2)) | uint64(s[n-1])<<(8*(n-1)), 0
	}
	return 0, 0
}

// view returns the bytes as a string without copying them. That is sound here:
// the table's own bytes are written once, and a caller's are only compared or
// copied before the call returns.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Load64 returns the first eight bytes of s, the first lowest.
func Load64(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

func load32(s string) uint64 { return uint64(binary.LittleEndian.Uint32([]byte(s[:4]))) }
