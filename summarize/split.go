package summarize

import (
	"context"

	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/layout"
)

// Sentence is a span of a text.
type Sentence struct {
	// Text is text[Start:End], exactly as it was written. It shares the memory of
	// the whole text: use [strings.Clone] to keep it and let that go.
	Text string `json:"text"`
	// Start and End are byte offsets.
	Start int `json:"start"`
	End   int `json:"end"`
	// Source says which of the texts given to [Together] it is from, and is
	// otherwise 0.
	Source int  `json:"source"`
	Kind   Kind `json:"kind"`
}

// Kind is the part that a [Sentence] plays in its text.
type Kind int

// Only Prose and Item are cut at their stops, and only they go into a summary
// of a text that has any. A span of another kind is a whole line or block.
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
	// Markup is front matter, a rule, an image, or another line with nothing to read.
	Markup
)

var kindNames = enum.Names[Kind]{"prose", "item", "heading", "byline", "code", "table", "markup"}

// String returns the kind's name in lower case.
func (k Kind) String() string { return kindNames.String(k) }

// MarshalText returns the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return kindNames.Marshal(k) }

// UnmarshalText sets k to the kind of that name, in any letter case.
func (k *Kind) UnmarshalText(name []byte) error { return kindNames.Unmarshal(k, name) }

// Split cuts a text into sentences, headings and other blocks. It knows
// abbreviations, initials, numbers, addresses, quotations, wrapped lines, lists
// and Markdown, and the stops of Chinese, Japanese and the scripts of India.
// Between the spans lie only white space and the marks of lists, headings and
// block quotations.
//
// An empty language is detected, as for [Options.Language]. Invalid UTF-8 is an
// error. Time is linear in the text.
func Split(ctx context.Context, text, language string) (sentences []Sentence, err error) {
	defer fault.Prefix(packageName, &err)
	l, err := lang.Parse(language)
	if err != nil {
		return nil, err
	}
	if err := checkInput([]string{text}, "text"); err != nil {
		return nil, err
	}
	if l == nil {
		l = lang.Detect(text)
	}
	w := newWorkspace(ctx)
	defer w.release()
	w.spans = layout.Append(ctx, w.spans[:0], text, l)
	if !w.charge(len(w.spans), bytesPerSentence) {
		return nil, w.err()
	}
	sentences = make([]Sentence, len(w.spans))
	for i := range w.steps(len(sentences)) {
		sentences[i] = sentenceAt(text, w.spans[i])
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return sentences, nil
}

// sentenceAt relies on the kinds being in the order of package layout's.
func sentenceAt(s string, span layout.Span) Sentence {
	return Sentence{Text: s[span.Start:span.End], Start: span.Start, End: span.End, Kind: Kind(span.Kind)}
}
