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
	inputs [inputCount]float32
	// target is the share of the references which hold it.
	target, weight float32
}

const (
	maxObservations       = 400_000
	maxUpdates, maxEpochs = 6000, 10
	bytesPerGram          = 4 // of text, at least
	learningRate          = 0.02
	// decay pulls the weights of the correcting units towards 0, and harder when
	// there are fewer samples than ample.
	decay, ampleSamples = 1e-4, 200.0
)

func fitNetwork(ctx context.Context, t *training) (*network, error) {
	const observationBytes = 2 * 4 * (inputCount + 2) // They are gathered and then joined.
	need := observationBytes * min(maxObservations, t.bytes/bytesPerGram)
	if err := memory.Charge(ctx, need, "learning from %d samples", len(t.samples)); err != nil {
		return nil, err
	}
	observed, total := make([][]observation, len(t.samples)), floats.Sum(t.weights)
	err := t.read(ctx, func(w *workspace, d *Document, i int) {
		weight := t.weights[i] / total
		observed[i] = w.observe(d, t.samples[i].References, int(weight*maxObservations), weight)
	})
	if err != nil {
		return nil, err
	}
	return descend(parallel.Limit(ctx, 1), slices.Concat(observed...), len(t.samples), t.opts.Seed)
}

// observe samples about quota n-grams of d, evenly among stop words, other
// words and bigrams and among those in a reference and not. Their weights undo
// the sampling, and sum to weight.
func (w *workspace) observe(d *Document, references []string, quota int, weight float64) []observation {
	g := w.ngrams(d)
	targets := w.floats.take(g.len())
	for _, counts := range w.inReferences(d, g, references) {
		for k, count := range counts {
			targets[k] += float64(min(count, 1)) / float64(len(references))
		}
	}
	if !w.charge(g.len(), bytesPerGramStats) {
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
	e, each := w.textStats(d, g), max(1, quota/len(strata))
	observations := make([]observation, 0, min(len(targets), each*len(strata)))
	for _, stratum := range strata {
		kept := min(len(stratum), each)
		for j := range w.steps(kept) {
			// The phase varies from text to text, so that no place is favoured.
			k := int(stratum[(int64(j)*int64(len(stratum))+int64(len(d.tokens)%len(stratum)))/int64(kept)])
			o := observation{target: float32(targets[k])}
			o.weight = float32(weight * float64(len(stratum)) / float64(kept) / float64(len(targets)))
			e.inputs(&o.inputs, k)
			observations = append(observations, o)
		}
	}
	return observations
}

// descend minimises the weighted cross-entropy with Adam (Kingma and Ba 2015),
// on random batches and with a rate that falls to 0.
func descend(ctx context.Context, observations []observation, samples int, seed uint64) (*network, error) {
	if !slices.ContainsFunc(observations, func(o observation) bool { return o.target > 0 }) {
		return nil, errNothingToLearn
	}
	means, scales := standardize(observations)
	random, n := rand.New(rand.NewPCG(seed, 0)), new(network)
	for j := range n.weights {
		n.weights[j] = float32(random.NormFloat64() / 10)
	}
	n.output()[0] = 1

	const fewestUpdates = 300
	updates := min(max(maxEpochs*len(observations)/batchSize, fewestUpdates), maxUpdates)
	pull := float32(decay * max(1, ampleSamples/float64(samples)))
	var b batch
	var drawn [batchSize]*observation
	var gradient, mean, square network
	for update := range updates {
		for k := range drawn {
			drawn[k] = &observations[random.IntN(len(observations))]
			*b.inputsOf(k) = drawn[k].inputs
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
	v, dv := n.output(), grad.output()
	clear(dv[:])
	for k, o := range drawn {
		h := b.hiddenOf(k)
		miss := (float32(n.chance(h)) - o.target) * o.weight * (float32(all) / batchSize)
		// Each unit gives way to the derivative of the loss with respect to it.
		h[0] = miss * v[0]
		for u := 1; u < units; u++ {
			dv[u] += miss * rectify(h[u])
			h[u] = miss * v[u] * indicator(h[u] > 0)
		}
	}
	x, dh := b.matrices(batchSize)
	return linalg.Product(ctx, grad.hidden(), x, dh, linalg.TransposeA)
}

// standardize gives each input but the constant a mean of 0 and a variance of up
// to 1, and returns what it subtracted and then multiplied by.
func standardize(observations []observation) (means, scales [inputCount]float32) {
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
func (n *network) absorb(means, scales *[inputCount]float32) {
	hidden := n.hidden()
	for j := inputOne + 1; j < inputCount; j++ {
		for u, weight := range hidden.Row(j) {
			hidden.Row(j)[u] = weight * scales[j]
			hidden.Row(inputOne)[u] -= weight * scales[j] * means[j]
		}
	}
}
