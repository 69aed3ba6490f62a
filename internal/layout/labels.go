package layout

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/token"
)

// label is the start of a line that opens a turn. A time may stand before the
// name or after it.
type label struct {
	speaker string
	size    int // with the time and the marks
	style   labelStyle
	timed   bool
}

type labelStyle int

const (
	noLabel     labelStyle = iota
	colonLabel             // "Ann Lee: ", "**Ann:** "
	smallLabel             // "ann: "
	squareLabel            // "[doctor] "
	angleLabel             // "<ann> "
	lineLabel              // "Ann Lee  10:02", with the words on the next line
)

const (
	maxLabel = 200 // bytes, enough for a name with an office in brackets
	clock    = `[\[(]?(?:\d{1,4}[./-]\d\d?[./-]\d{1,4},?\pZ)?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?` +
		`(?:\pZ?[AaPp][Mm]\b)?[\])]?`
)

var (
	leadingTime  = pattern(`^` + clock + `(?:\pZ-)?[\s\pZ]+`)
	trailingTime = pattern(`^([^:]*?)(?:\pZ+[—-]|,)?[\s\pZ]+(?:(?:Today|Yesterday) at )?` + clock + `(:|$)`)
)

// labelled yields the lines that are not blank, each with its label if it has one.
// A name with a time below it is one label, which comes with the second line.
func (t lines) labelled() iter.Seq2[label, line] {
	return func(yield func(label, line) bool) {
		for l := t.lineAt(0); l.start < len(t.text); {
			found, next := labelOf(l.text), t.lineAt(l.next)
			if isTime(next.text) && isSpeaker(l.text) && !char.EndsInStop(l.text) {
				found, l, next = label{l.text, len(next.text), lineLabel, true}, next, t.lineAt(next.next)
			}
			if !l.blank() && !yield(found, l) {
				return
			}
			l = next
		}
	}
}

// labelOf returns the label with which a line starts, if any.
func labelOf(line string) (l label) {
	s := strings.TrimPrefix(line[:min(len(line), maxLabel)], "\u200e") // Phones mark the direction of text.
	l.size = min(len(line), maxLabel) - len(s)
	colon := strings.IndexByte(s, ':')
	hasTime := colon > 0 && char.IsDigit(rune(s[colon-1]))
	if hasTime {
		time := leadingTime().FindString(s)
		s, l.size, l.timed = s[len(time):], l.size+len(time), time != ""
	}
	var rest string
	head, _, _ := strings.Cut(s, ":")
	if hasTime && !l.timed && s[0] != '[' && s[0] != '<' {
		if m := trailingTime().FindStringSubmatch(s); m != nil && isSpeaker(m[1]) {
			return label{m[1], l.size + len(m[0]), lineLabel, true}
		}
	}
	switch {
	case char.HasAnyPrefix(s, "Q. ", "A. "): // as in a court's record
		l.speaker, rest, l.style = cutLabel(s, ".", colonLabel)
	case strings.HasPrefix(s, "["):
		l.speaker, rest, l.style = cutLabel(s[1:], "]", squareLabel)
		rest = strings.TrimPrefix(rest, ":")
	case strings.HasPrefix(s, "<"):
		l.speaker, rest, l.style = cutLabel(strings.TrimLeft(s[1:], "@+ "), ">", angleLabel)
	case strings.Contains(head, "："):
		l.speaker, rest, l.style = cutLabel(s, "：", colonLabel)
	default:
		l.speaker, rest, l.style = cutLabel(s, ":", colonLabel)
		l.speaker, rest = strings.Trim(l.speaker, "* \u00a0"), strings.TrimPrefix(rest, "**")
	}
	touches := rest != "" && !char.IsSpace(token.FirstRune(rest)) && !char.IsWide(char.LastRune(l.speaker))
	if l.style == noLabel || touches && !strings.Contains(s, "：") || !isSpeaker(l.speaker) ||
		isAddress(strings.TrimSpace(rest)) && l.style == squareLabel { // "[1]: https://example.com"
		return label{}
	}
	if l.style == colonLabel && !l.timed && unicode.IsLower(token.FirstRune(l.speaker)) {
		l.style = smallLabel
	}
	l.size += len(s) - len(rest)
	return l
}

func cutLabel(s, end string, style labelStyle) (speaker, rest string, _ labelStyle) {
	speaker, rest, found := strings.Cut(s, end)
	if !found {
		return "", "", noLabel
	}
	return speaker, rest, style
}

// isSpeaker reports whether s could name a speaker: "Ann", "Dr. Li (Chair)",
// "speaker 2", a nickname or a telephone number.
func isSpeaker(s string) bool {
	const maxName, maxUnspaced, maxWords = 48, 16, 6
	name, _, _ := strings.Cut(s, " (")
	if strings.HasPrefix(name, "+") {
		return len(name) > len("+1 555") && strings.Trim(name, "+0123456789 -") == ""
	}
	first := token.FirstRune(name)
	if !unicode.IsLetter(first) || !char.Fits(name, maxName) || strings.ContainsAny(name, "\"!?;=/`()，。、“”") {
		return false
	}
	spaces := strings.Count(strings.TrimRight(name, " 0123456789"), " ")
	switch {
	case token.IsUnspaced(first):
		return char.Fits(name, maxUnspaced)
	case !char.IsCapital(first):
		return spaces == 0 || spaces < 3 && !unicode.IsLower(first) // Many scripts have no capitals.
	}
	return spaces < maxWords && isNames(name)
}

// fieldNames label the parts of a form or an abstract, and never a speaker.
var fieldNames = strings.Fields(`abstract address aim aims author background caution conclusion conclusions cons
	copyright date default description error example files id important input keywords license licence location method
	methods name note notes objective objectives option output package photo price pros ps purpose result results
	returns source status step summary tip title todo type update url usage version warning`)

func isFieldName(s string) bool {
	return slices.Contains(fieldNames, strings.ToLower(strings.TrimRight(s, " 0123456789")))
}
