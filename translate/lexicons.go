package translate

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/parallel"
)

// A space needs a lexicon for each pair of languages. With few languages, Fit
// learns them all. With more, whose pairs are too many and mostly never used, each
// side keeps the tokens of its reference texts, and the first call that needs a
// lexicon learns it.

const fewLanguages = 3

// hasLexicons reports whether the space weighs more than cosines. Those of the
// [Paper] method and those stored in format version 1 do not.
func (s *Space) hasLexicons() bool { return s.lexicons != nil }

func (s *Space) keepsTokens() bool { return len(s.sides) > fewLanguages }

// learntPairs yields the pairs of sides whose lexicons Fit learns and a file holds.
func (s *Space) learntPairs() iter.Seq2[*side, *side] {
	return func(yield func(a, b *side) bool) {
		for k := 0; k < len(s.sides) && s.hasLexicons() && !s.keepsTokens(); k++ {
			for _, b := range s.sides[k+1:] {
				if !yield(s.sides[k], b) {
					return
				}
			}
		}
	}
}

// learnLexicons gives lexicons to a space that has its sides.
func (s *Space) learnLexicons(ctx context.Context, texts [][]string) error {
	s.lexicons = make([]parallel.Lazy[lexicon.Lexicon], len(s.sides)*len(s.sides))
	rows := lexiconRows(texts)
	for k, l := range s.sides {
		chosen := pickRows(texts[k], rows)
		tokens, err := lexicon.Cut(ctx, chosen)
		if err != nil {
			return err
		}
		l.tokens, l.usesStops = tokens, usesStops(chosen)
	}
	for a, b := range s.learntPairs() {
		if _, err := s.lexiconOf(ctx, a, b); err != nil {
			return err
		}
	}
	if !s.keepsTokens() {
		for _, l := range s.sides {
			l.tokens = lexicon.Texts{}
		}
	}
	return nil
}

// lexiconRows returns the rows to learn from: all, or an even sample as costly as
// 40,000 sentences. A lexicon gains little from more, and long texts need it less.
func lexiconRows(texts [][]string) []int {
	// The work is a text's size times that of the pieces that it is learnt in.
	const sentenceBytes, pieceBytes = 150, 400
	const mostWork = 40_000 * sentenceBytes * sentenceBytes
	work := 1.0
	for _, text := range slices.Concat(texts...) {
		work += float64(len(text)) * float64(min(len(text), pieceBytes)) / float64(len(texts))
	}
	n := float64(len(texts[0]))
	return evenly(len(texts[0]), int(min(n, 1+n*mostWork/work)))
}

// upTo returns the numbers below n.
func upTo(n int) []int { return evenly(n, n) }

// evenly returns some of the numbers below n, evenly spaced.
func evenly(n, some int) []int {
	chosen := make([]int, some)
	for k := range chosen {
		chosen[k] = int(int64(k) * int64(n) / int64(some))
	}
	return chosen
}

// pickRows returns the given elements, in the given order.
func pickRows[T any](all []T, rows []int) []T {
	chosen := make([]T, len(rows))
	for k, i := range rows {
		chosen[k] = all[i]
	}
	return chosen
}

func (s *Space) lexiconSlot(from, to *side) *parallel.Lazy[lexicon.Lexicon] {
	return &s.lexicons[from.number*len(s.sides)+to.number]
}

// lexiconOf returns the lexicon from one side to another. The space has lexicons.
func (s *Space) lexiconOf(ctx context.Context, from, to *side) (*lexicon.Lexicon, error) {
	return s.lexiconSlot(from, to).Get(ctx, func() (*lexicon.Lexicon, error) {
		switch {
		case from == to:
			return emptyLexicon(ctx)
		case from.number < to.number:
			return lexicon.Train(ctx, from.tokens, to.tokens)
		}
		forward, err := s.lexiconOf(ctx, to, from)
		if err != nil {
			return nil, err
		}
		return forward.Reverse(), nil
	})
}

// lexiconNamed returns the lexicon between two languages that some options name,
// or nil if they have no space.
func (s *Space) lexiconNamed(ctx context.Context, options, source, target string) (*lexicon.Lexicon, error) {
	from, errFrom := s.optionalSide(source)
	to, errTo := s.optionalSide(target)
	err := cmp.Or(fault.At(errFrom, "%s.SourceLanguage", options), fault.At(errTo, "%s.TargetLanguage", options))
	if err != nil || s == nil {
		return nil, err
	}
	if !s.hasLexicons() {
		return nil, fmt.Errorf("%s.Space has no lexicon: leave it out, or fit it anew by the default method", options)
	}
	return s.lexiconOf(ctx, from, to)
}

// emptyLexicon knows only that a token may stay as it is.
func emptyLexicon(ctx context.Context) (*lexicon.Lexicon, error) {
	none, err := lexicon.Cut(ctx, nil)
	if err != nil {
		return nil, err
	}
	return lexicon.Train(ctx, none, none)
}
