package layout

import (
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/token"
)

// isTranscript reports whether the text starts with turns. A few lines must all
// be turns. Among more, it is enough that speakers come back.
func isTranscript(text string) bool {
	const maxPreamble, maxLines, minTurns, linesPerTurn, linesPerTimedTurn = 12, 60, 4, 5, 3
	var speakers []string
	var count, turns, timed, returns int
	needed := minTurns
	fenced := false
	for label, l := range linesOf(text).labelled() {
		if count == maxLines || count == maxPreamble && turns == 0 {
			break
		}
		count++
		fenced = fenced != (fenceOf(l.text) != "")
		isSetting := fenced || label.style == smallLabel && l.indent > 0
		if label.style == noLabel || isSetting || isFieldName(label.speaker) {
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
	return turns == count && (count < minTurns+2 || returns > 0) || timed >= 2 && linesPerTimedTurn*timed >= count ||
		turns >= needed && 3*returns >= turns && linesPerTurn*turns >= count
}

// readTranscript makes a block of each turn.
func readTranscript(d *draft) {
	style := d.usualLabelStyle()
	d.open(unparsed, "")
	end, said := 0, false // of the last line, and whether the turn has words yet
	for label, l := range d.labelled() {
		switch {
		case !d.step(0):
			return
		case label.opensTurn(style):
			d.open(Prose, label.speaker)
			if !isPlaceholder(l.text[label.size:]) {
				d.copy(l.start+label.size, l.end())
			}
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
	for label := range d.labelled() {
		if label.style != noLabel {
			counts[label.style]++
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
	return len(s) < maxLabel && char.IsDigit(token.FirstRune(strings.TrimLeft(s, "[("))) &&
		len(leadingTime().FindString(s+" ")) > len(s)
}

// isNotice reports whether a line is a chat program's: "10:02 - Ann joined".
func isNotice(s string) bool {
	time := leadingTime().FindString(s[:min(len(s), maxLabel)])
	return strings.Contains(time, " -") || time != "" && char.HasAnyPrefix(s[len(time):], "*", "-!-", "-->", "<--")
}

// isPlaceholder reports whether a chat program wrote a turn in a speaker's name.
func isPlaceholder(s string) bool {
	return strings.HasSuffix(s, " omitted>") || strings.Contains(s, "calls are end-to-end encrypted")
}
