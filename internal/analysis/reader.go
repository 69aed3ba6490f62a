package analysis

import (
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/token"
)

// wordsPerBatch is few enough to stay in cache, and to let a huge text be
// cancelled.
const wordsPerBatch = 4096

// Reader numbers the folded words of texts, unstemmed, a batch at a time.
// [Analyzer.Stems] then gives the stems of each. Word n-grams depend on a
// word's neighbours, so for those it numbers the finished n-grams instead. It is
// not safe for concurrent use.
//
//	for r.Reset(text); r.More(); {
//		ids := r.Next(&table)
//	}
type Reader struct {
	analyzer *Analyzer
	scanner  token.Scanner
	tokens   []string // given in place of a text
	more     bool
	ids      []uint32
	joiner   joiner
}

// NewReader returns a reader with no text.
func (a *Analyzer) NewReader() *Reader {
	return &Reader{analyzer: a, scanner: token.Scanner{Rules: a.Rules}}
}

// Reset starts on a text, and lets go of the last.
func (r *Reader) Reset(text string) {
	r.scanner.Reset(text)
	r.joiner.reset()
	r.tokens, r.more = nil, true
}

// ResetTokens starts on a text that is already cut. Empty tokens are ignored.
func (r *Reader) ResetTokens(tokens []string) {
	r.Reset("")
	r.tokens = tokens
}

// More reports whether the text may have more words.
func (r *Reader) More() bool { return r.more }

// Next returns the numbers in the table of the next words. The next call
// overwrites them.
func (r *Reader) Next(table *intern.Table) []uint32 {
	if r.analyzer.JoinsWords() {
		return r.joiner.join(r.analyzer, r.nextWords(&r.joiner.words), table)
	}
	return r.nextWords(table)
}

func (r *Reader) nextWords(words *intern.Table) []uint32 {
	ids := r.ids[:0]
	for ; len(r.tokens) > 0 && len(ids) < wordsPerBatch; r.tokens = r.tokens[1:] {
		if r.tokens[0] != "" {
			ids = append(ids, words.Add(r.tokens[0]))
		}
	}
	for len(ids) < wordsPerBatch && r.scanner.Next() {
		ids = append(ids, r.scanner.Intern(words))
	}
	r.ids, r.more = ids, len(ids) == wordsPerBatch
	return ids
}
