package translate

import (
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/lexicon"
)

// evidence is what speaks for and against one text's translating another.
type evidence struct {
	target int
	lexicon.Evidence
	cosine float64 // of their vectors
	// logReference is the logarithm of their dimensions over middleReference. The
	// more there are, the more the cosine says.
	logReference float64
	// sounds is the cosine of their sounds, and sharedSounds the inner product,
	// which a name raises whatever is around it.
	sounds, sharedSounds float64
	numbers              numberTally
	// known is the part of the target that the lexicon should be able to explain.
	known float64
	// explained is the part of what the lexicon could find in a translation that it
	// does find. Unlike the sums, it means the same for a poor lexicon and a good one.
	explained float64
	// excess is the logarithm of how much longer the target is than expected.
	excess float64
	// ending is 1 if the source alone ends in a stop, and −1 if the target does.
	ending float64
	// moreStops is how many more sentences end inside the target, up to ±1.
	moreStops float64
}

// forward and backward are the two directions of [lexicon.Evidence.Words].
func (e *evidence) forward() float64  { return e.Forward / math.Sqrt(e.TargetTokens+1) }
func (e *evidence) backward() float64 { return e.Backward / math.Sqrt(e.SourceTokens+1) }

// The terms of a score.
const (
	rankCosine = iota
	rankCosineByReference
	rankForward
	rankBackward
	rankWords
	rankLength
	rankSounds
	rankSharedSounds
	rankSharedNumbers
	rankOtherNumbers
	rankEnding
	rankStops
	rankFeatureCount
)

type rankFeatures [rankFeatureCount]float64

func (e *evidence) rankFeatures() rankFeatures {
	const rareSound = 50 // about the weight of one that a single text has
	return rankFeatures{
		rankCosine:            e.cosine,
		rankCosineByReference: e.cosine * e.logReference,
		rankForward:           e.forward(),
		rankBackward:          e.backward(),
		rankWords:             e.Words(),
		rankLength:            e.Length,
		rankSounds:            e.sounds,
		rankSharedSounds:      math.Log1p(e.sharedSounds / rareSound),
		rankSharedNumbers:     root(e.numbers.shared),
		rankOtherNumbers:      root(e.numbers.only[0] + e.numbers.only[1]),
		rankEnding:            math.Abs(e.ending),
		rankStops:             math.Abs(e.moreStops),
	}
}

// No feature is taken past what the weights were fitted on.
const (
	leastReference, middleReference = 400, 500 // documents: the smallest set, and the commonest
	longTokens                      = 500      // in both texts
)

func (e *evidence) tokens() float64    { return e.SourceTokens + e.TargetTokens + 1 }
func (e *evidence) logTokens() float64 { return math.Log(min(e.tokens(), longTokens)) }

// root lets the first of several numbers count most.
func root(count int) float64 { return math.Sqrt(float64(count)) }

// score returns the cosine, raised or lowered by the rest of the evidence.
func (e *evidence) score() float64 {
	features := e.rankFeatures()
	return dot(rankWeights[:], features[:])
}

// contradicts reports whether the texts state different numbers in a way that a
// translation hardly ever does. Rounder numbers in a longer text differ in one
// translation in a hundred, as miles become kilometres and 3 p.m. becomes 15:00.
func (e *evidence) contradicts() bool {
	const shortTokens = 20 // of both texts
	n := e.numbers
	conflicts := min(n.onlyPrecise[0], n.onlyPrecise[1])
	if e.SourceTokens+e.TargetTokens <= shortTokens {
		conflicts = min(n.only[0], n.only[1])
	}
	return conflicts > 0 && n.shared <= 2*conflicts
}

// contradicted is the most confidence that such texts get, however alike they are.
const contradicted = 0.2

func dot(weights, features []float64) (sum float64) {
	for k, w := range weights {
		sum += w * features[k]
	}
	return sum
}

// evidenceOn returns that on one of the targets.
func evidenceOn(target int, all []evidence) *evidence {
	return &all[slices.IndexFunc(all, func(e evidence) bool { return e.target == target })]
}
