// Package sentence cuts a paragraph of running text into sentences. Package
// layout finds the paragraphs.
package sentence

import (
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// Splitter holds a language's tables and some buffers. It is not safe for
// concurrent use. Call Reset first.
type Splitter struct {
	Punctuation *lang.Punctuation

	paragraph Paragraph
	words     token.Scanner
	key       []byte
}

// Paragraph is Text[Start:]. What comes before it is context.
type Paragraph struct {
	Text  string
	Start int
	// Newline is the byte that ends a line.
	Newline byte
	// Wrapped is set if its lines were broken to fit a width.
	Wrapped bool
}

// Reset sets the language, and lets go of the last text.
func (p *Splitter) Reset(l *lang.Language) {
	p.Punctuation, p.paragraph = l.Punctuation(), Paragraph{}
	p.words.Rules = p.Punctuation.Language.Rules()
	p.words.Reset("")
}
