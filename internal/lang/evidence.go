package lang

import (
	"bytes"
	_ "embed"
	"iter"
	"math/bits"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/intern"
)

// languageSet has bit i for WithStemmers()[i].
type languageSet uint32

func everyLanguage() languageSet { return 1<<len(stemmers) - 1 }

func (s languageSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for s != 0 && yield(bits.TrailingZeros32(uint32(s))) {
			s &= s - 1
		}
	}
}

// evidence is what a word tells [Detect]: the languages that have it as a function
// word, those whose relatives have it, and those that lack one of its letters.
type evidence struct{ functionWord, relative, misspelt languageSet }

// relatives lists common words of the languages that would otherwise pass for
// those in brackets.
//
//go:embed relatives.txt
var relatives string

// alphabets holds each language's small letters beyond ASCII.
var alphabets = map[string]string{
	"da": "æøåé", "de": "äöüßé", "en": "é", "es": "áéíóúñü", "fi": "äöå", "fr": "àâæçéèêëîïôœùûüÿ", "ga": "áéíóú",
	"hu": "áéíóöőúüű", "it": "àèéìíòóùú", "nl": "áéíóèëïöü", "no": "æøåéêòó", "pt": "àáâãçéêíóôõúü",
	"ro": "ăâîșțşţ", "sv": "åäöé", "tr": "âçğıîöşûü", "ru": "абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
}

// index finds the evidence of a word.
type index struct {
	words    intern.Table
	evidence []evidence
	// spelledBy holds, for the letters up to Tamil's, the languages that have each.
	spelledBy [0xc00]languageSet
}

var evidenceIndex = sync.OnceValue(func() *index {
	const room = 5000
	x := &index{evidence: make([]evidence, 0, room)}
	x.words.Grow(room)
	sets := map[string]languageSet{}
	for i, l := range WithStemmers() {
		sets[l.code] = 1 << i
		for word := range l.listed(core | homographs | version2) {
			x.entry(word).functionWord |= 1 << i
		}
		for _, r := range alphabets[l.code] {
			x.spelledBy[r] |= 1 << i
		}
	}
	for r := 0x621; r <= 0x670; r++ {
		x.spelledBy[r] = sets["ar"]
	}
	for r := 0xb80; r <= 0xbff; r++ {
		x.spelledBy[r] = sets["ta"]
	}
	for line := range strings.Lines(relatives) {
		_, line, _ = strings.Cut(line, "(")
		codes, words, _ := strings.Cut(line, "):")
		var set languageSet
		for code := range strings.FieldsSeq(codes) {
			set |= sets[code]
		}
		for word := range strings.FieldsSeq(words) {
			x.entry(word).relative |= set
		}
	}
	return x
})

func (x *index) entry(word string) *evidence {
	id := x.words.Add(word)
	if int(id) == len(x.evidence) {
		x.evidence = append(x.evidence, evidence{})
	}
	return &x.evidence[id]
}

func (x *index) find(word []byte) evidence {
	id, ok := x.words.FindBytes(word)
	if !ok { // It may start with an elided word.
		id, ok = x.words.FindBytes(word[:bytes.IndexByte(word, '\'')+1])
	}
	var e evidence
	if ok {
		e = x.evidence[id]
	}
	for _, r := range string(word) {
		if int(r) >= len(x.spelledBy) {
			e.misspelt = everyLanguage()
		} else if r >= utf8.RuneSelf {
			e.misspelt |= everyLanguage() &^ x.spelledBy[r]
		}
	}
	return e
}
