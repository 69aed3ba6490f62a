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
	// bytesPerSentence covers its span, its [Sentence] and its placement.
	bytesPerSentence = 160
)

// checkInput refuses texts that are too long or not UTF-8. Unit is what an
// error calls one of several.
func checkInput(texts []string, unit string) error {
	var size int64
	for i, s := range texts {
		size += int64(len(s))
		if size > maxBytes {
			return fmt.Errorf("%w: the text has more than 1 GiB", ErrTooLarge)
		}
		if at := token.InvalidAt(s); at >= 0 && len(texts) > 1 {
			return atIndex(&vsm.EncodingError{Offset: at}, unit, i)
		} else if at >= 0 {
			return &vsm.EncodingError{Offset: at}
		}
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
	if d.language == nil && len(texts) > 0 {
		d.language = lang.Detect(slices.MaxFunc(texts, func(a, b string) int { return cmp.Compare(len(a), len(b)) }))
	}
	d.sentences, d.placements, d.titles, d.sections, d.words = d.sentences[:0], d.placements[:0], nil, 0, 0
	for source := range w.steps(len(texts)) {
		s := texts[source]
		w.spans = layout.Append(w.ctx, w.spans[:0], s, d.language)
		if !w.charge(len(w.spans), bytesPerSentence) {
			break
		}
		if source == 0 {
			d.sentences, d.placements = emptied(d.sentences, len(w.spans)), emptied(d.placements, len(w.spans))
		}
		w.addText(d, s, source)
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
	if trimmed := strings.TrimSpace(s); len(w.spans) == 0 && trimmed != "" {
		start := strings.Index(s, trimmed)
		w.spans = append(w.spans, layout.Span{Start: start, End: start + len(trimmed), Kind: layout.Markup})
	}
	headings, hasRunningText := 0, false
	for i, span := range w.spans {
		if isRunningText(span) {
			hasRunningText = true
			headings += oneIf[int](i > 0 && isHeading(w.spans[i-1]))
		}
	}
	if hasRunningText {
		opening := w.spans[:slices.IndexFunc(w.spans, isRunningText)]
		if i := slices.IndexFunc(opening, isHeading); i >= 0 {
			d.titles = append(d.titles, s[opening[i].Start:opening[i].End])
		}
	}
	var next placement
	start, end, afterHeading := d.Len(), 0, false
	for i := range w.steps(len(w.spans)) {
		span := w.spans[i]
		if hasRunningText && !isRunningText(span) {
			afterHeading = afterHeading || isHeading(span)
			continue
		}
		opensParagraph := headings < fewestHeadings && hasBlankLine(s[end:span.Start])
		next.opensSection = next.place > 0 && (afterHeading || opensParagraph)
		if next.opensSection {
			next.section, next.inSection = next.section+1, 0
		}
		sentence := sentenceAt(s, span)
		sentence.Source = source
		d.add(sentence, &next)
		end, afterHeading = span.End, false
	}
	for i := d.Len() - 1; i >= start && d.placements[i].section == next.section; i-- {
		d.placements[i].inLastSection = true
	}
	if d.Len() > start {
		d.sections += int(next.section) + 1
	}
}

func isHeading(span layout.Span) bool { return span.Kind == layout.Heading }

func isRunningText(span layout.Span) bool {
	return span.Kind == layout.Prose || span.Kind == layout.Item
}

// hasBlankLine reports whether the gap between two sentences ends a paragraph.
// One line end does not, since the text may be wrapped.
func hasBlankLine(gap string) bool {
	return len(gap) > 1 && (strings.Count(gap, "\n") > 1 || strings.Count(gap, "\r") > 1)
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
