package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/summarize"
)

// readPart returns the samples of the part "train" or "test".
func readPart(dir, part string) ([]summarize.Sample, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	for _, name := range []string{part + ".jsonl", part + ".jsonl.gz"} {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err != nil {
			continue
		}
		samples, err := input.JSONLines(path, checkSample)
		if err == nil && len(samples) == 0 {
			err = fmt.Errorf("%s: there are no texts", path)
		}
		return samples, err
	}
	return nil, fmt.Errorf("%s: there is no %s.jsonl or %[2]s.jsonl.gz", dir, part)
}

func checkSample(s summarize.Sample) error {
	switch {
	case strings.TrimSpace(s.Text) == "":
		return errors.New(`"text" is missing or blank`)
	case strings.TrimSpace(strings.Join(s.References, "")) == "":
		return errors.New(`"references" is missing or blank`)
	}
	return nil
}

func textsOf(samples []summarize.Sample) []string {
	texts := make([]string, len(samples))
	for i, s := range samples {
		texts[i] = s.Text
	}
	return texts
}
