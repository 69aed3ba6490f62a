// Package layout reads a document into blocks, such as paragraphs, headings and
// lists, and has the running text among them cut into sentences.
package layout

import (
	"context"
	"strings"
	"sync"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/sentence"
)

// Kind is the part that a [Span] plays in its text.
type Kind int

// Only Prose and Item are running text, cut at their stops. A span of any
// other kind is a whole line or block.
const (
	// Prose is a sentence of a paragraph.
	Prose Kind = iota
	// Item is a sentence of a list, without the bullet or number.
	Item
	// Heading is a title, plain or in Markdown, without its marks.
	Heading
	// Byline names an author, a source or a date of publication.
	Byline
	// Code is a fenced or indented block of code.
	Code
	// Table is all the rows of a table.
	Table
	// Markup is front matter, a rule, an image, a lone link or tag, or any
	// other line with nothing to read.
	Markup
)

var kindNames = enum.Names[Kind]{"prose", "item", "heading", "byline", "code", "table", "markup"}

// String returns the name of the kind in lower case.
func (k Kind) String() string { return kindNames.String(k) }

// Span is the span text[Start:End]. It is not empty, and neither starts
// nor ends with white space.
type Span struct {
	Start, End int
	Kind       Kind
}

// Append appends the sentences of s to dst, in order. Between them
// lie only white space and the marks of lists, headings and block quotations.
//
// The language supplies abbreviations and the words that open sentences; nil
// stands for English ones. A short quotation or bracketed aside stays whole,
// and a long one is cut at its stops. Line ends and Unicode normalisation do
// not affect the result. Time is linear in s, which may be invalid UTF-8, and
// only dst is allocated. The result is incomplete once ctx is done.
func Append(ctx context.Context, dst []Span, s string, l *lang.Language) []Span {
	p := readers.Get().(*reader)
	p.document = document{ctx: ctx, text: s, newline: '\n', out: dst, first: len(dst)}
	if strings.IndexByte(s, '\n') < 0 {
		p.newline = '\r'
	}
	p.Reset(l)

	p.blocks()
	p.markTitles()
	p.cutDateline()

	dst, p.document = p.out, document{}
	p.Reset(l)
	readers.Put(p)
	return dst
}

// reader works in three steps: it groups lines into blocks (blocks.go), cuts
// running text at its stops (package sentence), and then tells headings and bylines
// from prose by their neighbours (titles.go).
type reader struct {
	document
	sentence.Splitter
}

// document is the state of a reader that belongs to one text.
type document struct {
	ctx       context.Context
	cancelled bool

	text    string
	newline byte
	out     []Span
	first   int // where the sentences of this text start in out

	wrap   wrapping // of the lines being read
	width  int      // of the last lines that were wrapped, or 0
	margin int      // the indentation of the last paragraph
	inList bool     // so that indentation continues an item
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// split adds the sentences of the running text from start to end.
func (p *reader) split(start, end int, kind Kind) {
	if char.FindWord(p.text[:end], start) == end {
		p.emit(start, end, Markup)
		return
	}
	paragraph := sentence.Paragraph{Text: p.text[:end], Start: start, Newline: p.newline, Wrapped: p.wrap.wrapped}
	p.Split(paragraph, func(start, end int) bool {
		p.emit(start, end, kind)
		return !p.cancelled
	})
}

func (p *reader) breaksLine(start, end int) bool {
	return strings.IndexByte(p.text[start:end], p.newline) >= 0
}

// emit adds a span, less the white space around it, unless nothing is left.
func (p *reader) emit(start, end int, kind Kind) {
	start = char.SkipSpace(p.text[:end], start)
	if end = start + len(char.TrimSpaceRight(p.text[start:end])); start < end {
		p.out = append(p.out, Span{start, end, kind})
		p.look(len(p.out))
	}
}

// look notes, at every so many steps of a loop, whether the context is done.
func (p *reader) look(step int) {
	const stepsPerLook = 1024
	if step%stepsPerLook == stepsPerLook-1 && p.ctx.Err() != nil {
		p.cancelled = true
	}
}
