package translate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// experiment is the nearest translation test on some aligned corpora.
type experiment struct {
	languages int
	corpus    int // documents in each language
	n         int // test documents
	reference int // reference documents
	threshold float64
	draws     []Split // without their outcomes
	// f holds the f_i of each source language, target language and split.
	f        [][][][]float64
	progress *parallel.Progress // counts splits of unordered pairs
}

// newExperiment checks the options and draws the splits.
func newExperiment(ctx context.Context, languages, corpus int, opts TestOptions) (*experiment, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	e := &experiment{languages: languages, corpus: corpus, n: cmp.Or(opts.Documents, max(2, min(500, corpus/2)))}
	e.reference = cmp.Or(opts.Reference, max(1, corpus-e.n))
	switch {
	case languages < 2:
		return nil, fmt.Errorf("the test needs two languages or more, and has %d", languages)
	case e.reference > corpus-e.n:
		return nil, fmt.Errorf("%d documents are too few for %d test and %d reference documents",
			corpus, e.n, e.reference)
	}
	splits, pairs := cmp.Or(opts.Splits, 30), languages*(languages-1)/2
	perSplit := float64(2*pairs+1)*(8*float64(e.n)+128) + 8*float64(opts.Reference)
	if err := memory.Charge(ctx, float64(splits)*perSplit, "the results of %d splits", splits); err != nil {
		return nil, err
	}
	p0, t := cmp.Or(opts.P0, 0.9), math.Sqrt2*math.Erfcinv(2*cmp.Or(opts.Level, 0.025))
	e.threshold = p0 + t*math.Sqrt(p0*(1-p0)/float64(e.n))
	e.progress = parallel.NewProgress(opts.Progress, splits*pairs)
	e.f = make([][][][]float64, languages)
	for a := range e.f {
		for range languages {
			e.f[a] = append(e.f[a], make([][]float64, splits))
		}
	}
	e.draws = make([]Split, splits)
	return e, parallel.For(ctx, splits, func(s int) error {
		order := rand.New(rand.NewPCG(opts.Seed, uint64(s))).Perm(corpus)
		e.draws[s].Documents = slices.Sorted(slices.Values(order[:e.n]))
		if e.n+e.reference < corpus {
			e.draws[s].Reference = slices.Sorted(slices.Values(order[e.n:][:e.reference]))
		}
		return nil
	})
}

// chargeSplit charges for the vectors of one split and their products.
func (e *experiment) chargeSplit(ctx context.Context, elementBytes float64, dimensions int) error {
	n := float64(e.n)
	return memory.Charge(ctx, elementBytes*n*(n+float64(dimensions)*float64(e.languages)),
		"the similarities of %d test and %d reference documents in %d languages", e.n, e.reference, e.languages)
}

// referenceOf returns the reference documents of a split, in order.
func (e *experiment) referenceOf(split int) []int {
	draw := e.draws[split]
	if draw.Reference != nil {
		return draw.Reference
	}
	rest := make([]int, 0, e.reference)
	for i := range e.corpus {
		if _, tested := slices.BinarySearch(draw.Documents, i); !tested {
			rest = append(rest, i)
		}
	}
	return rest
}

// testOf returns the test documents of a split, in order.
func (e *experiment) testOf(split int) []int { return e.draws[split].Documents }

// union returns the documents that any of the splits has in a role, and where
// each document of the corpus is in that list.
func (e *experiment) union(splits []int, role func(split int) []int) (documents, place []int) {
	used, place := make([]bool, e.corpus), make([]int, e.corpus)
	for _, s := range splits {
		for _, i := range role(s) {
			used[i] = true
		}
	}
	for i := range used {
		if used[i] {
			place[i] = len(documents)
			documents = append(documents, i)
		}
	}
	return documents, place
}

// compareAll records a split from the similarity vectors of its test documents
// in each language. It overwrites products, which is n×n.
func compareAll[T linalg.Float](ctx context.Context, e *experiment, split int, vectors []linalg.Matrix[T],
	products linalg.Matrix[T], tie float64) error {
	scales := make([][]float64, len(vectors))
	for a, v := range vectors {
		scales[a] = make([]float64, e.n)
		for i := range e.n {
			scales[a][i] = inverseRoot(float64(linalg.Dot(v.Row(i), v.Row(i))))
		}
		for b := range a {
			if err := linalg.MulT(ctx, products, v, vectors[b]); err != nil {
				return err
			}
			byRow, byCol, err := proportions(ctx, products, tie, scales[a], scales[b])
			if err != nil {
				return err
			}
			e.f[a][b][split], e.f[b][a][split] = byRow, byCol
			e.progress.Add(1)
		}
	}
	return nil
}

// Cosines that differ by less than this are equal. It is above their rounding
// error, so that the way they were computed decides nothing.
const tie32, tie64 = 1e-6, 1e-9

// proportions returns f_i in both directions, given that the cosine of document
// i of one language and k of the other is products[i,k]·rowScale[i]·colScale[k].
// A scale of 0 marks a zero vector.
func proportions[T linalg.Float](ctx context.Context, products linalg.Matrix[T], tie float64,
	rowScale, colScale []float64) (byRow, byCol []float64, err error) {
	n := products.Rows
	bar := make([]float64, n) // what a rival of translation i must reach
	for i := range bar {
		bar[i] = math.Inf(-1)
		if scale := rowScale[i] * colScale[i]; scale > 0 {
			bar[i] = float64(products.Row(i)[i])*scale - tie
		}
	}
	// These count the documents that reach the bar, the translation included.
	byRow, byCol = make([]float64, n), make([]float64, n)
	for i := range n {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		byRow[i] = countRivals(products.Row(i), rowScale[i], bar[i], colScale, bar, byCol)
	}
	for i := range n {
		byRow[i], byCol[i] = (float64(n)-byRow[i])/float64(n-1), (float64(n)-byCol[i])/float64(n-1)
	}
	return byRow, byCol, nil
}

// countRivals returns how many cosines of a row reach the row's bar, and adds 1
// to the count of each column whose bar its cosine reaches.
func countRivals[T linalg.Float](row []T, scale, bar float64, colScale, colBar, colCount []float64) (count float64) {
	colScale, colBar, colCount = colScale[:len(row)], colBar[:len(row)], colCount[:len(row)]
	for k, product := range row {
		c := float64(product) * (scale * colScale[k])
		if c >= bar {
			count++
		}
		if c >= colBar[k] {
			colCount[k]++
		}
	}
	return count
}

// result sums up the splits for source language a and target language b.
func (e *experiment) result(a, b int) Result {
	r := Result{Threshold: e.threshold, Splits: slices.Clone(e.draws)}
	n0, nr := make([]float64, len(e.draws)), make([]float64, len(e.draws))
	documents := make([]Failure, e.corpus)
	for s := range r.Splits {
		split := &r.Splits[s]
		split.F = e.f[a][b][s]
		for k, f := range split.F {
			document := &documents[split.Documents[k]]
			document.Tested++
			if f == 1 {
				split.N0++
			} else {
				document.Missed++
			}
			if f <= e.threshold {
				split.NR++
				document.Far++
			}
		}
		n0[s], nr[s] = float64(split.N0)/float64(e.n), float64(split.NR)/float64(e.n)
	}
	r.N0, r.NR = estimate(n0, 0, 1), estimate(nr, 0, 1)
	for i, document := range documents {
		if document.Missed > 0 {
			document.Index = i
			r.Failures = append(r.Failures, document)
		}
	}
	slices.SortStableFunc(r.Failures, func(x, y Failure) int {
		return cmp.Or(cmp.Compare(y.Far*x.Tested, x.Far*y.Tested), cmp.Compare(y.Missed*x.Tested, x.Missed*y.Tested))
	})
	return r
}
