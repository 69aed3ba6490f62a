package lexicon

import (
	"context"
	"math"

	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
)

// pieceTokens is about the length of a long sentence. Longer pairs are cut into as
// many pieces on each side, which keeps training linear.
const pieceTokens = 64

// Train learns a lexicon from texts that are aligned: source i and target i are
// translations. With no texts it gives the lexicon that knows only that a token
// may stay as it is. Time and memory are linear in the tokens. The lexicon is
// charged to the caller's budget.
func Train(ctx context.Context, sources, targets Texts) (*Lexicon, error) {
	words := new(intern.Table)
	numbers := [2][]int{addWords(words, sources.Words), addWords(words, targets.Words)}
	pieces, _ := cutPieces(sources, targets)
	// A lift of 2 halves the time of later rounds and of scoring. It costs a little
	// accuracy, so small sets, which are quick anyway, go without.
	const manyTokens = 100_000
	lift := 0.0
	if len(sources.tokens)+len(targets.tokens) > manyTokens {
		lift = 2
	}
	rounds := []pruning{{part: faint}, {faint, lift}, {faint, lift}, {weak, lift}}
	t, err := train(ctx, words.Len(), numbers, pieces, rounds)
	if err != nil {
		return nil, err
	}
	l := newLexicon(words, t.matrix().Transpose().Transpose(), t.x.counts(), t.y.counts())
	l.Length = fitLengths(sources.Lengths, targets.Lengths)
	return l, memory.Charge(ctx, float64(l.Footprint()), "a lexicon of %d words", l.words.Len())
}

// TrainWithin is [Train] on the given rows of two collections, which may be few or
// none. The whole collections tell how common each token is and, with no rows,
// roughly how lengths compare. Such a lexicon is not for storing.
func TrainWithin(ctx context.Context, sources, targets Texts, sourceRows, targetRows []int) (*Lexicon, error) {
	l, err := Train(ctx, sources.Select(sourceRows), targets.Select(targetRows))
	if err != nil {
		return nil, err
	}
	l.source.see(sources.counts(l.words))
	l.target.see(targets.counts(l.words))
	if len(sourceRows) == 0 {
		const wide = 0.3
		meanLength := func(t Texts) int { return sum(t.Lengths) / max(1, t.Len()) }
		l.Length = LengthModel{logRatio(meanLength(sources), meanLength(targets)), wide}
	}
	return l, nil
}

// cutPieces leaves out the pairs with an empty side, and cuts the long ones. It
// also returns the pair of each piece.
func cutPieces(sources, targets Texts) (pieces [2]Texts, pairs []int) {
	pieces = [2]Texts{newTexts(sources.Words), newTexts(targets.Words)}
	pieces[0].tokens = make([]uint32, 0, len(sources.tokens))
	pieces[1].tokens = make([]uint32, 0, len(targets.tokens))
	for i := range sources.Len() {
		pair := [2][]uint32{sources.Tokens(i), targets.Tokens(i)}
		n := pieceCount(len(pair[0]), len(pair[1]))
		for range n {
			pairs = append(pairs, i)
		}
		for k, tokens := range pair {
			for left := n; left > 0; left-- {
				size := len(tokens) / left
				pieces[k].tokens, tokens = append(pieces[k].tokens, tokens[:size]...), tokens[size:]
				pieces[k].endText(0)
			}
		}
	}
	return pieces, pairs
}

func pieceCount(sourceTokens, targetTokens int) int {
	return int(math.Ceil(math.Sqrt(float64(sourceTokens)*float64(targetTokens)) / pieceTokens))
}
