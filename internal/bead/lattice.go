package bead

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// A path is in one of three states. In a gap it passes over the sentences of one
// side at almost no cost, so a missing chapter costs little more than a missing
// page.
const (
	inText = iota
	inSourceGap
	inTargetGap
	states
)

// The scores of a gap's opening, closing, and giving way to a gap on the other side.
const gapOpens, gapCloses, gapSwitches = -7, -3, -5

const impossible = -1e30

// lattice holds the paths through a document's band.
type lattice struct {
	*document
	round
	model *model
	// scores holds those of the beads that end at each point, by shape.
	scores [][len(shapes)]float32
	// unpaired holds the scores of each side's sentences in beads of their own.
	unpaired [2][]float64
	// before and after hold the log-sums of the paths to and from each point.
	before, after [][states]float64
	total         float64
}

func newLattice(ctx context.Context, m *model, r round, d *document) (*lattice, error) {
	const cellBytes = 4*len(shapes) + 2*8*states + 9 // the last for the best path
	n := d.band.cells()
	err := memory.Charge(ctx, float64(cellBytes)*float64(n), "aligning %d sentences", d.Source.Len()+d.Target.Len())
	if err != nil {
		return nil, err
	}
	l := &lattice{document: d, round: r, model: m, scores: make([][len(shapes)]float32, n)}
	for side, sentences := range [2]Span{d.Source, d.Target} {
		for i := sentences.Start; i < sentences.End; i++ {
			l.unpaired[side] = append(l.unpaired[side], m.sides[side].unpairedScore(i))
		}
	}
	return l, nil
}

// decode sets the document's beads and its next band.
func (l *lattice) decode(ctx context.Context) error {
	const margin = 2 // around the points that the path may well pass
	passes := [...]func(context.Context) error{l.forward, l.backward}
	if err := parallel.For(ctx, len(passes), func(k int) error { return passes[k](ctx) }); err != nil {
		return err
	}
	l.total = l.after[0][inText]
	l.evidence = max(l.evidence, l.total-l.coincidence(l.document))
	likely, alone := l.posteriors(ctx)
	steps := l.bestSteps(ctx, alone)
	if err := ctx.Err(); err != nil {
		return err
	}
	l.beads, l.decoded = l.trace(steps, alone), true
	l.band = likely.band(margin)
	return nil
}

// logSum returns ln Σ eˣ.
func logSum(terms ...float64) float64 {
	const negligible = -12
	most := terms[0]
	for _, x := range terms[1:] {
		if x > most {
			most = x
		}
	}
	sum := 0.0
	for _, x := range terms {
		if x == most {
			sum++
		} else if x-most > negligible {
			sum += math.Exp(x - most)
		}
	}
	if sum == 1 {
		return most
	}
	return most + math.Log(sum)
}

var nowhere = [states]float64{impossible, impossible, impossible}

// at returns the sums at a point, which may be outside the band.
func (l *lattice) at(sums [][states]float64, i, j int) *[states]float64 {
	if cell, ok := l.band.cell(i, j); ok {
		return &sums[cell]
	}
	return &nowhere
}

// viaGap sums the paths that join a gap to the text, to the same gap and to the other.
func (l *lattice) viaGap(text, same, other float64) float64 {
	return logSum(text, same+l.gapGoesOn, other+gapSwitches)
}

// cellsPerCheck keeps a pass quick to cancel.
const cellsPerCheck = 1 << 14

// forward sets before.
func (l *lattice) forward(ctx context.Context) error {
	l.before = make([][states]float64, l.band.cells())
	l.before[0] = [states]float64{0, impossible, impossible}
	var buffer [len(shapes) + 4]float64
	for i, row := range l.band.rows {
		for j := row.Start; j < row.End; j++ {
			cell := l.band.starts[i] + j - row.Start
			if cell == 0 {
				continue
			}
			if cell%cellsPerCheck == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			up, left, here := l.at(l.before, i-1, j), l.at(l.before, i, j-1), &l.before[cell]
			here[inSourceGap] = l.viaGap(up[inText]+gapOpens, up[inSourceGap], up[inTargetGap])
			here[inTargetGap] = l.viaGap(left[inText]+gapOpens, left[inTargetGap], left[inSourceGap])
			terms := append(buffer[:0], here[inSourceGap]+gapCloses, here[inTargetGap]+gapCloses)
			if i > 0 {
				terms = append(terms, up[inText]+l.unpaired[0][i-1])
			}
			if j > 0 {
				terms = append(terms, left[inText]+l.unpaired[1][j-1])
			}
			for k := range shapes {
				if from, ok := l.band.cell(i-shapes[k].sources, j-shapes[k].targets); ok {
					terms = append(terms, l.before[from][inText]+float64(l.scores[cell][k]))
				}
			}
			here[inText] = logSum(terms...)
		}
	}
	return nil
}

// backward sets after.
func (l *lattice) backward(ctx context.Context) error {
	l.after = make([][states]float64, l.band.cells())
	last := len(l.after) - 1
	l.after[last] = [states]float64{0, gapCloses, gapCloses}
	var buffer [len(shapes) + 4]float64
	for i, row := range slices.Backward(l.band.rows) {
		for j := row.End - 1; j >= row.Start; j-- {
			cell := l.band.starts[i] + j - row.Start
			if cell == last {
				continue
			}
			if cell%cellsPerCheck == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			down, right, here := l.at(l.after, i+1, j), l.at(l.after, i, j+1), &l.after[cell]
			terms := append(buffer[:0], down[inSourceGap]+gapOpens, right[inTargetGap]+gapOpens)
			if i < l.Source.Len() {
				terms = append(terms, down[inText]+l.unpaired[0][i])
			}
			if j < l.Target.Len() {
				terms = append(terms, right[inText]+l.unpaired[1][j])
			}
			for k := range shapes {
				if to, ok := l.band.cell(i+shapes[k].sources, j+shapes[k].targets); ok {
					terms = append(terms, l.after[to][inText]+float64(l.scores[to][k]))
				}
			}
			here[inText] = logSum(terms...)
			here[inSourceGap] = l.viaGap(here[inText]+gapCloses, down[inSourceGap], right[inTargetGap])
			here[inTargetGap] = l.viaGap(here[inText]+gapCloses, right[inTargetGap], down[inSourceGap])
		}
	}
	return nil
}
