package lexicon

import (
	"math"
	"slices"
	"sort"

	"github.com/lexspace/lexspace/internal/memory"
)

// MaxSpan is the most sentences on one side of a bead.
const MaxSpan = 5

const (
	// guard is how many sentences on either side of a source are held out with it.
	guard = 5
	// translatedInBeads is λ. It is lower than for a search, since beads are often rough.
	translatedInBeads = 0.55
	// maxTokens of a sentence are compared, which bounds the work on a huge one.
	maxTokens = 400
)

// BySpan holds a figure for the spans of 1 to MaxSpan sentences that end at one place.
type BySpan [MaxSpan]float32

// Window slides down the sources of a [Bitext], and compares each with a run of
// targets. It is not safe for concurrent use: keep one a goroutine.
type Window struct {
	bitext *Bitext

	// The lexicon without the pieces that are held out.
	held    Span
	touched Span
	links   []float64
	lost    []float64 // the share of each link's evidence that is held out
	tallies [2][]tally
	dense   []float64 // b(p,·); zero between pieces

	source chains

	firstToken   int      // of the targets
	targetSums   []BySpan // Σe t(f|e)/u(f) for each token from there on
	sourceSums   []BySpan // Σf t(e|f)/u(e) for each token of the source
	sources      mixtures
	values, sums []float32 // what one sentence adds to those two
}

// WindowBytes returns about how much memory a window takes.
func (b *Bitext) WindowBytes() float64 { return float64(16*b.learnt.Len() + 56*b.words.Len()) }

// NewWindow returns a window that serves until the bitext learns again.
func (b *Bitext) NewWindow() *Window {
	return &Window{
		bitext:  b,
		links:   slices.Clone(b.learnt.Val),
		tallies: [2][]tally{slices.Clone(b.sides[0].all), slices.Clone(b.sides[1].all)},
		lost:    make([]float64, b.learnt.Len()),
		dense:   make([]float64, b.words.Len()),
		source:  newChains(b.words.Len()),
	}
}

// Reset starts on a run of sources, which will be compared with targets in the span.
func (w *Window) Reset(targets Span) {
	w.restore()
	starts := w.bitext.sides[1].texts.starts
	w.firstToken, w.sources = starts[targets.Start], mixtures{}
	w.targetSums = memory.Zeroed(w.targetSums, starts[targets.End]-w.firstToken)
}

// restore copies back what holdOut changed. Adding it back would leave rounding
// errors that depend on which sources a window has seen.
func (w *Window) restore() {
	b, l := w.bitext, &w.bitext.lessons
	for p := w.touched.Start; p < w.touched.End; p++ {
		words, _ := l.x.Row(p)
		for _, e := range words {
			_, counts := b.learnt.Row(e)
			copy(w.links[b.learnt.Ptr[e]:], counts)
			clear(w.lost[b.learnt.Ptr[e]:][:len(counts)])
			w.tallies[0][e] = b.sides[0].all[e]
		}
		words, _ = l.y.Row(p)
		for _, f := range words {
			w.tallies[1][f] = b.sides[1].all[f]
		}
	}
	w.held, w.touched = Span{}, Span{}
}

// holdOut takes the pieces near source i out of the lexicon, and puts back the
// earlier ones.
func (w *Window) holdOut(i int) {
	sources := w.bitext.lessons.sources
	if w.touched.Len() == 0 {
		first := sort.Search(len(sources), func(p int) bool { return sources[p].End > i-guard })
		w.held, w.touched = Span{first, first}, Span{first, first}
	}
	for ; w.held.End < len(sources) && sources[w.held.End].Start <= i+guard; w.held.End++ {
		w.addPiece(w.held.End, -1)
	}
	for ; w.held.Len() > 0 && sources[w.held.Start].End <= i-guard; w.held.Start++ {
		w.addPiece(w.held.Start, +1)
	}
	w.touched.End = w.held.End
}

func (w *Window) addPiece(p int, sign float64) {
	learnt, l := &w.bitext.learnt, &w.bitext.lessons
	targets, y := l.y.Row(p)
	_, b := l.b.Row(p)
	for k, f := range targets {
		w.dense[f] = sign * b[k]
		w.tallies[1][f].count += sign * y[k]
	}
	sources, x := l.x.Row(p)
	_, a := l.a.Row(p)
	for k, e := range sources {
		first, sum := learnt.Ptr[e], 0.0
		for at, f := range learnt.Idx[first:learnt.Ptr[e+1]] {
			if w.dense[f] != 0 {
				change := w.addShare(first+at, l.gain[first+at]*a[k]*w.dense[f])
				w.tallies[1][f].linked += change
				sum += change
			}
		}
		w.tallies[0][e].count += sign * x[k]
		w.tallies[0][e].linked += sum
	}
	for _, f := range targets {
		w.dense[f] = 0
	}
}

// addShare puts back a share of what a link was learnt from, or takes it out, and
// returns the change in its count. A link that loses half of its pieces loses far
// more than half of its count, because each round of training multiplied by their
// sum. The cube leaves about nothing of a coincidence.
func (w *Window) addShare(link int, share float64) (change float64) {
	w.lost[link] -= share
	left := 1 - w.lost[link]
	count := w.bitext.learnt.Val[link] * left * left * left
	change, w.links[link] = count-w.links[link], count
	return change
}

func (w *Window) figuresOf(side int, word uint32) figures {
	t := w.tallies[side][word]
	perLink := 1 / (t.count + selfCount + unknownCount)
	return figures{perLink, min(1, (t.linked+w.bitext.stays[word])*perLink), 0}
}

func (w *Window) tokens(side, i int) (tokens []uint32, rarity []float32) {
	s := &w.bitext.sides[side]
	tokens = s.texts.Tokens(i)
	n := min(len(tokens), maxTokens)
	return tokens[:n], s.rarity[s.texts.starts[i]:][:n]
}

// setSource gathers the links of some tokens by the words that they lead to.
func (w *Window) setSource(tokens []uint32, rarity []float32) (s size) {
	w.source.reset()
	b := w.bitext
	for k, e := range tokens {
		source := w.figuresOf(0, e)
		source.rarity = float64(rarity[k])
		s.tokens, s.mass = s.tokens+1, s.mass+source.mass
		if b.stays[e] > 0 {
			w.source.add(k, []int{int(e)}, []float64{selfCount}, source.perLink, source.rarity)
		}
		idx, counts := b.prior.Row(int(e))
		w.source.add(k, idx, counts, source.perLink, source.rarity)
		idx, _ = b.learnt.Row(int(e))
		w.source.add(k, idx, w.links[b.learnt.Ptr[e]:], source.perLink, source.rarity)
	}
	return s
}

// Compare takes the next source, i, and compares it with some targets, which
// start and end no earlier than those of the last. For the k-th of them, j, it
// sets the sums of [Evidence]:
//
//	forward[k][a−1]   of target j, given the a sources that end with i
//	backward[k][b−1]  of source i, given the b targets that end with j
//
// A span counts only the sentences that the other has been compared with.
func (w *Window) Compare(i int, targets Span, forward, backward []BySpan) {
	w.holdOut(i)
	source, rarity := w.tokens(0, i)
	w.sources.extend(w.setSource(source, rarity))
	w.sourceSums, w.sums = memory.Zeroed(w.sourceSums, len(source)), memory.Zeroed(w.sums, len(source))
	x, y := &w.bitext.sides[0], &w.bitext.sides[1]
	var spans mixtures // of the targets
	for k := range targets.Len() {
		j := targets.Start + k
		spans.extend(w.explain(w.tokens(1, j)))
		forward[k] = w.sources.score(w.targetSums[y.texts.starts[j]-w.firstToken:], w.values, y.weight)
		backward[k] = spans.score(w.sourceSums, w.sums, x.weight)
		clear(w.sums)
	}
}

// explain sets values to Σe t(f|e)/u(f) for each token f of a target, and adds
// Σf t(e|f)/u(e) to sums for each token e of the source.
func (w *Window) explain(target []uint32, rarity []float32) size {
	w.values = memory.Resized(w.values, len(target))
	mass := 0.0
	for k, f := range target {
		word, to := w.figuresOf(1, f), w.source.linksTo[f]
		mass += word.mass
		w.values[k] = float32(to.sum) * rarity[k]
		for at := to.last; at > 0; {
			link := &w.source.links[at]
			w.sums[link.token] += float32(link.chance * word.perLink)
			at = link.previous
		}
	}
	return size{float64(len(target)), mass}
}

// mixtures holds the sizes of the spans that end at one place, and their weights.
type mixtures struct {
	sizes      [MaxSpan]size
	rest, each [MaxSpan]float64
}

// extend adds a sentence to the spans that ended before it.
func (m *mixtures) extend(s size) {
	span := s
	for a := range m.sizes {
		m.rest[a], m.each[a] = span.weights(translatedInBeads)
		span, m.sizes[a] = size{m.sizes[a].tokens + s.tokens, m.sizes[a].mass + s.mass}, span
	}
}

// score adds each token's value to its sums over the spans, and returns
// weight·Σ ln(rest + each·sum) for each span.
func (m *mixtures) score(sums []BySpan, values []float32, weight float64) (logs BySpan) {
	for len(values) > 0 {
		n := min(len(values), factorsPerLog)
		p0, p1, p2, p3, p4 := 1.0, 1.0, 1.0, 1.0, 1.0 // Variables stay in registers; an array would not.
		for k, v := range values[:n] {
			s := &sums[k]
			s0, s1, s2, s3, s4 := v, s[0]+v, s[1]+v, s[2]+v, s[3]+v
			s[0], s[1], s[2], s[3] = s0, s1, s2, s3
			p0 *= m.rest[0] + m.each[0]*float64(s0)
			p1 *= m.rest[1] + m.each[1]*float64(s1)
			p2 *= m.rest[2] + m.each[2]*float64(s2)
			p3 *= m.rest[3] + m.each[3]*float64(s3)
			p4 *= m.rest[4] + m.each[4]*float64(s4)
		}
		for a, p := range [...]float64{p0, p1, p2, p3, p4} {
			logs[a] += float32(weight * roughLog(p))
		}
		sums, values = sums[n:], values[n:]
	}
	return logs
}

// roughLog is within 0.001 of the logarithm of a positive, normal number, and
// several times faster than math.Log.
func roughLog(x float64) float64 {
	const fractionBits, bias = 52, 1023
	bits := math.Float64bits(x)
	f := float64(int64(bits&(1<<fractionBits-1))) / (1 << fractionBits)
	// The cubic fits ln(1+f) from 0 to 1, and is exact at both ends.
	return float64(int(bits>>fractionBits)-bias)*math.Ln2 + f*(0.98623+f*(-0.40121+f*0.108127))
}
