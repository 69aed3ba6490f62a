package vsm

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Stack returns a copy of the rows of the matrices, one below the other, as
// scipy.sparse.vstack does. They must have one vocabulary and one scoring.
func Stack(ctx context.Context, matrices ...*Matrix) (stacked *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	if err := checkParts(matrices); err != nil {
		return nil, err
	}
	parts, height := make([]part, len(matrices)), int64(0)
	for k, m := range matrices {
		if err := sameSpace(matrices[0], m); err != nil {
			return nil, fault.At(err, "matrices 0 and %d", k)
		}
		parts[k] = part{*m.rows(), int(height), 0}
		height += int64(m.rows().Rows)
	}
	ctx, budget := memory.Open(matrices[0].limit(ctx))
	defer budget.Close()
	whole := *matrices[0]
	if *whole.rows(), err = assemble(ctx, parts, height, int64(whole.rows().Cols)); err != nil {
		return nil, err
	}
	return &whole, nil
}

// Augment returns a copy of the columns of the matrices, side by side, as
// scipy.sparse.hstack does: the words and the character n-grams of the same
// documents, say. They must have as many rows, and one scoring.
//
// The columns keep their names. A name that an earlier matrix has taken gets the
// matrix's number, as in "cod#1". If one matrix has no names, the result has none.
func Augment(ctx context.Context, matrices ...*Matrix) (augmented *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	if err := checkParts(matrices); err != nil {
		return nil, err
	}
	parts, height, width := make([]part, len(matrices)), matrices[0].rows().Rows, int64(0)
	for k, m := range matrices {
		if m.rows().Rows != height {
			return nil, fmt.Errorf("matrix %d has %d rows, but matrix 0 has %d", k, m.rows().Rows, height)
		}
		parts[k] = part{*m.rows(), 0, int(width)}
		width += int64(m.rows().Cols)
	}
	ctx, budget := memory.Open(matrices[0].limit(ctx))
	defer budget.Close()
	whole := *matrices[0]
	if *whole.rows(), err = assemble(ctx, parts, int64(height), width); err != nil {
		return nil, err
	}
	if whole.vocabulary, err = joinVocabularies(ctx, matrices); err != nil {
		return nil, err
	}
	return &whole, nil
}

func checkParts(matrices []*Matrix) error {
	if len(matrices) == 0 {
		return errors.New("no matrices to join")
	}
	for k, m := range matrices {
		if err := m.check(); err != nil {
			return fault.At(err, "matrix %d", k)
		}
		if first := matrices[0].scoring; m.scoring != first {
			return fmt.Errorf("matrix %d is scored by %v, but matrix 0 by %v: see WithScoring", k, m.scoring, first)
		}
	}
	return nil
}

// part is a matrix with its place in a larger one.
type part struct {
	csr.Matrix
	top, left int
}

// assemble copies parts, of which those that share rows come from left to right.
func assemble(ctx context.Context, parts []part, height, width int64) (whole csr.Matrix, err error) {
	if err := checkSize(height, width); err != nil {
		return whole, err
	}
	var values float64
	hasQuery := false
	for _, p := range parts {
		values, hasQuery = values+float64(p.Len()), hasQuery || p.Query != nil
	}
	bytes := csr.CellBytes*values + 8*float64(height)
	if hasQuery {
		bytes += 4 * values
	}
	if err := memory.Charge(ctx, bytes, "a matrix of %.0f weights", values); err != nil {
		return whole, err
	}
	n := int(values)
	whole = csr.Matrix{Rows: int(height), Cols: int(width), Idx: make([]int, n), Val: make([]float64, n)}
	if hasQuery {
		whole.Query = make([]float32, n)
	}
	ptr := make([]int, height+2) // ptr[i+1] is the cursor of row i, and so ends up at its end.
	for _, p := range parts {
		for i := range p.Rows {
			ptr[p.top+i+2] += p.Ptr[i+1] - p.Ptr[i]
		}
	}
	csr.Accumulate(ptr)
	const blockSize = 256
	for _, p := range parts {
		err := parallel.Blocks(ctx, p.Rows, blockSize, func(lo, hi int) error {
			for i := lo; i < hi; i++ {
				ptr[p.top+i+1] += p.copyRow(whole, ptr[p.top+i+1], i)
			}
			return nil
		})
		if err != nil {
			return whole, err
		}
	}
	whole.Ptr = ptr[:height+1]
	return whole, nil
}

// copyRow copies row i to the values of whole from at on, and returns its length.
func (p part) copyRow(whole csr.Matrix, at, i int) int {
	columns, weights := p.Row(i)
	for k, j := range columns {
		whole.Idx[at+k], whole.Val[at+k] = p.left+j, weights[k]
	}
	if p.Query != nil {
		copy(whole.Query[at:], p.Query[p.Ptr[i]:p.Ptr[i+1]])
	} else if whole.Query != nil {
		for k, w := range weights {
			whole.Query[at+k] = float32(max(-math.MaxFloat32, min(w, math.MaxFloat32)))
		}
	}
	return len(weights)
}

// joinVocabularies returns the names of the matrices' columns, made distinct.
func joinVocabularies(ctx context.Context, matrices []*Matrix) (joined *Vocabulary, err error) {
	terms, bytes := 0, 0
	for _, m := range matrices {
		if m.vocabulary == nil {
			return joined, nil
		}
		terms, bytes = terms+m.vocabulary.Len(), bytes+m.vocabulary.terms.Size()
	}
	if err := memory.Charge(ctx, tableBytes(terms, bytes), "a vocabulary of %d terms", terms); err != nil {
		return nil, err
	}
	joined = new(Vocabulary)
	joined.terms.Grow(terms)
	for k, m := range matrices {
		suffix := fmt.Sprint("#", k)
		for j := 0; j < m.vocabulary.Len() && ctx.Err() == nil; j++ {
			term := m.vocabulary.Term(j)
			for joined.terms.Has(term) {
				term += suffix
			}
			joined.terms.Add(term)
		}
	}
	return joined, ctx.Err()
}
