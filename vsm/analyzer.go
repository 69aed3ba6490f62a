package vsm

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/text"
)

// Languages returns the codes of the languages that have a stemmer and a stop
// list. Text in any other works with no [Options.Language].
func Languages() []string {
	var codes []string
	for _, l := range text.Languages() {
		codes = append(codes, l.Code())
	}
	return codes
}

// Terms returns the terms that the options find in a text, in order and before
// any limit on the vocabulary.
func Terms(ctx context.Context, text string, opts Options) (found []string, err error) {
	defer fault.Prefix("vsm", &err)
	a, err := newAnalyzer(opts)
	if err != nil {
		return nil, err
	}
	c := &Counts{analyzer: a, ordered: true}
	if err := c.add(ctx, documents{texts: []string{text}}); err != nil {
		return nil, err
	}
	t, err := newTable(ctx, c)
	if err != nil {
		return nil, err
	}
	var terms []string
	for _, id := range t.sequence(nil, &c.chunks[0], 0) {
		terms = append(terms, t.terms.Word(id))
	}
	return terms, nil
}

// analyzer is the checked options. It says which terms a word stands for.
type analyzer struct {
	opts     Options
	language *text.Language
	stop     *text.Lexicon
}

func newAnalyzer(opts Options) (*analyzer, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	language, err := text.ParseLanguage(opts.Language)
	if err != nil {
		return nil, err
	}
	opts.Language, opts.StopWords = language.Code(), slices.Clone(opts.StopWords)
	a := &analyzer{opts: opts, language: language, stop: language.StopWords()}
	if opts.KeepStopWords {
		a.stop = new(text.Lexicon)
	}
	if len(opts.StopWords) == 0 {
		return a, nil
	}

	listed := wordsOf(a.stop)
	a.stop = new(text.Lexicon)
	for _, word := range listed {
		a.stop.Add(word)
	}
	var met text.Lexicon
	s := splitter{rules: language.Rules()}
	for i, word := range opts.StopWords {
		if err := text.Check(word); err != nil {
			return nil, fmt.Errorf("Options.StopWords[%d]: %w", i, err)
		}
		a.stop.Add(word)
		if opts.Tokenizer != nil {
			continue
		}
		for s.reset(word, nil); s.next(&met); {
			for _, id := range s.ids {
				a.stop.Add(met.Word(id))
			}
		}
	}
	return a, nil
}

func wordsOf(l *text.Lexicon) []string {
	words := make([]string, l.Len())
	for id := range words {
		words[id] = l.Word(uint32(id))
	}
	return words
}

// joinsWords reports whether terms are word n-grams. Those depend on a word's
// neighbours, so they are formed while counting. Otherwise the words are
// counted as written, and each distinct one is analysed later, once.
func (a *analyzer) joinsWords() bool { return a.opts.WordGrams.Max > 1 }

// verbatim reports whether the strings counted are the terms themselves.
func (a *analyzer) verbatim() bool {
	return a.joinsWords() || a.language == nil && a.stop.Len() == 0 && !a.opts.NoNumbers && a.opts.CharGrams.Max == 0
}

// reduce returns a word's stem, or "" if it is dropped.
func (a *analyzer) reduce(stemmer *text.Stemmer, word string) string {
	if _, stop := a.stop.Find(word); stop || a.opts.NoNumbers && strings.ContainsFunc(word, unicode.IsNumber) {
		return ""
	}
	if a.language == nil {
		return word
	}
	if bare := a.language.Bare(word); bare != word {
		return a.reduce(stemmer, bare)
	}
	if a.opts.NoStem || a.opts.CharGrams.Max > 0 {
		return word
	}
	return stemmer.Stem(a.language, word)
}

// appendTerms appends the terms of one word.
func (a *analyzer) appendTerms(terms []string, stemmer *text.Stemmer, word string) []string {
	grams := a.opts.CharGrams
	switch word = a.reduce(stemmer, word); {
	case word == "":
		return terms
	case grams.Max == 0:
		return append(terms, word)
	}
	word = " " + word + " "
	length := utf8.RuneCountInString(word)
	for n := grams.Min; n <= grams.Max; n++ {
		if length <= n {
			return append(terms, word) // A short word counts once.
		}
		var starts [maxGram]int // of the last n characters, as a ring
		seen := 0
		for at := range word {
			if seen >= n {
				terms = append(terms, word[starts[seen%n]:at])
			}
			starts[seen%n] = at
			seen++
		}
		terms = append(terms, word[starts[seen%n]:])
	}
	return terms
}

// sameTerms reports whether two analyzers find the same terms in any text, as
// far as can be seen: tokenizers cannot be compared.
func (a *analyzer) sameTerms(b *analyzer) bool {
	sorted := func(l *text.Lexicon) []string { return slices.Sorted(slices.Values(wordsOf(l))) }
	return a.language == b.language && a.opts.NoStem == b.opts.NoStem && a.opts.NoNumbers == b.opts.NoNumbers &&
		a.opts.CharGrams == b.opts.CharGrams &&
		(a.opts.WordGrams == b.opts.WordGrams || !a.joinsWords() && !b.joinsWords()) &&
		(a.opts.Tokenizer == nil) == (b.opts.Tokenizer == nil) && slices.Equal(sorted(a.stop), sorted(b.stop))
}
