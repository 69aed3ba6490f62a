package bead

import (
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/lexicon"
)

const maxSpan = lexicon.MaxSpan

// shape is the numbers of sources and of targets in a bead.
type shape struct{ sources, targets int }

// shapes are those of paired beads, with their usual shares. The anchors use
// only the first commonShapes.
var shapes = [...]struct {
	shape
	usual float64
}{
	{shape{1, 1}, 0.8},
	{shape{1, 2}, 0.07}, {shape{2, 1}, 0.07},
	{shape{2, 2}, 0.015},
	{shape{1, 3}, 0.008}, {shape{3, 1}, 0.008},
	{shape{2, 3}, 0.002}, {shape{3, 2}, 0.002},
	{shape{1, 4}, 0.002}, {shape{4, 1}, 0.002},
	{shape{1, 5}, 0.0005}, {shape{5, 1}, 0.0005},
	{shape{2, 4}, 0.0003}, {shape{4, 2}, 0.0003},
	{shape{3, 3}, 0.0005},
}

const commonShapes = 6

// What is usual counts as so many beads, or sentences with each ending, beside
// those that are seen.
const (
	usualBeads, usualEndings = 80.0, 30.0
	usualUnpaired            = 0.015 // of the beads, on each side
	usualSpread              = 1.0
)

// model scores a bead by all but its words. A score is the logarithm of a
// likelihood ratio: of the sentences as this bead, and as unrelated text.
//
// Lengths are taken in hundredths of a mean sentence, and compared by their
// square roots, since the variance of a translation's length grows with it. The
// difference has Student's t distribution, and so have the roots themselves.
type model struct {
	sides  [2]*side
	ratio  float64 // of a target's length to its source's
	spread float64 // of the difference of the roots
	priors [len(shapes)]float32
	// misfit holds the log-density of each difference of the roots.
	misfit [misfitSteps]float32
}

// Roots are kept in steps of 1/rootUnit. Greater differences than the table has
// are all as bad.
const rootUnit, misfitSteps = 16, 1024

// side holds what the model knows of one side's sentences.
type side struct {
	lengths    []int
	meanLength float64
	endings    []ending
	// unpaired is the share of beads that are a sentence of this side alone.
	unpaired float64
	roles    roleScores
	// spans holds at [i][a−1] the a sentences that end with sentence i.
	spans [][maxSpan]span
}

// span is one side of a bead.
type span struct {
	root  int32
	score float32 // the part that does not depend on the other side
}

func newSide(sentences []string, lengths []int) *side {
	s := &side{lengths: lengths, spans: make([][maxSpan]span, len(sentences)), roles: new(roleCounts).scores()}
	s.meanLength = max(1, s.length(Span{End: len(lengths)})) / float64(max(1, len(lengths)))
	s.endings = endingsOf(sentences, lengths, s.meanLength)
	return s
}

func (s *side) length(sentences Span) (sum float64) {
	for _, n := range s.lengths[sentences.Start:sentences.End] {
		sum += float64(n + 1)
	}
	return sum
}

func (s *side) span(sentences Span) span { return s.spans[sentences.End-1][sentences.Len()-1] }

func newModel(sources, targets *side) *model {
	return &model{sides: [2]*side{sources, targets}, spread: usualSpread}
}

// spanBytes is what a clone takes for each sentence.
const spanBytes = 8 * maxSpan

// clone returns a model that may guess apart from m.
func (m *model) clone() *model {
	c := *m
	for k, s := range m.sides {
		own := *s
		own.spans, c.sides[k] = slices.Clone(s.spans), &own
	}
	return &c
}

// slope returns how many targets a source should have.
func (m *model) slope() float64 { return m.ratio * m.sides[0].meanLength / m.sides[1].meanLength }

// guess sets the model up for a ratio of lengths, before any bead is known. If
// the sentences of one side are then the shorter, more of them go into a bead.
func (m *model) guess(ratio float64) {
	m.ratio = ratio
	m.setPriors(usualShares(m.slope()))
	m.sides[0].unpaired, m.sides[1].unpaired = usualUnpaired, usualUnpaired
	m.measure()
}

// usualShares tilts the usual shares of the shapes until there are so many
// targets to a source.
func usualShares(split float64) (shares [len(shapes)]float64) {
	const steps, mostSplit = 20, 3
	split = max(1.0/mostSplit, min(split, mostSplit))
	low, high := -4.0, 4.0
	for range steps {
		tilt, excess := (low+high)/2, 0.0
		for k, s := range shapes {
			// The cap keeps the rarest shapes from taking all the tilt.
			shares[k] = s.usual * math.Exp(tilt*float64(max(-2, min(s.targets-s.sources, 2))))
			excess += shares[k] * (float64(s.targets) - split*float64(s.sources))
		}
		if excess > 0 {
			high = tilt
		} else {
			low = tilt
		}
	}
	return shares
}

func (m *model) setPriors(counts [len(shapes)]float64) {
	normalize(counts[:])
	for k, share := range counts {
		m.priors[k] = float32(math.Log(share))
	}
}

// fit estimates the model from beads. Those of anchors have only the common shapes,
// so the others then keep their usual shares.
func (m *model) fit(beads []Bead, ofAnchors bool) {
	var counts [len(shapes)]float64
	for k, s := range shapes {
		counts[k] = usualBeads * s.usual
	}
	var unpaired [2]float64
	var roles [2]roleCounts
	total := usualBeads
	for n, b := range beads {
		if inGap(beads, n) {
			continue
		}
		total++
		for side, sentences := range [2]Span{b.Source, b.Target} {
			roles[side].add(m.sides[side].endings[sentences.Start:sentences.End], b.paired())
			if !b.paired() {
				unpaired[side] += float64(sentences.Len())
			}
		}
		for k, s := range shapes {
			if s.shape == (shape{b.Source.Len(), b.Target.Len()}) {
				counts[k]++
			}
		}
	}
	if ofAnchors {
		usual := usualShares(m.slope())
		normalize(usual[:])
		for k := commonShapes; k < len(shapes); k++ {
			counts[k] = total * usual[k]
		}
	}
	m.setPriors(counts)
	for side, s := range m.sides {
		s.unpaired, s.roles = (unpaired[side]+usualBeads*usualUnpaired)/total, roles[side].scores()
	}
	m.ratio = m.ratioOf(beads)
	m.measure()
	m.fitSpread(beads)
}

// ratioOf returns the ratio of the lengths of the beads' sides. The present one
// counts as a bead more.
func (m *model) ratioOf(beads []Bead) float64 {
	sources := m.sides[0].meanLength
	targets := m.ratio * sources
	for _, b := range beads {
		if b.paired() {
			sources += b.Confidence * m.sides[0].length(b.Source)
			targets += b.Confidence * m.sides[1].length(b.Target)
		}
	}
	return targets / sources
}

// inGap reports whether bead n is one of a run of unpaired ones.
func inGap(beads []Bead, n int) bool {
	const reach = 2
	unpaired := 0
	for _, b := range beads[max(0, n-reach):min(len(beads), n+reach+1)] {
		if !b.paired() {
			unpaired++
		}
	}
	return !beads[n].paired() && unpaired > reach
}

// unpairedScore returns the score of sentence i in a bead of its own.
func (s *side) unpairedScore(i int) float64 {
	return math.Log(s.unpaired) + s.roles[s.endings[i]][alone]
}

func (m *model) fitSpread(beads []Bead) {
	// The beads were chosen for their lengths too, so they seem closer than they are.
	const leastSpread, widening = 0.25, 1.2
	var differences []float64
	for _, b := range beads {
		if b.paired() {
			x, y := m.sides[0].span(b.Source), m.sides[1].span(b.Target)
			differences = append(differences, math.Abs(float64(x.root-y.root))/rootUnit)
		}
	}
	if n := float64(len(differences)); n > 0 {
		slices.Sort(differences)
		seen := widening * differences[len(differences)/2] / studentMedian
		m.spread = max(leastSpread, (n*seen+usualBeads*usualSpread)/(n+usualBeads))
	}
	m.tabulate()
}

// These are the degrees of freedom of Student's t, its log-density at 0, and the
// median of its absolute value.
const freedom, studentPeak, studentMedian = 5, -0.97, 0.727

func logStudent(difference, spread float64) float64 {
	z := difference / spread
	return studentPeak - math.Log(spread) - (freedom+1)/2*math.Log1p(z*z/freedom)
}

func (m *model) tabulate() {
	for d := range m.misfit {
		m.misfit[d] = float32(logStudent(float64(d)/rootUnit, m.spread))
	}
}

// measure brings the spans up to date.
func (m *model) measure() {
	const unitsPerMean = 100
	unit := unitsPerMean / math.Sqrt(m.ratio*m.sides[0].meanLength*m.sides[1].meanLength)
	m.sides[0].measure(unit * m.ratio)
	m.sides[1].measure(unit)
	m.tabulate()
}

// measure gives each span its root, and half of what the null hypothesis costs.
func (s *side) measure(unit float64) {
	const (
		padding    = 10 // The ratio of very short sentences says little.
		maxRoot    = 1 << 20
		usualRoots = 5   // The usual spread of roots counts as so many sentences.
		rootSpread = 2.8 // for spans of any size
		perSigma   = 0.9 // A t of this spread fits a normal distribution best.
	)
	for a := 1; a <= maxSpan; a++ {
		n := float64(usualRoots)
		mean := math.Sqrt(float64(a)*unit*s.meanLength + padding)
		sum, squares := n*mean, n*(mean*mean+rootSpread*rootSpread)
		for i := a - 1; i < len(s.spans); i++ {
			root := min(maxRoot, math.Sqrt(unit*s.length(Span{Start: i + 1 - a, End: i + 1})+padding))
			s.spans[i][a-1].root = int32(root*rootUnit + 0.5)
			n, sum, squares = n+1, sum+root, squares+root*root
		}
		mean = sum / n
		spread := perSigma * math.Sqrt(max(1, squares/n-mean*mean))
		for i := a - 1; i < len(s.spans); i++ {
			span := &s.spans[i][a-1]
			score := s.roles[s.endings[i]][closing] - logStudent(float64(span.root)/rootUnit-mean, spread)/2
			for _, e := range s.endings[i+1-a : i] {
				score += s.roles[e][inner]
			}
			span.score = float32(score)
		}
	}
}

// score returns the score of a bead of shape k with the given sides.
func (m *model) score(k int, source, target span) float32 {
	return m.priors[k] + source.score + target.score + m.misfitOf(source.root-target.root)
}

func (m *model) misfitOf(difference int32) float32 {
	return m.misfit[min(max(difference, -difference), misfitSteps-1)]
}
