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
	// pieceTokens is about the length of a long sentence. Longer pairs are cut
	// into as many pieces on each side, which keeps training linear.
	pieceTokens = 64
	// These are the least parts of a link: while it may yet grow, and at the end.
	faint, weak = 0.002, 0.01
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
	t, err := train(ctx, words, numbers, pieces, rounds)
	if err != nil {
		return nil, err
	}
	l := newLexicon(t.words, t.links.Transpose().Transpose(), t.x.counts(), t.y.counts())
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

// pruning says which links a round keeps. Its zero value keeps all.
type pruning struct {
	// part is the least share of one of its tokens that a link must have.
	part float64
	// lift is how many times its count must be that of unrelated tokens. What is
	// dropped goes to the unigrams, so a link near 1 changes no score.
	lift float64
}

// trainer is the state between rounds.
type trainer struct {
	words *intern.Table
	x, y  tokenCounts
	links csr.Matrix // c; zero before the first round
	last  *round
}

// tokenCounts holds the counts of the tokens of one side, both ways round.
type tokenCounts struct{ byPiece, byWord csr.Matrix }

func countTokens(t Texts, numbers []int, words int) tokenCounts {
	byWord := t.occurrences(numbers, words)
	return tokenCounts{byWord.Transpose(), byWord}
}

func (c tokenCounts) counts() []float64 {
	counts, _ := margins(c.byWord)
	return counts
}

// train runs some rounds. Numbers gives the word of each side's tokens.
func train(ctx context.Context, words *intern.Table, numbers [2][]int, pieces [2]Texts,
	rounds []pruning,
) (*trainer, error) {
	const tokenBytes = 3 * csr.CellBytes // by piece, by word and weighted
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	tokens := len(pieces[0].tokens) + len(pieces[1].tokens)
	if err := memory.Charge(ctx, tokenBytes*float64(tokens), "learning a lexicon from %d words", tokens); err != nil {
		return nil, err
	}
	ctx, err := parallel.LimitScratch(ctx, 3*8*float64(words.Len()), "a row of the lexicon")
	if err != nil {
		return nil, err
	}
	t := &trainer{words: words}
	sides := [2]*tokenCounts{&t.x, &t.y}
	err = parallel.For(ctx, len(sides), func(k int) error {
		*sides[k] = countTokens(pieces[k], numbers[k], words.Len())
		return nil
	})
	for _, keep := range rounds {
		if err == nil {
			err = t.round(ctx, keep)
		}
	}
	return t, err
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

// round replaces the links.
func (t *trainer) round(ctx context.Context, keep pruning) error {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	r, err := t.newRound(ctx, keep)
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
			if r.old.Ptr == nil {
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
		t.links, t.last = stack(parts, words), r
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
	x, y tokenCounts
	pruning
	total        float64    // of the old links
	old          csr.Matrix // c
	normX, normY []float64  // N
	a            csr.Matrix // by word
	b            csr.Matrix // by piece
}

// row is a worker's scratch.
type row struct {
	old, sums []float64
	touched   []int
	idx       []int // of the new links
	val       []float64
}

func (t *trainer) newRound(ctx context.Context, keep pruning) (*round, error) {
	r := &round{x: t.x, y: t.y, pruning: keep, total: 1, old: t.links}
	t.last = nil
	if t.links.Ptr == nil {
		r.start()
		return r, nil
	}
	r.normX, r.normY = margins(t.links)
	for w := range r.normX {
		r.total += r.normX[w]
		r.normX[w] += unknownCount
		r.normY[w] += unknownCount
	}
	r.a = t.x.byWord
	r.a.Val = make([]float64, len(r.a.Val))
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
	linked, old := r.old.Row(e)
	for k, f := range linked {
		s.old[f], s.sums[f] = old[k]/r.normY[f], 0
	}
	pieces, counts := r.x.byWord.Row(e)
	_, as := r.a.Row(e)
	for k, p := range pieces {
		a := counts[k] / math.Sqrt(r.y.byPiece.RowDot(p, s.old)+unlinked)
		as[k] = a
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
	x, y := r.normX[e], r.normY[f]
	if count >= r.part*min(x, y) && count*r.total >= r.lift*x*y {
		// As a file holds it, so that a stored lexicon gives the same scores.
		s.idx, s.val = append(s.idx, f), append(s.val, float64(float32(count)))
	}
}
