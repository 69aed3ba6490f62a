package vsm

import "github.com/lexspace/lexspace/internal/text"

// batchSize is how many words are numbered at a time: few enough to stay in
// cache and to let a huge document be cancelled.
const batchSize = 4096

// splitter numbers the words of a document, a batch at a time.
type splitter struct {
	rules text.Rules
	ids   []uint32 // the current batch

	scanner text.Scanner
	tokens  []string // given in place of a text

	// Scripts without spaces give each pair of adjacent characters as a word.
	pair    []byte // the last such character
	pairEnd int    // where it ends
	lone    bool   // it is in ids only until a neighbour turns up
}

// reset starts on a document, which is a text or else its tokens.
func (s *splitter) reset(text string, tokens []string) {
	s.scanner.Rules = s.rules
	s.scanner.Reset(text)
	s.tokens, s.pairEnd, s.lone = tokens, -1, false
}

// next fills ids with the next words' numbers in the lexicon, and reports
// whether there were any.
func (s *splitter) next(words *text.Lexicon) bool {
	ids := s.ids[:0]
	for ; len(s.tokens) > 0 && len(ids) < batchSize; s.tokens = s.tokens[1:] {
		if s.tokens[0] != "" {
			ids = append(ids, words.Add(s.tokens[0]))
		}
	}
	for (len(ids) < batchSize || s.lone) && s.scanner.Next() {
		if s.scanner.Unspaced() {
			ids = s.appendUnspaced(ids, words)
		} else {
			ids, s.lone = append(ids, words.AddScanned(&s.scanner)), false
		}
	}
	s.ids = ids
	return len(ids) > 0
}

// appendUnspaced appends the pair that the current character ends, and the
// character itself if it is an ideograph or stands alone.
func (s *splitter) appendUnspaced(ids []uint32, words *text.Lexicon) []uint32 {
	char, joined := s.scanner.Bytes(), s.scanner.Start == s.pairEnd
	if joined {
		if s.lone {
			ids = ids[:len(ids)-1]
		}
		s.pair = append(s.pair, char...)
		ids = append(ids, words.AddBytes(s.pair))
	}
	if !joined || s.scanner.Ideograph() {
		ids = append(ids, words.AddBytes(char))
	}
	s.pair, s.pairEnd, s.lone = append(s.pair[:0], char...), s.scanner.End, !joined && !s.scanner.Ideograph()
	return ids
}

// joiner turns a document's words into word n-grams.
type joiner struct {
	words   text.Lexicon // as written
	stems   []string     // of each; "" for a stop word
	stemmer text.Stemmer
	window  []byte // the last stems, each followed by a space
	starts  []int  // of each stem in the window
	ids     []uint32
}

// reset starts on a document.
func (j *joiner) reset() { j.window, j.starts = j.window[:0], j.starts[:0] }

// join returns the numbers in grams of the n-grams that end with the given
// words.
func (j *joiner) join(a *analyzer, words []uint32, grams *text.Lexicon) []uint32 {
	for id := len(j.stems); id < j.words.Len(); id++ {
		j.stems = append(j.stems, a.reduce(&j.stemmer, j.words.Word(uint32(id))))
	}
	lengths, ids := a.opts.WordGrams, j.ids[:0]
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

	// Keep only the stems that a later n-gram can begin with.
	if old := len(j.starts) - (lengths.Max - 1); old > 0 {
		cut := j.starts[old]
		j.window, j.starts = append(j.window[:0], j.window[cut:]...), append(j.starts[:0], j.starts[old:]...)
		for i := range j.starts {
			j.starts[i] -= cut
		}
	}
	return ids
}
