package sentence

import (
	"strings"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// MaxListed is more bytes than any listed word has, even when decomposed.
const MaxListed = 64

// Tables looks words up in the lists of a language. It holds buffers, so it is not
// safe for concurrent use. Call Reset first.
type Tables struct {
	*lang.Punctuation
	Own Abbreviations // the caller's

	english bool // is the language, and not only the source of the tables
	unknown bool // the language, for which English tables stand in
	scanner token.Scanner
	key     []byte // the last word given to foldDotted
}

// Reset sets the language, and lets go of the last text.
func (x *Tables) Reset(l *lang.Language) {
	x.Punctuation, x.Own = l.Punctuation(), nil
	x.english, x.unknown = l.Code() == "en", l == nil || l.Code() == lang.Undetermined
	x.scanner.Rules = x.Language.Rules()
	x.scanner.Reset("")
}

func (x *Tables) hasStopList() bool { return !x.unknown && x.Language.HasStemmer() }

// Fold returns the first word of s in the form of the lists, and what follows
// it. The next call overwrites the word.
func (x *Tables) Fold(s string) (word []byte, rest string) {
	x.scanner.Reset(s[:min(len(s), MaxListed)])
	if !x.scanner.Next() {
		return nil, ""
	}
	return x.scanner.Bytes(), s[x.scanner.End:]
}

// Is reports whether the first word of s has one of the roles.
func (x *Tables) Is(s string, roles lang.Role) bool {
	word, _ := x.Fold(s)
	return x.RolesOf(word)&roles != 0
}

// IsFunctionWord reports whether a folded word is a stop word, or starts or
// ends with one as "l'europe" and "it's" do.
func (x *Tables) IsFunctionWord(word []byte) bool {
	l, w := x.Language, string(word)
	i := strings.IndexByte(w, '\'')
	return l.IsFunctionWord(w) ||
		i >= 0 && (l.IsFunctionWord(w[:i+1]) || strings.HasSuffix(w, "'s") && l.IsFunctionWord(w[:i]))
}

// Opens reports whether s starts with an opener or a function word that has a
// capital, which is a sign of a new sentence.
func (x *Tables) Opens(s string) bool {
	word, rest := x.Fold(s)
	written, roles := s[:len(s)-len(rest)], x.RolesOf(word)
	return char.IsCapital(token.FirstRune(s)) && !char.IsAllCapitals(written) && standsAlone(written, rest) &&
		(roles&lang.Opener != 0 || roles&lang.Name == 0 && x.IsFunctionWord(word))
}

// isListedOpener is Opens for text that is all in one case.
func (x *Tables) isListedOpener(s string) bool {
	word, rest := x.Fold(s)
	return x.RolesOf(word)&lang.Opener != 0 && standsAlone(s[:len(s)-len(rest)], rest)
}

// standsAlone reports whether a word is neither part of a compound nor an initial.
func standsAlone(word, rest string) bool {
	return !strings.HasPrefix(rest, "-") && (!strings.HasPrefix(rest, ".") || !char.Fits(word, 1))
}
