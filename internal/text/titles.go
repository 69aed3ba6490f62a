package text

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// maxTitle is the width of the longest plain heading or byline.
	maxTitle = 110
	// maxStack is how many headings may follow each other. More are a list.
	maxStack = 3
	// maxRunIn is the most words in a bold heading that opens a paragraph.
	maxRunIn = 4
	// maxTop is how many sentences may come before a text's first paragraph.
	maxTop = 6
)

// markTitles finds the headings and bylines that no markup shows. They are
// short lines without a stop, in a text that otherwise has stops.
func (p *splitter) markTitles() {
	all := p.out[p.first:]
	if len(all) < 2 {
		return
	}
	for i := 0; i < len(all) && !p.cancelled; i++ {
		p.look(i)
		if s := all[i]; i+1 < len(all) && all[i+1].Start == s.End+1 && p.text[s.End-1:s.End+1] == ". " && !isCopyright(p.textOf(s)) {
			continue // Most sentences end in the middle of a line.
		}
		first, titles := i, 0
		for ; i < len(all); i++ {
			if p.isByline(all[i], i < maxTop) {
				all[i].Kind = Byline
				continue
			}
			if !p.isTitle(all[i]) && !p.isNumberedTitle(all, i) {
				break
			}
			titles++
		}
		if titles == 0 || i == len(all) || all[i].Kind == Prose && !p.isPunctuated(all[i]) {
			continue
		}
		kind := Heading
		if titles > maxStack || titles > 1 && first > 0 && p.text[all[first-1].End-1] == ':' {
			kind = Item
		}
		for k := first; k < i; k++ {
			if all[k].Kind != Byline {
				all[k].Kind = kind
			}
		}
	}
}

func (p *splitter) textOf(s Sentence) string { return p.text[s.Start:s.End] }

func (p *splitter) isPunctuated(s Sentence) bool {
	return endsInStop(p.textOf(s)) || p.text[s.End-1] == ':'
}

// isShortLine reports whether s is short and has a line to itself.
func (p *splitter) isShortLine(s Sentence) bool {
	return p.startsLine(s) && p.endsShortLine(s)
}

func (p *splitter) startsLine(s Sentence) bool {
	before := len(trimSpaceRight(p.text[:s.Start]))
	return before == 0 || p.breaksLine(before, s.Start)
}

func (p *splitter) endsShortLine(s Sentence) bool {
	after := skipSpace(p.text, s.End)
	return (after == len(p.text) || p.breaksLine(s.End, after)) && fits(p.textOf(s), maxTitle) && !p.breaksLine(s.Start, s.End)
}

// isTitle reports whether s has the shape of a heading.
func (p *splitter) isTitle(s Sentence) bool {
	text := p.textOf(s)
	switch last := text[len(text)-1]; {
	case s.Kind != Prose || last == ',' || last == ';':
		return false
	case last == '*' && strings.HasPrefix(text, "**") && strings.Count(text, "**") == 2 && strings.Count(text, " ") < maxRunIn:
		return p.startsLine(s) // "**Errors.** Bad data gives an error."
	case last == ':':
		return strings.Count(text, " ") < 2 && p.isShortLine(s) // "Usage:"
	case last == '.' && len(text) <= maxListed:
		word, rest := p.fold(text)
		number := strings.Trim(rest, " .")
		return p.usage.rolesOf(word)&label != 0 && isNumber(number) && p.isShortLine(s) // "Chapter IV."
	}
	return !endsInStop(text) && !startsLower(text) && p.isShortLine(s)
}

// isNumberedTitle reports whether all[i] is a heading such as "2. Methods",
// which was taken for a list of one item.
func (p *splitter) isNumberedTitle(all []Sentence, i int) bool {
	s := all[i]
	if s.Kind != Item || i > 0 && all[i-1].Kind == Item || i+1 == len(all) || all[i+1].Kind != Prose {
		return false
	}
	numbered := strings.HasSuffix(strings.TrimRight(p.text[:s.Start], " \t"), ".")
	continued := strings.HasSuffix(p.text[:all[i+1].Start], "   ") // by an indented paragraph
	return numbered && p.endsShortLine(s) && (!p.isPunctuated(s) || !continued && isNames(p.textOf(s)))
}

// isByline reports whether s is a line such as "By Ana Li", "Source: Reuters"
// or "Updated 3 May 2020". Only at the top of a text may it end in a stop.
func (p *splitter) isByline(s Sentence, top bool) bool {
	text := p.textOf(s)
	if s.Kind == Prose && isCopyright(text) {
		return p.startsLine(s) && fits(text, maxTitle)
	}
	if s.Kind != Prose || !top && text[len(text)-1] == '.' || !p.isShortLine(s) {
		return false
	}
	word, rest := p.fold(text)
	switch roles := p.usage.rolesOf(word); {
	case roles&credit != 0 && p.is(rest, author):
		_, rest = p.fold(rest) // "Written by"
	case roles&credit != 0:
		return strings.HasPrefix(strings.TrimLeft(rest, " \u00a0*_"), ":") || strings.ContainsFunc(rest, isDigit) && !endsInStop(rest)
	case roles&author == 0:
		return false
	}
	names, _, described := strings.Cut(rest, ",")
	if endsInStop(rest) && (described || isAllCapitals(rest) || strings.Count(names, " ") < 2 || strings.Count(names, " ") > 3) {
		return false // "By Monday, it was over."
	}
	return isNames(names)
}

func isCopyright(s string) bool {
	rest, named := strings.CutPrefix(s, "Copyright ")
	return strings.HasPrefix(rest, "©") || named && (isDigit(firstRune(rest)) || strings.HasPrefix(rest, "("))
}

// isNames reports whether s is names, with only short words such as "and" and
// "van" between them.
func isNames(s string) bool {
	const maxParticle = 3
	names, endsInName := 0, false
	for word := range strings.FieldsSeq(s) {
		word = word[findWord(word, 0):]
		small := unicode.IsLower(firstRune(word))
		if small && (names == 0 || !fits(word, maxParticle)) || names == 0 && isDigit(firstRune(word)) {
			return false
		}
		if endsInName = !small; isCapital(firstRune(word)) {
			names++
		}
	}
	return names > 0 && endsInName
}

// cutDateline makes a byline of the "LONDON (Reuters) -" or "(CNN)" that opens
// a news report.
func (p *splitter) cutDateline() {
	i := slices.IndexFunc(p.out[p.first:min(len(p.out), p.first+maxTop)], func(s Sentence) bool { return s.Kind == Prose })
	if i < 0 {
		return
	}
	i += p.first
	s := p.out[i]
	text := p.textOf(s)
	head, rest, ok := strings.Cut(text, ")")
	if !ok || !fits(head, maxTitle/2) {
		return
	}
	place, agency, _ := strings.Cut(head, "(")
	if place != "" && !isNames(place) || !isNames(agency) || fits(agency, 1) {
		return
	}
	marks := skip(rest, 0, func(r rune) bool { return isSpace(r) || r == '-' || r == '–' || r == '—' })
	dashed, body := trimSpaceRight(rest[:marks]) != "", rest[marks:]
	next := firstRune(body[findWord(body, 0):])
	opens := isCapital(next) && (isAlphanumeric(firstRune(body)) || isCloser(firstRune(body))) || isDigit(next) && dashed
	if !opens || place != "" && marks > 0 && !dashed {
		return
	}
	start := s.End - len(body)
	p.out[i].Start = start
	p.out = slices.Insert(p.out, i, Sentence{s.Start, len(trimSpaceRight(p.text[:start])), Byline})
}
