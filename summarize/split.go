package summarize

import (
	"cmp"
	"context"

	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/memory"
)

// Sentence is a span of a text.
type Sentence struct {
	// Text is text[Start:End] in the formats [Plain] and [Speech]. In the others it
	// is the words of that span, without tags, times or page breaks. From [Split]
	// it shares the memory of the whole text: use [strings.Clone] to let that go.
	Text string `json:"text"`
	// Start and End are byte offsets.
	Start int `json:"start"`
	End   int `json:"end"`
	// Source says which of the texts given to [Together] it is from, and is
	// otherwise 0.
	Source int `json:"source"`
	// Kind tells running text from headings, code and the like.
	Kind Kind `json:"kind"`
	// Speaker is who said it, in a transcript, subtitles or a thread of mail.
	Speaker string `json:"speaker,omitempty"`
}

// String returns the sentence for reading: on one line, after its speaker, and
// without Markdown's emphasis, images or the targets of its links.
func (s Sentence) String() string {
	line := layout.Readable(s.Text, layout.Kind(s.Kind))
	if s.Speaker != "" {
		return s.Speaker + ": " + line
	}
	return line
}

// cut returns the first n bytes of the sentence. End moves with them where Text
// is as it was written.
func (s Sentence) cut(n int) Sentence {
	if s.End-s.Start == len(s.Text) {
		s.End = s.Start + n
	}
	s.Text = s.Text[:n]
	return s
}

// Kind is the part that a [Sentence] plays in its text.
type Kind int

// Only Prose and Item go into a summary of a text that has any. A span of another
// kind may be a whole line or block.
const (
	// Prose is a sentence of a paragraph.
	Prose Kind = iota
	// Item is a sentence of a list, without the bullet or number.
	Item
	// Heading is a title, plain or in Markdown, without its marks.
	Heading
	// Byline names an author, a source or a date, or is a caption, a greeting, a
	// signature, or credits such as a README's licence.
	Byline
	// Code is a fenced or indented block of code.
	Code
	// Table is all the rows of a table, or a cell of one in HTML.
	Table
	// Markup is front matter, a rule, an image, or another line with nothing to read.
	Markup
	// Quotation is an earlier message, quoted in a mail.
	Quotation
	// Reference is part of a bibliography, a request to cite, or little but a link.
	Reference
)

var kindNames = enum.Names[Kind]{
	"prose", "item", "heading", "byline", "code", "table", "markup", "quotation", "reference",
}

// String returns the kind's name in lower case.
func (k Kind) String() string { return kindNames.String(k) }

// MarshalText returns the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return kindNames.Marshal(k) }

// UnmarshalText sets k to the kind of that name, in any letter case.
func (k *Kind) UnmarshalText(name []byte) error { return kindNames.Unmarshal(k, name) }

// SplitOptions say how a text is read. The zero value recognises its language and
// its format.
type SplitOptions struct {
	// Language is as for [Options.Language].
	Language string
	// Format is recognised unless it is named.
	Format Format
	// Abbreviations, such as "approx." or "Fed", end no sentence. They match in any
	// letter case, and add to those of the language.
	Abbreviations []string
}

// Split cuts a text into sentences, headings and other blocks, in any language
// and any [Format]. It knows abbreviations, initials, numbers, citations,
// quotations, wrapped lines and lists, the stops of other scripts, and the spaces
// of Thai. In plain text and Markdown, only white space and the marks of lists,
// headings and block quotations lie between the spans.
//
// An empty language is detected, as for [Options.Language]. Invalid UTF-8 is an
// error, and so is a PDF file. Time is linear in the text.
func Split(ctx context.Context, text, language string) ([]Sentence, error) {
	return SplitWith(ctx, text, SplitOptions{Language: language})
}

// SplitWith is [Split] with a named format, or abbreviations of the caller's own.
func SplitWith(ctx context.Context, text string, opts SplitOptions) (sentences []Sentence, err error) {
	defer fault.Prefix(packageName, &err)
	reading, err := layoutOptions(opts.Format, opts.Abbreviations)
	if err != nil {
		return nil, err
	}
	reading.Language, err = lang.Parse(opts.Language)
	if err != nil {
		return nil, fault.At(err, "Language")
	}
	if err := checkInput([]string{text}, "text"); err != nil {
		return nil, err
	}
	w := newWorkspace(ctx)
	defer w.release()
	if err := w.layout.Read(w.ctx, text, reading); err != nil {
		return nil, err
	}
	sentences, err = memory.Make[Sentence](w.ctx, len(w.layout.Sentences), "the sentences")
	for i := range w.steps(len(sentences)) {
		sentences[i] = sentenceOf(w.layout.Sentences[i])
	}
	if err := cmp.Or(err, w.err()); err != nil {
		return nil, err
	}
	return sentences, nil
}

func sentenceOf(s layout.Sentence) Sentence {
	return Sentence{Text: s.Text, Start: s.Start, End: s.End, Kind: Kind(s.Kind), Speaker: s.Speaker}
}
