package bead

// This is the local alignment of Smith and Waterman, with beads of the common shapes
// for steps. It takes most of the time of a document that has few names and numbers.

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/memory"
)

// searcher is a worker's scratch for finding anchors.
type searcher struct {
	model      *model
	dictionary lexicon.Dictionary
	Document

	// misfit holds the model's at searchRoots plus each difference of two roots.
	misfit  [2 * searchRoots]fixed
	columns []column // searchSpan before the targets, and one for each
	steps   []uint8  // the last of the best path to each point
}

const (
	// searchSpan is the longest side of the common shapes.
	searchSpan = 3
	// searchRoots bounds the roots, at that of over 600 mean sentences.
	searchRoots = 1 << 12
)

func newSearcher(m *model, dictionary lexicon.Dictionary) *searcher {
	s := &searcher{model: m, dictionary: dictionary}
	for k := range s.misfit {
		s.misfit[k] = toFixed(m.misfitOf(int32(k - searchRoots)))
	}
	return s
}

// column is the state of a search at the end of one target.
type column struct {
	spans [searchSpan]fixedSpan // that end with the target
	words fixed                 // the dictionary's evidence for it and the current source
	sum   fixed                 // of the best path that ends here, before that source
	next  fixed                 // the same after it, with its last step
	// These are the sums of the paths that are inside a bead of so many sources and
	// targets, all but whose last source they have passed.
	in21, in22, in31 fixed
}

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
	root  uint32
	score fixed
}

func toFixedSpans(spans *[maxSpan]span) (short [searchSpan]fixedSpan) {
	for a := range short {
		short[a] = fixedSpan{uint32(min(spans[a].root, searchRoots-1)), toFixed(spans[a].score)}
	}
	return short
}

// The steps of a local alignment, after the common shapes.
const (
	skipSource = commonShapes + iota
	skipTarget
	begin
)

// search returns the best local alignment of some sources and targets.
func (s *searcher) search(ctx context.Context, sources, targets Span) (anchor, error) {
	width := targets.Len() + 1
	s.start(shift(targets, s.Target.Start))
	s.steps = memory.Zeroed(s.steps, (sources.Len()+1)*width)
	var best fixed
	var end point
	for i := 1; i <= sources.Len(); i++ {
		if err := ctx.Err(); err != nil {
			return anchor{}, err
		}
		source := s.Source.Start + sources.Start + i - 1
		s.stepDown(source, s.matchWords(source, shift(targets, s.Target.Start)))
		if most := s.stepRight(s.steps[i*width+1:]); most > best {
			at := slices.IndexFunc(s.columns, func(c column) bool { return c.sum == most })
			best, end = most, point{i, at + 1 - searchSpan}
		}
	}
	path := s.trace(end, width)
	for k, p := range path {
		path[k] = point{sources.Start + p.i, targets.Start + p.j}
	}
	const endBeads = 5 // The ends of a local alignment are its least certain part.
	trim := min(endBeads, (len(path)-1)/2)
	return anchor{path[trim : len(path)-trim], float64(best)/fixedOne - chance(sources, targets)}, nil
}

// chance returns a score that unrelated sentences seldom reach. They beat the
// logarithm of the number of cells by s in at most one search in eˢ.
func chance(sources, targets Span) float64 {
	const surprise = 2
	return math.Log(float64(sources.Len())*float64(targets.Len())) + surprise
}

// start sets the columns to what they are before the first source.
func (s *searcher) start(targets Span) {
	s.columns = memory.Zeroed(s.columns, searchSpan+targets.Len())
	for k := range searchSpan - 1 {
		s.columns[k].sum = fixedNever
	}
	for k, spans := range s.model.sides[1].spans[targets.Start:targets.End] {
		s.columns[searchSpan+k] = column{spans: toFixedSpans(&spans), in21: fixedNever, in22: fixedNever, in31: fixedNever}
	}
}

// trace returns the path that ends at a point.
func (s *searcher) trace(p point, width int) []point {
	path := []point{p}
	for p.i > 0 && p.j > 0 && s.steps[p.i*width+p.j] != begin {
		switch step := s.steps[p.i*width+p.j]; step {
		case skipSource:
			p.i--
		case skipTarget:
			p.j--
		default:
			p = point{p.i - shapes[step].sources, p.j - shapes[step].targets}
		}
		path = append(path, p)
	}
	slices.Reverse(path)
	return path
}

// matchWords sets the evidence of the dictionary for a source in each column, and
// returns what to add to all. A partner with chance p that is in a share q of the
// targets gives ln(1 − p + p/q) to those, and ln(1 − p) to the others.
func (s *searcher) matchWords(source int, targets Span) (missing fixed) {
	const (
		weight      = 0.7 // The words of a sentence are not independent.
		commonest   = 0.2 // A commoner word says little and costs much.
		maxPartners = 100 // keeps the sums of a strip within a fixed
	)
	columns := s.columns[searchSpan:]
	partners, chances := s.dictionary.Partners.Row(source)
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
			columns[having[at]-targets.Start].words += gain
		}
	}
	return missing
}

// stepDown sets next in each column, from the steps that take the source. A source
// counts the words of the best target in its bead.
func (s *searcher) stepDown(source int, missing fixed) {
	m := s.model
	x := toFixedSpans(&m.sides[0].spans[source])
	var base [commonShapes]fixed // what a step adds whatever the targets, and its name
	for k := range base {
		base[k] = toFixed(m.priors[k]) + x[shapes[k].sources-1].score + fixed(k)
	}
	skip := toFixed(math.Log(m.sides[0].unpaired)) + skipSource
	// These give the misfit of so many sources, by the root of the targets.
	byRoot := func(a int) *[searchRoots]fixed { return (*[searchRoots]fixed)(s.misfit[searchRoots-x[a-1].root:]) }
	one, two, three := byRoot(1), byRoot(2), byRoot(3)
	fit := func(misfit *[searchRoots]fixed, y *fixedSpan) fixed { return y.score + misfit[y.root%searchRoots] }
	for columns := s.columns; len(columns) > searchSpan; columns = columns[1:] {
		c, before := &columns[searchSpan], (*[searchSpan]column)(columns)
		ofOne := c.words + missing
		ofTwo := max(ofOne, before[2].words+missing)
		ofThree := max(ofTwo, before[1].words+missing)
		best := max(begin, c.sum+skip, before[0].sum+ofThree+base[4]+fit(one, &c.spans[2]))
		best = max(best, c.in22+ofTwo+base[3]+fit(two, &c.spans[1]))
		c.in22 = before[1].sum + ofTwo
		best = max(best, c.in22+base[1]+fit(one, &c.spans[1]))
		best = max(best, c.in31+ofOne+base[5]+fit(three, &c.spans[0]))
		c.in31 = c.in21 + ofOne
		best = max(best, c.in31+base[2]+fit(two, &c.spans[0]))
		c.in21 = before[2].sum + ofOne
		c.next = max(best, c.in21+base[0]+fit(one, &c.spans[0]))
	}
}

// stepRight ends a source's row with the steps that skip a target. It records the
// steps, and returns the greatest sum.
func (s *searcher) stepRight(steps []uint8) (most fixed) {
	skip := toFixed(math.Log(s.model.sides[1].unpaired)) + skipTarget
	columns, left := s.columns[searchSpan:], fixed(0)
	steps = steps[:len(columns)]
	for j := range columns {
		c := &columns[j]
		best := max(c.next, left+skip)
		left = best &^ stepMask
		c.sum, c.words, steps[j], most = left, 0, uint8(best&stepMask), max(most, left)
	}
	return most
}
