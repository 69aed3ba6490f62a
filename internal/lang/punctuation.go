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

// The roles. The first four are those of abbreviations.
const (
	Leading     Role = 1 << iota // never ends a sentence: "Dr.", "e.g."
	Ambiguous                    // ends one only before an opener: "Inc."
	Trailing                     // ends one before any capital: "etc."
	Counting                     // is an abbreviation only before a number: "no. 5"
	Opener                       // mostly starts a sentence, as does any stop word with a capital
	Name                         // is a stop word that with a capital is no opener: "J. May"
	Label                        // heads a line, with its number: "Chapter 2. The sea"
	Dated                        // follows an ordinal: "3. Mai"
	Speech                       // follows a quotation and its speaker: "“Why?” Li asked"
	Author                       // comes before a name in a byline: "By"
	Credit                       // starts a line about the text: "Published", "Photo"
	Lettered                     // comes before a letter that is no initial: "vitamin C"
	Time                         // has a capital, and goes on with a time: "5 p.m. Monday"
	Subject                      // is a pronoun that starts a clause of speech: "we"
	Connective                   // comes before such a pronoun: "so", "but"
	Capitalized                  // is listed with a capital, and is a plain word without: "Ms", "20 ms"
)

var roleHeadings = []string{
	"[leading]", "[ambiguous]", "[trailing]", "[counting]", "[opener]", "[name]", "[label]", "[dated]", "[speech]",
	"[author]", "[credit]", "[lettered]", "[time]", "[subject]", "[connective]",
}

// Punctuation is how a language is punctuated.
type Punctuation struct {
	Language *Language
	words    intern.Table
	roles    []Role
	// Ordinals is set where a full stop makes a number ordinal.
	Ordinals bool
	// NumeralsLead is set where a ruler's numeral comes before the name.
	NumeralsLead bool
	// CapitalNouns is set where a capital is no sign of a new sentence.
	CapitalNouns bool
}

//go:embed punctuation/*.txt
var punctuationFiles embed.FS

// Punctuation returns the tables of the language, or those of English if it is
// not known.
func (l *Language) Punctuation() *Punctuation {
	if l == nil || l.code == Undetermined {
		l = byCode("en")
	}
	l.punctuationOnce.Do(func() {
		p := &l.punctuation
		p.Language = l
		p.Ordinals = l.isOneOf("bs cs da de et fi fo hr hu is lv no sk sl sr tr")
		p.NumeralsLead = l.isOneOf("hu tr")
		p.CapitalNouns = l.isOneOf("de lb")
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
				current = 1 << slices.Index(roleHeadings, word) // A test reads every file.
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

// RolesOf looks up a word in lower case and NFC.
func (p *Punctuation) RolesOf(word []byte) Role {
	if id, ok := p.words.FindBytes(word); ok {
		return p.roles[id]
	}
	return 0
}
