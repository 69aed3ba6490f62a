package summarize

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/scalar"
)

// regression is the paper's linear model or, if it has neurons, its ELM.
type regression struct {
	features []Feature
	// neurons has a row for each: its bias, then a weight for each feature.
	neurons linalg.Dense
	// beta weights the neurons, or else a constant and the features.
	beta []float64
}

func newRegression(opts *FitOptions) *regression {
	r := &regression{features: opts.Features, beta: make([]float64, 1+len(opts.Features))}
	if opts.Learner == ELM {
		r.neurons, r.beta = linalg.NewDense(opts.Neurons, 1+len(opts.Features)), make([]float64, opts.Neurons)
		// Every feature is drawn for, so that models of one seed differ only in
		// the features that they leave out.
		random := rand.New(rand.NewPCG(opts.Seed, 0))
		for k := range opts.Neurons {
			var drawn [1 + featureCount]float64
			for j := range drawn {
				drawn[j] = 2*random.Float64() - 1
			}
			neuron := r.neurons.Row(k)
			neuron[0] = drawn[0]
			for j, f := range r.features {
				neuron[1+j] = drawn[1+f]
			}
		}
	}
	return r
}

// inputs sets h to what beta weights, for a sentence with the features x.
func (r *regression) inputs(h, x []float64) {
	if r.neurons.Rows == 0 {
		h[0] = 1
		copy(h[1:], x)
		return
	}
	for k := range h {
		neuron := r.neurons.Row(k)
		h[k] = scalar.Logistic(neuron[0] + floats.Dot(neuron[1:], x))
	}
}

func (r *regression) rate(w *workspace, d *Document) Rating {
	n, width := d.Len(), len(r.features)
	x := linalg.Dense{Rows: n, Cols: width, Stride: width, Data: w.floats.take(n * width)}
	w.features(x, d, r.features)
	scores, h := w.floats.take(n), w.floats.take(len(r.beta))
	for i := range w.steps(n) {
		r.inputs(h, x.Row(i))
		scores[i] = floats.Dot(h, r.beta)
	}
	return rounded(scores)
}

// design is what a regression learns from one text.
type design struct {
	features linalg.Dense
	targets  []float64
}

func fitRegression(ctx context.Context, t *training) (*regression, error) {
	r := newRegression(t.opts)
	const textBytesPerSentence = 100
	need := t.bytes / textBytesPerSentence * 8 * float64(len(r.features)+4)
	if err := memory.Charge(ctx, need, "learning from %d samples", len(t.samples)); err != nil {
		return nil, err
	}
	designs := make([]design, len(t.samples))
	err := t.read(ctx, nil, t.opts.Progress, func(w *workspace, d *Document, i int) {
		designs[i] = design{linalg.NewDense(d.Len(), len(r.features)), w.precisions(d, t.samples[i].References)}
		w.features(designs[i].features, d, r.features)
	})
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(designs, func(l design) bool { return slices.Max(l.targets) > 0 }) {
		return nil, fmt.Errorf("%w: a regression needs a shared pair of words", errNothingToLearn)
	}
	type row struct{ sample, sentence int }
	var rows []row
	for i, l := range designs {
		for j := range l.targets {
			rows = append(rows, row{i, j})
		}
	}
	r.beta, err = leastSquares(ctx, len(rows), len(r.beta), func(k int, h []float64) (y, weight float64) {
		l := &designs[rows[k].sample]
		r.inputs(h, l.features.Row(rows[k].sentence))
		return l.targets[rows[k].sentence], t.weights[rows[k].sample]
	})
	return r, err
}

// precisions returns the ROUGE-2 precision of each sentence, on its stems with
// stop words kept, as a mean over the references.
func (w *workspace) precisions(d *Document, references []string) []float64 {
	g, precisions := w.ngrams(d), make([]float64, d.Len())
	used := w.ints.take(g.len())
	for _, counts := range w.inReferences(d, g, references) {
		for i := range w.steps(d.Len()) {
			l := &d.placements[i]
			pairs, matches := g.pairs[l.from:max(l.from, l.to-1)], 0
			for _, pair := range pairs {
				used[pair]++
				matches += scalar.OneIf[int](used[pair] <= counts[pair])
			}
			for _, pair := range pairs {
				used[pair] = 0
			}
			precisions[i] += float64(matches) / float64(max(1, len(pairs))) / float64(len(references))
		}
	}
	return precisions
}
