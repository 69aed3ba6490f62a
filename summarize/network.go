package summarize

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/parallel"
)

// units is the size of the network's one hidden layer.
const units = 16

// network is a coverage model. From the inputs x of an n-gram it gives the
// log-odds that a reference summary holds it:
//
//	h = x·W
//	z = v₀·h₀ + Σ vₖ·max(0, hₖ)
//
// Unit 0 is a plain logistic regression, and the others correct it.
type network struct {
	// weights is W, with a row for each input, and then the row v.
	weights [(inputCount + 1) * units]float32
}

func (n *network) hidden() linalg.Matrix[float32] {
	return linalg.Matrix[float32]{Rows: inputCount, Cols: units, Stride: units, Data: n.weights[:inputCount*units]}
}

func (n *network) output() *[units]float32 { return (*[units]float32)(n.weights[inputCount*units:]) }

// batchSize is how many n-grams go through the network at once.
const batchSize = 256

// batch holds the inputs and hidden units of some n-grams.
type batch struct {
	inputs [batchSize * inputCount]float32
	hidden [batchSize * units]float32
}

func (b *batch) inputsOf(k int) *[inputCount]float32 {
	return (*[inputCount]float32)(b.inputs[k*inputCount:])
}
func (b *batch) hiddenOf(k int) *[units]float32 { return (*[units]float32)(b.hidden[k*units:]) }

// matrices returns the first rows of the inputs and of the hidden units.
func (b *batch) matrices(rows int) (x, h linalg.Matrix[float32]) {
	return linalg.Matrix[float32]{Rows: rows, Cols: inputCount, Stride: inputCount, Data: b.inputs[:]},
		linalg.Matrix[float32]{Rows: rows, Cols: units, Stride: units, Data: b.hidden[:]}
}

// forward sets the hidden units of the first rows of b.
func (n *network) forward(ctx context.Context, b *batch, rows int) error {
	x, h := b.matrices(rows)
	return linalg.Mul(ctx, h, x, n.hidden())
}

// chance returns the network's output for the hidden units h.
func (n *network) chance(h *[units]float32) float64 {
	v := n.output()
	z := v[0] * h[0]
	for k := 1; k < units; k++ {
		z += v[k] * rectify(h[k])
	}
	return sigmoid(float64(z))
}

// rectify is max(0, x), without a branch or the care for NaN.
func rectify(x float32) float32 {
	bits := math.Float32bits(x)
	return math.Float32frombits(bits &^ uint32(int32(bits)>>31))
}

// bytesPerGramStats covers an n-gram's statistics, chances and number.
const bytesPerGramStats = 120

func (n *network) rate(w *workspace, d *Document, opts *Options) (rating, error) {
	c := w.newCoverage(d, opts)
	if !w.charge(c.grams.len(), bytesPerGramStats) {
		return nil, w.err()
	}
	c.weights, c.said = w.standalone(d), w.ints.take(c.grams.len())
	e, ctx := w.textStats(d, c.grams), parallel.Limit(w.ctx, 1)
	for from := 0; from < len(c.expected) && ctx.Err() == nil; from += batchSize {
		rows := min(batchSize, len(c.expected)-from)
		for k := range rows {
			e.inputs(w.batch.inputsOf(k), from+k)
		}
		if err := n.forward(ctx, &w.batch, rows); err != nil {
			return nil, err
		}
		for k := range rows {
			c.expect(from+k, n.chance(w.batch.hiddenOf(k)))
		}
	}
	w.favorTitles(c)
	return c, w.err()
}

// favorTitles raises the odds of the content words of a text's title. The
// training texts had no titles, so the factor is a judgement.
func (w *workspace) favorTitles(c *coverage) {
	const factor = 5
	if len(c.d.titles) == 0 {
		return
	}
	terms := slices.Concat(w.lookUp(c.d, c.d.titles)...)
	slices.Sort(terms)
	for _, t := range slices.Compact(terms) {
		if t >= 0 && !c.d.terms[t].stop {
			p := c.expected[t]
			c.expect(int(t), factor*p/(factor*p+1-p))
		}
	}
}
