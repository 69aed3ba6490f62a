package layout

import (
	"iter"
	"strings"

	"github.com/lexspace/lexspace/internal/char"
)

// line is a line of the text, less white space and the marks of a block
// quotation. Past the end of the text, lines are blank.
type line struct {
	text   string
	from   int // the offset of the line
	start  int // the offset of text
	next   int // the offset of the following line
	indent int
	quoted bool
}

func (l line) end() int    { return l.start + len(l.text) }
func (l line) blank() bool { return l.text == "" }

const tabWidth = 4

// lines is a text, and the byte that ends its lines.
type lines struct {
	text    string
	newline byte
}

func linesOf(text string) lines {
	if strings.IndexByte(text, '\n') < 0 {
		return lines{text, '\r'}
	}
	return lines{text, '\n'}
}

// written yields the lines that are not blank.
func (t lines) written() iter.Seq[line] {
	return func(yield func(line) bool) {
		for i := 0; i < len(t.text); {
			l := t.lineAt(i)
			if !l.blank() && !yield(l) {
				return
			}
			i = l.next
		}
	}
}

// lineAt returns the line that starts at offset i.
func (t lines) lineAt(i int) line {
	s := t.text
	l := line{from: i, next: len(s)}
	if n := strings.IndexByte(s[i:], t.newline); n >= 0 {
		s, l.next = s[:i+n], i+n+1
	}
	if i == 0 {
		i = len(s) - len(strings.TrimPrefix(s, "\ufeff"))
	}
margin:
	for ; i < len(s); i++ {
		switch b := s[i]; {
		case b == ' ':
			l.indent++
		case b == '\t':
			l.indent += tabWidth
		case b == '>' && l.indent < tabWidth && (i+1 == len(s) || s[i+1] != '=' && !char.IsDigit(rune(s[i+1]))):
			l.indent, l.quoted = 0, true
		default:
			break margin
		}
	}
	l.start = char.SkipSpace(s, i)
	l.text = char.TrimSpaceRight(s[l.start:])
	return l
}

// sampleOf returns the start of a text, by which its format is recognised. It is
// several pages long.
func sampleOf(text string) string {
	const maxBytes = 24 << 10
	return text[:min(len(text), maxBytes)]
}
