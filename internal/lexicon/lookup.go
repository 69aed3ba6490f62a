package lexicon

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/topk"
)

// Postings lists the targets that have each rare word. It is immutable.
type Postings struct {
	starts  []int // of each word in targets, and then their end
	targets []uint32
	sizes   []targetSize
}

// targetSize repeats what a finder asks of most targets, so that it fits the cache.
type targetSize struct{ tokens, logLength float64 }

// Postings indexes the targets, and charges for that.
func (t *Targets) Postings(ctx context.Context) (*Postings, error) {
	const rarity = 64 // A word is rare if it is in at most one of so many targets, or so many in all.
	bytes := 4*float64(len(t.texts.tokens)) + 16*float64(len(t.words)+len(t.each))
	if err := memory.Charge(ctx, bytes, "an index of %d texts", len(t.each)); err != nil {
		return nil, err
	}
	p := &Postings{starts: make([]int, len(t.words)+1), sizes: make([]targetSize, len(t.each))}
	for j := range t.each {
		p.sizes[j] = targetSize{t.each[j].tokens, t.each[j].logLength}
		for _, f := range t.each[j].words {
			p.starts[f+1]++
		}
	}
	for f, n := range p.starts {
		if n > max(rarity, len(t.each)/rarity) {
			p.starts[f] = 0
		}
	}
	csr.Accumulate(p.starts)
	p.targets = make([]uint32, p.starts[len(t.words)])
	next := slices.Clone(p.starts)
	for j := 0; j < len(t.each) && ctx.Err() == nil; j++ {
		for _, f := range t.each[j].words {
			if next[f] < p.starts[f+1] {
				p.targets[next[f]] = uint32(j)
				next[f]++
			}
		}
	}
	return p, ctx.Err()
}

// Finder looks up the targets that have the rare words which a source leads one
// to expect: its names and numbers, and the translations of its rarer words. It
// is not safe for concurrent use.
type Finder struct {
	*Postings
	sums     []float32 // by target; zero between calls
	found    []uint32
	expected []uint32
}

// NewFinder returns a finder, which takes 8 bytes for each target.
func (p *Postings) NewFinder() *Finder {
	return &Finder{Postings: p, sums: memory.Zeros[float32](len(p.sizes)), found: make([]uint32, len(p.sizes)+1)}
}

// Find offers targets to the heap, by their lengths and the part of
// [Evidence.Words] that they owe to such words. The scorer is for the same
// targets, and holds the source.
func (d *Finder) Find(s *Scorer, best *topk.Heap) {
	const lengthWeight = 0.3
	lengths, source := s.targets.lexicon.Length, &s.source
	for _, j := range d.sum(s) {
		target, sum := d.sizes[j], float64(d.sums[j])
		d.sums[j] = 0
		floor := best.Floor()
		if sum*sum < floor*math.Abs(floor)*(source.tokens+target.tokens) { // The lengths can only lower it.
			continue
		}
		words, deviation := sum/math.Sqrt(source.tokens+target.tokens), lengths.deviation(source.logLength, target.logLength)
		if words+lengthWeight*mostLengthScore(deviation) >= floor {
			best.Push(int(j), words+lengthWeight*lengthScore(deviation))
		}
	}
}

// sum adds up the evidence of the expected words, and returns the targets that have any.
func (d *Finder) sum(s *Scorer) []uint32 {
	const leastRatio = 2 // by which the source must raise a word's likelihood
	rest, each := s.source.weights(translated)
	scale, words, linksTo := each/rest, s.targets.words, s.linksTo
	ratio := func(f uint32) float64 { return 1 + scale*linksTo[f].sum*words[f].rarity }
	d.expected = slices.Grow(d.expected[:0], len(s.linked))
	expected, starts, n := d.expected[:len(s.linked)], d.starts, uint32(0)
	for _, f := range s.linked {
		expected[n] = f
		n += scalar.OneIf[uint32](ratio(f) >= leastRatio) & scalar.OneIf[uint32](starts[f] < starts[f+1])
	}
	expected, n = expected[:n], 0
	sums, found := d.sums, d.found
	for _, f := range expected {
		evidence := float32(roughLog(ratio(f)))
		for _, j := range d.targets[starts[f]:starts[f+1]] {
			sum := sums[j]
			found[n], sums[j] = j, sum+evidence
			n += scalar.OneIf[uint32](math.Float32bits(sum) == 0)
		}
	}
	return found[:n]
}
