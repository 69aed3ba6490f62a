package vsm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/scalar"
)

// FromDense returns a copy of a gonum matrix, such as embeddings or the topics of
// dsir.LSA, for [Cosine] or an [Index]. It takes 16 bytes for each cell that is not
// zero. The vocabulary is as in [FromCSR]. A value that is not finite is an error.
func FromDense(ctx context.Context, cells mat.Matrix, vocabulary *Vocabulary) (matrix *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	dense, err := denseOf(ctx, cells)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkWidth(dense.Cols, vocabulary), checkFinite(ctx, dense)); err != nil {
		return nil, err
	}
	rows, err := nonZeros(ctx, dense)
	if err != nil {
		return nil, err
	}
	return &Matrix{holder: csr.Hold(rows), vocabulary: vocabulary}, nil
}

// nonZeros sizes the rows in one pass and fills them in another.
func nonZeros(ctx context.Context, dense linalg.Dense) (rows csr.Matrix, err error) {
	rows = csr.Matrix{Rows: dense.Rows, Cols: dense.Cols}
	if rows.Ptr, err = memory.Make[int](ctx, dense.Rows+1, "the rows"); err != nil {
		return rows, err
	}
	err = eachDenseRow(ctx, dense, func(i int, row []float64) error {
		n := 0
		for _, v := range row {
			n += scalar.OneIf[int](v != 0)
		}
		rows.Ptr[i+1] = n
		return nil
	})
	if err != nil {
		return rows, err
	}
	csr.Accumulate(rows.Ptr)
	if err := rows.Allocate(ctx); err != nil {
		return rows, err
	}
	return rows, eachDenseRow(ctx, dense, func(i int, row []float64) error {
		at := rows.Ptr[i]
		for j, v := range row {
			if v != 0 {
				rows.Idx[at], rows.Val[at] = j, v
				at++
			}
		}
		return nil
	})
}

// denseOf returns the elements of m, which it copies unless they lie in rows.
func denseOf(ctx context.Context, m mat.Matrix) (linalg.Dense, error) {
	if value := reflect.ValueOf(m); m == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return linalg.Dense{}, errors.New("the dense matrix is nil")
	}
	rows, cols := m.Dims()
	if dense, ok := m.(mat.RawMatrixer); ok {
		raw := dense.RawMatrix()
		return linalg.Dense{Rows: rows, Cols: cols, Stride: raw.Stride, Data: raw.Data}, nil
	}
	if err := memory.Charge(ctx, 8*float64(rows)*float64(cols), "a dense copy of %d×%d", rows, cols); err != nil {
		return linalg.Dense{}, err
	}
	dense := linalg.NewDense(rows, cols)
	return dense, parallel.For(parallel.Limit(ctx, 1), rows, func(i int) error { // At may not be safe to share.
		mat.Row(dense.Row(i), i, m)
		return nil
	})
}

// eachDenseRow visits the rows in parallel.
func eachDenseRow(ctx context.Context, m linalg.Dense, visit func(i int, row []float64) error) error {
	return parallel.Blocks(ctx, m.Rows, 1+stride/(m.Cols+1), func(lo, hi int) (err error) {
		for i := lo; i < hi && err == nil; i++ {
			err = visit(i, m.Row(i))
		}
		return err
	})
}

func checkFinite(ctx context.Context, m linalg.Dense) error {
	return eachDenseRow(ctx, m, func(i int, row []float64) error {
		for j, v := range row {
			if !isFinite(v) {
				return fmt.Errorf("cell [%d,%d] is %v", i, j, v)
			}
		}
		return nil
	})
}
