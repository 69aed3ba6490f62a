package vsm

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// marketHead is what a Matrix Market file says of itself.
type marketHead struct {
	array, pattern bool
	mirror         float64 // what a cell is multiplied by across the diagonal; 0 if general
	rows, cols     int
	values         int64
}

// readMarketHead reads up to the size of the matrix, and returns the number of
// the next line too.
func readMarketHead(r *bufio.Reader) (*marketHead, int, error) {
	h := new(marketHead)
	for n := 1; ; n++ {
		line, err := r.ReadSlice('\n')
		fields := strings.Fields(string(line))
		switch {
		case errors.Is(err, io.EOF) && len(line) == 0:
			return nil, 0, errors.New("the file ends before the size of its matrix")
		case err != nil && !errors.Is(err, io.EOF):
		case n == 1:
			err = h.parseBanner(strings.Fields(strings.ToLower(strings.TrimPrefix(string(line), "\ufeff"))))
		case len(fields) > 0 && fields[0][0] != '%':
			if err = h.parseSize(fields); err == nil {
				return h, n + 1, nil
			}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, 0, fmt.Errorf("line %d: %w", n, err)
		}
	}
}

func (h *marketHead) parseBanner(words []string) error {
	if len(words) != 5 || words[0] != "%%matrixmarket" || words[1] != "matrix" {
		return errors.New(`want a header such as "%%MatrixMarket matrix coordinate real general"`)
	}
	mirror, known := map[string]float64{"general": 0, "symmetric": 1, "skew-symmetric": -1}[words[4]]
	h.array, h.pattern, h.mirror = words[2] == "array", words[3] == "pattern", mirror
	if !known || !h.array && words[2] != "coordinate" || h.array && h.pattern ||
		!slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, words[3]) {
		return fmt.Errorf("a matrix that is %.60q is not supported", strings.Join(words[2:], " "))
	}
	return nil
}

func (h *marketHead) parseSize(fields []string) error {
	var size [3]int64
	want := len(size)
	if h.array {
		want--
	}
	if len(fields) != want {
		return fmt.Errorf("%d fields, want %d for the size of the matrix", len(fields), want)
	}
	for k, field := range fields {
		var err error
		size[k], err = strconv.ParseInt(field, 10, 64)
		if err != nil || size[k] < 0 || k < 2 && size[k] >= math.MaxInt32 {
			return fmt.Errorf("%.40q is not a possible size", field)
		}
	}
	h.rows, h.cols, h.values = int(size[0]), int(size[1]), size[2]
	switch {
	case h.mirror != 0 && h.rows != h.cols:
		return fmt.Errorf("a symmetric matrix of %d×%d", h.rows, h.cols)
	case h.array && h.mirror != 0:
		h.values = size[0] * (size[0] + int64(h.mirror)) / 2
	case h.array:
		h.values = size[0] * size[1]
	}
	const maxEmpty = 1 << 24
	if max(size[0], size[1])-maxEmpty > h.values {
		return fmt.Errorf("%w: a matrix of %d×%d with only %d values", ErrTooLarge, h.rows, h.cols, h.values)
	}
	return nil
}

// marketBlock is some whole lines of values.
type marketBlock struct {
	text         []byte
	first, lines int
}

// read fills the block from the given line on. It returns the next line's
// number, and whether there is more.
func (b *marketBlock) read(r *bufio.Reader, line int) (next int, more bool, err error) {
	text, err := r.Peek(r.Size())
	switch more = err == nil; {
	case more:
		if text = text[:bytes.LastIndexByte(text, '\n')+1]; len(text) == 0 {
			return 0, false, fmt.Errorf("line %d is longer than %d bytes", line, r.Size())
		}
	case !errors.Is(err, io.EOF):
		return 0, false, err
	}
	b.text, b.first, b.lines = append(b.text[:0], text...), line, bytes.Count(text, []byte{'\n'})
	_, err = r.Discard(len(text))
	return line + b.lines, more, err
}

type cell struct {
	row, column int32
	value       float64
}

func (h *marketHead) parseCells(b marketBlock) ([]cell, error) {
	cells, n := make([]cell, 0, b.lines+1), b.first
	for line := range strings.Lines(string(b.text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '%' {
			c, err := h.parseCell(line)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", n, err)
			}
			cells = append(cells, c)
		}
		n++
	}
	return cells, nil
}

func (h *marketHead) parseCell(line string) (cell, error) {
	c, rest := cell{value: 1}, line
	if !h.array {
		var i, j int64
		i, rest = cutIndex(rest)
		j, rest = cutIndex(rest)
		if i < 1 || i > int64(h.rows) || j < 1 || j > int64(h.cols) || h.pattern && rest != "" {
			return c, fmt.Errorf("%.40q is not a cell of a matrix of %d×%d", line, h.rows, h.cols)
		}
		c.row, c.column = int32(i-1), int32(j-1)
	}
	if !h.pattern {
		var err error
		if c.value, err = strconv.ParseFloat(rest, 64); err != nil || !(math.Abs(c.value) <= math.MaxFloat64) {
			return c, fmt.Errorf("%.40q is not a finite number", rest)
		}
	}
	return c, nil
}

// cutIndex returns the whole number that s begins with, or 0, and what follows
// the blanks after it.
func cutIndex(s string) (index int64, rest string) {
	digits := 0
	for ; digits < len(s) && s[digits]-'0' <= 9 && index <= math.MaxInt32; digits++ {
		index = 10*index + int64(s[digits]-'0')
	}
	end := digits
	for end < len(s) && (s[end] == ' ' || s[end] == '\t') {
		end++
	}
	if end == digits && end < len(s) {
		return 0, s
	}
	return index, s[end:]
}
