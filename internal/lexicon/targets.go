package lexicon

import (
	"context"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Targets are texts of a lexicon's target language, ready to be scored. They are
// immutable and safe for concurrent use.
type Targets struct {
	lexicon *Lexicon
	texts   Texts
	// numbers gives each word of the texts its number in the lexicon or, if it has
	// none, one past those. The rest goes by these.
	numbers []uint32
	words   []figures // zero for a word that the texts lack
	each    []text
}

// text is what scoring needs to know of a source or a target.
type text struct {
	bag
	size
	logLength float64
}

// Targets prepares texts to be scored, in time that is linear in them and in
// the lexicon's words.
func (l *Lexicon) Targets(ctx context.Context, texts Texts) (*Targets, error) {
	const tokenBytes, textBytes, wordBytes, textsPerStep = 12, 96, 32, 128
	n := texts.Words.Len()
	bytes := tokenBytes*float64(len(texts.tokens)) + textBytes*float64(texts.Len()) + wordBytes*float64(n+l.words.Len())
	if err := memory.Charge(ctx, bytes, "the words of %d texts", texts.Len()); err != nil {
		return nil, err
	}
	ctx, err := parallel.LimitScratch(ctx, 4*float64(n), "counting words")
	if err != nil {
		return nil, err
	}
	t := &Targets{lexicon: l, texts: texts, numbers: make([]uint32, n), each: make([]text, texts.Len())}
	t.words = make([]figures, l.words.Len(), l.words.Len()+n)
	for k := range t.numbers {
		f, known, word := l.find(texts.Words.Word(uint32(k)), &l.target, &l.source)
		if !known {
			f, t.words = uint32(len(t.words)), append(t.words, word)
		}
		t.numbers[k], t.words[f] = f, word
	}
	newCounter := func() *counter { return new(counter) }
	return t, parallel.BlocksWith(ctx, texts.Len(), textsPerStep, newCounter, func(c *counter, lo, hi int) error {
		room := newBag(texts.Count(Span{lo, hi}))
		for j := lo; j < hi; j++ {
			target := &t.each[j]
			target.bag, room = c.count(room, texts, j)
			target.logLength = logLength(texts.Lengths[j])
			for k, word := range target.words {
				target.words[k] = t.numbers[word]
				target.addWord(t.words[target.words[k]], target.counts[k])
			}
		}
		return nil
	})
}

// Known returns the part of target j that the lexicon expects to be able to translate.
func (t *Targets) Known(j int) float64 { return t.each[j].mass / (t.each[j].tokens + 1) }
