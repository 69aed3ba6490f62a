package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/lexspace/lexspace/internal/memory"
)

// Writer encodes values. The first error sticks, and [Save] returns it.
type Writer struct {
	w io.Writer
	// buf is room for a chunk's length, and then the values not yet written. Those
	// fill less than a chunk between calls.
	buf []byte
	sum uint32
	err error
}

// fullChunk is where a whole chunk ends in the buffer.
const fullChunk = lengthSize + chunkSize

// Save writes one file, whose content is whatever body encodes.
func Save(w io.Writer, kind Kind, body func(*Writer)) error {
	if w == nil {
		return errors.New("the writer is nil")
	}
	header := binary.LittleEndian.AppendUint32([]byte(magic), Version)
	buf := make([]byte, lengthSize, fullChunk+binary.MaxVarintLen64+checksumSize)
	e := &Writer{w: w, buf: buf, sum: checksum(0, header)}
	e.write(header)
	e.String(string(kind))
	body(e)
	if len(e.buf) > lengthSize {
		e.chunk(e.buf)
	}
	e.chunk(e.buf[:lengthSize])
	return e.err
}

// Expect makes room for so many more bytes if the file is in memory, where growing
// by steps would take longer than writing.
func (w *Writer) Expect(n int) {
	if buffer, ok := w.w.(*bytes.Buffer); ok {
		memory.GrowBuffer(buffer, n)
	}
}

func (w *Writer) write(data []byte) {
	if w.err != nil {
		return
	}
	w.Expect(len(data))
	n, err := w.w.Write(data)
	if w.err = err; err == nil && n < len(data) {
		w.err = io.ErrShortWrite
	}
}

// chunk frames the start of the buffer with its length and the checksum of the
// file so far, and writes it.
func (w *Writer) chunk(frame []byte) {
	binary.LittleEndian.PutUint32(frame, uint32(len(frame)-lengthSize))
	w.sum = checksum(w.sum, frame)
	w.write(binary.LittleEndian.AppendUint32(frame, w.sum))
}

// put takes the buffer with more values, of which the last may run past the chunk.
func (w *Writer) put(buf []byte) {
	if w.buf = buf; len(buf) >= fullChunk {
		w.endChunk()
	}
}

func (w *Writer) endChunk() {
	var overrun [binary.MaxVarintLen64]byte // The checksum takes its place.
	n := copy(overrun[:], w.buf[fullChunk:])
	w.chunk(w.buf[:fullChunk])
	w.buf = append(w.buf[:lengthSize], overrun[:n]...)
}

// room returns how many of n values, each of up to so many bytes, may go to put.
func (w *Writer) room(n, size int) int { return min(n, max(1, (fullChunk-len(w.buf))/size)) }

func putBytes[T string | []byte](w *Writer, data T) {
	for len(data) > 0 {
		n := min(len(data), fullChunk-len(w.buf))
		w.put(append(w.buf, data[:n]...))
		data = data[n:]
	}
}

// Int encodes an integer that is not negative.
func (w *Writer) Int(v int) { w.put(binary.AppendUvarint(w.buf, uint64(v))) }

// Bool encodes a truth value.
func (w *Writer) Bool(v bool) {
	if v {
		w.Int(1)
	} else {
		w.Int(0)
	}
}

// Float encodes a finite number.
func (w *Writer) Float(v float64) {
	w.put(binary.LittleEndian.AppendUint64(w.buf, math.Float64bits(v)))
}

// Float32 encodes a finite number in four bytes.
func (w *Writer) Float32(v float32) {
	w.put(binary.LittleEndian.AppendUint32(w.buf, math.Float32bits(v)))
}

// String encodes a string.
func (w *Writer) String(s string) {
	w.Int(len(s))
	putBytes(w, s)
}

// Bytes encodes a string that is held in a buffer.
func (w *Writer) Bytes(b []byte) {
	w.Int(len(b))
	putBytes(w, b)
}

// Nested encodes a whole file, such as the model that a larger value holds.
func (w *Writer) Nested(save func(io.Writer) error) {
	if err := save(payloadWriter{w}); w.err == nil {
		w.err = err
	}
}

type payloadWriter struct{ w *Writer }

func (p payloadWriter) Write(data []byte) (int, error) {
	putBytes(p.w, data)
	return len(data), p.w.err
}
