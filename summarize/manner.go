package summarize

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/text"
)

// A reference summary is written to be read alone, and a text's sentences are
// not. Counting n-grams cannot tell, so a sentence's gain is discounted for
// each of these faults.
const (
	dependentDiscount = 0.8 // it opens by pointing back: "He", "However", "As a result"
	fragmentDiscount  = 0.5 // it is no whole statement: a question, a lead-in, a scrap
	quoteDiscount     = 0.9 // it is all or part of a quotation, with no speaker
	noticeDiscount    = 0.2 // its text has it three times or more, as it would an advertisement
)

// standalone returns how well each sentence reads out of context, up to 1.
func (w *workspace) standalone(d *Document) []float64 {
	const fewestTokens = 5
	weights, openers := w.floats.take(d.Len()), dependentOpeners()[d.Language()]
	scanner := &w.dictionary(d.language).scanner
	defer scanner.Reset("")
	for i := range w.steps(d.Len()) {
		s, l := d.sentences[i].Text, &d.layouts[i]
		weights[i] = 1
		if scanner.Reset(s); l.place > 0 && openers.opens(scanner) {
			weights[i] *= dependentDiscount
		}
		first, _ := utf8.DecodeRuneInString(s)
		if unicode.IsLower(first) || !isStatement(s) || l.to-l.from < fewestTokens {
			weights[i] *= fragmentDiscount
		}
		if marks := quotationMarks(s); marks%2 == 1 || marks == 2 && isQuotation(s) {
			weights[i] *= quoteDiscount
		}
	}
	echoes := w.ints.take(d.Len())
	for i := range w.steps(d.Len()) {
		echoes[d.layouts[i].original] += oneIf[int32](d.echo(i))
	}
	for i := range w.steps(d.Len()) {
		if echoes[d.layouts[i].original] > 1 {
			weights[i] *= noticeDiscount
		}
	}
	return weights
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

// phrases is a tree of words, in which a phrase ends at a nil branch.
type phrases map[string]phrases

// opens reports whether the scanner's next words are one of the phrases.
func (p phrases) opens(s *text.Scanner) bool {
	for p != nil && s.Next() {
		rest, ok := p[string(s.Bytes())]
		if !ok || rest == nil {
			return ok
		}
		p = rest
	}
	return false
}

func (p phrases) add(words []string) {
	if len(words) == 1 {
		p[words[0]] = nil
		return
	}
	if p[words[0]] == nil {
		p[words[0]] = phrases{}
	}
	p[words[0]].add(words[1:])
}

// dependentOpeners holds, by language, the pronouns and connectives that make
// a sentence lean on the one before. Hyphens join the words of a phrase.
var dependentOpeners = sync.OnceValue(func() map[string]phrases {
	trees := map[string]phrases{}
	for code, list := range map[string]string{
		"en": `he she they it his her their its that these those such he's she's they're that's this-is this-was this-means
			but and or so yet also however then thus hence therefore moreover furthermore instead otherwise nevertheless besides
			secondly thirdly another the-other the-latter the-former the-same as-a-result as-for for-example for-instance
			in-addition in-particular in-contrast in-other-words on-the-other-hand`,
		"fr": `il elle ils elles celui celle ceux celles cela ça son sa ses leur leurs c'est-ce c'est-le-cas c'est-pourquoi ce-dernier cette-dernière
			mais et ou donc car or puis ensuite cependant toutefois pourtant néanmoins ainsi aussi en-effet en-revanche par-ailleurs par-exemple de-plus`,
		"de": `er sie ihr ihre sein seine dies diese dieser dieses diesen diesem dabei dazu damit daher deshalb dadurch danach dort
			aber und oder doch jedoch auch dann so allerdings außerdem zudem dennoch trotzdem zum-beispiel`,
		"es": `él ella ellos ellas esto eso ello ese esa esos esas su sus pero y o además entonces luego también así sin-embargo por-eso por-ejemplo`,
		"it": `egli lui lei essi esse loro ciò quello quella ma e o però tuttavia inoltre quindi dunque poi anche invece per-esempio ad-esempio`,
		"pt": `ele ela eles elas isso isto esse essa esses essas seu sua mas e ou porém contudo todavia então também assim portanto
			no-entanto por-isso por-exemplo além-disso`,
		"nl": `hij zij ze hun haar dat die dit deze daarom daardoor daarna daarbij maar en of dus ook toch echter bovendien bijvoorbeeld`,
		"da": `han hun hans hendes deres dette disse derfor derefter men og eller så dog også desuden for-eksempel`,
	} {
		trees[code] = phrases{}
		for phrase := range strings.FieldsSeq(list) {
			trees[code].add(strings.Split(phrase, "-"))
		}
	}
	return trees
})
