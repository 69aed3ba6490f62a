package layout

import (
	"strings"

	"github.com/lexspace/lexspace/internal/char"
)

// maxCueLine is far wider than a line of a cue, even with a tag on every word.
const maxCueLine = 16 << 10

var (
	// timing matches the line that times a cue in SRT, WebVTT or SubViewer.
	timing = pattern(`^\d+:\d\d(?::\d\d)?(?:[.,]\d+)?(?:[\s\pZ]*-->[\s\pZ]*|,)\d+:\d\d`)
	// cueMarkup matches tags, styles, and sounds such as "[music]".
	cueMarkup = pattern(`</?[A-Za-z\d][^<>]*>|\{\\[^{}]*\}|\[[^\[\]]*\]|^\([^()]*\)$|[♪♫]`)
	// inlineTiming matches the times with which a speech recogniser starts a line.
	inlineTiming = pattern(`^\[\d+:\d\d(?::\d\d)?(?:[.,]\d+)?(?: -+> [\d:.,]+)?\]`)
	voice        = pattern(`<v(?:\.[^ <>]*)? ([^<>]+)>`)
)

func isTiming(s string) bool {
	return s != "" && char.IsDigit(rune(s[0])) && (timing().MatchString(s) || isTime(s))
}

// isTimedLine reports whether s is words after their time, with no speaker.
func isTimedLine(s string) bool {
	if !strings.HasPrefix(s, "[") {
		return false
	}
	times := inlineTiming().FindString(s)
	return strings.Contains(times, ">") || times != "" && labelOf(s).style == noLabel && !isNotice(s)
}

// isSubtitles reports whether a cue is timed in the first lines. A lone time, as
// video sites print it, counts only if it heads every other line.
func isSubtitles(text string) bool {
	const maxLines = 8
	count, times := 0, 0
	for l := range linesOf(text).written() {
		switch {
		case count == 0 && strings.HasPrefix(l.text, "WEBVTT"):
			return true
		case isTiming(l.text) && !isTime(l.text):
			return count <= 2
		case isTiming(l.text), isTimedLine(l.text):
			times++
		}
		count++
		if count == maxLines || count > 2 && times == 0 {
			break
		}
	}
	return times >= 2 && 2*times >= count-1
}

// readSubtitles joins the words of the cues, and opens a block for each speaker.
func readSubtitles(d *draft) {
	var last, speaker string
	inCue := !isSubtitles(d.text) // Text that has no cues is not lost.
	d.open(Prose, "")
	for l := d.lineAt(0); l.start < len(d.text) && d.step(0); l = d.lineAt(l.next) {
		next := d.lineAt(l.next).text
		switch {
		case isTiming(l.text):
			inCue = true
		case l.blank():
			inCue = inCue && !char.HasAnyPrefix(next, "NOTE", "STYLE", "REGION") && !d.isCueName(d.lineAt(l.next))
		case isDigits(l.text) && isTiming(next) && !isTime(next): // the number of a cue
		case inCue || isTimedLine(l.text):
			inCue = true
			// Captions that roll up repeat each line in the next cue.
			parts, bare := spokenParts(l.text)
			if words := oneLine(bare); words != last && words != "" {
				last, speaker = words, d.cueLine(l, parts, bare, speaker)
			}
		}
	}
}

// isCueName reports whether a line, after a blank one, only names a cue.
func (d *draft) isCueName(l line) bool {
	next := d.lineAt(l.next).text
	return strings.Contains(next, "-->") && isTiming(next)
}

// spokenParts returns the spans of a line that lie between its markup, and their text.
func spokenParts(s string) (parts [][2]int, bare string) {
	if !strings.ContainsAny(s, "<{[(♪♫") || !char.Fits(s, maxCueLine) {
		return [][2]int{{0, len(s)}}, s
	}
	var b strings.Builder
	from := 0
	for _, markup := range append(cueMarkup().FindAllStringIndex(s, -1), []int{len(s), len(s)}) {
		parts = append(parts, [2]int{from, markup[0]})
		b.WriteString(s[from:markup[0]])
		from = markup[1]
	}
	return parts, b.String()
}

// cueLine adds a line of a cue, less any dash or name, and returns who is speaking.
func (d *draft) cueLine(l line, parts [][2]int, bare, speaker string) string {
	said, name := bare[char.SkipSpace(bare, 0):], ""
	rest := strings.TrimLeft(strings.TrimPrefix(said, "&gt;&gt;"), "-–— ")
	changes := l.quoted || rest != said && !char.IsDigit(char.SecondRune(said)) // but not "-5 degrees"
	if changes {
		said = rest
	}
	if m := voice().FindStringSubmatch(l.text[:min(len(l.text), maxLabel)]); m != nil {
		name = m[1]
	} else if label := labelOf(said); label.namesVoice() {
		name, said = label.speaker, said[label.size:]
	}
	if changes || name != "" && name != speaker {
		speaker = name
		d.open(Prose, speaker)
	}
	skip := len(bare) - len(said)
	for _, part := range parts {
		skipped := min(skip, part[1]-part[0])
		d.unescape(l.start+part[0]+skipped, l.start+part[1])
		skip -= skipped
	}
	d.space("\n")
	return speaker
}

// namesVoice reports whether a label in a cue names who speaks. One in small letters
// may be the end of a clause, unless it is an account's name such as "ann.lee".
func (l label) namesVoice() bool {
	isAccount := l.style == smallLabel && strings.ContainsAny(l.speaker, "._0123456789")
	return (l.style == colonLabel || isAccount) && !isFieldName(l.speaker)
}

func isDigits(s string) bool { return s != "" && char.Skip(s, 0, char.IsDigit) == len(s) }
