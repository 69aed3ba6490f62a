package summarize

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/parallel"
)

// observation is an n-gram of a training text.
type observation struct {
	clues [clueCount]float32
	// share is that of the references which hold it.
	share, weight float32
}

const (
	maxObservations       = 400_000
	maxUpdates, maxEpochs = 6000, 10
	learningRate          = 0.02
	// decay pulls the weights of the correcting units towards 0, and harder when
	// there are fewer samples than ample.
	decay, ampleSamples = 1e-4, 200.0
)

func fitNetwork(ctx context.Context, t *training) (*network, error) {
	observed, total := make([][]observation, len(t.samples)), floats.Sum(t.weights)
	err := t.read(ctx, func(w *workspace, d *Document, i int) {
		share := t.weights[i] / total
		observed[i] = w.observe(d, t.samples[i].References, int(share*maxObservations), share)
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
	shares := w.floats.take(g.len())
	for _, counts := range w.inReferences(d, g, references) {
		for k, count := range counts {
			shares[k] += float64(min(count, 1)) / float64(len(references))
		}
	}
	if w.ctx.Err() != nil {
		return nil
	}
	var strata [2 * classCount][]int32
	for k, share := range shares {
		stratum := 2*int(d.class(k)) + oneIf[int](share > 0)
		strata[stratum] = append(strata[stratum], int32(k))
	}
	e, each := w.evidence(d, g), max(1, quota/len(strata))
	observations := make([]observation, 0, min(len(shares), each*len(strata)))
	for _, stratum := range strata {
		kept := min(len(stratum), each)
		for j := range w.steps(kept) {
			// The phase varies from text to text, so that no place is favoured.
			k := int(stratum[(int64(j)*int64(len(stratum))+int64(len(d.tokens)%len(stratum)))/int64(kept)])
			o := observation{share: float32(shares[k]), weight: float32(weight * float64(len(stratum)) / float64(kept) / float64(len(shares)))}
			e.clues(&o.clues, k)
			observations = append(observations, o)
		}
	}
	return observations
}

// descend minimises the weighted cross-entropy with Adam (Kingma and Ba 2015),
// on random batches and with a rate that falls to 0.
func descend(ctx context.Context, observations []observation, samples int, seed uint64) (*network, error) {
	if !slices.ContainsFunc(observations, func(o observation) bool { return o.share > 0 }) {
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
			*b.cluesOf(k) = drawn[k].clues
		}
		if err := n.differentiate(ctx, &gradient, &b, &drawn, float32(len(observations))/batchSize); err != nil {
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

// differentiate sets gradient to that of the loss on a batch, times scale. It
// holds v₀ fixed.
func (n *network) differentiate(ctx context.Context, gradient *network, b *batch, drawn *[batchSize]*observation, scale float32) error {
	if err := n.forward(ctx, b, batchSize); err != nil {
		return err
	}
	v, dv := n.output(), gradient.output()
	clear(dv[:])
	for k, o := range drawn {
		h := b.hiddenOf(k)
		miss := (float32(n.chance(h)) - o.share) * o.weight * scale
		// Each unit gives way to the derivative of the loss with respect to it.
		h[0] = miss * v[0]
		for u := 1; u < units; u++ {
			dv[u] += miss * rectify(h[u])
			h[u] = miss * v[u] * indicator(h[u] > 0)
		}
	}
	x, dh := b.matrices(batchSize)
	return linalg.Product(ctx, gradient.hidden(), x, dh, linalg.TransposeA)
}

// standardize gives each clue but the constant a mean of 0 and a variance of up
// to 1, and returns what it subtracted and then multiplied by.
func standardize(observations []observation) (means, scales [clueCount]float32) {
	const leastVariance = 1e-2 // A clue that hardly varied in training must not matter much after.
	var sums, squares [clueCount]float64
	for i := range observations {
		for j, x := range observations[i].clues {
			sums[j] += float64(x)
			squares[j] += float64(x) * float64(x)
		}
	}
	n := float64(len(observations))
	for j, sum := range sums {
		means[j], scales[j] = float32(sum/n), float32(1/math.Sqrt(squares[j]/n-sum/n*sum/n+leastVariance))
	}
	means[clueOne], scales[clueOne] = 0, 1
	for i := range observations {
		for j, x := range observations[i].clues {
			observations[i].clues[j] = (x - means[j]) * scales[j]
		}
	}
	return means, scales
}

// absorb turns a network for standardised clues into one for plain clues.
func (n *network) absorb(means, scales *[clueCount]float32) {
	hidden := n.hidden()
	for j := clueOne + 1; j < clueCount; j++ {
		for u, weight := range hidden.Row(j) {
			hidden.Row(j)[u] = weight * scales[j]
			hidden.Row(clueOne)[u] -= weight * scales[j] * means[j]
		}
	}
}
