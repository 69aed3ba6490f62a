package lang

import (
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/token"
)

// ownScripts are those that, in practice, one language uses.
var ownScripts = []struct {
	script *unicode.RangeTable
	code   string
}{
	{unicode.Han, "zh"}, {unicode.Hiragana, "ja"}, {unicode.Katakana, "ja"}, {unicode.Hangul, "ko"},
	{unicode.Thai, "th"}, {unicode.Greek, "el"}, {unicode.Armenian, "hy"}, {unicode.Georgian, "ka"},
	{unicode.Khmer, "km"}, {unicode.Lao, "lo"}, {unicode.Myanmar, "my"}, {unicode.Tamil, "ta"},
}

// detectScript returns the language whose script has most of the letters of s.
func detectScript(s string) *Language {
	const (
		maxLetters = 200
		// Fewer Han characters than this could be a Japanese title.
		minChinese = 12
	)
	counts, letters := map[string]int{}, 0
	for _, r := range s {
		if letters == maxLetters {
			break
		}
		if !token.StartsWord(r) || char.IsDigit(r) {
			continue
		}
		letters++
		for _, own := range ownScripts {
			if r >= utf8.RuneSelf && unicode.Is(own.script, r) {
				counts[own.code]++
				break
			}
		}
	}
	// Japanese uses Han characters too, and Chinese seldom quotes kana.
	if 10*counts["ja"] > counts["zh"] {
		counts["ja"] += counts["zh"]
	}
	if counts["ja"] > counts["zh"] || counts["zh"] < minChinese {
		counts["zh"] = 0
	}
	for _, own := range ownScripts {
		if 2*counts[own.code] > letters {
			return byCode(own.code)
		}
	}
	return nil
}
