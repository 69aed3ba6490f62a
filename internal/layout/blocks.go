package layout

import (
	"strings"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/token"
)

// blocks reads the text a block of lines at a time.
func (p *parser) blocks() {
	for l := p.frontMatter(); l.start < len(p.text) && p.step(0); {
		if l.blank() {
			l = p.lineAt(l.next)
		} else {
			l = p.block(l)
		}
	}
}

// frontMatter reads the YAML or TOML at the top of a Markdown file, if there is
// any, and returns the line after it.
func (p *parser) frontMatter() line {
	first := p.lineAt(0)
	if first.text != "---" && first.text != "+++" || !isSetting(p.lineAt(first.next).text) {
		return first
	}
	for l := p.lineAt(first.next); l.start < len(p.text); l = p.lineAt(l.next) {
		if l.text == first.text || l.text == "..." {
			p.emit(first.start, l.end(), Markup)
			return p.lineAt(l.next)
		}
	}
	return first
}

// block reads the block that starts with line l, and returns the line after it.
func (p *parser) block(l line) line {
	next := p.lineAt(l.next)
	switch {
	case fenceOf(l.text) != "":
		return p.fenced(l)
	case strings.HasPrefix(l.text, "<!--"):
		return p.through(l, Markup, func(last line) bool { return strings.Contains(last.text, "-->") })
	case l.text == "$$": // a formula
		return p.through(l, Code, func(m line) bool { return m.start > l.start && (m.text == "$$" || m.blank()) })
	case p.startsIndentedCode(l):
		return p.while(l, Code, func(m line) bool { return m.indent >= p.margin+tabWidth })
	case headingMarks(l.text) > 0:
		title := l.text
		if closed := strings.TrimRight(title, title[:1]); strings.HasSuffix(closed, " ") {
			title = closed
		}
		p.heading(l.start+headingMarks(l.text), l.start+len(title))
		return next
	case isRow(l.text), strings.Contains(next.text, "|") && isRule(next.text):
		return p.while(l, Table, func(m line) bool { return isRow(m.text) || strings.Contains(m.text, "|") })
	case isMarkup(l.text):
		p.emit(l.start, l.end(), Markup)
		return next
	case isCode(l.text):
		return p.bareCode(l)
	case isUnderline(next.text) && p.itemMarks(l.text) == 0 && !strings.HasSuffix(l.text, ".") &&
		char.Fits(l.text, maxTitle):
		p.heading(l.start, l.end())
		return p.lineAt(next.next)
	}
	return p.paragraph(l, next)
}

func (p *parser) heading(start, end int) {
	p.inList = false
	p.emit(start, end, Heading)
}

// while makes one span of line l and the lines after it that belong.
func (p *parser) while(l line, kind Kind, belongs func(line) bool) line {
	for last := l; ; {
		next := p.lineAt(last.next)
		if next.start == len(p.text) || !belongs(next) {
			p.emit(l.start, last.end(), kind)
			return next
		}
		last = next
	}
}

// through makes one span of the lines from l to the one that closes it, or to
// the end of the text.
func (p *parser) through(l line, kind Kind, closes func(line) bool) line {
	closed := closes(l)
	return p.while(l, kind, func(m line) bool {
		belongs := !closed
		closed = closed || closes(m)
		return belongs
	})
}

func (p *parser) fenced(l line) line {
	fence := fenceOf(l.text)
	return p.through(l, Code, func(m line) bool {
		return m.start > l.start && strings.HasPrefix(m.text, fence) && strings.Trim(m.text, fence[:1]) == ""
	})
}

// bareCode reads code that nothing marks, up to a blank line or to prose after
// a closing brace.
func (p *parser) bareCode(l line) line {
	closed := false
	return p.while(l, Code, func(m line) bool {
		isProse := closed && char.IsCapital(token.FirstRune(m.text)) && !strings.ContainsAny(m.text, "{;=")
		closed = m.text == "}"
		return !m.blank() && !isProse
	})
}

// startsIndentedCode reports whether the lines from l on are indented beyond
// the text above and do not read as prose, which is often indented too.
func (p *parser) startsIndentedCode(l line) bool {
	if l.indent < p.margin+tabWidth || len(p.out) == p.first || p.itemMarks(l.text) > 0 {
		return false
	}
	if p.lineAt(l.next).blank() && char.IsCapital(token.FirstRune(l.text)) && !hasCodeSigns(l.text) {
		return false // a centred heading
	}
	const lookahead = 6 // lines in which prose would have a stop
	for range lookahead {
		switch {
		case l.blank():
			return !p.inList
		case l.indent < p.margin+tabWidth:
			return false // Only the first line was indented.
		case hasCodeSigns(l.text):
			return true
		case hasProseStops(l.text):
			return false
		}
		l = p.lineAt(l.next)
	}
	return !p.inList
}

// paragraph reads running text or an item of a list from line first, which
// next follows, and returns the line after it.
func (p *parser) paragraph(first, next line) line {
	kind, marks := Prose, p.itemMarks(first.text)
	if marks > 0 {
		kind, p.inList = Item, true
	} else if first.indent <= p.margin {
		p.inList = false
	}
	last, fresh := first, true
	for !next.blank() && p.step(0) {
		if p.wrap.end <= last.end() && !p.wrapsAsBefore(last, next) {
			p.survey(last, last.start > first.start && p.wrap.cased)
		}
		stopped := char.EndsInStop(last.text)
		if p.interrupts(last, next, kind, stopped) {
			break
		}
		if kind == Item && next.indent <= first.indent && !char.StartsLower(next.text) && (stopped || !p.wrap.wrapped) {
			break
		}
		if IsCopyright(first.text) && !strings.HasSuffix(last.text, ",") && char.IsCapital(token.FirstRune(next.text)) {
			break
		}
		hanging := kind == Item && next.indent > first.indent
		if !stopped && !hanging && !p.runsOn(last, next, fresh) {
			break
		}
		after := p.lineAt(next.next)
		if stopped && isUnderline(after.text) && !char.EndsInStop(next.text) {
			break
		}
		last, next, fresh = next, after, stopped
	}
	if !p.inList {
		p.margin = min(first.indent, last.indent)
	}
	p.split(first.start+marks, last.end(), kind)
	return next
}

// interrupts reports whether line b starts a new block though no blank line
// parts it from a.
func (p *parser) interrupts(a, b line, kind Kind, stopped bool) bool {
	if p.itemMarks(b.text) > 0 {
		// Wrapping can bring a dash or a number to the start of a line.
		return kind == Item || stopped || strings.HasSuffix(a.text, ":") || !p.wrap.wrapped || !p.filled(a, b)
	}
	if b.quoted && !a.quoted {
		return true
	}
	if token.StartsWord(token.FirstRune(b.text)) {
		return isRow(b.text) // A lone address may be the wrapped end of a sentence.
	}
	return fenceOf(b.text) != "" || headingMarks(b.text) > 0 || isRow(b.text) || isRule(b.text) || b.text == "$$" ||
		strings.HasPrefix(b.text, "<!--") || isMarkup(b.text) && char.FindWord(b.text, 0) < len(b.text)
}
