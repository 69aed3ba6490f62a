package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/char"
)

// A hyphen at the end of a line may break a word or belong to it. The text's
// other words decide: "har-bour" is mended, and "low-cost" keeps its hyphen.

const softHyphen = '\u00ad'

func inWord(r rune) bool { return unicode.IsLetter(r) || char.IsAttached(r) || r == '-' }

// brokenWord returns the two parts of a word that a hyphen at the end of line a
// leaves to be finished on line b, or nothing.
func brokenWord(a, b line) (left, right string) {
	hyphen, size := utf8.DecodeLastRuneInString(a.text)
	if hyphen != '-' && hyphen != '‐' && hyphen != softHyphen || !char.StartsLower(b.text) {
		return "", ""
	}
	head := a.text[:len(a.text)-size]
	left = head[len(strings.TrimRightFunc(head, inWord)):]
	if !unicode.IsLetter(char.LastRune(left)) {
		return "", ""
	}
	return left, b.text[:char.Skip(b.text, 0, inWord)]
}

var (
	// compoundStarts are followed by a hyphen more often than they start a word.
	compoundStarts = strings.Fields("well self non half ill so high low long short full cross third two three")
	// compoundEnds follow a hyphen more often than they end a word.
	compoundEnds = strings.Fields("based like free specific wide term level scale known driven oriented related")
	// conjunctions follow a hyphen that stands for a word: "pre- and post-war".
	conjunctions = strings.Fields("and or und oder en och og")
)

// isCompound reports whether the parts of a broken word show by themselves that
// the hyphen is part of it.
func isCompound(left, right string) bool {
	isAdverb := len(left) > len("apply") && strings.HasSuffix(left, "ly") && strings.HasSuffix(right, "ed")
	return isAdverb || slices.Contains(compoundEnds, right) ||
		strings.Contains(left+right, "-") || char.Fits(left, 1) || char.IsAllCapitals(left) ||
		slices.Contains(compoundStarts, strings.ToLower(left)) || slices.Contains(conjunctions, right)
}

// isHyphenated reports whether words are broken at the ends of lines. In all but
// a very short text, one could be a compound.
func (t lines) isHyphenated() bool {
	const linesPerHyphen, fewLines = 25, 6
	var last line
	count, hyphens := 0, 0
	for l := range t.written() {
		if left, right := brokenWord(last, l); left != "" && !isCompound(left, right) {
			hyphens++
		}
		count, last = count+1, l
	}
	return hyphens*linesPerHyphen >= count && (hyphens > 1 || hyphens == 1 && count <= fewLines)
}

// spellings counts how often the text has, unbroken and in lower case, each
// broken word, its compound, and its two parts.
func (d *draft) spellings() map[string]int {
	counts := map[string]int{}
	var last line
	for l := range d.written() {
		if left, right := brokenWord(last, l); left != "" && d.step(4*(bytesPerEntry+len(left)+len(right))) {
			left = strings.ToLower(left)
			counts[left+right], counts[left+"-"+right] = 0, 0
			counts[left], counts[right] = 0, counts[right]-1 // The break itself will be counted.
		}
		last = l
	}
	if len(counts) == 0 {
		return counts
	}
	for word := range strings.FieldsFuncSeq(d.text, func(r rune) bool { return !inWord(r) }) {
		word = strings.ToLower(word)
		if n, wanted := counts[word]; wanted {
			counts[word] = n + 1
		}
		if !d.step(0) {
			break
		}
	}
	return counts
}

// keepsHyphen reports whether a broken word is written with its hyphen.
func keepsHyphen(left, right string, spellings map[string]int) bool {
	const maxSyllable = 3 // "in" and "to" are words, and so is "into"
	lower := strings.ToLower(left)
	if joined, hyphenated := spellings[lower+right], spellings[lower+"-"+right]; joined != hyphenated {
		return hyphenated > joined
	}
	areWords := spellings[lower] > 0 && spellings[right] > 0
	return isCompound(left, right) || areWords && !char.Fits(left, maxSyllable) && !char.Fits(right, maxSyllable)
}
