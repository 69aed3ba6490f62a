package summarize

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/token"
)

// A reference summary is written to be read alone, and a text's sentences are
// not. Counting n-grams cannot tell, so a sentence's gain is discounted for
// each of these faults.
const (
	dependentDiscount = 0.8 // it opens by pointing back: "He", "However", "As a result"
	fragmentDiscount  = 0.5 // it is no whole statement: a question, a greeting, a lead-in, a scrap
	quoteDiscount     = 0.9 // it is all or part of a quotation, with no speaker
	noticeDiscount    = 0.2 // its text has it three times or more, as it would an advertisement
)

// standalone returns how well each sentence reads out of context, up to 1.
func (w *workspace) standalone(d *Document) []float64 {
	weights := w.floats.take(d.Len())
	dependent, courteous := dependentOpeners()[d.Language()], courtesies()[d.Language()]
	if d.version1 && courteous == nil {
		dependent = nil // Version 1 had openers for just the languages that it had courtesies for.
	}
	scanner := d.phraseScanner()
	for i := range w.steps(d.Len()) {
		s, l := d.sentences[i].Text, &d.placements[i]
		weights[i] = 1
		if l.place > 0 && dependent.opens(scanner, s) {
			weights[i] *= dependentDiscount
		}
		if courteous.opens(scanner, s) || isFragment(s, l.to-l.from) {
			weights[i] *= fragmentDiscount
		}
		if marks := quotationMarks(s); marks%2 == 1 || marks == 2 && isQuotation(s) {
			weights[i] *= quoteDiscount
		}
	}
	echoes := w.ints.take(d.Len())
	for i := range w.steps(d.Len()) {
		echoes[d.placements[i].original] += scalar.OneIf[int32](d.echo(i))
	}
	for i := range w.steps(d.Len()) {
		if echoes[d.placements[i].original] > 1 {
			weights[i] *= noticeDiscount
		}
	}
	return weights
}

// favorReadable corrects the weights for what the training texts cannot teach,
// since they have no headings or small print and are scored at a number of words.
func (w *workspace) favorReadable(d *Document, weights []float64, countsSentences bool) {
	// A manual, a paper or an encyclopedia opens by saying what it is about, perhaps
	// after some scraps such as its authors' names.
	const leadSentences, leadPlaces, leadBonus = 3, 12, 1.5
	leads := map[int]int{} // by source
	// Where only sentences are counted, a long one is cheap, but it is no summary.
	const longSentence, longerThanMean = 40, 2 // tokens, and times
	long := max(longSentence, longerThanMean*float64(len(d.tokens))/float64(d.Len()))
	scanner := d.phraseScanner()
	boilerplate, demonstrative := boilerplates()[d.Language()], demonstratives()[d.Language()]
	for i := range w.steps(d.Len()) {
		l := &d.placements[i]
		s, source := d.sentences[i].Text, d.sentences[i].Source
		switch {
		case layout.IsCopyright(s) || boilerplate.opens(scanner, s):
			weights[i] *= noticeDiscount
		case l.headed && l.place < leadPlaces && weights[i] > fragmentDiscount && leads[source] < leadSentences:
			leads[source]++
			weights[i] *= leadBonus
		case l.headed && demonstrative.opens(scanner, s): // "This option" is the one in its heading.
			weights[i] *= dependentDiscount
		}
		if tokens := float64(l.to - l.from); countsSentences && tokens > long {
			weights[i] *= math.Sqrt(long / tokens)
		}
	}
}

// pointsBack reports whether sentence i needs the one before it.
func (d *Document) pointsBack(i int) bool {
	s, scanner := d.sentences[i].Text, d.phraseScanner()
	opens := func(p map[string]phrases) bool { return p[d.Language()].opens(scanner, s) }
	return d.placements[i].place > 0 && (opens(dependentOpeners()) || opens(demonstratives()))
}

func (d *Document) phraseScanner() *token.Scanner {
	scanner := &token.Scanner{Rules: d.language.Rules()}
	scanner.SkipAddresses = true
	return scanner
}

func isFragment(s string, tokens int32) bool {
	const fewestTokens = 5
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(first) || !isStatement(s) || tokens < fewestTokens
}

func isQuotation(s string) bool {
	const marks = `"“”„«»`
	first, _ := utf8.DecodeRuneInString(s)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(s, "."))
	return strings.ContainsRune(marks, first) && strings.ContainsRune(marks, last)
}

const fullStops = ".。．।۔"

func endsInFullStop(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(s)
	return strings.ContainsRune(fullStops, last)
}

func isStatement(s string) bool {
	s = strings.TrimRightFunc(s, func(r rune) bool {
		return r != '.' && (unicode.IsSpace(r) || strings.ContainsRune(`"'”“’»«)]*_」』`, r))
	})
	return endsInFullStop(s) || strings.HasSuffix(s, "!") || strings.HasSuffix(s, "！")
}

// quotationMarks counts the double ones; single ones are apostrophes too.
func quotationMarks(s string) int {
	n := strings.Count(s, `"`)
	if strings.IndexByte(s, "“"[0]) >= 0 {
		n += strings.Count(s, "“") + strings.Count(s, "”") + strings.Count(s, "„")
	}
	if strings.IndexByte(s, "«"[0]) >= 0 {
		n += strings.Count(s, "«") + strings.Count(s, "»")
	}
	return n
}
