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
	Prose   Kind = iota // a sentence of a paragraph
	Item                // a sentence of a list, without the bullet or number
	Heading             // a title, plain or in Markdown, without its marks
	Byline              // an author, a source or a date of publication
	Code                // a fenced or indented block of code
	Table               // all the rows of a table
	Markup              // front matter, a rule, an image, or another line with nothing to read
)

var kindNames = enum.Names[Kind]{"prose", "item", "heading", "byline", "code", "table", "markup"}

// String returns the name of the kind in lower case.
func (k Kind) String() string { return kindNames.String(k) }

// Span is text[Start:End], which is not empty and has no white space around it.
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
	words := lexicons.Get().(*sentence.Lexicon)
	words.Reset(l)
	p := parser{ctx: ctx, words: words, text: s, newline: '\n', out: dst, first: len(dst)}
	if strings.IndexByte(s, '\n') < 0 {
		p.newline = '\r'
	}
	p.blocks()
	p.markTitles()
	p.cutDateline()
	words.Reset(l)
	lexicons.Put(words)
	return p.out
}

var lexicons = sync.Pool{New: func() any { return new(sentence.Lexicon) }}

// parser reads one text in three steps. It groups lines into blocks (blocks.go),
// has running text cut at its stops (package sentence), and then tells headings
// and bylines from prose by their neighbours (titles.go).
type parser struct {
	ctx       context.Context
	cancelled bool
	words     *sentence.Lexicon

	text    string
	newline byte
	out     []Span
	first   int // where the sentences of this text start in out

	wrap   wrapping // of the lines being read
	width  int      // of the last lines that were wrapped, or 0
	margin int      // the indentation of the last paragraph
	inList bool     // so that indentation continues an item
}

// split adds the sentences of the running text from start to end.
func (p *parser) split(start, end int, kind Kind) {
	if char.FindWord(p.text[:end], start) == end {
		p.emit(start, end, Markup)
		return
	}
	paragraph := sentence.Paragraph{Text: p.text[:end], Start: start, Newline: p.newline, Wrapped: p.wrap.wrapped}
	sentence.Split(paragraph, p.words, func(start, end int) bool {
		p.emit(start, end, kind)
		return !p.cancelled
	})
}

func (p *parser) breaksLine(start, end int) bool {
	return strings.IndexByte(p.text[start:end], p.newline) >= 0
}

// emit adds a span, less the white space around it, unless nothing is left.
func (p *parser) emit(start, end int, kind Kind) {
	start = char.SkipSpace(p.text[:end], start)
	end = start + len(char.TrimSpaceRight(p.text[start:end]))
	if start < end {
		p.out = append(p.out, Span{start, end, kind})
		p.poll(len(p.out))
	}
}

// poll notes, at every so many steps of a loop, whether the context is done.
func (p *parser) poll(step int) {
	const stepsPerPoll = 1024
	if step%stepsPerPoll == stepsPerPoll-1 && p.ctx.Err() != nil {
		p.cancelled = true
	}
}
