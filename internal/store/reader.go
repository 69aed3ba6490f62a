package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/memory"
)

var errTruncated = fmt.Errorf("the file is cut short: %w", io.ErrUnexpectedEOF)

const notFinite = "a number is not finite"

// Reader decodes values. It hands out no byte before checking the chunk that
// holds it. The first error sticks, every later value is zero, and [Load]
// returns the error.
type Reader struct {
	budget  context.Context
	r       io.Reader
	frame   []byte
	buf     []byte // checked bytes not yet decoded
	sum     uint32
	offset  int64
	ended   bool
	version int
	err     error
}

// Load reads one file of the given kind, and not a byte beyond it. Body must
// decode all its content, and report with [Reader.Check] what is inconsistent.
func Load(r io.Reader, kind Kind, body func(*Reader)) error {
	if r == nil {
		return errors.New("the reader is nil")
	}
	header := make([]byte, headerSize)
	n, err := io.ReadFull(r, header)
	if n = min(n, len(magic)); string(header[:n]) != magic[:n] {
		return errors.New("not a lexspace file")
	}
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("the file is empty: %w", io.ErrUnexpectedEOF)
	}
	if err != nil {
		return readError(err)
	}
	v := binary.LittleEndian.Uint32(header[len(magic):])
	if v < 1 || v > Version {
		return fmt.Errorf("the file has format version %d, and this release reads up to %d: it is newer, or damaged", v, Version)
	}
	ctx, budget := memory.Open(context.Background())
	defer budget.Close()
	d := &Reader{budget: ctx, r: r, sum: checksum(0, header), offset: int64(headerSize), version: int(v)}
	if found := d.String(); d.err == nil && found != string(kind) {
		return fmt.Errorf("the file holds a %.40q, not a %q", found, kind)
	}
	if d.err == nil {
		body(d)
	}
	d.Check(len(d.buf) == 0 && !d.fill(), "data follows its content")
	return d.err
}

func readError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return err
}

// Version returns the format version of the file.
func (r *Reader) Version() int { return r.version }

// OK reports whether all has gone well so far. Ask before indexing with
// decoded values.
func (r *Reader) OK() bool { return r.err == nil }

// Fail records err, unless it is nil or another error came first.
func (r *Reader) Fail(err error) {
	if r.err == nil && err != nil {
		r.err, r.buf = err, nil
	}
}

// Check records that the file is damaged unless ok, and returns [Reader.OK].
func (r *Reader) Check(ok bool, format string, args ...any) bool {
	if !ok {
		r.Fail(fmt.Errorf("the file is damaged: "+format, args...))
	}
	return r.OK()
}

// Charge adds to the memory that loading the file takes.
func (r *Reader) Charge(bytes float64, what string) error {
	return memory.Charge(r.budget, bytes, "%s", what)
}

// fill replaces the empty buffer with the next chunk, and reports whether that
// holds data.
func (r *Reader) fill() bool {
	if r.ended || !r.read(0, lengthSize) {
		return false
	}
	size := binary.LittleEndian.Uint32(r.frame)
	r.Check(size <= chunkSize, "the chunk at byte %d has an impossible length", r.offset)
	if !r.read(lengthSize, int(size)+checksumSize) {
		return false
	}
	end := lengthSize + size
	r.sum = checksum(r.sum, r.frame[:end])
	if !r.Check(r.sum == binary.LittleEndian.Uint32(r.frame[end:]), "the chunk at byte %d fails its checksum", r.offset) {
		return false
	}
	r.offset += int64(len(r.frame))
	r.buf, r.ended = r.frame[lengthSize:end], size == 0
	return !r.ended
}

// read places the next n bytes of the file at frame[at:].
func (r *Reader) read(at, n int) bool {
	if r.OK() {
		r.frame = slices.Grow(r.frame[:at], n)[:at+n]
		_, err := io.ReadFull(r.r, r.frame[at:])
		r.Fail(readError(err))
	}
	return r.OK()
}

// some returns up to n bytes of the next chunk that has any, or none after an error.
func (r *Reader) some(n int) []byte {
	if len(r.buf) == 0 && !r.Check(r.fill(), "its content ends early") {
		return nil
	}
	n = min(n, len(r.buf))
	data := r.buf[:n]
	r.buf = r.buf[n:]
	return data
}

// fixed decodes a little-endian integer of n bytes.
func (r *Reader) fixed(n int) uint64 {
	if len(r.buf) >= 8 {
		v := binary.LittleEndian.Uint64(r.buf)
		r.buf = r.buf[n:]
		return v & (math.MaxUint64 >> (64 - 8*n))
	}
	var v uint64
	for i := range n {
		for _, b := range r.some(1) {
			v |= uint64(b) << (8 * i)
		}
	}
	return v
}

// Int decodes an integer that is not negative.
func (r *Reader) Int() int {
	v, n := binary.Uvarint(r.buf)
	if n > 0 {
		r.buf = r.buf[n:]
	} else if slow, err := binary.ReadUvarint(payloadReader{r}); err == nil {
		v = slow
	} else {
		v = math.MaxUint64
	}
	if v > math.MaxInt {
		r.Check(false, "an integer is out of range")
		return 0
	}
	return int(v)
}

// Bool decodes a truth value.
func (r *Reader) Bool() bool {
	v := r.Int()
	r.Check(v <= 1, "a truth value is %d", v)
	return v == 1
}

// Float decodes a finite number.
func (r *Reader) Float() float64 { return r.finite(math.Float64frombits(r.fixed(8))) }

// Float32 decodes a finite number of four bytes.
func (r *Reader) Float32() float32 {
	return float32(r.finite(float64(math.Float32frombits(uint32(r.fixed(4))))))
}

func (r *Reader) finite(v float64) float64 {
	if math.Abs(v) <= math.MaxFloat64 {
		return v
	}
	r.Check(false, notFinite)
	return 0
}

// String decodes a string.
func (r *Reader) String() string { return string(r.Bytes()) }

// Bytes decodes a string into memory that the next call may overwrite.
func (r *Reader) Bytes() []byte {
	n := r.Int()
	if n > 0 && n <= len(r.buf) {
		return r.some(n)
	}
	var data []byte
	for len(data) < n && r.OK() {
		data = append(data, r.some(n-len(data))...)
	}
	return data
}

// Nested decodes a file that [Writer.Nested] wrote.
func (r *Reader) Nested(load func(io.Reader) error) {
	if r.OK() {
		r.Fail(load(payloadReader{r}))
	}
}

type payloadReader struct{ r *Reader }

func (p payloadReader) Read(data []byte) (int, error) {
	return copy(data, p.r.some(len(data))), p.r.err
}

func (p payloadReader) ReadByte() (byte, error) { return byte(p.r.fixed(1)), p.r.err }
