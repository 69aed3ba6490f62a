package text

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isStop reports whether r can end a sentence.
func isStop(r rune) bool {
	return r == '.' || r == '!' || r == '?' || r >= utf8.RuneSelf && (r == '…' || r == '‼' || r == '‽' || isFirmStop(r))
}

// isFirmStop reports whether r is a stop that abbreviates nothing and needs no
// space after it.
func isFirmStop(r rune) bool {
	switch r {
	case '。', '｡', '．', '！', '？', // Chinese and Japanese
		'؟', '۔', // Arabic and Urdu
		'।', '॥', // Indic
		'։', '።', '፧', '။', '។', '།': // Armenian, Ethiopic, Burmese, Khmer and Tibetan
		return true
	}
	return false
}

// isCloser reports whether r belongs to the sentence whose stop it touches.
// German closes quotations with the marks that open them elsewhere.
func isCloser(r rune) bool {
	switch r {
	case '"', '\'', ')', ']', '}', '*', '_', '”', '’', '“', '‘', '»', '«', '›', '‹':
		return true
	}
	return r >= utf8.RuneSelf && (isWideCloser(r) || unicode.Is(unicode.No, r)) // No: a raised note number
}

func isWideCloser(r rune) bool {
	switch r {
	case '」', '』', '）', '】', '》', '〉', '”', '’':
		return true
	}
	return false
}

func isSpace(r rune) bool {
	const byteOrderMark, zeroWidthSpace = 0xfeff, 0x200b
	return unicode.IsSpace(r) || r == byteOrderMark || r == zeroWidthSpace
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// isAlphanumeric reports whether r starts a word.
func isAlphanumeric(r rune) bool {
	if r < utf8.RuneSelf {
		return !asciiSeparator[byte(r)]
	}
	class := characterOf(r).class
	return class == letter || class >= ideograph
}

// isAttached reports whether r is part of the character before it: a combining
// mark, or the vowel or final of a decomposed Korean syllable.
func isAttached(r rune) bool {
	return r >= 0x300 && (characterOf(r).class == mark || 0x1160 <= r && r <= 0x11ff)
}

// isCapital reports whether r is in upper or title case.
func isCapital(r rune) bool { return unicode.IsUpper(r) || r > unicode.MaxLatin1 && unicode.IsTitle(r) }

// isWide reports whether r is East Asian, and so takes two columns.
func isWide(r rune) bool {
	return r >= 0x1100 && (r < 0x1160 || 0x2e80 <= r && r < 0xd7b0 || 0xf900 <= r && r < 0xfb00 ||
		0xff00 <= r && r <= 0xff60 || 0x20000 <= r && r < 0x40000)
}

// firstRune returns the first character of s, or utf8.RuneError.
func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// secondRune returns the character after the first of s and its accents.
func secondRune(s string) rune {
	if len(s) > 1 && s[0]|s[1] < utf8.RuneSelf {
		return rune(s[1])
	}
	s = s[:min(len(s), 2*maxColumnBytes)]
	_, size := utf8.DecodeRuneInString(s)
	return firstRune(s[skip(s, size, isAttached):])
}

// lastRune returns the last character of s that is not an accent, or
// utf8.RuneError.
func lastRune(s string) rune {
	for {
		r, size := utf8.DecodeLastRuneInString(s)
		if !isAttached(r) {
			return r
		}
		s = s[:len(s)-size]
	}
}

// skip returns the offset of the first character of s from i on that is not in
// the class.
func skip(s string, i int, in func(rune) bool) int {
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		if !in(r) {
			break
		}
		i += size
	}
	return i
}

func skipSpace(s string, i int) int {
	for i < len(s) && s[i] == ' ' {
		i++
	}
	if i < len(s) && isGraphicASCII(s[i]) {
		return i
	}
	return skip(s, i, isSpace)
}

func trimSpaceRight(s string) string {
	if s != "" && isGraphicASCII(s[len(s)-1]) {
		return s
	}
	return strings.TrimRightFunc(s, isSpace)
}

func isGraphicASCII(b byte) bool { return ' ' < b && b < utf8.RuneSelf }

// findWord returns the offset of the first word of s from i on, or len(s).
func findWord(s string, i int) int {
	if i < len(s) && s[i] < utf8.RuneSelf && !asciiSeparator[s[i]] {
		return i
	}
	return skip(s, i, func(r rune) bool { return !isAlphanumeric(r) })
}

// maxColumnBytes is more bytes than a column of real text takes.
const maxColumnBytes = 8

// columns returns the width of s on a terminal, or limit if that is less.
// Lengths are measured so, and not in bytes, to be the same with CRLF and with
// decomposed accents.
func columns(s string, limit int) int {
	n := 0
	for i := 0; i < len(s) && n < limit; {
		if len(s)-i >= 8 {
			// Count the bytes up to the first that is below space or not ASCII.
			x := load64(s[i:])
			plain := bits.TrailingZeros64((x|(x-eachByte*' '))&(eachByte*0x80)) / 8
			if plain == 8 {
				i, n = i+8, n+8
				continue
			}
			i, n = i+plain, n+plain
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		i += size
		switch {
		case r == '\r', r == '\n', isAttached(r):
		case isWide(r):
			n += 2
		default:
			n++
		}
	}
	return min(n, limit)
}

// fits reports whether s is at most limit columns wide.
func fits(s string, limit int) bool { return len(s) <= limit || columns(s, limit+1) <= limit }

// endsInStop reports whether s ends in a stop, perhaps with closing marks and
// a note such as "[2]" after it.
func endsInStop(s string) bool {
	if strings.HasSuffix(s, "]") {
		if note := strings.TrimRight(s, "[]^0123456789"); strings.HasPrefix(s[len(note):], "[") {
			s = note
		}
	}
	for s != "" {
		r, size := utf8.DecodeLastRuneInString(s)
		if isAlphanumeric(r) && r < utf8.RuneSelf || !isCloser(r) && !isSpace(r) {
			return isStop(r)
		}
		s = s[:len(s)-size]
	}
	return false
}
