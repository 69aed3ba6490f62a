package summarize

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A reference summary is written to be read alone, and a text's sentences are
// not. Counting n-grams cannot tell, so a sentence's gain is discounted for
// each of these faults.
const (
	dependentDiscount = 0.8  // it opens with a word that points back: "He", "However"
	fragmentDiscount  = 0.7  // it is no whole statement: a question, a lead-in, a scrap
	quoteDiscount     = 0.85 // it opens or closes a quotation but not both
)

// standalone returns how well each sentence reads out of context, up to 1.
func (w *workspace) standalone(d *Document) []float64 {
	const fewestTokens = 5
	weights, dependent := w.floats.take(d.Len()), dependentOpeners()[d.Language()]
	scanner := &w.dictionary(d.language).scanner
	defer scanner.Reset("")
	for i := range w.steps(d.Len()) {
		s, l := d.sentences[i].Text, &d.layouts[i]
		weights[i] = 1
		if scanner.Reset(s); l.place > 0 && scanner.Next() && dependent[string(scanner.Bytes())] {
			weights[i] *= dependentDiscount
		}
		if first, _ := utf8.DecodeRuneInString(s); unicode.IsLower(first) || !isStatement(s) || l.to-l.from < fewestTokens {
			weights[i] *= fragmentDiscount
		}
		if quotationMarks(s)%2 == 1 {
			weights[i] *= quoteDiscount
		}
	}
	return weights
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

// dependentOpeners holds, by language, the pronouns and connectives that make
// a sentence lean on the one before.
var dependentOpeners = sync.OnceValue(func() map[string]map[string]bool {
	sets := map[string]map[string]bool{}
	for code, list := range map[string]string{
		"en": `he she they it his her their its that these those such he's she's they're that's
			but and or so yet also however then thus hence therefore moreover furthermore instead otherwise nevertheless besides`,
		"fr": `il elle ils elles celui celle ceux celles cela ça son sa ses leur leurs
			mais et ou donc car or puis ensuite cependant toutefois pourtant néanmoins ainsi aussi`,
		"de": `er sie ihr ihre sein seine dies diese dieser dieses diesen diesem dabei dazu damit daher deshalb dadurch danach dort
			aber und oder doch jedoch auch dann so allerdings außerdem zudem dennoch trotzdem`,
		"es": `él ella ellos ellas esto eso ello ese esa esos esas su sus pero y o además entonces luego también así`,
		"it": `egli lui lei essi esse loro ciò quello quella ma e o però tuttavia inoltre quindi dunque poi anche invece`,
		"pt": `ele ela eles elas isso isto esse essa esses essas seu sua mas e ou porém contudo todavia então também assim portanto`,
		"nl": `hij zij ze hun haar dat die dit deze daarom daardoor daarna daarbij maar en of dus ook toch echter bovendien`,
		"da": `han hun hans hendes deres dette disse derfor derefter men og eller så dog også desuden`,
	} {
		sets[code] = map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			sets[code][word] = true
		}
	}
	return sets
})
