package summarize

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/topk"
)

// Feature is one of the ten measures of a sentence in the paper's Table 1.
// The paper only names the first eight, so their definitions are ours. Stop
// words count for none of them.
type Feature int

// The features, f1 to f10.
const (
	// Position is 1 / (1 + the number of sentences before it).
	Position Feature = iota
	// Length is its number of terms.
	Length
	// Likelihood is the sum of the logarithms of its terms' shares of the text.
	Likelihood
	// Thematic counts its terms that are among the text's ten most frequent.
	Thematic
	// LowFrequency counts its terms that occur once in the text.
	LowFrequency
	// Latent is its score as under [LSA], but on the plain term counts.
	Latent
	// KeyBigrams counts its pairs of adjacent terms that are among the text's ten
	// most frequent, and recur.
	KeyBigrams
	// SharedWords counts its distinct terms that another sentence holds.
	SharedWords
	// Entropy is the I of [EntropyRelevance].
	Entropy
	// Relevance is the R of [EntropyRelevance], over [Later] sentences.
	Relevance

	featureCount = iota
)

var featureNames = enum.Names[Feature]{
	"position", "length", "likelihood", "thematic", "low-frequency",
	"latent", "key-bigrams", "shared-words", "entropy", "relevance",
}

// String returns the feature's name, such as "low-frequency".
func (f Feature) String() string { return featureNames.String(f) }

// MarshalText returns the feature's name.
func (f Feature) MarshalText() ([]byte, error) { return featureNames.Marshal(f) }

// UnmarshalText sets f to the feature of that name, in any letter case.
func (f *Feature) UnmarshalText(name []byte) error { return featureNames.Unmarshal(f, name) }

func allFeatures() []Feature {
	all := make([]Feature, featureCount)
	for f := range all {
		all[f] = Feature(f)
	}
	return all
}

// Features returns a matrix with a row for each sentence and a column for each
// [Feature]. Each column is scaled to run from 0 to 1, or is 0 if it is
// constant. A document with no sentences gives the empty matrix.
func (d *Document) Features(ctx context.Context) (features *mat.Dense, err error) {
	defer fault.Prefix(packageName, &err)
	if d == nil {
		return nil, errNilDocument
	}
	w := newWorkspace(ctx)
	defer w.release()
	if !w.chargeScoring(d) {
		return nil, w.err()
	}
	x := linalg.NewDense(d.Len(), featureCount)
	w.features(x, d, allFeatures())
	if err := w.err(); err != nil {
		return nil, err
	}
	return x.Mat(), nil
}

// features fills the columns of x, which is all zeros, with the given features.
func (w *workspace) features(x linalg.Dense, d *Document, features []Feature) {
	if len(d.counts.Val) == 0 {
		return
	}
	for j, f := range features {
		column := w.feature(d, f)
		// A span that is only rounding error must not be stretched to 1.
		if low, high := slices.Min(column), slices.Max(column); high-low > 1e-9*max(1, high) {
			for i, v := range column {
				x.Row(i)[j] = (v - low) / (high - low)
			}
		}
	}
}

// keywords is the length of the lists of thematic terms and key bigrams.
const keywords = 10

func (w *workspace) feature(d *Document, f Feature) []float64 {
	switch f {
	case Position:
		return w.positions(d)
	case Latent:
		return w.lsa(d, d.counts.Val)
	case KeyBigrams:
		return w.keyBigrams(d)
	case Entropy:
		return w.entropies(d)
	case Relevance:
		return w.relevances(d, Later)
	}
	// The others are sums over the terms of a sentence.
	mostUses := math.Inf(1)
	if f == SharedWords {
		mostUses = 1
	}
	worth, column := w.termWorth(d, f), w.floats.take(d.Len())
	for i := range w.steps(d.Len()) {
		terms, counts := d.counts.Row(i)
		for k, t := range terms {
			column[i] += worth[t] * min(counts[k], mostUses)
		}
	}
	return column
}

// termWorth returns what each term adds to a feature.
func (w *workspace) termWorth(d *Document, f Feature) []float64 {
	worth, ln := w.floats.take(len(d.terms)), logarithms()
	lnTotal := ln.of(int32(floats.Sum(d.counts.Val)))
	var frequent topk.Heap
	frequent.Reset(keywords)
	for t := range w.steps(len(d.terms)) {
		switch term := &d.terms[t]; {
		case term.stop:
		case f == Likelihood:
			worth[t] = ln.of(term.count) - lnTotal
		case f == Thematic:
			frequent.Push(t, float64(term.count))
		case f == Length, f == LowFrequency && term.count == 1, f == SharedWords && term.spread > 1:
			worth[t] = 1
		}
	}
	for _, item := range frequent.Sorted() {
		worth[item.Index] = 1
	}
	return worth
}

func (w *workspace) positions(d *Document) []float64 {
	positions := w.floats.take(d.Len())
	for i := range positions {
		positions[i] = 1 / float64(1+d.placements[i].place)
	}
	return positions
}

func (w *workspace) keyBigrams(d *Document) []float64 {
	n := len(d.tokens)
	firsts, seconds, sentences := w.ints.take(n)[:0], w.ints.take(n)[:0], w.ints.take(n)[:0]
	for i := range w.steps(d.Len()) {
		previous := int32(intern.NoPair)
		for _, t := range d.tokensOf(i) {
			if !d.terms[t].stop {
				firsts, seconds, sentences = append(firsts, previous), append(seconds, t), append(sentences, int32(i))
				previous = t
			}
		}
	}
	pairs, column := w.ints.take(len(firsts)), w.floats.take(d.Len())
	if w.pairs.Number(w.ctx, pairs, firsts, seconds, len(d.terms)) != nil {
		return column
	}
	counts, isKey := w.ints.take(1+w.pairs.Len()), w.floats.take(1+w.pairs.Len()) // from intern.NoPair up
	for _, pair := range pairs {
		counts[1+pair]++
	}
	var frequent topk.Heap
	frequent.Reset(keywords)
	for at, pair := range pairs { // Ties go to the bigram that comes first.
		if pair != intern.NoPair && counts[1+pair] > 1 {
			frequent.Push(at, float64(counts[1+pair]))
			counts[1+pair] = 0
		}
	}
	for _, item := range frequent.Sorted() {
		isKey[1+pairs[item.Index]] = 1
	}
	for at, pair := range pairs {
		column[sentences[at]] += isKey[1+pair]
	}
	return column
}
