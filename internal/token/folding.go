package token

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// This file says what [Rules.Fold] makes of each character. It is Unicode's
// compatibility form with full case folding, but only where that leaves the
// same word: NFKC alone would turn "Acme™" into "acmetm" and "10²" into "102".

// spellings are variants that Unicode does not equate.
var spellings = map[rune]string{
	'’': "'", '‘': "'", 'ʼ': "'", '´': "'",
	'œ': "oe", 'Œ': "oe", 'ŉ': "n",
	'İ': "i", 'ı': "i", // Only in Turkish is the dot a difference, and capitals lose it.
	'ٱ': "ا", 'ک': "ك", 'ی': "ي", '٫': ".", // Koranic and Persian forms
}

// optionalMarks are the vowel points of Hebrew, Arabic and Syriac, which most
// writers leave out, with the hamza and the stretching line.
var optionalMarks = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x0591, Hi: 0x05bd, Stride: 1}, {Lo: 0x05bf, Hi: 0x05bf, Stride: 1}, {Lo: 0x05c1, Hi: 0x05c2, Stride: 1},
	{Lo: 0x05c4, Hi: 0x05c5, Stride: 1}, {Lo: 0x05c7, Hi: 0x05c7, Stride: 1},
	{Lo: 0x0610, Hi: 0x061a, Stride: 1}, {Lo: 0x0640, Hi: 0x0640, Stride: 1}, {Lo: 0x064b, Hi: 0x065f, Stride: 1},
	{Lo: 0x0670, Hi: 0x0670, Stride: 1}, {Lo: 0x06d6, Hi: 0x06dc, Stride: 1}, {Lo: 0x06df, Hi: 0x06e8, Stride: 1},
	{Lo: 0x06ea, Hi: 0x06ed, Stride: 1}, {Lo: 0x0730, Hi: 0x074a, Stride: 1},
}}

// foldRune returns the folded form of r, and its class.
func foldRune(r rune) (string, class) {
	self, class := string(unicode.ToLower(r)), classOf(r)
	if spelling, ok := spellings[r]; ok {
		return spelling, classOf(FirstRune(spelling))
	}
	switch {
	case r < utf8.RuneSelf:
		return self, class
	case unicode.In(r, optionalMarks, unicode.Other_Default_Ignorable_Code_Point):
		return "", invisible
	case unicode.Is(unicode.Hangul, r):
		return self, hangulClass(r, class)
	case unicode.IsDigit(r):
		return string('0' + DigitValue(r)), letter
	case isRaisedOrEnclosed(r):
		return self, sign
	case class == separator && !isLetterSymbol(r):
		if isWidthVariant(r) {
			return norm.NFKC.String(self), separator
		}
		return self, separator
	}
	folded := foldString(string(r))
	if folded == "" {
		return "", invisible
	}
	if first := classOf(FirstRune(folded)); isOneWord(folded, first) {
		return folded, first
	}
	return self, class
}

func foldString(s string) string {
	s = strings.ToLower(cases.Fold().String(norm.NFKD.String(s)))
	s = strings.Map(func(r rune) rune {
		if unicode.Is(optionalMarks, r) {
			return -1
		}
		if spelling := spellings[r]; utf8.RuneCountInString(spelling) == 1 {
			return FirstRune(spelling)
		}
		return r
	}, s)
	return string(norm.NFC.Bytes(dropStress([]byte(s))))
}

// isOneWord reports whether s is characters of one class, with their marks.
func isOneWord(s string, first class) bool {
	return first != separator && !strings.ContainsFunc(s, func(r rune) bool {
		return classOf(r) != first && classOf(r) != mark
	})
}

// hangulClass makes each Korean syllable a word, composed or not. Its particles
// and endings then no longer hide a noun.
func hangulClass(r rune, plain class) class {
	switch {
	case 0xac00 <= r && r <= 0xd7a3, 0x1100 <= r && r <= 0x115f: // syllables, and initial consonants
		return ideograph
	case 0x1160 <= r && r <= 0x11ff: // vowels and final consonants
		return mark
	}
	return plain
}

// DigitValue returns the value of a digit of any script. It relies on every
// script's digits running from 0 to 9, in adjacent sets of ten.
func DigitValue(r rune) rune {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return (r - zero) % 10
}

// isRaisedOrEnclosed reports whether r is a power, a note's mark, a fraction or
// an item's number: something beside a word and not part of it.
func isRaisedOrEnclosed(r rune) bool {
	if unicode.Is(unicode.No, r) {
		return !isSubscript(r)
	}
	raised := r == 'ª' || r == 'º' || unicode.Is(unicode.Lm, r) && unicode.Is(unicode.Latin, r)
	return raised && !isSubscript(r) && !norm.NFKC.IsNormalString(string(r))
}

func isSubscript(r rune) bool { return 0x2080 <= r && r <= 0x209c }

// isLetterSymbol reports whether r is a symbol that stands for letters: one of
// the Kangxi radicals that PDFs give for Han characters, or a unit such as ㎏.
func isLetterSymbol(r rune) bool { return 0x2e80 <= r && r <= 0x2fd5 || 0x3380 <= r && r <= 0x33df }

func isWidthVariant(r rune) bool { return 0xff01 <= r && r <= 0xff5e }

// dropStress removes, in place, the accents that dictionaries put on Cyrillic
// vowels.
func dropStress(word []byte) []byte {
	const grave, acute = '\u0300', '\u0301'
	kept, afterVowel := word[:0], false
	for i := 0; i < len(word); {
		r, size := utf8.DecodeRune(word[i:])
		if !afterVowel || r != grave && r != acute {
			kept = append(kept, word[i:i+size]...)
		}
		if !IsMark(r) {
			afterVowel = r >= 'а' && strings.ContainsRune("аеёиоуыэюяіїєъ", r)
		}
		i += size
	}
	return kept
}

// FirstRune returns the first character of s, or utf8.RuneError.
func FirstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}
