package lang

import (
	"embed"
	"iter"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/token"
)

// A file in stopwords/ lists a language's function words, in up to three
// sections. An entry that ends in an apostrophe, such as "l'", is an elided word.
//
//go:embed stopwords/*.txt
var stopFiles embed.FS

// section is a set of those sections.
type section uint8

const (
	// core words come first, under no heading.
	core section = 1 << iota
	// homographs are also nouns or names, as "May" and "mine" are, so they are not
	// stop words. Stored models of format version 1 drop them.
	homographs
	// version2 words are stop words that those models keep.
	version2
)

var sectionHeadings = map[string]section{"[homographs]": homographs, "[version2]": version2}

func (l *Language) listed(sections section) iter.Seq[string] {
	return func(yield func(string) bool) {
		list, _ := stopFiles.ReadFile("stopwords/" + l.code + ".txt") // Most languages have none.
		current := core
		for word := range strings.FieldsSeq(string(list)) {
			if word[0] == '[' {
				current = sectionHeadings[word]
			} else if current&sections != 0 && !yield(word) {
				return
			}
		}
	}
}

func (l *Language) table(sections section) *intern.Table {
	return intern.TableOf(slices.Collect(l.listed(sections)))
}

// foldedStopWords keeps each word as it is written too, for a caller's tokens.
func (l *Language) foldedStopWords() *intern.Table {
	table := l.table(core | version2)
	for _, word := range table.Words() {
		table.Add(l.folded(word))
	}
	return table
}

// folded returns a listed word as the analyzer meets it.
func (l *Language) folded(word string) string {
	if token.IsASCII(word) {
		return word
	}
	s := token.Scanner{Rules: l.Rules()}
	s.Fold = true
	s.Reset(word)
	s.Next()
	return l.Respell(string(s.Bytes())) + word[s.End:]
}

// StopWords returns the stop list, folded and as written. The table must not be
// modified.
func (l *Language) StopWords() *intern.Table {
	if l == nil {
		return new(intern.Table)
	}
	return l.stopWords()
}

// Version1StopWords is the stop list of format version 1, in lower case.
func (l *Language) Version1StopWords() *intern.Table {
	if l == nil {
		return new(intern.Table)
	}
	return l.version1StopWords()
}

// IsFunctionWord reports whether a word in lower case is an article, a pronoun
// or the like, even if it can be a noun too.
func (l *Language) IsFunctionWord(word string) bool { return l != nil && l.functionWords().Has(word) }
