package analysis

import (
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// Settings are all that the packages' analyzers differ in. Start from [Default]
// or [Version1].
type Settings struct {
	// Rules say what a word is. With Fold, the language's variant letters and
	// unlisted elisions are folded too.
	Rules token.Rules
	// Language supplies those letters and elisions. It may be nil.
	Language *lang.Language
	// StopWords are as the scanner gives them. Nil means none.
	StopWords *intern.Table
	// NoNumbers makes a stop word of every word with a digit.
	NoNumbers bool
	// Stem, if not nil, is called from several goroutines at once.
	Stem func(word string) string
	// FoldAccents gives an accented word a second term, without them.
	FoldAccents bool
	// CharGrams and WordGrams are off when zero. They exclude each other.
	CharGrams, WordGrams Range
	// ScriptGrams keeps CharGrams for alphabets, and gives other scripts the
	// lengths that suit them.
	ScriptGrams bool
}

// Default returns the settings that suit a language, which may be nil.
func Default(language *lang.Language) Settings {
	s := withStopWords(language, language.StopWords())
	s.Rules.Fold, s.Rules.Names = true, true
	s.Rules.Acronyms = s.StopWords.Len() > 0
	s.Rules.Irish = language.Code() == "ga"
	return s
}

// Version1 returns the settings of the models stored in format version 1: words
// in lower case and NFC, and the stop lists of that version.
func Version1(language *lang.Language) Settings {
	return withStopWords(language, language.Version1StopWords())
}

func withStopWords(language *lang.Language, stop *intern.Table) Settings {
	s := Settings{Rules: language.Rules(), Language: language, StopWords: stop}
	if language.HasStemmer() {
		s.Stem = language.Stem
	}
	return s
}

// AddStopWords adds a caller's stop words, each cut and folded as a text is. They
// are dropped even when they are written as acronyms.
func (s *Settings) AddStopWords(words []string) {
	var folded []string
	scanner := token.Scanner{Rules: s.Rules}
	scanner.Acronyms = false
	for _, word := range words {
		for scanner.Reset(word); scanner.Next(); {
			folded = append(folded, string(scanner.Bytes()))
			if s.Rules.Acronyms {
				folded = append(folded, string(scanner.Bytes())+token.AcronymMark)
			}
		}
	}
	s.AddStopTokens(folded)
}

// AddStopTokens adds stop words that are already cut and folded.
func (s *Settings) AddStopTokens(tokens []string) {
	if len(tokens) == 0 {
		return
	}
	var all []string
	if s.StopWords != nil {
		all = s.StopWords.Words() // The language's own table is shared.
	}
	for _, word := range tokens {
		all = append(all, s.respell(word))
	}
	s.StopWords = intern.TableOf(all)
}

func (s *Settings) respell(word string) string {
	if s.Rules.Fold {
		return s.Language.Respell(word)
	}
	return word
}
