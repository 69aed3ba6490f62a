package layout

import (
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
	clock    = `[\[(]?(?:\d{1,4}[./-]\d\d?[./-]\d{1,4},? )?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?:[ \x{202f}]?[AaPp][Mm]\b)?[\])]?`
)

var (
	leadingTime  = pattern(`^` + clock + `(?: -)?\s+`)
	trailingTime = pattern(`^([^:]*?)(?:\s+[—-]|,)?\s+(?:(?:Today|Yesterday) at )?` + clock + `(:|$)`)
)

// labelOf returns the label with which a line starts, if any.
func labelOf(line string) (l label) {
	s := line[:min(len(line), maxLabel)]
	colon := strings.IndexByte(s, ':')
	hasTime := colon > 0 && char.IsDigit(rune(s[colon-1]))
	if hasTime {
		l.size = len(leadingTime().FindString(s))
		s, l.timed = s[l.size:], l.size > 0
	}
	var rest string
	if hasTime && !l.timed && s[0] != '[' && s[0] != '<' {
		if m := trailingTime().FindStringSubmatch(s); m != nil && isSpeaker(m[1]) {
			return label{m[1], len(m[0]), lineLabel, true}
		}
	}
	switch {
	case strings.HasPrefix(s, "["):
		l.speaker, rest, l.style = cutLabel(s[1:], "]", squareLabel)
		rest = strings.TrimPrefix(rest, ":")
	case strings.HasPrefix(s, "<"):
		l.speaker, rest, l.style = cutLabel(strings.TrimLeft(s[1:], "@+ "), ">", angleLabel)
	case colon < 0 || strings.Contains(s[:min(colon, len(s))], "："):
		l.speaker, rest, l.style = cutLabel(s, "：", colonLabel)
	default:
		l.speaker, rest, l.style = cutLabel(s, ":", colonLabel)
		l.speaker, rest = strings.Trim(l.speaker, "* \u00a0"), strings.TrimPrefix(rest, "**")
	}
	touches := rest != "" && !char.IsSpace(char.FirstRune(rest)) && !char.IsWide(char.LastRune(l.speaker))
	if l.style == noLabel || touches && !strings.Contains(s, "：") || !isSpeaker(l.speaker) ||
		isAddress(strings.TrimSpace(rest)) && l.style == squareLabel { // "[1]: https://example.com"
		return label{}
	}
	if l.style == colonLabel && !l.timed && unicode.IsLower(char.FirstRune(l.speaker)) {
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
	first := char.FirstRune(name)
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
var fieldNames = strings.Fields(`abstract address aim aims author background caution conclusion conclusions cons copyright
	date default description error example files id important input keywords license licence location method methods name
	note notes objective objectives option output package photo price pros ps purpose result results returns source status
	step summary tip title todo type update url usage version warning`)

func isFieldName(s string) bool {
	return slices.Contains(fieldNames, strings.ToLower(strings.TrimRight(s, " 0123456789")))
}

// isTranscript reports whether the text starts with turns. A few lines must all
// be turns. Among more, it is enough that speakers come back.
func isTranscript(text string) bool {
	const maxPreamble, maxLines, minTurns, linesPerTurn = 12, 60, 4, 5
	var speakers []string
	var count, turns, timed, returns int
	needed := minTurns
	for l := range linesOf(text).written() {
		if count == maxLines || count == maxPreamble && turns == 0 {
			break
		}
		count++
		label := labelOf(l.text)
		if label.style == noLabel || isFieldName(label.speaker) {
			if turns == 0 && !char.Fits(l.text, maxWidth) {
				needed = 2 * minTurns // An article may quote a few questions and answers.
			}
			continue
		}
		turns++
		if label.timed {
			timed++
		}
		if i := slices.Index(speakers, label.speaker); i < 0 {
			speakers = append(speakers, label.speaker)
		} else {
			returns++
		}
	}
	if len(speakers) < 2 && timed < 2 {
		return false
	}
	return turns == count && (count < minTurns+2 || returns > 0) || timed >= 2 && 2*timed >= count ||
		turns >= needed && 3*returns >= turns && linesPerTurn*turns >= count
}

// readTranscript makes a block of each turn.
func readTranscript(d *draft) {
	style := d.usualLabelStyle()
	d.open(unparsed, "")
	end, said := 0, false // of the last line, and whether the turn has words yet
	for l := range d.written() {
		label := labelOf(l.text)
		switch {
		case !d.step(0):
			return
		case label.opensTurn(style):
			d.open(Prose, label.speaker)
			d.copy(l.start+label.size, l.end())
			said = label.size < len(l.text)
		case isTime(l.text) || label.style == noLabel && isNotice(l.text):
		default:
			if said { // A turn of several lines may hold paragraphs, lists and code.
				d.blocks[len(d.blocks)-1].kind = unparsed
			}
			d.copy(max(end, l.from-len("\r\n\r\n")), l.end())
			said = true
		}
		end = l.end()
	}
}

// opensTurn tells a label from a "[laughter]" or a wrapped "this: " among labels
// of another style.
func (l label) opensTurn(usual labelStyle) bool {
	sameStyle := l.style == usual || l.style == colonLabel && usual == smallLabel
	return l.style != noLabel && (sameStyle || l.timed) && !isFieldName(l.speaker)
}

// usualLabelStyle returns the style that the first lines have most.
func (d *draft) usualLabelStyle() labelStyle {
	const maxLabels = 20
	var counts [lineLabel + 1]int
	total := 0
	for l := range d.written() {
		if style := labelOf(l.text).style; style != noLabel {
			counts[style]++
			total++
		}
		if total == maxLabels || !d.step(0) {
			break
		}
	}
	if 4*counts[smallLabel] >= total { // Nicknames come in both cases.
		counts[smallLabel] += counts[colonLabel] + 1
	}
	return labelStyle(slices.Index(counts[:], slices.Max(counts[:])))
}

// isTime reports whether a line is only a time.
func isTime(s string) bool {
	return len(s) < maxLabel && char.IsDigit(char.FirstRune(strings.TrimLeft(s, "[("))) &&
		len(leadingTime().FindString(s+" ")) > len(s)
}

// isNotice reports whether a line is a chat program's: "10:02 - Ann joined".
func isNotice(s string) bool {
	rest := s[len(leadingTime().FindString(s[:min(len(s), maxLabel)])):]
	return len(rest) < len(s) && (char.HasAnyPrefix(rest, "*", "-!-", "-->", "<--") || strings.Contains(s[:len(s)-len(rest)], " -"))
}
