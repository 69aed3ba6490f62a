package translate

import (
	"context"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/lexicon"
)

// A row's evidence gives each of the faults up to NumbersDiffer a likelihood
// ratio against a translation, by multinomial logistic regression. A copy would
// pass for a perfect translation, so it has a rule of its own.

const modelledFaults = int(NumbersDiffer)

// rowFeatures are the terms of a fault's log likelihood ratio.
type rowFeatures [19]float64

func (b *rowBlock) features(i int) rowFeatures {
	e := &b.evidence[i]
	n, tokens := e.numbers, e.SourceTokens+e.TargetTokens+1
	return rowFeatures{
		1, math.Log(min(tokens, longTokens)), e.known,
		math.Asinh(e.forward()), math.Asinh(e.backward()),
		math.Tanh((e.Forward + e.Backward) / tokens), e.explained, e.sounds,
		math.Asinh(e.deviation), e.Length, math.Tanh(e.excess),
		max(0, e.ending), max(0, -e.ending), e.moreStops,
		root(n.shared), root(n.only[0]), root(n.only[1]),
		indicator(min(n.only[0], n.only[1]) > 0), indicator(min(n.onlyPrecise[0], n.onlyPrecise[1]) > 0),
	}
}

// chances has a figure for NoFault and for each modelled fault.
type chances [1 + modelledFaults]float64

func (b *rowBlock) likelihoods(i int) chances {
	features := b.features(i)
	var c chances
	for k := range faultWeights {
		c[1+k] = dot(faultWeights[k][:], features[:])
	}
	most := slices.Max(c[:])
	for k := range c {
		c[k] = math.Exp(c[k] - most)
	}
	return c
}

// times returns the product of two sets of chances, scaled to a sum of 1.
func (c chances) times(other chances) chances {
	floats.Mul(c[:], other[:])
	floats.Scale(1/floats.Sum(c[:]), c[:])
	return c
}

// estimatePrior returns how common each fault is, by expectation-maximisation.
// Each row counts as far as it is no copy.
func estimatePrior(ctx context.Context, likelihoods []chances, copied []float64) chances {
	const rounds = 20
	// What is usual counts as ten rows and a tenth of the block, so that the one
	// bad row of a clean file is still found.
	usual := chances{0.7, 0.1, 0.07, 0.07, 0.06}
	prior := usual
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		counts := usual
		floats.Scale(10+float64(len(likelihoods))/10, counts[:])
		for i, c := range likelihoods {
			posterior := c.times(prior)
			floats.AddScaled(counts[:], 1-copied[i], posterior[:])
		}
		prior = counts
	}
	return prior
}

func (b *rowBlock) verdicts(ctx context.Context) ([]Verdict, error) {
	likelihoods := make([]chances, len(b.evidence))
	for i := range likelihoods {
		likelihoods[i] = b.likelihoods(i)
	}
	prior, verdicts := estimatePrior(ctx, likelihoods, b.copied), make([]Verdict, len(likelihoods))
	for i, c := range likelihoods {
		c = c.times(prior)
		if excess := c[NoFault] - contradicted; excess > 0 && b.evidence[i].contradicts() {
			c[NoFault], c[NumbersDiffer] = contradicted, c[NumbersDiffer]+excess
		}
		floats.Scale(1-b.copied[i], c[:])
		verdicts[i].Confidence = min(c[NoFault], 1)
		if c[NoFault] < 0.5 {
			verdicts[i].Fault = Unrelated + Fault(floats.MaxIdx(append(c[Unrelated:], b.copied[i])))
		}
	}
	return verdicts, ctx.Err()
}

// findCopies returns the probability that each target is its source, untranslated.
// Their tokens have the same numbers.
func findCopies(sources, targets lexicon.Texts) []float64 {
	const (
		leastBar, mostBar = 0.6, 0.9
		// staysTheSame is the chance that a word is the same in a translation that
		// is all names and terms.
		staysTheSame = 0.6
	)
	shares, words := sharedWords(sources, targets)
	// Close languages have many words in common, which raises the bar.
	bar, others := leastBar, slices.DeleteFunc(slices.Clone(shares), func(share float64) bool { return share == 1 })
	if len(others) > 0 {
		slices.Sort(others)
		bar = max(leastBar, min((1+others[len(others)/2])/2, mostBar))
	}
	for i, share := range shares {
		beyond := (share - bar) / (1 - bar)
		shares[i] = max(0, min(1.5*beyond, 1)) * (1 - math.Pow(staysTheSame, words[i]))
	}
	return shares
}

// sharedWords returns the share of each target's words that its source has, and
// how many it has. Numbers and marks are no words.
func sharedWords(sources, targets lexicon.Texts) (shares, words []float64) {
	isWord, lastSource := make([]bool, sources.Words.Len()), make([]int, sources.Words.Len())
	for token := range isWord {
		first, _ := utf8.DecodeRuneInString(sources.Words.Word(uint32(token)))
		isWord[token], lastSource[token] = unicode.In(first, unicode.L, unicode.M), -1
	}
	shares, words = make([]float64, sources.Len()), make([]float64, sources.Len())
	for i := range shares {
		for _, token := range sources.Tokens(i) {
			lastSource[token] = i
		}
		for _, token := range targets.Tokens(i) {
			if isWord[token] {
				words[i]++
				shares[i] += indicator(lastSource[token] == i)
			}
		}
		shares[i] /= max(words[i], 1)
	}
	return shares, words
}
