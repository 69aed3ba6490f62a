package translate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/scalar"
)

// A link's confidence is a logistic regression on its evidence, on its lead over
// its rivals, and on how many of the other links are translations. That is not
// known, so there are three passes, each with its own weights: the first does
// without, and the others take it from the one before. Repeating one pass until it
// settles, instead, lets a few good links among many strangers talk each other down.

const passes = 3

// The terms of a link's log odds.
const (
	// These are the link's own: see matching.features.
	linkBias = iota
	linkTokens
	linkSize
	linkLesserLead
	linkGreaterLead
	linkFreeLead
	linkExplained
	linkExplainedByTokens
	linkWeakerWords
	linkWordsPerToken
	linkKnown
	linkLength
	linkOtherNumbers
	linkEnding
	linkReference
	linkUsualKnown
	linkParagraphs
	linkLevel

	// These come from the pass before: see matching.addExpectations.
	linkLikely
	linkMostlyLikely
	linkSure
	linkUsualExplained
	linkLeadByLikely
	linkOwnLevel
	linkLevelByLikely
	linkAboveStrangers
	linkReferenceCloseness

	linkFeatureCount
)

type linkFeatures [linkFeatureCount]float64

// confidences returns the probability that each link is a translation.
func (m matching) confidences(ctx context.Context) ([]float64, error) {
	if m.evidence == nil {
		return m.cosineConfidences(ctx)
	}
	features, err := m.features(ctx)
	if err != nil {
		return nil, err
	}
	p := probabilities(features, weightsOfPass(0))
	for pass := 1; pass < passes && ctx.Err() == nil; pass++ {
		m.addExpectations(features, p)
		p = probabilities(features, weightsOfPass(pass))
	}
	for i, l := range m.links {
		if m.evidenceOn(l).contradicts() {
			p[i] = min(p[i], contradicted)
		}
	}
	return p, ctx.Err()
}

func weightsOfPass(pass int) (weights linkFeatures) {
	for k := range weights {
		weights[k] = linkWeights[k][pass]
	}
	return weights
}

func probabilities(features []linkFeatures, weights linkFeatures) []float64 {
	p := make([]float64, len(features))
	for i := range p {
		p[i] = scalar.Logistic(dot(weights[:], features[i][:]))
	}
	return p
}

func (m matching) evidenceOn(l link) *evidence { return evidenceOn(l.target, m.evidence[l.source]) }

// features returns each link's own features.
func (m matching) features(ctx context.Context) ([]linkFeatures, error) {
	const (
		sentenceTokens  = 90  // in both texts; longer ones are paragraphs
		mostLead        = 3   // Past a score of 1, a lead says only that the texts are long.
		fewestDocuments = 100 // of a reference set, but for one, that the weights were fitted on
		mostPairs       = 1e6 // that the weights were fitted on
	)
	features, err := memory.Make[linkFeatures](ctx, len(m.links), "the evidence on the pairs")
	if err != nil {
		return nil, err
	}
	logSize := math.Log(min(float64(len(m.a.copies))*float64(len(m.b.copies)), mostPairs))
	logReference := math.Log(float64(max(fewestDocuments, min(m.a.rows.Cols, defaultDimensions))) / middleReference)
	usualKnown := 0.0
	for _, l := range m.links {
		usualKnown += m.evidenceOn(l).known / float64(len(m.links))
	}
	inReference, variation := m.closenessInReference()
	return features, parallel.For(ctx, len(m.links), func(i int) error {
		l := m.links[i]
		e, ofA, ofB := m.evidenceOn(l), m.a.rivals(l.source, m.b, l.target), m.b.rivals(l.target, m.a, l.source)
		lead := func(rival float64) float64 { return min(math.Asinh(scoreUnit*(l.score-rival)), mostLead) }
		features[i] = linkFeatures{
			linkBias:              1,
			linkTokens:            e.logTokens(),
			linkSize:              logSize,
			linkLesserLead:        lead(max(ofA.best, ofB.best)),
			linkGreaterLead:       lead(min(ofA.best, ofB.best)),
			linkFreeLead:          lead(max(ofA.free, ofB.free)),
			linkExplained:         e.explained,
			linkExplainedByTokens: e.explained * e.logTokens(),
			linkWeakerWords:       math.Asinh(min(e.forward(), e.backward())),
			linkWordsPerToken:     math.Tanh((e.Forward + e.Backward) / e.tokens()),
			linkKnown:             e.known,
			linkLength:            e.Length,
			linkOtherNumbers:      root(e.numbers.only[0] + e.numbers.only[1]),
			linkEnding:            math.Abs(e.ending),
			linkUsualKnown:        usualKnown,
			linkReference:         logReference,
			linkParagraphs:        max(0, e.logTokens()-math.Log(sentenceTokens)),
			linkLevel:             level(closeness(e.cosine), inReference, variation),
		}
		return nil
	})
}

// level returns by how many standard deviations a link is less close than
// expected, as 0 or less.
func level(closeness, expected, variation float64) float64 {
	const lowest = -8 // A cosine near 0 has a logarithm that would outweigh all else.
	return max(lowest, min(0, math.Log(closeness/expected)/variation))
}

// addExpectations sets the features that say what the other links lead one to
// expect, given the probability of each.
func (m matching) addExpectations(features []linkFeatures, p []float64) {
	const (
		// Strangers that are alike add up to many likely links but few sure ones, which
		// this power of the probability counts: 0.5 gives 0.06, and 0.95 gives 0.8.
		surePower = 4
		// Where few links are likely, translations are taken to be explained by half.
		halfExplained, halfExplainedLinks = 0.5, 2
		// A translation is about so many standard deviations above strangers.
		aboveStrangers = 3
	)
	z, sure, explained := make([]float64, len(p)), make([]float64, len(p)), 0.0
	for i, l := range m.links {
		e := m.evidenceOn(l)
		z[i], sure[i] = closeness(e.cosine), math.Pow(p[i], surePower)
		explained += p[i] * e.explained
	}
	allLikely, allSure, n := floats.Sum(p), floats.Sum(sure), float64(len(p))
	inReference, variation := m.closenessInReference()
	usual := usualCloseness(z, p, inReference)
	strangers, spread := m.strangers()
	logOdds := func(others float64) float64 { return math.Log((others + 0.5) / (n - others - 0.5)) }
	for i := range features {
		f, likely := &features[i], logOdds(allLikely-p[i])
		f[linkLikely] = likely
		f[linkMostlyLikely] = max(0, likely)
		f[linkSure] = logOdds(allSure - sure[i])
		f[linkUsualExplained] = (explained + halfExplained*halfExplainedLinks) / (allLikely + halfExplainedLinks)
		f[linkLeadByLikely] = likely * math.Tanh(f[linkLesserLead])
		f[linkOwnLevel] = level(z[i], usual, variation)
		f[linkLevelByLikely] = f[linkLevel] * allLikely / n
		f[linkAboveStrangers] = math.Asinh((m.links[i].score - strangers) / (aboveStrangers * spread))
		f[linkReferenceCloseness] = math.Log(inReference)
	}
}

// strangers returns the mean and the standard deviation of the sources' second
// best scores, which are those of texts that are only alike.
func (m matching) strangers() (mean, spread float64) {
	const usualMean, usualSpread, usualRows = 0.1, 0.2, 20 // A few rows show neither.
	n, sum, squares := float64(usualRows), usualRows*usualMean, usualRows*(usualMean*usualMean+usualSpread*usualSpread)
	for _, items := range m.a.nearest {
		if len(items) > 1 {
			score := max(items[1].Score, -usualSpread)
			n, sum, squares = n+1, sum+score, squares+score*score
		}
	}
	return sum / n, math.Sqrt(squares/n - sum*sum/n/n)
}

// rivalry sums up the scores of a document with others than its partner. None is
// below 0, which also stands for the rivals that a small collection lacks.
type rivalry struct {
	best float64
	// free is the best once each rival's score is lowered by as much as it has a
	// better one, since it then belongs elsewhere.
	free float64
}

func (c *collection) rivals(i int, other *collection, partner int) (r rivalry) {
	for _, item := range c.nearest[i] {
		if item.Index == partner {
			continue
		}
		r.best = max(r.best, item.Score)
		r.free = max(r.free, 2*item.Score-other.nearest[item.Index][0].Score)
	}
	return r
}

// closeness is Fisher's transformation of a cosine, which spreads out the
// values near 1. It is positive and finite.
func closeness(cosine float64) float64 { return math.Atanh(max(0.001, min(cosine, 0.999))) }

// closenessInReference returns the mean closeness of the reference set's own
// translations, and by what part of that they vary.
func (m matching) closenessInReference() (mean, variation float64) {
	const leastVariation = 0.1 // New texts vary more than a reference set may show.
	a, b := m.a.distinct.side, m.b.distinct.side
	var z []float64
	for i := range a.samples.Rows {
		if c := a.samples.Dot(i, b.samples, i); c != 0 {
			z = append(z, closeness(float64(c)))
		}
	}
	if len(z) == 0 {
		return closeness(0), 1
	}
	mean, sd := stat.PopMeanStdDev(z, nil)
	if !(sd > leastVariation*mean) {
		return mean, leastVariation
	}
	return mean, sd / mean
}

// usualCloseness returns that of a translation, given the closeness z of each link
// and its probability. The reference set counts as one translation and a twentieth
// of the links, so it decides only if translations are rare.
func usualCloseness(z, p []float64, inReference float64) float64 {
	reference := 1 + float64(len(p))/20
	return (floats.Dot(z, p) + reference*inReference) / (floats.Sum(p) + reference)
}
