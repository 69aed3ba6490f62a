package token

import (
	"encoding/binary"
	"sync/atomic"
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

// character is what the scanner needs to know of a rune. With a fifth field the
// compiler would no longer keep it in registers.
type character struct {
	lower     uint32 // in UTF-8, the first byte lowest
	lowerSize uint8
	class     class
	stable    bool // NFC leaves it alone, whatever precedes it
}

// The lower forms that the scanner looks for.
const (
	dotAbove        = 0x87cc   // U+0307
	dotlessI        = 0xb1c4   // ı
	curlyApostrophe = 0x9980e2 // ’
)

// pages holds the characters of the Basic Multilingual Plane, each page worked
// out when a text first uses it.
var pages [0x10000 / pageSize]atomic.Pointer[page]

// pageSize makes the last byte of a character in UTF-8 its place on a page.
const pageSize = 64

type page [pageSize]character

func characterOf(r rune) character {
	if uint32(r) >= 0x10000 {
		return describe(r)
	}
	return pageOf(uint(r) / pageSize)[r%pageSize]
}

func pageOf(n uint) *page {
	if p := pages[n].Load(); p != nil {
		return p
	}
	return fillPage(n)
}

// fillPage needs no lock: goroutines that race fill in equal pages.
func fillPage(n uint) *page {
	p := new(page)
	for i := range p {
		p[i] = describe(rune(n*pageSize) + rune(i))
	}
	pages[n].Store(p)
	return p
}

func describe(r rune) character {
	var buf [utf8.UTFMax]byte
	encoded := utf8.AppendRune(buf[:0], r)
	if r >= 0x4e00 && r <= 0x9fff { // The common ideographs fill 328 pages: spare them the searches.
		return character{binary.LittleEndian.Uint32(buf[:]), 3, ideograph, true}
	}
	c := character{class: classOf(r)}
	c.stable = c.class != mark && norm.NFC.Properties(encoded).BoundaryBefore() && norm.NFC.IsNormal(encoded)
	var lower [utf8.UTFMax]byte
	c.lowerSize = uint8(utf8.EncodeRune(lower[:], unicode.ToLower(r)))
	c.lower = binary.LittleEndian.Uint32(lower[:])
	return c
}

func classOf(r rune) class {
	const zeroWidthSpace = 0x200b
	switch {
	case unicode.In(r, unicode.Variation_Selector, unicode.Cf) && r != zeroWidthSpace:
		return invisible
	case unicode.IsMark(r):
		return mark
	case !unicode.In(r, unicode.L, unicode.N):
		return separator
	case unicode.Is(unicode.Han, r):
		return ideograph
	case unicode.IsNumber(r):
		return letter
	case r == 'ー', r == 'ｰ', r == 'ﾞ', r == 'ﾟ', // of no script, but used only with kana
		unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return syllable
	}
	return letter
}

// InWord reports whether r is a letter, a digit or a mark.
func InWord(r rune) bool {
	class := characterOf(r).class
	return class != separator && class != invisible
}

// StartsWord reports whether r is a letter or a digit.
func StartsWord(r rune) bool {
	if r < utf8.RuneSelf {
		return !asciiSeparator[byte(r)]
	}
	class := characterOf(r).class
	return class == letter || class >= ideograph
}

// IsMark reports whether r is a combining mark.
func IsMark(r rune) bool { return characterOf(r).class == mark }

// IsUnspaced reports whether r is a letter of a script that is written without
// spaces.
func IsUnspaced(r rune) bool {
	const firstThai = 0xe00
	return r >= firstThai && characterOf(r).class >= ideograph
}
