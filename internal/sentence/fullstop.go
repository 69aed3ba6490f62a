package sentence

import (
	"strings"
	"unicode"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// endsAtFullStop is endsSentence for one full stop with white space after it.
func (j *junction) endsAtFullStop() bool {
	word, next := j.wordBefore(), j.after()
	roles, number := j.abbreviation(word), char.IsNumber(word)
	switch {
	case roles == 0 && !number && unicode.IsLower(token.FirstRune(word)) && char.IsCapital(token.FirstRune(next)):
		return true // Most are as plain as this. ¦They need no other rule.
	case roles&lang.Leading != 0 && !j.hasClosers(): // Dr.‸ Li
		return false
	case j.endsLine() && (j.inLowerCase() || roles == 0 || !char.StartsLower(next)):
		return true
	case number && (j.numbersLine(word) || j.isDate(word) || j.numbersStep(word)), j.countsNumber(roles),
		j.inCitedTitle(word), j.citesVolume(word):
		return false
	case number && j.words.CapitalNouns, j.words.NumeralsLead && char.IsRoman(word): // der 1.‸ FC Köln; IV.‸ Murat
		return j.openerFollows()
	case number && j.words.Ordinals, roles&lang.Trailing != 0:
		return j.capitalFollows()
	case roles&(lang.Leading|lang.Ambiguous) != 0:
		return j.openerFollows()
	case !char.StartsLower(next), j.startsWithoutCapital():
		return true
	case j.inLowerCase():
		return !j.hasClosers() || !j.words.Is(next, lang.Speech)
	}
	return j.isCarelessEnd(word, roles)
}

// 2.‸ Mix well. Figure 2.‸ The results.
func (j *junction) numbersLine(number string) bool {
	head := j.Text[j.firstWord : j.stop-len(number)]
	_, rest := j.words.Fold(head)
	return head == "" || j.words.Is(head, lang.Label) && len(rest) <= MaxListed && char.SkipSpace(rest, 0) == len(rest)
}

// Am 3.‸ Oktober
func (j *junction) isDate(number string) bool {
	return j.words.Is(j.after(), lang.Dated) && (j.words.Ordinals || char.IsDigit(token.FirstRune(number)))
}

// See no.‸ 12 in vol.‸ II. He said no. ¦I left.
func (j *junction) countsNumber(roles lang.Role) bool {
	next := j.after()
	return roles&(lang.Counting|lang.Trailing) != 0 && char.IsDigit(token.FirstRune(next)) ||
		roles == lang.Counting && char.IsRoman(leadingWord(next)) && !strings.HasPrefix(next, "I ")
}

// The U.S.‸ Senate rose at 9 p.m. ¦However, talks went on.
func (j *junction) openerFollows() bool {
	if j.inLowerCase() && char.StartsLower(j.after()) || j.inCapitals() {
		return j.words.isListedOpener(j.after())
	}
	return j.words.Opens(j.after()) || !j.words.hasStopList() && j.isSmallElsewhere(j.after())
}

// We sell pears, etc.‸ and buy figs, etc. ¦Prices vary.
func (j *junction) capitalFollows() bool {
	next := j.after()
	if j.words.CapitalNouns || char.StartsLower(next) {
		return j.openerFollows()
	}
	return !char.IsInitial(next) && (!j.inCapitals() || j.words.isListedOpener(next))
}

// Sales rose. ¦`go vet` passes. De rest staat er. ¦'s Avonds eet hij.
func (j *junction) startsWithoutCapital() bool {
	return j.Text[j.next] == '`' || j.Text[j.next] == '[' ||
		j.next < j.nextWord && char.SecondRune(j.after()) == ' ' && j.words.Language.Code() == "nl"
}

// The soln.‸ was heated. We tried it. ¦gzip was faster. The tests pass. ¦i will merge.
func (j *junction) isCarelessEnd(word string, roles lang.Role) bool {
	const maxAbbreviation = 4 // letters in most of those that are not listed
	if j.hasClosers() || j.next < j.nextWord || j.words.CapitalNouns {
		return false
	}
	return !char.Fits(word, maxAbbreviation) ||
		roles == 0 && (j.words.IsFunctionWord(j.words.key) || j.words.isListedOpener(j.after()))
}
