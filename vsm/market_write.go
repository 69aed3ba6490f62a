package vsm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/decimal"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

const (
	// marketBlocks is how many blocks of a file are converted at a time. Converting
	// the numbers takes far longer than reading or writing them.
	marketBlocks = 16
	// These begin the comments that carry what the format has no place for.
	scoringComment = "% lexspace scoring: "
	queryComment   = "% lexspace query weights:"
)

// WriteMatrixMarket writes the weights, with all their digits, as a Matrix
// Market coordinate file, which scipy.io.mmread and R's Matrix::readMM read.
// Comments keep the scoring for [ReadMatrixMarket], and the counts by which a
// BM25 row weighs as a query. The format has no place for the vocabulary.
func (m *Matrix) WriteMatrixMarket(w io.Writer) (err error) {
	defer fault.Prefix("vsm", &err)
	if err := m.check(); err != nil {
		return err
	}
	if w == nil {
		return errors.New("the writer is nil")
	}
	ctx, budget := memory.Open(m.limit(context.Background()))
	defer budget.Close()
	rows := *m.rows()
	const banner = "%%MatrixMarket matrix coordinate real general"
	if err := writeWhole(w, fmt.Appendf(nil, "%s\n%s%v\n", banner, scoringComment, m.scoring)); err != nil {
		return err
	}
	if err := writeBlocks(ctx, w, rows, len(rows.Query), appendQueryWeights); err != nil {
		return err
	}
	if err := writeWhole(w, fmt.Appendf(nil, "%d %d %d\n", rows.Rows, rows.Cols, rows.Len())); err != nil {
		return err
	}
	if buffer, ok := w.(*bytes.Buffer); ok { // Growing by doubling would take longer than the rest.
		size := estimateLines(rows)
		if err := memory.Charge(ctx, size, "the text of %d values", rows.Len()); err != nil {
			return err
		}
		memory.GrowBuffer(buffer, int(size))
	}
	return writeBlocks(ctx, w, rows, rows.Len(), appendCells)
}

// estimateLines returns a little more than the bytes that the values' lines take,
// from a sample of them.
func estimateLines(rows csr.Matrix) float64 {
	const samples, margin = 256, 1.05
	var line []byte
	step, bytes := rows.Len()/samples+1, 0
	for k := 0; k < rows.Len(); k += step {
		line = appendCells(line[:0], rows, k, k+1)
		bytes += len(line)
	}
	return margin * float64(step) * float64(bytes)
}

func writeWhole(w io.Writer, text []byte) error {
	n, err := w.Write(text)
	if err == nil && n < len(text) {
		return io.ErrShortWrite
	}
	return err
}

// cellFormat appends the text of the stored values [lo, hi).
type cellFormat func(text []byte, rows csr.Matrix, lo, hi int) []byte

// writeBlocks writes the text of n values, which it makes in parallel.
func writeBlocks(ctx context.Context, w io.Writer, rows csr.Matrix, n int, format cellFormat) (err error) {
	const cellsEach = 2048
	var blocks [marketBlocks][]byte
	for first := 0; first < n && err == nil; first += marketBlocks * cellsEach {
		cells := min(marketBlocks*cellsEach, n-first)
		err = parallel.Blocks(ctx, cells, cellsEach, func(lo, hi int) error {
			blocks[lo/cellsEach] = format(blocks[lo/cellsEach][:0], rows, first+lo, first+hi)
			return nil
		})
		for b := 0; b*cellsEach < cells && err == nil; b++ {
			err = writeWhole(w, blocks[b])
		}
	}
	return err
}

// appendCells appends a line for each value.
func appendCells(text []byte, rows csr.Matrix, lo, hi int) []byte {
	const usualLine = 36
	if text == nil {
		text = make([]byte, 0, usualLine*(hi-lo))
	}
	var prefix []byte
	for row, _ := slices.BinarySearch(rows.Ptr, lo+1); lo < hi; row++ { // The file counts rows from 1.
		prefix = append(decimal.AppendIndex(prefix[:0], row), ' ')
		for end := min(hi, rows.Ptr[row]); lo < end; lo++ {
			text = append(decimal.AppendIndex(append(text, prefix...), rows.Idx[lo]+1), ' ')
			text = append(decimal.Append(text, rows.Val[lo]), '\n')
		}
	}
	return text
}

// appendQueryWeights appends comments with the weight of each value in a query.
func appendQueryWeights(text []byte, rows csr.Matrix, lo, hi int) []byte {
	const perLine = 40 // The format allows 1,024 characters.
	for weights := range slices.Chunk(rows.Query[lo:hi], perLine) {
		text = append(text, queryComment...)
		for _, weight := range weights {
			text = decimal.Append(append(text, ' '), float64(weight))
		}
		text = append(text, '\n')
	}
	return text
}
