package token

import (
	"bytes"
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
		if s.Unspaced != Pairs || !s.IsUnspaced() || s.givePair() {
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
		s.Start, s.End, s.class = i, i+size, c.class
		switch {
		case c.class != letter && c.class < sign, s.Irish && s.isMutation(c, size):
			i += size
			continue
		case c.class >= ideograph && c.stable && s.Unspaced != Runs && s.End < len(s.text) && endsCharacter(s.text[s.End]):
			s.key = intern.Key{Lo: uint64(c.lower), Hi: uint64(c.lowerSize) << 56}
		default:
			s.collect(c)
		}
		return true
	}
	s.Start, s.End = i, i
	return false
}

// endsCharacter reports whether b surely starts no mark: it is a space, or starts
// a common ideograph or Korean syllable.
func endsCharacter(b byte) bool { return b == ' ' || startsIdeograph(b) || b == 0xeb || b == 0xec }

// startsIdeograph reports whether b is the first byte of one of the commonest
// ideographs, and so not of a mark.
func startsIdeograph(b byte) bool { return b >= 0xe4 && b <= 0xe9 }

// at describes the character at offset i under the scanner's rules, and gives its
// length.
func (s *Scanner) at(i int) (character, int) {
	text := s.text[i:]
	switch b := text[0]; {
	case b == 'I' && s.Turkish && !s.is(mark, i+1): // With an accent, as in Î, it is an i.
		return character{dotlessI, 2, letter, true}, 1
	case b < utf8.RuneSelf:
		return unpack(s.table.packed(uint16(b))), 1
	case s.ASCII:
		return character{}, 1
	case b > 0xe0 && b < 0xf0 && b != 0xed && len(text) > 2 && continues(text[1]) && continues(text[2]):
		return unpack(s.table.packed(uint16(b&0xf)<<12 | uint16(text[1]&0x3f)<<6 | uint16(text[2]&0x3f))), 3
	}
	r, size := utf8.DecodeRuneInString(text)
	return s.table.character(r), size
}

func continues(b byte) bool { return b&0xc0 == 0x80 }

// is reports whether a character of that class stands at offset i.
func (s *Scanner) is(c class, i int) bool {
	if i == len(s.text) || s.ASCII && s.text[i] >= utf8.RuneSelf {
		return false
	}
	r, _ := utf8.DecodeRuneInString(s.text[i:])
	return s.table.character(r).class == c
}

// collect reads the word that starts with the character first and goes on at
// s.End.
func (s *Scanner) collect(first character) {
	s.word = s.word[:0]
	s.appendLower(first, s.Start)
	stable, spaced := first.stable, first.class == letter
	part := s.Start // after the last apostrophe or dot
scan:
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
		at := i
		i += size
		switch {
		case !spaced && s.Fold && (c.class == invisible || c.lower == zeroWidthSpace):
			s.End = i // so that the next character is adjacent
			continue
		case c.class == invisible:
			continue
		case c.lower == dotAbove && s.word[len(s.word)-1] == 'i':
			s.End = i // A decomposed İ lowers to a plain i, as the composed one does.
			continue
		case c.class == mark, c.class >= ideograph && first.class >= ideograph && s.Unspaced == Runs:
		case !spaced:
			break scan
		case c.class == letter:
			if s.Fold && isDigit(uint32(s.word[0])) && isSubscript(FirstRune(s.text[at:])) {
				break scan // CO₂ is CO2, but 10₂ is not 102.
			}
		case s.Apostrophes && (c.lower == '\'' || c.lower == curlyApostrophe) && s.is(letter, i):
			c, part = character{lower: '\'', lowerSize: 1, stable: true}, i
		case s.Names && s.continuesNumber(c, i):
		case s.Names && s.continuesInitials(c, part, i):
			part = i
			continue
		default:
			break scan
		}
		s.appendLower(c, at)
		s.End, stable = i, stable && c.stable
	}
	s.finish(stable)
	if spaced {
		s.finishName(part > s.Start)
	}
}

// finishName applies the rules that need the whole word.
func (s *Scanner) finishName(hasParts bool) {
	if s.Names && len(s.word) == 1 {
		s.takeSigns()
	}
	// A word that ends as it was written does not end in a capital.
	if s.Acronyms && (hasParts || s.word[len(s.word)-1] != s.text[s.End-1]) && s.isAcronym() {
		s.word = append(s.word, AcronymMark...)
	}
}

// appendLower adds the character c, which stands at offset i, to the word.
func (s *Scanner) appendLower(c character, i int) {
	if c.lowerSize == 0 {
		form, _ := s.table.form(FirstRune(s.text[i:]))
		s.word = append(s.word, form...)
		return
	}
	s.word = binary.LittleEndian.AppendUint32(s.word, c.lower)[:len(s.word)+int(c.lowerSize)]
}

// takeLetters is the quick way through most alphabets. From offset i it adds to
// the word some letters of one or two bytes that need no thought, and returns
// the offset after them.
func (s *Scanner) takeLetters(i int) int {
	const room = 64
	if cap(s.word)-len(s.word) < room {
		s.word = slices.Grow(s.word, room)
	}
	known := s.table.known
	text, word, n := s.text, s.word[:cap(s.word)], len(s.word)
	for i+1 < len(text) && n+utf8.UTFMax <= len(word) {
		b, size := text[i], 1
		r := uint16(b)
		if b >= utf8.RuneSelf {
			if b < 0xc2 || b > 0xdf || !continues(text[i+1]) {
				break
			}
			r, size = uint16(b&0x1f)<<6|uint16(text[i+1]&0x3f), 2
		}
		c := unpack(known[r].Load()) // One that is not yet known passes for a separator.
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
	const firstOfAccent = 0xcc // in UTF-8
	// Greek capitals have one sigma, and small letters another at a word's end.
	if n := len(s.word); n > len("σ") && string(s.word[n-2:]) == "σ" {
		copy(s.word[n-2:], "ς")
	}
	if !stable && s.Fold && bytes.IndexByte(s.word, firstOfAccent) >= 0 {
		s.word = dropStress(s.word)
	}
	if !stable && norm.NFC.QuickSpan(s.word) < len(s.word) {
		s.word, s.spare = norm.NFC.Append(s.spare[:0], s.word...), s.word
	}
}
