// Package analysis turns text into terms, for every package of the library.
//
// An [Analyzer] is a fixed order of steps, which its [Settings] turn on and off:
//
//  1. cut the text into words and fold them (package token)
//  2. fold the language's variant letters, and take off elisions and endings
//  3. drop stop words and numbers
//  4. add the form without accents
//  5. stem
//  6. form n-grams of characters or of words
//
// Steps 2 to 5 depend on the word alone, so callers take them once for each
// distinct word. A [Reader] numbers the words of a corpus for that to be done
// afterwards, and a [Dictionary] remembers the outcome from text to text.
// For a few short texts that need no more than step 1, a [Slate] is quicker.
// [Analyzer.Tokens] takes all the steps on one text, and gives offsets.
package analysis

import (
	"iter"
	"strings"
	"unicode"

	"github.com/lexspace/lexspace/internal/token"
)

// Analyzer finds terms. It is immutable and safe for concurrent use.
type Analyzer struct{ Settings }

// New returns the analyzer of the settings, which the caller has checked.
func New(s Settings) *Analyzer { return &Analyzer{s} }

// Verbatim reports whether what a [Reader] numbers are the terms themselves.
func (a *Analyzer) Verbatim() bool {
	changesWords := a.Language != nil || a.Rules.Acronyms || a.Stem != nil || a.FoldAccents || a.CharGrams.Max > 0
	dropsWords := a.NoNumbers || a.StopWords != nil && a.StopWords.Len() > 0
	return a.JoinsWords() || !changesWords && !dropsWords
}

// JoinsWords reports whether terms are word n-grams.
func (a *Analyzer) JoinsWords() bool { return a.WordGrams.Max > 1 }

// bare takes steps 2 and 3.
func (a *Analyzer) bare(word string) (bare string, stop bool) {
	acronym := false
	if a.Rules.Acronyms {
		word, acronym = strings.CutSuffix(word, token.AcronymMark)
	}
	word = a.respell(word)
	switch {
	case !a.Rules.Apostrophes:
		bare = word
	case a.Rules.Fold:
		bare = a.Language.BareByRule(word)
	default:
		bare = a.Language.Bare(word)
	}
	// "DON'T" is no acronym, and only a caller's own list drops one.
	if acronym && !strings.Contains(bare, "'") {
		stop = a.StopWords.Has(bare + token.AcronymMark)
	} else {
		stop = a.StopWords.Has(word) || bare != word && a.StopWords.Has(bare)
	}
	return bare, stop || a.NoNumbers && strings.ContainsFunc(word, unicode.IsNumber)
}

func (a *Analyzer) stem(word string) string {
	if a.Stem != nil {
		word = a.Stem(word)
	}
	if a.Rules.Fold {
		word = a.Language.RespellStem(word)
	}
	return word
}

// stems returns a word's stem, or "" if it is dropped, and the stem of its form
// without accents if that is wanted and differs.
func (a *Analyzer) stems(word string) (exact, unaccented string) {
	bare, stop := a.bare(word)
	if stop {
		return "", ""
	}
	exact = a.stem(bare)
	if a.FoldAccents {
		// The accents go first, as a stemmer may know an ending only with them.
		if plain := withoutAccents(bare); plain != bare {
			unaccented = a.stem(plain)
		}
	}
	if unaccented == exact {
		exact = withAccentsOf(bare, exact)
	}
	if unaccented == exact {
		return exact, ""
	}
	return exact, unaccented
}

// Stems returns the stems of a word that a [Reader] numbered: its own, and then
// that of its form without accents. Either may be empty.
func (a *Analyzer) Stems(word string) (stems [2]string) {
	if a.JoinsWords() {
		return [2]string{word}
	}
	stems[0], stems[1] = a.stems(word)
	return stems
}

// Terms yields the terms of a stem: itself, or its character n-grams, which for a
// huge word are too many to list at once.
func (a *Analyzer) Terms(stem string) iter.Seq[string] {
	return func(yield func(string) bool) {
		switch {
		case stem == "":
		case a.ScriptGrams:
			scriptGrams(yield, stem, a.CharGrams)
		case a.CharGrams.Max > 0:
			charGrams(yield, " "+stem+" ", a.CharGrams)
		default:
			yield(stem)
		}
	}
}
