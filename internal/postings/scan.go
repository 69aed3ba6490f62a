package postings

import (
	"context"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/topk"
)

// ScansPerMatrix is about how many queries [Scan] answers in the time that it takes
// to build an index.
const ScansPerMatrix = 32

// CanScan reports whether there are queries, and [Scan] takes them all.
func CanScan(queries csr.Matrix) bool {
	for i := range min(queries.Rows, ScansPerMatrix) {
		if columns, _ := queries.Row(i); !isShort(columns) {
			return false
		}
	}
	return queries.Rows > 0 && queries.Rows < ScansPerMatrix
}

// isShort reports whether a query is scored alike whatever else is in its batch.
func isShort(columns []int) bool { return len(columns) < fewestCommon }

// Scan gives what [NewMatrix] and [Matrix.Search] would, and builds nothing: each
// query reads the columns of all the rows.
func Scan(ctx context.Context, rows csr.Matrix, cosine bool, b Batch) error {
	r := run{Matrix: &Matrix{rows: rows, cosine: cosine}, Batch: b}
	if err := r.chargeMatches(ctx, b); err != nil {
		return err
	}
	return r.search(ctx, nil, 0, b.Rows.Rows)
}

// scan is [Searcher.Search] by the scores of the rows that share a column with the
// query.
func (r *run) scan(ctx context.Context, s *rowSearcher, q Query, k int) ([]topk.Item, error) {
	defer s.release()
	s.start(q, k)
	const rowsPerCheck = 1 << 10
	ptr := r.rows.Ptr
	for row := 0; row < r.rows.Rows; row++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		end := min(row+rowsPerCheck, r.rows.Rows)
		shared := ptr[row] + firstShared(r.rows.Idx[ptr[row]:ptr[end]], s.byColumn)
		for row < end-1 && ptr[row+1] <= shared {
			row++
		}
		if shared == ptr[end] {
			continue
		}
		if _, weights := r.rows.Row(row); !r.cosine && overflows(lengthOf(weights)) {
			return nil, errOverflow
		}
		s.score(row)
	}
	return s.best.Sorted(), nil
}

// firstShared returns how many columns come before the first that the query has.
func firstShared(columns []int, query []float64) int {
	for k, j := range columns {
		if query[j] != 0 {
			return k
		}
	}
	return len(columns)
}
