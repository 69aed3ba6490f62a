package lexicon

// Training is expectation maximisation in both directions at once, in which a
// link counts the geometric mean of its two posteriors (after Liang, Taskar and
// Klein 2006). With x(p,e) and y(p,f) the counts of tokens in pair p, and N the
// margins of c plus 1, a round is
//
//	a(p,e) = x(p,e) / √Σf y(p,f)·c(e,f)/N(f)
//	b(p,f) = y(p,f) / √Σe x(p,e)·c(e,f)/N(e)
//	c(e,f) ← c(e,f)/√(N(e)·N(f)) · Σp a(p,e)·b(p,f)
//
// All three go word by word through the pairs that have the word, with its row
// of c spread out in a dense slice. So there is no hash table, nothing is kept
// for each link of each pair, and no sum depends on the number of workers.

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

const (
	rounds = 4
	// pieceTokens is about the length of a long sentence. Longer pairs are cut
	// into as many pieces on each side, which keeps training linear.
	pieceTokens = 64
	// A link is dropped if it is a smaller part than this of both its tokens:
	// during training, and at the end.
	faintLink, weakLink = 0.002, 0.01
	// unlinked is the likelihood that a token translates nothing.
	unlinked = 1e-3
	// wordsPerStep is small because the commonest words, which take longest,
	// tend to have the first numbers.
	wordsPerStep = 16
)

// Train learns a lexicon from texts that are aligned: source i and target i are
// translations. With no texts it gives the lexicon that knows only that a token
// may stay as it is. Time and memory are linear in the tokens. The lexicon is
// charged to the caller's budget.
func Train(ctx context.Context, sources, targets Texts) (*Lexicon, error) {
	t, err := train(ctx, sources, targets)
	if err != nil {
		return nil, err
	}
	l := newLexicon(t.words, t.links.Transpose().Transpose(), t.x.counts(), t.y.counts())
	l.Length = fitLengths(sources.Lengths, targets.Lengths)
	return l, memory.Charge(ctx, float64(l.Footprint()), "a lexicon of %d words", l.words.Len())
}

// trainer is the state between rounds.
type trainer struct {
	words *intern.Table
	x, y  bags
	links csr.Matrix // c; it has no rows before the first round
}

// bags holds the counts of the tokens of one side, both ways round.
type bags struct{ byPiece, byWord csr.Matrix }

func newBags(t Texts, numbers []int, words int) bags {
	byWord := t.occurrences(numbers, words)
	return bags{byWord.Transpose(), byWord}
}

func (b bags) counts() []float64 {
	counts, _ := margins(b.byWord)
	return counts
}

func train(ctx context.Context, sources, targets Texts) (*trainer, error) {
	const tokenBytes = 3 * csr.CellBytes // by piece, by word and weighted
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	tokens := len(sources.tokens) + len(targets.tokens)
	if err := memory.Charge(ctx, tokenBytes*float64(tokens), "learning a lexicon from %d words", tokens); err != nil {
		return nil, err
	}
	t := &trainer{words: new(intern.Table)}
	numbers := [2][]int{addWords(t.words, sources.Words), addWords(t.words, targets.Words)}
	pieces, sides := cutPieces(sources, targets), [2]*bags{&t.x, &t.y}
	err := parallel.For(ctx, len(sides), func(k int) error {
		*sides[k] = newBags(pieces[k], numbers[k], t.words.Len())
		return nil
	})
	if err != nil {
		return nil, err
	}
	ctx, err = parallel.LimitScratch(ctx, 3*8*float64(t.words.Len()), "a row of the lexicon")
	for round := 1; round <= rounds && err == nil; round++ {
		least := faintLink
		if round == rounds {
			least = weakLink
		}
		err = t.round(ctx, least)
	}
	return t, err
}

// cutPieces leaves out the pairs with an empty side, and cuts the long ones.
func cutPieces(sources, targets Texts) [2]Texts {
	pieces := [2]Texts{newTexts(sources.Words), newTexts(targets.Words)}
	pieces[0].tokens = make([]uint32, 0, len(sources.tokens))
	pieces[1].tokens = make([]uint32, 0, len(targets.tokens))
	for i := range sources.Len() {
		pair := [2][]uint32{sources.Tokens(i), targets.Tokens(i)}
		n := pieceCount(len(pair[0]), len(pair[1]))
		for k, tokens := range pair {
			for left := n; left > 0; left-- {
				size := len(tokens) / left
				pieces[k].tokens, tokens = append(pieces[k].tokens, tokens[:size]...), tokens[size:]
				pieces[k].endText(0)
			}
		}
	}
	return pieces
}

func pieceCount(sourceTokens, targetTokens int) int {
	return int(math.Ceil(math.Sqrt(float64(sourceTokens)*float64(targetTokens)) / pieceTokens))
}

// round replaces the links, and keeps those that are at least the given part of
// one of their tokens.
func (t *trainer) round(ctx context.Context, least float64) error {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	r, err := t.newRound(ctx, least)
	if err != nil {
		return err
	}
	words := t.words.Len()
	parts := make([]csr.Matrix, parallel.CeilDiv(words, wordsPerStep))
	scratch := func() *row { return &row{old: make([]float64, words), sums: make([]float64, words)} }
	err = parallel.BlocksWith(ctx, words, wordsPerStep, scratch, func(s *row, lo, hi int) error {
		s.idx, s.val = s.idx[:0], s.val[:0]
		ptr := make([]int, 1, hi-lo+1)
		for e := lo; e < hi; e++ {
			if t.links.Rows == 0 {
				r.firstRow(s, e)
			} else {
				r.nextRow(s, e)
			}
			ptr = append(ptr, len(s.idx))
		}
		parts[lo/wordsPerStep] = csr.Matrix{Rows: hi - lo, Ptr: ptr, Idx: slices.Clone(s.idx), Val: slices.Clone(s.val)}
		return memory.Charge(ctx, 2*csr.CellBytes*float64(len(s.idx)), "the links between %d words", words)
	})
	if err == nil {
		t.links = stack(parts, words)
	}
	return err
}

// stack returns the square matrix that has the rows of the parts.
func stack(parts []csr.Matrix, size int) csr.Matrix {
	m := csr.Matrix{Rows: size, Cols: size, Ptr: make([]int, 1, size+1)}
	for _, part := range parts {
		start := m.Ptr[len(m.Ptr)-1]
		for _, end := range part.Ptr[1:] {
			m.Ptr = append(m.Ptr, start+end)
		}
	}
	m.Idx, m.Val = make([]int, 0, m.Len()), make([]float64, 0, m.Len())
	for _, part := range parts {
		m.Idx, m.Val = append(m.Idx, part.Idx...), append(m.Val, part.Val...)
	}
	return m
}

// round holds what the rows of one round share.
type round struct {
	*trainer
	least        float64
	normX, normY []float64  // N
	b            csr.Matrix // by piece
}

// row is a worker's scratch.
type row struct {
	old, sums []float64
	touched   []int
	idx       []int // of the new links
	val       []float64
}

func (t *trainer) newRound(ctx context.Context, least float64) (*round, error) {
	r := &round{trainer: t, least: least}
	if t.links.Rows == 0 {
		r.start()
		return r, nil
	}
	r.normX, r.normY = margins(t.links)
	for w := range r.normX {
		r.normX[w] += unknownCount
		r.normY[w] += unknownCount
	}
	reverse, b := t.links.Transpose(), t.y.byWord
	b.Val = make([]float64, len(b.Val))
	scratch := func() []float64 { return make([]float64, b.Rows) }
	err := parallel.BlocksWith(ctx, b.Rows, wordsPerStep, scratch, func(dense []float64, lo, hi int) error {
		for f := lo; f < hi; f++ {
			idx, val := reverse.Row(f)
			for k, e := range idx {
				dense[e] = val[k] / r.normX[e]
			}
			for at := b.Ptr[f]; at < b.Ptr[f+1]; at++ {
				b.Val[at] = t.y.byWord.Val[at] / math.Sqrt(t.x.byPiece.RowDot(b.Idx[at], dense)+unlinked)
			}
			for _, e := range idx {
				dense[e] = 0
			}
		}
		return nil
	})
	r.b = b.Transpose()
	return r, err
}

// start prepares the first round, in which all links are equally likely.
func (r *round) start() {
	r.normX, r.normY = r.x.counts(), r.y.counts()
	r.b = r.y.byPiece
	r.b.Val = slices.Clone(r.b.Val)
	sizesX, _ := margins(r.x.byPiece)
	sizesY, _ := margins(r.y.byPiece)
	for p := range r.b.Rows {
		_, val := r.b.Row(p)
		scale := 1 / math.Sqrt(max(1, sizesX[p]*sizesY[p]))
		for k := range val {
			val[k] *= scale
		}
	}
}

func (r *round) firstRow(s *row, e int) {
	pieces, counts := r.x.byWord.Row(e)
	s.touched = s.touched[:0]
	for k, p := range pieces {
		idx, b := r.b.Row(p)
		for j, f := range idx {
			if s.sums[f] == 0 {
				s.touched = append(s.touched, f)
			}
			s.sums[f] += counts[k] * b[j]
		}
	}
	// The columns stay out of order until training ends, since nothing needs it.
	for _, f := range s.touched {
		r.keep(s, e, f, s.sums[f])
		s.sums[f] = 0
	}
}

func (r *round) nextRow(s *row, e int) {
	linked, old := r.links.Row(e)
	for k, f := range linked {
		s.old[f], s.sums[f] = old[k]/r.normY[f], 0
	}
	pieces, counts := r.x.byWord.Row(e)
	for k, p := range pieces {
		a := counts[k] / math.Sqrt(r.y.byPiece.RowDot(p, s.old)+unlinked)
		idx, b := r.b.Row(p)
		for j, f := range idx {
			s.sums[f] += a * b[j]
		}
	}
	for k, f := range linked {
		r.keep(s, e, f, s.sums[f]*old[k]/math.Sqrt(r.normX[e]*r.normY[f]))
		s.old[f] = 0
	}
}

func (r *round) keep(s *row, e, f int, count float64) {
	if count > r.least*min(r.normX[e], r.normY[f]) {
		// As a file holds it, so that a stored lexicon gives the same scores.
		s.idx, s.val = append(s.idx, f), append(s.val, float64(float32(count)))
	}
}
