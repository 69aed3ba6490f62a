package layout

import (
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/sentence"
)

// isSpeech reports whether a text has hardly a stop, and lies mostly in sentences
// that are run-on.
func isSpeech(text string, spans []Span) bool {
	// A contract may have a sentence of 200 words, and even no comma in it.
	const maxWritten = 1200
	if len(spans)*sentence.MaxUtterance > len(text) {
		return false
	}
	runOn, stops := 0, 0
	for _, span := range spans {
		s := text[span.Start:span.End]
		if span.Kind == Prose && isRunOn(s) {
			runOn += len(s)
		}
		if char.EndsInStop(s) {
			stops++
		}
	}
	return 2*runOn > len(text) && stops*maxWritten < len(text)
}

// isRunOn reports whether s is longer than sentences are, and has hardly a comma.
// Thai, known by its commonest vowel, needs none, and an address
// is long but no speech.
func isRunOn(s string) bool {
	const minColumns, bytesPerComma = 3 * sentence.MaxUtterance / 2, 300
	if char.Fits(s, minColumns) || strings.Contains(s, "า") || strings.Contains(s, "://") {
		return false
	}
	commas := 0
	for _, comma := range [...]string{", ", "; ", "，", "、", "،"} {
		commas += strings.Count(s, comma)
	}
	return commas*bytesPerComma < len(s)
}

// cutSpeech cuts into utterances the running text that needs it.
func (p *parser) cutSpeech(needsCutting func(string) bool) {
	spans := slices.Clone(p.out)
	p.out = p.out[:0]
	for _, s := range spans {
		if !s.Kind.isRunningText() || !needsCutting(p.textOf(s)) {
			p.out = append(p.out, s)
			continue
		}
		for s.Start < s.End && p.err == nil {
			end := s.Start + p.words.Utterance(p.textOf(s))
			p.emit(s.Start, end, s.Kind)
			s.Start = end
		}
	}
}
