package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// endsAtFullStop reports whether a single full stop with white space after it
// ends the sentence. A sentence that starts in lower case need not be followed
// by a capital, and neither need one with a line of its own.
func (p *splitter) endsAtFullStop(j *junction, lowerCase, ownLine bool) bool {
	word, next := j.wordBefore(), j.text[j.nextWord:]
	roles := p.abbreviation(word, lowerCase)
	number := isNumber(word)
	switch {
	case roles&leading != 0 && j.end == j.closers:
		return false
	case ownLine && (lowerCase || roles == 0 || !startsLower(next)):
		return true
	case number && p.numbersLine(j, word):
		return false
	case roles&(counting|trailing) != 0 && isDigit(firstRune(next)):
		return false
	case roles&counting != 0 && roles&^counting == 0 && isRoman(next[:skip(next, 0, isAlphanumeric)]) && !strings.HasPrefix(next, "I "):
		return false
	case number && p.is(next, dated) && (p.usage.ordinals || isDigit(firstRune(word))):
		return false
	case number && p.usage.capitalNouns:
		roles = ambiguous
	case number && p.usage.ordinals:
		roles |= trailing
	}

	switch {
	case roles&trailing != 0 && !p.usage.capitalNouns && !startsLower(next):
		return !isInitial(next) && (!j.inCapitals() || p.opens(next, true))
	case roles&(leading|ambiguous|trailing) != 0:
		return p.opens(next, lowerCase && startsLower(next) || j.inCapitals())
	case !startsLower(next), j.text[j.next] == '`', j.text[j.next] == '[',
		j.next < j.nextWord && secondRune(next) == ' ' && p.usage.language.code == "nl": // 's Avonds
		return true
	case lowerCase:
		return j.end == j.closers || !p.is(next, speech)
	}
	// Before a small letter, a short word is likely an abbreviation that is not
	// listed, and a long one the end of a carelessly typed sentence.
	return j.end == j.closers && j.next == j.nextWord && !p.usage.capitalNouns && (!fits(word, 4) || roles == 0 && p.isFunctionWord(p.key))
}

// wordBefore returns the word that touches the stop, with its inner full stops
// and apostrophes. Of a very long word it returns only the end.
func (j *junction) wordBefore() string {
	const maxLetters = 16
	s, i := j.text, j.stop
	for first := max(j.firstWord, i-maxLetters); i > first && s[i-1]-'a' < 26; {
		i--
	}
	for letters := j.stop - i; i > j.firstWord && letters < maxLetters && j.stop-i < maxLetters*maxColumnBytes*2; {
		r, size := rune(s[i-1]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeLastRuneInString(s[:i])
		}
		switch {
		case isAttached(r):
		case isAlphanumeric(r), (r == '.' || r == '\'' || r == '’') && i < j.stop:
			letters++
		default:
			letters = maxLetters
			continue
		}
		i -= size
	}
	return s[findWord(s[:j.stop], i):j.stop]
}

// inCapitals reports whether the sentence starts, and the text goes on, in
// capitals.
func (j *junction) inCapitals() bool {
	return startsInCapitals(j.text[j.firstWord:j.stop]) && startsInCapitals(j.text[j.nextWord:])
}

func startsInCapitals(s string) bool {
	left := 12 // letters enough to get past an acronym
	for _, r := range s[:min(len(s), 2*maxListed)] {
		if unicode.IsLower(r) {
			return false
		}
		if isAlphanumeric(r) {
			if left--; left == 0 {
				break
			}
		}
	}
	return true
}

// abbreviation returns the roles of a word as an abbreviation, whether it is
// listed or has the shape of one. It leaves the folded word in p.key.
func (p *splitter) abbreviation(word string, lowerCase bool) role {
	word, parts, short := p.foldDotted(word)
	if parts == 0 {
		return 0
	}
	roles, first := p.usage.rolesOf(p.key), firstRune(word)
	if roles&capitalized != 0 && !lowerCase && !isCapital(first) {
		roles = 0
	}
	if roles&leading != 0 && isAllCapitals(word) {
		roles = roles&^leading | ambiguous // "MS" and "DR" are acronyms too.
	}
	if roles &= leading | ambiguous | trailing | counting; roles&^counting != 0 || !short {
		return roles
	}
	switch {
	case parts > 1:
		return roles | ambiguous // "U.S."
	case !fits(word, 1):
		return roles
	case unicode.IsLower(first):
		return roles | trailing // a unit or a variable
	case isCapital(first), !p.isFunctionWord(p.key):
		return roles | ambiguous // an initial
	}
	return roles
}

// foldDotted puts a word such as "Ph.D" into p.key in the form of the lists.
// It returns the word without any elision, how many parts it has (0 if it can
// be no abbreviation), and whether each is at most two letters.
func (p *splitter) foldDotted(word string) (bare string, parts int, short bool) {
	p.key = p.key[:0]
	if word == "" || isDigit(rune(word[len(word)-1])) {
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
		if word = word[findWord(word, i):]; fits(word, 1) { // "l'art.", but not "Li's."
			return word, 0, false
		}
	}
	short = true
	for part := range strings.SplitSeq(word, ".") {
		if parts++; parts > 1 {
			p.key = append(p.key, '.')
		}
		folded, _ := p.fold(part)
		p.key = append(p.key, folded...)
		short = short && fits(part, 2) && !isDigit(firstRune(part))
	}
	return word, parts, short
}

// numbersLine reports whether a number is all that the sentence has so far, or
// all but a label: "2. Mix well", "Figure 2. The results".
func (p *splitter) numbersLine(j *junction, number string) bool {
	head := j.text[j.firstWord : j.stop-len(number)]
	if head == "" {
		return true
	}
	word, rest := p.fold(head)
	return p.usage.rolesOf(word)&label != 0 && len(rest) <= maxListed && skipSpace(rest, 0) == len(rest)
}

// isNumber reports whether a word could be an ordinal or the number of a
// section: "3", "2.1" or "XIV", but not a year or "10.000".
func isNumber(word string) bool {
	if word == "" || !isDigit(rune(word[0])) {
		return isRoman(word)
	}
	last := word[strings.LastIndexByte(word, '.')+1:]
	return strings.Trim(word, "0123456789.") == "" && (len(last) <= 2 || len(word) == 3)
}

func isRoman(word string) bool {
	return word != "" && word[0] <= 'X' && len(word) <= len("XXXVIII") && strings.Trim(word, "IVX") == ""
}

// isInitial reports whether s starts with one letter and a full stop.
func isInitial(s string) bool { return secondRune(s) == '.' }

// startsLower reports whether s starts with a small letter, and not with a name
// such as "iPhone".
func startsLower(s string) bool { return unicode.IsLower(firstRune(s)) && !isCapital(secondRune(s)) }

// isAllCapitals reports whether s has several capitals and no small letter.
func isAllCapitals(s string) bool {
	capitals := 0
	for _, r := range s {
		if unicode.IsLower(r) {
			return false
		}
		if isCapital(r) {
			capitals++
		}
	}
	return capitals > 1
}
