package lexicon

import (
	"iter"
	"math"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/topk"
)

// Postings lists the targets that have each word. It is immutable.
type Postings struct{ byWord csr.Matrix }

// Postings indexes the targets, in as much memory again as their words take.
func (t *Targets) Postings() Postings { return Postings{t.bags.Transpose()} }

// Finder looks up the targets that have the rare words which a source leads one
// to expect: its names and numbers, and the translations of its rarer words. It
// is not safe for concurrent use.
type Finder struct {
	Postings
	sums  []float32 // by target
	found []int
}

// NewFinder returns a finder, which takes up to 12 bytes for each target.
func (p Postings) NewFinder() *Finder {
	return &Finder{Postings: p, sums: make([]float32, p.byWord.Cols)}
}

// Find offers targets to the heap, by their lengths and the part of
// [Evidence.Words] that they owe to such words. The scorer is for the same targets, and holds the source.
func (d *Finder) Find(s *Scorer, best *topk.Heap) {
	const (
		leastRatio = 2 // by which the source must raise a word's likelihood
		// A word is rare if it is in at most one of so many targets, or so many in all.
		rarity       = 64
		lengthWeight = 0.3
	)
	mostTargets := max(rarity, len(d.sums)/rarity)
	rest, each := s.size.weights(translated)
	for _, f := range s.linked {
		ratio := 1 + each*s.linksTo[f].sum/rest
		if ratio < leastRatio {
			continue
		}
		if targets, _ := d.byWord.Row(int(f)); len(targets) <= mostTargets {
			d.add(targets, float32(math.Log(ratio)))
		}
	}
	t := s.targets
	for _, j := range d.found {
		words := float64(d.sums[j]) / math.Sqrt(s.size.tokens+t.sizes[j].tokens)
		if words >= best.Floor() { // The lengths can only lower it.
			best.Push(j, words+lengthWeight*t.lexicon.Length.Score(s.length, t.texts.Lengths[j]))
		}
		d.sums[j] = 0
	}
	d.found = d.found[:0]
}

func (d *Finder) add(targets []int, evidence float32) {
	for _, j := range targets {
		if d.sums[j] == 0 {
			d.found = append(d.found, j)
		}
		d.sums[j] += evidence
	}
}

// Size returns how many tokens target j has, and how many of them the lexicon
// expects to be able to translate.
func (t *Targets) Size(j int) (tokens, known float64) { return t.sizes[j].tokens, t.sizes[j].mass }

// Reach bounds what a text's tokens can add to [Evidence].
type Reach struct {
	// Least is about their sum given a text that translates none of them, and Most
	// given one as long that translates all that the lexicon knows.
	Least, Most float64
}

// reachOf sums over a text's tokens, which are given with their counts.
func reachOf(text size, tokens iter.Seq2[figures, float64]) Reach {
	rest, each := text.weights(translated)
	var most product
	for token, count := range tokens {
		most.times(rest+each*token.mass*token.rarity, count)
	}
	return Reach{text.tokens * math.Log(rest), most.log()}
}

// Reach returns that of target j.
func (t *Targets) Reach(j int) Reach {
	return reachOf(t.sizes[j], func(yield func(figures, float64) bool) {
		idx, counts := t.bags.Row(j)
		for k, f := range idx {
			if !yield(t.words[f], counts[k]) {
				return
			}
		}
	})
}

// Reach returns that of the source.
func (s *Scorer) Reach() Reach {
	return reachOf(s.size, func(yield func(figures, float64) bool) {
		for _, token := range s.tokens {
			if !yield(token.figures, token.count) {
				return
			}
		}
	})
}
