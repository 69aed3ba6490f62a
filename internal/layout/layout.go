// Package layout reads a document into blocks, such as paragraphs, headings,
// lists and speakers' turns, and has the running text cut into sentences.
//
// Plain text and Markdown are read in place (plain.go). Each other format has a
// file with two functions: one recognises it, and one writes its words into a
// draft (draft.go), which remembers where they came from. Whatever the format,
// run-on speech is then cut (speech.go) and references are marked (references.go).
package layout

import (
	"context"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/sentence"
)

// Kind is the part that a [Span] plays in its text.
type Kind int

// Only Prose and Item are running text. Package summarize has the same list.
const (
	Prose     Kind = iota // a sentence of a paragraph
	Item                  // a sentence of a list, without the bullet or number
	Heading               // a title, without its marks
	Byline                // an author, a source, a date, a greeting or a signature
	Code                  // a block of code
	Table                 // the rows of a table, or a cell of one in HTML
	Markup                // front matter, a rule, an image, or another line with nothing to read
	Quotation             // an earlier message, quoted in a mail
	Reference             // part of a bibliography, or a pointer to another text
)

var kindNames = enum.Names[Kind]{
	"prose", "item", "heading", "byline", "code", "table", "markup", "quotation", "reference",
}

// String returns the name of the kind in lower case.
func (k Kind) String() string { return kindNames.String(k) }

func (k Kind) isRunningText() bool { return k == Prose || k == Item }

// Span is text[Start:End], which is not empty and has no white space around it.
type Span struct {
	Start, End int
	Kind       Kind
}

// Format is the way in which a text is written down.
type Format int

// The formats. Package summarize has the same list, and describes them.
const (
	Auto Format = iota
	Plain
	HTML
	Mail
	Transcript
	Subtitles
	PDF
	Speech
)

// readers are in the order in which they are tried: a mail may hold HTML, and
// its headers look like turns, as the cues of subtitles look like pages.
var readers = []struct {
	format     Format
	recognises func(text string) bool
	read       func(*draft)
}{
	{Subtitles, isSubtitles, readSubtitles},
	{Mail, isMail, readMail},
	{HTML, isHTML, readHTML},
	{Transcript, isTranscript, readTranscript},
	{PDF, isPDF, readPDF},
}

// Options say how a text is read. The zero value recognises format and language.
type Options struct {
	Format        Format
	Language      *lang.Language
	Abbreviations sentence.Abbreviations
}

// Sentence is a span and its words.
type Sentence struct {
	Span
	// Text is the span itself in the formats Plain and Speech. In the others it is
	// what a reader would see, on one line unless it is code or a table.
	Text    string
	Speaker string
	// OpensParagraph is set after a blank line, and for a new element or turn.
	OpensParagraph bool
}

// Document is a text that has been read. It may be used for one text after
// another, which saves allocating.
type Document struct {
	Format    Format
	Language  *lang.Language // nil if none was given or detected
	Sentences []Sentence

	spans []Span
}

// bytesPerSentence covers a Span and a Sentence, with room for their slices to grow.
const bytesPerSentence = 128

// Reset lets go of the last text.
func (d *Document) Reset() {
	clear(d.Sentences)
	*d = Document{Sentences: d.Sentences[:0], spans: d.spans[:0]}
}

// Read replaces d by a text, in time linear in it. It charges the budget in ctx.
func (d *Document) Read(ctx context.Context, text string, opts Options) error {
	d.Reset()
	d.Format, d.Language = opts.Format, opts.Language
	for _, r := range readers {
		if opts.Format == r.format || opts.Format == Auto && r.recognises(text) {
			d.Format = r.format
			draft := &draft{meter: meter{ctx: ctx, charges: true}, lines: linesOf(text)}
			r.read(draft)
			return d.readDraft(draft, text, opts.Abbreviations)
		}
	}
	words := d.tables(text, opts.Abbreviations)
	defer release(words)
	p := parser{meter: meter{ctx: ctx, charges: true}, lines: linesOf(text), words: words, out: d.spans}
	p.parse()
	d.Format = Plain
	if opts.Format == Speech || opts.Format == Auto && isSpeech(text, p.out) {
		d.Format = Speech
		p.cutSpeech(func(string) bool { return true })
	}
	d.spans = p.out
	if p.err != nil {
		return p.err
	}
	d.add(text, "")
	markReferences(d.Sentences, text)
	return ctx.Err()
}

// tables detects the language, if none was given, and borrows its tables.
func (d *Document) tables(text string, own sentence.Abbreviations) *sentence.Tables {
	if d.Language == nil {
		d.Language = lang.Detect(text)
	}
	words := borrow(d.Language)
	words.Own = own
	return words
}

// add appends a sentence for each of d.spans, which are spans of text.
func (d *Document) add(text, speaker string) {
	d.Sentences = slices.Grow(d.Sentences, len(d.spans))
	for i, span := range d.spans {
		opens := i == 0 || hasBlankLine(text[d.spans[i-1].End:span.Start])
		d.Sentences = append(d.Sentences, Sentence{span, text[span.Start:span.End], speaker, opens})
	}
}

// hasBlankLine reports whether the gap between two sentences ends a paragraph.
// One line end does not, since the text may be wrapped.
func hasBlankLine(gap string) bool {
	return len(gap) > 1 && (strings.Count(gap, "\n") > 1 || strings.Count(gap, "\r") > 1)
}

// readDraft cuts the blocks of a draft into sentences, and places them in source.
func (d *Document) readDraft(draft *draft, source string, own sentence.Abbreviations) error {
	clean := draft.out.String()
	words := d.tables(draft.sample(), own)
	defer release(words)
	p := parser{meter: draft.meter}
	for i := 0; i < len(draft.blocks) && p.err == nil; i++ {
		b, text := draft.blocks[i], draft.blockText(i)
		p = parser{meter: p.meter, lines: linesOf(text), words: words, out: d.spans[:0]}
		switch {
		case b.kind == dropped:
		case b.kind == unparsed:
			p.parse()
		case b.kind.isRunningText():
			p.wrap.wrapped = true
			p.split(0, len(char.TrimSpaceRight(text)), b.kind)
		default:
			p.emit(0, len(text), b.kind)
		}
		if d.Format == Transcript || d.Format == Subtitles {
			p.cutSpeech(isRunOn)
		}
		first := len(d.Sentences)
		d.spans = p.out
		d.add(text, b.speaker)
		for k := first; k < len(d.Sentences) && p.step(0); k++ {
			s := &d.Sentences[k]
			s.Start, s.End = draft.origin(source, b.start+s.Start, b.start+s.End)
			if s.Kind != Code && s.Kind != Table {
				s.Text = oneLine(s.Text)
			}
		}
	}
	if p.err != nil {
		return p.err
	}
	markReferences(d.Sentences, clean)
	if d.Format == PDF {
		markCaptions(d.Sentences)
		markDebris(d.Sentences)
	}
	return p.ctx.Err()
}
