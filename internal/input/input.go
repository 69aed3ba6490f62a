// Package input reads the files of the example programs, tests and benchmarks.
// A file may be gzipped (.gz), in UTF-8 or, with a byte order mark, UTF-16,
// and its lines may end in LF, CRLF or CR. The path "-" is standard input.
package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Name returns what messages call the file.
func Name(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// read passes the decoded content of a file to use.
func read(path string, use func(io.Reader) error) error {
	var r io.Reader = os.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		r = file
	}
	r = bufio.NewReaderSize(r, 64<<10)
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		var err error
		if r, err = gzip.NewReader(r); err != nil {
			return fmt.Errorf("%s: not a gzip file: %w", path, err)
		}
	}
	return use(transform.NewReader(r, unicode.BOMOverride(encoding.UTF8Validator)))
}

// At places an error on a line of a file, counted from 1.
func At(path string, line int, err error) error {
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = errors.New("invalid UTF-8; save the file as UTF-8")
	}
	return fmt.Errorf("%s:%d: %w", Name(path), line, err)
}

// Text returns the content of a file, with its line ends as they are.
func Text(path string) (string, error) {
	var text strings.Builder
	err := read(path, func(r io.Reader) error {
		if _, err := io.Copy(&text, r); err != nil {
			return At(path, 1+strings.Count(text.String(), "\n"), err)
		}
		return nil
	})
	return text.String(), err
}

// AllLines yields every line of a file, empty ones too, or ends with an error.
func AllLines(path string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		err := read(path, func(r io.Reader) error {
			lines := bufio.NewScanner(r)
			lines.Buffer(make([]byte, 64<<10), math.MaxInt)
			lines.Split(lineSplitter(lines))
			n := 1
			for ; lines.Scan(); n++ {
				if !yield(lines.Text(), nil) {
					return nil
				}
			}
			if err := lines.Err(); err != nil {
				return At(path, n, err)
			}
			return nil
		})
		if err != nil {
			yield("", err)
		}
	}
}

// lineSplitter is bufio.ScanLines with three differences: a lone CR ends a
// line, a long line is searched once, and a line cut by an error is not given.
func lineSplitter(s *bufio.Scanner) bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		rest := data[searched:]
		if i := bytes.IndexByte(rest, '\n'); i >= 0 {
			rest = rest[:i]
		}
		if i := bytes.IndexByte(rest, '\r'); i >= 0 {
			rest = rest[:i]
		}
		end := searched + len(rest)
		next := end + 1
		switch {
		case end < len(data) && data[end] == '\n':
		case next < len(data):
			if data[next] == '\n' {
				next++
			}
		case !atEOF || len(data) == 0 || s.Err() != nil:
			searched = end
			return 0, nil, nil
		}
		searched = 0
		return min(next, len(data)), data[:end], nil
	}
}

func blank(line string) bool { return strings.TrimSpace(line) == "" }

// LineSeq yields the lines of a file without the blank ones at its end, or
// ends with an error.
func LineSeq(path string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		held := 0
		for line, err := range AllLines(path) {
			if err == nil && blank(line) {
				held++
				continue
			}
			for ; held > 0; held-- {
				if !yield("", nil) {
					return
				}
			}
			if !yield(line, err) {
				return
			}
		}
	}
}

// Lines collects [LineSeq].
func Lines(path string) ([]string, error) { return collect(LineSeq(path)) }

func collect[T any](seq iter.Seq2[T, error]) ([]T, error) {
	var all []T
	for v, err := range seq {
		if err != nil {
			return nil, err
		}
		all = append(all, v)
	}
	return all, nil
}

// JSONSeq yields the value on each line that is not blank, or ends with an
// error. Check, if not nil, may refuse a value.
func JSONSeq[T any](path string, check func(T) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		n := 0
		for line, err := range AllLines(path) {
			if n++; err == nil && blank(line) {
				continue
			}
			var v T
			if err == nil {
				if err = json.Unmarshal([]byte(line), &v); err == nil && check != nil {
					err = check(v)
				}
				if err != nil {
					err = At(path, n, err)
				}
			}
			if !yield(v, err) || err != nil {
				return
			}
		}
	}
}

// JSONLines collects [JSONSeq].
func JSONLines[T any](path string, check func(T) error) ([]T, error) {
	return collect(JSONSeq(path, check))
}
