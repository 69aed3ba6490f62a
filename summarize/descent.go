package summarize

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/scalar"
)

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
			active := scalar.OneIf[int32](u == 0) | scalar.OneIf[int32](value > 0)
			row[k] = (dHolds[k]*v + dRepeats[k]*r) * float32(active)
		}
	}
	return linalg.Product(ctx, grad.hidden(), x, h, linalg.TransposeA|linalg.TransposeB)
}

// standardize gives each input but the constant a mean of 0 and a variance of up
// to 1, and returns what it subtracted and then multiplied by.
func standardize(observations []*observation) (means, scales inputs) {
	const leastVariance = 1e-2 // An input that hardly varied in training must not matter much after.
	const roundingError = 1e-9
	var sums, squares [inputCount]float64
	for _, o := range observations {
		for j, x := range &o.inputs {
			sums[j] += float64(x)
			squares[j] += float64(x) * float64(x)
		}
	}
	n := float64(len(observations))
	for j, sum := range sums {
		means[j] = float32(sum / n)
		// One that never varied keeps its random first weights, and so must not matter at all.
		if variance := squares[j]/n - sum/n*sum/n; variance > roundingError {
			scales[j] = float32(1 / math.Sqrt(variance+leastVariance))
		}
	}
	means[inputOne], scales[inputOne] = 0, 1
	for _, o := range observations {
		for j, x := range &o.inputs {
			o.inputs[j] = (x - means[j]) * scales[j]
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
