package sentence

import (
	"strings"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/token"
)

// The widths up to which a quotation, and an aside in brackets or a span of
// code, are kept in one sentence.
const maxQuotation, maxAside = 80, 160

// The marks that open an enclosure, and in the same order those that close it.
const openingMarks, closingMarks = "([（`\"“„«»「『《〈", ")]）`\"”“»«」』》〉"

func isBracket(r rune) bool { return r == '(' || r == '[' || r == '（' }

// skipEnclosed looks at the character at s[i]. If that opens a short quotation
// or aside, it returns the offset of the closing mark, and as resume that of
// any stops just before it. Otherwise both are the offset after the character.
func skipEnclosed(s string, i int) (resume, closer int) {
	r, size := utf8.DecodeRuneInString(s[i:])
	from, pair, limit := i+size, strings.IndexRune(openingMarks, r), maxQuotation
	whole := r == '`' || r == '《' || r == '〈' // Code and titles end no sentence.
	if isBracket(r) || whole {
		limit = maxAside
	}
	if pair < 0 || limit == maxQuotation && !opensQuotation(s, i, from) {
		return from, from
	}
	opening, closing := s[i:from], closingMarks[pair:pair+size]
	inside := s[from:min(len(s), from+limit*char.MaxColumnBytes)]
	if opening != closing { // Stopping at the next mark of the same kind reads no byte twice.
		inside, _, _ = strings.Cut(inside, opening)
	}
	inside, _, closed := strings.Cut(inside, closing)
	if !closed || !char.Fits(inside, limit) {
		return from, from
	}
	body := strings.TrimRightFunc(char.TrimSpaceRight(inside), isStopOrCloser)
	if whole || !strings.ContainsFunc(inside[len(body):], char.IsStop) {
		return from + len(inside) + len(closing), from
	}
	return from + len(body), from + len(inside)
}

func isStopOrCloser(r rune) bool { return char.IsStop(r) || char.IsCloser(r) }

// skipClosers returns the end of the closing marks at s[i:], with notes such
// as "[2]" and the spaced guillemet of French.
func skipClosers(s string, i int) int {
	if len(s) > i+1 && s[i] == ' ' && char.IsASCIILetter(s[i+1]) {
		return i // Most stops have none.
	}
	for from := -1; from < i; {
		from, i = i, char.Skip(s, i, char.IsCloser)
		if strings.HasPrefix(s[i:], "[") {
			end := char.Skip(s, i+1, func(r rune) bool { return char.IsDigit(r) || r == '^' })
			if strings.HasPrefix(s[end:], "]") {
				i = end + 1
			}
		}
		rest, spaced := strings.CutPrefix(s[char.SkipSpace(s, i):], "»")
		if spaced && !token.StartsWord(token.FirstRune(rest)) {
			i = len(s) - len(rest)
		}
	}
	return i
}

// skipWideClosers is skipClosers after a firm stop. With no space to tell, a
// narrow mark opens the next sentence, unless it is the second of a pair.
func (j *junction) skipWideClosers() int {
	s := j.Text
	i := char.Skip(s, j.closers, func(r rune) bool { return char.IsWideCloser(r) || char.IsStop(r) })
	if end := char.Skip(s, i, char.IsCloser); end == len(s) || char.IsSpace(token.FirstRune(s[end:])) {
		return end
	}
	j.counted, j.quotes = i, j.quotes+strings.Count(s[j.counted:i], `"`)
	if s[i] == '"' && j.quotes%2 == 1 {
		return i + 1
	}
	return i
}

// opensQuotation reports whether the quotation mark s[i:from] opens one. Most
// marks open in one language and close in another, so the spaces decide.
func opensQuotation(s string, i, from int) bool {
	before, after := char.LastRune(s[:i]), token.FirstRune(s[from:])
	switch mark := s[i:from]; {
	case mark == "「", mark == "『", mark == "„", mark == "“" && char.IsWide(after):
		return true
	case mark == "«":
		after = token.FirstRune(s[char.SkipSpace(s, from):])
	}
	apart := i == 0 || char.IsSpace(before) || strings.ContainsRune("([-—：，", before) ||
		char.IsStop(before) && char.IsCapital(after)
	return apart && !char.IsSpace(after) && !strings.ContainsRune(",;:.!?)", after)
}

// placeQuote gives a straight quotation mark to the sentence that it belongs
// to, where it has a space on both sides or on neither.
func (j *junction) placeQuote() {
	switch s := j.Text; {
	case char.IsFirmStop(token.FirstRune(j.stops())):
	case s[j.closers] == '"' && char.IsCapital(token.FirstRune(s[j.next:])) && !j.closesQuotation(j.closers):
		j.end, j.next = j.closers, j.closers
	case s[j.closers] == ' ' && s[j.next] == '"' && !opensQuotation(s, j.next, j.next+1) && j.closesQuotation(j.next):
		j.end = j.next + 1
		j.next = char.SkipSpace(s, j.end)
	}
}

// closesQuotation reports whether the straight quotation mark at offset i
// follows one that opened a quotation, as any does after a space in this sentence.
func (j *junction) closesQuotation(i int) bool {
	s := j.Text
	last := strings.LastIndexByte(s[:i], '"')
	return last >= 0 && (opensQuotation(s, last, last+1) || last >= j.start && char.IsSpace(char.LastRune(s[:last])))
}
