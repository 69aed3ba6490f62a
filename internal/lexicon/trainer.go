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
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/scalar"
)

const (
	// These are the least parts of a link: while it may yet grow, and at the end.
	faint, weak = 0.002, 0.01
	// unlinked is the likelihood that a token translates nothing.
	unlinked = 1e-3
	// wordsPerStep is small because the commonest words, which take longest,
	// tend to have the first numbers.
	wordsPerStep = 16
)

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
	x, y tokenCounts
	// links holds the rows of c, each in no order. After the first round they only
	// shrink, so they stay where they are.
	links [][]linkCount

	// These are of the last round.
	total        float64    // of the links before it
	normX, normY []float64  // N
	a, b         csr.Matrix // by word, and by piece

	places  []int       // in b of each cell of y.byWord
	reverse []linkCount // room for the columns of c
}

// linkCount is a cell of c, as precise as a file holds it. So a stored lexicon gives
// the same scores.
type linkCount struct {
	word  uint32
	count float32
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

// train runs some rounds on so many words. Numbers gives the word of each side's tokens.
func train(ctx context.Context, words int, numbers [2][]int, pieces [2]Texts, rounds []pruning) (*trainer, error) {
	const tokenBytes = 3 * csr.CellBytes // by piece, by word and weighted
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	tokens := len(pieces[0].tokens) + len(pieces[1].tokens)
	if err := memory.Charge(ctx, tokenBytes*float64(tokens), "learning a lexicon from %d words", tokens); err != nil {
		return nil, err
	}
	t := &trainer{links: make([][]linkCount, words)}
	sides := [2]*tokenCounts{&t.x, &t.y}
	err := parallel.For(ctx, len(sides), func(k int) error {
		*sides[k] = countTokens(pieces[k], numbers[k], words)
		return nil
	})
	if err != nil {
		return nil, err
	}
	err = t.firstRound(ctx, rounds[0])
	for _, keep := range rounds[1:] {
		if err == nil {
			err = t.nextRound(ctx, keep)
		}
	}
	return t, err
}

// row is a worker's scratch. Between words, dense is zero.
type row struct {
	dense, sums []float64 // by word
	found       []uint32
	links       []linkCount
}

// eachWord calls step for runs of the words, in parallel.
func (t *trainer) eachWord(ctx context.Context, step func(s *row, lo, hi int) error) error {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	n := len(t.links)
	ctx, err := parallel.LimitScratch(ctx, 3*8*float64(n), "a row of the lexicon")
	if err != nil {
		return err
	}
	newRow := func() *row { return &row{dense: memory.Zeros[float64](n), sums: memory.Zeros[float64](n)} }
	return parallel.BlocksWith(ctx, n, wordsPerStep, newRow, step)
}

// firstRound takes all links to be equally likely.
func (t *trainer) firstRound(ctx context.Context, keep pruning) error {
	const linkBytes = 2*8 + csr.CellBytes // by row, by column, and in the result
	t.total, t.normX, t.normY = 1, t.x.counts(), t.y.counts()
	t.a, t.b = t.x.byWord, t.y.byPiece
	t.a.Val, t.b.Val = make([]float64, t.a.Len()), slices.Clone(t.b.Val)
	sizesX, _ := margins(t.x.byPiece)
	sizesY, _ := margins(t.y.byPiece)
	for p := range t.b.Rows {
		_, val := t.b.Row(p)
		scale := 1 / math.Sqrt(max(1, sizesX[p]*sizesY[p]))
		for k := range val {
			val[k] *= scale
		}
	}
	next := slices.Clone(t.b.Ptr)
	t.places = make([]int, t.b.Len())
	for at, p := range t.y.byWord.Columns() {
		t.places[at] = next[p]
		next[p]++
	}
	return t.eachWord(ctx, func(s *row, lo, hi int) error {
		n := 0
		for e := lo; e < hi; e++ {
			t.links[e] = slices.Clone(t.firstRow(s, e, keep))
			n += len(t.links[e])
		}
		return memory.Charge(ctx, linkBytes*float64(n), "the links between %d words", len(t.links))
	})
}

func (t *trainer) firstRow(s *row, e int, keep pruning) []linkCount {
	s.found = memory.Resized(s.found, len(s.dense)+1)
	sums, found, n := s.dense, s.found, uint32(0)
	pieces, counts := t.x.byWord.Row(e)
	for k, p := range pieces {
		idx, b := t.b.Row(p)
		for j, f := range idx {
			sum := sums[f]
			found[n], sums[f] = uint32(f), sum+counts[k]*b[j]
			n += scalar.OneIf[uint32](math.Float64bits(sum) == 0)
		}
	}
	s.links = memory.Resized(s.links, int(n))
	kept := 0
	for _, f := range found[:n] {
		s.links[kept] = linkCount{f, float32(sums[f])}
		kept += keep.keeps(sums[f], t.normX[e], t.normY[f], t.total)
		sums[f] = 0
	}
	return s.links[:kept]
}

// keeps returns 1 if a link stays, and else 0, given its margins and their total.
func (p pruning) keeps(count, x, y, total float64) int {
	return (scalar.OneIf[int](count >= p.part*x) | scalar.OneIf[int](count >= p.part*y)) &
		scalar.OneIf[int](count*total >= p.lift*x*y)
}

// nextRound replaces the links.
func (t *trainer) nextRound(ctx context.Context, keep pruning) error {
	starts := t.transpose()
	err := t.eachWord(ctx, func(s *row, lo, hi int) error {
		for f := lo; f < hi; f++ {
			t.setB(s.dense, f, t.reverse[starts[f]:starts[f+1]])
		}
		return nil
	})
	if err != nil {
		return err
	}
	return t.eachWord(ctx, func(s *row, lo, hi int) error {
		for e := lo; e < hi; e++ {
			t.nextRow(s, e, keep)
		}
		return nil
	})
}

// transpose sets the margins of c, and its columns. It returns where each starts.
func (t *trainer) transpose() (starts []int) {
	starts, t.total = make([]int, len(t.links)+2), 1
	for w := range t.links {
		t.normY[w] = unknownCount
	}
	for e, links := range t.links {
		sum := 0.0
		for _, l := range links {
			sum += float64(l.count)
			t.normY[l.word] += float64(l.count)
			starts[l.word+2]++
		}
		t.normX[e], t.total = sum+unknownCount, t.total+sum
	}
	csr.Accumulate(starts)
	t.reverse = memory.Resized(t.reverse, starts[len(starts)-1])
	for e, links := range t.links {
		for _, l := range links { // As the cursor of column f, starts[f+1] ends up at its end.
			t.reverse[starts[l.word+1]] = linkCount{uint32(e), l.count}
			starts[l.word+1]++
		}
	}
	return starts
}

// setB sets b(·,f), given column f of c.
func (t *trainer) setB(dense []float64, f int, column []linkCount) {
	for _, l := range column {
		dense[l.word] = float64(l.count) / t.normX[l.word]
	}
	pieces, counts := t.y.byWord.Row(f)
	places := t.places[t.y.byWord.Ptr[f]:]
	for k, p := range pieces {
		t.b.Val[places[k]] = counts[k] / math.Sqrt(t.x.byPiece.RowDot(p, dense)+unlinked)
	}
	for _, l := range column {
		dense[l.word] = 0
	}
}

// nextRow sets a(·,e), and replaces row e of c.
func (t *trainer) nextRow(s *row, e int, keep pruning) {
	links, dense, sums := t.links[e], s.dense, s.sums
	for _, l := range links {
		dense[l.word], sums[l.word] = float64(l.count)/t.normY[l.word], 0
	}
	pieces, counts := t.x.byWord.Row(e)
	_, as := t.a.Row(e)
	for k, p := range pieces {
		as[k] = counts[k] / math.Sqrt(t.y.byPiece.RowDot(p, dense)+unlinked)
	}
	for k, p := range pieces {
		idx, b := t.b.Row(p)
		for j, f := range idx {
			sums[f] += as[k] * b[j]
		}
	}
	kept, x := 0, t.normX[e]
	for _, l := range links {
		y := t.normY[l.word]
		count := sums[l.word] * float64(l.count) / math.Sqrt(x*y)
		links[kept], dense[l.word] = linkCount{l.word, float32(count)}, 0
		kept += keep.keeps(count, x, y, t.total)
	}
	t.links[e] = links[:kept]
}

// matrix returns c, with the cells of each row in no order.
func (t *trainer) matrix() csr.Matrix {
	m := noLinks(len(t.links))
	for e, links := range t.links {
		m.Ptr[e+1] = m.Ptr[e] + len(links)
	}
	m.Idx, m.Val = make([]int, m.Len()), make([]float64, m.Len())
	for e, links := range t.links {
		idx, val := m.Row(e)
		for k, l := range links {
			idx[k], val[k] = int(l.word), float64(l.count)
		}
	}
	return m
}
