package layout

import (
	"strings"
	"unicode"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/token"
)

// wrapping describes some consecutive lines. They are wrapped if they were
// broken to fit a width, and not where the writer ended a thought.
type wrapping struct {
	end     int // the offset after the last of them
	width   int
	wrapped bool
	cased   bool // they have a capital, so a small letter starts no sentence
}

// Nobody wraps wider than maxWidth. Below minWidth, it takes several lines to
// tell wrapping from a heading.
const minWidth, maxWidth = 40, 200

// survey works out the wrapping of the lines from first to the next blank one,
// or of the first few of those. Cased is set if their paragraph is known to be.
func (p *parser) survey(first line, cased bool) {
	var b lineBreaks
	w := wrapping{cased: cased}
	for l := first; ; b.count++ {
		width, stopped := char.Columns(l.text, maxWidth+1), char.EndsInStop(l.text)
		w.width, w.end = max(w.width, width), l.end()
		w.cased = w.cased || strings.ContainsFunc(l.text, char.IsCapital)
		b.punctuated = b.punctuated || stopped || strings.Contains(l.text, ". ")
		l = p.lineAt(l.next)
		if l.blank() || b.count == len(b.reach) {
			break
		}
		b.reach[b.count] = width + wordWidth(l.text)
		if !stopped {
			b.open++
			if char.StartsLower(l.text) {
				b.midway, b.midwayWidth = b.midway+1, max(b.midwayWidth, width)
			}
		}
	}
	switch {
	case w.cased && b.midway > 0 && 4*b.midway >= b.count: // A quarter of the breaks are in mid-sentence.
		w.wrapped, w.width = true, b.midwayWidth
	case b.fitWidth(w, !w.cased || char.IsAllCapitals(first.text)):
		w.wrapped = true
	case p.width >= minWidth && wrapping{width: p.width}.holds(w.width):
		// Too few lines to tell, in a text that is wrapped elsewhere.
		w.wrapped, w.width = true, p.width
	}
	p.wrap = w
	if w.wrapped {
		p.width = w.width
	}
}

// wrapsAsBefore reports whether the last survey explains the break between
// lines a and b, so that no other is needed.
func (p *parser) wrapsAsBefore(a, b line) bool {
	w := p.wrap
	return w.wrapped && w.cased && w.width >= minWidth && w.holds(char.Columns(a.text, 2*maxWidth)) &&
		(char.StartsLower(b.text) || p.filled(a, b))
}

// lineBreaks is the evidence that a survey gathers.
type lineBreaks struct {
	count       int
	reach       [12]int // how wide each line would be with the next word
	open        int     // breaks with no stop before them
	midway      int     // open breaks with a small letter after them
	midwayWidth int     // of the widest line before one of those
	punctuated  bool
}

// fitWidth reports whether the lengths of the lines alone show wrapping.
func (b *lineBreaks) fitWidth(w wrapping, oneCase bool) bool {
	full := 0
	for _, width := range b.reach[:b.count] {
		if w.fills(width) {
			full++
		}
	}
	switch {
	case b.open == 0 || w.width > maxWidth:
		return false
	case b.punctuated: // Two thirds of the lines are full.
		return 3*full >= 2*b.count && (w.width >= minWidth || b.open >= 2 && 2*w.width >= minWidth)
	}
	return oneCase && full == b.count && b.count >= 2 && w.width >= minWidth
}

// fills reports whether a line of that width is too long, allowing for the
// ragged edge of proportional type.
func (w wrapping) fills(width int) bool { return 8*width > 7*w.width }

// holds reports whether a line is at most a quarter wider than these.
func (w wrapping) holds(width int) bool { return 4*width <= 5*w.width }

// wordWidth returns the room that the first word of s needs on the line above.
func wordWidth(s string) int {
	if char.IsWide(token.FirstRune(s)) {
		return 2
	}
	word, _, _ := strings.Cut(s, " ")
	return 1 + char.Columns(word, maxWidth)
}

// filled reports whether the first word of b would not have fitted on a.
func (p *parser) filled(a, b line) bool {
	return p.wrap.fills(char.Columns(a.text, maxWidth+1) + wordWidth(b.text))
}

// runsOn reports whether line b may go on with the sentence that line a leaves
// without a stop. Fresh is set if a starts a sentence, and so could be a
// heading.
func (p *parser) runsOn(a, b line, fresh bool) bool {
	if min(a.indent, b.indent) > 2*tabWidth && a.indent != b.indent {
		return false // Centred lines stand alone.
	}
	if p.wrap.cased && char.StartsLower(b.text) {
		return true
	}
	filled := p.filled(a, b)
	opens := p.words.Opens(b.text[char.FindWord(b.text, 0):]) && !strings.HasPrefix(b.text, "I ")
	switch char.LastRune(a.text) {
	case ',', ';', '(', '-', '–', '—', '&', '，', '、', '،':
		return filled || !opens
	case ':':
		return filled && p.wrap.wrapped
	}
	last := a.text[strings.LastIndexByte(a.text, ' ')+1:]
	word, rest := p.words.Fold(last)
	if filled && rest == "" && unicode.IsLower(token.FirstRune(last)) && p.words.IsFunctionWord(word) {
		return p.wrap.wrapped || !opens && p.wrap.cased
	}
	if opens {
		return p.wrap.wrapped && filled && !fresh
	}
	return p.wrap.wrapped && (filled || !fresh && p.wrap.cased)
}
