package lang

import (
	"math/bits"
	"sync"
	"unicode"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/token"
)

// Detect returns the language of s, or nil if it cannot tell. It knows those with
// a stop list by their function words, and those with a script of their own by
// that. It reads until one is clearly ahead, and at most a few hundred words, so
// a text in several languages gets the one that it starts in.
func Detect(s string) *Language {
	const (
		maxBytes, maxWords = 16 << 10, 400
		// Every so many words, a language this far ahead wins.
		stride, clearLead = 32, 5 * wholeVote
	)
	index := evidenceIndex()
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
		startsSmall := unicode.IsLower(token.FirstRune(s[scanner.Start:]))
		t.add(index.find(word), startsSmall)
		if t.words%stride == 0 {
			if best, lead := t.leader(); lead >= clearLead && t.fits(best) {
				return WithStemmers()[best]
			}
		}
	}
	if best, _ := t.leader(); t.fits(best) {
		return WithStemmers()[best]
	}
	return detectScript(s[:scanner.End])
}

var detectors = sync.Pool{New: func() any { return &token.Scanner{Rules: token.Rules{Apostrophes: true}} }}

func isJoined(s string, start, end int) bool {
	joins := func(b byte) bool { return b == '/' || b == '_' || b == '=' || b == '@' }
	if start > 0 && joins(s[start-1]) {
		return true
	}
	return end < len(s) && (joins(s[end]) || s[end] == '.' && char.Fits(s[start:end], 1))
}

// wholeVote is shared among the languages that have a word. Any number up to 8
// divides it.
const wholeVote = 840

// tally counts the evidence for each language.
type tally struct {
	words   int
	foreign int // words with a letter that none of the languages uses
	// By language: its function words and their votes, the words of its
	// relatives, and the words other than names that it cannot spell.
	hits, votes, relatives, misspelt [32]int
}

func (t *tally) add(e evidence, startsSmall bool) {
	t.words++
	vote := wholeVote / max(1, bits.OnesCount32(uint32(e.functionWord)))
	for i := range e.functionWord.all() {
		t.hits[i]++
		t.votes[i] += vote
	}
	for i := range (e.relative &^ e.functionWord).all() {
		t.relatives[i]++
	}
	if e.misspelt == everyLanguage() {
		t.foreign++
	}
	if startsSmall {
		for i := range e.misspelt.all() {
			t.misspelt[i]++
		}
	}
}

// leader returns the language with most votes, and how many more it has than
// the next. English wins a tie, and otherwise the first in order.
func (t *tally) leader() (best, lead int) {
	second, languages := 0, WithStemmers()
	for i := 1; i < len(languages); i++ {
		if t.votes[i] > t.votes[best] || t.votes[i] == t.votes[best] && languages[i].code == "en" {
			best, second = i, t.votes[best]
		} else {
			second = max(second, t.votes[i])
		}
	}
	return best, t.votes[best] - second
}

// fits reports whether the language has more function words in the text than
// an unrelated one has by chance, and far more than there are signs of another.
func (t *tally) fits(i int) bool {
	// How many function words outweigh one such sign. One misspelt word may be a loan.
	const perForeign, perMisspelt, perRelative, loans = 2, 8, 20, 1
	hits, minHits, wordsPerHit := t.hits[i], 2, 7
	switch WithStemmers()[i].code {
	case "en": // Technical English is terse, and its stop words are its own.
		minHits, wordsPerHit = 1, 10
	case "fi", "tr", "hu": // These say with endings what others say with words.
		wordsPerHit = 12
	case "ar", "ta":
		minHits, wordsPerHit = 1, 30
	}
	return hits >= minHits && hits*wordsPerHit >= t.words &&
		hits > perForeign*t.foreign && hits > perMisspelt*(t.misspelt[i]-loans) && hits > perRelative*t.relatives[i]
}
