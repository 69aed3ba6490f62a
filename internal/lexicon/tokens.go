package lexicon

import (
	"cmp"
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/token"
)

// Stored lexicons and texts hold tokens, so these rules are part of the file
// format. A word is folded, and then gives:
//
//	letters of an alphabet          the first four, which stand in for a stem
//	digits of any script            the number in ASCII, without leading zeros
//	Arabic letters                  the same, after "and", "the" and the like
//	Han and hiragana                each character
//	katakana                        the first character, and each two
//	Hangul and Ethiopic             the first syllable, and each two
//	Thai, Lao, Khmer and Burmese    each three code points
//
// The marks ? ! , : ; " ( and % are tokens too, in all their forms.
const (
	prefixLetters = 4
	runLetters    = 3
	maxDigits     = 30
)

// cutter adds texts to its Texts.
type cutter struct {
	Texts
	scanner token.Scanner

	// Each distinct word is folded once.
	seen  intern.Table
	known []word

	run      []rune // the last code points of a run of Thai or the like
	katakana rune   // the last character, if it was katakana
	buf      []byte
}

// word is what a cutter makes of a word. It has either tokens or a run.
type word struct {
	tokens   []uint32
	run      []rune
	katakana rune // if the word is one such character
	length   int
}

func (c *cutter) add(ctx context.Context, text string) error {
	const wordsPerCheck = 1 << 16
	s, end, length := &c.scanner, 0, 0
	s.Reset(text)
	for n := 1; s.Next(); n++ {
		if n%wordsPerCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if gap := text[end:s.Start]; gap == " " {
			c.endRun()
		} else if gap != "" && gap != zeroWidthSpace {
			length += c.addMarks(gap)
		}
		length += c.addWord()
		end = s.End
	}
	c.endText(length + c.addMarks(text[end:]))
	return nil
}

// zeroWidthSpace stands between the words of some Khmer and Thai texts only.
const zeroWidthSpace = "\u200b"

// addWord adds the tokens of the scanner's word, and returns its length.
func (c *cutter) addWord() int {
	spelling := c.scanner.Bytes()
	if isPlain(spelling) {
		c.endRun()
		c.tokens = append(c.tokens, c.Words.AddBytes(spelling[:min(len(spelling), prefixLetters)]))
		return len(spelling)
	}
	id := c.scanner.Intern(&c.seen)
	if int(id) == len(c.known) {
		c.known = append(c.known, c.analyze(c.seen.Word(id)))
	}
	w := &c.known[id]
	if w.katakana != 0 {
		c.addKatakana(w)
	} else if w.run == nil {
		c.endRun()
		c.tokens = append(c.tokens, w.tokens...)
	}
	for _, r := range w.run {
		c.katakana = 0
		if len(c.run) == runLetters {
			c.run = append(c.run[:0], c.run[1:]...)
		}
		c.run = append(c.run, r)
		if len(c.run) == runLetters {
			c.tokens = append(c.tokens, c.number(c.run))
		}
	}
	return w.length
}

// addKatakana joins a character with the one before, since alone it is only a sound.
func (c *cutter) addKatakana(w *word) {
	if previous := c.katakana; previous != 0 {
		c.tokens = append(c.tokens, c.number([]rune{previous, w.katakana}))
	} else {
		c.endRun()
		c.tokens = append(c.tokens, w.tokens...)
	}
	c.katakana = w.katakana
}

func isPlain(word []byte) bool {
	for _, b := range word {
		if b < 'a' || b > 'z' {
			return false
		}
	}
	return true
}

// endRun makes a token of a run that was too short to give one.
func (c *cutter) endRun() {
	if len(c.run) > 0 && len(c.run) < runLetters {
		c.tokens = append(c.tokens, c.number(c.run))
	}
	c.run, c.katakana = c.run[:0], 0
}

func (c *cutter) number(letters []rune) uint32 {
	c.buf = c.buf[:0]
	for _, r := range letters {
		c.buf = utf8.AppendRune(c.buf, r)
	}
	return c.Words.AddBytes(c.buf)
}

// addMarks adds the tokens of what stands between words, and returns its length.
func (c *cutter) addMarks(gap string) (length int) {
	c.endRun()
	for _, r := range gap {
		if mark := markOf(r); mark != "" {
			c.tokens = append(c.tokens, c.Words.Add(mark))
		}
		if !unicode.IsSpace(r) {
			length++
		}
	}
	return length
}

func markOf(r rune) string {
	switch r {
	case '?', '？', '؟', '፧':
		return "?"
	case '!', '！':
		return "!"
	case ',', '，', '、', '،', '፣':
		return ","
	case ':', '：':
		return ":"
	case ';', '；', '؛':
		return ";"
	case '"', '＂', '“', '”', '„', '«', '»', '‘', '「', '」':
		return `"`
	case '(', '（':
		return "("
	case '%', '％', '٪':
		return "%"
	}
	return ""
}

func (c *cutter) analyze(spelling string) word {
	w := word{length: utf8.RuneCountInString(spelling)}
	const mostBytes = 4096 // Folding a longer word could not be cancelled.
	letters := fold(strings.ToValidUTF8(spelling[:min(len(spelling), mostBytes)], ""))
	if len(letters) > 0 && !char.IsDigit(letters[0]) && isSoutheastAsian(letters[0]) {
		w.run = letters
		return w
	}
	if len(letters) == 1 && letters[0] >= 'ァ' && letters[0] <= 'ヿ' {
		w.katakana = letters[0]
	}
	for len(letters) > 0 {
		n := 1
		for n < len(letters) && kindOf(letters[n]) == kindOf(letters[0]) {
			n++
		}
		w.tokens = c.appendTokens(w.tokens, letters[:n])
		letters = letters[n:]
	}
	return w
}

// appendTokens appends the tokens of some letters of one kind.
func (c *cutter) appendTokens(tokens []uint32, letters []rune) []uint32 {
	switch kindOf(letters[0]) {
	case digit:
		for len(letters) > 1 && letters[0] == '0' {
			letters = letters[1:]
		}
		return append(tokens, c.number(letters[:min(len(letters), maxDigits)]))
	case syllable:
		for i := range letters {
			tokens = append(tokens, c.number(letters[max(i-1, 0):i+1]))
		}
		return tokens
	default:
		letters = arabicStem(letters)
		return append(tokens, c.number(letters[:min(len(letters), prefixLetters)]))
	}
}

// arabicStem drops the vowel marks and the clitics at the start of an Arabic
// word, which would take up its first letters. It leaves other words as they are.
func arabicStem(letters []rune) []rune {
	const tatweel, leastLetters = 'ـ', 3
	if !unicode.Is(unicode.Arabic, letters[0]) {
		return letters
	}
	word := strings.Map(func(r rune) rune {
		switch {
		case r == tatweel || unicode.IsMark(r):
			return -1
		case r == 'أ' || r == 'إ' || r == 'آ':
			return 'ا'
		}
		return r
	}, string(letters))
	for _, clitic := range [...]string{"وال", "بال", "كال", "فال", "لل", "ال", "و"} {
		if stem, ok := strings.CutPrefix(word, clitic); ok && utf8.RuneCountInString(stem) >= leastLetters {
			return []rune(stem)
		}
	}
	return []rune(cmp.Or(word, string(letters)))
}

type kind int

const (
	letter kind = iota
	digit
	syllable
)

func kindOf(r rune) kind {
	const firstHangul = 0x1100
	switch {
	case char.IsDigit(r):
		return digit
	case r >= firstHangul && unicode.In(r, unicode.Hangul, unicode.Ethiopic):
		return syllable
	}
	return letter
}

func isSoutheastAsian(r rune) bool {
	const firstThai = 0xe00
	return r >= firstThai && unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// IsNumber reports whether a token is a number.
func IsNumber(token string) bool { return token != "" && char.IsDigit(rune(token[0])) }

// fold takes a word in lower case to its compatible form, with ASCII digits and
// no accents.
func fold(word string) []rune {
	word = strings.ReplaceAll(norm.NFKD.String(word), "ß", "ss")
	return []rune(norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
			return unicode.ToLower(r)
		case r >= 0x300 && r <= 0x36f:
			return -1
		case unicode.IsDigit(r):
			return '0' + token.DigitValue(r)
		}
		return r
	}, word)))
}
