package token

// InChunk reports whether a byte belongs to a chunk: a run of text between ASCII
// white space and common punctuation, which no word crosses unless
// [Rules.Names] or [Rules.SkipAddresses] is set.
func InChunk(b byte) bool { return b >= '0' || b == '\'' }

// NextBoundary returns an offset, from i on or else len(s), that no word crosses.
func NextBoundary(s string, i int) int {
	for i < len(s) && InChunk(s[i]) && !startsIdeograph(s[i]) {
		i++
	}
	return min(i, len(s))
}
