package bead

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
)

// randomLattice has every point of n sources and m targets.
func randomLattice(seed uint64, n, m int) *lattice {
	rng := rand.New(rand.NewPCG(seed, 1))
	d := &document{Document: Document{Span{End: n}, Span{End: m}}, evidence: impossible}
	d.band = d.outline().band(0)
	l := &lattice{document: d, round: rounds[Rounds-1], scores: make([][len(shapes)]float32, d.band.cells())}
	for cell := range l.scores {
		for k := range shapes {
			l.scores[cell][k] = float32(3*rng.NormFloat64() - 6)
		}
	}
	for side, sentences := range []int{n, m} {
		for range sentences {
			l.unpaired[side] = append(l.unpaired[side], rng.NormFloat64()-6)
		}
	}
	return l
}

// eachPath calls visit with the beads and the score of every way on from a point.
func (l *lattice) eachPath(p point, state int, beads []Bead, score float64, visit func([]Bead, float64)) {
	take := func(s shape, state int, more float64) {
		to := point{p.i + s.sources, p.j + s.targets}
		l.eachPath(to, state, append(slices.Clip(beads), l.bead(p, to, 0)), score+more, visit)
	}
	for side, s := range []shape{{1, 0}, {0, 1}} {
		if _, ok := l.band.cell(p.i+s.sources, p.j+s.targets); !ok {
			continue
		}
		switch gap := inSourceGap + side; state {
		case inText:
			take(s, inText, l.unpaired[side][[]int{p.i, p.j}[side]])
			take(s, gap, gapOpens)
		case gap:
			take(s, gap, l.gapGoesOn)
		default:
			take(s, gap, gapSwitches)
		}
	}
	if state != inText {
		l.eachPath(p, inText, beads, score+gapCloses, visit)
		return
	}
	if p == (point{l.Source.Len(), l.Target.Len()}) {
		visit(beads, score)
	}
	for k, s := range shapes {
		if cell, ok := l.band.cell(p.i+s.sources, p.j+s.targets); ok {
			take(s.shape, inText, float64(l.scores[cell][k]))
		}
	}
}

func TestProbabilitiesAreSumsOverPaths(t *testing.T) {
	// An unpaired sentence is the same bead wherever the path is on the other side.
	key := func(b Bead) (k [2]Span) {
		for side, s := range []Span{b.Source, b.Target} {
			if s.Len() > 0 {
				k[side] = s
			}
		}
		return k
	}
	for seed := range uint64(20) {
		l := randomLattice(seed, int(seed%4), int(1+seed/5))
		total, sums := 0.0, map[[2]Span]float64{}
		l.eachPath(point{}, inText, nil, 0, func(beads []Bead, score float64) {
			total += math.Exp(score)
			for _, b := range beads {
				sums[key(b)] += math.Exp(score)
			}
		})
		testkit.OK(t, l.decode(t.Context()))
		testkit.Near(t, "the backward sum", l.total, math.Log(total), 1e-4)
		testkit.Near(t, "the forward sum", l.before[len(l.before)-1][inText], math.Log(total), 1e-4)
		for _, b := range l.beads {
			testkit.Near(t, "a probability", b.Confidence, sums[key(b)]/total, 1e-4)
		}
	}
}

func TestBandIsConnectedAndLinear(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		n, m := rapid.IntRange(0, 3000).Draw(t, "n"), rapid.IntRange(0, 3000).Draw(t, "m")
		through := point{rapid.IntRange(0, n).Draw(t, "i"), rapid.IntRange(0, m).Draw(t, "j")}
		d := document{Document: Document{Span{End: n}, Span{End: m}}, anchors: []anchor{{path: []point{through}}}}
		b := d.outline().band(rapid.IntRange(0, 4).Draw(t, "margin"))
		for _, p := range d.points() {
			if _, ok := b.cell(p.i, p.j); !ok {
				t.Fatalf("the band lacks %v", p)
			}
		}
		for i, row := range b.rows[1:] {
			if above := b.rows[i]; row.Start < above.Start || row.End < above.End || row.Start >= above.End {
				t.Fatalf("row %v follows %v", row, above)
			}
		}
		if b.cells() > 3*corridor*(n+m+1) {
			t.Fatalf("the band has %d points", b.cells())
		}
	})
}

func TestChainKeepsTheBestInOrder(t *testing.T) {
	var anchors []anchor
	for i, j := range []int{10, 90, 20, 30, 5} {
		anchors = append(anchors, anchor{[]point{{10 * i, j}}, []float64{3, 5, 3, 3, 8}[i]})
	}
	var got []int
	for _, a := range chain(anchors) {
		got = append(got, a.path[0].j)
	}
	if want := []int{10, 20, 30}; !slices.Equal(got, want) {
		t.Errorf("the chain is %v, want %v", got, want)
	}
}
