package bead

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/parallel"
)

// searcher is a worker's scratch for finding anchors.
type searcher struct {
	model      *model
	dictionary lexicon.Dictionary
	Document

	// These hold the last rows, the latest first. Each starts with searchSpan
	// columns that no path uses.
	sums, words [searchSpan + 1][]fixed
	steps       []uint8
	misfit      [misfitSteps]fixed
	targets     [][searchSpan]fixedSpan
}

// searchSpan is the longest side of the common shapes.
const searchSpan = 3

// fixed is a score as an integer. Its lowest bits are free to name the step that
// gave it, so that max chooses between steps without a branch.
type fixed int32

const (
	fixedOne   = 1 << 12
	stepMask   = 1<<4 - 1
	fixedNever = -1 << 29
)

func toFixed[T float32 | float64](score T) fixed { return fixed(score*fixedOne) &^ stepMask }

type fixedSpan struct {
	root  int32
	score fixed
}

func toFixedSpans(spans *[maxSpan]span) (short [searchSpan]fixedSpan) {
	for a := range short {
		short[a] = fixedSpan{spans[a].root, toFixed(spans[a].score)}
	}
	return short
}

// The steps of a local alignment, after the common shapes.
const (
	skipSource = commonShapes + iota
	skipTarget
	begin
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
	for k, score := range s.model.misfit {
		s.misfit[k] = toFixed(score)
	}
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

// search returns the best local alignment of some sources and targets.
func (s *searcher) search(ctx context.Context, sources, targets Span) (anchor, error) {
	width := searchSpan + targets.Len() + 1
	for k := range s.sums {
		s.sums[k], s.words[k] = filled(s.sums[k], width, fixedNever), filled(s.words[k], width, 0)
	}
	clear(s.sums[0][searchSpan:])
	s.steps = filled(s.steps, (sources.Len()+1)*width, begin)
	s.targets = s.targets[:0]
	for j := targets.Start; j < targets.End; j++ {
		s.targets = append(s.targets, toFixedSpans(&s.model.sides[1].spans[s.Target.Start+j]))
	}
	var best fixed
	var end point
	for i := 1; i <= sources.Len(); i++ {
		if err := ctx.Err(); err != nil {
			return anchor{}, err
		}
		rotate(s.sums[:])
		rotate(s.words[:])
		source := s.Source.Start + sources.Start + i - 1
		s.matchWords(source, shift(targets, s.Target.Start))
		if most := s.searchRow(source, s.steps[i*width:]); most > best {
			best, end = most, point{i, slices.Index(s.sums[0], most) - searchSpan}
		}
	}
	path := s.trace(end, width)
	for k, p := range path {
		path[k] = point{sources.Start + p.i, targets.Start + p.j}
	}
	// The ends of a local alignment are its least certain part. Chance beats the
	// logarithm of the number of cells by s in at most one search in eˢ.
	const endBeads, surprise = 5, 2
	trim := min(endBeads, (len(path)-1)/2)
	chance := math.Log(float64(sources.Len())*float64(targets.Len())) + surprise
	return anchor{path[trim : len(path)-trim], float64(best)/fixedOne - chance}, nil
}

// trace returns the path that ends at a point.
func (s *searcher) trace(p point, width int) (path []point) {
	for {
		path = append(path, p)
		switch step := s.steps[p.i*width+searchSpan+p.j]; step {
		case begin:
			slices.Reverse(path)
			return path
		case skipSource:
			p.i--
		case skipTarget:
			p.j--
		default:
			p = point{p.i - shapes[step].sources, p.j - shapes[step].targets}
		}
	}
}

func filled[T any](s []T, n int, value T) []T {
	s = slices.Grow(s[:0], n)[:n]
	for i := range s {
		s[i] = value
	}
	return s
}

// rotate moves the last row to the front.
func rotate(rows [][]fixed) {
	last := rows[len(rows)-1]
	copy(rows[1:], rows)
	rows[0] = last
}

// matchWords sets words[0] to the evidence of the dictionary for a source and each
// target. A partner with chance p that is in a share q of the targets gives
// ln(1 − p + p/q) to those, and ln(1 − p) to the others.
func (s *searcher) matchWords(source int, targets Span) {
	const (
		weight      = 0.7 // The words of a sentence are not independent.
		commonest   = 0.2 // A commoner word says little and costs much.
		maxPartners = 100 // keeps the sums of a strip within a fixed
	)
	words := s.words[0][searchSpan+1:]
	clear(words)
	partners, chances := s.dictionary.Partners.Row(source)
	var missing fixed
	for k, f := range partners[:min(len(partners), maxPartners)] {
		having, shares := s.dictionary.Occurrences.Row(f)
		p, q := chances[k], float64(len(having))/float64(s.dictionary.Occurrences.Cols)
		if q == 0 || q > commonest {
			continue
		}
		missing += toFixed(weight * math.Log(1-p))
		var gain fixed
		var lastShare float64
		first, _ := slices.BinarySearch(having, targets.Start)
		for at := first; at < len(having) && having[at] < targets.End; at++ {
			if shares[at] != lastShare {
				gain, lastShare = toFixed(weight*math.Log1p(p/shares[at]/(1-p))), shares[at]
			}
			words[having[at]-targets.Start] += gain
		}
	}
	for j := range words {
		words[j] += missing
	}
}

// searchRow sets sums[0] and the steps to it, and returns its greatest.
func (s *searcher) searchRow(source int, steps []uint8) (most fixed) {
	m := s.model
	x := toFixedSpans(&m.sides[0].spans[source])
	var base [commonShapes]fixed // what a step adds whatever the targets, and its name
	for k := range base {
		base[k] = toFixed(m.priors[k]) + x[shapes[k].sources-1].score + fixed(k)
	}
	skipX := toFixed(math.Log(m.sides[0].unpaired)) + skipSource
	skipY := toFixed(math.Log(m.sides[1].unpaired)) + skipTarget
	fit := func(x, y fixedSpan) fixed {
		difference := x.root - y.root
		return y.score + s.misfit[min(uint32(max(difference, -difference)), misfitSteps-1)]
	}
	row, left := s.sums[0], fixed(0)
	row[searchSpan] = 0
	for j := range s.targets {
		// Each of these ends in the current column.
		up1, up2, up3 := (*[4]fixed)(s.sums[1][j+1:]), (*[4]fixed)(s.sums[2][j+1:]), (*[4]fixed)(s.sums[3][j+1:])
		w0, w1 := (*[4]fixed)(s.words[0][j+1:]), (*[4]fixed)(s.words[1][j+1:])
		y, at := &s.targets[j], searchSpan+1+j
		// A source counts the words of the best target in its bead.
		ofTwo := max(w0[3], w0[2])
		best := max(begin, up1[3]+skipX,
			up1[2]+base[0]+fit(x[0], y[0])+w0[3],
			up1[1]+base[1]+fit(x[0], y[1])+ofTwo,
			up2[2]+base[2]+fit(x[1], y[0])+w0[3]+w1[3],
			up2[1]+base[3]+fit(x[1], y[1])+ofTwo+max(w1[3], w1[2]),
			up1[0]+base[4]+fit(x[0], y[2])+max(ofTwo, w0[1]),
			up3[2]+base[5]+fit(x[2], y[0])+w0[3]+w1[3]+s.words[2][at],
			left+skipY)
		left = best &^ stepMask
		row[at], steps[at], most = left, uint8(best&stepMask), max(most, left)
	}
	return most
}
