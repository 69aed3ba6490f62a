package bead

import (
	"context"

	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

const (
	// wordWeight discounts the evidence of the words, which are not independent, and
	// are counted in both directions.
	wordWeight = 0.55
	// focusWeight is how much a bead gets back of its dilution: see [scorer.dilution].
	focusWeight = 0.85
)

// scorer is a worker's scratch for scoring beads.
type scorer struct {
	window *lexicon.Window
	recent [maxSpan]comparison // of the last sources, each at its number modulo maxSpan
}

// comparison is what [lexicon.Window.Compare] found of a source.
type comparison struct {
	targets           Span
	forward, backward []lexicon.BySpan
}

func (s *scorer) source(i int) *comparison { return &s.recent[uint(i)%maxSpan] }

// explains returns the evidence of target j, given so many sources that end with this.
func (c *comparison) explains(j, sources int) float32 { return c.forward[j-c.targets.Start][sources-1] }

// explainedBy returns the evidence of this source, given so many targets that end with j.
func (c *comparison) explainedBy(j, targets int) float32 {
	return c.backward[j-c.targets.Start][targets-1]
}

// score fills in the scores of the lattices' beads.
func score(ctx context.Context, bitext *lexicon.Bitext, lattices []*lattice) error {
	// A block compares some sources of the block before it again, so it should be
	// long. But even a short document should have one for each of a few workers.
	const leastRows, mostRows, fewWorkers = 32, 128, 4
	type block struct {
		lattice *lattice
		rows    Span
	}
	var blocks []block
	for _, l := range lattices {
		n := l.Source.Len()
		blockRows := parallel.Evenly(n, max(leastRows, min(n/fewWorkers+1, mostRows)), 1)
		for i := 1; i <= n; i += blockRows {
			blocks = append(blocks, block{l, Span{Start: i, End: min(i+blockRows, len(l.band.rows))}})
		}
	}
	ctx, err := parallel.LimitScratch(ctx, bitext.WindowBytes(), "a copy of the lexicon")
	if err != nil {
		return err
	}
	scratch := func() *scorer { return &scorer{window: bitext.NewWindow()} }
	return parallel.ForWith(ctx, len(blocks), scratch, func(s *scorer, k int) error {
		return s.scoreRows(ctx, blocks[k].lattice, blocks[k].rows)
	})
}

// partners returns the targets that can share a bead with source i.
func (b *band) partners(i int) Span {
	above, below := b.rows[max(0, i+1-maxSpan)], b.rows[min(len(b.rows)-1, i+maxSpan)]
	return Span{Start: max(above.Start, b.rows[i+1].Start-maxSpan), End: min(below.End, b.rows[i].End+maxSpan) - 1}
}

func shift(s Span, by int) Span { return Span{Start: s.Start + by, End: s.End + by} }

// scoreRows scores the beads that end in some rows.
func (s *scorer) scoreRows(ctx context.Context, l *lattice, rows Span) error {
	first := max(0, rows.Start-maxSpan)
	all := Span{Start: l.band.partners(first).Start, End: l.band.partners(rows.End - 2).End}
	s.window.Reset(shift(all, l.Target.Start))
	for i := first; i < rows.End-1; i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		targets, source := l.band.partners(i), s.source(i)
		n := targets.Len()
		source.forward = memory.Resized(source.forward, n)
		source.targets, source.backward = targets, memory.Resized(source.backward, n)
		s.window.Compare(l.Source.Start+i, shift(targets, l.Target.Start), source.forward, source.backward)
		if i+1 >= rows.Start {
			s.scoreRow(l, i+1)
		}
	}
	return nil
}

func (s *scorer) scoreRow(l *lattice, i int) {
	row, m := l.band.rows[i], l.model
	scores := l.scores[l.band.starts[i]:]
	sources, targets := &m.sides[0].spans[l.Source.Start+i-1], m.sides[1].spans[l.Target.Start:]
	for k, shape := range shapes {
		a, b := shape.sources, shape.targets
		if a > i {
			continue
		}
		from := l.band.rows[i-a]
		for j := max(row.Start, from.Start+b); j < min(row.End, from.End+b); j++ {
			x, y := Span{Start: i - a, End: i}, Span{Start: j - b, End: j}
			words := s.words(x, y)
			if a > 1 && b > 1 {
				words += focusWeight * s.dilution(x, y)
			}
			scores[j-row.Start][k] = m.score(k, sources[a-1], targets[j-1][b-1]) + wordWeight*words
		}
	}
}

// words returns the evidence of each sentence of a bead, given its other side.
func (s *scorer) words(x, y Span) (sum float32) {
	last := s.source(x.End - 1)
	for j := y.Start; j < y.End; j++ {
		sum += last.explains(j, x.Len())
	}
	for i := x.Start; i < x.End; i++ {
		sum += s.source(i).explainedBy(y.End-1, y.Len())
	}
	return sum
}

// dilution returns how much better the sentences of a bead are explained by the best
// single sentence of the other side than by all of it. Model 1 knows no order, so
// it would always rather split a bead of two and two, even where a clause has moved
// from one sentence to the next.
func (s *scorer) dilution(x, y Span) (sum float32) {
	last := s.source(x.End - 1)
	for j := y.Start; j < y.End; j++ {
		whole, most := last.explains(j, x.Len()), float32(0)
		for i := x.Start; i < x.End; i++ {
			most = max(most, s.source(i).explains(j, 1)-whole)
		}
		sum += most
	}
	for i := x.Start; i < x.End; i++ {
		source := s.source(i)
		whole, most := source.explainedBy(y.End-1, y.Len()), float32(0)
		for j := y.Start; j < y.End; j++ {
			most = max(most, source.explainedBy(j, 1)-whole)
		}
		sum += most
	}
	return sum
}
