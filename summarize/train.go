package summarize

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/scalar"
)

// observation is an n-gram of a training text.
type observation struct {
	inputs inputs
	// target is the share of the references which hold it.
	target, weight float32
	// repeats is how many more times they hold it, on average, or −1 if the text
	// has it only once.
	repeats float32
}

// These were tuned on the training texts, where the optimum is broad.
const (
	// So many n-grams are observed for each sample, within bounds for the whole.
	observationsPerSample, fewestObservations, mostObservations = 150, 400_000, 1_200_000
	// Descent draws epochs times that many, but at most maxEpochs times those that there are.
	epochs, maxEpochs = 4, 10
	learningRate      = 0.01
	// decay pulls the weights of the correcting units towards 0, and harder when
	// there are fewer samples than ample.
	decay, ampleSamples = 3e-4, 200.0
	// In the loss, a unigram counts for more than one of the many bigrams, and a
	// repeat for less than a first use.
	unigramWeight, repeatWeight = 1.5, 0.5
)

func fitNetwork(ctx context.Context, t *training) (*network, error) {
	const observationBytes, textBytesPerGram = 4*(inputCount+3) + 8, 4
	quota := min(max(observationsPerSample*float64(len(t.samples)), fewestObservations), mostObservations)
	need := observationBytes * min(quota, t.bytes/textBytesPerGram)
	if err := memory.Charge(ctx, need, "learning from %d samples", len(t.samples)); err != nil {
		return nil, err
	}
	corpusOf := numberCorpora(t.samples)
	tallies, err := tallyStems(ctx, t, corpusOf)
	if err != nil {
		return nil, err
	}
	unseen := make([]priorTables, 1+slices.Max(corpusOf)) // by the corpus that they leave out
	for k := 0; k < len(unseen) && ctx.Err() == nil; k++ {
		unseen[k] = tallies.priorTables(k)
	}
	observed, total := make([][]observation, len(t.samples)), floats.Sum(t.weights)
	err = t.read(ctx, nil, t.opts.Progress, func(w *workspace, d *Document, i int) {
		observed[i] = w.observe(d, t.samples[i].References, unseen[corpusOf[i]].of(d), t.weights[i]/total, quota)
	})
	if err != nil {
		return nil, err
	}
	var all []*observation
	for _, some := range observed {
		for k := range some {
			all = append(all, &some[k])
		}
	}
	updates := min(epochs*int(quota), maxEpochs*len(all)) / batchSize
	n, err := descend(parallel.Limit(ctx, 1), all, updates, t)
	if err != nil {
		return nil, err
	}
	n.priors = unseen[0]
	return n, nil
}

// observe samples about weight × quota n-grams of d, evenly among stop words,
// other words and bigrams and among those in a reference and not. Their weights
// undo the sampling.
func (w *workspace) observe(d *Document, references []string, l *priorTable, weight, quota float64) []observation {
	const mostRepeats = 10
	g := w.ngrams(d)
	targets, repeats, each := w.floats.take(g.len()), w.floats.take(g.len()), 1/float64(len(references))
	for _, counts := range w.inReferences(d, g, references) {
		for k, count := range counts {
			if count > 0 {
				targets[k] += each
				repeats[k] += each * float64(min(count-1, mostRepeats))
			}
		}
	}
	stats := w.textStats(d, g, l)
	if w.err() != nil {
		return nil
	}
	const contentWords, stopWords, bigrams, strataCount = 0, 2, 4, 6
	var strata [strataCount][]int32
	for k, target := range targets {
		stratum := contentWords
		if k >= g.terms {
			stratum = bigrams
		} else if d.terms[k].stop {
			stratum = stopWords
		}
		stratum += scalar.OneIf[int](target > 0)
		strata[stratum] = append(strata[stratum], int32(k))
	}
	most := max(1, int(weight*quota)/len(strata))
	observations := make([]observation, 0, min(len(targets), most*len(strata)))
	for _, stratum := range strata {
		kept := min(len(stratum), most)
		for j := range w.steps(kept) {
			// The phase varies from text to text, so that no place is favoured.
			k := int(stratum[(int64(j)*int64(len(stratum))+int64(len(d.tokens)%len(stratum)))/int64(kept)])
			o := observation{target: float32(targets[k]), repeats: -1}
			if stats.grams[k].count > 1 {
				o.repeats = float32(repeats[k])
			}
			o.weight = float32(weight * float64(len(stratum)) / float64(kept) / float64(len(targets)))
			stats.inputs(&o.inputs, k)
			if k < g.terms {
				o.weight *= unigramWeight
			}
			observations = append(observations, o)
		}
	}
	return observations
}
