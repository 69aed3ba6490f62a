package text

import (
	"embed"
	"slices"
	"strings"
)

// role is a set of things that a word tells about the full stop next to it.
// The files in usage/ list words under the names of these roles.
type role uint16

const (
	// A leading abbreviation never ends a sentence: "Dr.", "e.g.".
	leading role = 1 << iota
	// An ambiguous abbreviation ends one only before an opener: "Inc.".
	ambiguous
	// A trailing abbreviation ends one before any capital: "etc.".
	trailing
	// A counting word is an abbreviation only before a number: "no. 5".
	counting
	// An opener starts a sentence more often than it goes on with one. So does
	// any stop word that has a capital.
	opener
	// A name is a stop word that with a capital is no opener: "J. May".
	name
	// A label and its number head a line: "Chapter 2. The sea".
	label
	// A dated word follows an ordinal: "3. Mai".
	dated
	// A speech verb follows a quotation and its speaker: "“Why?” Li asked".
	speech
	// An author word comes before a name in a byline: "By".
	author
	// A credit word starts a line about the text: "Published", "Photo".
	credit
	// capitalized marks an abbreviation that is an ordinary word in lower
	// case. It is written with a capital in the file: "Ms", but "20 ms".
	capitalized
)

var roleHeadings = [...]string{
	"[leading]", "[ambiguous]", "[trailing]", "[counting]", "[opener]", "[name]", "[label]", "[dated]", "[speech]", "[author]", "[credit]",
}

// usage is how a language is punctuated.
type usage struct {
	language *Language
	words    Lexicon
	roles    []role
	// ordinals is set where a full stop makes a number ordinal.
	ordinals bool
	// capitalNouns is set where a capital is no sign of a new sentence.
	capitalNouns bool
}

//go:embed usage/*.txt
var usageFiles embed.FS

func (l *Language) usage() *usage {
	if l == nil {
		l = byCode("en")
	}
	l.usageOnce.Do(func() {
		u := &l.punctuation
		u.language = l
		u.ordinals = slices.Contains([]string{"da", "de", "fi", "hu", "no", "tr"}, l.code)
		u.capitalNouns = l.code == "de"
		u.words.Grow(512)
		for _, file := range []string{"common", l.code} {
			list, _ := usageFiles.ReadFile("usage/" + file + ".txt") // Not every language has its own.
			u.read(view(list))
		}
	})
	return &l.punctuation
}

func (u *usage) read(list string) {
	var current role
	for line := range strings.Lines(list) {
		if line[0] == '#' {
			continue
		}
		for word := range strings.FieldsSeq(line) {
			if word[0] == '[' {
				current = roleNamed(word)
				continue
			}
			lower := strings.ToLower(word)
			id := u.words.Add(lower)
			if int(id) == len(u.roles) {
				u.roles = append(u.roles, 0)
			}
			u.roles[id] = u.roles[id]&^capitalized | current
			if lower != word {
				u.roles[id] |= capitalized
			}
		}
	}
}

func roleNamed(heading string) role {
	for i, known := range roleHeadings {
		if known == heading {
			return 1 << i
		}
	}
	return 0
}

// rolesOf looks up a word in lower case and NFC.
func (u *usage) rolesOf(word []byte) role {
	if id, ok := u.words.Find(view(word)); ok {
		return u.roles[id]
	}
	return 0
}

// maxListed is more bytes than any listed word has, even when decomposed.
const maxListed = 64

// fold returns the first word of s in the form of the lists, and what follows
// it. The next call overwrites the word.
func (p *splitter) fold(s string) (word []byte, rest string) {
	p.words.Reset(s[:min(len(s), maxListed)])
	if !p.words.Next() {
		return nil, ""
	}
	return p.words.Bytes(), s[p.words.End:]
}

// is reports whether the first word of s has one of the roles.
func (p *splitter) is(s string, roles role) bool {
	word, _ := p.fold(s)
	return p.usage.rolesOf(word)&roles != 0
}

// isFunctionWord reports whether a folded word is a stop word, or starts or
// ends with one as "l'europe" and "it's" do.
func (p *splitter) isFunctionWord(word []byte) bool {
	l, w := p.usage.language, view(word)
	if i := strings.IndexByte(w, '\''); i >= 0 && (l.IsStopWord(w[:i+1]) || strings.HasSuffix(w, "'s") && l.IsStopWord(w[:i])) {
		return true
	}
	return l.IsStopWord(w)
}

// opens reports whether the word that s starts with is a sign of a new
// sentence. Where the text is all in one case, only a listed opener is.
func (p *splitter) opens(s string, oneCase bool) bool {
	word, rest := p.fold(s)
	roles := p.usage.rolesOf(word)
	written := s[:len(s)-len(rest)]
	switch {
	case strings.HasPrefix(rest, "-"), strings.HasPrefix(rest, ".") && fits(written, 1):
		return false // a compound or an initial
	case oneCase:
		return roles&opener != 0
	case !isCapital(firstRune(s)):
		return false
	}
	return !isAllCapitals(written) && (roles&opener != 0 || roles&name == 0 && p.isFunctionWord(word))
}
