package bead

import (
	"context"
	"math"
	"slices"
)

// plausible is the least log-probability of a point that the path may well pass.
const plausible = -7

// posteriors returns the plausible points, and the probability that each sentence
// of each side is unpaired. It stops with ctx.
func (l *lattice) posteriors(ctx context.Context) (likely outline, alone [2][]float64) {
	const negligible = -12
	likely = newOutline(l.Document)
	alone = [2][]float64{make([]float64, l.Source.Len()), make([]float64, l.Target.Len())}
	for i := 0; i < len(l.band.rows) && ctx.Err() == nil; i++ {
		for j := l.band.rows[i].Start; j < l.band.rows[i].End; j++ {
			before, after := l.at(l.before, i, j), l.at(l.after, i, j)
			var here [states]float64
			for state := range here {
				here[state] = before[state] + after[state] - l.total
			}
			most := slices.Max(here[:])
			if most < negligible {
				continue
			}
			if most > plausible {
				likely.add(i, Span{Start: j, End: j + 1})
			}
			if i > 0 {
				single := l.at(l.before, i-1, j)[inText] + l.unpaired[0][i-1] + after[inText] - l.total
				alone[0][i-1] += math.Exp(single) + math.Exp(here[inSourceGap])
			}
			if j > 0 {
				single := l.at(l.before, i, j-1)[inText] + l.unpaired[1][j-1] + after[inText] - l.total
				alone[1][j-1] += math.Exp(single) + math.Exp(here[inTargetGap])
			}
		}
	}
	return likely, alone
}

// step names a bead by its place in shapes, or is one of these.
type step int8

const sourceAlone, targetAlone step = -1, -2

func (s step) shape() shape {
	switch s {
	case sourceAlone:
		return shape{1, 0}
	case targetAlone:
		return shape{0, 1}
	}
	return shapes[s].shape
}

// probability returns that of the bead that ends at a point, and the cell where it
// starts, if that is in the band.
func (l *lattice) probability(to point, s step, alone *[2][]float64) (p float64, from int, ok bool) {
	shape := s.shape()
	from, ok = l.band.cell(to.i-shape.sources, to.j-shape.targets)
	switch {
	case !ok:
		return 0, 0, false
	case s == sourceAlone:
		p = alone[0][to.i-1]
	case s == targetAlone:
		p = alone[1][to.j-1]
	default:
		cell, _ := l.band.cell(to.i, to.j)
		p = math.Exp(l.before[from][inText] + float64(l.scores[cell][s]) + l.after[cell][inText] - l.total)
	}
	return min(p, 1), from, true
}

// bestSteps returns for each point the last step of the best path to it. That has
// the greatest Σ(probability − cost) over its beads, and so the most right beads for
// its wrong ones, which the likeliest path need not have. It stops with ctx.
func (l *lattice) bestSteps(ctx context.Context, alone [2][]float64) []step {
	const cost = 0.45 // An F1 is greatest if a bead costs half of it.
	gains, steps := make([]float64, l.band.cells()), make([]step, l.band.cells())
	for i := 0; i < len(l.band.rows) && ctx.Err() == nil; i++ {
		for j := l.band.rows[i].Start; j < l.band.rows[i].End; j++ {
			cell, _ := l.band.cell(i, j)
			end := step(0) // Only single sentences may lead through unlikely points.
			if l.before[cell][inText]+l.after[cell][inText]-l.total > plausible {
				end = step(len(shapes))
			}
			if cell > 0 {
				gains[cell] = impossible
			}
			for s := targetAlone; s < end; s++ {
				if p, from, ok := l.probability(point{i, j}, s, &alone); ok && gains[from]+p-cost > gains[cell] {
					gains[cell], steps[cell] = gains[from]+p-cost, s
				}
			}
		}
	}
	return steps
}

// trace returns the beads of the best path through the document.
func (l *lattice) trace(steps []step, alone [2][]float64) (beads []Bead) {
	for to := (point{l.Source.Len(), l.Target.Len()}); to != (point{}); {
		cell, _ := l.band.cell(to.i, to.j)
		shape := steps[cell].shape()
		from := point{to.i - shape.sources, to.j - shape.targets}
		p, _, _ := l.probability(to, steps[cell], &alone)
		beads, to = append(beads, l.bead(from, to, p)), from
	}
	slices.Reverse(beads)
	return beads
}

// bead returns the one between two points.
func (d Document) bead(from, to point, confidence float64) Bead {
	source, target := Span{Start: from.i, End: to.i}, Span{Start: from.j, End: to.j}
	return Bead{shift(source, d.Source.Start), shift(target, d.Target.Start), confidence}
}
