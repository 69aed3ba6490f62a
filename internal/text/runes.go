package text

import (
	"fmt"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// class is the part that a character plays in a word.
type class uint8

const (
	separator class = iota
	letter          // also a digit
	mark            // continues a word but starts none
	invisible       // a soft hyphen or a joiner: dropped, and the word goes on
	ideograph       // a word on its own
	syllable        // of another script that is written without spaces
)

// character is what the scanner needs to know of a rune.
type character struct {
	lower  rune
	class  class
	stable bool // NFC leaves it alone, whatever precedes it
}

// pages holds the characters of the Basic Multilingual Plane, each run of 128
// worked out when a text first uses it.
var pages [0x10000 / pageSize]struct {
	once  sync.Once
	chars *[pageSize]character
}

const pageSize = 128

func characterOf(r rune) character {
	if r >= 0x10000 {
		return describe(r)
	}
	page := &pages[r/pageSize]
	page.once.Do(func() {
		page.chars = new([pageSize]character)
		for i := range page.chars {
			page.chars[i] = describe(r&^(pageSize-1) + rune(i))
		}
	})
	return page.chars[r%pageSize]
}

func describe(r rune) character {
	c := character{lower: unicode.ToLower(r)}
	const zeroWidthSpace, longVowel, halfWidthLongVowel = 0x200b, 0x30fc, 0xff70
	switch {
	case unicode.In(r, unicode.Variation_Selector, unicode.Cf) && r != zeroWidthSpace:
		c.class = invisible
	case unicode.IsMark(r):
		c.class = mark
	case unicode.IsNumber(r) && !unicode.Is(unicode.Han, r):
		c.class = letter
	case !unicode.In(r, unicode.L, unicode.Nl):
		return c
	case unicode.Is(unicode.Han, r):
		c.class = ideograph
	case r == longVowel, r == halfWidthLongVowel,
		unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		c.class = syllable
	default:
		c.class = letter
	}
	var buf [utf8.UTFMax]byte
	encoded := utf8.AppendRune(buf[:0], r)
	c.stable = c.class != mark && norm.NFC.Properties(encoded).BoundaryBefore() && norm.NFC.IsNormal(encoded)
	return c
}

// InWord reports whether r is a letter, a digit or a mark.
func InWord(r rune) bool {
	class := characterOf(r).class
	return class != separator && class != invisible
}

// IsASCII reports whether every byte of s is ASCII.
func IsASCII(s string) bool {
	var seen uint64
	for ; len(s) >= 16; s = s[16:] {
		seen |= load64(s) | load64(s[8:])
	}
	for i := range len(s) {
		seen |= uint64(s[i])
	}
	return seen&(eachByte*0x80) == 0
}

// Check returns an error giving the offset of the first byte of s that is not
// valid UTF-8.
func Check(s string) error {
	if utf8.ValidString(s) {
		return nil
	}
	at := 0
	for {
		r, size := utf8.DecodeRuneInString(s[at:])
		if r == utf8.RuneError && size == 1 {
			return fmt.Errorf("invalid UTF-8 at byte %d", at)
		}
		at += size
	}
}
