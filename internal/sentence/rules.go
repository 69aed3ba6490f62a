package sentence

import (
	"strings"
	"unicode"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// endsSentence reports whether the sentence ends at the junction, which may
// close an aside in the middle of it.
func (j *junction) endsSentence(closesAside bool) bool {
	switch {
	case j.morePunctuationFollows():
		return false
	case closesAside:
		return j.asideEndsSentence()
	case j.isFirm():
		return !j.isWideDecimalPoint() && !j.particleFollowsQuotation()
	case !j.hasSpace():
		return j.lostItsSpace()
	case j.stops() == "." && !strings.HasSuffix(j.before(), ". "):
		return j.endsAtFullStop()
	case j.endsLine():
		return true
	case strings.Trim(j.stops(), ".…") == "":
		return j.ellipsisEndsSentence()
	case j.speakerFollows():
		return false
	}
	return !char.StartsLower(j.after()) || j.inLowerCase() && !j.hasClosers()
}

// Pears, etc.‸, are sold. He paused .‸ .‸ . and went on.
func (j *junction) morePunctuationFollows() bool {
	r := char.FirstRune(j.Text[j.next:])
	if char.IsStop(r) {
		return !j.hasSpace() || !token.StartsWord(char.FirstRune(j.Text[j.next+1:])) // but not ".NET"
	}
	return r == ',' || r == ';' || r == ':' || r == '、' || r == '，'
}

// He ate ten (!)‸ Danish pastries (he was hungry.) ¦The rest went stale.
func (j *junction) asideEndsSentence() bool {
	return j.hasSpace() && token.StartsWord(char.LastRune(j.before())) &&
		!j.words.CapitalNouns && j.words.Opens(j.after())
}

// 今天下雨。¦对吗?¦对!
func (j *junction) isFirm() bool {
	beforeWide := !j.hasSpace() && char.IsWide(char.FirstRune(j.Text[j.next:]))
	return char.IsFirmStop(char.FirstRune(j.stops())) ||
		beforeWide && (j.stops() != "." || char.IsWide(char.LastRune(j.before())))
}

// 约为３．‸１４
func (j *junction) isWideDecimalPoint() bool {
	return j.stops() == "．" && unicode.IsDigit(char.LastRune(j.before())) &&
		unicode.IsDigit(char.FirstRune(j.Text[j.end:]))
}

// 「元気？」‸と言った。
func (j *junction) particleFollowsQuotation() bool {
	rest, to := strings.CutPrefix(j.Text[j.end:], "と") // A decomposed ど starts so too.
	return j.hasClosers() && (to && !char.IsAttached(char.FirstRune(rest)) || strings.HasPrefix(j.Text[j.end:], "って"))
}

// It was the end.¦The next day we used errors.‸Is on example.‸Org.
func (j *junction) lostItsSpace() bool {
	next, quoted := j.after(), j.Text[j.closers] == '"' && j.nextWord == j.closers+1
	if !quoted && j.nextWord != j.closers || !char.IsCapital(char.FirstRune(next)) {
		return false
	}
	word := j.wordBefore()
	if j.words.abbreviation(word, false)&^lang.Counting != 0 || strings.Contains(word, ".") {
		return false
	}
	_, rest := j.words.Fold(next)
	switch {
	case quoted:
		return true
	case !char.IsSpace(char.FirstRune(rest)), char.IsAllCapitals(leadingWord(next)),
		word != "" && !char.IsSpace(char.LastRune(j.Text[:j.stop-len(word)])):
		return false
	case j.words.Language.Code() == "en": // Many of its stop words are names in code too.
		return j.words.isListedOpener(next)
	}
	return j.words.Opens(next)
}

// We flew to the U.S.⏎¦Prices were high.
func (j *junction) endsLine() bool { return !j.Wrapped && j.breaksLine() }

// Well...‸ maybe not. We waited… ¦Nothing came.
func (j *junction) ellipsisEndsSentence() bool {
	next := j.after()
	if j.words.CapitalNouns {
		return j.words.Opens(next)
	}
	return !strings.HasPrefix(next, "I ") && !char.StartsLower(next) && !char.IsDigit(char.FirstRune(next))
}

// "Why not?"‸ Ana Li replied.
func (j *junction) speakerFollows() bool {
	const maxNames = 2
	s := j.after()
	if !j.hasClosers() || j.words.Opens(s) && !strings.HasPrefix(s, "I ") {
		return false
	}
	for range maxNames {
		_, rest := j.words.Fold(s)
		if !char.IsCapital(char.FirstRune(s)) || !char.IsSpace(char.FirstRune(rest)) {
			break
		}
		s = rest[char.SkipSpace(rest, 0):]
		if j.words.Is(s, lang.Speech) {
			return true
		}
	}
	return false
}

// he said no. ¦why? ¦nobody knows.
func (j *junction) inLowerCase() bool { return unicode.IsLower(char.FirstRune(j.Text[j.firstWord:])) }

// MR.‸ LI WENT TO THE U.K. ¦THE TRIP WAS LONG.
func (j *junction) inCapitals() bool {
	return startsInCapitals(j.before()[j.firstWord:]) && startsInCapitals(j.after())
}

func startsInCapitals(s string) bool {
	left := 12 // letters enough to get past an acronym
	for _, r := range s[:min(len(s), 2*MaxListed)] {
		if left == 0 || unicode.IsLower(r) {
			return left == 0
		}
		if token.StartsWord(r) {
			left--
		}
	}
	return true
}

func leadingWord(s string) string { return s[:char.Skip(s, 0, token.StartsWord)] }
