package sentence

import (
	"strings"
	"unicode"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// MaxListed is more bytes than any listed word has, even when decomposed.
const MaxListed = 64

// Lexicon looks words up in a language's tables. It holds buffers, so it is not
// safe for concurrent use. Call Reset first.
type Lexicon struct {
	*lang.Punctuation
	scanner token.Scanner
	key     []byte // the last word given to abbreviation, folded
}

// Reset sets the language, and lets go of the last text.
func (x *Lexicon) Reset(l *lang.Language) {
	x.Punctuation = l.Punctuation()
	x.scanner.Rules = x.Language.Rules()
	x.scanner.Reset("")
}

// Fold returns the first word of s in the form of the lists, and what follows
// it. The next call overwrites the word.
func (x *Lexicon) Fold(s string) (word []byte, rest string) {
	x.scanner.Reset(s[:min(len(s), MaxListed)])
	if !x.scanner.Next() {
		return nil, ""
	}
	return x.scanner.Bytes(), s[x.scanner.End:]
}

// Is reports whether the first word of s has one of the roles.
func (x *Lexicon) Is(s string, roles lang.Role) bool {
	word, _ := x.Fold(s)
	return x.RolesOf(word)&roles != 0
}

// IsFunctionWord reports whether a folded word is a stop word, or starts or
// ends with one as "l'europe" and "it's" do.
func (x *Lexicon) IsFunctionWord(word []byte) bool {
	l, w := x.Language, string(word)
	i := strings.IndexByte(w, '\'')
	return l.IsFunctionWord(w) ||
		i >= 0 && (l.IsFunctionWord(w[:i+1]) || strings.HasSuffix(w, "'s") && l.IsFunctionWord(w[:i]))
}

// Opens reports whether s starts with an opener or a function word that has a
// capital, which is a sign of a new sentence.
func (x *Lexicon) Opens(s string) bool {
	word, rest := x.Fold(s)
	written, roles := s[:len(s)-len(rest)], x.RolesOf(word)
	return char.IsCapital(char.FirstRune(s)) && !char.IsAllCapitals(written) && standsAlone(written, rest) &&
		(roles&lang.Opener != 0 || roles&lang.Name == 0 && x.IsFunctionWord(word))
}

// isListedOpener is Opens for text that is all in one case.
func (x *Lexicon) isListedOpener(s string) bool {
	word, rest := x.Fold(s)
	return x.RolesOf(word)&lang.Opener != 0 && standsAlone(s[:len(s)-len(rest)], rest)
}

// standsAlone reports whether a word is neither part of a compound nor an initial.
func standsAlone(word, rest string) bool {
	return !strings.HasPrefix(rest, "-") && (!strings.HasPrefix(rest, ".") || !char.Fits(word, 1))
}

// abbreviation returns the roles of a word as an abbreviation, whether it is
// listed or has the shape of one.
func (x *Lexicon) abbreviation(word string, inLowerCase bool) lang.Role {
	word, short := x.foldDotted(word)
	roles, first := x.RolesOf(x.key), char.FirstRune(word)
	if roles&lang.Capitalized != 0 && !inLowerCase && !char.IsCapital(first) {
		roles = 0
	}
	if roles&lang.Leading != 0 && char.IsAllCapitals(word) {
		roles = roles&^lang.Leading | lang.Ambiguous // "MS" and "DR" are acronyms too.
	}
	roles &= lang.Leading | lang.Ambiguous | lang.Trailing | lang.Counting
	switch {
	case roles&^lang.Counting != 0 || !short:
	case strings.Contains(word, "."):
		roles |= lang.Ambiguous // "U.S."
	case !char.Fits(word, 1):
	case unicode.IsLower(first):
		roles |= lang.Trailing // a unit or a variable
	case char.IsCapital(first), !x.IsFunctionWord(x.key):
		roles |= lang.Ambiguous // an initial
	}
	return roles
}

// foldDotted puts a word such as "Ph.D" into x.key in the form of the lists, or
// nothing if it can be no abbreviation. It returns the word without any elision,
// and whether each of its parts is at most two letters.
func (x *Lexicon) foldDotted(word string) (bare string, short bool) {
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
		short = short && char.Fits(part, 2) && !char.IsDigit(char.FirstRune(part))
	}
	x.key = x.key[:len(x.key)-1]
	return word, short
}
