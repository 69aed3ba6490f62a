package main

import (
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/translate"
)

// sampleSize is how many segments are looked at.
const sampleSize = 50

// warn notes what would make sacreBLEU's scores, and so these, misleading.
func (r *report) warn(reference []string, systems map[string][]string, tokenizer translate.Tokenizer) {
	n := min(len(reference), sampleSize)
	if tokenizer == translate.Tokenizer13a && lacksSpaces(reference[:n]) {
		r.Warnings = append(r.Warnings,
			"the reference has no spaces between its words, so BLEU wants -tokenize zh or -tokenize char")
	}
	for _, s := range r.Systems {
		if isDecomposed(systems[s.Name][:n]) != isDecomposed(reference[:n]) {
			r.Warnings = append(r.Warnings,
				s.Name+" and the reference encode accents differently, so that those do not match: save both as NFC")
		}
	}
}

// isDecomposed reports whether the segments are in NFD, and that matters.
func isDecomposed(segments []string) (matters bool) {
	for _, segment := range segments {
		if !norm.NFD.IsNormalString(segment) {
			return false
		}
		matters = matters || !norm.NFC.IsNormalString(segment)
	}
	return matters
}

// lacksSpaces reports whether the segments are mostly in a script that is
// written without spaces, and have not been cut into words.
func lacksSpaces(segments []string) bool {
	const longWord = 5 // characters
	unspaced, spaces := 0, 0
	for _, segment := range segments {
		spaces++
		for _, r := range segment {
			if r == ' ' {
				spaces++
			} else if r > unicode.MaxLatin1 && unicode.In(r, unspacedScripts...) {
				unspaced++
			}
		}
	}
	return unspaced > longWord*spaces
}

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}
