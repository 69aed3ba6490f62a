package summarize

import (
	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/sentence"
)

// Format is the way in which a text is written down. Whatever it is, a
// [Sentence] has offsets in the caller's text.
type Format int

// The formats.
const (
	// AutoFormat recognises the format from the start of the text.
	AutoFormat Format = iota
	// Plain is plain text or Markdown.
	Plain
	// HTML is a page or a fragment. Scripts, menus, banners and footers are left
	// out, and so is all that lies outside a main element, or outside the article
	// element that has the title.
	HTML
	// Mail is a message, raw or as a mail program shows it, or a thread of them
	// whose senders are then the speakers. The subject is a [Heading], a signature
	// a [Byline], and what it replies to a [Quotation]. MIME is decoded, and
	// attachments are left out.
	Mail
	// Transcript is a meeting, an interview or a chat. A turn starts on a new line
	// as "Ann: ", "[ann] ", "<ann> " or "Q. " do, with or without a time, or below
	// a name and a time.
	Transcript
	// Subtitles are SRT, WebVTT, SubViewer, or lines that start as "[00:04] " does.
	// Sentences run across cues, without their numbers, times, tags and sounds.
	Subtitles
	// PDF is text extracted from a PDF, not the file itself. Page numbers and
	// running heads are left out, and hyphenated words are mended.
	PDF
	// Speech has no punctuation. It is cut into pieces of about 20 words, where
	// sentences most likely start. So are such turns and subtitles.
	Speech
)

// formatNames and kindNames are in the order of package layout's constants.
var formatNames = enum.Names[Format]{"auto", "plain", "html", "mail", "transcript", "subtitles", "pdf", "speech"}

// String returns the format's name in lower case, which for AutoFormat is "auto".
func (f Format) String() string { return formatNames.String(f) }

// MarshalText returns the format's name.
func (f Format) MarshalText() ([]byte, error) { return formatNames.Marshal(f) }

// UnmarshalText sets f to the format of that name, in any letter case.
func (f *Format) UnmarshalText(name []byte) error { return formatNames.Unmarshal(f, name) }

// layoutOptions checks the options for reading a text, apart from its language.
func layoutOptions(format Format, abbreviations []string) (layout.Options, error) {
	if err := formatNames.Check("Format", format); err != nil {
		return layout.Options{}, err
	}
	own, err := sentence.NewAbbreviations(abbreviations)
	return layout.Options{Format: layout.Format(format), Abbreviations: own}, fault.At(err, "Abbreviations")
}
