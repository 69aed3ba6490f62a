// Package analysis turns text into terms, for every package of the library.
//
// An [Analyzer] is a fixed order of steps, which its [Settings] turn on and off:
//
//  1. cut the text into words and fold them (package token)
//  2. take off elisions and endings
//  3. drop stop words and numbers
//  4. stem
//  5. form n-grams of characters or of words
//
// Steps 2 to 4 depend on the word alone, so callers take them once for each
// distinct word. A [Reader] numbers the words of a corpus for that to be done
// afterwards, and a [Dictionary] remembers the outcome from text to text.
package analysis

import (
	"strings"
	"unicode"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// Settings are all that the packages' analyzers differ in.
type Settings struct {
	// Rules say what a word is.
	Rules token.Rules
	// Language supplies the elisions, if the rules keep apostrophes. It may be nil.
	Language *lang.Language
	// StopWords are as the scanner gives them. Nil means none.
	StopWords *intern.Table
	// NoNumbers makes a stop word of every word with a digit.
	NoNumbers bool
	// Stem, if not nil, is called from several goroutines at once.
	Stem func(word string) string
	// CharGrams and WordGrams are off when zero. They exclude each other.
	CharGrams, WordGrams Range
}

// Analyzer finds terms. It is immutable and safe for concurrent use.
type Analyzer struct{ Settings }

// New returns the analyzer of the settings, which the caller has checked.
func New(s Settings) *Analyzer { return &Analyzer{s} }

// Verbatim reports whether what a [Reader] numbers are the terms themselves.
func (a *Analyzer) Verbatim() bool {
	changesWords := a.Rules.Apostrophes || a.Stem != nil || a.CharGrams.Max > 0
	dropsWords := a.NoNumbers || a.StopWords != nil && a.StopWords.Len() > 0
	return a.JoinsWords() || !changesWords && !dropsWords
}

// JoinsWords reports whether terms are word n-grams.
func (a *Analyzer) JoinsWords() bool { return a.WordGrams.Max > 1 }

// bare takes steps 2 and 3.
func (a *Analyzer) bare(word string) (bare string, stop bool) {
	bare = word
	if a.Rules.Apostrophes {
		bare = a.Language.Bare(word)
	}
	stop = a.StopWords.Has(word) || bare != word && a.StopWords.Has(bare)
	return bare, stop || a.NoNumbers && strings.ContainsFunc(word, unicode.IsNumber)
}

func (a *Analyzer) stem(word string) string {
	if a.Stem == nil {
		return word
	}
	return a.Stem(word)
}

// reduce returns a word's stem, or "" if it is dropped.
func (a *Analyzer) reduce(word string) string {
	bare, stop := a.bare(word)
	if stop {
		return ""
	}
	return a.stem(bare)
}

// AppendTerms appends the terms of a word that a [Reader] numbered.
func (a *Analyzer) AppendTerms(terms []string, word string) []string {
	if a.JoinsWords() {
		return append(terms, word)
	}
	switch word = a.reduce(word); {
	case word == "":
		return terms
	case a.CharGrams.Max > 0:
		return appendCharGrams(terms, " "+word+" ", a.CharGrams)
	}
	return append(terms, word)
}

// AddWords adds to a table the words that the rules find in a text. It is for
// bringing a caller's stop words into the scanner's form.
func AddWords(table *intern.Table, text string, rules token.Rules) {
	s := token.Scanner{Rules: rules}
	for s.Reset(text); s.Next(); {
		s.Intern(table)
	}
}
