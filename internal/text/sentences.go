package text

import (
	"context"
	"strings"
	"sync"

	"github.com/lexspace/lexspace/internal/enum"
)

// Kind is the part that a [Sentence] plays in its text.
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

// Sentence is the span text[Start:End]. It is not empty, and neither starts
// nor ends with white space.
type Sentence struct {
	Start, End int
	Kind       Kind
}

// AppendSentences appends the sentences of s to dst, in order. Between them
// lie only white space and the marks of lists, headings and block quotations.
//
// The language supplies abbreviations and the words that open sentences; nil
// stands for English ones. A short quotation or bracketed aside stays whole,
// and a long one is cut at its stops. Line ends and Unicode normalisation do
// not affect the result. Time is linear in s, which may be invalid UTF-8, and
// only dst is allocated.
func AppendSentences(dst []Sentence, s string, l *Language) []Sentence {
	return AppendSentencesContext(context.Background(), dst, s, l)
}

// AppendSentencesContext is [AppendSentences], but leaves the result incomplete
// once ctx is done.
func AppendSentencesContext(ctx context.Context, dst []Sentence, s string, l *Language) []Sentence {
	p := splitters.Get().(*splitter)
	p.document = document{ctx: ctx, text: s, newline: '\n', usage: l.usage(), out: dst, first: len(dst)}
	if strings.IndexByte(s, '\n') < 0 {
		p.newline = '\r'
	}
	p.words.Rules = p.usage.language.Rules()

	p.blocks()
	p.markTitles()
	p.cutDateline()

	dst, p.document = p.out, document{}
	p.words.Reset("")
	splitters.Put(p)
	return dst
}

// splitter works in three steps: it groups lines into blocks (blocks.go), cuts
// running text at its stops (stops.go), and then tells headings and bylines
// from prose by their neighbours (titles.go).
type splitter struct {
	document
	words Scanner
	key   []byte
}

// document is the state of a splitter that belongs to one text.
type document struct {
	ctx       context.Context
	cancelled bool

	text    string
	newline byte
	usage   *usage
	out     []Sentence
	first   int // where the sentences of this text start in out

	wrap   wrapping // of the lines being read
	width  int      // of the last lines that were wrapped, or 0
	margin int      // the indentation of the last paragraph
	inList bool     // so that indentation continues an item
}

var splitters = sync.Pool{New: func() any { return new(splitter) }}

// emit adds a span, less the white space around it, unless nothing is left.
func (p *splitter) emit(start, end int, kind Kind) {
	start = skipSpace(p.text[:end], start)
	if end = start + len(trimSpaceRight(p.text[start:end])); start < end {
		p.out = append(p.out, Sentence{start, end, kind})
		p.look(len(p.out))
	}
}

// look notes, at every so many steps of a loop, whether the context is done.
func (p *splitter) look(step int) {
	const stepsPerLook = 1024
	if step%stepsPerLook == stepsPerLook-1 && p.ctx.Err() != nil {
		p.cancelled = true
	}
}
