package sentence

import (
	"strconv"
	"strings"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// The rules here are for citations, notes and numbered steps.

// Pacific Fed.‸ Sav.‸ & Loan; J.‸ Biol.‸ Chem.‸ 12
//
// The words of a cited title are clipped one after another, up to a number or a
// mark that starts no sentence. The junction notes where that is.
func (j *junction) inCitedTitle(word string) bool {
	const maxWords = 5
	if j.stop < j.titleEnd {
		return true
	}
	if !isClipped(word) || j.hasClosers() {
		return false
	}
	s := j.Text[j.next:]
	for i := range maxWords {
		clipped := leadingWord(s)
		rest, dotted := strings.CutPrefix(s[len(clipped):], ".")
		if !dotted || !isClipped(clipped) || i == 0 && j.words.Is(s, ^lang.Role(0)) || j.words.Opens(s) {
			return false // He left Rome. ¦Fig. 3 shows why.
		}
		s = rest[char.SkipSpace(rest, 0):]
		if r := token.FirstRune(s); char.IsDigit(r) || r == '&' || r == ',' {
			j.titleEnd = len(j.Text) - len(s)
			return true
		}
	}
	return false
}

func isClipped(word string) bool {
	const maxClipped = 7 // "Environ", "Psychol"
	return char.IsCapital(token.FirstRune(word)) && !char.Fits(word, 1) && char.Fits(word, maxClipped) &&
		!char.IsAllCapitals(word)
}

// 12 Cal.‸ 3d 410. It came on 12 May. ¦20 were sold.
func (j *junction) citesVolume(word string) bool {
	const maxClipped = 4
	return char.IsDigit(token.FirstRune(j.after())) && isClipped(word) && char.Fits(word, maxClipped) &&
		isQuantity(j.wordBehind(word)) && !j.words.CapitalNouns && !j.words.Is(word, lang.Time)
}

// He wrote "it is done."‸ (Lee 55).
func (j *junction) sourceFollowsQuotation() bool {
	if !j.hasClosers() || !isBracket(token.FirstRune(j.Text[j.next:])) {
		return false
	}
	end, closer := skipEnclosed(j.Text, j.next)
	return end > closer && strings.ContainsRune(".,;", token.FirstRune(j.Text[end:]))
}

// It rose under pressure.12 ¦It fell later.3,4 ¦See Fig.‸3 Above.
//
// The junction takes in the numbers of the notes.
func (j *junction) endsAfterNotes() bool {
	const minLetters, maxNotes = 3, len("12,13,15–19")
	s := j.Text[:min(len(j.Text), j.end+maxNotes)]
	end := char.Skip(s, j.end, func(r rune) bool { return char.IsDigit(r) || r == ',' || r == '-' || r == '–' })
	next := char.SkipSpace(j.Text, end)
	if !isQuantity(s[j.end:end]) || next == end || !char.IsCapital(token.FirstRune(j.Text[next:])) {
		return false
	}
	word := j.wordBefore()
	closed := j.hasClosers() || char.IsCloser(char.LastRune(j.before()))
	if !closed && char.Fits(word, minLetters-1) || isQuantity(word) || j.abbreviation(word) != 0 {
		return false
	}
	j.endAt(end)
	return true
}

// Steps: 1.‸ Open the lid 2.‸ Pour the water
func (j *junction) numbersStep(number string) bool {
	const maxStep = 200 // columns
	if char.Skip(number, 0, char.IsDigit) < len(number) {
		return false
	}
	n, _ := strconv.Atoi(number) // It is a few digits.
	head := j.Text[:j.stop-len(number)]
	if n == 1 {
		step, _, more := strings.Cut(j.Text[j.end:min(len(j.Text), j.end+maxStep*char.MaxColumnBytes)], " 2. ")
		return more && char.Fits(step, maxStep) && char.LastRune(char.TrimSpaceRight(head)) == ':'
	}
	// The first number may have been taken for a list's, and left out of the sentence.
	head = head[max(0, j.start-len("1. "), len(head)-maxStep*char.MaxColumnBytes):]
	last := strings.LastIndex(head, strconv.Itoa(n-1)+". ")
	if last < 0 || !char.Fits(head[last:], maxStep) {
		return false
	}
	before := j.Text[:j.stop-len(number)-len(head)+last]
	if len(before) < j.start {
		return (before == "" || before[len(before)-1] == j.Newline) && !j.words.Opens(j.after())
	}
	return before == "" || char.IsSpace(char.LastRune(before))
}
