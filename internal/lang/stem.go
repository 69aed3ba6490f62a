package lang

import (
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
	"github.com/kljensen/snowball/english"
	"github.com/kljensen/snowball/norwegian"
	"github.com/kljensen/snowball/swedish"
)

// stemmers holds a Snowball algorithm for each language that has one.
var stemmers = map[string]func(word string) string{
	"en": stemEnglish, "no": keepingCase(norwegian.Stem), "sv": keepingCase(swedish.Stem),

	"ar": generated(arabic.Stem),
	"da": generated(danish.Stem),
	"de": generated(german.Stem),
	"es": generated(spanish.Stem),
	"fi": generated(finnish.Stem),
	"fr": generated(french.Stem),
	"ga": generated(irish.Stem),
	"hu": generated(hungarian.Stem),
	"it": generated(italian.Stem),
	"nl": generated(dutch.Stem),
	"pt": generated(portuguese.Stem),
	"ro": generated(romanian.Stem),
	"ru": generated(russian.Stem),
	"ta": generated(tamil.Stem),
	"tr": generated(turkish.Stem),
}

// maxStemmed is the length in bytes past which a word is left as it is. No
// language has such words, and the stemmers are quadratic.
const maxStemmed = 128

// Stem returns the stem of a scanned word. It is never empty.
func (l *Language) Stem(word string) string {
	stemmer := stemmers[l.Code()]
	if stemmer == nil || len(word) > maxStemmed {
		return word
	}
	if stem := stemmer(word); stem != "" {
		return stem
	}
	return word
}

// generated adapts a stemmer that the Snowball compiler wrote.
func generated(stem func(*snowballstem.Env) bool) func(string) string {
	return func(word string) string {
		env := snowballstem.NewEnv(word)
		stem(env)
		return env.Current()
	}
}

// keepingCase adapts a stemmer that would lower and trim the tokens of a
// caller's tokenizer. Capitals and spaces pass through it disguised as a sign
// that no rule looks at.
func keepingCase(stem func(word string, stemStopWords bool) string) func(string) string {
	const disguise = '#'
	return func(word string) string {
		disguised := strings.Map(func(r rune) rune {
			if (r < 'a' || r > 'z') && (unicode.ToLower(r) != r || unicode.IsSpace(r)) {
				return disguise
			}
			return r
		}, word)
		if disguised == word {
			return stem(word, true)
		}
		original, stemmed := []rune(word), []rune(stem(disguised, true))
		for i := range min(len(original), len(stemmed)) {
			if stemmed[i] == disguise {
				stemmed[i] = original[i]
			}
		}
		return string(stemmed)
	}
}

var snowballEnglish = keepingCase(english.Stem)

// stemEnglish spares the stemmer, which takes a microsecond, the third of a
// vocabulary that ends in none of its suffixes.
func stemEnglish(word string) string {
	if len(word) <= 2 {
		return word
	}
	switch ending := word[len(word)-2:]; ending {
	case "al", "ci", "ed", "er", "gi", "ic", "li", "ll", "ng", "nt", "on", "or", "sm", "ti", "ul":
	default:
		if last := ending[1]; last != 'e' && last != 's' && last != 'y' && !strings.Contains(word, "'") {
			return word
		}
	}
	return snowballEnglish(word)
}
