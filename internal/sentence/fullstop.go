package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// endsAtFullStop reports whether a single full stop with white space after it
// ends the sentence. A sentence that starts in lower case need not be followed
// by a capital, and neither need one with a line of its own.
func (p *Splitter) endsAtFullStop(j *junction, lowerCase, ownLine bool) bool {
	word, next := j.wordBefore(), j.text[j.nextWord:]
	roles := p.abbreviation(word, lowerCase)
	number := char.IsNumber(word)
	switch {
	case roles&lang.Leading != 0 && j.end == j.closers:
		return false
	case ownLine && (lowerCase || roles == 0 || !char.StartsLower(next)):
		return true
	case number && p.numbersLine(j, word):
		return false
	case roles&(lang.Counting|lang.Trailing) != 0 && char.IsDigit(char.FirstRune(next)):
		return false
	case roles&lang.Counting != 0 && roles&^lang.Counting == 0 && char.IsRoman(next[:char.Skip(next, 0, token.StartsWord)]) && !strings.HasPrefix(next, "I "):
		return false
	case number && p.Is(next, lang.Dated) && (p.Punctuation.Ordinals || char.IsDigit(char.FirstRune(word))):
		return false
	case number && p.Punctuation.CapitalNouns:
		roles = lang.Ambiguous
	case number && p.Punctuation.Ordinals:
		roles |= lang.Trailing
	}

	switch {
	case roles&lang.Trailing != 0 && !p.Punctuation.CapitalNouns && !char.StartsLower(next):
		return !char.IsInitial(next) && (!j.inCapitals() || p.Opens(next, true))
	case roles&(lang.Leading|lang.Ambiguous|lang.Trailing) != 0:
		return p.Opens(next, lowerCase && char.StartsLower(next) || j.inCapitals())
	case !char.StartsLower(next), j.text[j.next] == '`', j.text[j.next] == '[',
		j.next < j.nextWord && char.SecondRune(next) == ' ' && p.Punctuation.Language.Code() == "nl": // 's Avonds
		return true
	case lowerCase:
		return j.end == j.closers || !p.Is(next, lang.Speech)
	}
	// Before a small letter, a short word is likely an abbreviation that is not
	// listed, and a long one the end of a carelessly typed sentence.
	return j.end == j.closers && j.next == j.nextWord && !p.Punctuation.CapitalNouns && (!char.Fits(word, 4) || roles == 0 && p.IsFunctionWord(p.key))
}

// wordBefore returns the word that touches the stop, with its inner full stops
// and apostrophes. Of a very long word it returns only the end.
func (j *junction) wordBefore() string {
	const maxLetters = 16
	s, i := j.text, j.stop
	for first := max(j.firstWord, i-maxLetters); i > first && s[i-1]-'a' < 26; {
		i--
	}
	for letters := j.stop - i; i > j.firstWord && letters < maxLetters && j.stop-i < maxLetters*char.MaxColumnBytes*2; {
		r, size := rune(s[i-1]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeLastRuneInString(s[:i])
		}
		switch {
		case char.IsAttached(r):
		case token.StartsWord(r), (r == '.' || r == '\'' || r == '’') && i < j.stop:
			letters++
		default:
			letters = maxLetters
			continue
		}
		i -= size
	}
	return s[char.FindWord(s[:j.stop], i):j.stop]
}

// inCapitals reports whether the sentence starts, and the text goes on, in
// capitals.
func (j *junction) inCapitals() bool {
	return startsInCapitals(j.text[j.firstWord:j.stop]) && startsInCapitals(j.text[j.nextWord:])
}

func startsInCapitals(s string) bool {
	left := 12 // letters enough to get past an acronym
	for _, r := range s[:min(len(s), 2*MaxListed)] {
		if unicode.IsLower(r) {
			return false
		}
		if token.StartsWord(r) {
			if left--; left == 0 {
				break
			}
		}
	}
	return true
}

// abbreviation returns the roles of a word as an abbreviation, whether it is
// listed or has the shape of one. It leaves the folded word in p.key.
func (p *Splitter) abbreviation(word string, lowerCase bool) lang.Role {
	word, parts, short := p.foldDotted(word)
	if parts == 0 {
		return 0
	}
	roles, first := p.Punctuation.RolesOf(p.key), char.FirstRune(word)
	if roles&lang.Capitalized != 0 && !lowerCase && !char.IsCapital(first) {
		roles = 0
	}
	if roles&lang.Leading != 0 && char.IsAllCapitals(word) {
		roles = roles&^lang.Leading | lang.Ambiguous // "MS" and "DR" are acronyms too.
	}
	if roles &= lang.Leading | lang.Ambiguous | lang.Trailing | lang.Counting; roles&^lang.Counting != 0 || !short {
		return roles
	}
	switch {
	case parts > 1:
		return roles | lang.Ambiguous // "U.S."
	case !char.Fits(word, 1):
		return roles
	case unicode.IsLower(first):
		return roles | lang.Trailing // a unit or a variable
	case char.IsCapital(first), !p.IsFunctionWord(p.key):
		return roles | lang.Ambiguous // an initial
	}
	return roles
}

// foldDotted puts a word such as "Ph.D" into p.key in the form of the lists.
// It returns the word without any elision, how many parts it has (0 if it can
// be no abbreviation), and whether each is at most two letters.
func (p *Splitter) foldDotted(word string) (bare string, parts int, short bool) {
	p.key = p.key[:0]
	if word == "" || char.IsDigit(rune(word[len(word)-1])) {
		return word, 0, false
	}
	for i := 0; i < len(word) && 'a' <= word[i]|0x20 && word[i]|0x20 <= 'z'; i++ {
		p.key = append(p.key, word[i]|0x20)
	}
	if len(p.key) == len(word) {
		return word, 1, len(word) <= 2
	}
	p.key = p.key[:0]
	if i := max(strings.LastIndexByte(word, '\''), strings.LastIndex(word, "’")); i >= 0 {
		if word = word[char.FindWord(word, i):]; char.Fits(word, 1) { // "l'art.", but not "Li's."
			return word, 0, false
		}
	}
	short = true
	for part := range strings.SplitSeq(word, ".") {
		if parts++; parts > 1 {
			p.key = append(p.key, '.')
		}
		folded, _ := p.Fold(part)
		p.key = append(p.key, folded...)
		short = short && char.Fits(part, 2) && !char.IsDigit(char.FirstRune(part))
	}
	return word, parts, short
}

// numbersLine reports whether a number is all that the sentence has so far, or
// all but a label: "2. Mix well", "Figure 2. The results".
func (p *Splitter) numbersLine(j *junction, number string) bool {
	head := j.text[j.firstWord : j.stop-len(number)]
	if head == "" {
		return true
	}
	word, rest := p.Fold(head)
	return p.Punctuation.RolesOf(word)&lang.Label != 0 && len(rest) <= MaxListed && char.SkipSpace(rest, 0) == len(rest)
}
