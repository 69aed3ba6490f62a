package token

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file holds the rules of [Rules.Names] and [Rules.Acronyms]. They look at
// folded characters, so a full-width text is cut as a narrow one is.

// continuesNumber reports whether the separator c, which ends at offset i, lies
// within a number: "3.14", "1,000,000" or "3,5", but not the list "1,2,3".
func (s *Scanner) continuesNumber(c character, i int) bool {
	if c.lower != '.' && c.lower != ',' || !isDigit(uint32(s.word[len(s.word)-1])) {
		return false
	}
	const group = 3 // the digits between two commas of a large number
	digits := 0
	for ; digits <= group && isDigit(s.lowerAt(i)); digits++ {
		i = s.after(i)
	}
	if digits == 0 || c.lower == '.' || digits == group {
		return digits > 0
	}
	listGoesOn := s.lowerAt(i) == ',' && isDigit(s.lowerAt(s.after(i)))
	_, size := utf8.DecodeLastRuneInString(s.text[:s.Start])
	return !listGoesOn && (size == 0 || s.lowerAt(s.Start-size) != ',')
}

// continuesInitials reports whether the separator c, which ends at offset i,
// lies between two lone letters, as in "U.S.A.". The first starts at offset from.
func (s *Scanner) continuesInitials(c character, from, i int) bool {
	return c.lower == '.' && s.isLoneLetter(from) && s.isLoneLetter(i)
}

// takeSigns adds the signs of "C++" and "F#" to a word of one letter.
func (s *Scanner) takeSigns() {
	signs, end := "", s.End
	switch s.lowerAt(end) {
	case '#':
		signs, end = "#", s.after(end)
	case '+':
		if end = s.after(end); s.lowerAt(end) == '+' {
			signs, end = "++", s.after(end)
		}
	}
	// A version may follow, as in "C++20", but no letter.
	if signs != "" && s.isLoneLetter(s.Start) && len(s.word) == 1 && (!s.is(letter, end) || isDigit(s.lowerAt(end))) {
		s.word, s.End = append(s.word, signs...), end
	}
}

// isLoneLetter reports whether one letter, with its marks, stands at offset i
// with no other letter or digit after it.
func (s *Scanner) isLoneLetter(i int) bool {
	if !s.is(letter, i) {
		return false
	}
	c, size := s.at(i)
	if isDigit(c.lower) || c.lowerSize == 0 || c.lowerSize > 1 && byte(c.lower) < utf8.RuneSelf {
		return false // ß and ﬁ are two letters.
	}
	for i += size; s.is(mark, i) || s.is(invisible, i); {
		i = s.after(i)
	}
	return !s.is(letter, i)
}

// lowerAt returns the folded character at offset i, or 0 at the end.
func (s *Scanner) lowerAt(i int) uint32 {
	if i == len(s.text) {
		return 0
	}
	c, _ := s.at(i)
	return c.lower
}

// after returns the offset after the character at i.
func (s *Scanner) after(i int) int {
	_, size := utf8.DecodeRuneInString(s.text[i:])
	return i + size
}

func isDigit(lower uint32) bool { return '0' <= lower && lower <= '9' }

// isMutation reports whether c, at the start of a word, is the letter that
// Irish puts before a capital, as in "nAthair".
func (s *Scanner) isMutation(c character, size int) bool {
	next := s.text[s.Start+size:]
	return (c.lower == 'n' || c.lower == 't' || c.lower == 'h') &&
		unicode.IsLower(FirstRune(s.text[s.Start:])) && unicode.IsUpper(FirstRune(next))
}

// AcronymMark ends a word that [Rules.Acronyms] takes for one. No text gives it
// otherwise.
const AcronymMark = "\x00"

// isAcronym reports whether the current word, or a part of it between
// apostrophes, is a few capitals among ordinary text.
func (s *Scanner) isAcronym() bool {
	const shortest, longest = 2, 5
	capitals, small := 0, false
	partIsAcronym := func() bool { return !small && shortest <= capitals && capitals <= longest }
	for i, r := range s.text[s.Start:s.End] {
		if s.lowerAt(s.Start+i) == '\'' {
			if partIsAcronym() {
				break
			}
			capitals, small = 0, false
		}
		if unicode.IsUpper(r) {
			capitals++
		}
		small = small || unicode.IsLower(r)
	}
	return partIsAcronym() && !s.amidCapitals()
}

// amidCapitals reports whether the current word is in a passage that is written
// in capitals. Two spaces between words in capitals show that: "THE CAT SAT" has
// them, and neither "the US GDP" nor "US, UK, EU" does.
func (s *Scanner) amidCapitals() bool {
	const reach = 100 // bytes on each side: several words, even in full width
	before, after := s.text[max(0, s.Start-reach):s.Start], s.text[s.End:min(len(s.text), s.End+reach)]
	if i := strings.LastIndexFunc(before, unicode.IsLower); i >= 0 {
		before = strings.TrimLeftFunc(before[i:], InWord)
	}
	if i := strings.IndexFunc(after, unicode.IsLower); i >= 0 {
		after = strings.TrimRightFunc(after[:i], InWord)
	}
	spaces, afterCapital, afterSpace := 0, false, false
	for _, r := range s.text[s.Start-len(before) : s.End+len(after)] {
		switch {
		case unicode.IsSpace(r):
			afterSpace = true
		case !IsMark(r):
			if afterCapital && afterSpace && unicode.IsUpper(r) {
				spaces++
			}
			afterCapital, afterSpace = unicode.IsUpper(r), false
		}
		if spaces == 2 {
			return true
		}
	}
	return false
}
