package text

import (
	"embed"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
)

// Language is a stemmer and a stop list. The nil *Language stands for text in
// any language: it stems nothing and has no stop words.
type Language struct {
	code  string
	names string // the other ways to write it
	stem  func(*snowballstem.Env) bool

	// The lists are read when they are first needed.
	stopOnce, usageOnce sync.Once
	stop                Lexicon
	punctuation         usage
}

var languages = []*Language{
	{code: "ar", names: "arabic ara", stem: arabic.Stem},
	{code: "da", names: "danish dan dansk", stem: danish.Stem},
	{code: "de", names: "german deu ger deutsch", stem: german.Stem},
	{code: "en", names: "english eng", stem: english.Stem},
	{code: "es", names: "spanish spa español", stem: spanish.Stem},
	{code: "fi", names: "finnish fin suomi", stem: finnish.Stem},
	{code: "fr", names: "french fra fre français", stem: french.Stem},
	{code: "ga", names: "irish gle gaeilge", stem: irish.Stem},
	{code: "hu", names: "hungarian hun magyar", stem: hungarian.Stem},
	{code: "it", names: "italian ita italiano", stem: italian.Stem},
	{code: "nl", names: "dutch nld dut nederlands", stem: dutch.Stem},
	{code: "no", names: "norwegian nb nn nor nob nno norsk", stem: norwegian.Stem},
	{code: "pt", names: "portuguese por português", stem: portuguese.Stem},
	{code: "ro", names: "romanian ron rum română", stem: romanian.Stem},
	{code: "ru", names: "russian rus русский", stem: russian.Stem},
	{code: "sv", names: "swedish swe svenska", stem: swedish.Stem},
	{code: "ta", names: "tamil tam", stem: tamil.Stem},
	{code: "tr", names: "turkish tur türkçe", stem: turkish.Stem},
}

// unspaced are the languages written without spaces. Their words are characters,
// so they need neither a stemmer nor a stop list.
var unspaced = []*Language{
	{code: "ja", names: "japanese jpn"}, {code: "km", names: "khmer khm"}, {code: "lo", names: "lao"},
	{code: "my", names: "burmese mya bur"}, {code: "th", names: "thai tha"}, {code: "zh", names: "chinese zho chi"},
}

// Languages returns the languages that have a stemmer, in order of their
// codes. The slice must not be modified.
func Languages() []*Language { return languages }

// ParseLanguage finds a language written as "en", "EN", "en-GB", "en_US.UTF-8"
// or "english". The empty string gives nil.
func ParseLanguage(name string) (*Language, error) {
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
func (l *Language) Rules() Rules {
	return Rules{Apostrophes: l != nil, Turkish: l.Code() == "tr"}
}

//go:embed stopwords/*.txt
var stopFiles embed.FS

// StopWords returns the stop list in the order of its file. An entry that ends
// in an apostrophe, such as "l'", is an elided word. The lexicon must not be
// modified.
func (l *Language) StopWords() *Lexicon {
	if l == nil {
		return new(Lexicon)
	}
	l.stopOnce.Do(func() {
		for word := range l.stopList() {
			l.stop.Add(word)
		}
	})
	return &l.stop
}

func (l *Language) stopList() iter.Seq[string] {
	list, _ := stopFiles.ReadFile("stopwords/" + l.code + ".txt") // A test reads every list.
	return strings.FieldsSeq(view(list))
}

// IsStopWord reports whether a scanned word is on the stop list.
func (l *Language) IsStopWord(word string) bool {
	if l == nil {
		return false
	}
	_, ok := l.StopWords().Find(word)
	return ok
}

// Bare returns a scanned word without the elided words before it and the
// ending after it: "europe" for "l'europe" and for "europe's".
func (l *Language) Bare(word string) string {
	for {
		i := strings.IndexByte(word, '\'')
		switch {
		case i < 0:
			return word
		case l.Code() == "tr": // Endings follow a name after an apostrophe.
			return word[:i]
		case !l.IsStopWord(word[:i+1]):
			return strings.TrimSuffix(word, "'s")
		}
		word = word[i+1:]
	}
}
