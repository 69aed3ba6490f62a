package vsm

import (
	"context"
	"fmt"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Count is [Model.Transform] with no weighting: each cell is how often the term
// occurs in the text, as from scikit-learn's CountVectorizer.
func (m *Model) Count(ctx context.Context, texts []string) (counts *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	if err := m.check(); err != nil {
		return nil, err
	}
	a, raw := *m.analyzer, *m
	a.opts.Weighting = Weighting{IDF: IDFNone, Norm: NormNone}
	raw.analyzer, raw.idf, raw.zeroIDF = &a, nil, false
	return raw.Transform(ctx, texts)
}

// Weigh returns the weights that the model gives to documents with the given
// counts, which have its vocabulary. On the result of [Model.Count] it is
// [Model.Transform], but counts may be added up or changed in between, as for a
// title that counts twice.
//
// A count need not be whole: below 1, the factors [TFLog], [TFDoubleLog] and
// [TFBinary] are the count itself. One that is negative or above 2⁵³ is an error.
func (m *Model) Weigh(ctx context.Context, counts *Matrix) (docs *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	if err := m.check(); err != nil {
		return nil, err
	}
	docs = &Matrix{vocabulary: m.vocabulary, scoring: m.opts.Weighting.scoring(), workers: m.opts.Workers}
	*docs.rows() = csr.Matrix{Cols: m.vocabulary.Len(), Ptr: []int{0}}
	if err := sameSpace(docs, counts); err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(docs.limit(ctx))
	defer budget.Close()
	rows := *counts.rows()
	rows.Query = nil
	if slices.Contains(rows.Val, 0) { // A term that is not there must not count in a mean.
		if rows, err = withoutZeros(ctx, rows); err != nil {
			return nil, err
		}
	}
	if rows, err = m.weighRows(ctx, rows); err != nil {
		return nil, err
	}
	if slices.Contains(rows.Val, 0) {
		if rows, err = withoutZeros(ctx, rows); err != nil {
			return nil, err
		}
	}
	*docs.rows() = rows
	return docs, nil
}

// weighRows returns the weights of counts, whose offsets and columns they share.
func (m *Model) weighRows(ctx context.Context, counts csr.Matrix) (rows csr.Matrix, err error) {
	rows = counts
	if rows.Val, err = memory.Make[float64](ctx, counts.Len(), "the weights"); err != nil {
		return rows, err
	}
	if m.opts.Weighting.scoring() == ScoreInnerProduct {
		if rows.Query, err = memory.Make[float32](ctx, counts.Len(), "the counts"); err != nil {
			return rows, err
		}
	}
	const blockSize, maxCount = 256, 1 << 53
	return rows, parallel.Blocks(ctx, rows.Rows, blockSize, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			for p := rows.Ptr[i]; p < rows.Ptr[i+1]; p++ {
				count := counts.Val[p]
				if count < 0 || count > maxCount {
					return fmt.Errorf("count [%d,%d] is %v, want 0 to 2⁵³", i, rows.Idx[p], count)
				}
				rows.Val[p] = count
				if rows.Query != nil {
					rows.Query[p] = float32(count)
				}
			}
			m.weigh(rows.Row(i))
		}
		return nil
	})
}

// withoutZeros returns a copy of rows with no stored zero.
func withoutZeros(ctx context.Context, rows csr.Matrix) (csr.Matrix, error) {
	kept, err := assemble(ctx, []part{{Matrix: rows}}, int64(rows.Rows), int64(rows.Cols))
	if err != nil {
		return kept, err
	}
	err = dropZeros(ctx, &kept)
	return kept, err
}
