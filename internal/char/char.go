// Package char tells what characters and words look like, for the packages that
// read a text's layout and find its sentences.
package char

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/token"
)

// IsStop reports whether r can end a sentence.
func IsStop(r rune) bool {
	return r == '.' || r == '!' || r == '?' || r >= utf8.RuneSelf && (IsFirmStop(r) || strings.ContainsRune("…‼‽", r))
}

// IsFirmStop reports whether r is a stop that abbreviates nothing and needs no
// space after it.
func IsFirmStop(r rune) bool {
	switch r {
	case '。', '｡', '．', '！', '？', // Chinese and Japanese
		'؟', '۔', // Arabic and Urdu
		'।', '॥', // Indic
		'։', '።', '፧', '။', '។', '།': // Armenian, Ethiopic, Burmese, Khmer and Tibetan
		return true
	}
	return false
}

// IsBorrowedStop reports whether r ends a sentence after the text before it: Greek
// asks with a semicolon, and Armenian is often typed with a colon for its stop.
func IsBorrowedStop(before string, r rune) bool {
	const greekQuestionMark = 0x37e
	script := unicode.Greek
	switch {
	case r != ':' && r != ';' && r != greekQuestionMark, before == "" || before[len(before)-1] < utf8.RuneSelf:
		return false
	case r == ':':
		script = unicode.Armenian
	}
	before = strings.TrimRightFunc(before, IsAttached)
	last, size := utf8.DecodeLastRuneInString(before)
	return unicode.Is(script, last) && unicode.Is(script, LastRune(before[:len(before)-size])) // One is a symbol.
}

// IsCloser reports whether r belongs to the sentence whose stop it touches.
// German closes quotations with the marks that open them elsewhere.
func IsCloser(r rune) bool {
	switch r {
	case '"', '\'', ')', ']', '}', '*', '_', '”', '’', '“', '‘', '»', '«', '›', '‹':
		return true
	}
	return r >= utf8.RuneSelf && (IsWideCloser(r) || unicode.Is(unicode.No, r)) // No: a raised note number
}

// IsWideCloser reports whether r closes a quotation or aside in East Asian text.
func IsWideCloser(r rune) bool {
	return r >= utf8.RuneSelf && strings.ContainsRune("」』）】》〉”’", r)
}

// IsSpace reports whether r is white space, visible or not.
func IsSpace(r rune) bool {
	const byteOrderMark, zeroWidthSpace = 0xfeff, 0x200b
	return unicode.IsSpace(r) || r == byteOrderMark || r == zeroWidthSpace
}

// IsDigit reports whether r is an ASCII digit.
func IsDigit(r rune) bool { return '0' <= r && r <= '9' }

// IsASCIILetter reports whether b is a letter from A to Z, in either case.
func IsASCIILetter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }

// IsAttached reports whether r is part of the character before it: a combining
// mark, or the vowel or final of a decomposed Korean syllable.
func IsAttached(r rune) bool {
	return r >= 0x300 && (token.IsMark(r) || 0x1160 <= r && r <= 0x11ff)
}

// IsCapital reports whether r is in upper or title case.
func IsCapital(r rune) bool { return unicode.IsUpper(r) || r > unicode.MaxLatin1 && unicode.IsTitle(r) }

// IsWide reports whether r is East Asian, and so takes two columns.
func IsWide(r rune) bool {
	return r >= 0x1100 && (r < 0x1160 || 0x2e80 <= r && r < 0xd7b0 || 0xf900 <= r && r < 0xfb00 ||
		0xff00 <= r && r <= 0xff60 || 0x20000 <= r && r < 0x40000)
}

// SecondRune returns the character after the first of s and its accents.
func SecondRune(s string) rune {
	s = s[:min(len(s), 2*MaxColumnBytes)]
	_, size := utf8.DecodeRuneInString(s)
	return token.FirstRune(s[Skip(s, size, IsAttached):])
}

// LastRune returns the last character of s that is not an accent, or
// utf8.RuneError.
func LastRune(s string) rune {
	for {
		r, size := utf8.DecodeLastRuneInString(s)
		if !IsAttached(r) {
			return r
		}
		s = s[:len(s)-size]
	}
}

// Skip returns the offset of the first character of s from i on that is not in
// the class.
func Skip(s string, i int, in func(rune) bool) int {
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		if !in(r) {
			break
		}
		i += size
	}
	return i
}

// SkipSpace is Skip for white space, of which there is mostly none or one byte.
func SkipSpace(s string, i int) int {
	for i < len(s) && s[i] == ' ' {
		i++
	}
	if i < len(s) && isGraphicASCII(s[i]) {
		return i
	}
	return Skip(s, i, IsSpace)
}

// TrimSpaceRight returns s without the white space that ends it.
func TrimSpaceRight(s string) string {
	if s != "" && isGraphicASCII(s[len(s)-1]) {
		return s
	}
	return strings.TrimRightFunc(s, IsSpace)
}

func isGraphicASCII(b byte) bool { return ' ' < b && b < utf8.RuneSelf }

// HasAnyPrefix reports whether s starts with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// FindWord returns the offset of the first word of s from i on, or len(s).
func FindWord(s string, i int) int {
	if i < len(s) && IsASCIILetter(s[i]) {
		return i
	}
	return Skip(s, i, func(r rune) bool { return !token.StartsWord(r) })
}

// MaxColumnBytes is more bytes than a column of real text takes.
const MaxColumnBytes = 8

// Columns returns the width of s on a terminal, or limit if that is less.
// Lengths are measured so, and not in bytes, to be the same with CRLF and with
// decomposed accents.
func Columns(s string, limit int) int {
	n := 0
	for i := 0; i < len(s) && n < limit; {
		if len(s)-i >= 8 && arePrintableASCII(s[i:i+8]) {
			i, n = i+8, n+8
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		i, n = i+size, n+Width(r)
	}
	return min(n, limit)
}

// Width returns the columns that r takes.
func Width(r rune) int {
	switch {
	case r == '\r', r == '\n', IsAttached(r):
		return 0
	case IsWide(r):
		return 2
	}
	return 1
}

// arePrintableASCII tests eight bytes at once, for the sake of wrapped text.
func arePrintableASCII(s string) bool {
	const eachByte = 0x0101010101010101
	x := binary.LittleEndian.Uint64([]byte(s))
	return (x|(x-eachByte*' '))&(eachByte*0x80) == 0
}

// Fits reports whether s is at most limit columns wide.
func Fits(s string, limit int) bool {
	return len(s) <= limit || len(s) <= (limit+1)*MaxColumnBytes && Columns(s, limit+1) <= limit
}

// EndsInStop reports whether s ends in a stop, perhaps with closing marks and
// a note such as "[2]" after it.
func EndsInStop(s string) bool {
	if strings.HasSuffix(s, "]") {
		if note := strings.TrimRight(s, "[]^0123456789"); strings.HasPrefix(s[len(note):], "[") {
			s = note
		}
	}
	for s != "" {
		r, size := utf8.DecodeLastRuneInString(s)
		if token.StartsWord(r) && r < utf8.RuneSelf || !IsCloser(r) && !IsSpace(r) {
			return IsStop(r) || IsBorrowedStop(s[:len(s)-size], r)
		}
		s = s[:len(s)-size]
	}
	return false
}

// IsNumber reports whether a word could be an ordinal or the number of a
// section: "3", "2.1" or "XIV", but not a year or "10.000".
func IsNumber(word string) bool {
	if word == "" || !IsDigit(rune(word[0])) {
		return IsRoman(word)
	}
	last := word[strings.LastIndexByte(word, '.')+1:]
	return strings.Trim(word, "0123456789.") == "" && (len(last) <= 2 || len(word) == 3)
}

// IsRoman reports whether a word is a small Roman numeral.
func IsRoman(word string) bool {
	return word != "" && word[0] <= 'X' && len(word) <= len("XXXVIII") && strings.Trim(word, "IVX") == ""
}

// IsInitial reports whether s starts with one letter and a full stop.
func IsInitial(s string) bool { return SecondRune(s) == '.' }

// StartsLower reports whether s starts with a small letter, and not with a name
// such as "iPhone".
func StartsLower(s string) bool {
	return unicode.IsLower(token.FirstRune(s)) && !IsCapital(SecondRune(s))
}

// IsAllCapitals reports whether s has several capitals and no small letter.
func IsAllCapitals(s string) bool {
	capitals := 0
	for _, r := range s {
		if unicode.IsLower(r) {
			return false
		}
		if IsCapital(r) {
			capitals++
		}
	}
	return capitals > 1
}
