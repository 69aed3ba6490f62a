// Package lang holds what the library knows of each language: its names,
// stemmer, stop list and abbreviations, and how to recognise it.
package lang

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/token"
)

// Language is a stemmer and a stop list. The nil *Language stands for text in
// any language: it stems nothing and has no stop words.
type Language struct {
	code  string
	names string // the other ways to write it

	// The lists are read when they are first needed.
	stopOnce, punctuationOnce sync.Once
	stop                      intern.Table
	punctuation               Punctuation
}

var languages = []*Language{
	{code: "ar", names: "arabic ara"},
	{code: "da", names: "danish dan dansk"},
	{code: "de", names: "german deu ger deutsch"},
	{code: "en", names: "english eng"},
	{code: "es", names: "spanish spa español"},
	{code: "fi", names: "finnish fin suomi"},
	{code: "fr", names: "french fra fre français"},
	{code: "ga", names: "irish gle gaeilge"},
	{code: "hu", names: "hungarian hun magyar"},
	{code: "it", names: "italian ita italiano"},
	{code: "nl", names: "dutch nld dut nederlands"},
	{code: "no", names: "norwegian nb nn nor nob nno norsk"},
	{code: "pt", names: "portuguese por português"},
	{code: "ro", names: "romanian ron rum română"},
	{code: "ru", names: "russian rus русский"},
	{code: "sv", names: "swedish swe svenska"},
	{code: "ta", names: "tamil tam"},
	{code: "tr", names: "turkish tur türkçe"},
}

// unspaced are the languages written without spaces. Their words are characters,
// so they need neither a stemmer nor a stop list.
var unspaced = []*Language{
	{code: "ja", names: "japanese jpn"}, {code: "km", names: "khmer khm"}, {code: "lo", names: "lao"},
	{code: "my", names: "burmese mya bur"}, {code: "th", names: "thai tha"}, {code: "zh", names: "chinese zho chi"},
}

// WithStemmers returns the languages that have a stemmer, in order of their
// codes. The slice must not be modified.
func WithStemmers() []*Language { return languages }

// Parse finds a language written as "en", "EN", "en-GB", "en_US.UTF-8"
// or "english". The empty string gives nil.
func Parse(name string) (*Language, error) {
	if name == "" {
		return nil, nil
	}
	base := strings.ToLower(strings.TrimSpace(name))
	if i := strings.IndexAny(base, "-_"); i >= 0 {
		base = base[:i]
	}
	if l := byCode(base); l != nil {
		return l, nil
	}
	var codes []string
	for _, l := range slices.Concat(languages, unspaced) {
		for other := range strings.FieldsSeq(l.code + " " + l.names) {
			if other == base {
				return l, nil
			}
		}
		codes = append(codes, l.code)
	}
	return nil, fmt.Errorf("unknown language %q: the known ones are %s; any other works, unstemmed, with no language given",
		name, strings.Join(codes, ", "))
}

func byCode(code string) *Language {
	for _, l := range languages {
		if l.code == code {
			return l
		}
	}
	return nil
}

// Code returns the two-letter ISO 639 code, or "" for nil.
func (l *Language) Code() string {
	if l == nil {
		return ""
	}
	return l.code
}

// Rules returns the scanner rules whose words [Language.Bare] expects.
func (l *Language) Rules() token.Rules {
	return token.Rules{Apostrophes: l != nil, Turkish: l.Code() == "tr"}
}
