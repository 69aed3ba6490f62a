package text

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"github.com/lexspace/lexspace/internal/memory"
)

// key identifies a word. One of up to maxInline bytes is its own key, with its
// length in the top byte, so that finding it compares two integers. A longer
// word has its hash and longKey.
type key struct{ lo, hi uint64 }

const (
	maxInline = 15
	longKey   = 0xff << 56
)

// Lexicon numbers distinct strings from 0 in order of arrival. The zero value
// is empty. Its reading methods are safe for concurrent use.
type Lexicon struct {
	slots []uint32 // open addressing; a number plus 1, or 0
	keys  []key
	ends  []int
	bytes []byte
	seed  key // random, so that no input collides by design
	long  maphash.Seed
}

// Len returns the number of strings.
func (l *Lexicon) Len() int { return len(l.keys) }

// Size returns the total length of the strings in bytes.
func (l *Lexicon) Size() int { return len(l.bytes) }

// Word returns the string with the given number. It stays valid after Reset.
func (l *Lexicon) Word(id uint32) string {
	start := 0
	if id > 0 {
		start = l.ends[id-1]
	}
	return view(l.bytes[start:l.ends[id]])
}

// Reset empties the lexicon and keeps its table.
func (l *Lexicon) Reset() {
	clear(l.slots)
	// Strings that Word returned share the bytes, so those are not reused.
	l.keys, l.ends, l.bytes = l.keys[:0], l.ends[:0], l.bytes[len(l.bytes):]
}

// Grow makes room for n more strings.
func (l *Lexicon) Grow(n int) {
	if l.slots == nil {
		l.seed, l.long = key{rand.Uint64(), rand.Uint64()}, maphash.MakeSeed()
	}
	n += len(l.keys)
	if n <= cap(l.keys) && l.slots != nil {
		return
	}
	size := 1 << bits.Len(uint(2*max(n, 16)-1))
	l.keys = append(memory.Large(make([]key, 0, max(n, 16))), l.keys...)
	l.ends = append(make([]int, 0, max(n, 16)), l.ends...)
	l.bytes = append(make([]byte, 0, max(len(l.bytes), 8*n)), l.bytes...)
	l.slots = memory.Zeros[uint32](size)
	for id, k := range l.keys {
		i := l.hash(k)
		for l.slots[i] != 0 {
			i = (i + 1) & (size - 1)
		}
		l.slots[i] = uint32(id) + 1
	}
}

// Add returns the number of word, adding a copy of it if it is new. A new word
// gets the number that Len returned before the call.
func (l *Lexicon) Add(word string) uint32 {
	if len(l.keys) == cap(l.keys) {
		l.Grow(max(1, len(l.keys)))
	}
	k := l.keyOf(word)
	slot := l.probe(k, word)
	if *slot == 0 {
		l.bytes = append(l.bytes, word...)
		l.keys, l.ends = append(l.keys, k), append(l.ends, len(l.bytes))
		*slot = uint32(len(l.keys))
	}
	return *slot - 1
}

// AddBytes is Add for a word held in a buffer.
func (l *Lexicon) AddBytes(word []byte) uint32 { return l.Add(view(word)) }

// Find returns the number of word, if it is there.
func (l *Lexicon) Find(word string) (uint32, bool) {
	if len(l.keys) == 0 {
		return 0, false
	}
	slot := *l.probe(l.keyOf(word), word)
	return slot - 1, slot != 0
}

// AddScanned is Add for the scanner's current word, and faster.
func (l *Lexicon) AddScanned(s *Scanner) uint32 {
	if s.key.hi != 0 && len(l.keys) > 0 {
		if slot := *l.probe(s.key, ""); slot != 0 {
			return slot - 1
		}
	}
	return l.AddBytes(s.Bytes())
}

// probe returns the slot that holds the word, or the empty one where it
// belongs. Only a long key needs the word itself.
func (l *Lexicon) probe(k key, word string) *uint32 {
	for i := l.hash(k); ; i = (i + 1) & (len(l.slots) - 1) {
		slot := &l.slots[i]
		if *slot == 0 || l.keys[*slot-1] == k && (k.hi != longKey || l.Word(*slot-1) == word) {
			return slot
		}
	}
}

func (l *Lexicon) hash(k key) int {
	hi, lo := bits.Mul64(k.lo^l.seed.lo, k.hi^l.seed.hi)
	// The second product spreads words that differ only in their last bytes.
	return int((hi^lo)*0x9e3779b97f4a7c15>>32) & (len(l.slots) - 1)
}

func (l *Lexicon) keyOf(word string) key {
	if len(word) > maxInline {
		return key{maphash.String(l.long, word), longKey}
	}
	lo, hi := loadShort(word)
	return key{lo, hi | uint64(len(word))<<56}
}

// loadShort returns a string of under 16 bytes, padded with zeros.
func loadShort(s string) (lo, hi uint64) {
	switch n := len(s); {
	case n >= 8:
		return load64(s), load64(s[n-8:]) >> (8 * (16 - n))
	case n >= 4:
		return load32(s) | load32(s[n-4:])<<(8*(n-4)), 0
	case n > 0:
		return uint64(s[0]) | uint64(s[n/2])<<(8*(n/2)) | uint64(s[n-1])<<(8*(n-1)), 0
	}
	return 0, 0
}

// view returns the bytes as a string without copying them.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func load64(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

func load32(s string) uint64 { return uint64(binary.LittleEndian.Uint32([]byte(s[:4]))) }
