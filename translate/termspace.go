package translate

import (
	"context"
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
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
func (e *experiment) suitsTermSpace(docs []csr.Matrix, splits int) bool {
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
	return e.n+e.reference == e.corpus && shared+batch*each < batch*n*n*float64(e.reference) &&
		canSpare(context.Background(), 8*(terms*(terms+tested+n)+batch*n*n))
}

// termSpace is the state of one batch of splits.
type termSpace struct {
	*experiment
	splits []int
	tested []int // the documents that some split tests
	place  []int // of each document in tested
	byTerm []csr.Matrix
	parts  [][]testPart // by language and split

	// These are for the language or the pair in hand.
	among           []linalg.Dense // SSᵀ, by split
	cross, profiles []float64      // room for XᵀY and X·XᵀY
	scratch         sync.Pool

	imprecise []bool // by split
}

// testPart is the test documents of one language in one split.
type testPart struct {
	rows, byTerm csr.Matrix
	scale        []float64 // the inverse lengths of the similarity vectors
}

// runInTermSpace records splits whose reference documents are all the rest.
func (e *experiment) runInTermSpace(ctx context.Context, docs []csr.Matrix, splits []int) error {
	t := &termSpace{experiment: e, splits: splits, imprecise: make([]bool, len(splits))}
	t.tested, t.place = e.union(splits, e.testOf)
	terms := slices.MaxFunc(docs, func(x, y csr.Matrix) int { return x.Cols - y.Cols }).Cols
	t.cross, t.profiles = linalg.NewDense(terms, terms).Data, linalg.NewDense(len(t.tested), terms).Data
	t.scratch.New = func() any { return &[2]linalg.Dense{linalg.NewDense(terms, e.n), linalg.NewDense(e.n, e.n)} }
	for range splits {
		t.among = append(t.among, linalg.NewDense(e.n, e.n))
	}
	for a, x := range docs {
		tested := selectRows(x, t.tested)
		if err := t.addLanguage(ctx, x, tested); err != nil {
			return err
		}
		for b := range a {
			if err := t.comparePair(ctx, tested, a, b); err != nil {
				return err
			}
		}
	}
	var again []int
	for k, s := range splits {
		if t.imprecise[k] {
			again = append(again, s)
		}
	}
	if again == nil {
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
	const leastShare = 1e-5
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
		test := t.testOf(t.splits[k])
		rows := x.Select(test)
		parts[k] = testPart{rows, rows.Transpose(), make([]float64, t.n)}
		if err := linalg.Inner(each, t.among[k], rows, rows); err != nil {
			return err
		}
		for i, document := range test {
			all, cosines := squares[t.place[document]], t.among[k].Row(i)
			rest := all - linalg.Dot(cosines, cosines)
			parts[k].scale[i] = inverseRoot(rest)
			t.imprecise[k] = t.imprecise[k] || rest < leastShare*all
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
	return parallel.For(ctx, len(t.splits), func(k int) (err error) {
		scratch := t.scratch.Get().(*[2]linalg.Dense)
		defer t.scratch.Put(scratch)
		s, target := t.splits[k], t.parts[b][k]
		inTerms, products := scratch[0].Slice(0, profiles.Cols), scratch[1]
		if err := linalg.MulSparse(each, inTerms, target.byTerm, t.among[k]); err != nil {
			return err
		}
		t.subtractFrom(profiles, t.testOf(s), inTerms)
		if err := linalg.MulSparse(each, products, target.rows, inTerms); err != nil {
			return err
		}
		t.f[b][a][s], t.f[a][b][s], err = proportions(each, products, target.scale, t.parts[a][k].scale)
		t.progress.Add(1)
		return err
	})
}

// subtractFrom replaces column i of m by the profile of document i less that
// column. Eight columns at a time fill a cache line.
func (t *termSpace) subtractFrom(profiles linalg.Dense, documents []int, m linalg.Dense) {
	row := func(i int) []float64 { return profiles.Row(t.place[documents[i]]) }
	i := 0
	for ; i+8 <= len(documents); i += 8 {
		r0 := row(i)
		r1, r2, r3 := row(i + 1)[:len(r0)], row(i + 2)[:len(r0)], row(i + 3)[:len(r0)]
		r4, r5, r6, r7 := row(i + 4)[:len(r0)], row(i + 5)[:len(r0)], row(i + 6)[:len(r0)], row(i + 7)[:len(r0)]
		for j := range r0 {
			v := (*[8]float64)(m.Data[j*m.Stride+i:])
			v[0], v[1], v[2], v[3] = r0[j]-v[0], r1[j]-v[1], r2[j]-v[2], r3[j]-v[3]
			v[4], v[5], v[6], v[7] = r4[j]-v[4], r5[j]-v[5], r6[j]-v[6], r7[j]-v[7]
		}
	}
	for ; i < len(documents); i++ {
		for j, v := range row(i) {
			m.Row(j)[i] = v - m.Row(j)[i]
		}
	}
}
