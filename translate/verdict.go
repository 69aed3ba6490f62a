package translate

import (
	"context"
	"iter"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/scalar"
)

// A row's evidence gives each of the faults up to NumbersDiffer a likelihood
// ratio against a translation, by multinomial logistic regression. A copy would
// pass for a perfect translation, so it has a rule of its own.

const modelledFaults = int(NumbersDiffer)

// The terms of a fault's log likelihood ratio.
const (
	rowBias = iota
	rowTokens
	rowKnown
	rowForward
	rowBackward
	rowShortfall
	rowFarShortfall
	rowSounds
	rowDeviation
	rowLength
	rowExcess
	rowSourceStopped
	rowTargetStopped
	rowMoreStops
	rowSharedNumbers
	rowSourceNumbers
	rowTargetNumbers
	rowConflict
	rowPreciseConflict
	rowFeatureCount
)

type rowFeatures [rowFeatureCount]float64

// features yields those of each row. Where the lexicon is very poor or very good,
// what it explains of a row means little except beside the other rows.
func (b *rowBlock) features() iter.Seq2[int, rowFeatures] {
	const leastSpread = 0.04
	n := len(b.evidence)
	explained := make([]float64, n)
	for i := range explained {
		explained[i] = b.evidence[i].explained
	}
	slices.Sort(explained)
	// The spread is taken from above the median, since the faults are below.
	median, spread := explained[n/2], max(leastSpread, explained[3*n/4]-explained[n/2])
	return func(yield func(int, rowFeatures) bool) {
		for i := range b.evidence {
			e := &b.evidence[i]
			if !yield(i, e.rowFeatures(max(0, median-e.explained)/spread)) {
				return
			}
		}
	}
}

// rowFeatures is given by how many spreads the row is less explained than usual.
func (e *evidence) rowFeatures(shortfall float64) rowFeatures {
	const far, most = 4, 12 // spreads
	n := e.numbers
	return rowFeatures{
		rowBias:            1,
		rowTokens:          e.logTokens(),
		rowKnown:           e.known,
		rowForward:         math.Asinh(e.forward()),
		rowBackward:        math.Asinh(e.backward()),
		rowShortfall:       min(shortfall, far),
		rowFarShortfall:    max(0, min(shortfall, most)-far),
		rowSounds:          e.sounds,
		rowDeviation:       math.Asinh(e.Deviation),
		rowLength:          e.Length,
		rowExcess:          math.Tanh(e.excess),
		rowSourceStopped:   max(0, e.ending),
		rowTargetStopped:   max(0, -e.ending),
		rowMoreStops:       e.moreStops,
		rowSharedNumbers:   root(n.shared),
		rowSourceNumbers:   root(n.only[0]),
		rowTargetNumbers:   root(n.only[1]),
		rowConflict:        scalar.OneIf[float64](min(n.only[0], n.only[1]) > 0),
		rowPreciseConflict: scalar.OneIf[float64](min(n.onlyPrecise[0], n.onlyPrecise[1]) > 0),
	}
}

// chances has a figure for NoFault and for each modelled fault.
type chances [1 + modelledFaults]float64

func (features rowFeatures) likelihoods() chances {
	var c chances
	for k, feature := range features {
		floats.AddScaled(c[Unrelated:], feature, faultWeights[k][:])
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
	for i, features := range b.features() {
		likelihoods[i] = features.likelihoods()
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
				shares[i] += scalar.OneIf[float64](lastSource[token] == i)
			}
		}
		shares[i] /= max(words[i], 1)
	}
	return shares, words
}
