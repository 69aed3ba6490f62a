package bead

import (
	"context"
	"math/bits"

	"github.com/lexspace/lexspace/internal/parallel"
)

// Wide searches draw on a credit, in columns of a strip. It starts with enough for a
// few through all the targets, and grows with each strip.
const freeSearches, leastCredit, creditPerStrip, partSpent = 4, 1 << 14, 64, 4

// find returns the chain of a document's anchors, and stops once they have enough beads.
func (s *searcher) find(ctx context.Context, d Document, enough int) ([]anchor, error) {
	const (
		// The usual score is a running mean over about so many anchors.
		usualAnchors = 4
		// A score so many times lower does not end the search, or is no anchor at all.
		suspicious, spurious = 4, 16
		// sampleColumns is the width of a first wide search, if only a sample is wanted.
		sampleColumns = 1024
	)
	n, m := d.Source.Len(), d.Target.Len()
	if min(n, m) == 0 {
		return nil, nil
	}
	s.Document = d
	var anchors []anchor
	var last point
	var usual float64
	rows, misses, credit := parallel.Evenly(n, stripRows, 1), 0, max(freeSearches*float64(m), leastCredit)
	for i := 0; i < n && enough > 0; i += rows {
		strip := Span{Start: i, End: min(i+rows, n)}
		credit += creditPerStrip * float64(n+m) / float64(n)
		widest := credit / partSpent
		if enough < n-i {
			// A sample can afford to lose some strips, and most misses are no gap.
			widest = min(widest, sampleColumns*float64(1+misses*misses))
		}
		var best anchor
		for k, targets := range s.places(strip, last, misses, int(widest)) {
			found, err := s.search(ctx, strip, targets)
			if err != nil {
				return nil, err
			}
			if k > 0 {
				credit = max(0, credit-float64(targets.Len()))
			}
			if found.score > best.score {
				best = found
			}
			if best.score > usual/suspicious {
				break
			}
		}
		misses++
		if best.score > usual/spurious {
			anchors, last, misses = append(anchors, best), best.path[len(best.path)-1], 0
			usual += (best.score - usual) / usualAnchors
			enough -= len(best.path) - 1
		}
	}
	return chain(anchors), nil
}

// places returns the targets among which to look for a strip, in turn, given the end
// of the last anchor, the strips missed since, and the widest search allowed.
func (s *searcher) places(strip Span, last point, misses, widest int) []Span {
	const rowsPerDrift = 4 // The place is unsure by one in so many rows since the last anchor.
	m, slope := s.Target.Len(), s.model.slope()
	around := func(j, reach int) Span {
		width := min(m, int(slope*float64(strip.Len()))+2*reach)
		start := max(0, min(j-reach, m-width))
		return Span{Start: start, End: start + width}
	}
	expected := min(m, last.j+int(slope*float64(strip.Start-last.i)))
	near := around(expected, min((stripRows+strip.Start-last.i)/rowsPerDrift, stripRows))
	places := []Span{near}
	// The sources since the last anchor may have no translation.
	if resumed := around(last.j, stripRows/rowsPerDrift); misses > 0 && resumed.Start < near.Start {
		places = append(places, resumed)
	}
	// Or many targets have none. A long run of misses tries that ever more seldom.
	if far := around(expected, widest/2); bits.OnesCount(uint(misses)) <= 1 && far.Len() > near.Len() {
		places = append(places, far)
	}
	return places
}
