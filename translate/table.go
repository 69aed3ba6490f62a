package translate

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/mantel"
	"github.com/lexspace/lexspace/vsm"
)

// Direction is the outcome of both tests from one language to another.
type Direction struct {
	// Source and Target name the languages.
	Source string `json:"source"`
	Target string `json:"target"`
	Result
	// Mantel correlates the cosines of all pairs of documents in the two
	// languages. It is the same in both directions.
	Mantel mantel.Result `json:"mantel"`
}

// TestAll runs [Test] and [mantel.TestCosine] on every ordered pair of aligned
// matrices, which gives the paper's Tables 3 and 4. The directions are in
// alphabetical order of source and then target. The keys are only labels, so
// they may name two representations of one language.
//
// The pairs share their splits and most of their work.
func TestAll(ctx context.Context, docs map[string]*vsm.Matrix, opts TestOptions) (directions []Direction, err error) {
	defer fault.Prefix("translate", &err)
	ctx, budget := memory.Open(parallel.Limit(ctx, opts.Workers))
	defer budget.Close()
	names := slices.Sorted(maps.Keys(docs))
	matrices := make([]*vsm.Matrix, len(names))
	for a, name := range names {
		matrices[a] = docs[name]
	}
	splitOpts, mantelOpts := opts.phases()
	e, err := testMatrices(ctx, names, matrices, splitOpts)
	if err != nil {
		return nil, err
	}
	return e.table(ctx, names, matrices, mantelOpts)
}

// TestRidge is [TestAll] for the default method of [Fit], and shows how well a
// space fitted on such texts will match new ones. The keys are languages, as in
// Fit, and the directions have their codes.
//
// Each split fits a space on its reference documents alone. Each source is
// compared with the targets by plain cosine, so [Index.Search], which weighs
// words too, misses fewer. The Mantel test is on the method's weighted n-grams
// in the whole corpus. Each split takes under half the time of a Fit.
func TestRidge(ctx context.Context, texts map[string][]string, opts TestOptions) (directions []Direction, err error) {
	defer fault.Prefix("translate", &err)
	ctx, budget := memory.Open(parallel.Limit(ctx, opts.Workers))
	defer budget.Close()
	codes, corpora, err := alignedTexts(texts)
	if err != nil {
		return nil, err
	}
	splitOpts, mantelOpts := opts.phases()
	e, err := newExperiment(ctx, len(codes), len(corpora[0]), splitOpts)
	if err != nil {
		return nil, err
	}
	counts, matrices := make([]csr.Matrix, len(codes)), make([]*vsm.Matrix, len(codes))
	for a, code := range codes {
		if _, matrices[a], err = fitTerms(ctx, Ridge, code, corpora[a]); err != nil {
			return nil, fault.At(err, "language %s", code)
		}
		counts[a] = *csr.Of(matrices[a])
	}
	if err := e.runRidge(ctx, counts); err != nil {
		return nil, err
	}
	for _, x := range counts {
		weights := rarity(x)
		for k, j := range x.Idx {
			x.Val[k] *= weights[j]
		}
	}
	return e.table(ctx, codes, matrices, mantelOpts)
}

// runRidge records every split from the 4-grams of each language. Those are
// counted once: a term that no reference document has gets no weight, exactly
// as if it were unknown.
func (e *experiment) runRidge(ctx context.Context, counts []csr.Matrix) error {
	d := Options{}.dimensions(e.reference)
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	if err := e.chargeSplit(ctx, 4, d); err != nil {
		return err
	}
	products, vectors := linalg.NewMatrix[float32](e.n, e.n), make([]linalg.Matrix[float32], e.languages)
	for a := range vectors {
		vectors[a] = linalg.NewMatrix[float32](e.n, d)
	}
	// Each language in hand takes a d×d matrix and three copies of its terms.
	cells := slices.MaxFunc(counts, func(x, y csr.Matrix) int { return x.Len() - y.Len() }).Len()
	some, err := parallel.LimitScratch(ctx, 4*float64(d*d)+3*csr.CellBytes*float64(cells), "the space of a split")
	if err != nil {
		return err
	}
	each := within(ctx, parallel.Workers(some, e.languages))
	for s := range e.draws {
		err := parallel.For(some, e.languages, func(a int) error {
			return placeOnce(each, vectors[a], counts[a].Select(e.testOf(s)), counts[a].Select(e.referenceOf(s)))
		})
		if err != nil {
			return err
		}
		if err := compareAll(ctx, e, s, vectors, products, tie32); err != nil {
			return err
		}
	}
	return nil
}

// placeOnce overwrites dst with the ridge vectors of docs. For a single batch,
// solving costs less than the inverse that a [Space] keeps.
func placeOnce(ctx context.Context, dst linalg.Matrix[float32], docs, reference csr.Matrix) error {
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	b, err := fitBasis(ctx, reference, rarity(reference), dst.Cols)
	if err != nil {
		return err
	}
	factor, err := b.factorize(ctx)
	if err != nil {
		return err
	}
	return b.similarities(ctx, docs, func(ctx context.Context, some block) error {
		rows := dst.Slice(some.first, some.first+some.rows.Rows)
		copy(rows.Data, some.rows.Data[:rows.Rows*rows.Cols])
		return factor.Solve(ctx, rows)
	})
}

// phases returns the options of the splits and of the Mantel tests that follow
// them. With permutations, each phase reports half of the progress.
func (o TestOptions) phases() (TestOptions, mantel.Options) {
	second := mantel.Options{Permutations: o.Permutations, NoPermutations: o.NoPermutations, Seed: o.Seed}
	if report := o.Progress; report != nil && !o.NoPermutations {
		const half = 500
		scaled := func(done, total int) int { return int(half * int64(done) / int64(max(total, 1))) }
		o.Progress = func(done, total int) { report(scaled(done, total), 2*half) }
		second.Progress = func(done, total int) { report(half+scaled(done, total), 2*half) }
	}
	return o, second
}

// table adds the Mantel tests to the splits that have been recorded.
func (e *experiment) table(ctx context.Context, names []string, matrices []*vsm.Matrix,
	opts mantel.Options) ([]Direction, error) {
	pairs, err := mantel.TestAllCosine(ctx, matrices, opts)
	if err != nil {
		return nil, fault.At(err, "Mantel test of the matrices [%s]", strings.Join(names, " "))
	}
	others := len(names) - 1
	table := make([]Direction, len(names)*others)
	for _, pair := range pairs {
		a, b := pair.X, pair.Y // a < b
		table[a*others+b-1] = Direction{names[a], names[b], e.result(a, b), pair.Result}
		table[b*others+a] = Direction{names[b], names[a], e.result(b, a), pair.Result}
	}
	return table, nil
}
