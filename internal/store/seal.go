package store

import (
	"bytes"
	"io"
)

// Seal wraps any content in a file with valid checksums, so that a fuzzer can
// reach the decoder behind them.
func Seal(kind Kind, content []byte) io.Reader {
	var file bytes.Buffer
	_ = Save(&file, kind, func(w *Writer) { putBytes(w, content) }) // A buffer takes every write.
	return &file
}

// Unseal returns the content of a file, to seed such a fuzzer.
func Unseal(r io.Reader, kind Kind) ([]byte, error) {
	var content []byte
	err := Load(r, kind, func(r *Reader) {
		for len(r.buf) > 0 || r.fill() {
			content = append(content, r.some(chunkSize)...)
		}
	})
	return content, err
}
