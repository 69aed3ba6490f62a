// Package sentence cuts a paragraph of running text into sentences. Package
// layout finds the paragraphs.
//
// The splitter goes from stop to stop, passing over short quotations and asides
// (quotes.go). At each it measures a junction (junction.go), and the first rule
// that applies says whether the sentence ends there (rules.go, and for a
// full stop fullstop.go, abbreviation.go and citation.go). Rules look words up
// in a language's tables if it has any (tables.go), and go by their shape if
// not. They see only a bounded stretch around the stop, so time is linear.
// In their examples, ¦ is a cut and ‸ a place that is not cut.
package sentence

import (
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/char"
)

// Paragraph is Text[Start:], which holds a word. What comes before is context.
type Paragraph struct {
	Text    string
	Start   int
	Newline byte // the byte that ends a line
	Wrapped bool // its lines were broken to fit a width
}

// Split passes the offsets of each sentence to yield, until that returns false.
func Split(p Paragraph, words *Tables, yield func(start, end int) bool) {
	s := p.Text
	j := junction{Paragraph: p, words: words, start: p.Start, counted: p.Start, firstWord: char.FindWord(s, p.Start)}
	asideEnd := 0
	for i := findMark(s, p.Start); i < len(s); i = findMark(s, i) {
		r, size := utf8.DecodeRuneInString(s[i:])
		stop, closers := findStops(s, i, r)
		switch {
		case isBracket(r) && i < j.firstWord:
			i += size // Whole sentences in brackets are cut like any others.
		case isBracket(r):
			i, asideEnd = skipEnclosed(s, i)
		case closers == i:
			i, _ = skipEnclosed(s, i)
		case i < j.firstWord:
			i = closers
		default:
			j.moveTo(stop, closers)
			if j.nextWord < len(s) && j.endsSentence(i < asideEnd) {
				if !yield(j.start, j.end) {
					return
				}
				j.start, j.firstWord = j.next, j.nextWord
			}
			i = j.end
		}
	}
	yield(j.start, len(s))
}

// findStops returns the span of what may end a sentence, from the character r
// at s[i]: a run of stops, a smiley, or the empty span after a run of Thai.
// Otherwise it returns the empty span at i.
func findStops(s string, i int, r rune) (start, end int) {
	switch {
	case char.IsStop(r):
		return i, char.Skip(s, i, char.IsStop)
	case isThai(r):
		end = char.Skip(s, i, isThai)
		return end, end
	case char.IsBorrowedStop(s[:i], r):
		return i, i + utf8.RuneLen(r)
	}
	return i, i + smileyLength(s[i:])
}

// startsMark holds the first bytes of the stops, smileys, quotation marks and
// brackets, and of Thai letters.
var startsMark = [256]bool{
	'.': true, '!': true, '?': true, ':': true, ';': true, '(': true, '[': true, '"': true, '`': true,
	0xc2: true, 0xcd: true, 0xd6: true, 0xd8: true, 0xdb: true,
	0xe0: true, 0xe1: true, 0xe2: true, 0xe3: true, 0xef: true, 0xf0: true,
}

// findMark returns the next offset at which a mark may start, or len(s). It sees
// every byte, so it takes four at a step.
func findMark(s string, i int) int {
	for ; i+4 <= len(s); i += 4 {
		b := s[i : i+4]
		if startsMark[b[0]] || startsMark[b[1]] || startsMark[b[2]] || startsMark[b[3]] {
			break
		}
	}
	for i < len(s) && !startsMark[s[i]] {
		i++
	}
	return i
}
