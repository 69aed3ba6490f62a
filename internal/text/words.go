// Package text cuts text into words and sentences, and knows each language's
// stemmer and stop list.
package text

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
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
}

// Scanner is the library's word splitter. Bytes that are not valid UTF-8
// separate words; [Check] finds them. Time is linear in the text.
//
//	for s.Reset(text); s.Next(); {
//		id := lexicon.AddScanned(&s)
//	}
type Scanner struct {
	Rules
	// Start and End are the byte offsets of the current word in the text.
	Start, End int

	text   string
	key    key // of the current word, if that is short and ASCII; otherwise zero
	class  class
	word   []byte
	spare  []byte
	inline [16]byte
}

// Reset starts on a new text.
func (s *Scanner) Reset(text string) { s.text, s.Start, s.End = text, 0, 0 }

// Bytes returns the current word. The next call of Next overwrites it.
func (s *Scanner) Bytes() []byte {
	if s.key.hi == 0 {
		return s.word
	}
	binary.LittleEndian.PutUint64(s.inline[:], s.key.lo)
	binary.LittleEndian.PutUint64(s.inline[8:], s.key.hi)
	return s.inline[:s.key.hi>>56]
}

// Unspaced reports whether the current word is one character of Chinese,
// Japanese, Thai, Lao, Khmer or Burmese.
func (s *Scanner) Unspaced() bool { return s.key.hi == 0 && s.class >= ideograph }

// Ideograph reports whether the current word is one Han character.
func (s *Scanner) Ideograph() bool { return s.key.hi == 0 && s.class == ideograph }

// Next moves to the next word and reports whether there is one.
func (s *Scanner) Next() bool {
	text, i := s.text, s.End
	for i < len(text) && asciiSeparator[text[i]] {
		i++
	}
	if i == len(text) || s.Turkish {
		return s.decode(i)
	}
	// Most words are short and ASCII: find the end in 16 bytes, without a branch.
	var lo, hi uint64
	if len(text)-i >= 16 {
		lo, hi = load64(text[i:]), load64(text[i+8:])
	} else {
		lo, hi = loadShort(text[i:])
	}
	n := bits.TrailingZeros64(notAlphanumeric(lo)) / 8
	n += bits.TrailingZeros64(notAlphanumeric(hi)) / 8 & -(n >> 3)
	if n > maxInline || i+n < len(text) && mayContinue[text[i+n]] {
		return s.decode(i)
	}
	mask := &prefixMasks[n]
	s.key = key{(lo | eachByte*0x20) & mask.lo, (hi|eachByte*0x20)&mask.hi | uint64(n)<<56}
	s.Start, s.End = i, i+n
	return true
}

const eachByte = 0x0101010101010101

// notAlphanumeric sets the top bit of each byte that is not an ASCII letter or
// digit. Adding to the low seven bits carries into the top bit at a threshold.
func notAlphanumeric(x uint64) uint64 {
	low := x & (eachByte * 0x7f)
	folded := low | eachByte*0x20
	letters := (folded + eachByte*(0x80-'a')) &^ (folded + eachByte*(0x7f-'z'))
	digits := (low + eachByte*(0x80-'0')) &^ (low + eachByte*(0x7f-'9'))
	return (^(letters | digits) | x) & (eachByte * 0x80)
}

var asciiSeparator, mayContinue, prefixMasks = func() (separates, continues [256]bool, masks [maxInline + 1]key) {
	for b := range 256 {
		separates[b] = b < utf8.RuneSelf && notAlphanumeric(uint64(b))&0x80 != 0
		continues[b] = b >= utf8.RuneSelf || b == '\''
	}
	for n := range masks {
		masks[n] = key{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return
}()

// at describes the character at offset i and gives its length.
func (s *Scanner) at(i int) (character, int) {
	b := s.text[i]
	switch {
	case asciiSeparator[b], s.ASCII && b >= utf8.RuneSelf:
		return character{lower: rune(b)}, 1
	case b == 'I' && s.Turkish:
		return character{lower: 'ı', class: letter, stable: true}, 1
	case b < utf8.RuneSelf:
		return character{lower: rune(b | 0x20), class: letter, stable: true}, 1
	}
	r, size := utf8.DecodeRuneInString(s.text[i:])
	return characterOf(r), size
}

// decode is Next for any word, from offset i on.
func (s *Scanner) decode(i int) bool {
	s.key = key{}
	for i < len(s.text) {
		c, size := s.at(i)
		if c.class == letter || c.class >= ideograph {
			s.Start, s.class = i, c.class
			s.collect(c, i+size)
			return true
		}
		i += size
	}
	s.Start, s.End = i, i
	return false
}

// collect reads the word that starts with the character first and goes on at
// offset i.
func (s *Scanner) collect(first character, i int) {
	word, stable := utf8.AppendRune(s.word[:0], first.lower), first.stable
	spaced := first.class == letter
	s.End = i
	for i < len(s.text) {
		c, size := s.at(i)
		i += size
		switch {
		case c.class == letter && spaced:
		case c.class == mark:
			if c.lower == dotAbove {
				if dotted, ok := dotI(word); ok {
					word, s.End = dotted, i
					continue
				}
			}
		case c.class == invisible:
			continue
		case spaced && s.Apostrophes && (c.lower == '\'' || c.lower == '’') && s.letterAt(i):
			c = character{lower: '\'', stable: true}
		default:
			s.finish(word, stable)
			return
		}
		word, stable, s.End = utf8.AppendRune(word, c.lower), stable && c.stable, i
	}
	s.finish(word, stable)
}

func (s *Scanner) letterAt(i int) bool {
	if i == len(s.text) {
		return false
	}
	c, _ := s.at(i)
	return c.class == letter
}

const dotAbove = 0x307

// dotI ends the word in a plain i if it ends in i or ı, so that a decomposed İ
// lowers as the composed one does.
func dotI(word []byte) ([]byte, bool) {
	r, size := utf8.DecodeLastRune(word)
	if r != 'i' && r != 'ı' {
		return word, false
	}
	return append(word[:len(word)-size], 'i'), true
}

func (s *Scanner) finish(word []byte, stable bool) {
	// Greek capitals have one sigma, and small letters another at a word's end.
	if n := len(word); n > len("σ") && string(word[n-2:]) == "σ" {
		copy(word[n-2:], "ς")
	}
	if !stable && norm.NFC.QuickSpan(word) < len(word) {
		word, s.spare = norm.NFC.Append(s.spare[:0], word...), word
	}
	s.word = word
}
