package vsm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
)

// Matrix holds documents as rows and terms as columns, in compressed sparse
// rows. It is immutable and safe for concurrent use. As in gonum, a method that
// takes a row or a column panics if it is out of range.
//
// It is a gonum [mat.Matrix], but gonum's products read such a matrix cell by
// cell and are very slow on it: use [Matrix.Mul], [Cosine] or an [Index].
type Matrix struct {
	holder
	vocabulary *Vocabulary
	scoring    Scoring
	workers    int
}

// holder is embedded under this name to keep it out of the documentation.
type holder = csr.Holder

func (m *Matrix) rows() *csr.Matrix { return csr.Of(m) }

var _ mat.Matrix = (*Matrix)(nil)

// FromCSR returns the matrix of a CSR, whose columns the vocabulary names. With
// a nil vocabulary they have no names, and the matrix can be compared only
// with others of that kind. An [Index] of the result scores by cosine, unless
// [Matrix.WithScoring] says otherwise.
//
// If each row's columns are sorted and distinct, the matrix shares the CSR's
// storage, which must not change afterwards. Otherwise it is a sorted copy with
// repeated cells summed. An index out of range or a value that is not finite is
// an error.
func FromCSR(cells *sparse.CSR, vocabulary *Vocabulary) (matrix *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	if cells == nil {
		return nil, errors.New("the CSR is nil")
	}
	ctx, budget := memory.Open(context.Background())
	defer budget.Close()
	rows := csr.View(cells)
	if rows.Rows == 0 && len(rows.Ptr) == 0 {
		rows.Ptr = []int{0}
	}
	if !offsetsFit(rows) {
		return nil, fmt.Errorf("the row offsets do not describe %d rows of %d values in all", rows.Rows, len(rows.Val))
	}
	if err := cmp.Or(checkWidth(rows.Cols, vocabulary), checkSize(int64(rows.Rows), int64(rows.Cols))); err != nil {
		return nil, err
	}
	rows.Idx, rows.Val = rows.Idx[:rows.Len()], rows.Val[:rows.Len()]
	if rows, err = checkCells(ctx, rows); err != nil {
		return nil, err
	}
	return &Matrix{holder: csr.Hold(rows), vocabulary: vocabulary}, nil
}

func checkWidth(cols int, vocabulary *Vocabulary) error {
	if vocabulary != nil && vocabulary.Len() != cols {
		return fmt.Errorf("the matrix has %d columns but the vocabulary %d terms", cols, vocabulary.Len())
	}
	return nil
}

func checkSize(rows, cols int64) error {
	if max(rows, cols) > math.MaxInt32 {
		return fmt.Errorf("%w: a matrix of %d×%d, where each size is under 2³¹", ErrTooLarge, rows, cols)
	}
	return nil
}

// checkCells validates a caller's cells, and returns them in order.
func checkCells(ctx context.Context, rows csr.Matrix) (csr.Matrix, error) {
	sorted := true
	for i := range rows.Rows {
		columns, values := rows.Row(i)
		for k, j := range columns {
			if j < 0 || j >= rows.Cols {
				return rows, fmt.Errorf("row %d has column %d, but there are %d columns", i, j, rows.Cols)
			}
			if !isFinite(values[k]) {
				return rows, fmt.Errorf("cell [%d,%d] is %v", i, j, values[k])
			}
			sorted = sorted && (k == 0 || columns[k-1] < j)
		}
	}
	if sorted {
		return rows, nil
	}
	if err := memory.Charge(ctx, csr.CellBytes*float64(rows.Len()), "sorting %d values", rows.Len()); err != nil {
		return rows, err
	}
	return checkCells(ctx, sortRows(rows)) // A sum may have overflowed.
}

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func offsetsFit(rows csr.Matrix) bool {
	return rows.Rows >= 0 && rows.Cols >= 0 && len(rows.Ptr) == rows.Rows+1 &&
		rows.Ptr[0] == 0 && slices.IsSorted(rows.Ptr) && rows.Len() <= min(len(rows.Idx), len(rows.Val))
}

// sortRows returns a copy with sorted columns and repeated cells summed.
func sortRows(rows csr.Matrix) csr.Matrix {
	out := csr.Matrix{Rows: rows.Rows, Cols: rows.Cols, Ptr: make([]int, rows.Rows+1),
		Idx: make([]int, 0, rows.Len()), Val: make([]float64, 0, rows.Len())}
	var keys []uint64 // a column and then its place in the row, so that repeats are summed in order
	for i := range rows.Rows {
		columns, values := rows.Row(i)
		keys = keys[:0]
		for k, j := range columns {
			keys = append(keys, uint64(j)<<32|uint64(k))
		}
		slices.Sort(keys)
		for k, key := range keys {
			j, value := int(key>>32), values[uint32(key)]
			if k > 0 && j == out.Idx[len(out.Idx)-1] {
				out.Val[len(out.Val)-1] += value
			} else {
				out.Idx, out.Val = append(out.Idx, j), append(out.Val, value)
			}
		}
		out.Ptr[i+1] = len(out.Idx)
	}
	return out
}

func (m *Matrix) check() error {
	if m == nil || m.rows().Ptr == nil {
		return errors.New("the Matrix is nil or was not made by this package")
	}
	return nil
}

// sameSpace returns an error unless the columns of a and b mean the same.
func sameSpace(a, b *Matrix) error {
	if err := cmp.Or(a.check(), b.check()); err != nil {
		return err
	}
	if a.rows().Cols != b.rows().Cols || !a.vocabulary.Equal(b.vocabulary) {
		return fmt.Errorf("the matrices have different vocabularies, of %d and %d columns: "+
			"transform both with one model", a.rows().Cols, b.rows().Cols)
	}
	return nil
}

// Dims returns the numbers of documents and of terms.
func (m *Matrix) Dims() (documents, terms int) { return m.rows().Rows, m.rows().Cols }

// At returns the weight in document i of the term of column j.
func (m *Matrix) At(i, j int) float64 {
	m.checkColumn(j)
	columns, weights := m.Row(i)
	if k, ok := slices.BinarySearch(columns, j); ok {
		return weights[k]
	}
	return 0
}

// T returns the transpose, as a view.
func (m *Matrix) T() mat.Matrix { return mat.Transpose{Matrix: m} }

// Row returns the columns that document i has, in order, and their weights.
// The slices are the matrix's own and must not be modified.
func (m *Matrix) Row(i int) (columns []int, weights []float64) {
	m.checkRow(i)
	return m.rows().Row(i)
}

func (m *Matrix) checkRow(i int) {
	if i < 0 || i >= m.rows().Rows {
		panic(mat.ErrRowAccess)
	}
}

func (m *Matrix) checkColumn(j int) {
	if j < 0 || j >= m.rows().Cols {
		panic(mat.ErrColAccess)
	}
}

// Vocabulary returns the names of the columns, or nil if they have none.
func (m *Matrix) Vocabulary() *Vocabulary { return m.vocabulary }

// CSR returns the matrix as a CSR that shares its storage, and so must not be
// modified: Clone it first.
func (m *Matrix) CSR() *sparse.CSR { return m.rows().CSR() }

// Select returns a copy of the given rows, in the given order.
func (m *Matrix) Select(rows []int) *Matrix {
	for _, i := range rows {
		m.checkRow(i)
	}
	selected := *m
	*selected.rows() = m.rows().Select(rows)
	return &selected
}

// Term is a term with a weight.
type Term struct {
	Text   string  `json:"text"`
	Weight float64 `json:"weight"`
	// Word is the term as people write it, such as "sample" for the stem "sampl":
	// see [Vocabulary.Word].
	Word string `json:"word,omitempty"`
}

// TopTerms returns the k terms of document i with the greatest weights,
// greatest first; ties go to the lower column. Columns with no names are
// written as numbers.
func (m *Matrix) TopTerms(i, k int) []Term {
	var best topk.Heap
	best.Reset(k)
	columns, weights := m.Row(i)
	for p, j := range columns {
		best.Push(j, weights[p])
	}
	return m.named(best.Sorted())
}

func (m *Matrix) named(items []topk.Item) []Term {
	terms := make([]Term, len(items))
	for p, item := range items {
		if m.vocabulary == nil {
			number := strconv.Itoa(item.Index)
			terms[p] = Term{number, item.Score, number}
		} else {
			terms[p] = Term{m.vocabulary.Term(item.Index), item.Score, m.vocabulary.Word(item.Index)}
		}
	}
	return terms
}

func (m *Matrix) limit(ctx context.Context) context.Context { return parallel.Limit(ctx, m.workers) }
