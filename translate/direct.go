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

// spare charges for memory that only saves time, and reports whether it could.
func spare(ctx context.Context, bytes float64) bool {
	return bytes <= spareBytes && memory.Fits(ctx, 2*bytes) && memory.Charge(ctx, bytes, "products") == nil
}

// run records every split of the paper's test on documents of unit length.
func (e *experiment) run(ctx context.Context, docs []csr.Matrix) error {
	for splits := range slices.Chunk(upTo(len(e.draws)), batchSplits) {
		ctx, budget := memory.Open(ctx)
		method := e.runDirect
		if e.suitsTermSpace(ctx, docs, len(splits)) {
			method = e.runInTermSpace
		}
		err := method(ctx, docs, splits)
		budget.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// runDirect records splits by the definition: it forms the similarity vectors.
// Splits that overlap enough take them from one matrix of cosines.
func (e *experiment) runDirect(ctx context.Context, docs []csr.Matrix, splits []int) error {
	if err := e.chargeSplit(ctx, 8, e.reference); err != nil {
		return err
	}
	tests, _ := e.union(splits, e.testOf)
	references, _ := e.union(splits, e.referenceOf)
	together, size := float64(len(tests))*float64(len(references)), 1
	if together < float64(e.n)*float64(e.reference)*float64(len(splits)) && spare(ctx, 8*together*float64(e.languages)) {
		size = len(splits)
	}
	products, vectors := linalg.NewDense(e.n, e.n), make([]linalg.Dense, e.languages)
	for a := range vectors {
		vectors[a] = linalg.NewDense(e.n, e.reference)
	}
	for group := range slices.Chunk(splits, size) {
		fill, err := e.newVectorSource(ctx, docs, group)
		if err != nil {
			return err
		}
		for _, s := range group {
			for a, v := range vectors {
				if err := fill(v, a, s); err != nil {
					return err
				}
			}
			if err := compareAll(ctx, e, s, vectors, products, tie64); err != nil {
				return err
			}
		}
	}
	return nil
}

// vectorSource overwrites dst with the similarity vectors of a language in a split.
type vectorSource func(dst linalg.Dense, language, split int) error

func (e *experiment) newVectorSource(ctx context.Context, docs []csr.Matrix, splits []int) (vectorSource, error) {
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
		if err := linalg.Inner(ctx, cosines[a], x.Select(tests), x.Select(references)); err != nil {
			return nil, err
		}
	}
	return func(dst linalg.Dense, a, s int) error {
		reference := e.referenceOf(s)
		return parallel.For(ctx, e.n, func(k int) error {
			from, to := cosines[a].Row(row[e.testOf(s)[k]]), dst.Row(k)
			for r, j := range reference {
				to[r] = from[column[j]]
			}
			return nil
		})
	}, nil
}
