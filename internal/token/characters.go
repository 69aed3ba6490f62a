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
	sign            // a raised or enclosed figure: a word on its own
	ideograph       // a word on its own, or in pairs
	syllable        // of another script that is written without spaces
)

// character is what the scanner needs to know of a rune. With a fifth field the
// compiler would no longer keep it in registers.
type character struct {
	lower     uint32 // in UTF-8, the first byte lowest
	lowerSize uint8  // 0 if the form is too long to be held here
	class     class
	stable    bool // NFC leaves it alone, whatever precedes it
}

// The lower forms that the scanner looks for.
const (
	dotAbove        = 0x87cc   // U+0307
	dotlessI        = 0xb1c4   // ı
	curlyApostrophe = 0x9980e2 // ’
	zeroWidthSpace  = 0x8b80e2 // U+200B
)

// table describes the characters under some rules. It holds those of the Basic
// Multilingual Plane, each page worked out when a text first uses it.
type table struct {
	pages         [0x10000 / pageSize]atomic.Pointer[page]
	fold, turkish bool
}

// pageSize makes the last byte of a character in UTF-8 its place on a page.
const pageSize = 64

type page [pageSize]character

var lowering, folding, turkishFolding = &table{}, &table{fold: true}, &table{fold: true, turkish: true}

func tableFor(rules Rules) *table {
	switch {
	case !rules.Fold:
		return lowering
	case rules.Turkish:
		return turkishFolding
	}
	return folding
}

func (t *table) character(r rune) character {
	if uint32(r) >= 0x10000 {
		return t.describe(r)
	}
	return t.page(uint(r) / pageSize)[r%pageSize]
}

func (t *table) page(n uint) *page {
	if p := t.pages[n].Load(); p != nil {
		return p
	}
	return t.fill(n)
}

// fill needs no lock: goroutines that race fill in equal pages.
func (t *table) fill(n uint) *page {
	p := new(page)
	for i := range p {
		p[i] = t.describe(rune(n*pageSize) + rune(i))
	}
	t.pages[n].Store(p)
	return p
}

func (t *table) describe(r rune) character {
	var lower [utf8.UTFMax]byte
	// The common ideographs and Korean syllables fill 500 pages: spare them the searches.
	if 0x4e00 <= r && r <= 0x9fff || t.fold && 0xac00 <= r && r <= 0xd7a3 {
		utf8.EncodeRune(lower[:], r)
		return character{binary.LittleEndian.Uint32(lower[:]), 3, ideograph, true}
	}
	form, class := t.form(r)
	c := character{class: class}
	if len(form) <= len(lower) {
		c.lowerSize = uint8(copy(lower[:], form))
		c.lower = binary.LittleEndian.Uint32(lower[:])
		source := string(r)
		if t.fold {
			source = form
		}
		c.stable = class != mark && form != "" && (!t.fold || !isSubscript(r)) &&
			norm.NFC.PropertiesString(source).BoundaryBefore() && norm.NFC.IsNormalString(source)
	}
	return c
}

func (t *table) form(r rune) (string, class) {
	switch {
	case !t.fold:
		return string(unicode.ToLower(r)), classOf(r)
	case t.turkish && (r == 'ı' || r == 'Ｉ'):
		return "ı", letter
	}
	return foldRune(r)
}

func classOf(r rune) class {
	switch {
	case unicode.In(r, unicode.Variation_Selector, unicode.Cf) && r != '\u200b':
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
	class := lowering.character(r).class
	return class != separator && class != invisible
}

// StartsWord reports whether r is a letter or a digit.
func StartsWord(r rune) bool {
	if r < utf8.RuneSelf {
		return !asciiSeparator[byte(r)]
	}
	class := lowering.character(r).class
	return class == letter || class >= ideograph
}

// IsMark reports whether r is a combining mark.
func IsMark(r rune) bool { return lowering.character(r).class == mark }

// IsUnspaced reports whether r is a letter of a script that is written without
// spaces.
func IsUnspaced(r rune) bool {
	const firstThai = 0xe00
	return r >= firstThai && lowering.character(r).class >= ideograph
}
