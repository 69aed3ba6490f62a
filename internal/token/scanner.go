// Package token cuts text into words, with their offsets, and folds them.
// It is the first two steps of package analysis, and knows no language.
package token

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/intern"
)

// Rules vary what a word is. Under the zero value it is a run of letters,
// digits and combining marks of any script, or one character of a script that
// is written without spaces. It is given in lower case and NFC.
type Rules struct {
	// Apostrophes keeps "don't" and "l’Europe" whole, with a plain apostrophe.
	Apostrophes bool
	// ASCII makes every other character a separator.
	ASCII bool
	// Turkish lowers I to the dotless ı.
	Turkish bool
	// Irish drops the small letter of "nAthair".
	Irish bool
	// Fold gives one form to the ways in which a word is written: compatible
	// characters, any case, any script's digits, and optional vowel and stress
	// marks. See folding.go.
	Fold bool
	// Names keeps "3.14", "C++" and "U.S.A." whole, the last without its stops.
	Names bool
	// Acronyms puts [AcronymMark] after a word such as "WHO", so that it can be
	// told from the stop word that it spells.
	Acronyms bool
	// Unspaced says how to cut the scripts that are written without spaces.
	Unspaced Unspaced
	// SkipAddresses passes over URLs and the targets of Markdown links.
	SkipAddresses bool
}

// Scanner is the library's word splitter. Bytes that are not valid UTF-8
// separate words; [Check] finds them. Time is linear in the text.
//
//	for s.Reset(text); s.Next(); {
//		id := s.Intern(&table)
//	}
type Scanner struct {
	Rules
	// Start and End are the byte offsets of the current word in the text.
	Start, End int

	text   string
	table  *table
	key    intern.Key // of the current word, or zero if that is in word
	class  class
	word   []byte
	spare  []byte
	inline [16]byte

	pair       pair
	hasAddress bool // and the rules skip addresses
	careful    bool // the text or the state rules out the shortcut for ASCII
}

// Reset starts on a new text.
func (s *Scanner) Reset(text string) {
	const maxKept = 64 << 10 // A scanner in a pool must not hold on to a huge word.
	if cap(s.word)+cap(s.spare) > maxKept {
		s.word, s.spare, s.pair = nil, nil, pair{}
	}
	s.text, s.Start, s.End = text, 0, 0
	s.pair.end, s.pair.owesCharacter = 0, false
	s.hasAddress = s.SkipAddresses && (strings.Contains(text, "://") || strings.Contains(text, "]("))
	s.table, s.careful = tableFor(s.Rules), s.alwaysCareful()
}

func (s *Scanner) alwaysCareful() bool { return s.Turkish || s.Irish || s.hasAddress }

// Bytes returns the current word. The next call of Next overwrites it.
func (s *Scanner) Bytes() []byte {
	if s.key.Hi == 0 {
		return s.word
	}
	binary.LittleEndian.PutUint64(s.inline[:], s.key.Lo)
	binary.LittleEndian.PutUint64(s.inline[8:], s.key.Hi)
	return s.inline[:s.key.Hi>>56]
}

// Intern returns the number of the current word in a table, adding it if need be.
func (s *Scanner) Intern(words *intern.Table) uint32 {
	if s.key.Hi != 0 {
		if id, ok := words.FindKey(s.key); ok {
			return id
		}
	}
	return words.AddBytes(s.Bytes())
}

// IsUnspaced reports whether the current word was cut as [Rules.Unspaced] says.
func (s *Scanner) IsUnspaced() bool { return s.class >= ideograph }

// Next moves to the next word and reports whether there is one.
func (s *Scanner) Next() bool {
	text, i := s.text, s.End
	for i < len(text) && asciiSeparator[text[i]] {
		i++
	}
	if i == len(text) || text[i] >= utf8.RuneSelf || s.careful {
		return s.nextOfAnyKind(i)
	}
	// Most words are short and ASCII: find the end in 16 bytes, without a branch.
	var lo, hi uint64
	if len(text)-i >= 16 {
		lo, hi = intern.Load64(text[i:]), intern.Load64(text[i+8:])
	} else {
		lo, hi = intern.LoadShort(text[i:])
	}
	n := bits.TrailingZeros64(NotAlphanumeric(lo)) / 8
	n += bits.TrailingZeros64(NotAlphanumeric(hi)) / 8 & -(n >> 3)
	const secondIsSmall = 0x20 << 8 // as in a digit or a space too
	if n > intern.MaxInline || mayContinue(text, i+n) || lo&secondIsSmall == 0 && s.Acronyms {
		return s.nextOfAnyKind(i)
	}
	mask := &prefixMasks[n]
	s.key = intern.Key{Lo: (lo | eachByte*0x20) & mask.Lo, Hi: (hi|eachByte*0x20)&mask.Hi | uint64(n)<<56}
	s.Start, s.End, s.class = i, i+n, letter
	return true
}

const eachByte = 0x0101010101010101

// NotAlphanumeric sets the top bit of each byte that is not an ASCII letter or
// digit. Adding to the low seven bits carries into the top bit at a threshold.
func NotAlphanumeric(x uint64) uint64 {
	low := x & (eachByte * 0x7f)
	folded := low | eachByte*0x20
	letters := (folded + eachByte*(0x80-'a')) &^ (folded + eachByte*(0x7f-'z'))
	digits := (low + eachByte*(0x80-'0')) &^ (low + eachByte*(0x7f-'9'))
	return (^(letters | digits) | x) & (eachByte * 0x80)
}

// mayContinue reports whether an ASCII word that ends at offset i may be only
// the start of one. A stop or comma before a space is the common case, and the
// two tables rule it out without a branch.
func mayContinue(text string, i int) bool {
	if i+1 < len(text) {
		return joinsAsFirst[text[i]]&joinsAsSecond[text[i+1]] != 0
	}
	return i < len(text) && joinsAsFirst[text[i]]&always != 0
}

// When the byte after a word may join something to it.
const always, beforeNoSpace = 1, 2

var asciiSeparator, joinsAsFirst, joinsAsSecond = func() (separates [256]bool, first, second [256]uint8) {
	for b := range 256 {
		separates[b] = b < utf8.RuneSelf && NotAlphanumeric(uint64(b))&0x80 != 0
		switch {
		case b >= utf8.RuneSelf, b == '\'', b == '+', b == '#':
			first[b] = always
		case b == '.', b == ',':
			first[b] = beforeNoSpace
		}
		second[b] = always
		if b > ' ' {
			second[b] |= beforeNoSpace
		}
	}
	return
}()

// prefixMasks keep the first n bytes of a key.
var prefixMasks = func() (masks [intern.MaxInline + 1]intern.Key) {
	for n := range masks {
		masks[n] = intern.Key{Lo: 1<<(8*n) - 1, Hi: 1<<(8*max(n-8, 0)) - 1}
	}
	return
}()
