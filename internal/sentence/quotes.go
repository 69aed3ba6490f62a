package sentence

import (
	"strings"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/token"
)

// The widths up to which a quotation, and an aside in brackets or a span of
// code, are kept in one sentence.
const maxQuotation, maxAside = 80, 160

// skipEnclosed looks at the character r at s[i]. If that opens a short
// quotation or aside, it returns the offset of the closing mark, and as resume
// that of any stops just before it. Otherwise both are the offset after r.
func skipEnclosed(s string, i int, r rune, size int) (resume, closer int) {
	from := i + size
	closing, limit := closerOf(r)
	if closing == "" || limit == maxQuotation && !opensQuotation(s, i, from) {
		return from, from
	}
	inside := s[from:min(len(s), from+limit*char.MaxColumnBytes)]
	// Stopping at the next mark of the same kind reads no byte twice.
	if opening := s[i:from]; opening != closing {
		inside, _, _ = strings.Cut(inside, opening)
	}
	inside, _, closed := strings.Cut(inside, closing)
	switch {
	case !closed || !char.Fits(inside, limit):
		return from, from
	case r == '`':
		return from + len(inside) + 1, from
	}
	body := strings.TrimRightFunc(char.TrimSpaceRight(inside), func(r rune) bool { return char.IsStop(r) || char.IsCloser(r) })
	if !strings.ContainsFunc(inside[len(body):], char.IsStop) {
		return from + len(inside) + len(closing), from
	}
	return from + len(body), from + len(inside)
}

// closerOf returns the mark that closes r, if any, and the width up to which
// the two keep a sentence whole.
func closerOf(r rune) (string, int) {
	switch r {
	case '(':
		return ")", maxAside
	case '[':
		return "]", maxAside
	case '（':
		return "）", maxAside
	case '`':
		return "`", maxAside
	case '"':
		return `"`, maxQuotation
	case '“':
		return "”", maxQuotation
	case '„':
		return "“", maxQuotation
	case '«':
		return "»", maxQuotation
	case '»':
		return "«", maxQuotation
	case '「':
		return "」", maxQuotation
	case '『':
		return "』", maxQuotation
	}
	return "", 0
}

// skipClosers returns the end of the closing marks at s[i:], with notes such
// as "[2]" and the spaced guillemet of French.
func skipClosers(s string, i int) int {
	for i < len(s) {
		if s[i] == ' ' && i+1 < len(s) && char.IsGraphicASCII(s[i+1]) {
			break
		}
		from := i
		i = char.Skip(s, i, char.IsCloser)
		if strings.HasPrefix(s[i:], "[") {
			if end := char.Skip(s, i+1, func(r rune) bool { return char.IsDigit(r) || r == '^' }); strings.HasPrefix(s[end:], "]") {
				i = end + 1
			}
		}
		if rest, ok := strings.CutPrefix(s[char.SkipSpace(s, i):], "»"); ok && !token.StartsWord(char.FirstRune(rest)) {
			i = len(s) - len(rest)
		}
		if i == from {
			break
		}
	}
	return i
}

// opensQuotation reports whether the quotation mark s[i:from] opens one. Most
// marks open in one language and close in another, so the spaces decide.
func opensQuotation(s string, i, from int) bool {
	before, after := char.LastRune(s[:i]), char.FirstRune(s[from:])
	switch s[i:from] {
	case "「", "『", "„":
		return true
	case "«":
		after = char.FirstRune(s[char.SkipSpace(s, from):])
	case "“":
		if char.IsWide(after) {
			return true
		}
	}
	return (i == 0 || char.IsSpace(before) || strings.ContainsRune("([-—", before) || char.IsStop(before) && char.IsCapital(after)) &&
		!char.IsSpace(after) && !strings.ContainsRune(",;:.!?)", after)
}

// closesQuotation reports whether the straight quotation mark at s[i], whose
// spaces do not tell, follows one that opened a quotation. A mark with spaces
// on both sides opens one in the sentence that starts at offset sentence.
func closesQuotation(s string, i, sentence int) bool {
	last := strings.LastIndexByte(s[:i], '"')
	return last >= 0 && (opensQuotation(s, last, last+1) || last >= sentence && char.IsSpace(char.LastRune(s[:last])))
}
