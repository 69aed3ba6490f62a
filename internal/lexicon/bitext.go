package lexicon

import (
	"context"
	"math"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
)

// Bitext is a lexicon that is learnt from the very sentences that it scores.
// Such a lexicon would confirm its own mistakes, so a [Window] takes out of it
// what the sentences nearby have put in. It is safe for concurrent use between
// calls of Learn.
type Bitext struct {
	words   *intern.Table
	sides   [2]bitextSide
	stays   []float64  // selfCount for a word that is on both sides
	prior   csr.Matrix // the links that were known beforehand
	learnt  csr.Matrix
	lessons lessons
}

type bitextSide struct {
	texts  Texts     // numbered in the bitext's words
	rarity []float32 // 1/u for each token of the texts
	weight float64   // so that a side with more tokens does not count for more

	prior, all []tally
}

// tally holds n(e) and the sum of e's links.
type tally struct{ count, linked float64 }

// lessons tell what share of each link comes from piece p: gain(e,f)·a(p,e)·b(p,f).
type lessons struct {
	sources []Span     // of each piece, in order
	x, y    csr.Matrix // by piece
	a, b    csr.Matrix // likewise
	gain    []float64  // in the order of the learnt links
}

// NewBitext returns a bitext that has learnt nothing yet. Prior may be nil.
func NewBitext(ctx context.Context, sources, targets Texts, prior *Lexicon) (*Bitext, error) {
	const wordBytes = 200
	bytes := 4*(len(sources.tokens)+len(targets.tokens)) + wordBytes*(sources.Words.Len()+targets.Words.Len())
	if err := memory.Charge(ctx, float64(bytes), "the words of %d sentences", sources.Len()+targets.Len()); err != nil {
		return nil, err
	}
	b := &Bitext{words: new(intern.Table)}
	b.sides[0].texts, b.sides[1].texts = sources.renumber(b.words), targets.renumber(b.words)
	n := b.words.Len()
	b.learnt = noLinks(n)
	b.sides[0].prior, b.sides[1].prior = make([]tally, n), make([]tally, n)
	b.prior, b.stays = b.learnt, make([]float64, n)
	var priorTotals [2]float64
	if prior != nil {
		b.adopt(prior)
		priorTotals = [2]float64{prior.source.total, prior.target.total}
	}
	fewest := float64(min(len(sources.tokens), len(targets.tokens)))
	x, y := b.sides[0].count(priorTotals[0], fewest), b.sides[1].count(priorTotals[1], fewest)
	for w := range b.stays {
		if x[w] > 0 && y[w] > 0 {
			b.stays[w] = selfCount
		}
	}
	return b, ctx.Err()
}

// renumber returns the texts with the numbers of another table.
func (t Texts) renumber(words *intern.Table) Texts {
	numbers, tokens := addWords(words, t.Words), make([]uint32, len(t.tokens))
	for k, token := range t.tokens {
		tokens[k] = uint32(numbers[token])
	}
	t.Words, t.tokens = words, tokens
	return t
}

// count sets what depends on the counts of the side's tokens, and returns those.
func (s *bitextSide) count(priorTotal, fewestTokens float64) []float64 {
	counts, total := make([]float64, len(s.prior)), float64(len(s.texts.tokens))
	for _, w := range s.texts.tokens {
		counts[w]++
	}
	s.weight, s.all = fewestTokens/max(total, 1), s.prior
	// In a short text even a word that occurs once has a large share. So the text
	// goes on for some tokens more, with the prior's words and those that it repeats.
	const moreTokens = 300
	shares := make([]float64, len(counts))
	for w, count := range counts {
		usual := max(s.prior[w].count/max(priorTotal, 1), (count-1)/max(total, 1))
		shares[w] = (count + moreTokens*usual) / (total + moreTokens)
	}
	s.rarity = s.texts.rarities(shares)
	return counts
}

// topicReach is how many sentences on either side of one are taken to share its topic.
const topicReach = 12

// rarities returns 1/u for each token of the texts, where u mixes a word's share
// of the whole with its share of the sentences nearby. With the first alone, any
// two sentences of passages on one topic would look like translations.
func (t Texts) rarities(shares []float64) []float32 {
	const (
		topicWeight = 0.3
		doubtTokens = 50 // lessen the weight of a few sentences
	)
	rarity, nearby, size := make([]float32, 0, len(t.tokens)), make([]int32, len(shares)), 0
	add := func(i int, sign int32) {
		if i >= 0 && i < t.Len() {
			for _, w := range t.Tokens(i) {
				nearby[w] += sign
			}
			size += int(sign) * len(t.Tokens(i))
		}
	}
	for i := range topicReach {
		add(i, +1)
	}
	for i := range t.Len() {
		add(i+topicReach, +1)
		add(i, -1)
		each := topicWeight / float64(size+doubtTokens)
		for _, w := range t.Tokens(i) {
			rarity = append(rarity, float32(1/((1-each*float64(size))*shares[w]+each*float64(nearby[w]))))
		}
		add(i, +1)
		add(i-topicReach, -1)
	}
	return rarity
}

// adopt copies what a lexicon knows of the bitext's words.
func (b *Bitext) adopt(l *Lexicon) {
	n := b.words.Len()
	b.prior = noLinks(n)
	for e := range n {
		if row, ok := l.words.Find(b.words.Word(uint32(e))); ok {
			b.sides[0].prior[e] = tally{l.source.count[row], l.source.linked[row]}
			b.sides[1].prior[e] = tally{l.target.count[row], l.target.linked[row]}
			idx, counts := l.links.Row(int(row))
			for k, column := range idx {
				if f, ok := b.words.Find(l.words.Word(uint32(column))); ok {
					b.prior.Idx, b.prior.Val = append(b.prior.Idx, int(f)), append(b.prior.Val, counts[k])
				}
			}
		}
		b.prior.Ptr[e+1] = len(b.prior.Idx)
	}
}

// Learn replaces what the bitext has learnt, given spans of sources, in order,
// and the spans of targets that translate them. It charges the result to the
// caller's budget.
func (b *Bitext) Learn(ctx context.Context, sources, targets []Span) error {
	const lift = 4 // It halves the work of a window.
	rounds := []pruning{{part: faint}, {faint, lift}, {weak, lift}}
	b.lessons = lessons{}
	pieces, pairs := cutPieces(b.sides[0].texts.Merge(sources), b.sides[1].texts.Merge(targets))
	same := identity(b.words.Len())
	t, err := train(ctx, len(same), [2][]int{same, same}, pieces, rounds)
	if err != nil {
		return err
	}
	old := t.matrix()
	cells := t.x.byPiece.Len() + t.y.byPiece.Len() + old.Len()
	if err := memory.Charge(ctx, 2*csr.CellBytes*float64(cells), "the lexicon"); err != nil {
		return err
	}
	// The last round keeps all, so that its links are those of the round before.
	if err := t.nextRound(ctx, pruning{}); err != nil {
		return err
	}
	b.learnt = t.matrix()
	b.lessons = lessons{x: t.x.byPiece, y: t.y.byPiece, a: t.a.Transpose(), b: t.b, gain: old.Val}
	for _, pair := range pairs {
		b.lessons.sources = append(b.lessons.sources, sources[pair])
	}
	for e := range old.Rows {
		idx, gain := old.Row(e)
		_, counts := b.learnt.Row(e)
		for k, f := range idx {
			gain[k] /= max(counts[k], negligible) * math.Sqrt(t.normX[e]*t.normY[f])
		}
	}
	linkedX, linkedY := margins(b.learnt)
	b.sides[0].add(t.x.counts(), linkedX)
	b.sides[1].add(t.y.counts(), linkedY)
	return ctx.Err()
}

func identity(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func (s *bitextSide) add(counts, linked []float64) {
	s.all = make([]tally, len(s.prior))
	for w, prior := range s.prior {
		s.all[w] = tally{prior.count + counts[w], prior.linked + linked[w]}
	}
}
