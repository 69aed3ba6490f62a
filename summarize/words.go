package summarize

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/token"
)

// CountWords counts the words of s as a budget does. They are what white space
// separates, as for [strings.Fields], but each letter of a script that is written
// without spaces, such as Chinese, Japanese or Thai, counts as one.
func CountWords(s string) int {
	n, _ := firstWords(s, math.MaxInt)
	return n
}

// firstWords counts up to limit words of s, and returns the offset at which
// the next one starts.
func firstWords(s string, limit int) (n, next int) {
	const asciiSpaces uint64 = 1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r'
	afterSpace, unspacedAt := 1, -1 // the count at the latest unspaced letter
	for i := 0; i < len(s); {
		// Counting ASCII eight bytes at a time makes a summary a tenth faster.
		for ; i+8 <= len(s) && n < limit-8; i += 8 {
			x := binary.LittleEndian.Uint64([]byte(s[i : i+8]))
			if x&topBits != 0 {
				break
			}
			spaces := spaceBits(x)
			n += bits.OnesCount64((spaces<<8 | uint64(afterSpace)<<7) &^ spaces)
			afterSpace = int(spaces >> 63)
		}
		if i == len(s) {
			break
		}
		space, size := int(asciiSpaces>>s[i]&1), 1
		if s[i] >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(s[i:])
			switch {
			case unicode.IsSpace(r):
				space = 1
			case token.IsUnspaced(r):
				if unspacedAt == n {
					afterSpace = 1
				}
				unspacedAt = n + afterSpace
			}
		}
		n += afterSpace &^ space
		if n > limit {
			return limit, i
		}
		afterSpace = space
		i += size
	}
	return n, len(s)
}

const eachByte, topBits = 0x0101010101010101, 0x8080808080808080

// spaceBits sets the top bit of each of eight ASCII bytes that is white space.
// Adding to a byte carries into that bit at a threshold.
func spaceBits(x uint64) uint64 {
	atLeast := func(b uint64) uint64 { return x + eachByte*(0x80-b) }
	return (atLeast(' ')&^atLeast(' '+1) | atLeast('\t')&^atLeast('\r'+1)) & topBits
}
