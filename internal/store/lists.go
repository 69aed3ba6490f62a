package store

// Long lists of numbers are most of a file. They are converted a chunk at a time,
// which is several times faster than a call for each.

import (
	"encoding/binary"
	"math"
	"reflect"

	"github.com/lexspace/lexspace/internal/memory"
)

// Precision is the bytes that a file gives a floating-point number.
type Precision int

// The precisions of IEEE 754.
const (
	Single Precision = 4
	Double Precision = 8
)

// WriteSlice encodes a length and then each element, as in
// WriteSlice(w, words, w.String).
func WriteSlice[T any](w *Writer, s []T, element func(T)) {
	w.Int(len(s))
	for _, v := range s {
		element(v)
	}
}

// ReadSlice decodes a length and then each element, as in
// ReadSlice(r, r.String). It is nil after an error.
func ReadSlice[T any](r *Reader, element func() T) []T {
	return readList(r, func(dst []T) int {
		dst[0] = element()
		return 1
	})
}

// readList decodes a length and then the elements, with a function that sets one
// or more of dst and returns how many. The slice grows only as elements arrive, so
// a false length cannot cause a large allocation.
func readList[T any](r *Reader, decode func(dst []T) int) []T {
	n, elementSize := r.Int(), int(reflect.TypeFor[T]().Size())
	var s []T
	for done := 0; done < n && r.OK(); {
		if done == len(s) {
			size := believedLength(n, max(done, chunkSize/listGrowth/max(elementSize, 1)))
			if r.Fail(r.Charge(float64(size)*float64(elementSize), "a list of values")); !r.OK() {
				break
			}
			s = memory.Copy(s, size)[:size]
		}
		done += decode(s[done:])
	}
	if !r.OK() {
		return nil
	}
	return s
}

// listGrowth is the most by which a list grows at a step.
const listGrowth = 16

// believedLength returns the room for a list of n once so many have been seen. It
// counts down from n, so that the earlier steps waste a small part of the last.
func believedLength(n, seen int) int {
	for (n-1)/listGrowth >= seen {
		n = (n-1)/listGrowth + 1
	}
	return n
}

// Ints encodes a list of integers that are not negative.
func (w *Writer) Ints(s []int) {
	w.Int(len(s))
	w.MoreInts(s)
}

// MoreInts encodes a part of such a list, whose length has been written.
func (w *Writer) MoreInts(s []int) {
	for len(s) > 0 {
		buf, n := w.buf, w.room(len(s), binary.MaxVarintLen64)
		for _, v := range s[:n] {
			if uint(v) >= LongUvarint {
				buf = binary.AppendUvarint(buf, uint64(v))
				continue
			}
			// Whether it takes one byte or two is too erratic to branch on.
			long := (v>>7 + 127) >> 7
			buf = append(buf, byte(v|long<<7), byte(v>>7))
			buf = buf[:len(buf)-1+long]
		}
		w.put(buf)
		s = s[n:]
	}
}

// Ints decodes what [Writer.Ints] encoded.
func (r *Reader) Ints() []int {
	return readList(r, func(dst []int) int {
		buf, at, n := r.buf, 0, 0
		for ; n < len(dst) && at+1 < len(buf); n++ {
			v, size := ShortUvarint(buf[at], buf[at+1])
			if v >= LongUvarint {
				break
			}
			dst[n], at = int(v), at+size
		}
		r.buf = buf[at:]
		if n == len(dst) {
			return n
		}
		dst[n] = r.Int()
		return n + 1
	})
}

// LongUvarint is the least number whose varint takes more than two bytes.
const LongUvarint = 1 << 14

// ShortUvarint decodes a varint of one byte or two, with no branch. A longer one
// gives [LongUvarint] or more.
func ShortUvarint(first, second byte) (v uint64, size int) {
	long := uint64(first >> 7)
	return uint64(first&0x7f) | uint64(second)<<7&-long, 1 + int(long)
}

// WriteFloats encodes a list of numbers that are finite in the given precision.
func WriteFloats[T float32 | float64](w *Writer, s []T, p Precision) {
	w.Int(len(s))
	if size := len(s) * int(p); size > chunkSize {
		w.Expect(size + 2*chunkSize) // with what waits before it, and the framing
	}
	for len(s) > 0 {
		buf, n := w.buf, w.room(len(s), int(p))
		if p == Single {
			for _, v := range s[:n] {
				buf = binary.LittleEndian.AppendUint32(buf, math.Float32bits(float32(v)))
			}
		} else {
			for _, v := range s[:n] {
				buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(float64(v)))
			}
		}
		w.put(buf)
		s = s[n:]
	}
}

// ReadFloats decodes what [WriteFloats] encoded.
func ReadFloats[T float32 | float64](r *Reader, p Precision) []T {
	return readList(r, func(dst []T) int {
		n := min(len(dst), len(r.buf)/int(p))
		data := r.some(n * int(p))
		if n == 0 { // The next number is in another chunk, or in two.
			n, data = 1, binary.LittleEndian.AppendUint64(nil, r.fixed(int(p)))
		}
		r.Check(decodeFloats(dst[:n], data, p), notFinite)
		return n
	})
}

// decodeFloats reports whether all are finite.
func decodeFloats[T float32 | float64](dst []T, data []byte, p Precision) bool {
	for i := range dst {
		if p == Single {
			dst[i] = T(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:][:4])))
		} else {
			dst[i] = T(math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:][:8])))
		}
		if dst[i]*0 != 0 {
			return false
		}
	}
	return true
}
