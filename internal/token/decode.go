package token

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/internal/intern"
)

// nextOfAnyKind is Next without the shortcut, from offset i on.
func (s *Scanner) nextOfAnyKind(i int) bool {
	if s.pair.owesCharacter {
		s.giveOwedCharacter()
		return true
	}
	for ; s.decode(i); i = s.End {
		if s.hasAddress && s.skipAddress() {
			continue
		}
		if !s.Pairs || !s.Unspaced() || s.givePair() {
			return true
		}
	}
	return false
}

// decode reads the first word or character from offset i on.
func (s *Scanner) decode(i int) bool {
	s.key = intern.Key{}
	for i < len(s.text) {
		c, size := s.at(i)
		if c.class != letter && c.class < ideograph {
			i += size
			continue
		}
		s.Start, s.End, s.class = i, i+size, c.class
		if c.class >= ideograph && c.stable && s.End < len(s.text) && startsIdeograph(s.text[s.End]) {
			s.key = intern.Key{Lo: uint64(c.lower), Hi: uint64(c.lowerSize) << 56}
		} else {
			s.collect(c)
		}
		return true
	}
	s.Start, s.End = i, i
	return false
}

// startsIdeograph reports whether b is the first byte of one of the commonest
// ideographs, and so not of a mark.
func startsIdeograph(b byte) bool { return b >= 0xe4 && b <= 0xe9 }

// InChunk reports whether a byte belongs to a chunk: a run of text between ASCII
// white space and common punctuation, which no word crosses.
func InChunk(b byte) bool { return b >= '0' || b == '\'' }

// NextBoundary returns an offset, from i on or else len(s), that no word crosses.
func NextBoundary(s string, i int) int {
	for i < len(s) && InChunk(s[i]) && !startsIdeograph(s[i]) {
		i++
	}
	return min(i, len(s))
}

// at describes the character at offset i under the scanner's rules, and gives its
// length.
func (s *Scanner) at(i int) (character, int) {
	text := s.text[i:]
	switch b := text[0]; {
	case b == 'I' && s.Turkish && !s.is(mark, i+1): // With an accent, as in Î, it is an i.
		return character{dotlessI, 2, letter, true}, 1
	case b < utf8.RuneSelf:
		return pageOf(uint(b) / pageSize)[b%pageSize], 1
	case s.ASCII:
		return character{}, 1
	case b > 0xe0 && b < 0xf0 && b != 0xed && len(text) > 2 && continues(text[1]) && continues(text[2]):
		return pageOf(uint(b&0xf)<<6 | uint(text[1]%pageSize))[text[2]%pageSize], 3
	}
	r, size := utf8.DecodeRuneInString(text)
	return characterOf(r), size
}

func continues(b byte) bool { return b&0xc0 == 0x80 }

// is reports whether a character of that class stands at offset i.
func (s *Scanner) is(c class, i int) bool {
	if i == len(s.text) || s.ASCII && s.text[i] >= utf8.RuneSelf {
		return false
	}
	r, _ := utf8.DecodeRuneInString(s.text[i:])
	return characterOf(r).class == c
}

// collect reads the word that starts with the character first and goes on at
// s.End.
func (s *Scanner) collect(first character) {
	s.word = appendLower(s.word[:0], first)
	stable, spaced := first.stable, first.class == letter
	for i := s.End; i < len(s.text); {
		if spaced && !s.ASCII {
			if end := s.takeLetters(i); end > i {
				i, s.End = end, end
			}
		}
		if i == len(s.text) || s.text[i] == ' ' {
			break
		}
		c, size := s.at(i)
		i += size
		if c.class == invisible {
			continue
		}
		if spaced && s.Apostrophes && (c.lower == '\'' || c.lower == curlyApostrophe) && s.is(letter, i) {
			c = character{lower: '\'', lowerSize: 1, class: letter, stable: true}
		}
		if c.class != mark && (c.class != letter || !spaced) {
			break
		}
		// A decomposed İ lowers to a plain i, as the composed one does.
		if s.End = i; c.lower != dotAbove || s.word[len(s.word)-1] != 'i' {
			s.word, stable = appendLower(s.word, c), stable && c.stable
		}
	}
	s.finish(stable)
}

func appendLower(word []byte, c character) []byte {
	return binary.LittleEndian.AppendUint32(word, c.lower)[:len(word)+int(c.lowerSize)]
}

// takeLetters is the quick way through most alphabets. From offset i it adds to
// the word some letters of one or two bytes that need no thought, and returns
// the offset after them.
func (s *Scanner) takeLetters(i int) int {
	const room = 64
	if cap(s.word)-len(s.word) < room {
		s.word = slices.Grow(s.word, room)
	}
	text, word, n := s.text, s.word[:cap(s.word)], len(s.word)
	for i+1 < len(text) && n+utf8.UTFMax <= len(word) {
		b, size := text[i], 1
		high, low := b/pageSize, b
		if b >= utf8.RuneSelf {
			if high, low, size = b&0x1f, text[i+1], 2; b < 0xc2 || b > 0xdf || !continues(low) {
				break
			}
		}
		p := pages[high].Load()
		if p == nil {
			break
		}
		c := &p[low%pageSize]
		if c.class != letter || !c.stable || b == 'I' {
			break
		}
		binary.LittleEndian.PutUint32(word[n:], c.lower)
		n, i = n+int(c.lowerSize), i+size
	}
	s.word = s.word[:n]
	return i
}

func (s *Scanner) finish(stable bool) {
	// Greek capitals have one sigma, and small letters another at a word's end.
	if n := len(s.word); n > len("σ") && string(s.word[n-2:]) == "σ" {
		copy(s.word[n-2:], "ς")
	}
	if !stable && norm.NFC.QuickSpan(s.word) < len(s.word) {
		s.word, s.spare = norm.NFC.Append(s.spare[:0], s.word...), s.word
	}
}
