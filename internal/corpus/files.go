// Package corpus reads the data that tests, benchmarks and training use.
package corpus

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
)

// Text returns the content of a file, which may be gzipped.
func Text(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if r, err = gzip.NewReader(file); err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
	}
	var text strings.Builder
	_, err = io.Copy(&text, r)
	return text.String(), err
}

// Lines returns the lines of such a file.
func Lines(path string) ([]string, error) {
	text, err := Text(path)
	if err != nil {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n"), nil
}

// JSONLines returns the value on each line.
func JSONLines[T any](path string) ([]T, error) {
	lines, err := Lines(path)
	values := make([]T, len(lines))
	for i, line := range lines {
		if err := json.Unmarshal([]byte(line), &values[i]); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return values, err
}
