package vsm

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// marketBlockBytes is the size of a block of lines, and so the longest line.
const marketBlockBytes = 64 << 10

// ReadMatrixMarket reads a Matrix Market file of real, integer or pattern
// values, in coordinate or array form, general, symmetric, Hermitian or
// skew-symmetric. Repeated cells are summed. The vocabulary names the columns,
// and may be nil as in [FromCSR]. A file from [Matrix.WriteMatrixMarket] keeps
// its scoring, and is an error if it is cut short anywhere. Any other is scored
// by cosine: see [Matrix.WithScoring].
//
// An error gives the line. So that a short file cannot claim much memory, it
// may have at most 2²⁴ more rows or columns than values.
func ReadMatrixMarket(r io.Reader, vocabulary *Vocabulary) (matrix *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	if r == nil {
		return nil, errors.New("the reader is nil")
	}
	ctx, budget := memory.Open(context.Background())
	defer budget.Close()
	file := &marketReader{source: bufio.NewReaderSize(r, marketBlockBytes)}
	if err := file.readHead(ctx); err != nil {
		return nil, err
	}
	if err := checkWidth(file.cols, vocabulary); err != nil {
		return nil, err
	}
	if err := file.readCells(ctx); err != nil {
		return nil, err
	}
	if n := len(file.cells.values); int64(n) != file.values {
		return nil, fmt.Errorf("the file declares %d values but has %d", file.values, n)
	}
	if file.array {
		file.placeArray()
	}
	rows, err := file.compress(ctx)
	if err != nil {
		return nil, err
	}
	return &Matrix{holder: csr.Hold(rows), vocabulary: vocabulary, scoring: file.scoring}, nil
}

// marketReader is a Matrix Market file, as far as it has been read.
type marketReader struct {
	marketHead
	source *bufio.Reader
	line   int    // the lines read
	rest   []byte // the start of the next
	ended  bool
	cells  marketCells
}

// marketCells are the values of a file, in its order.
type marketCells struct {
	rows    []int32
	columns []int
	values  []float64
}

func (c marketCells) slice(lo, hi int) marketCells {
	return marketCells{c.rows[lo:hi], c.columns[lo:hi], c.values[lo:hi]}
}

func (c marketCells) append(more marketCells) marketCells {
	c.rows, c.columns = append(c.rows, more.rows...), append(c.columns, more.columns...)
	c.values = append(c.values, more.values...)
	return c
}

// marketBlock is some whole lines, with room for a cell for each.
type marketBlock struct {
	text         []byte
	first, lines int
	cells        marketCells
}

// readCells parses batches of blocks in parallel, each while the next is read. A
// block goes straight to its place among the cells, and is moved only if an earlier
// one has lines without a value.
func (f *marketReader) readCells(ctx context.Context) error {
	var batch, next []marketBlock
	for len(batch) > 0 || !f.ended {
		lines := 0
		for _, b := range batch {
			lines += b.lines
		}
		if err := f.grow(ctx, lines); err != nil {
			return err
		}
		err := parallel.For(ctx, 1+len(batch), func(step int) (err error) {
			if step == 0 {
				next, err = f.readBatch(next)
				return err
			}
			b := &batch[step-1]
			start := len(f.cells.values) + b.first - batch[0].first
			b.cells = f.cells.slice(start, start+b.lines)
			return f.parseBlock(b)
		})
		if err != nil {
			return err
		}
		for _, b := range batch {
			n := len(f.cells.values)
			if longer := f.cells.slice(0, n+len(b.cells.values)); csr.SameStorage(longer.values[n:], b.cells.values) {
				f.cells = longer
			} else {
				f.cells = f.cells.append(b.cells)
			}
		}
		batch, next = next, batch
	}
	return nil
}

// readBatch reads the next blocks, into the storage of some that are done with.
func (f *marketReader) readBatch(blocks []marketBlock) ([]marketBlock, error) {
	blocks = slices.Grow(blocks[:0], marketBlocks)
	for n := 0; n < marketBlocks && !f.ended; n++ {
		blocks = blocks[:n+1]
		if err := f.readBlock(&blocks[n]); err != nil {
			return nil, err
		}
	}
	return blocks, nil
}

func (f *marketReader) readBlock(b *marketBlock) error {
	if b.text == nil {
		b.text = memory.Zeros[byte](marketBlockBytes)
	}
	b.text = append(b.text[:0], f.rest...)
	for len(b.text) < marketBlockBytes && !f.ended {
		n, err := f.source.Read(b.text[len(b.text):marketBlockBytes])
		b.text, f.ended = b.text[:len(b.text)+n], errors.Is(err, io.EOF)
		if err != nil && !f.ended {
			return err
		}
	}
	whole := bytes.LastIndexByte(b.text, '\n') + 1
	b.first, b.lines = f.line, bytes.Count(b.text, []byte{'\n'})
	f.line += b.lines
	switch {
	case !f.ended && whole == 0:
		return fmt.Errorf("line %d is longer than %d bytes", f.line+1, marketBlockBytes)
	case !f.ended || whole == len(b.text):
		b.text, f.rest = b.text[:whole], append(f.rest[:0], b.text[whole:]...)
	case f.ours:
		return fmt.Errorf("the file is cut short in line %d", f.line+1)
	default:
		b.text = append(b.text, '\n')
		b.lines++
		f.line++
	}
	return nil
}

// grow makes room for so many more cells. The number that the file declares is
// believed by degrees, as values arrive.
func (f *marketReader) grow(ctx context.Context, more int) error {
	const firstTrust, growth, blankLines, cellBytes = 1 << 21, 8, 16, 4 + csr.CellBytes
	had, need := cap(f.cells.values), len(f.cells.values)+more
	if need <= had {
		return nil
	}
	trusted := min(f.values, max(firstTrust, growth*int64(need)))
	size := trusted + blankLines
	if size < int64(need) {
		size = int64(need + need/growth)
	}
	if err := memory.Charge(ctx, cellBytes*float64(size), "%d values", f.values); err != nil {
		return err
	}
	f.cells = marketCells{make([]int32, 0, size), make([]int, 0, size), make([]float64, 0, size)}.append(f.cells)
	return nil
}

// placeArray gives the values of an array their cells. They run down the columns,
// from the diagonal if the matrix is symmetric and from below it if skew.
func (f *marketReader) placeArray() {
	row, column := f.rows, -1
	for k := range f.cells.values {
		if row == f.rows {
			column++
			row = map[symmetry]int{general: 0, symmetric: column, skewSymmetric: column + 1}[f.symmetry]
		}
		f.cells.rows[k], f.cells.columns[k] = int32(row), column
		row++
	}
}

// compress groups the cells by row.
func (f *marketReader) compress(ctx context.Context) (csr.Matrix, error) {
	ptr, err := memory.Make[int](ctx, f.rows+1, "the rows")
	if err != nil {
		return csr.Matrix{}, err
	}
	rows := csr.Matrix{Rows: f.rows, Cols: f.cols, Ptr: ptr, Idx: f.cells.columns, Val: f.cells.values, Query: f.query}
	inOrder := f.symmetry == general && (f.ours || !slices.Contains(rows.Val, 0)) && f.cells.findRows(ptr)
	switch {
	case f.query != nil && (!inOrder || len(f.query) != rows.Len()):
		return rows, errors.New("the comments with query weights no longer fit the values: remove them")
	case inOrder:
		return rows, nil
	}
	clear(ptr)
	f.eachCell(func(row, _ int, _ float64) { ptr[row+1]++ })
	csr.Accumulate(ptr)
	if err := rows.Allocate(ctx); err != nil {
		return rows, err
	}
	next := slices.Clone(ptr)
	f.eachCell(func(row, column int, value float64) {
		rows.Idx[next[row]], rows.Val[next[row]] = column, value
		next[row]++
	})
	return checkCells(ctx, rows)
}

// findRows sets the offsets of the rows, if the cells are in a matrix's order.
func (c marketCells) findRows(ptr []int) bool {
	row, column := int32(0), -1
	for k, i := range c.rows {
		for ; row < i; row, column = row+1, -1 {
			ptr[row+1] = k
		}
		if i < row || c.columns[k] <= column {
			return false
		}
		column = c.columns[k]
	}
	for i := int(row) + 1; i < len(ptr); i++ {
		ptr[i] = len(c.rows)
	}
	return true
}

// eachCell visits the values that are not zero, and their mirror images.
func (f *marketReader) eachCell(visit func(row, column int, value float64)) {
	for k, value := range f.cells.values {
		if value == 0 {
			continue
		}
		row, column := int(f.cells.rows[k]), f.cells.columns[k]
		visit(row, column, value)
		if f.symmetry != general && row != column {
			visit(column, row, float64(f.symmetry)*value)
		}
	}
}
