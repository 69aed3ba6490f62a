// Package store reads and writes the library's one file format, which
// docs/format.md specifies: a header, then checksummed chunks that carry a
// stream of numbers and strings.
package store

import "hash/crc32"

// Version is the newest format version, the one that [Save] writes.
const Version = 2

// Kind says what a file holds.
type Kind string

// The kinds of file.
const (
	VSMModel         Kind = "vsm.Model"
	VSMMatrix        Kind = "vsm.Matrix"
	VSMCounts        Kind = "vsm.Counts"
	VSMCollection    Kind = "vsm.Collection"
	DSIRProfiles     Kind = "dsir.Profiles"
	DSIRLSA          Kind = "dsir.LSA"
	TranslateSpace   Kind = "translate.Space"
	TranslateVectors Kind = "translate.Vectors"
	SummarizeModel   Kind = "summarize.Model"
)

const (
	magic      = "LEXSPACE"
	headerSize = len(magic) + 4
	// A chunk lies between its length and a checksum.
	lengthSize, checksumSize = 4, 4
	// chunkSize bounds what is allocated on the word of an unchecked length.
	chunkSize = 256 << 10
)

// checksum continues a CRC-32C.
func checksum(sum uint32, data []byte) uint32 {
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), data)
}
