// Package bead aligns the sentences of documents with those of their
// translations. A bead (Gale and Church 1993) is a few consecutive sentences and
// those that translate them, or a sentence that nothing translates.
//
// [Align] learns all that it needs from the documents:
//
//  1. It finds anchors, stretches that clearly correspond (anchor.go, local.go),
//     and lays a band through them (band.go), so a missing chapter does no harm. A
//     search that has lost its way may look far, but only on a credit that grows with
//     the text (search.go). That and the band keep the work linear.
//  2. It scores each bead in the band by its shape, its lengths, the ends of its
//     sentences (model.go) and its words (score.go, package lexicon).
//  3. It finds the probability of each bead (lattice.go), and the best path
//     (path.go).
//  4. It fits the model and the lexicon to that path, narrows the band to where
//     the path may be, and goes back to step 2.
package bead

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/scalar"
)

// Span is a run of sentences.
type Span = lexicon.Span

// Bead is some sentences and their translation. One span may be empty.
type Bead struct {
	Source, Target Span
	// Confidence is the probability that the bead is right.
	Confidence float64
}

func (b Bead) paired() bool { return b.Source.Len() > 0 && b.Target.Len() > 0 }

// Document says which of the sentences are a document and its translation.
type Document struct{ Source, Target Span }

// Rounds is how often the documents are aligned. More change next to nothing.
const Rounds = len(rounds)

var rounds = [...]round{{-0.8, 0.2, 0}, {-0.2, 0.7, 0.03}, {-0.05, 0.7, 0.03}}

// round holds what differs from round to round.
type round struct {
	// gapGoesOn is the score of each sentence of a long gap. It starts low: lengths
	// alone may not outweigh a cheap gap, and then nothing would be learnt.
	gapGoesOn float64
	// Even unrelated documents give some evidence for each sentence or token, since
	// a lexicon takes their topics for translations of each other.
	perSentence, perToken float64
}

// coincidence returns the most evidence that a document might have by chance.
func (r round) coincidence(d *document) float64 {
	return max(r.perSentence*float64(min(d.Source.Len(), d.Target.Len())), r.perToken*float64(d.tokens))
}

// document is a Document with what is known of it so far.
type document struct {
	Document
	tokens   int // of the side with fewer
	anchors  []anchor
	band     band
	decoded  bool // or else the beads are only the anchors'
	beads    []Bead
	evidence float64 // the log-likelihood ratio that one side translates the other at all
}

// confidence turns a bead's probability under the model into the one to report.
func (d *document) confidence(probability float64) float64 {
	const (
		// The model takes words for independent, and so is too sure of itself: a
		// bead's log odds are about this part of what it says.
		modesty = 0.65
		// relatedOdds are the log odds that a caller's documents are translations.
		relatedOdds = 3
	)
	if d.Source.Len() == 0 || d.Target.Len() == 0 {
		return 1
	}
	right, wrong := math.Pow(probability, modesty), math.Pow(1-probability, modesty)
	return right / (right + wrong) * scalar.Logistic(d.evidence+relatedOdds)
}

type aligner struct {
	documents []document
	bitext    *lexicon.Bitext
	model     *model
}

// Align returns the beads of each document, in order. The documents are in the
// order of their sentences, none of which is blank. Prior may be nil. Progress
// is told of each round.
func Align(ctx context.Context, sources, targets []string, documents []Document,
	prior *lexicon.Lexicon, progress *parallel.Progress,
) ([][]Bead, error) {
	a, err := newAligner(ctx, sources, targets, documents, prior)
	if err != nil {
		return nil, err
	}
	for number := range rounds {
		if err := a.round(ctx, number); err != nil {
			return nil, err
		}
		progress.Add(1)
	}
	beads := make([][]Bead, len(documents))
	for k, d := range a.documents {
		for i := range d.beads {
			d.beads[i].Confidence = d.confidence(d.beads[i].Confidence)
		}
		beads[k] = d.beads
	}
	return beads, nil
}

func newAligner(ctx context.Context, sources, targets []string, documents []Document,
	prior *lexicon.Lexicon,
) (*aligner, error) {
	const sentenceBytes = 300 // in the model, the search, the band and the beads
	n := len(sources) + len(targets)
	if err := memory.Charge(ctx, sentenceBytes*float64(n), "aligning %d sentences", n); err != nil {
		return nil, err
	}
	x, err := lexicon.Cut(ctx, sources)
	if err != nil {
		return nil, err
	}
	y, err := lexicon.Cut(ctx, targets)
	if err != nil {
		return nil, err
	}
	a := &aligner{model: newModel(newSide(sources, x.Lengths), newSide(targets, y.Lengths))}
	for _, d := range documents {
		tokens := min(x.Count(d.Source), y.Count(d.Target))
		a.documents = append(a.documents, document{Document: d, tokens: tokens, evidence: impossible})
	}
	a.bitext, err = lexicon.NewBitext(ctx, x, y, prior)
	return a, err
}

func (a *aligner) round(ctx context.Context, number int) error {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	if number == 0 {
		if anchored, err := a.start(ctx); err != nil || anchored >= plenty {
			return err
		}
	} else if err := a.learn(ctx); err != nil {
		return err
	}
	if number < Rounds-1 && a.anchorsTeachAll() {
		return nil
	}
	// Documents go in groups, so that a large corpus needs little more than its text.
	const groupCells = 1 << 19
	first, cells := 0, 0
	for k := range a.documents {
		cells += a.documents[k].band.cells()
		if cells >= groupCells || k == len(a.documents)-1 {
			if err := a.decode(ctx, a.documents[first:k+1], rounds[number]); err != nil {
				return err
			}
			first, cells = k+1, 0
		}
	}
	return nil
}

// anchorsTeachAll reports whether the anchors are so many, and leave out so little,
// that aligning would add next to nothing to what the next round learns.
func (a *aligner) anchorsTeachAll() bool {
	const leastBeads = 2000
	n := 0
	for _, d := range a.documents {
		if d.decoded || d.adrift() {
			return false
		}
		n += len(d.beads)
	}
	return n >= leastBeads
}

// learn fits the model and the lexicon to the beads of the last round.
func (a *aligner) learn(ctx context.Context) error {
	// A bead teaches if it is about as likely right as wrong. The held-out lexicon
	// bears the mistakes, and a stricter rule starves short documents.
	const leastLesson = 0.45
	var beads []Bead
	var sources, targets []Span
	for _, d := range a.documents {
		beads = append(beads, d.beads...)
		for _, b := range d.beads {
			if b.paired() && b.Confidence > leastLesson {
				sources, targets = append(sources, b.Source), append(targets, b.Target)
			}
		}
	}
	a.model.fit(beads, !slices.ContainsFunc(a.documents, func(d document) bool { return d.decoded }))
	if err := a.bitext.Learn(ctx, sources, targets); err != nil {
		return err
	}
	return a.anchorAgain(ctx)
}

// decode finds the beads of some documents, and their next bands.
func (a *aligner) decode(ctx context.Context, documents []document, r round) error {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	lattices := make([]*lattice, len(documents))
	for k := range documents {
		var err error
		if lattices[k], err = newLattice(ctx, a.model, r, &documents[k]); err != nil {
			return err
		}
	}
	if err := score(ctx, a.bitext, lattices); err != nil {
		return err
	}
	return parallel.For(ctx, len(documents), func(k int) error { return lattices[k].decode(ctx) })
}
