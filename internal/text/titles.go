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
	// maxTop is how many sentences may come before a text's first paragraph.
	maxTop = 6
)

// markTitles finds the headings and bylines that no markup shows. They are
// short lines without a stop, in a text that otherwise has stops.
func (p *splitter) markTitles(all []Sentence) {
	if len(all) < 2 {
		return
	}
	for i := 0; i < len(all); i++ {
		first, titles := i, 0
		for ; i < len(all); i++ {
			if p.isByline(all[i], i < maxTop) {
				all[i].Kind = Byline
			} else if all[i].Kind == Prose && p.isTitle(all[i]) || p.isNumberedTitle(all, i) {
				titles++
			} else {
				break
			}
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
	before := len(strings.TrimRightFunc(p.text[:s.Start], isSpace))
	return (before == 0 || p.breaksLine(before, s.Start)) && p.endsShortLine(s)
}

func (p *splitter) endsShortLine(s Sentence) bool {
	after := skipSpace(p.text, s.End)
	return (after == len(p.text) || p.breaksLine(s.End, after)) && fits(p.textOf(s), maxTitle) && !p.breaksLine(s.Start, s.End)
}

// isTitle reports whether s has the shape of a heading.
func (p *splitter) isTitle(s Sentence) bool {
	text := p.textOf(s)
	switch last := text[len(text)-1]; {
	case last == ',' || last == ';':
		return false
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
	return strings.HasSuffix(trimSpaceRight(p.text[:s.Start]), ".") && !p.isPunctuated(s) && p.endsShortLine(s)
}

// isByline reports whether s is a line such as "By Ana Li", "Source: Reuters"
// or "Updated 3 May 2020". Only at the top of a text may it end in a stop.
func (p *splitter) isByline(s Sentence, top bool) bool {
	text := p.textOf(s)
	if s.Kind != Prose || !top && text[len(text)-1] == '.' && text[0] != "©"[0] && !strings.HasPrefix(text, "Copyright ") || !p.isShortLine(s) {
		return false
	}
	word, rest := p.fold(text)
	roles := p.usage.rolesOf(word)
	if strings.HasPrefix(text, "©") || string(word) == "copyright" && strings.ContainsFunc(rest, isDigit) && !startsLower(rest[skipSpace(rest, 0):]) {
		return true
	}
	if roles&credit != 0 {
		if p.is(rest, author) {
			_, rest = p.fold(rest) // "Written by"
		} else {
			return strings.HasPrefix(strings.TrimLeft(rest, " \u00a0*_"), ":") || strings.ContainsFunc(rest, isDigit) && !endsInStop(rest)
		}
	} else if roles&author == 0 {
		return false
	}
	names, _, described := strings.Cut(rest, ",")
	return isNames(names) && !(endsInStop(rest) && (described || isAllCapitals(rest) || strings.Count(names, " ") < 2))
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
// a news report, whose sentences start at p.out[first].
func (p *splitter) cutDateline(first int) {
	i := slices.IndexFunc(p.out[first:min(len(p.out), first+maxTop)], func(s Sentence) bool { return s.Kind == Prose })
	if i < 0 {
		return
	}
	i += first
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
