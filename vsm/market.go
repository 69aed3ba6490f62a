package vsm

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// marketBlocks is how many blocks of a Matrix Market file are converted at a
// time. Converting the numbers takes far longer than reading or writing them.
const marketBlocks = 16

// WriteMatrixMarket writes the weights, with all their digits, as a Matrix
// Market coordinate file, which scipy.io.mmread and R's Matrix::readMM read.
// The format has no place for the vocabulary.
func (m *Matrix) WriteMatrixMarket(w io.Writer) (err error) {
	defer fault.Prefix("vsm", &err)
	if err := m.check(); err != nil {
		return err
	}
	const banner = "%%MatrixMarket matrix coordinate real general"
	_, err = fmt.Fprintf(w, "%s\n%d %d %d\n", banner, m.rows().Rows, m.rows().Cols, m.rows().Len())
	const cellsEach = 2048
	var blocks [marketBlocks][]byte
	for first := 0; first < m.rows().Len() && err == nil; first += marketBlocks * cellsEach {
		n := min(marketBlocks*cellsEach, m.rows().Len()-first)
		err = parallel.Blocks(m.limit(context.Background()), n, cellsEach, func(lo, hi int) error {
			blocks[lo/cellsEach] = m.appendCells(blocks[lo/cellsEach][:0], first+lo, first+hi)
			return nil
		})
		for b := 0; b*cellsEach < n && err == nil; b++ {
			_, err = w.Write(blocks[b])
		}
	}
	return err
}

// appendCells appends a line for each of the stored values [lo, hi).
func (m *Matrix) appendCells(text []byte, lo, hi int) []byte {
	const usualLine = 36
	text = slices.Grow(text, usualLine*(hi-lo))
	var prefix []byte
	for row, _ := slices.BinarySearch(m.rows().Ptr, lo+1); lo < hi; row++ { // The file counts rows from 1.
		prefix = append(strconv.AppendInt(prefix[:0], int64(row), 10), ' ')
		for ; lo < min(hi, m.rows().Ptr[row]); lo++ {
			text = append(strconv.AppendInt(append(text, prefix...), int64(m.rows().Idx[lo]+1), 10), ' ')
			text = append(strconv.AppendFloat(text, m.rows().Val[lo], 'g', -1, 64), '\n')
		}
	}
	return text
}

// ReadMatrixMarket reads a Matrix Market file of real, integer or pattern
// values, in coordinate or array form, general, symmetric or skew-symmetric.
// Repeated cells are summed. The vocabulary names the columns, and may be nil
// as in [FromCSR]. An [Index] of the result scores by cosine.
//
// An error gives the line. So that a short file cannot claim much memory, it
// may have at most 2²⁴ more rows or columns than values.
func ReadMatrixMarket(r io.Reader, vocabulary *Vocabulary) (matrix *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	ctx, budget := memory.Open(context.Background())
	defer budget.Close()
	lines := bufio.NewReaderSize(r, chunkBytes)
	head, line, err := readMarketHead(lines)
	if err != nil {
		return nil, err
	}
	var all [][]cell
	var blocks [marketBlocks]marketBlock
	for more := true; more; {
		n := 0
		for ; n < len(blocks) && more; n++ {
			if line, more, err = blocks[n].read(lines, line); err != nil {
				return nil, err
			}
		}
		all = append(all, make([][]cell, n)...)
		err = parallel.For(ctx, n, func(b int) (err error) {
			if err := memory.Charge(ctx, csr.CellBytes*float64(blocks[b].lines), "the file's values"); err != nil {
				return err
			}
			all[len(all)-n+b], err = head.parseCells(blocks[b])
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	rows, err := head.compress(ctx, all)
	if err != nil {
		return nil, err
	}
	return newMatrix(ctx, rows, vocabulary)
}

// compress groups the cells by row.
func (h *marketHead) compress(ctx context.Context, blocks [][]cell) (csr.Matrix, error) {
	var n int64
	for _, cells := range blocks {
		n += int64(len(cells))
	}
	if n != h.values {
		return csr.Matrix{}, fmt.Errorf("the file declares %d values but has %d", h.values, n)
	}
	if h.array {
		h.place(blocks)
	}
	each := func(visit func(row, column int32, value float64)) {
		for _, cells := range blocks {
			for _, c := range cells {
				if c.value != 0 {
					visit(c.row, c.column, c.value)
					if h.mirror != 0 && c.row != c.column {
						visit(c.column, c.row, h.mirror*c.value)
					}
				}
			}
		}
	}
	rows := csr.Matrix{Rows: h.rows, Cols: h.cols, Ptr: make([]int, h.rows+1)}
	each(func(row, _ int32, _ float64) { rows.Ptr[row+1]++ })
	csr.Accumulate(rows.Ptr)
	if err := rows.Allocate(ctx); err != nil {
		return rows, err
	}
	next := slices.Clone(rows.Ptr)
	each(func(row, column int32, value float64) {
		rows.Idx[next[row]], rows.Val[next[row]] = int(column), value
		next[row]++
	})
	return rows, nil
}

// place gives the values of an array their cells. They run down the columns,
// from the diagonal if the matrix is symmetric and from below it if skew.
func (h *marketHead) place(blocks [][]cell) {
	row, column := int32(h.rows), int32(-1)
	for _, cells := range blocks {
		for k := range cells {
			if int(row) == h.rows {
				column++
				row = map[float64]int32{1: column, -1: column + 1}[h.mirror]
			}
			cells[k].row, cells[k].column = row, column
			row++
		}
	}
}
