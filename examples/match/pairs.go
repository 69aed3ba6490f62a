package main

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/language"

	"github.com/lexspace/lexspace/examples/internal/input"
)

func (j job) writesPairs() bool { return j.tmx || j.tsv }

// pairWriter writes texts and their translations as TMX 1.4 or as TSV.
type pairWriter struct {
	out     io.Writer
	tmx     bool
	tags    [2]string
	least   float64
	started bool
}

func (j job) newPairWriter(out io.Writer) *pairWriter {
	return &pairWriter{out: out, tmx: j.tmx, tags: [2]string{tagOf(j.from), tagOf(j.to)}, least: j.least}
}

// tagOf returns the BCP 47 tag of a language, which may be given by its name.
func tagOf(name string) string {
	if tag, err := language.Parse(name); err == nil {
		return tag.String()
	}
	return input.Code(name)
}

const tmxHeader = `<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
  <header creationtool="lexspace" creationtoolversion="1" datatype="plaintext" segtype="sentence"
    adminlang="en" srclang="%s" o-tmf="lexspace"/>
  <body>
`

const tmxUnit = `    <tu>
      <prop type="x-confidence">%.3f</prop>
      <tuv xml:lang="%s"><seg>%s</seg></tuv>
      <tuv xml:lang="%s"><seg>%s</seg></tuv>
    </tu>
`

// start waits for the first pair, so that an error before it leaves no output.
func (w *pairWriter) start() {
	if w.tmx && !w.started {
		fmt.Fprintf(w.out, tmxHeader, w.tags[0])
	}
	w.started = true
}

// write passes over a pair with a blank side or too little confidence.
func (w *pairWriter) write(source, target string, confidence float64) {
	source, target = oneLine(source), oneLine(target)
	if source == "" || target == "" || confidence < w.least {
		return
	}
	w.start()
	if w.tmx {
		fmt.Fprintf(w.out, tmxUnit, confidence, w.tags[0], escapeXML(source), w.tags[1], escapeXML(target))
	} else {
		fmt.Fprintf(w.out, "%s\t%s\t%.3f\n", cell(source), cell(target), confidence)
	}
}

func (w *pairWriter) finish() {
	if w.tmx {
		w.start()
		fmt.Fprint(w.out, "  </body>\n</tmx>\n")
	}
}

// oneLine makes spaces of tabs, line ends and the control characters that XML forbids.
func oneLine(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text))
}

func escapeXML(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A Builder does not fail.
	return escaped.String()
}

// cell puts a space before a text that a spreadsheet would take for a formula, or for
// the start of a quoted field.
func cell(text string) string {
	if strings.ContainsAny(text[:1], `=+-@"`) {
		return " " + text
	}
	return text
}
