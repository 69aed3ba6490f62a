package rouge

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/text"
)

func (s *Scorer) rules() text.Rules {
	// Apostrophes part words in every language, as they do in rouge-score.
	return text.Rules{ASCII: s.opts.Mode != Unicode, Turkish: s.language.Rules().Turkish}
}

// stopSet holds the stop words as the scanner would give them.
func (s *Scorer) stopSet(words []string) map[string]bool {
	set := make(map[string]bool, len(words))
	scanner := text.Scanner{Rules: s.rules()}
	for _, word := range words {
		if scanner.Reset(word); s.opts.Tokenizer == nil && scanner.Next() && scanner.End-scanner.Start == len(word) {
			word = string(scanner.Bytes())
		}
		set[word] = true
	}
	return set
}

// analyze returns the term of a word, and whether it is a stop word.
func (w *workspace) analyze(word string) (term string, stop bool) {
	const longestUnstemmed = 3
	switch {
	case w.stop[word]:
		return word, true
	case !w.opts.Stem, !utf8.ValidString(word): // A caller's tokenizer may give anything.
		return word, false
	case w.language != nil:
		return w.stemmer.Stem(w.language, word), false
	case utf8.RuneCountInString(word) <= longestUnstemmed:
		return word, false
	case w.opts.Mode == Perl:
		return perlStem(word, !w.opts.NoExceptions), false
	}
	return nltkStem(word), false
}

// cut applies the length limit.
func (w *workspace) cut(s string) string {
	switch words, bytes := w.opts.Words, w.opts.Bytes; {
	case words > 0 && w.opts.Mode == Perl:
		return perlFirstWords(s, words)
	case words > 0 && w.opts.Tokenizer != nil:
		return firstFields(s, words)
	case words > 0:
		for w.scanner.Reset(s); w.scanner.Next(); {
			if words--; words == 0 {
				return s[:w.scanner.End]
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
			if n--; n == 0 {
				return s[:i]
			}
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
		switch {
		case r < utf8.RuneSelf:
		case r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)), onlyASCII && text.InWord(r):
			n++
		}
	}
	return n
}
