package translate

import (
	"context"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/token"
	"github.com/lexspace/lexspace/vsm"
)

// Sentence is a sentence, a heading or another block of a text.
type Sentence struct {
	// Text is the sentence as a reader sees it. In plain text that is the bytes from
	// Start up to End. In HTML or subtitles it lacks their tags and times.
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// TextBead is a [Bead] with its sentences in place of their indexes.
type TextBead struct {
	Source     []Sentence `json:"source"`
	Target     []Sentence `json:"target"`
	Confidence float64    `json:"confidence"`
}

// AlignText is [AlignSentences] for a text and its translation that are not yet cut
// into sentences. It cuts them as summarize.Split does, and so recognises their
// format, and their language unless the options name it.
func AlignText(ctx context.Context, source, target string, opts SentenceOptions) (beads []TextBead, err error) {
	defer fault.Prefix("translate", &err)
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	sources, err := split(ctx, source, opts.SourceLanguage)
	if err != nil {
		return nil, fault.At(err, "source")
	}
	targets, err := split(ctx, target, opts.TargetLanguage)
	if err != nil {
		return nil, fault.At(err, "target")
	}
	found, err := alignBitexts(ctx, []Bitext{{textsOf(sources), textsOf(targets)}}, opts)
	if err != nil {
		return nil, err
	}
	beads = make([]TextBead, len(found[0]))
	for k, b := range found[0] {
		x, y := len(b.Source), len(b.Target)
		beads[k] = TextBead{sources[:x:x], targets[:y:y], b.Confidence}
		sources, targets = sources[x:], targets[y:]
	}
	return beads, nil
}

func split(ctx context.Context, text, language string) ([]Sentence, error) {
	if at := token.InvalidAt(text); at >= 0 {
		return nil, &vsm.EncodingError{Offset: at}
	}
	l, err := lang.Parse(language)
	if err != nil {
		return nil, err
	}
	var document layout.Document
	if err := document.Read(ctx, text, layout.Options{Language: l}); err != nil {
		return nil, err
	}
	sentences, err := memory.Make[Sentence](ctx, len(document.Sentences), "the sentences")
	for i := range sentences {
		s := &document.Sentences[i]
		sentences[i] = Sentence{s.Text, s.Start, s.End}
	}
	return sentences, err
}

func textsOf(sentences []Sentence) []string {
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = s.Text
	}
	return texts
}
