package mteval

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokenizer is a way to find the words of BLEU.
type Tokenizer int

// These are sacreBLEU's 13a, zh and char, in the order of package translate.
const (
	V13a Tokenizer = iota
	Chinese
	Characters
)

// sacreBLEU finds words by a series of substitutions. One pass does the same
// here, by giving each character one of these roles.
type role uint8

const (
	joins  role = iota // its neighbours, in a word
	blank              // separates words
	alone              // is a word
	stop               // a full stop or comma: alone, unless within a number
	hyphen             // alone after a digit
	wide               // starts a character outside ASCII
)

var roleOfByte = func() (roles [256]role) {
	for b := range roles {
		switch {
		case b >= utf8.RuneSelf:
			roles[b] = wide
		case isSpace(rune(b)):
			roles[b] = blank
		case b == '.', b == ',':
			roles[b] = stop
		case b == '-':
			roles[b] = hyphen
		case b != '\'' && isPunctuation(byte(b)):
			roles[b] = alone
		}
	}
	return roles
}()

// chineseWords are the characters that stand alone under [Chinese]. The first
// range is what sacreBLEU has where it means the ideographs from U+20000 on.
var chineseWords = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x2001, Hi: 0x2a6d, Stride: 1}, {Lo: 0x2e80, Hi: 0x2fdf, Stride: 1}, {Lo: 0x2ff0, Hi: 0x303f, Stride: 1},
	{Lo: 0x3100, Hi: 0x312f, Stride: 1}, {Lo: 0x31a0, Hi: 0x31ef, Stride: 1}, {Lo: 0x3200, Hi: 0x4db5, Stride: 1},
	{Lo: 0x4e00, Hi: 0x9fbb, Stride: 1}, {Lo: 0xf900, Hi: 0xfa2d, Stride: 1}, {Lo: 0xfa30, Hi: 0xfa6a, Stride: 1},
	{Lo: 0xfa70, Hi: 0xfad9, Stride: 1}, {Lo: 0xfe10, Hi: 0xfe1f, Stride: 1}, {Lo: 0xfe30, Hi: 0xfe4f, Stride: 1},
	{Lo: 0xff00, Hi: 0xffef, Stride: 1},
}}

// clean undoes the markup that [V13a] knows. Each step sees the last one's result.
func (t Tokenizer) clean(text string) string {
	text = strings.TrimFunc(text, isSpace)
	if t != V13a {
		return text
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "<skipped>", ""), "-\n", "")
	if strings.Contains(text, "&") {
		for _, entity := range [][2]string{{"&quot;", `"`}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}} {
			text = strings.ReplaceAll(text, entity[0], entity[1])
		}
	}
	return text
}

// appendBLEUWords appends the words of a text under [V13a] or [Chinese].
func (r *reader) appendBLEUWords(ctx context.Context, terms []uint32, text string) ([]uint32, error) {
	const wordsPerCheck = 1 << 16
	s := scanner{Tokenizer: r.Tokenizer, text: r.Tokenizer.clean(text), lastParted: -1}
	start, check := 0, wordsPerCheck
	for i := 0; i < len(s.text); {
		if roleOfByte[s.text[i]] == joins {
			i++
			continue
		}
		role, size := s.roleAt(i)
		if role != joins {
			if start < i {
				terms = append(terms, r.words.Add(s.text[start:i]))
			}
			if role == alone {
				terms = append(terms, r.words.Add(s.text[i:i+size]))
			}
			start = i + size
		}
		i += size
		if len(terms) >= check {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			check += wordsPerCheck
		}
	}
	if start < len(s.text) {
		terms = append(terms, r.words.Add(s.text[start:]))
	}
	return terms, nil
}

// scanner settles the roles that depend on a character's neighbours.
type scanner struct {
	Tokenizer
	text       string
	lastParted int // the end of the last stop that was parted from what precedes it
}

// roleAt returns joins, blank or alone for the character at offset i, and its
// length. It must be asked about the stops in order.
func (s *scanner) roleAt(i int) (role, int) {
	switch role := roleOfByte[s.text[i]]; {
	case role == wide:
		return s.wideRoleAt(i)
	case role == blank, role == alone:
		return role, 1
	case role == hyphen && i > 0 && isDigit(s.text[i-1]), role == stop && s.stopIsAlone(i):
		return alone, 1
	}
	return joins, 1
}

func (s *scanner) wideRoleAt(i int) (role, int) {
	c, size := utf8.DecodeRuneInString(s.text[i:])
	switch {
	case isSpace(c):
		return blank, size
	case s.Tokenizer == Chinese && unicode.Is(chineseWords, c):
		return alone, size
	}
	return joins, size
}

// stopIsAlone reports whether a stop has something other than a digit on either
// side. Only under [V13a] does an end of the text count. A stop that was parted
// is used up, and does not part the next: "a..5" is "a", "." and ".5".
func (s *scanner) stopIsAlone(i int) bool {
	isOther := func(at int) bool {
		if at < 0 || at == len(s.text) {
			return s.Tokenizer == V13a
		}
		return !isDigit(s.text[at])
	}
	if isOther(i-1) && s.lastParted != i {
		s.lastParted = i + 1
		return true
	}
	return isOther(i + 1)
}
