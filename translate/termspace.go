package translate

import (
	"context"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// With short rows and a narrow vocabulary, as in the paper, the similarity
// vectors need never be formed. Let X and Y hold all the documents of two
// languages, and S and T their test rows. The reference rows are the rest, so
// the inner products of the two sets of similarity vectors are
//
//	T·(YᵀX − TᵀS)·Sᵀ = T·((S·XᵀY)ᵀ − Tᵀ·SSᵀ)
//
// The rows of X·XᵀY serve every split, and SSᵀ every target language. That
// leaves two small sparse products for each split of each pair.

// suitsTermSpace reports whether [experiment.runInTermSpace] can do a batch of
// splits, and with less work than [experiment.runDirect].
func (e *experiment) suitsTermSpace(ctx context.Context, docs []csr.Matrix, splits int) bool {
	var terms, length float64 // the most columns, and the longest mean row
	for _, x := range docs {
		terms, length = max(terms, float64(x.Cols)), max(length, float64(x.Len())/float64(x.Rows))
	}
	// Costs are in multiply-adds of a dense product.
	const sparseCost, elementCost = 4, 32
	n, corpus, batch := float64(e.n), float64(e.corpus), float64(splits)
	tested := min(corpus, n*batch)
	shared := elementCost*(corpus*length*length+terms*terms) + sparseCost*tested*length*terms
	each := sparseCost*2*n*n*length + elementCost*n*terms
	parts := 2 * csr.CellBytes * batch * n * length * float64(len(docs))
	bytes := 8*(terms*(terms+tested)+batch*n*n) + parts
	return e.n+e.reference == e.corpus && shared+batch*each < batch*n*n*float64(e.reference) &&
		memory.Fits(ctx, 2*(bytes+e.splitBytes(int(terms)))) && spare(ctx, bytes)
}

// splitBytes returns what a worker takes to compare one split in term space.
func (e *experiment) splitBytes(terms int) float64 { return 8 * float64(e.n) * float64(terms+e.n) }

// termSpace is the state of one batch of splits.
type termSpace struct {
	*experiment
	splits []int
	tested []int // the documents that some split tests
	place  []int // of each document in tested
	byTerm []csr.Matrix
	parts  [][]testPart // by language and split

	// These are for the language or the pair in hand.
	among           linalg.Dense // SSᵀ of each split, one below another
	cross, profiles []float64    // room for XᵀY and X·XᵀY

	imprecise []bool // by split
}

// testPart is the test documents of one language in one split.
type testPart struct {
	rows, byTerm csr.Matrix
	scale        []float64 // the inverse lengths of the similarity vectors
}

// runInTermSpace records splits whose reference documents are all the rest.
func (e *experiment) runInTermSpace(ctx context.Context, docs []csr.Matrix, splits []int) error {
	t := &termSpace{experiment: e, splits: splits, imprecise: make([]bool, len(e.draws))}
	t.tested, t.place = e.union(splits, e.testOf)
	terms := slices.MaxFunc(docs, func(x, y csr.Matrix) int { return x.Cols - y.Cols }).Cols
	ctx, err := parallel.LimitScratch(ctx, e.splitBytes(terms), "the products of a split")
	if err != nil {
		return err
	}
	t.cross, t.profiles = linalg.NewDense(terms, terms).Data, linalg.NewDense(len(t.tested), terms).Data
	t.among = linalg.NewDense(len(splits)*e.n, e.n)
	for a, x := range docs {
		tested := x.Select(t.tested)
		if err := t.addLanguage(ctx, x, tested); err != nil {
			return err
		}
		for b := range a {
			if err := t.comparePair(ctx, tested, a, b); err != nil {
				return err
			}
		}
	}
	again := slices.DeleteFunc(slices.Clone(splits), func(s int) bool { return !t.imprecise[s] })
	if len(again) == 0 {
		return nil
	}
	silent := *e // Their progress has been reported.
	silent.progress = nil
	return silent.runDirect(ctx, docs, again)
}

// profile returns X·XᵀY for the tested rows of X, in storage that the next call
// overwrites.
func (t *termSpace) profile(ctx context.Context, tested csr.Matrix, a, b int) (linalg.Dense, error) {
	x, y := t.byTerm[a], t.byTerm[b]
	cross := linalg.Dense{Rows: x.Rows, Cols: y.Rows, Stride: y.Rows, Data: t.cross}
	if err := linalg.Inner(ctx, cross, x, y); err != nil {
		return linalg.Dense{}, err
	}
	profiles := linalg.Dense{Rows: tested.Rows, Cols: y.Rows, Stride: y.Rows, Data: t.profiles}
	return profiles, linalg.MulSparse(ctx, profiles, tested, cross)
}

// addLanguage prepares the next language, and makes it the one in hand.
func (t *termSpace) addLanguage(ctx context.Context, x, tested csr.Matrix) error {
	// The subtraction loses the digits of a vector that is this much shorter,
	// squared, without the test documents than with them.
	const leastRatio = 1e-5
	a, parts := len(t.parts), make([]testPart, len(t.splits))
	t.byTerm, t.parts = append(t.byTerm, x.Transpose()), append(t.parts, parts)
	profiles, err := t.profile(ctx, tested, a, a)
	if err != nil {
		return err
	}
	squares := make([]float64, tested.Rows) // of each document's cosines with all documents
	for i := range squares {
		idx, val := tested.Row(i)
		for k, j := range idx {
			squares[i] += val[k] * profiles.Row(i)[j]
		}
	}
	each := within(ctx, len(parts))
	return parallel.For(ctx, len(parts), func(k int) error {
		s := t.splits[k]
		rows, among := x.Select(t.testOf(s)), t.among.Slice(k*t.n, (k+1)*t.n)
		parts[k] = testPart{rows, rows.Transpose(), make([]float64, t.n)}
		if err := linalg.Inner(each, among, rows, rows); err != nil {
			return err
		}
		for i, document := range t.testOf(s) {
			all, cosines := squares[t.place[document]], among.Row(i)
			rest := all - linalg.Dot(cosines, cosines)
			parts[k].scale[i] = inverseRoot(rest)
			t.imprecise[s] = t.imprecise[s] || rest < leastRatio*all
		}
		return nil
	})
}

// comparePair records the splits of language a, which is in hand, and b.
func (t *termSpace) comparePair(ctx context.Context, tested csr.Matrix, a, b int) error {
	profiles, err := t.profile(ctx, tested, a, b)
	if err != nil {
		return err
	}
	each := within(ctx, len(t.splits))
	type scratch struct{ inTerms, products linalg.Dense }
	newScratch := func() scratch { return scratch{linalg.NewDense(profiles.Cols, t.n), linalg.NewDense(t.n, t.n)} }
	return parallel.ForWith(ctx, len(t.splits), newScratch, func(room scratch, k int) (err error) {
		s, target, inTerms, products := t.splits[k], t.parts[b][k], room.inTerms, room.products
		if err := linalg.MulSparse(each, inTerms, target.byTerm, t.among.Slice(k*t.n, (k+1)*t.n)); err != nil {
			return err
		}
		t.subtractFrom(profiles, t.testOf(s), inTerms)
		if err := linalg.MulSparse(each, products, target.rows, inTerms); err != nil {
			return err
		}
		t.f[b][a][s], t.f[a][b][s], err = proportions(each, products, tie64, target.scale, t.parts[a][k].scale)
		t.progress.Add(1)
		return err
	})
}

// subtractFrom replaces column i of m by the profile of document i less that
// column.
func (t *termSpace) subtractFrom(profiles linalg.Dense, documents []int, m linalg.Dense) {
	starts := make([]int, len(documents))
	for i, document := range documents {
		starts[i] = t.place[document] * profiles.Stride
	}
	for j := range m.Rows {
		row, column := m.Row(j)[:len(starts)], profiles.Data[j:]
		for i, start := range starts {
			row[i] = column[start] - row[i]
		}
	}
}
