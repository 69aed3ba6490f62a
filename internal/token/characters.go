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
// Multilingual Plane, each worked out when a text first uses it.
type table struct {
	known         *plane
	fold, turkish bool
}

// plane has each character packed into a word, or zero if it is not yet known.
type plane [0x10000]atomic.Uint64

// planes start as zeros, and so take no memory until they are used.
var planes [3]plane

var (
	lowering       = &table{known: &planes[0]}
	folding        = &table{known: &planes[1], fold: true}
	turkishFolding = &table{known: &planes[2], fold: true, turkish: true}
)

// Where the fields of a character lie in a word. Its lower form comes first.
const sizeShift, classShift, stableBit, knownBit = 32, 40, 1 << 48, 1 << 49

func (c character) pack() uint64 {
	packed := knownBit | uint64(c.class)<<classShift | uint64(c.lowerSize)<<sizeShift | uint64(c.lower)
	if c.stable {
		packed |= stableBit
	}
	return packed
}

func unpack(packed uint64) character {
	return character{uint32(packed), uint8(packed >> sizeShift), class(packed >> classShift), packed&stableBit != 0}
}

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
	if uint32(r) >= uint32(len(t.known)) {
		return t.describe(r)
	}
	return unpack(t.packed(uint16(r)))
}

func (t *table) packed(r uint16) uint64 {
	if packed := t.known[r].Load(); packed != 0 {
		return packed
	}
	return t.learn(r)
}

// learn needs no lock: goroutines that race store the same.
func (t *table) learn(r uint16) uint64 {
	packed := t.describe(rune(r)).pack()
	t.known[r].Store(packed)
	return packed
}

func (t *table) describe(r rune) character {
	var lower [utf8.UTFMax]byte
	// The common ideographs and Korean syllables are 32,000: spare them the searches.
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
