package lang

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/internal/token"
)

// variantLetters are those that a language's writers use for one another. Each is
// mapped to the one that the stemmer knows.
var variantLetters = map[string]*strings.Replacer{
	"ro": strings.NewReplacer("ș", "ş", "ț", "ţ"),
	"ru": strings.NewReplacer("ё", "е"),
	"tr": strings.NewReplacer("ș", "ş"),
}

var arabicFinals = strings.NewReplacer("ى", "ي", "ة", "ه")

// stemLetters are mapped after stop words and stems. The Arabic ones would
// otherwise make the name علي the stop word على, and hide endings.
var stemLetters = map[string]*strings.Replacer{
	"ar": arabicFinals, "fa": arabicFinals, "ur": arabicFinals,
	"ro": strings.NewReplacer("ş", "ș", "ţ", "ț"),
}

// Respell gives a folded word one of each set of the language's variant letters.
func (l *Language) Respell(word string) string { return replace(variantLetters[l.Code()], word) }

// RespellStem finishes what [Language.Respell] began, once a word is stemmed.
func (l *Language) RespellStem(stem string) string { return replace(stemLetters[l.Code()], stem) }

func replace(r *strings.Replacer, word string) string {
	if r == nil || token.IsASCII(word) {
		return word
	}
	return r.Replace(word)
}

// Bare returns a scanned word without the listed elisions before it and the
// endings after it: "europe" for "l'europe" and for "europe's".
func (l *Language) Bare(word string) string {
	for {
		i := strings.IndexByte(word, '\'')
		switch {
		case i < 0:
			return word
		case l.Code() == "tr": // Endings follow a name after an apostrophe.
			return word[:i]
		case !l.IsFunctionWord(word[:i+1]):
			for strings.HasSuffix(word, "'s") {
				word = strings.TrimSuffix(word, "'s")
			}
			return word
		}
		word = word[i+1:]
	}
}

// BareByRule is [Language.Bare] for elisions and endings that no list holds:
// "antonio" for Italian "sant'antonio", and "pc" for Danish "pc'en".
func (l *Language) BareByRule(word string) string {
	for {
		word = l.Bare(word)
		head, tail, found := strings.Cut(word, "'")
		switch {
		case found && l.elides() && isElision(head, tail):
			word = tail
		case found && l.setsOffEndings() && isEnding(head, tail):
			return head
		default:
			return word
		}
	}
}

func (l *Language) elides() bool { return l.isOneOf("ca co fr fur ga gd gl it mt oc pt rm sc wa") }

func (l *Language) setsOffEndings() bool { return l.isOneOf("af az cy da de et fi hu nl no pl sv") }

// isElision reports whether head lost its vowel before that of tail. A few words
// have grown together, and O' starts a name.
func isElision(head, tail string) bool {
	first, _ := utf8.DecodeRuneInString(norm.NFD.String(tail[:min(len(tail), utf8.UTFMax)]))
	return strings.ContainsRune("aeiouyhæ0123456789", first) && head != "aujourd" && head != "prud" && head != "o"
}

// isEnding tells "pc'en" from "o'neill" and "dell'unione".
func isEnding(head, tail string) bool {
	const longestEnding = 5 // "pc'erne", "tv'ernes"
	return utf8.RuneCountInString(head) > 1 && utf8.RuneCountInString(tail) <= longestEnding
}
