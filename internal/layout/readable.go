package layout

import (
	"regexp"
	"strings"
	"sync"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/token"
)

// Readable returns a sentence as it is to be read: on one line and, unless it is
// code, without Markdown's emphasis, images, tags and the targets of its links.
func Readable(s string, kind Kind) string {
	s = oneLine(s)
	if kind == Code || kind == Markup || !strings.ContainsAny(s, "[*<") {
		return s
	}
	parts := strings.Split(s, "`")
	for i := 0; i < len(parts); i += 2 { // The others are code.
		parts[i] = inlineMarks().ReplaceAllString(parts[i], "$1$2")
	}
	s = link().ReplaceAllString(image().ReplaceAllString(strings.Join(parts, "`"), ""), "$1")
	return oneLine(s)
}

// linkTarget is "(address)", which may hold one level of brackets and a title.
const linkTarget = `\((?:[^()\s]|\([^()\s]*\))*[/.#](?:[^()\s]|\([^()\s]*\))*(?: "[^"()]*")?\)`

var (
	image = pattern(`!\[[^\[\]]*\]` + linkTarget)
	link  = pattern(`\[([^\[\]]*)\](?:` + linkTarget + `|\[(?:[A-Za-z][\w .-]+)?\])`)
	// inlineMarks matches bold text, text between a pair of tags, and an image tag.
	inlineMarks = pattern(`\B\*\*([^*\s][^*]*)\*\*\B|` +
		`<(?:a|b|i|em|strong|code|kbd|su[bp]|span)(?: [^<>]*)?>([^<>]*)</\w+>|<img [^<>]*>|^\*\*\b|\*\*$`)
)

// pattern compiles a regular expression when it is first needed.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// oneLine joins the lines of s, less the marks that continue a block quotation,
// and leaves one space between words.
func oneLine(s string) string {
	if !strings.ContainsAny(s, "\n\r\t\f") && !strings.Contains(s, "  ") {
		return strings.TrimSpace(s)
	}
	var b strings.Builder
	b.Grow(len(s))
	for line := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if b.Len() > 0 {
			line = strings.TrimLeft(line, "> \t")
		}
		spaced := b.Len() > 0 && (!isUnspaced(char.LastRune(b.String())) || !isUnspaced(char.FirstRune(line)))
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\f' }) {
			if spaced {
				b.WriteByte(' ')
			}
			b.WriteString(word)
			spaced = true
		}
	}
	return strings.TrimSpace(b.String())
}

func isUnspaced(r rune) bool { return token.IsUnspaced(r) || char.IsWide(r) && !token.StartsWord(r) }
