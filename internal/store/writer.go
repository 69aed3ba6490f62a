package store

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// Writer encodes values. The first error sticks, and [Save] returns it.
type Writer struct {
	w     io.Writer
	buf   []byte // encoded values not yet written
	frame []byte
	sum   uint32
	err   error
}

// Save writes one file, whose content is whatever body encodes.
func Save(w io.Writer, kind Kind, body func(*Writer)) error {
	if w == nil {
		return errors.New("the writer is nil")
	}
	header := binary.LittleEndian.AppendUint32([]byte(magic), Version)
	e := &Writer{w: w, sum: checksum(0, header)}
	e.write(header)
	e.String(string(kind))
	body(e)
	e.drain(1)
	e.chunk(nil)
	return e.err
}

func (w *Writer) write(data []byte) {
	n, err := w.w.Write(data)
	if w.err = err; err == nil && n < len(data) {
		w.err = io.ErrShortWrite
	}
}

// chunk writes a length, the data, and the checksum of the file so far.
func (w *Writer) chunk(data []byte) {
	if w.err != nil {
		return
	}
	w.frame = append(binary.LittleEndian.AppendUint32(w.frame[:0], uint32(len(data))), data...)
	w.sum = checksum(w.sum, w.frame)
	w.frame = binary.LittleEndian.AppendUint32(w.frame, w.sum)
	w.write(w.frame)
}

// drain writes chunks while at least the given number of bytes wait.
func (w *Writer) drain(least int) {
	rest := w.buf
	for len(rest) >= least {
		n := min(len(rest), chunkSize)
		w.chunk(rest[:n])
		rest = rest[n:]
	}
	w.buf = append(w.buf[:0], rest...)
}

func (w *Writer) put(buf []byte) {
	if w.buf = buf; len(buf) >= chunkSize {
		w.drain(chunkSize)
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
	w.put(append(w.buf, s...))
}

// Bytes encodes a string that is held in a buffer.
func (w *Writer) Bytes(b []byte) {
	w.Int(len(b))
	w.put(append(w.buf, b...))
}

// WriteSlice encodes a length and then each element, as in
// WriteSlice(w, idf, w.Float).
func WriteSlice[T any](w *Writer, s []T, element func(T)) {
	w.Int(len(s))
	for _, v := range s {
		element(v)
	}
}

// Nested encodes a whole file, such as the model that a larger value holds.
func (w *Writer) Nested(save func(io.Writer) error) {
	if err := save(payloadWriter{w}); w.err == nil {
		w.err = err
	}
}

type payloadWriter struct{ w *Writer }

func (p payloadWriter) Write(data []byte) (int, error) {
	p.w.put(append(p.w.buf, data...))
	return len(data), p.w.err
}
