package sentence

import (
	"strings"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/token"
)

// junction is a place where a sentence may end. Its numbers are offsets in Text.
type junction struct {
	Paragraph
	words *Tables

	start, firstWord int // of the sentence
	stop, closers    int // a run of stops, and the closing marks after it
	end              int // of those marks
	next, nextWord   int // of the sentence that would follow
	titleEnd         int // of the last cited title
	counted, quotes  int // how far straight quotation marks were counted, and their number
}

// moveTo moves the junction to the stops from one offset to another.
func (j *junction) moveTo(stop, closers int) {
	j.stop, j.closers = stop, closers
	if char.IsFirmStop(token.FirstRune(j.stops())) {
		j.endAt(j.skipWideClosers())
	} else {
		j.endAt(skipClosers(j.Text, closers))
	}
}

// endAt sets where the sentence would end, and finds the start of the next.
func (j *junction) endAt(end int) {
	s := j.Text
	j.end, j.next = end, char.SkipSpace(s, end)
	if j.next == j.closers+1 && j.next < len(s) {
		j.placeQuote()
	}
	if strings.HasPrefix(s[j.next:], ">") && j.breaksLine() { // A block quotation goes on.
		j.next = char.Skip(s, j.next, func(r rune) bool { return r == '>' || char.IsSpace(r) })
	}
	if j.nextWord < j.next { // Many stops may share a next word, which is sought only once.
		j.nextWord = char.FindWord(s, j.next)
	}
}

func (j *junction) before() string   { return j.Text[:j.stop] }
func (j *junction) stops() string    { return j.Text[j.stop:j.closers] }
func (j *junction) after() string    { return j.Text[j.nextWord:] }
func (j *junction) hasClosers() bool { return j.end > j.closers }
func (j *junction) hasSpace() bool   { return j.next > j.end }
func (j *junction) breaksLine() bool {
	space := j.Text[j.end:j.next]
	return space != " " && strings.IndexByte(space, j.Newline) >= 0
}

// wordBehind returns what stands before the word at the stop, back to a space.
func (j *junction) wordBehind(word string) string {
	head := j.Text[max(j.firstWord, j.stop-len(word)-MaxListed) : j.stop-len(word)]
	head = char.TrimSpaceRight(head)
	return head[char.FindWord(head, max(0, strings.LastIndexFunc(head, char.IsSpace))):]
}

// wordBefore returns the word that touches the stop, with its inner full stops
// and apostrophes. Of a very long word it returns only the end.
func (j *junction) wordBefore() string {
	s, i := j.before(), j.stop
	first := max(j.firstWord, i-2*maxLetters*char.MaxColumnBytes)
	for i > max(first, j.stop-maxLetters) && char.IsASCIILetter(s[i-1]) { // Most words need no decoding.
		i--
	}
	for letters := j.stop - i; i > first && letters < maxLetters; {
		r, size := utf8.DecodeLastRuneInString(s[:i])
		if token.StartsWord(r) || (r == '.' || r == '\'' || r == '’') && i < j.stop {
			letters++
		} else if !char.IsAttached(r) {
			break
		}
		i -= size
	}
	return s[char.FindWord(s, i):]
}
