package vsm

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/kernel"
)

// WriteMatrixMarket writes the weights, with all their digits, as a Matrix
// Market coordinate file, which scipy.io.mmread and R's Matrix::readMM read.
// The format has no place for the vocabulary.
func (m *Matrix) WriteMatrixMarket(w io.Writer) (err error) {
	defer fault.Prefix("vsm", &err)
	if err := m.check(); err != nil {
		return err
	}
	buf := fmt.Appendf(nil, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", m.rows.Rows, m.rows.Cols, m.rows.Len())
	var row []byte
	for i := range m.rows.Rows {
		row = append(strconv.AppendInt(row[:0], int64(i+1), 10), ' ')
		columns, weights := m.Row(i)
		for k, j := range columns {
			buf = append(strconv.AppendInt(append(buf, row...), int64(j+1), 10), ' ')
			buf = append(strconv.AppendFloat(buf, weights[k], 'g', -1, 64), '\n')
		}
		if len(buf) >= chunkBytes {
			if _, err := w.Write(buf); err != nil {
				return err
			}
			buf = buf[:0]
		}
	}
	_, err = w.Write(buf)
	return err
}

// ReadMatrixMarket reads a Matrix Market file of real, integer or pattern
// values, in coordinate or array form, general, symmetric or skew-symmetric.
// Repeated cells are summed. The vocabulary names the columns, and may be nil
// as in [FromCSR]. An [Index] of the result scores by cosine.
//
// An error gives the line. So that a short file cannot claim much memory, it
// may have at most 2²⁴ more rows or columns than values.
func ReadMatrixMarket(r io.Reader, vocabulary *Vocabulary) (_ *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	var file marketFile
	lines := bufio.NewScanner(r)
	n := 1
	for ; lines.Scan(); n++ {
		if err := file.parse(lines.Text()); err != nil {
			return nil, fmt.Errorf("line %d: %w", n, err)
		}
	}
	switch {
	case lines.Err() != nil:
		return nil, fmt.Errorf("line %d: %w", n, lines.Err())
	case !file.sized:
		return nil, errors.New("the file ends before the size of its matrix")
	case file.read < file.values:
		return nil, fmt.Errorf("the file ends after %d of its %d values", file.read, file.values)
	}
	rows, err := file.compress()
	if err != nil {
		return nil, err
	}
	return newMatrix(rows, vocabulary)
}

// marketFile is the state of reading a Matrix Market file.
type marketFile struct {
	opened, sized  bool
	array, pattern bool
	mirror         float64 // what a cell is multiplied by across the diagonal; 0 if general

	rows, cols   int
	values, read int64
	next         cell // of an array, which runs down the columns
	cells        []cell
}

type cell struct {
	row, column int32
	value       float64
}

func (f *marketFile) parse(line string) error {
	if !f.opened {
		return f.parseBanner(line)
	}
	var room [4]string
	fields := room[:0]
	for field := range strings.FieldsSeq(line) {
		fields = append(fields, field)
	}
	switch {
	case len(fields) == 0 || fields[0][0] == '%':
		return nil
	case !f.sized:
		return f.parseSize(fields)
	case f.read == f.values:
		return fmt.Errorf("more values than the %d declared", f.values)
	}
	return f.parseCell(fields)
}

func (f *marketFile) parseBanner(line string) error {
	words := strings.Fields(strings.ToLower(strings.TrimPrefix(line, "\ufeff")))
	if len(words) != 5 || words[0] != "%%matrixmarket" || words[1] != "matrix" {
		return errors.New(`want a header such as "%%MatrixMarket matrix coordinate real general"`)
	}
	f.opened, f.array, f.pattern = true, words[2] == "array", words[3] == "pattern"
	mirror, known := map[string]float64{"general": 0, "symmetric": 1, "skew-symmetric": -1}[words[4]]
	if !known || !f.array && words[2] != "coordinate" || f.array && f.pattern ||
		!slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, words[3]) {
		return fmt.Errorf("a matrix that is %.60q is not supported", strings.Join(words[2:], " "))
	}
	f.mirror = mirror
	return nil
}

func (f *marketFile) parseSize(fields []string) error {
	var size [3]int64
	want := len(size)
	if f.array {
		want--
	}
	if len(fields) != want {
		return fmt.Errorf("%d fields, want %d for the size of the matrix", len(fields), want)
	}
	for k, field := range fields {
		var err error
		if size[k], err = strconv.ParseInt(field, 10, 64); err != nil || size[k] < 0 || k < 2 && size[k] >= math.MaxInt32 {
			return fmt.Errorf("%.40q is not a possible size", field)
		}
	}
	f.sized, f.rows, f.cols, f.values = true, int(size[0]), int(size[1]), size[2]
	switch {
	case f.mirror != 0 && f.rows != f.cols:
		return fmt.Errorf("a symmetric matrix of %d×%d", f.rows, f.cols)
	case f.array && f.mirror != 0:
		f.values = size[0] * (size[0] + int64(f.mirror)) / 2
	case f.array:
		f.values = size[0] * size[1]
	}
	const maxEmpty = 1 << 24
	if max(size[0], size[1])-maxEmpty > f.values {
		return fmt.Errorf("%w: a matrix of %d×%d with only %d values", ErrTooLarge, f.rows, f.cols, f.values)
	}
	f.next.row = f.top(0)
	return nil
}

// top returns the first row of a column that an array lists.
func (f *marketFile) top(column int32) int32 {
	switch f.mirror {
	case 1:
		return column
	case -1:
		return column + 1
	}
	return 0
}

func (f *marketFile) parseCell(fields []string) error {
	c, want := f.next, 3
	if f.array {
		want = 1
	} else if f.pattern {
		want = 2
	}
	if len(fields) != want {
		return fmt.Errorf("%d fields, want %d", len(fields), want)
	}
	if c.value = 1; !f.pattern {
		var err error
		if c.value, err = strconv.ParseFloat(fields[want-1], 64); err != nil || !(math.Abs(c.value) <= math.MaxFloat64) {
			return fmt.Errorf("%.40q is not a finite number", fields[want-1])
		}
	}
	if !f.array {
		i, _ := strconv.Atoi(fields[0]) // What is not a number is out of range too.
		j, _ := strconv.Atoi(fields[1])
		if i < 1 || i > f.rows || j < 1 || j > f.cols {
			return fmt.Errorf("there is no cell %.20s %.20s in a matrix of %d×%d", fields[0], fields[1], f.rows, f.cols)
		}
		c.row, c.column = int32(i-1), int32(j-1)
	} else if f.next.row++; int(f.next.row) == f.rows {
		f.next = cell{row: f.top(c.column + 1), column: c.column + 1}
	}
	if f.read++; c.value != 0 {
		if f.cells = append(f.cells, c); f.mirror != 0 && c.row != c.column {
			f.cells = append(f.cells, cell{c.column, c.row, f.mirror * c.value})
		}
	}
	return nil
}

// compress groups the cells by row.
func (f *marketFile) compress() (kernel.Sparse, error) {
	rows := kernel.Sparse{Rows: f.rows, Cols: f.cols, Ptr: make([]int, f.rows+1)}
	for _, c := range f.cells {
		rows.Ptr[c.row+1]++
	}
	accumulate(rows.Ptr)
	if err := allocate(&rows); err != nil {
		return rows, err
	}
	next := slices.Clone(rows.Ptr)
	for _, c := range f.cells {
		rows.Idx[next[c.row]], rows.Val[next[c.row]] = int(c.column), c.value
		next[c.row]++
	}
	return rows, nil
}
