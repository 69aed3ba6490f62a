package vsm

import (
	"cmp"
	"context"
	"iter"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/token"
)

// Token is a term and its place in a text.
type Token struct {
	Term string `json:"term"`
	// Start and End are the byte offsets of the word that gave the term, as it
	// was written, or of the words of an n-gram. Tokens may overlap: in Chinese
	// each character is part of two pairs.
	Start int `json:"start"`
	End   int `json:"end"`
}

// Terms returns the terms that the options find in a text, in order and before
// any limit on the vocabulary.
func Terms(ctx context.Context, text string, opts Options) ([]string, error) {
	return collectTokens(ctx, text, opts, func(t analysis.Token) string { return t.Term })
}

// Tokens is [Terms] with the place of each term, for highlighting a match. The
// tokens of a [Tokenizer] are sought in the text, and one that is not written
// there has an empty span.
func Tokens(ctx context.Context, text string, opts Options) ([]Token, error) {
	return collectTokens(ctx, text, opts, func(t analysis.Token) Token { return Token{t.Term, t.Start, t.End} })
}

func collectTokens[T any](
	ctx context.Context, text string, opts Options, convert func(analysis.Token) T,
) (found []T, err error) {
	defer fault.Prefix("vsm", &err)
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	a, err := newAnalyzer(opts)
	if err != nil {
		return nil, err
	}
	tokens, err := a.tokens(text)
	if err != nil {
		return nil, err
	}
	// A token takes up to 32 bytes, and as much again while the list grows.
	const tokensPerCheck, tokenBytes = 4096, 64
	for t := range tokens {
		if found = append(found, convert(t)); len(found)%tokensPerCheck == 0 {
			if err := cmp.Or(ctx.Err(), memory.Charge(ctx, tokensPerCheck*tokenBytes, "the terms")); err != nil {
				return nil, err
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return found, nil
}

// tokens checks one text and returns its tokens.
func (a *analyzer) tokens(text string) (iter.Seq[analysis.Token], error) {
	if at := token.InvalidAt(text); at >= 0 {
		return nil, &EncodingError{Offset: at}
	}
	if a.opts.Tokenizer == nil {
		return a.steps.Tokens(text), nil
	}
	words := a.opts.Tokenizer(text)
	if err := checkTokens(words, 0); err != nil {
		return nil, err
	}
	return a.steps.TokensOf(text, words), nil
}
