package translate

import (
	"context"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

const (
	// batchSplits is how many splits may share their products.
	batchSplits = 32
	// spareBytes is the most memory that is spent only to save time.
	spareBytes = 1 << 30
)

func canSpare(ctx context.Context, bytes float64) bool {
	return bytes <= spareBytes && memory.Fits(ctx, 2*bytes)
}

// run records every split of the paper's test on documents of unit length.
func (e *experiment) run(ctx context.Context, docs []csr.Matrix) error {
	all := make([]int, len(e.draws))
	for s := range all {
		all[s] = s
	}
	for splits := range slices.Chunk(all, batchSplits) {
		method := e.runDirect
		if e.suitsTermSpace(docs, len(splits)) {
			method = e.runInTermSpace
		}
		if err := method(ctx, docs, splits); err != nil {
			return err
		}
	}
	return nil
}

// runDirect records splits by the definition: it forms the similarity vectors.
// Splits that overlap enough take them from one matrix of cosines.
func (e *experiment) runDirect(ctx context.Context, docs []csr.Matrix, splits []int) error {
	each := float64(e.n) * float64(e.reference)
	if err := memory.Charge(ctx, 8*(2*each*float64(e.languages)+float64(e.n)*float64(e.n)),
		"the similarities of %d test and %d reference documents in %d languages", e.n, e.reference, e.languages); err != nil {
		return err
	}
	tests, _ := e.union(splits, e.testOf)
	references, _ := e.union(splits, e.referenceOf)
	together, size := float64(len(tests))*float64(len(references)), 1
	if together < each*float64(len(splits)) && canSpare(ctx, 8*together*float64(e.languages)) {
		size = len(splits)
	}
	products, vectors := linalg.NewDense(e.n, e.n), make([]linalg.Dense, e.languages)
	for a := range vectors {
		vectors[a] = linalg.NewDense(e.n, e.reference)
	}
	for group := range slices.Chunk(splits, size) {
		fill, err := e.vectorSource(ctx, docs, group)
		if err != nil {
			return err
		}
		for _, s := range group {
			for a, v := range vectors {
				if err := fill(v, a, s); err != nil {
					return err
				}
			}
			if err := compareAll(ctx, e, s, vectors, products); err != nil {
				return err
			}
		}
	}
	return nil
}

// vectorSource returns a function that overwrites dst with the similarity
// vectors of a language in one of the splits.
func (e *experiment) vectorSource(ctx context.Context, docs []csr.Matrix, splits []int) (func(dst linalg.Dense, language, split int) error, error) {
	if len(splits) == 1 {
		return func(dst linalg.Dense, a, s int) error {
			return linalg.Inner(ctx, dst, docs[a].Select(e.testOf(s)), docs[a].Select(e.referenceOf(s)))
		}, nil
	}
	tests, row := e.union(splits, e.testOf)
	references, column := e.union(splits, e.referenceOf)
	cosines := make([]linalg.Dense, len(docs))
	for a, x := range docs {
		cosines[a] = linalg.NewDense(len(tests), len(references))
		if err := linalg.Inner(ctx, cosines[a], selectRows(x, tests), selectRows(x, references)); err != nil {
			return nil, err
		}
	}
	return func(dst linalg.Dense, a, s int) error {
		reference := e.referenceOf(s)
		return parallel.Blocks(ctx, e.n, 64, func(lo, hi int) error {
			for k, i := range e.testOf(s)[lo:hi] {
				from, to := cosines[a].Row(row[i]), dst.Row(lo+k)
				for r, j := range reference {
					to[r] = from[column[j]]
				}
			}
			return nil
		})
	}, nil
}
