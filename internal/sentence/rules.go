package sentence

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// endsSentence reports whether the sentence ends at the junction, which may
// close an aside in the middle of it.
func (j *junction) endsSentence(closesAside bool) bool {
	switch {
	case j.morePunctuationFollows(), j.sourceFollowsQuotation():
		return false
	case j.stops() == "":
		return j.hasSpace() && j.spaceEndsThaiSentence()
	case smileyLength(j.stops()) > 0:
		return j.smileyEndsSentence()
	case closesAside:
		return j.asideEndsSentence()
	case j.isFirm():
		return !j.isWideDecimalPoint() && !j.particleFollowsQuotation() && !j.attributionFollows()
	case !j.hasSpace():
		return j.lostItsSpace() || j.endsAfterNotes()
	case j.particleFollowsQuotation():
		return false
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
	r := token.FirstRune(j.Text[j.next:])
	if char.IsStop(r) {
		return !j.hasSpace() || !token.StartsWord(token.FirstRune(j.Text[j.next+1:])) // but not ".NET"
	}
	return r == ',' || r == ';' || r == ':' || r == '&' || r == '、' || r == '，'
}

// He ate ten (!)‸ Danish pastries (he was hungry.) ¦The rest went stale.
func (j *junction) asideEndsSentence() bool {
	return j.hasSpace() && token.StartsWord(char.LastRune(j.before())) &&
		!j.words.CapitalNouns && j.words.Opens(j.after())
}

// 今天下雨。¦对吗?¦对!
func (j *junction) isFirm() bool {
	beforeWide := !j.hasSpace() && char.IsWide(token.FirstRune(j.Text[j.next:]))
	return char.IsFirmStop(token.FirstRune(j.stops())) ||
		beforeWide && (j.stops() != "." || char.IsWide(char.LastRune(j.before())))
}

// 约为３．‸１４
func (j *junction) isWideDecimalPoint() bool {
	return j.stops() == "．" && unicode.IsDigit(char.LastRune(j.before())) &&
		unicode.IsDigit(token.FirstRune(j.Text[j.end:]))
}

// 「元気？」‸と言った。그는 "비가 온다."‸고 말했다.
func (j *junction) particleFollowsQuotation() bool {
	s := j.Text[j.next:]
	if !j.hasClosers() || !char.IsWide(token.FirstRune(s)) {
		return false
	}
	if !j.hasSpace() && unicode.Is(unicode.Hangul, token.FirstRune(s)) {
		return true // Korean parts its words with spaces, so this is an ending.
	}
	s = norm.NFC.String(s[:min(len(s), MaxListed)])
	return char.HasAnyPrefix(s, "と", "って", "라고", "라며", "라는", "이라고", "하고 ", "하며 ", "고 ", "며 ")
}

// “船已经到了。”‸她说。
func (j *junction) attributionFollows() bool {
	const maxClause = 12 * len("她")
	if !j.hasClosers() || j.start == j.firstWord { // The quotation does not open the sentence.
		return false
	}
	s := j.Text[j.next:min(len(j.Text), j.next+maxClause)]
	end := char.Skip(s, 0, token.StartsWord)
	return strings.ContainsRune("说說道问問答喊", char.LastRune(s[:end])) && char.HasAnyPrefix(s[end:], "。", "，")
}

// It was the end.¦The next day we used errors.‸Is on example.‸Org.
func (j *junction) lostItsSpace() bool {
	next, quoted := j.after(), j.Text[j.closers] == '"' && j.nextWord == j.closers+1
	if !quoted && j.nextWord != j.closers || !char.IsCapital(token.FirstRune(next)) {
		return false
	}
	word := j.wordBefore()
	_, rest := j.words.Fold(next)
	spaced := char.IsSpace(token.FirstRune(rest)) && !char.IsAllCapitals(leadingWord(next)) &&
		(word == "" || char.IsSpace(char.LastRune(j.Text[:j.stop-len(word)])))
	switch {
	case !quoted && !spaced, strings.Contains(word, "."), j.abbreviation(word)&^lang.Counting != 0:
		return false
	case quoted:
		return true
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
	return !strings.HasPrefix(next, "I ") && !char.StartsLower(next) && !char.IsDigit(token.FirstRune(next))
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
		if !char.IsCapital(token.FirstRune(s)) || !char.IsSpace(token.FirstRune(rest)) {
			break
		}
		s = rest[char.SkipSpace(rest, 0):]
		if j.words.Is(s, lang.Speech) {
			return true
		}
	}
	return false
}

// Great hotel :) ¦We will be back. I 😍‸ New York.
func (j *junction) smileyEndsSentence() bool {
	emoji := j.stops()[0] > unicode.MaxASCII
	return j.hasSpace() && (j.words.Opens(j.after()) || !emoji && char.IsCapital(token.FirstRune(j.after())))
}

// smileyLength returns the bytes of the ":)", ";-D" or emoji that s starts with.
func smileyLength(s string) int {
	switch {
	case s != "" && s[0] > unicode.MaxASCII:
		return char.Skip(s, 0, func(r rune) bool { return 0x1f300 <= r && r <= 0x1faff })
	case s == "" || s[0] != ':' && s[0] != ';':
		return 0
	}
	mouth := strings.TrimPrefix(s[1:], "-")
	if !char.HasAnyPrefix(mouth, ")", "(", "D", "P") {
		return 0
	}
	if rest := strings.TrimLeft(mouth, mouth[:1]); rest == "" || char.IsSpace(token.FirstRune(rest)) {
		return len(s) - len(rest)
	}
	return 0
}

// he said no. ¦why? ¦96 people died. ¦nobody knows.
func (j *junction) inLowerCase() bool {
	s := j.before()[j.firstWord:]
	if char.IsDigit(token.FirstRune(s)) && !j.words.CapitalNouns && char.Fits(s, maxAside) {
		return strings.ContainsFunc(s, unicode.IsLower) && !strings.ContainsFunc(s, char.IsCapital)
	}
	return unicode.IsLower(token.FirstRune(s))
}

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

// leadingWord returns the letters that s starts with, or the first of very many.
func leadingWord(s string) string {
	s = s[:min(len(s), 2*MaxListed)]
	return s[:char.Skip(s, 0, func(r rune) bool { return token.StartsWord(r) || char.IsAttached(r) })]
}
