package summarize

import (
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/text"
)

// CountWords counts the words of s as a budget does. They are what white space
// separates, as for [strings.Fields], but each letter of a script that is written
// without spaces, such as Chinese, Japanese or Thai, counts as one.
func CountWords(s string) int {
	n, _ := firstWords(s, math.MaxInt)
	return n
}

// firstWords counts up to limit words of s, and returns the offset at which
// the next one starts.
func firstWords(s string, limit int) (n, next int) {
	const asciiSpaces uint64 = 1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r'
	afterSpace, unspacedAt := 1, -1 // the count at the latest unspaced letter
	for i := 0; i < len(s); {
		space, size := int(asciiSpaces>>s[i]&1), 1
		if s[i] >= utf8.RuneSelf {
			var r rune
			switch r, size = utf8.DecodeRuneInString(s[i:]); {
			case unicode.IsSpace(r):
				space = 1
			case text.IsUnspaced(r):
				if unspacedAt == n {
					afterSpace = 1
				}
				unspacedAt = n + afterSpace
			}
		}
		if n += afterSpace &^ space; n > limit {
			return limit, i
		}
		afterSpace = space
		i += size
	}
	return n, len(s)
}
