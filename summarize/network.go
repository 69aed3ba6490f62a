package summarize

import (
	"context"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/scalar"
)

// units is the size of the network's one hidden layer.
const units = 16

// network is a coverage model. From the inputs x of an n-gram it gives the
// log-odds z that a reference summary holds it, and the log-odds z′ that one
// which holds it holds it once more:
//
//	h  = x·W
//	z  = v₀·h₀ + Σ vₖ·max(0, hₖ)
//	z′ = the same with v′
//
// Unit 0 is a plain logistic regression, and the others correct it.
type network struct {
	// weights is W, with a row for each input, and then the rows v and v′.
	weights [(inputCount + outputCount) * units]float32
	priors  priorTables
}

// The outputs z and z′.
const holds, repeats, outputCount = 0, 1, 2

// matrix is a view of rows that lie one after another, stride apart.
func matrix(data []float32, rows, cols, stride int) linalg.Matrix[float32] {
	return linalg.Matrix[float32]{Rows: rows, Cols: cols, Stride: stride, Data: data}
}

func (n *network) hidden() linalg.Matrix[float32] {
	return matrix(n.weights[:inputCount*units], inputCount, units, units)
}

func (n *network) outputs() linalg.Matrix[float32] {
	return matrix(n.weights[inputCount*units:], outputCount, units, units)
}

// batchSize is how many n-grams go through the network at once.
const batchSize = 256

// batch holds the layers of some n-grams. Each has a row of x, and a column of
// the others, which makes the products wide enough for the vector kernels.
type batch struct {
	x [batchSize * inputCount]float32
	h [units * batchSize]float32 // rectified, but for unit 0
	z [outputCount * batchSize]float32
}

func (b *batch) inputs(k int) *inputs { return (*inputs)(b.x[k*inputCount:]) }

func (b *batch) chance(output, k int) float64 {
	return scalar.Logistic(float64(b.z[output*batchSize+k]))
}

// layers returns those of the first n n-grams.
func (b *batch) layers(n int) (x, h, z linalg.Matrix[float32]) {
	x = matrix(b.x[:], n, inputCount, inputCount)
	return x, matrix(b.h[:], units, n, batchSize), matrix(b.z[:], outputCount, n, batchSize)
}

// forward takes the first count n-grams of b through the network.
func (n *network) forward(ctx context.Context, b *batch, count int) error {
	x, h, z := b.layers(count)
	if err := linalg.Product(ctx, h, n.hidden(), x, linalg.TransposeA|linalg.TransposeB); err != nil {
		return err
	}
	for u := 1; u < units; u++ {
		rectify(h.Row(u))
	}
	return linalg.Mul(ctx, z, n.outputs(), h)
}

// rectify sets each x to max(0, x), without a branch or the care for NaN.
func rectify(row []float32) {
	for k, x := range row {
		bits := math.Float32bits(x)
		row[k] = math.Float32frombits(bits &^ uint32(int32(bits)>>31))
	}
}

// version1Recurrence times the chance of an n-gram stands in for z′ in a model
// of that version.
const version1Recurrence = 0.85

func (n *network) rate(w *workspace, d *Document, opts *Options) (Rating, error) {
	c := w.newCoverage(d, opts)
	stats := w.textStats(d, c.grams, n.priors.of(d))
	if stats == nil {
		return nil, w.err()
	}
	c.weights, c.said = w.standalone(d), w.ints.take(c.grams.len())
	c.bestWeight = slices.Max(c.weights)
	if !d.version1 {
		c.bigramWorth = predictedBigramWorth
		w.favorReadable(d, c.weights, c.power == powerForSentences)
	}
	inTitle, ctx := w.titleTerms(d), parallel.Limit(w.ctx, 1)
	for from := 0; from < len(c.expected) && w.err() == nil; from += batchSize {
		rows := min(batchSize, len(c.expected)-from)
		for k := range rows {
			stats.inputs(w.batch.inputs(k), from+k)
		}
		if err := n.forward(ctx, &w.batch, rows); err != nil {
			return nil, err
		}
		for k := from; k < from+rows; k++ {
			chance := w.batch.chance(holds, k-from)
			if k < len(inTitle) && inTitle[k] > 0 {
				chance = titleOdds * chance / (titleOdds*chance + 1 - chance)
			}
			again := version1Recurrence * chance
			if stats.grams[k].count > 1 && !d.version1 {
				again = w.batch.chance(repeats, k-from)
			}
			c.expect(k, chance, again)
		}
	}
	return c, w.err()
}

// titleOdds raises the odds of the content words of a text's title. The training
// texts had no titles, so the factor is a judgement.
const titleOdds = 5

// titleTerms has 1 for each of those words, or is nil if there is no title.
func (w *workspace) titleTerms(d *Document) []int32 {
	if len(d.titles) == 0 {
		return nil
	}
	inTitle := w.ints.take(len(d.terms))
	for _, t := range slices.Concat(w.lookUp(d, d.titles)...) {
		if t >= 0 && !d.terms[t].stop {
			inTitle[t] = 1
		}
	}
	return inTitle
}
