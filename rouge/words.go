package rouge

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// newAnalyzer returns the analyzer of checked options. The language is nil for
// English.
func newAnalyzer(opts *Options, language *lang.Language) *analysis.Analyzer {
	// Apostrophes and stops part words in every language, as they do in rouge-score.
	rules := token.Rules{ASCII: opts.Mode != Unicode, Turkish: language.Rules().Turkish}
	rules.Fold = opts.Mode == Unicode && opts.Tokenizer == nil
	settings := analysis.Settings{Rules: rules, Language: language, StopWords: new(intern.Table)}
	stopWords := slices.Clone(opts.StopWords)
	scanner := token.Scanner{Rules: rules}
	for i, word := range stopWords {
		scanner.Reset(word)
		if opts.Tokenizer == nil && scanner.Next() && scanner.End-scanner.Start == len(word) {
			stopWords[i] = string(scanner.Bytes())
		}
	}
	settings.AddStopTokens(stopWords)
	if opts.Stem {
		settings.Stem = func(word string) string { return stem(word, opts, language) }
	}
	return analysis.New(settings)
}

func stem(word string, opts *Options, language *lang.Language) string {
	const longestUnstemmed = 3
	switch {
	case !utf8.ValidString(word): // A caller's tokenizer may give anything.
		return word
	case language != nil:
		return language.Stem(word)
	case utf8.RuneCountInString(word) <= longestUnstemmed:
		return word
	case opts.Mode == Perl:
		return perlStem(word, !opts.NoExceptions)
	}
	return nltkStem(word)
}

// cut applies the length limit.
func (w *workspace) cut(s string) string {
	switch words, bytes := w.opts.Words, w.opts.Bytes; {
	case words > 0 && w.opts.Mode == Perl:
		return perlFirstWords(s, words)
	case words > 0 && w.opts.Tokenizer != nil:
		return firstFields(s, words)
	case words > 0:
		for w.dictionary.Scanner.Reset(s); w.dictionary.Scanner.Next(); {
			words--
			if words == 0 {
				return s[:w.dictionary.Scanner.End]
			}
		}
	case bytes > 0:
		return firstBytes(s, bytes, w.opts.Mode == Perl)
	}
	return s
}

// firstFields cuts s after n pieces between white space.
func firstFields(s string, n int) string {
	inside := false
	for i, r := range s {
		space := unicode.IsSpace(r)
		if inside && space {
			n--
		}
		if n == 0 {
			return s[:i]
		}
		inside = !space
	}
	return s
}

// firstBytes returns the first n bytes of s, not counting line breaks. Unless
// raw, a carriage return is part of a line break and no character is cut.
func firstBytes(s string, n int, raw bool) string {
	end := 0
	for ; end < len(s) && n > 0; end++ {
		if s[end] != '\n' && (raw || s[end] != '\r') {
			n--
		}
	}
	for !raw && end > 0 && end < len(s) && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end]
}

// pythonLower lowers the two characters outside ASCII that give an ASCII letter
// in Python: the Kelvin sign, and İ, whose dot then ends the word.
func pythonLower(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\u212a", "k"), "İ", "i\u0307")
}

// dropped counts the bytes that are not UTF-8 and, if only ASCII is kept, the
// other characters that could be part of a word.
func dropped(s string, onlyASCII bool) int {
	if !onlyASCII && utf8.ValidString(s) {
		return 0
	}
	n := 0
	for i, r := range s {
		invalid := r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError))
		if invalid || onlyASCII && r >= utf8.RuneSelf && token.InWord(r) {
			n++
		}
	}
	return n
}
