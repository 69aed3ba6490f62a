// Package input reads the files of the example programs, tests and benchmarks.
// A file may be gzipped (.gz), in UTF-8 or, with a byte order mark, UTF-16,
// and its lines may end in LF, CRLF or CR. The path "-" is standard input.
package input

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"strings"
	"unicode/utf8"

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

// Open returns the content of a file in UTF-8, yet to be checked, and what
// closes the file.
func Open(path string) (io.Reader, func(), error) {
	file, done := os.Stdin, func() {}
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, nil, err
		}
		done = func() { file.Close() }
	}
	var r io.Reader = bufio.NewReaderSize(file, 16<<10)
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		var err error
		if r, err = gzip.NewReader(r); err != nil {
			done()
			return nil, nil, fmt.Errorf("%s: not a gzip file: %w", path, err)
		}
	}
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop)), done, nil
}

// checkText refuses what is not text in UTF-8.
func checkText(s string) error {
	switch {
	case strings.IndexByte(s, 0) >= 0:
		return errors.New("a zero byte, as in a binary file or UTF-16 without a byte order mark; " +
			"save the file as UTF-8")
	case !utf8.ValidString(s):
		return errors.New("invalid UTF-8; save the file as UTF-8")
	}
	return nil
}

// At places an error on a line of a file, counted from 1.
func At(path string, line int, err error) error {
	return fmt.Errorf("%s:%d: %w", Name(path), line, err)
}

// Text returns the content of a file, with its line ends as they are.
func Text(path string) (string, error) {
	r, done, err := Open(path)
	if err != nil {
		return "", err
	}
	defer done()
	var content strings.Builder
	if _, err = io.Copy(&content, r); err == nil && checkText(content.String()) == nil {
		return content.String(), nil
	}
	if strings.HasPrefix(content.String(), "%PDF-") {
		return "", fmt.Errorf("%s is a PDF file: extract its text first", Name(path))
	}
	// Read it again by lines, to find the one at fault.
	lines := newLineReader(path, io.MultiReader(strings.NewReader(content.String()), failure{err}))
	for lines.next() {
	}
	return "", lines.err
}

// failure is a reader that gives only its error, or with none is empty.
type failure struct{ err error }

func (f failure) Read([]byte) (int, error) { return 0, cmp.Or(f.err, io.EOF) }

// lineReader gives the lines of a file one at a time. It copies and checks them a
// block at a time, which for short lines is twice as fast.
type lineReader struct {
	path    string
	scanner *bufio.Scanner
	block   string // the rest of it
	plain   bool   // The block is sound, and has no CR.
	line    string
	count   int
	err     error
}

func newLineReader(path string, r io.Reader) *lineReader {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 8<<10), math.MaxInt)
	scanner.Split(blockSplitter(scanner))
	return &lineReader{path: path, scanner: scanner}
}

// next reads a line, and reports whether there was a sound one.
func (r *lineReader) next() bool {
	r.line = ""
	if r.block == "" && !r.scanner.Scan() {
		return r.fail(r.scanner.Err())
	} else if r.block == "" {
		r.block = r.scanner.Text()
		r.plain = strings.IndexByte(r.block, '\r') < 0 && checkText(r.block) == nil
	}
	if r.plain {
		r.line, r.block, _ = strings.Cut(r.block, "\n")
	} else {
		r.line, r.block = cutLine(r.block)
		if err := checkText(r.line); err != nil {
			return r.fail(err)
		}
	}
	r.count++
	return true
}

func (r *lineReader) fail(err error) bool {
	if err != nil {
		r.err = At(r.path, r.count+1, err)
	}
	return false
}

// cutLine cuts at the first LF, CRLF or CR.
func cutLine(block string) (line, rest string) {
	line, rest, found := strings.Cut(block, "\r")
	if i := strings.IndexByte(line, '\n'); i >= 0 {
		return line[:i], block[i+1:]
	} else if found {
		rest = strings.TrimPrefix(rest, "\n")
	}
	return line, rest
}

// AllLines yields every line of a file, empty ones too, or ends with an error.
func AllLines(path string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		r, done, err := Open(path)
		if err != nil {
			yield("", err)
			return
		}
		defer done()
		lines := newLineReader(path, r)
		for lines.next() {
			if !yield(lines.line, nil) {
				return
			}
		}
		if lines.err != nil {
			yield("", lines.err)
		}
	}
}

// blockSplitter gives all the whole lines that have been read. A long line is
// searched once, and a line cut by an error is not given.
func blockSplitter(s *bufio.Scanner) bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if !atEOF || s.Err() != nil {
			settled := bytes.TrimSuffix(data, []byte("\r")) // An LF may follow.
			for end = len(settled); end > searched && data[end-1] != '\n' && data[end-1] != '\r'; {
				end--
			}
			if end == searched {
				searched = len(settled)
				return 0, nil, nil
			}
		}
		if end == 0 {
			return 0, nil, nil
		}
		searched = 0
		return end, data[:end], nil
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
				if err = decodeJSON(line, &v); err == nil && check != nil {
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

// decodeJSON words its errors for someone who knows the file and not the program.
func decodeJSON[T any](line string, v *T) error {
	err := json.Unmarshal([]byte(line), v)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		want := strings.NewReplacer("[]", "list of ", "*", "").Replace(wrong.Type.String())
		return fmt.Errorf("%q has a JSON %s, want a %s", strings.ToLower(wrong.Field), wrong.Value, want)
	}
	if err != nil {
		return fmt.Errorf("want one JSON object a line: %w", err)
	}
	return nil
}

// JSONLines collects [JSONSeq].
func JSONLines[T any](path string, check func(T) error) ([]T, error) {
	return collect(JSONSeq(path, check))
}
