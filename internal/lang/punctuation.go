package lang

import (
	"embed"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/intern"
)

// Role is a set of things that a word tells about the full stop next to it.
// The files in punctuation/ list words under the names of these roles.
type Role uint16

// The roles.
const (
	// A leading abbreviation never ends a sentence: "Dr.", "e.g.".
	Leading Role = 1 << iota
	// An ambiguous abbreviation ends one only before an opener: "Inc.".
	Ambiguous
	// A trailing abbreviation ends one before any capital: "etc.".
	Trailing
	// A counting word is an abbreviation only before a number: "no. 5".
	Counting
	// An opener starts a sentence more often than it goes on with one. So does
	// any stop word that has a capital.
	Opener
	// A name is a stop word that with a capital is no opener: "J. May".
	Name
	// A label and its number head a line: "Chapter 2. The sea".
	Label
	// A dated word follows an ordinal: "3. Mai".
	Dated
	// A speech verb follows a quotation and its speaker: "“Why?” Li asked".
	Speech
	// An author word comes before a name in a byline: "By".
	Author
	// A credit word starts a line about the text: "Published", "Photo".
	Credit
	// capitalized marks an abbreviation that is an ordinary word in lower
	// case. It is written with a capital in the file: "Ms", but "20 ms".
	Capitalized
)

var roleHeadings = [...]string{
	"[leading]", "[ambiguous]", "[trailing]", "[counting]", "[opener]", "[name]", "[label]", "[dated]", "[speech]", "[author]", "[credit]",
}

// Punctuation is how a language is punctuated.
type Punctuation struct {
	Language *Language
	words    intern.Table
	roles    []Role
	// Ordinals is set where a full stop makes a number ordinal.
	Ordinals bool
	// CapitalNouns is set where a capital is no sign of a new sentence.
	CapitalNouns bool
}

//go:embed punctuation/*.txt
var punctuationFiles embed.FS

// Punctuation returns the tables of the language, which for nil is English.
func (l *Language) Punctuation() *Punctuation {
	if l == nil {
		l = byCode("en")
	}
	l.punctuationOnce.Do(func() {
		p := &l.punctuation
		p.Language = l
		p.Ordinals = slices.Contains([]string{"da", "de", "fi", "hu", "no", "tr"}, l.code)
		p.CapitalNouns = l.code == "de"
		p.words.Grow(512)
		for _, file := range []string{"common", l.code} {
			list, _ := punctuationFiles.ReadFile("punctuation/" + file + ".txt") // Not every language has its own.
			p.read(string(list))
		}
	})
	return &l.punctuation
}

func (p *Punctuation) read(list string) {
	var current Role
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
			id := p.words.Add(lower)
			if int(id) == len(p.roles) {
				p.roles = append(p.roles, 0)
			}
			p.roles[id] = p.roles[id]&^Capitalized | current
			if lower != word {
				p.roles[id] |= Capitalized
			}
		}
	}
}

func roleNamed(heading string) Role {
	for i, known := range roleHeadings {
		if known == heading {
			return 1 << i
		}
	}
	return 0
}

// RolesOf looks up a word in lower case and NFC.
func (p *Punctuation) RolesOf(word []byte) Role {
	if id, ok := p.words.FindBytes(word); ok {
		return p.roles[id]
	}
	return 0
}
