package bead

// Anchors are found as in searches of DNA. The sources are taken a strip at a
// time, and the strip's best local alignment with the targets (Smith and
// Waterman 1981) is an anchor if chance would hardly give so good a one. A strip
// is first tried just after the last anchor. If it fails there, it is tried against
// as many more targets as a linear allowance of work permits. Of the anchors, the
// chain in order with the greatest score is kept.

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

const (
	// stripRows is enough sentences for their lengths alone to stand out from chance.
	stripRows = 96
	// anchorMargin is how many sentences a path may stray from an anchor.
	anchorMargin = 4
	// plenty of beads in the anchors are enough to learn a lexicon from.
	plenty = 500
)

// anchor is a stretch of a path.
type anchor struct {
	path  []point
	score float64 // above what chance gives
}

// start finds the first anchors, with the ratio of lengths that gives the best, and
// lays the bands. It returns how many beads the anchors have. Of a long document it
// searches only the first part, since the rest is far quicker with a lexicon.
func (a *aligner) start(ctx context.Context) (anchored int, err error) {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	dictionary, err := a.bitext.Dictionary(ctx)
	if err != nil {
		return 0, err
	}
	best, err := a.anchorByBestRatio(ctx, dictionary)
	if err != nil {
		return 0, err
	}
	var beads []Bead
	for k := range a.documents {
		d := &a.documents[k]
		d.band, d.beads = d.outline().band(anchorMargin), d.anchored()
		beads = append(beads, d.beads...)
	}
	a.model.ratio = best
	a.model.guess(a.model.ratioOf(beads))
	return len(beads), nil
}

// anchorByBestRatio tries ratios in turn until one is good enough. It gives the
// documents the anchors of the best, and returns that. If the first fails, several
// are tried at once, which changes no result.
func (a *aligner) anchorByBestRatio(ctx context.Context, dictionary lexicon.Dictionary) (float64, error) {
	const sampledPart = 20
	sources, targets := len(a.model.sides[0].lengths), len(a.model.sides[1].lengths)
	ratios, enough := a.model.likelyRatios(), max(2*plenty, sources/sampledPart)
	some, err := parallel.LimitScratch(ctx, spanBytes*float64(sources+targets), "a model of the lengths")
	if err != nil {
		return 0, err
	}
	found, tried := make([][][]anchor, len(ratios)), 0
	best, bestScore := ratios[0], 0.0
	for k, ratio := range ratios {
		if k == tried {
			n := 1
			if k > 0 && len(a.documents) == 1 { // More documents occupy the workers themselves.
				n = parallel.Workers(some, len(ratios)-k)
			}
			err := parallel.For(ctx, n, func(i int) (err error) {
				m := a.model.clone()
				m.guess(ratios[k+i])
				found[k+i], err = a.findAnchors(ctx, m, dictionary, enough, func(*document) bool { return true })
				return err
			})
			if err != nil {
				return 0, err
			}
			tried += n
		}
		if score := totalScore(slices.Concat(found[k]...)); score > bestScore {
			best, bestScore = ratio, score
			for d, anchors := range found[k] {
				a.documents[d].anchors = anchors
			}
		}
		if a.wellAnchored() || k > 0 && !a.anyAdrift() {
			break
		}
	}
	return best, nil
}

// likelyRatios returns the ratios of lengths to try, the likeliest first. That of the
// whole sides is wrong if a part is missing, and that of their mean sentences if one
// side is cut finer.
func (m *model) likelyRatios() (ratios []float64) {
	const step, near, mostSplit = 1.25, 1.08, 3
	split := float64(max(1, len(m.sides[1].lengths))) / float64(max(1, len(m.sides[0].lengths)))
	ofMeans := m.sides[1].meanLength / m.sides[0].meanLength
	for _, factor := range []float64{split, 1, step, 1 / step, step * step, 1 / (step * step)} {
		ratio := factor * ofMeans
		isNear := func(other float64) bool { return max(other/ratio, ratio/other) < near }
		if max(factor, 1/factor) <= mostSplit && !slices.ContainsFunc(ratios, isNear) {
			ratios = append(ratios, ratio)
		}
	}
	return ratios
}

// wellAnchored reports whether the anchors cover too much for the ratio to be far
// wrong.
func (a *aligner) wellAnchored() bool {
	const part = 4
	n := 0
	for _, d := range a.documents {
		n += reach(d.anchors)
	}
	return n >= min(plenty, min(len(a.model.sides[0].lengths), len(a.model.sides[1].lengths))/part+1)
}

// anchored returns the beads of the anchors.
func (d *document) anchored() (beads []Bead) {
	for _, anchor := range d.anchors {
		for k, to := range anchor.path[1:] {
			beads = append(beads, d.bead(anchor.path[k], to, 1))
		}
	}
	return beads
}

// points returns the document's corners, and the anchors' points between them.
func (d *document) points() []point {
	points := []point{{}}
	for _, anchor := range d.anchors {
		points = append(points, anchor.path...)
	}
	return append(points, point{d.Source.Len(), d.Target.Len()})
}

// adrift reports whether more than a little of the document is in stretches that are
// long on both sides and have no anchor.
func (d *document) adrift() bool {
	const littlePart = 32
	points, lost := d.points(), 0
	for k, to := range points[1:] {
		if n := min(to.i-points[k].i, to.j-points[k].j); n > corridor {
			lost += n
		}
	}
	return lost > min(d.Source.Len(), d.Target.Len())/littlePart
}

func (d *document) outline() outline {
	o, points := newOutline(d.Document), d.points()
	for k, to := range points[1:] {
		o.join(points[k], to)
	}
	return o
}

func (a *aligner) anyAdrift() bool {
	return slices.ContainsFunc(a.documents, func(d document) bool { return d.adrift() })
}

// anchorAgain gives the documents that are adrift another try with what has been
// learnt, and new bands and beads if that helps.
func (a *aligner) anchorAgain(ctx context.Context) error {
	if !a.anyAdrift() {
		return nil
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	dictionary, err := a.bitext.Dictionary(ctx)
	if err != nil {
		return err
	}
	anchors, err := a.findAnchors(ctx, a.model, dictionary, math.MaxInt, (*document).adrift)
	for k, found := range anchors {
		if d := &a.documents[k]; reach(found) > reach(d.anchors)+stripRows/2 {
			d.anchors = found
			d.band, d.beads, d.decoded = d.outline().band(anchorMargin), d.anchored(), false
		}
	}
	return err
}

// findAnchors returns those of the wanted documents, each searched until its anchors
// have enough beads.
func (a *aligner) findAnchors(ctx context.Context, m *model, dictionary lexicon.Dictionary, enough int,
	wanted func(*document) bool,
) ([][]anchor, error) {
	anchors := make([][]anchor, len(a.documents))
	scratch := func() *searcher { return newSearcher(m, dictionary) }
	return anchors, parallel.ForWith(ctx, len(anchors), scratch, func(s *searcher, k int) (err error) {
		if d := &a.documents[k]; wanted(d) {
			anchors[k], err = s.find(ctx, d.Document, enough)
		}
		return err
	})
}

// chain returns the anchors in order on both sides that have the greatest sum of
// scores. They come in the order of their sources.
func chain(anchors []anchor) []anchor {
	const lookBack = 1024 // keeps the time linear
	sums, previous, last := make([]float64, len(anchors)), make([]int, len(anchors)), -1
	for k, a := range anchors {
		sums[k], previous[k] = a.score, -1
		for p := max(0, k-lookBack); p < k; p++ {
			if path := anchors[p].path; path[len(path)-1].j <= a.path[0].j && sums[p]+a.score > sums[k] {
				sums[k], previous[k] = sums[p]+a.score, p
			}
		}
		if last < 0 || sums[k] > sums[last] {
			last = k
		}
	}
	var kept []anchor
	for k := last; k >= 0; k = previous[k] {
		kept = append(kept, anchors[k])
	}
	slices.Reverse(kept)
	return kept
}

func totalScore(anchors []anchor) (sum float64) {
	for _, a := range anchors {
		sum += a.score
	}
	return sum
}

// reach returns the number of beads in some anchors.
func reach(anchors []anchor) (n int) {
	for _, a := range anchors {
		n += len(a.path) - 1
	}
	return n
}
