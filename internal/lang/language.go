// Package lang holds what the library knows of each language: its names,
// stemmer, stop list, spelling and abbreviations, and how to recognise it.
package lang

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/token"
)

// Language is any language, with whatever tables the library has for it. There
// is one value for each, so pointers can be compared. The nil *Language stands
// for text in any language: it stems nothing and has no stop words.
type Language struct {
	code string

	// The lists are read when they are first needed.
	stopWords, version1StopWords, functionWords func() *intern.Table

	punctuationOnce sync.Once
	punctuation     Punctuation
}

// Undetermined is the code of a text whose language is not to be detected.
const Undetermined = "und"

// names are the ways to write a language that are not BCP 47 tags.
var names = map[string]string{
	"arabic": "ar", "burmese": "my", "chinese": "zh", "danish": "da", "dutch": "nl", "english": "en",
	"finnish": "fi", "french": "fr", "german": "de", "greek": "el", "hindi": "hi", "hungarian": "hu",
	"irish": "ga", "italian": "it", "japanese": "ja", "khmer": "km", "korean": "ko", "norwegian": "no",
	"polish": "pl", "portuguese": "pt", "romanian": "ro", "russian": "ru", "spanish": "es", "swedish": "sv",
	"tamil": "ta", "thai": "th", "turkish": "tr",

	"dansk": "da", "deutsch": "de", "español": "es", "français": "fr", "gaeilge": "ga", "italiano": "it",
	"magyar": "hu", "nederlands": "nl", "norsk": "no", "português": "pt", "română": "ro", "suomi": "fi",
	"svenska": "sv", "türkçe": "tr", "русский": "ru",

	// Libraries' catalogues have codes of their own.
	"bur": "my", "chi": "zh", "dut": "nl", "fre": "fr", "ger": "de", "rum": "ro",
}

// known holds the languages met so far, by code. There are some thousands in all.
var known sync.Map

func byCode(code string) *Language {
	if l, ok := known.Load(code); ok {
		return l.(*Language)
	}
	l := &Language{code: code}
	l.stopWords = sync.OnceValue(l.foldedStopWords)
	l.version1StopWords = sync.OnceValue(func() *intern.Table { return l.table(core | homographs) })
	l.functionWords = sync.OnceValue(func() *intern.Table { return l.table(core | homographs | version2) })
	first, _ := known.LoadOrStore(code, l)
	return first.(*Language)
}

// WithStemmers returns the languages that have a stemmer and a stop list, in
// order of their codes. The slice must not be modified.
var WithStemmers = sync.OnceValue(func() (all []*Language) {
	for _, code := range slices.Sorted(maps.Keys(stemmers)) {
		all = append(all, byCode(code))
	}
	return all
})

// Parse finds the language of a tag, as [ParseTag] reads it. Its script and
// region do not matter. The empty string gives nil.
func Parse(name string) (*Language, error) {
	if name == "" {
		return nil, nil
	}
	if l, ok := known.Load(name); ok {
		return l.(*Language), nil
	}
	tag, err := ParseTag(name)
	if err != nil {
		return nil, err
	}
	base, _, _ := tag.Raw()
	switch code := base.String(); code {
	case "nb", "nn": // They share a stemmer and a stop list.
		return byCode("no"), nil
	default:
		return byCode(code), nil
	}
}

// ParseTag reads a BCP 47 tag in any case, a locale such as "en_US.UTF-8", or a
// name such as "english". The tag is canonical: "cmn" gives zh, and "iw" he.
func ParseTag(name string) (language.Tag, error) {
	written := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
	if i := strings.IndexAny(written, ".@"); i > 0 {
		written = written[:i]
	}
	base, _, _ := strings.Cut(written, "-")
	if code, ok := names[base]; ok {
		written, base = code+written[len(base):], code
	}
	tag, err := (language.Deprecated | language.Macro | language.Legacy).Parse(written)
	// A region or variant that is well formed may be newer than the tables.
	if unknown, ok := errors.AsType[language.ValueError](err); ok && unknown.Subtag() != base {
		err = nil
	}
	if err != nil {
		return language.Und, fmt.Errorf("unknown language %.40q: want a BCP 47 tag, such as en, pt-BR or zh-Hant", name)
	}
	return tag, nil
}

// Code returns the ISO 639 code, of two letters if there is one, or "" for nil.
func (l *Language) Code() string {
	if l == nil {
		return ""
	}
	return l.code
}

// HasStemmer reports whether the language has a stemmer and a stop list.
func (l *Language) HasStemmer() bool { return stemmers[l.Code()] != nil }

func (l *Language) isOneOf(codes string) bool {
	for code := range strings.FieldsSeq(codes) {
		if code == l.Code() {
			return true
		}
	}
	return false
}

// Rules returns the scanner rules whose words [Language.Bare] expects.
func (l *Language) Rules() token.Rules {
	code := l.Code()
	return token.Rules{Apostrophes: l != nil && code != Undetermined, Turkish: code == "tr" || code == "az"}
}
