package token

import (
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/intern"
)

// IsASCII reports whether every byte of s is ASCII.
func IsASCII(s string) bool {
	var seen uint64
	if len(s) < 16 {
		for i := range len(s) {
			seen |= uint64(s[i])
		}
		return seen < utf8.RuneSelf
	}
	seen = intern.Load64(s[len(s)-16:]) | intern.Load64(s[len(s)-8:]) // These overlap the loop's last.
	for ; len(s) >= 16; s = s[16:] {
		seen |= intern.Load64(s) | intern.Load64(s[8:])
	}
	return seen&(eachByte*0x80) == 0
}

// InvalidAt returns the offset of the first byte of s that is not valid UTF-8,
// or −1.
func InvalidAt(s string) int {
	if utf8.ValidString(s) {
		return -1
	}
	for at := 0; ; {
		r, size := utf8.DecodeRuneInString(s[at:])
		if r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
}
