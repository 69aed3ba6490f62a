package analysis

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/internal/token"
)

// typedAs is what people type for the letters that Unicode does not decompose.
var typedAs = map[rune]string{
	'æ': "ae", 'ð': "d", 'đ': "d", 'ħ': "h", 'ı': "i", 'ł': "l", 'ø': "o", 'þ': "th", 'ŧ': "t",
}

// withoutAccents returns a folded word without the accents of the Latin, Greek
// and Cyrillic alphabets. The marks of other scripts are vowels, and stay.
func withoutAccents(word string) string {
	const firstAccent, lastAccent = 0x300, 0x36f
	if token.IsASCII(word) {
		return word
	}
	var plain strings.Builder
	for _, r := range norm.NFD.String(word) {
		if letters, ok := typedAs[r]; ok {
			plain.WriteString(letters)
		} else if r < firstAccent || r > lastAccent {
			plain.WriteRune(r)
		}
	}
	return norm.NFC.String(plain.String())
}

// withAccentsOf gives a stem back the accents that its stemmer took off the word,
// so that "Bär" can still be told from "Bar".
func withAccentsOf(word, stem string) string {
	letters := []rune(word)
	start := string(letters[:min(len(letters), utf8.RuneCountInString(stem))])
	if withoutAccents(start) == stem {
		return start
	}
	return stem
}
