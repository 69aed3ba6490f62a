package layout

import (
	"strings"

	"github.com/lexspace/lexspace/internal/char"
)

var (
	// timing matches the line that times a cue in SRT, WebVTT or SubViewer.
	timing = pattern(`^\d+:\d\d(?::\d\d)?(?:[.,]\d+)?(?:\s*-->\s*|,)\d+:\d\d`)
	// cueMarkup matches tags, styles, and sounds such as "[music]".
	cueMarkup = pattern(`</?[A-Za-z\d][^<>]*>|\{\\[^{}]*\}|\[[^\[\]]*\]|^\([^()]*\)$|[♪♫]`)
	voice     = pattern(`<v(?:\.[^ <>]*)? ([^<>]+)>`)
)

func isTiming(s string) bool {
	return s != "" && char.IsDigit(rune(s[0])) && (timing().MatchString(s) || isTime(s))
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
		case isTiming(l.text):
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
		case inCue && !(isDigits(l.text) && isTiming(next) && !isTime(next)):
			// Captions that roll up repeat each line in the next cue.
			words := oneLine(cueMarkup().ReplaceAllString(l.text, ""))
			if words != last {
				speaker = d.cueLine(l, speaker)
			}
			if words != "" {
				last = words
			}
		}
	}
}

// isCueName reports whether a line, after a blank one, only names a cue.
func (d *draft) isCueName(l line) bool {
	next := d.lineAt(l.next).text
	return strings.Contains(next, "-->") && isTiming(next)
}

// cueLine adds a line of a cue, and returns who is speaking after it.
func (d *draft) cueLine(l line, speaker string) string {
	bare := strings.TrimSpace(cueMarkup().ReplaceAllString(l.text, ""))
	said := strings.TrimLeft(strings.TrimPrefix(bare, "&gt;&gt;"), "-–— ")
	changes := l.quoted || said != bare && !char.IsDigit(char.SecondRune(bare)) // but not "-5 degrees"
	if !changes {
		said = bare
	}
	name := ""
	if m := voice().FindStringSubmatch(l.text); m != nil {
		name = m[1]
	} else if label := labelOf(said); label.style == colonLabel && !isFieldName(label.speaker) {
		name, said = label.speaker, said[label.size:]
	}
	if name != speaker && name != "" || changes {
		speaker = name
		d.open(Prose, speaker)
	}
	// What is said is the end of the line without its markup.
	skip, from := len(bare)-len(said), l.start
	for _, m := range append(cueMarkup().FindAllStringIndex(l.text, -1), []int{len(l.text), len(l.text)}) {
		end := l.start + m[0]
		if skip > 0 && skip == len(bare)-len(said) {
			from = char.SkipSpace(d.text[:end], from)
		}
		skipped := min(skip, end-from)
		d.unescape(from+skipped, end)
		skip, from = skip-skipped, l.start+m[1]
	}
	d.space("\n")
	return speaker
}

func isDigits(s string) bool { return s != "" && char.Skip(s, 0, char.IsDigit) == len(s) }
