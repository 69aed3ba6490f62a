package translate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// A link's confidence is a logistic regression on its evidence, on its lead over
// its rivals, and on how many of the other links are translations. That is not
// known, so there are three passes, each with its own weights: the first does
// without, and the others take it from the one before. Repeating one pass until it
// settles, instead, lets a few good links among many strangers talk each other down.

// linkFeatures are the terms of a link's log odds.
type linkFeatures [ownFeatures + 10]float64

// ownFeatures are those that the first pass finds once and for all.
const ownFeatures = 15

// confidences returns the probability that each link is a translation.
func (m matching) confidences(ctx context.Context) ([]float64, error) {
	if m.evidence == nil {
		return m.cosineConfidences(ctx)
	}
	features, err := m.features(ctx)
	if err != nil {
		return nil, err
	}
	var p []float64
	for _, weights := range linkWeights {
		m.addExpectations(features, p)
		p = probabilities(features, weights)
	}
	for i, l := range m.links {
		if m.evidenceOn(l).contradicts() {
			p[i] = min(p[i], contradicted)
		}
	}
	return p, ctx.Err()
}

func probabilities(features []linkFeatures, weights linkFeatures) []float64 {
	p := make([]float64, len(features))
	for i := range p {
		p[i] = logistic(dot(weights[:], features[i][:]))
	}
	return p
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func (m matching) evidenceOn(l link) *evidence { return evidenceOn(l.target, m.evidence[l.source]) }

// These are the places of a link's lead over its best rival, and of how much the
// lexicon explains of it.
const leadFeature, explainedFeature = 3, 6

// features returns each link's own features.
func (m matching) features(ctx context.Context) ([]linkFeatures, error) {
	const mostLead = 3 // Past a score of 1, a lead says only that the texts are long.
	logReference := math.Log(float64(min(m.a.rows.Cols, defaultDimensions)) / 500)
	features, err := memory.Make[linkFeatures](ctx, len(m.links), "the evidence on the pairs")
	if err != nil {
		return nil, err
	}
	return features, parallel.For(ctx, len(m.links), func(i int) error {
		l := m.links[i]
		e, ofA, ofB := m.evidenceOn(l), m.a.rivals(l.source, m.b, l.target), m.b.rivals(l.target, m.a, l.source)
		lead := func(rival float64) float64 { return min(math.Asinh(scoreUnit*(l.score-rival)), mostLead) }
		tokens := e.SourceTokens + e.TargetTokens + 1
		features[i] = linkFeatures{
			1, math.Log(min(tokens, longTokens)), m.logSize(),
			lead(max(ofA.best, ofB.best)), lead(min(ofA.best, ofB.best)), lead(max(ofA.free, ofB.free)),
			e.explained, e.explained * math.Log(min(tokens, longTokens)),
			math.Asinh(min(e.forward(), e.backward())), math.Tanh((e.Forward + e.Backward) / tokens), e.known, e.Length,
			root(e.numbers.only[0] + e.numbers.only[1]), math.Abs(e.ending), logReference,
		}
		return nil
	})
}

func (m matching) logSize() float64 {
	const most = 1e6 // pairs that the weights were fitted on
	return math.Log(min(float64(len(m.a.copies))*float64(len(m.b.copies)), most))
}

// addExpectations sets the features that depend on the probability of each link,
// which is nil in the first pass.
func (m matching) addExpectations(features []linkFeatures, p []float64) {
	z := make([]float64, len(m.links))
	for i, l := range m.links {
		z[i] = closeness(m.evidenceOn(l).cosine)
	}
	inReference, variation := m.closenessInReference()
	// level is by how many standard deviations a link is less close than expected.
	level := func(i int, expected float64) float64 { return max(-8, min(0, math.Log(z[i]/expected)/variation)) }
	usual := inReference
	// Strangers that are alike add up to many likely links, but to few sure ones.
	sure := make([]float64, len(p))
	for i := range sure {
		sure[i] = p[i] * p[i] * p[i] * p[i]
	}
	if p != nil {
		usual = usualCloseness(z, p, usual)
	}
	allLikely, allSure, n := floats.Sum(p), floats.Sum(sure), float64(len(p))
	usualExplained := 0.5 // counts as two links
	if p != nil {
		for i := range p {
			usualExplained += p[i] * (features[i][explainedFeature] - 0.5) / (allLikely + 2)
		}
	}
	typical, spread := m.strangers()
	logOdds := func(others float64) float64 { return math.Log((others + 0.5) / (n - others - 0.5)) }
	for i := range features {
		f := &features[i]
		f[ownFeatures] = level(i, inReference)
		if p != nil {
			likely, otherSure := logOdds(allLikely-p[i]), max(0, allSure-sure[i])
			copy(f[ownFeatures+1:], []float64{
				likely, max(0, likely), logOdds(otherSure), usualExplained,
				likely * math.Tanh(f[leadFeature]), level(i, usual), level(i, inReference) * allLikely / n,
				math.Asinh((m.links[i].score - typical) / (3 * spread)), math.Log(inReference),
			})
		}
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
