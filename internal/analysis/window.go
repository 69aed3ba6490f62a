package analysis

import (
	"encoding/binary"
	"math/bits"

	"github.com/lexspace/lexspace/internal/token"
)

//go:generate go run -C ../tools/asm ./chunks -pkg analysis -out ../../analysis/chunks_amd64.s -stubs ../../analysis/chunks_amd64.go

const (
	blockSize  = 64   // bytes, one for each bit of a mask
	windowSize = 1024 // bytes, so that the window stays in the L1 cache
	batchSize  = 64   // chunks, one for each bit of a mask
)

// window cuts a stretch of text into the chunks of a [chunkCache].
type window struct {
	// Both have room to spare, so that loops can overrun their ends.
	text  [windowSize + blockSize]byte
	edges [windowSize + blockSize]uint16
	batch [batchSize]packed // each with its home slot for a value
}

const eachByte = 0x0101010101010101

// chunkBytes is token.InChunk for eight bytes, in their top bits. The exclusive
// or moves the apostrophe next to the rest, so that one comparison finds them all.
func chunkBytes(x uint64) uint64 {
	moved := (x ^ eachByte*('\''^'/')) & (eachByte * 0x7f)
	return (moved + eachByte*(0x80-'/') | x) & (eachByte * 0x80)
}

// nextWindow returns the length of as many whole chunks as fit in a window, or
// else of the first, which does not.
func nextWindow(text string) (n int, fits bool) {
	n = min(len(text), windowSize-1)
	for n > 0 && n < len(text) && token.InChunk(text[n]) {
		n--
	}
	if n > 0 {
		return n, true
	}
	for n = windowSize; n < len(text) && token.InChunk(text[n]); {
		n++
	}
	return n, false
}

// cut copies a text that is shorter than windowSize, and returns the offsets at
// which each chunk starts and ends.
func (w *window) cut(text string) []uint16 {
	w.load(text)
	return w.edges[:w.findEdges(len(text))]
}

func (w *window) load(text string) {
	copy(w.text[:], text)
	*(*[blockSize]byte)(w.text[len(text):]) = [blockSize]byte{}
}

// cutLowered is cut on a copy in which ASCII letters are small, and the other
// ASCII bytes but digits are zero.
func (w *window) cutLowered(text string) []uint16 {
	w.load(text)
	w.lower(len(text))
	return w.edges[:w.findEdges(len(text))]
}

// lowerPortable takes eight bytes at a time. Digits already have the bit of small
// letters, and bytes outside ASCII stay outside it.
func (w *window) lowerPortable(size int) {
	for i := 0; i < size; i += 8 {
		eight := w.text[uint(i)%windowSize:][:8]
		x := binary.LittleEndian.Uint64(eight)
		kept := (^token.NotAlphanumeric(x) | x) & (eachByte * 0x80)
		binary.LittleEndian.PutUint64(eight, (x|eachByte*0x20)&(kept>>7*0xff))
	}
}

// cutPortable writes an edge wherever the text enters or leaves a chunk, and
// returns their number. Here and below, the remainders only spare bounds checks.
func (w *window) cutPortable(size int) int {
	n, before := 0, uint64(0)
	for at := 0; at <= size; at += blockSize {
		block := (*[blockSize]byte)(w.text[at:])
		eight := func(i int) uint64 {
			const gather = 0x0002040810204081 // moves the top bits of the bytes into the top byte
			return chunkBytes(binary.LittleEndian.Uint64(block[i:])) * gather >> 56 << i
		}
		inside := eight(0) | eight(8) | eight(16) | eight(24) | eight(32) | eight(40) | eight(48) | eight(56)
		for changes := inside ^ (inside<<1 | before); changes != 0; changes &= changes - 1 {
			w.edges[uint(n)%windowSize] = uint16(at + bits.TrailingZeros64(changes))
			n++
		}
		before = inside >> 63
	}
	return n
}

// packPortable fills the batch with the 1 to batchSize chunks of the given edges.
func (w *window) packPortable(edges []uint16, t *chunkTable) {
	for i := 1; i < len(edges); i += 2 {
		start := uint(edges[i-1]) % windowSize
		mask := &packMasks[(uint(edges[i])-start)%windowSize]
		lo := binary.LittleEndian.Uint64(w.text[start:]) & mask.lo
		hi := binary.LittleEndian.Uint32(w.text[start+8:]) & mask.hi
		w.batch[uint(i)/2%batchSize] = packed{lo, hi, t.home(lo, hi)}
	}
}
