package sentence

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// maxLetters is more letters than any abbreviation has.
const maxLetters = 24

// Abbreviations are a caller's own, which never end a sentence.
type Abbreviations map[string]bool

// NewAbbreviations reads words such as "approx.", "Fed" and "op. cit.".
func NewAbbreviations(words []string) (Abbreviations, error) {
	if len(words) == 0 {
		return nil, nil
	}
	set := Abbreviations{}
	for _, written := range words {
		if !strings.ContainsFunc(written, unicode.IsLetter) {
			return nil, fmt.Errorf("%q has no letter", written)
		}
		parts := strings.Fields(norm.NFC.String(written))
		for i, part := range parts {
			part, dotted := strings.CutSuffix(part, ".")
			if !dotted && i < len(parts)-1 {
				continue
			}
			part = part[strings.LastIndexAny(part, "-/")+1:] // The splitter sees only "Ing" of "Dipl.-Ing.".
			if part == "" {
				continue // No full stop touches the letters of "w/".
			}
			if !char.Fits(part, maxLetters) {
				return nil, fmt.Errorf("%q has more than %d letters", written, maxLetters)
			}
			set[strings.ToLower(part)], set[strings.ToLowerSpecial(unicode.TurkishCase, part)] = true, true
		}
	}
	return set, nil
}

// abbreviation returns the roles of the word before the stop as an
// abbreviation, whether it is listed or has the shape of one.
func (j *junction) abbreviation(written string) lang.Role {
	x := j.words
	word, short := x.foldDotted(written)
	if len(x.key) > 0 && x.Own[string(x.key)] {
		return lang.Leading
	}
	roles := x.RolesOf(x.key)
	if roles&lang.Capitalized != 0 && !char.IsCapital(token.FirstRune(word)) && !j.inLowerCase() {
		roles = 0 // 20 ms. ¦Results
	}
	if roles&lang.Leading != 0 && char.IsAllCapitals(word) {
		roles = roles&^lang.Leading | lang.Ambiguous // She has MS. ¦It
	}
	roles &= lang.Leading | lang.Ambiguous | lang.Trailing | lang.Counting
	if roles&^lang.Counting == 0 && len(x.key) > 0 {
		roles |= j.shapeOf(word, short)
	}
	if roles&lang.Ambiguous != 0 && j.isUnit(written) {
		roles = roles&^lang.Ambiguous | lang.Trailing
	}
	return roles
}

// shapeOf returns the role that a word has by its shape alone.
func (j *junction) shapeOf(word string, short bool) lang.Role {
	first := token.FirstRune(word)
	switch {
	case isThai(first): // Thai has full stops only in abbreviations.
		return lang.Leading
	case short && strings.Contains(word, "."): // U.S.
		return lang.Ambiguous
	case !short || !char.Fits(word, 1):
		if !j.words.english && lacksVowels(word) && !isQuantity(j.wordBehind(word)) { // but not "5 km."
			return lang.Ambiguous
		}
		return 0
	case j.isVariable(first) && !j.opensWithDate(word), j.isLetter(word):
		return lang.Trailing
	case char.IsCapital(first), unicode.IsLower(first), !j.words.IsFunctionWord(j.words.key): // an initial
		return lang.Ambiguous
	}
	return 0
}

// bkz.‸ Ek 2, św.‸ Anna, пгт.‸ Яр
func lacksVowels(word string) bool {
	const maxConsonants = 3
	if !char.Fits(word, maxConsonants) || strings.ContainsAny(word, "aeiou") || char.IsAllCapitals(word) {
		return false
	}
	for i, r := range strings.ToLower(norm.NFD.String(word)) {
		syllabic := (r == 'r' || r == 'l') && i > 0 && i < len(word)-1 // Czech "trh" is a word.
		if syllabic || !token.IsMark(r) && !strings.ContainsRune(consonants, r) {
			return false
		}
	}
	return true
}

// consonants are those of the Latin, Cyrillic and Greek alphabets.
const consonants = "bcdfghjklłmnpqrstvwxz" + "бвгджзклмнпрстфхцчшщ" + "βγδζθκλμνξπρσςτφχψ"

// The value is k. ¦Larger ones fail. Ο κ.‸ Νίκος ήρθε.
func (j *junction) isVariable(letter rune) bool {
	x := j.words
	return unicode.IsLower(letter) && (x.english || letter <= unicode.MaxASCII && x.unknown || x.IsFunctionWord(x.key))
}

// Take vitamin C. ¦Sailors did. It reached 40°C. ¦Engineers left. We met T.‸ May.
func (j *junction) isLetter(letter string) bool {
	head := j.Text[:j.stop-len(letter)]
	switch char.LastRune(head) {
	case '&', '/', '°':
		return true
	}
	previous := j.wordBehind(letter)
	word, _ := j.words.Fold(previous)
	return j.words.RolesOf(word)&(lang.Lettered|lang.Label) != 0 || isQuantity(previous) && !isYear(previous) ||
		char.StartsLower(previous) && (j.isSmallElsewhere(j.after()) || j.isWordElsewhere(letter))
}

// Since R is free, we work with R. ¦Python is free too.
func (j *junction) isWordElsewhere(letter string) bool {
	folded, _ := j.words.Fold(letter)
	return j.words.hasStopList() && !j.words.IsFunctionWord(folded) && strings.Contains(j.near(), " "+letter+" ")
}

// We shut at 5 p.m. ¦Customers know. Это было в 2010 г. ¦Цветы росли.
// At 5 p.m.‸ Li left. We shut at 5 p.m.‸ Monday, or 4 p.m.‸ ET.
func (j *junction) isUnit(word string) bool {
	next := j.after()
	return unicode.IsLower(token.FirstRune(word)) && isQuantity(j.wordBehind(word)) && !j.opensWithDate(word) &&
		!j.words.Is(next, lang.Time) && !char.IsAllCapitals(leadingWord(next))
}

// W 1990 r.‸ Anna wyjechała.
func (j *junction) opensWithDate(unit string) bool {
	const maxWords = 4 // "W maju 1990 r"
	phrase := j.before()[j.firstWord:]
	return len(phrase) <= MaxListed && countWords(phrase) <= maxWords && !j.words.isListedOpener(phrase) &&
		(isYear(j.wordBehind(unit)) || strings.Contains(unit, "."))
}

// isSmallElsewhere reports whether the word that s starts with is written with
// a small letter in this paragraph, and so is no name.
func (j *junction) isSmallElsewhere(s string) bool {
	written := leadingWord(s)
	if char.Fits(written, 1) || char.IsAllCapitals(written) {
		return false
	}
	word := strings.ToLower(written)
	return word != written && strings.Contains(j.near(), " "+word+" ")
}

// near returns the paragraph, or of a very long one the part around the stop.
func (j *junction) near() string {
	const reach = 4 << 10
	return j.Text[max(j.Start, j.stop-reach):min(len(j.Text), j.stop+reach)]
}

func isQuantity(word string) bool { return word != "" && char.IsDigit(rune(word[len(word)-1])) }

func isYear(word string) bool {
	return len(word) == len("1990") && strings.Trim(word, "0123456789") == ""
}

func countWords(s string) (n int) {
	for range strings.FieldsSeq(s) {
		n++
	}
	return n
}

// foldDotted puts a word such as "Ph.D" into x.key in the form of the lists, or
// nothing if it can be no abbreviation. It returns the word without any elision,
// and whether each of its parts is at most two letters.
func (x *Tables) foldDotted(word string) (bare string, short bool) {
	x.key = x.key[:0]
	for i := 0; i < len(word) && char.IsASCIILetter(word[i]); i++ { // Most words need no scanner.
		x.key = append(x.key, word[i]|('a'-'A'))
	}
	if word != "" && len(x.key) == len(word) {
		return word, len(word) <= 2
	}
	x.key = x.key[:0]
	i := max(strings.LastIndexByte(word, '\''), strings.LastIndex(word, "’"))
	word = word[char.FindWord(word, max(i, 0)):]
	if word == "" || char.IsDigit(rune(word[len(word)-1])) || i >= 0 && char.Fits(word, 1) { // "l'art.", not "Li's."
		return word, false
	}
	short = true
	for part := range strings.SplitSeq(word, ".") {
		folded, _ := x.Fold(part)
		x.key = append(append(x.key, folded...), '.')
		short = short && char.Fits(part, 2) && !char.IsDigit(token.FirstRune(part))
	}
	x.key = x.key[:len(x.key)-1]
	return word, short
}
