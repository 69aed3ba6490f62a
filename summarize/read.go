package summarize

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/token"
	"github.com/lexspace/lexspace/vsm"
)

// ErrTooLarge is wrapped by the error for a text of more than 1 GiB, or work
// that would not fit in memory. The limit is GOMEMLIMIT, or 16 GiB if that is
// not set, and never more than the system grants.
var ErrTooLarge = memory.ErrTooLarge

const (
	// maxBytes keeps every count within an int32.
	maxBytes = 1 << 30
	// bytesPerSentence covers its [Sentence] and its placement.
	bytesPerSentence = 112
)

// checkInput refuses texts that are too long or not text in UTF-8. Unit is what an
// error calls one of several.
func checkInput(texts []string, unit string) error {
	var size int64
	for i, s := range texts {
		size += int64(len(s))
		if size > maxBytes {
			return fmt.Errorf("%w: the text has more than 1 GiB", ErrTooLarge)
		}
		if err := checkText(s); err != nil && len(texts) > 1 {
			return atIndex(err, unit, i)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func checkText(s string) error {
	if strings.HasPrefix(s, "%PDF-") && strings.Contains(s, " obj") {
		return errors.New("this is a PDF file, not its text: extract that first")
	}
	if at := token.InvalidAt(s); at >= 0 {
		return &vsm.EncodingError{Offset: at}
	}
	return nil
}

// atIndex names the text, sentence or sample that an error is about.
func atIndex(err error, unit string, index int) error {
	if invalid, ok := errors.AsType[*vsm.EncodingError](err); ok {
		invalid.Index = index
	}
	return fault.At(err, "%s %d", unit, index)
}

// reading says how texts are cut into sentences, and those into terms.
type reading struct {
	termSettings
	layout layout.Options // but for its language
}

// readTexts fills d from one or more texts.
func (w *workspace) readTexts(d *Document, texts []string) error {
	if err := w.splitTexts(d, texts); err != nil {
		return err
	}
	return w.analyze(d)
}

// splitTexts gives d its sentences but no terms. The texts take turns, so that
// to a scorer every opening sentence is near the start.
func (w *workspace) splitTexts(d *Document, texts []string) error {
	if err := checkInput(texts, "text"); err != nil {
		return err
	}
	opts := d.layout
	opts.Language = d.language
	if d.language == nil && len(texts) > 1 {
		longest := slices.MaxFunc(texts, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
		ctx, budget := memory.Open(w.ctx)
		w.fail(w.layout.Read(ctx, longest, opts))
		budget.Close()
		opts.Language, d.language = w.layout.Language, w.layout.Language
	}
	d.sentences, d.placements, d.titles, d.sections, d.words = d.sentences[:0], d.placements[:0], nil, 0, 0
	for source := range w.steps(len(texts)) {
		w.fail(w.layout.Read(w.ctx, texts[source], opts))
		n := len(w.layout.Sentences)
		if !w.charge(n, bytesPerSentence) {
			break
		}
		if len(texts) == 1 {
			d.language, d.sentences, d.placements = w.layout.Language, emptied(d.sentences, n), emptied(d.placements, n)
		}
		w.addText(d, texts[source], source)
	}
	if len(texts) > 1 && w.err() == nil {
		d.interleave()
	}
	return w.err()
}

// readSentences fills d from a caller's own sentences.
func (w *workspace) readSentences(d *Document, sentences []string) error {
	if err := checkInput(sentences, "sentence"); err != nil || !w.charge(len(sentences), bytesPerSentence) {
		return cmp.Or(err, w.err())
	}
	d.sentences, d.placements = emptied(d.sentences, len(sentences)), emptied(d.placements, len(sentences))
	next := placement{inLastSection: true}
	d.sections = 1
	for i := range w.steps(len(sentences)) {
		d.add(Sentence{Text: sentences[i], End: len(sentences[i])}, &next)
	}
	if d.language == nil {
		const sampleBytes = 16 << 10
		var sample strings.Builder
		for i := 0; i < len(sentences) && sample.Len() < sampleBytes; i++ {
			sample.WriteString(sentences[i] + " ")
		}
		d.language = lang.Detect(sample.String())
	}
	return w.analyze(d)
}

// add appends a sentence at the place next, and moves next past it.
func (d *Document) add(s Sentence, next *placement) {
	next.words = int32(CountWords(s.Text))
	d.sentences, d.placements = append(d.sentences, s), append(d.placements, *next)
	d.words += int(next.words)
	next.place++
	next.inSection++
	next.before += next.words
}

// addText appends the spans of s that a summary may use: running text, or
// failing that whatever there is. Its sections are what its headings divide it
// into or, if it has few, its paragraphs.
func (w *workspace) addText(d *Document, s string, source int) {
	const fewestHeadings = 3
	spans := w.layout.Sentences
	if trimmed := strings.TrimSpace(s); w.layout.Format == layout.Plain && len(spans) == 0 && trimmed != "" {
		start := strings.Index(s, trimmed)
		span := layout.Span{Start: start, End: start + len(trimmed), Kind: layout.Markup}
		spans = []layout.Sentence{{Span: span, Text: trimmed}}
	}
	headings, hasRunningText := 0, false
	for i, span := range spans {
		if isRunningText(span) {
			hasRunningText = true
			headings += scalar.OneIf[int](i > 0 && isHeading(spans[i-1]))
		}
	}
	if hasRunningText {
		opening := spans[:slices.IndexFunc(spans, isRunningText)]
		if i := slices.IndexFunc(opening, isHeading); i >= 0 {
			d.titles = append(d.titles, opening[i].Text)
		}
	}
	next := placement{headed: headings >= fewestHeadings}
	start, afterHeading, opensParagraph := d.Len(), false, false
	for i := range w.steps(len(spans)) {
		span := spans[i]
		opensParagraph = opensParagraph || span.OpensParagraph
		if hasRunningText && !isRunningText(span) {
			afterHeading = afterHeading || isHeading(span)
			continue
		}
		next.opensSection = next.place > 0 && (afterHeading || opensParagraph && !next.headed)
		if next.opensSection {
			next.section, next.inSection = next.section+1, 0
		}
		sentence := sentenceOf(span)
		sentence.Source = source
		d.add(sentence, &next)
		afterHeading, opensParagraph = false, false
	}
	for i := d.Len() - 1; i >= start && d.placements[i].section == next.section; i-- {
		d.placements[i].inLastSection = true
	}
	if d.Len() > start {
		d.sections += int(next.section) + 1
	}
}

func isHeading(span layout.Sentence) bool { return span.Kind == layout.Heading }

func isRunningText(span layout.Sentence) bool {
	return span.Kind == layout.Prose || span.Kind == layout.Item
}

// interleave orders the sentences by their places in their own texts.
func (d *Document) interleave() {
	starts := make([]int, d.Len()+1)
	for _, l := range d.placements {
		starts[l.place+1]++
	}
	csr.Accumulate(starts)
	sentences, placements := make([]Sentence, d.Len()), make([]placement, d.Len())
	for i, l := range d.placements {
		sentences[starts[l.place]], placements[starts[l.place]] = d.sentences[i], l
		starts[l.place]++
	}
	d.sentences, d.placements = sentences, placements
}
