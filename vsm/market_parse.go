package vsm

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lexspace/lexspace/internal/decimal"
	"github.com/lexspace/lexspace/internal/memory"
)

// marketHead is what a Matrix Market file says of itself.
type marketHead struct {
	array, pattern bool
	symmetry       symmetry
	rows, cols     int
	values         int64

	ours    bool // written by this package, with these in its comments
	scoring Scoring
	query   []float32
}

// symmetry is what a cell is multiplied by across the diagonal.
type symmetry int

const (
	skewSymmetric symmetry = iota - 1
	general
	symmetric
)

// readHead reads up to the size of the matrix.
func (f *marketReader) readHead(ctx context.Context) error {
	for sized := false; !sized; {
		text, err := f.source.ReadSlice('\n')
		line, last := string(text), errors.Is(err, io.EOF)
		f.line++
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			return fmt.Errorf("line %d is longer than %d bytes", f.line, marketBlockBytes)
		case err != nil && !last:
			return err
		case last && line == "":
			return errors.New("the file ends before the size of its matrix")
		case f.line == 1:
			err = f.parseBanner(strings.Fields(strings.ToLower(strings.TrimPrefix(line, "\ufeff"))))
		case last && f.ours:
			return fmt.Errorf("the file is cut short in line %d", f.line)
		case len(marketFields(line)) == 0:
			err = f.parseComment(ctx, line)
		default:
			sized, err = true, f.parseSize(marketFields(line))
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", f.line, err)
		}
	}
	return nil
}

// marketFields returns the fields of a line before any comment.
func marketFields(line string) []string {
	line, _, _ = strings.Cut(line, "%")
	return strings.Fields(line)
}

func (h *marketHead) parseBanner(words []string) error {
	if len(words) != 5 || words[0] != "%%matrixmarket" || words[1] != "matrix" {
		return errors.New(`want a header such as "%%MatrixMarket matrix coordinate real general"`)
	}
	form, field := words[2], words[3]
	var known bool
	h.symmetry, known = map[string]symmetry{
		"general": general, "symmetric": symmetric, "hermitian": symmetric, "skew-symmetric": skewSymmetric,
	}[words[4]]
	h.array, h.pattern = form == "array", field == "pattern"
	numeric := slices.Contains([]string{"real", "double", "integer", "unsigned-integer"}, field)
	if known && (form == "coordinate" && (numeric || h.pattern) || h.array && numeric) {
		return nil
	}
	return fmt.Errorf("a matrix that is %.60q is not supported", strings.Join(words[2:], " "))
}

func (h *marketHead) parseComment(ctx context.Context, line string) error {
	if name, ok := strings.CutPrefix(line, scoringComment); ok {
		h.ours = true
		return h.scoring.UnmarshalText([]byte(strings.TrimSpace(name)))
	}
	weights, ok := strings.CutPrefix(line, queryComment)
	if !ok {
		return nil
	}
	before := cap(h.query)
	for field := range strings.FieldsSeq(weights) {
		weight, err := parseNumber(field, 32)
		if err != nil {
			return err
		}
		h.query = append(h.query, float32(weight))
	}
	return memory.Charge(ctx, 4*float64(cap(h.query)-before), "the query weights")
}

func (h *marketHead) parseSize(fields []string) (err error) {
	var size [3]int64
	want := len(size)
	if h.array {
		want--
	}
	if len(fields) != want {
		return fmt.Errorf("%d fields, want %d for the size of the matrix", len(fields), want)
	}
	for k, field := range fields {
		size[k], err = strconv.ParseInt(field, 10, 64)
		if err != nil || size[k] < 0 || max(size[0], size[1]) >= math.MaxInt32 {
			return fmt.Errorf("%.40q is not a possible size", field)
		}
	}
	h.rows, h.cols, h.values = int(size[0]), int(size[1]), size[2]
	switch {
	case h.symmetry != general && h.rows != h.cols:
		return fmt.Errorf("a symmetric matrix of %d×%d", h.rows, h.cols)
	case h.array && h.symmetry != general:
		h.values = size[0] * (size[0] + int64(h.symmetry)) / 2
	case h.array:
		h.values = size[0] * size[1]
	}
	const maxEmpty = 1 << 24
	if max(size[0], size[1])-maxEmpty > h.values {
		return fmt.Errorf("%w: a matrix of %d×%d with only %d values", ErrTooLarge, h.rows, h.cols, h.values)
	}
	return nil
}

// marketCell is a line of values. Its row and column count from 1.
type marketCell struct {
	row, column uint64
	value       float64
}

// parseBlock fills the block's cells, and cuts them to those that it has.
func (h *marketHead) parseBlock(b *marketBlock) (err error) {
	text, out, n := b.text, b.cells, 0
	for at, line := 0, b.first+1; at < len(text); line++ {
		c, end := h.parsePlainCell(text, at)
		if end == 0 {
			end = at + bytes.IndexByte(text[at:], '\n')
			fields := marketFields(string(text[at:end]))
			if len(fields) == 0 {
				at = end + 1
				continue
			}
			if c, err = h.parseCell(fields); err != nil {
				return fmt.Errorf("line %d: %w", line, err)
			}
		}
		out.rows[n], out.columns[n], out.values[n] = int32(c.row-1), int(c.column-1), c.value
		at, n = end+1, n+1
	}
	b.cells = out.slice(0, n)
	return nil
}

// parsePlainCell is a fast [marketHead.parseCell] for lines as programs write
// them. It returns where the line feed is, or 0 for any other line.
func (h *marketHead) parsePlainCell(text []byte, at int) (c marketCell, end int) {
	if !h.array {
		var n int
		c.row, n = decimal.Digits(text, at)
		at += n
		if !isBlank(text[at]) {
			return c, 0
		}
		c.column, n = decimal.Digits(text, at+1)
		at += 1 + n
		if !h.holds(c) || !h.pattern && !isBlank(text[at]) {
			return c, 0
		}
	}
	ok := true
	switch {
	case h.pattern:
		c.value = 1
	case h.array:
		c.value, at, ok = decimal.Parse(text, at)
	default:
		c.value, at, ok = decimal.Parse(text, at+1)
	}
	if ok && text[at] == '\r' {
		at++
	}
	if !ok || text[at] != '\n' {
		return c, 0
	}
	return c, at
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

func (h *marketHead) holds(c marketCell) bool {
	return c.row-1 < uint64(h.rows) && c.column-1 < uint64(h.cols)
}

func (h *marketHead) parseCell(fields []string) (c marketCell, err error) {
	rest := fields
	if !h.array {
		if len(fields) >= 2 { // What is not a number gives one out of range.
			c.row, _ = strconv.ParseUint(fields[0], 10, 64)
			c.column, _ = strconv.ParseUint(fields[1], 10, 64)
			rest = fields[2:]
		}
		if !h.holds(c) || h.pattern && len(rest) > 0 {
			return c, fmt.Errorf("%.40q is not a cell of a matrix of %d×%d", strings.Join(fields, " "), h.rows, h.cols)
		}
	}
	c.value = 1
	if !h.pattern {
		c.value, err = parseNumber(strings.Join(rest, " "), 64)
	}
	return c, err
}

// parseNumber reads a float of the given size, whose exponent may be Fortran's D.
func parseNumber(field string, bits int) (float64, error) {
	number := field
	if at := strings.IndexAny(field, "dD"); at >= 0 {
		number = field[:at] + "e" + field[at+1:]
	}
	value, err := strconv.ParseFloat(number, bits)
	if err != nil || !isFinite(value) {
		return 0, fmt.Errorf("%.40q is not a finite number", field)
	}
	return value, nil
}
