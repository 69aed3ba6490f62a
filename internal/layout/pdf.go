package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/char"
)

// Text from a PDF is read in two passes. The first finds the lines that repeat
// from page to page. The second copies the others, and closes the gaps that the
// ends of pages, columns and lines have left in sentences and words.

var pageNumber = pattern(`(?i)^(?:[-–—] ?)?(?:(?:\[?page|seite|página|pagina|p\.|стр\.) )?\d{1,4}` +
	`(?: ?(?:of|/|von|de|sur|di) ?\d{1,4})?(?: ?[-–—\]])?$`)

func isPageNumber(s string) bool {
	return len(s) < len("- página 1000 de 1000 -") && char.IsDigit(char.LastRune(strings.TrimRight(s, " -–—]"))) &&
		pageNumber().MatchString(s)
}

// isPDF reports whether the start of the text has pages, or words broken at the
// ends of its lines.
func isPDF(text string) bool {
	t := linesOf(sampleOf(text))
	return (t.hasPages() || t.isHyphenated()) && (strings.Contains(t.text, "\f") || !isMarkdown(text))
}

// hasPages looks for a page number at a form feed or in mid-sentence. A bare
// number elsewhere may be a chapter's, and a bare form feed may part sections.
func (t lines) hasPages() bool {
	var before, last line // the two lines above
	numbered := false
	for l := range t.written() {
		if isPageNumber(last.text) {
			apart := before.next < last.from || last.next < l.from // from the lines around it
			if t.startsPage(before, last) || apart && isMidSentence(before, l) || numbered && !isDigits(last.text) {
				return true
			}
			numbered = true
		}
		if t.startsPage(last, l) && (numbered || endsInNumber(last.text) || endsInNumber(l.text) ||
			isMidSentence(last, l)) {
			return true
		}
		before, last = last, l
	}
	return false
}

// endsInNumber reports whether s ends as "Annual report 12" and "[Page 3]" do.
func endsInNumber(s string) bool { return char.IsDigit(char.LastRune(strings.TrimRight(s, "]"))) }

// startsPage reports whether a form feed lies between two lines.
func (t lines) startsPage(a, b line) bool {
	return strings.IndexByte(t.text[a.end():b.start], '\f') >= 0
}

// isMidSentence reports whether a sentence plainly goes on from line a to line b.
func isMidSentence(a, b line) bool {
	last := char.LastRune(a.text)
	unfinished := unicode.IsLower(last) || last == ',' || last == '-'
	return unfinished && strings.Contains(a.text, " ") && char.StartsLower(b.text)
}

// headKey returns what a running head has in common from page to page.
func headKey(s string) string {
	if !char.Fits(s, maxWidth) {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, s)
}

// runningHeads returns the keys of the lines that repeat at the edges of pages,
// or in the middle of sentences.
func (d *draft) runningHeads() map[string]bool {
	const edge = 2 // lines at the top of a page, and at its foot
	counts := map[string]int{}
	count := func(l line) {
		if key := headKey(l.text); key != "" && !char.StartsLower(l.text) && d.step(bytesPerEntry+len(key)) {
			counts[key]++
		}
	}
	var above [edge]line // the last lines, the nearest first
	fromTop := 0
	endPage := func() {
		for _, foot := range above[:min(edge, max(0, fromTop-edge))] {
			count(foot)
		}
		fromTop = 0
	}
	for l := range d.written() {
		if d.startsPage(above[0], l) || isPageNumber(l.text) {
			endPage()
		}
		if isPageNumber(l.text) {
			above[0] = l
			continue
		}
		intrudes := above[1].next < above[0].from && above[0].next < l.from && isMidSentence(above[1], l)
		if fromTop < edge {
			count(l)
		} else if fromTop > edge && intrudes {
			count(above[0])
		}
		fromTop++
		above = [edge]line{l, above[0]}
		if !d.step(0) {
			break
		}
	}
	if strings.Contains(d.text[above[0].end():], "\f") {
		endPage()
	}
	heads := map[string]bool{}
	for key, n := range counts {
		if n > 1 {
			heads[key] = true
		}
	}
	return heads
}

// readPDF copies the body of each page into one plain text.
func readPDF(d *draft) {
	heads, spellings := d.runningHeads(), d.spellings()
	d.open(unparsed, "")
	var last, previous line // the last line that was kept, and the last of any kind
	turned := false         // a page ended between last and this line
	for l := range d.written() {
		top := d.startsPage(previous, l)
		previous, turned = l, turned || top
		isHead := len(heads) > 0 && last.text != "" && !char.StartsLower(l.text) && heads[headKey(l.text)] ||
			top && endsInNumber(l.text) && char.Fits(l.text, maxTitle)
		if isHead || isPageNumber(l.text) || isContentsLine(l.text) {
			turned = true
			continue
		}
		if !d.step(0) {
			return
		}
		last, turned = d.joinLines(last, l, turned, spellings), false
	}
	d.copy(last.start, last.end())
}

// joinLines copies line a, and what should part it from line b. The end of a
// broken word moves up to a, so it returns what is left of b. So does a number
// in mid-sentence, which at the start of a line would look like a section's.
func (d *draft) joinLines(a, b line, turned bool, spellings map[string]int) line {
	left, right := brokenWord(a, b)
	moved, rest, _ := strings.Cut(b.text, " ")
	end, gap := a.end(), " "
	switch {
	case left != "" && !slices.Contains(conjunctions, right):
		hyphen, size := utf8.DecodeLastRuneInString(a.text)
		if hyphen == softHyphen || !keepsHyphen(left, right, spellings) {
			end -= size
		}
		gap = ""
	case a.next == b.from && !char.Fits(a.text, minWidth) && char.IsDigit(rune(moved[0])) &&
		!strings.ContainsAny(moved[len(moved)-1:], ".)") && isMidSentence(a, line{text: rest}):
	default:
		d.copy(a.start, end)
		d.space("\n")
		goesOn := isMidSentence(a, b) || turned && !char.EndsInStop(a.text) && !char.Fits(a.text, minWidth)
		if a.next < b.from && !goesOn {
			d.space("\n")
		}
		return b
	}
	d.copy(a.start, end)
	d.space(gap)
	if rest == "" {
		return b
	}
	d.copy(b.start, b.start+len(moved))
	d.space("\n")
	b.start = char.SkipSpace(d.text, b.start+len(moved))
	b.text = rest[char.SkipSpace(rest, 0):]
	return b
}

// isContentsLine reports whether s leads to a page number with a row of dots.
func isContentsLine(s string) bool {
	s = strings.TrimRight(s, " 0123456789")
	return strings.HasSuffix(s, " . . . .") || strings.HasSuffix(s, "......")
}

var caption = pattern(`^(?:Fig\.?|Figure|FIGURE|Table|TABLE|Abbildung|Tabelle|Tableau|Figura|Tabla) \d+[.:](?: |$)`)

// markCaptions marks the short paragraphs that start as "Fig. 1." does.
func markCaptions(all []Sentence) {
	const maxSentences = 6
	for i, s := range all {
		if s.Kind != Prose || !s.OpensParagraph || !caption().MatchString(s.Text) {
			continue
		}
		rest := all[i+1 : min(len(all), i+1+maxSentences)]
		end := slices.IndexFunc(rest, func(s Sentence) bool { return s.OpensParagraph })
		for k := i; k <= i+end; k++ {
			all[k].Kind = Byline
		}
	}
}

// markDebris marks the prose that has no stop, where nearly all of it has. In text
// from a PDF that is what remains of listings, formulas, tables and figures, and at
// the top it is the title and the authors.
func markDebris(all []Sentence) {
	const minSentences = 20
	isDebris := func(s Sentence) bool {
		return s.Kind == Prose && !char.EndsInStop(s.Text) && !strings.HasSuffix(s.Text, ":")
	}
	debris := 0
	for _, s := range all {
		if isDebris(s) {
			debris++
		}
	}
	if len(all) < minSentences || 2*debris > len(all) {
		return
	}
	atTop := true
	for i, s := range all {
		atTop = atTop && (!s.Kind.isRunningText() || !char.EndsInStop(s.Text))
		switch {
		case atTop && s.Kind.isRunningText() && i == 0:
			all[i].Kind = Heading
		case atTop && s.Kind.isRunningText() && i < minSentences, strings.HasPrefix(s.Text, "Keywords:"):
			all[i].Kind = Byline
		case isDebris(s):
			all[i].Kind = Markup
		}
	}
}
