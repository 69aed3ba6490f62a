package layout

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/sentence"
	"github.com/lexspace/lexspace/internal/token"
)

const (
	maxTitle = 110 // columns in a plain heading or byline
	maxStack = 3   // headings that may follow each other; more are a list
	maxRunIn = 4   // words in a bold heading that opens a paragraph
	maxTop   = 6   // sentences that may come before a text's first paragraph
)

// markTitles finds the headings and bylines that no markup shows. They are
// short lines without a stop, in a text that otherwise has stops.
func (p *parser) markTitles() {
	all := p.out[p.first:]
	if len(all) < 2 {
		return
	}
	for i := 0; i < len(all) && p.step(0); i++ {
		s := all[i]
		inLine := i+1 < len(all) && all[i+1].Start == s.End+1 && p.text[s.End-1:s.End+1] == ". "
		if inLine && !IsCopyright(p.textOf(s)) {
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

func (p *parser) textOf(s Span) string { return p.text[s.Start:s.End] }

func (p *parser) isPunctuated(s Span) bool {
	return char.EndsInStop(p.textOf(s)) || p.text[s.End-1] == ':'
}

// isShortLine reports whether s is short and has a line to itself.
func (p *parser) isShortLine(s Span) bool { return p.startsLine(s) && p.endsShortLine(s) }

func (p *parser) startsLine(s Span) bool {
	before := len(char.TrimSpaceRight(p.text[:s.Start]))
	return before == 0 || p.breaksLine(before, s.Start)
}

func (p *parser) endsShortLine(s Span) bool {
	after := char.SkipSpace(p.text, s.End)
	endsLine := after == len(p.text) || p.breaksLine(s.End, after)
	return endsLine && char.Fits(p.textOf(s), maxTitle) && !p.breaksLine(s.Start, s.End)
}

// isTitle reports whether s has the shape of a heading.
func (p *parser) isTitle(s Span) bool {
	text := p.textOf(s)
	switch last := text[len(text)-1]; {
	case s.Kind != Prose || last == ',' || last == ';':
		return false
	case last == '*' && strings.HasPrefix(text, "**") && strings.Count(text, "**") == 2 &&
		strings.Count(text, " ") < maxRunIn:
		return p.startsLine(s) // "**Errors.** Bad data gives an error."
	case last == ':':
		return strings.Count(text, " ") < 2 && p.isShortLine(s) // "Usage:"
	case last == '.' && len(text) <= sentence.MaxListed:
		word, rest := p.words.Fold(text)
		number := strings.Trim(rest, " .")
		return p.words.RolesOf(word)&lang.Label != 0 && char.IsNumber(number) && p.isShortLine(s) // "Chapter IV."
	}
	return !char.EndsInStop(text) && !char.StartsLower(text) && p.isShortLine(s)
}

// isNumberedTitle reports whether all[i] is a heading such as "2. Methods",
// which was taken for a list of one item.
func (p *parser) isNumberedTitle(all []Span, i int) bool {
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
func (p *parser) isByline(s Span, top bool) bool {
	text := p.textOf(s)
	if s.Kind == Prose && IsCopyright(text) {
		return p.startsLine(s) && char.Fits(text, maxWidth)
	}
	if s.Kind != Prose || !top && text[len(text)-1] == '.' || !p.isShortLine(s) {
		return false
	}
	word, rest := p.words.Fold(text)
	switch roles := p.words.RolesOf(word); {
	case roles&lang.Credit != 0 && p.words.Is(rest, lang.Author):
		_, rest = p.words.Fold(rest) // "Written by"
	case roles&lang.Credit != 0:
		dated := strings.ContainsFunc(rest, char.IsDigit) && !char.EndsInStop(rest)
		return dated || strings.HasPrefix(strings.TrimLeft(rest, " \u00a0*_"), ":")
	case roles&lang.Author == 0:
		return false
	}
	names, _, described := strings.Cut(rest, ",")
	count := strings.Count(names, " ")
	if char.EndsInStop(rest) && (described || char.IsAllCapitals(rest) || count != 2 && count != 3) {
		return false // "By Monday, it was over."
	}
	return isNames(names)
}

// IsCopyright tells "Copyright 2027", "Copyright (C)" and "©" from "Copyright law".
func IsCopyright(s string) bool {
	rest, named := strings.CutPrefix(s, "Copyright ")
	first := token.FirstRune(rest)
	return first == '©' || named && (char.IsDigit(first) || first == '(')
}

// isNames reports whether s is names, with only short words such as "and" and
// "van" between them.
func isNames(s string) bool {
	const maxParticle = 3
	names, endsInName := 0, false
	for word := range strings.FieldsSeq(s) {
		word = word[char.FindWord(word, 0):]
		small := unicode.IsLower(token.FirstRune(word))
		if small && !char.Fits(word, maxParticle) || names == 0 && (small || char.IsDigit(token.FirstRune(word))) {
			return false
		}
		endsInName = !small
		if char.IsCapital(token.FirstRune(word)) {
			names++
		}
	}
	return names > 0 && endsInName
}

// cutDateline makes a byline of the "LONDON (Reuters) -" or "(CNN)" that opens
// a news report.
func (p *parser) cutDateline() {
	top := p.out[p.first:min(len(p.out), p.first+maxTop)]
	i := slices.IndexFunc(top, func(s Span) bool { return s.Kind == Prose })
	if i < 0 {
		return
	}
	i += p.first
	s := p.out[i]
	text := p.textOf(s)
	head, rest, ok := strings.Cut(text, ")")
	if !ok || !char.Fits(head, maxTitle/2) {
		return
	}
	place, agency, _ := strings.Cut(head, "(")
	if place != "" && !isNames(place) || !isNames(agency) || char.Fits(agency, 1) {
		return
	}
	marks := char.Skip(rest, 0, func(r rune) bool { return char.IsSpace(r) || r == '-' || r == '–' || r == '—' })
	dashed, body := char.TrimSpaceRight(rest[:marks]) != "", rest[marks:]
	next := token.FirstRune(body[char.FindWord(body, 0):])
	wordOrQuote := token.StartsWord(token.FirstRune(body)) || char.IsCloser(token.FirstRune(body))
	opens := char.IsCapital(next) && wordOrQuote || char.IsDigit(next) && dashed
	if !opens || place != "" && marks > 0 && !dashed {
		return
	}
	start := s.End - len(body)
	p.out[i].Start = start
	p.out = slices.Insert(p.out, i, Span{s.Start, len(char.TrimSpaceRight(p.text[:start])), Byline})
}
