package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// The widths of an utterance: about 9, 17 and 40 words of English.
const (
	minUtterance, usualUtterance = 50, 90
	// MaxUtterance is the width beyond which speech is cut.
	MaxUtterance = 220
)

// unspacedOpeners are "then", "so", "but", "we" and the like in Chinese and Japanese.
var unspacedOpeners = strings.Fields("然后 然後 所以 但是 那么 那麼 另外 首先 其实 其實 因为 因為 如果 我们 我們 " +
	"そして しかし それで ですから")

// finalParticles end sentences of Chinese.
const finalParticles = "呢吧啊嘛吗嗎"

// Utterance returns the length of the first piece of s, which is speech with no
// punctuation. The piece has the length of a sentence, and ends where a new one
// most likely starts.
func (x *Tables) Utterance(s string) int {
	if char.Fits(s, MaxUtterance) {
		return len(s)
	}
	best, bestScore := len(s), 0
	column, word, previous := 0, 0, utf8.RuneError
	for i, r := range s {
		if column > MaxUtterance-minUtterance && best < len(s) {
			break
		}
		if char.IsAttached(r) {
			continue
		}
		if token.StartsWord(r) && (char.IsSpace(previous) || token.IsUnspaced(r) && token.IsUnspaced(previous)) {
			if column >= minUtterance {
				// A sign of a new sentence outweighs any distance from the usual length.
				distance := max(column-usualUtterance, usualUtterance-column)
				score := x.signsOfStart(s[word:i], s[i:])*MaxUtterance - distance
				if best == len(s) || score > bestScore {
					best, bestScore = i, score
				}
			}
			word = i
		}
		column, previous = column+char.Width(r), r
	}
	return best
}

// signsOfStart counts the signs that a sentence starts with next, less those that
// none ends with last, a word with the space after it.
//
//	the costs rose ¦so we cut them ¦and then we waited for‸ it
func (x *Tables) signsOfStart(last, next string) (signs int) {
	if token.IsUnspaced(token.FirstRune(next)) {
		if char.HasAnyPrefix(next, unspacedOpeners...) {
			signs += 2
		}
		if r := char.LastRune(last); char.IsSpace(r) || strings.ContainsRune(finalParticles, r) {
			signs++
		}
		return signs
	}
	first, rest := x.Fold(next)
	roles, continues := x.RolesOf(first), x.IsFunctionWord(first)
	switch {
	case roles&lang.Connective != 0 && x.Is(rest, lang.Subject|lang.Connective):
		signs = 3
	case roles&lang.Subject != 0:
		signs = 2
	case roles&lang.Opener != 0:
		signs = 1
	case continues:
		signs = -1
	}
	if unicode.IsPunct(char.LastRune(char.TrimSpaceRight(last))) {
		return signs + 2
	}
	const maxParticle = 2 // letters, which in any language make a function word likely
	word, _ := x.Fold(last)
	if x.IsFunctionWord(word) || x.RolesOf(word)&(lang.Connective|lang.Speech) != 0 ||
		!x.hasStopList() && utf8.RuneCount(word) <= maxParticle {
		signs -= 2
	}
	return signs
}
