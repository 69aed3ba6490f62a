package token

import (
	"strings"
	"unicode/utf8"
)

// skipAddress moves the scanner past a URL, or the target of a Markdown link,
// if its current word starts one. The parts of an address are not words.
func (s *Scanner) skipAddress() bool {
	isScheme := strings.HasPrefix(s.text[s.End:], "://")
	if !isScheme && !strings.HasSuffix(strings.TrimRight(s.text[:s.Start], "./#"), "](") {
		return false
	}
	length := strings.IndexFunc(s.text[s.End:], func(r rune) bool { return r <= ' ' || r == ')' || r >= utf8.RuneSelf })
	if length < 0 {
		length = len(s.text) - s.End
	}
	s.End += length
	return true
}
