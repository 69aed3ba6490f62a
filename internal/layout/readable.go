package layout

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/token"
)

// Readable returns a sentence as it is to be read: on one line and, unless it is
// code, without Markdown's emphasis, images, tags, entities, the marks of notes and
// the targets of its links.
func Readable(s string, kind Kind) string {
	s = oneLine(s)
	if kind == Code || kind == Markup || !strings.ContainsAny(s, "[*<_&") {
		return s
	}
	parts := strings.Split(s, "`")
	for i := 0; i < len(parts); i += 2 { // The others are code.
		parts[i] = plainInline(parts[i])
	}
	s = link().ReplaceAllString(image().ReplaceAllString(strings.Join(parts, "`"), ""), "$1")
	return oneLine(s)
}

func plainInline(s string) string {
	s = inlineMarks().ReplaceAllString(s, "$1$2")
	s = emphasis().ReplaceAllString(s, "$1$2$3$4")
	return entity().ReplaceAllStringFunc(s, html.UnescapeString)
}

// linkTarget is "(address)", which may hold one level of brackets and a title.
const linkTarget = `\((?:[^()\s]|\([^()\s]*\))*[/.#](?:[^()\s]|\([^()\s]*\))*(?: "[^"()]*")?\)`

var (
	image = pattern(`!\[[^\[\]]*\]` + linkTarget)
	link  = pattern(`\[([^\[\]]*)\](?:` + linkTarget + `|\[(?:[A-Za-z][\w .-]+)?\])`)
	// inlineMarks matches bold text, text between a pair of tags, an image tag and "[^1]".
	inlineMarks = pattern(`\B\*\*([^*\s][^*]*)\*\*\B|` +
		`<(?:a|b|i|em|strong|code|kbd|su[bp]|span)(?: [^<>]*)?>([^<>]*)</\w+>|<img [^<>]*>|\[\^\w+\]:?|^\*\*\b|\*\*$`)
	// emphasis matches "*so*", "_so_" and "__just so__", but not "2*x*y" or "__init__".
	emphasis = pattern(`(^|[\s("“])(?:\*(\pL(?:[^*]*[^*\s])?)\*\B|_(\pL(?:[^_]*[^_\s])?)_\b|__(\pL[^_]* [^_]*)__\b)`)
	entity   = pattern(`&#?\w+;`)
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
		spaced := b.Len() > 0 && !touches(b.String(), line)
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

// touches reports whether two lines are joined without a space: in a script that
// has none, and in "well-known" but not in "pre- and post-war".
func touches(above, below string) bool {
	if head, hyphenated := strings.CutSuffix(above, "-"); hyphenated && unicode.IsLetter(char.LastRune(head)) {
		word, _, _ := strings.Cut(below, " ")
		return token.StartsWord(token.FirstRune(word)) && !slices.Contains(conjunctions, word)
	}
	return isUnspaced(char.LastRune(above)) && isUnspaced(token.FirstRune(below))
}

func isUnspaced(r rune) bool { return token.IsUnspaced(r) || char.IsWide(r) && !token.StartsWord(r) }
