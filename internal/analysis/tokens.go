package analysis

import (
	"iter"
	"strings"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/token"
)

// Token is a term, and the offsets of the word or words that gave it.
type Token struct {
	Term       string
	Start, End int
}

// Tokens yields the terms of a text in order.
func (a *Analyzer) Tokens(text string) iter.Seq[Token] {
	return a.tokens(func(yield func(Token) bool) {
		s := token.Scanner{Rules: a.Rules}
		for s.Reset(text); s.Next(); {
			if !yield(Token{Term: spelling(text, &s), Start: s.Start, End: s.End}) {
				return
			}
		}
	})
}

// TokensOf is [Analyzer.Tokens] for the words that a caller's tokenizer found in
// a text. One that is not written there, after the one before it, has an empty
// span.
func (a *Analyzer) TokensOf(text string, words []string) iter.Seq[Token] {
	const maxGap = 1 << 10 // A word is not sought further, so that time stays linear.
	return a.tokens(func(yield func(Token) bool) {
		end := 0
		for _, word := range words {
			start := end
			if gap := strings.Index(text[end:min(len(text), end+maxGap+len(word))], word); gap >= 0 {
				start, end = end+gap, end+gap+len(word)
			}
			if word != "" && !yield(Token{Term: word, Start: start, End: end}) {
				return
			}
		}
	})
}

// tokens turns words into terms.
func (a *Analyzer) tokens(words iter.Seq[Token]) iter.Seq[Token] {
	if a.JoinsWords() {
		return a.joinedTokens(words)
	}
	return func(yield func(Token) bool) {
		stems := map[string][2]string{}
		for word := range words {
			both, ok := stems[word.Term]
			if !ok {
				both = a.Stems(word.Term)
				stems[word.Term] = both
			}
			for _, stem := range both {
				for term := range a.Terms(stem) {
					if !yield(Token{term, word.Start, word.End}) {
						return
					}
				}
			}
		}
	}
}

func (a *Analyzer) joinedTokens(words iter.Seq[Token]) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		var j joiner
		var grams intern.Table
		var starts []int // of the words that are kept
		for word := range words {
			id := j.words.Add(word.Term)
			ids := j.join(a, []uint32{id}, &grams)
			if j.stems[id] != "" {
				starts = append(starts, word.Start)
			}
			for k, gram := range ids { // from the shortest
				if !yield(Token{Term: grams.Word(gram), Start: starts[len(starts)-a.WordGrams.Min-k], End: word.End}) {
					return
				}
			}
		}
	}
}
