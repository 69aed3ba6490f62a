package summarize

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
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
	// Descent passes over that many some times, or more often over what few there are.
	epochs, maxEpochs = 4, 10
	learningRate      = 0.01
	// decay pulls the weights of the correcting units towards 0, and harder when
	// there are fewer samples than ample.
	decay, ampleSamples = 1.5e-4, 200.0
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
	tallies, err := tallyStems(ctx, t)
	if err != nil {
		return nil, err
	}
	unseen := map[string]lexicons{"": tallies.lexicons("")} // by the corpus that they leave out
	for _, s := range t.samples {
		if unseen[s.Corpus] == nil {
			unseen[s.Corpus] = tallies.lexicons(s.Corpus)
		}
	}
	observed, total := make([][]observation, len(t.samples)), floats.Sum(t.weights)
	err = t.read(ctx, nil, t.opts.Progress, func(w *workspace, d *Document, i int) {
		s := &t.samples[i]
		observed[i] = w.observe(d, s.References, unseen[s.Corpus].of(d), t.weights[i]/total, quota)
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
	n.lexicons = unseen[""]
	return n, nil
}

// observe samples about weight × quota n-grams of d, evenly among stop words, other
// words and bigrams and among those in a reference and not. Their weights undo
// the sampling, and sum to weight.
func (w *workspace) observe(d *Document, references []string, l *lexicon, weight, quota float64) []observation {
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
		stratum += oneIf[int](target > 0)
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

// descend minimises the weighted cross-entropy with Adam (Kingma and Ba 2015),
// on random batches and with a rate that falls to 0.
func descend(ctx context.Context, observations []*observation, updates int, t *training) (*network, error) {
	if !slices.ContainsFunc(observations, func(o *observation) bool { return o.target > 0 }) {
		return nil, errNothingToLearn
	}
	means, scales := standardize(observations)
	random, n := rand.New(rand.NewPCG(t.opts.Seed, 0)), new(network)
	for j := range n.weights {
		n.weights[j] = float32(random.NormFloat64() / 10)
	}
	n.outputs().Row(holds)[0] = 1

	const fewestUpdates = 300
	updates = max(updates, fewestUpdates)
	pull := float32(decay * max(1, ampleSamples/float64(len(t.samples))))
	var b batch
	var drawn [batchSize]*observation
	var gradient, mean, square network
	for update := range updates {
		for k := range drawn {
			drawn[k] = observations[random.IntN(len(observations))]
			*b.inputs(k) = drawn[k].inputs
		}
		if err := n.differentiate(ctx, &gradient, &b, drawn[:], len(observations)); err != nil {
			return nil, err
		}
		rate := float32(learningRate * float64(updates-update) / float64(updates))
		for j, g := range gradient.weights {
			if j%units > 0 {
				g += pull * n.weights[j]
			}
			const tiny = 1e-7 // also keeps an idle weight's sums from turning subnormal
			mean.weights[j] += (g - mean.weights[j]) / 10
			square.weights[j] += (g*g + tiny*tiny - square.weights[j]) / 100
			n.weights[j] -= rate * mean.weights[j] / float32(math.Sqrt(float64(square.weights[j])))
		}
	}
	n.absorb(&means, &scales)
	return n, nil
}

// differentiate estimates the gradient of the loss on all observations from a
// batch. It holds v₀ fixed.
func (n *network) differentiate(ctx context.Context, grad *network, b *batch, drawn []*observation, all int) error {
	if err := n.forward(ctx, b, batchSize); err != nil {
		return err
	}
	// Layer by layer, each value gives way to the loss's derivative with respect to it.
	x, h, dz := b.layers(batchSize)
	for k, o := range drawn {
		weight := o.weight * float32(all) / batchSize
		var repeatMiss float32
		if o.repeats >= 0 && o.target > 0 { // The number of repeats is geometric.
			repeatMiss = float32(b.chance(repeats, k))*(o.repeats+o.target) - o.repeats
		}
		dz.Row(holds)[k] = (float32(b.chance(holds, k)) - o.target) * weight
		dz.Row(repeats)[k] = repeatMiss * weight * repeatWeight
	}
	if err := linalg.MulT(ctx, grad.outputs(), dz, h); err != nil {
		return err
	}
	grad.outputs().Row(holds)[0] = 0
	for u := range units {
		v, r, row := n.outputs().Row(holds)[u], n.outputs().Row(repeats)[u], h.Row(u)
		dHolds, dRepeats := dz.Row(holds), dz.Row(repeats)
		for k, value := range row {
			row[k] = (dHolds[k]*v + dRepeats[k]*r) * float32(oneIf[int32](u == 0)|oneIf[int32](value > 0))
		}
	}
	return linalg.Product(ctx, grad.hidden(), x, h, linalg.TransposeA|linalg.TransposeB)
}

// standardize gives each input but the constant a mean of 0 and a variance of up
// to 1, and returns what it subtracted and then multiplied by.
func standardize(observations []*observation) (means, scales inputs) {
	const leastVariance = 1e-2 // An input that hardly varied in training must not matter much after.
	var sums, squares [inputCount]float64
	for i := range observations {
		for j, x := range observations[i].inputs {
			sums[j] += float64(x)
			squares[j] += float64(x) * float64(x)
		}
	}
	n := float64(len(observations))
	for j, sum := range sums {
		means[j], scales[j] = float32(sum/n), float32(1/math.Sqrt(squares[j]/n-sum/n*sum/n+leastVariance))
	}
	means[inputOne], scales[inputOne] = 0, 1
	for i := range observations {
		for j, x := range observations[i].inputs {
			observations[i].inputs[j] = (x - means[j]) * scales[j]
		}
	}
	return means, scales
}

// absorb turns a network for standardised inputs into one for plain inputs.
func (n *network) absorb(means, scales *inputs) {
	hidden := n.hidden()
	for j := inputOne + 1; j < inputCount; j++ {
		for u, weight := range hidden.Row(j) {
			hidden.Row(j)[u] = weight * scales[j]
			hidden.Row(inputOne)[u] -= weight * scales[j] * means[j]
		}
	}
}
