package layout

import (
	"context"
	"strings"
	"sync"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/sentence"
)

// Append appends the sentences of plain text or Markdown to dst. Between them
// lie only white space and the marks of lists, headings and block quotations.
//
// The language supplies abbreviations and the words that open sentences; nil
// stands for English ones. A short quotation or bracketed aside stays whole,
// and a long one is cut at its stops. Line ends and Unicode normalisation do
// not affect the result. Time is linear in s, which may be invalid UTF-8, and
// little but dst is allocated. The result is incomplete once ctx is done.
func Append(ctx context.Context, dst []Span, s string, l *lang.Language) []Span {
	words := borrow(l)
	defer release(words)
	p := parser{meter: meter{ctx: ctx}, lines: linesOf(s), words: words, out: dst, first: len(dst)}
	p.parse()
	return p.out
}

var tablePool = sync.Pool{New: func() any { return new(sentence.Tables) }}

func borrow(l *lang.Language) *sentence.Tables {
	words := tablePool.Get().(*sentence.Tables)
	words.Reset(l)
	return words
}

func release(words *sentence.Tables) {
	words.Reset(words.Language)
	tablePool.Put(words)
}

// parser reads plain text and Markdown.
type parser struct {
	meter
	lines
	words *sentence.Tables

	out   []Span
	first int // where the sentences of this text start in out

	wrap   wrapping // of the lines being read
	width  int      // of the last lines that were wrapped, or 0
	margin int      // the indentation of the last paragraph
	inList bool     // so that indentation continues an item
}

// parse groups lines into blocks (blocks.go), has running text cut at its stops
// (package sentence), and then tells headings and bylines from prose by their
// neighbours (titles.go).
func (p *parser) parse() {
	p.blocks()
	p.markTitles()
	p.cutDateline()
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
		return p.err == nil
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
		p.step(bytesPerSentence)
	}
}
