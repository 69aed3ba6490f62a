package summarize

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// The graph methods never build their graph. An edge's weight is a sum over
// the terms that two sentences share, so a product with the graph can go from
// the sentences to the terms and back.

const (
	damping = 0.85
	// An iteration ends when the scores, whose mean is 1, move by less than
	// tolerance on average.
	tolerance     = 1e-6
	maxIterations = 200
)

// links lists, for each term that several sentences hold, those sentences in
// order and a weight for each.
type links struct {
	starts    []int32
	sentences []int32
	weights   []float64
}

// links transposes the shared terms of d, given a weight for each of its counts.
func (w *workspace) links(d *Document, weights []float64) links {
	next := w.ints.take(len(d.terms))
	l := links{starts: w.ints.take(len(d.terms) + 1)[:1]}
	size := int32(0)
	for t := range d.terms {
		if spread := d.terms[t].spread; spread > 1 {
			next[t] = size
			size += spread
			l.starts = append(l.starts, size)
		}
	}
	l.sentences, l.weights = w.ints.take(int(size)), w.floats.take(int(size))
	for i := range w.steps(d.Len()) {
		for k := d.counts.Ptr[i]; k < d.counts.Ptr[i+1]; k++ {
			if t := d.counts.Idx[k]; d.terms[t].spread > 1 {
				l.sentences[next[t]], l.weights[next[t]] = int32(i), weights[k]
				next[t]++
			}
		}
	}
	return l
}

func (l *links) len() int { return len(l.starts) - 1 }

func (l *links) term(t int) ([]int32, []float64) {
	from, to := l.starts[t], l.starts[t+1]
	return l.sentences[from:to], l.weights[from:to]
}

// product sets y to G·x, where G holds the inner products of the sentences'
// weights and has a zero diagonal.
func (w *workspace) product(l *links, y, x []float64) {
	clear(y)
	for t := range w.steps(l.len()) {
		sentences, weights := l.term(t)
		var sum float64
		for k, i := range sentences {
			sum += weights[k] * x[i]
		}
		for k, i := range sentences {
			y[i] += weights[k] * (sum - weights[k]*x[i])
		}
	}
}

// idf is ln(1 + sentences / spread), which is never 0.
func (ln *logTable) idf(d *Document, t int) float64 {
	spread := d.terms[t].spread
	return ln.of(spread+int32(d.Len())) - ln.of(spread)
}

// unitWeights returns the tf-idf weight of each count of d, with each sentence
// scaled to length 1.
func (w *workspace) unitWeights(d *Document) []float64 {
	weights, ln := w.floats.take(len(d.counts.Val)), logarithms()
	for i := range w.steps(d.Len()) {
		terms, counts := d.counts.Row(i)
		row := weights[d.counts.Ptr[i]:][:len(terms)]
		var square float64
		for k, t := range terms {
			row[k] = counts[k] * ln.idf(d, t)
			square += row[k] * row[k]
		}
		scale := 1 / math.Sqrt(square)
		for k := range row {
			row[k] *= scale
		}
	}
	return weights
}

func (w *workspace) lexRank(d *Document) []float64 {
	l := w.links(d, w.unitWeights(d))
	return w.pageRank(d.Len(), func(y, x []float64) { w.product(&l, y, x) })
}

// pageRank returns the PageRank, scaled to a mean of 1, of the nodes of the
// undirected graph G that product multiplies by. With D the degrees, it solves
// (D − damping·G)·z = 1 by conjugate gradients, which take a third of the steps
// of the usual iteration; the ranks are D·z.
func (w *workspace) pageRank(n int, product func(y, x []float64)) []float64 {
	degrees, z, residual := w.floats.take(n), w.floats.take(n), w.floats.take(n)
	direction, image := w.floats.take(n), w.floats.take(n)
	floats.AddConst(1, residual)
	product(degrees, residual)
	var previous float64
	for i, degree := range degrees {
		degrees[i] = cmp.Or(degree, 1) // A node with no edge keeps just the rank that every node is given.
	}
	for step := range maxIterations {
		if floats.Norm(residual, 1) <= tolerance*float64(n) || w.err() != nil {
			break
		}
		var current, momentum float64
		for i, r := range residual {
			current += r * r / degrees[i]
		}
		if step > 0 {
			momentum = current / previous
		}
		for i, r := range residual {
			direction[i] = r/degrees[i] + momentum*direction[i]
		}
		product(image, direction)
		for i, p := range direction {
			image[i] = degrees[i]*p - damping*image[i]
		}
		length := current / floats.Dot(direction, image)
		floats.AddScaled(z, length, direction)
		floats.AddScaled(residual, -length, image)
		previous = current
	}
	floats.Mul(z, degrees)
	return meanOfOne(z)
}

// meanOfOne scales x, unless it is all zeros.
func meanOfOne(x []float64) []float64 {
	if sum := floats.Sum(x); sum > 0 {
		floats.Scale(float64(len(x))/sum, x)
	}
	return x
}

func (w *workspace) hits(d *Document) []float64 {
	l, n := w.links(d, d.counts.Val), d.Len()
	hubs, authorities, previous, scaled := w.floats.take(n), w.floats.take(n), w.floats.take(n), w.floats.take(n)
	floats.AddConst(1, hubs)
	for step := 0; step < maxIterations && w.err() == nil; step++ {
		authorities, previous = previous, authorities
		clear(authorities)
		for t := range w.steps(l.len()) {
			sentences, _ := l.term(t)
			var later float64
			for _, i := range slices.Backward(sentences) {
				authorities[i] += later
				later += hubs[i]
			}
		}
		d.perLength(authorities, authorities)
		if floats.Distance(meanOfOne(authorities), previous, 1) <= tolerance*float64(n) {
			break
		}
		d.perLength(scaled, authorities)
		clear(hubs)
		for t := range w.steps(l.len()) {
			sentences, _ := l.term(t)
			var earlier float64
			for _, i := range sentences {
				hubs[i] += earlier
				earlier += scaled[i]
			}
		}
	}
	return authorities
}

// perLength sets y to x over the lengths of the sentences.
func (d *Document) perLength(y, x []float64) {
	for i := range y {
		y[i] = x[i] / float64(max(1, d.placements[i].length))
	}
}
