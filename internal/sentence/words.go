package sentence

import (
	"strings"

	"github.com/lexspace/lexspace/internal/lang"

	"github.com/lexspace/lexspace/internal/char"
)

// MaxListed is more bytes than any listed word has, even when decomposed.
const MaxListed = 64

// Fold returns the first word of s in the form of the lists, and what follows
// it. The next call overwrites the word.
func (p *Splitter) Fold(s string) (word []byte, rest string) {
	p.words.Reset(s[:min(len(s), MaxListed)])
	if !p.words.Next() {
		return nil, ""
	}
	return p.words.Bytes(), s[p.words.End:]
}

// Is reports whether the first word of s has one of the roles.
func (p *Splitter) Is(s string, roles lang.Role) bool {
	word, _ := p.Fold(s)
	return p.Punctuation.RolesOf(word)&roles != 0
}

// IsFunctionWord reports whether a folded word is a stop word, or starts or
// ends with one as "l'europe" and "it's" do.
func (p *Splitter) IsFunctionWord(word []byte) bool {
	l, w := p.Punctuation.Language, string(word)
	if i := strings.IndexByte(w, '\''); i >= 0 && (l.IsFunctionWord(w[:i+1]) || strings.HasSuffix(w, "'s") && l.IsFunctionWord(w[:i])) {
		return true
	}
	return l.IsFunctionWord(w)
}

// Opens reports whether the word that s starts with is a sign of a new
// sentence. Where the text is all in one case, only a listed opener is.
func (p *Splitter) Opens(s string, oneCase bool) bool {
	word, rest := p.Fold(s)
	roles := p.Punctuation.RolesOf(word)
	written := s[:len(s)-len(rest)]
	switch {
	case strings.HasPrefix(rest, "-"), strings.HasPrefix(rest, ".") && char.Fits(written, 1):
		return false // a compound or an initial
	case oneCase:
		return roles&lang.Opener != 0
	case !char.IsCapital(char.FirstRune(s)):
		return false
	}
	return !char.IsAllCapitals(written) && (roles&lang.Opener != 0 || roles&lang.Name == 0 && p.IsFunctionWord(word))
}
