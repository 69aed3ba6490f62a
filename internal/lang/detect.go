package lang

import (
	"bytes"
	"math/bits"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/token"
)

// Detect returns the language whose stop list fits s, or nil if none does. It
// reads until one is clearly ahead, and at most a few hundred words, so a text
// in several languages gets the one that it starts in. A close relative, such
// as Galician or Afrikaans, may pass for a known language.
func Detect(s string) *Language {
	const (
		maxBytes, maxWords = 16 << 10, 400
		// Every so many words, a language this far ahead wins.
		stride, clearLead = 32, 5 * wholeVote
	)
	index := stopIndex()
	scanner := detectors.Get().(*token.Scanner)
	defer func() {
		scanner.Reset("")
		detectors.Put(scanner)
	}()

	var t tally
	s = s[:min(len(s), maxBytes)]
	for scanner.Reset(s); t.words < maxWords && scanner.Next(); {
		word := scanner.Bytes()
		// Numbers, initials and the parts of addresses and code say nothing.
		if char.IsDigit(rune(word[0])) || isJoined(s, scanner.Start, scanner.End) {
			continue
		}
		t.add(word, index.find(word))
		if t.words%stride == 0 {
			if best, lead := t.leader(); lead >= clearLead && t.fits(best) {
				return languages[best]
			}
		}
	}
	if best, _ := t.leader(); t.fits(best) {
		return languages[best]
	}
	return nil
}

var detectors = sync.Pool{New: func() any { return &token.Scanner{Rules: token.Rules{Apostrophes: true}} }}

func isJoined(s string, start, end int) bool {
	joins := func(b byte) bool { return b == '/' || b == '_' || b == '=' || b == '@' }
	if start > 0 && joins(s[start-1]) {
		return true
	}
	return end < len(s) && (joins(s[end]) || s[end] == '.' && char.Fits(s[start:end], 1))
}

// wordIndex tells which stop lists hold a word.
type wordIndex struct {
	words intern.Table
	sets  []uint32 // bit i stands for languages[i]
}

var stopIndex = sync.OnceValue(func() *wordIndex {
	const room = 4000
	index := &wordIndex{sets: make([]uint32, 0, room)}
	index.words.Grow(room)
	for i, l := range languages {
		for word := range l.stopList() {
			id := index.words.Add(word)
			if int(id) == len(index.sets) {
				index.sets = append(index.sets, 0)
			}
			index.sets[id] |= 1 << i
		}
	}
	return index
})

func (x *wordIndex) find(word []byte) uint32 {
	id, ok := x.words.FindBytes(word)
	if !ok {
		id, ok = x.words.FindBytes(word[:bytes.IndexByte(word, '\'')+1])
	}
	if !ok {
		return 0
	}
	return x.sets[id]
}

// wholeVote is shared among the languages whose lists hold a word.
const wholeVote = 840

// tally counts the evidence for each language.
type tally struct {
	words   int
	foreign int // words with a letter that none of the languages uses
	hits    [32]int
	votes   [32]int
}

func (t *tally) add(word []byte, set uint32) {
	t.words++
	if set == 0 {
		if bytes.ContainsFunc(word, isForeign) {
			t.foreign++
		}
		return
	}
	for vote := wholeVote / bits.OnesCount32(set); set != 0; set &= set - 1 {
		i := bits.TrailingZeros32(set)
		t.hits[i]++
		t.votes[i] += vote
	}
}

// leader returns the language with most votes, and how many more it has than
// the next. English wins a tie, and otherwise the first in order.
func (t *tally) leader() (best, lead int) {
	second := 0
	for i := 1; i < len(languages); i++ {
		if t.votes[i] > t.votes[best] || t.votes[i] == t.votes[best] && languages[i].code == "en" {
			best, second = i, t.votes[best]
		} else {
			second = max(second, t.votes[i])
		}
	}
	return best, t.votes[best] - second
}

// fits reports whether the language has more stop words in the text than an
// unrelated one has by chance.
func (t *tally) fits(i int) bool {
	hits, minHits, wordsPerHit := t.hits[i], 2, 7
	switch languages[i].code {
	case "en": // Technical English is terse, and its stop words are its own.
		minHits, wordsPerHit = 1, 10
	case "fi", "tr", "hu": // These say with endings what others say with words.
		wordsPerHit = 12
	case "ar", "ta":
		minHits, wordsPerHit = 1, 30
	}
	return hits >= minHits && hits*wordsPerHit >= t.words && hits > 2*t.foreign
}

// isForeign reports whether a small letter is in none of the alphabets of the
// known languages.
func isForeign(r rune) bool {
	switch {
	case r < utf8.RuneSelf:
		return false
	case r <= 0xff:
		return r == 'ð' || r == 'þ' || r == 'ý'
	case 'а' <= r && r <= 'я', 0x621 <= r && r <= 0x670, 0xb80 <= r && r <= 0xbff: // Russian, Arabic and Tamil
		return false
	}
	return !strings.ContainsRune("œőűășțşţığё", r)
}
