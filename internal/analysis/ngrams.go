package analysis

import (
	"cmp"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/token"
)

// Range is the lengths from Min to Max, both included.
type Range struct{ Min, Max int }

// MaxGram is the length of the longest n-gram.
const MaxGram = 32

// charGrams yields the runs of characters within s, and reports whether to go on.
// If s is too short for a length, it stands for that length and all greater ones.
func charGrams(yield func(string) bool, s string, lengths Range) bool {
	characters := utf8.RuneCountInString(s)
	for n := lengths.Min; n <= lengths.Max; n++ {
		if characters <= n {
			return yield(s)
		}
		var starts [MaxGram]int // of the last n characters, as a ring
		seen := 0
		for at := range s {
			if seen >= n && !yield(s[starts[seen%n]:at]) {
				return false
			}
			starts[seen%n] = at
			seen++
		}
		if !yield(s[starts[seen%n]:]) {
			return false
		}
	}
	return true
}

// scriptGrams yields the n-grams of a word at the lengths that carry about as
// much in its script as the given ones do in an alphabet.
func scriptGrams(yield func(string) bool, word string, alphabet Range) bool {
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case first < utf8.RuneSelf:
	case unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return charGrams(yield, word, Range{1, 2})
	case unicode.In(first, unicode.Hangul, unicode.Ethiopic):
		return charGrams(yield, word, Range{1, 1}) && charGrams(yield, " "+word+" ", Range{2, 3})
	case token.IsUnspaced(first):
		return charGrams(yield, word, Range{2, 4})
	}
	return charGrams(yield, " "+word+" ", alphabet)
}

// joiner turns a text's words into word n-grams: stems joined by spaces.
type joiner struct {
	words  intern.Table // as written
	stems  []string     // of each; "" for a stop word
	window []byte       // the last stems, each followed by a space
	starts []int        // of each stem in the window
	ids    []uint32
}

// reset starts on a text. The stems are a cache, which each worker has, so they
// are forgotten once there are many.
func (j *joiner) reset() {
	if j.words.Len() > maxWords {
		*j = joiner{}
	}
	j.window, j.starts = j.window[:0], j.starts[:0]
}

// join returns the numbers in grams of the n-grams that end with the given
// words.
func (j *joiner) join(a *Analyzer, words []uint32, grams *intern.Table) []uint32 {
	for id := len(j.stems); id < j.words.Len(); id++ {
		// Both forms of each word would multiply the n-grams, so the plain one serves.
		exact, unaccented := a.stems(j.words.Word(uint32(id)))
		j.stems = append(j.stems, cmp.Or(unaccented, exact))
	}
	lengths, ids := a.WordGrams, j.ids[:0]
	for _, id := range words {
		if j.stems[id] == "" {
			continue
		}
		j.starts = append(j.starts, len(j.window))
		j.window = append(j.window, j.stems[id]...)
		for n := lengths.Min; n <= min(lengths.Max, len(j.starts)); n++ {
			ids = append(ids, grams.AddBytes(j.window[j.starts[len(j.starts)-n]:]))
		}
		j.window = append(j.window, ' ')
	}
	j.ids = ids
	j.keepLast(lengths.Max - 1)
	return ids
}

// keepLast drops the stems that no later n-gram can begin with.
func (j *joiner) keepLast(n int) {
	old := len(j.starts) - n
	if old <= 0 {
		return
	}
	cut := j.starts[old]
	j.window = append(j.window[:0], j.window[cut:]...)
	j.starts = append(j.starts[:0], j.starts[old:]...)
	for i := range j.starts {
		j.starts[i] -= cut
	}
}
