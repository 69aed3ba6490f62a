// Package summaries reads a corpus of texts and their summaries: a folder with
// train.jsonl and test.jsonl, either of which may be gzipped, and each with a
// {"text", "references"} object a line.
package summaries

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lexspace/lexspace/internal/input"
	"github.com/lexspace/lexspace/summarize"
)

// Corpus is one of those that the default model was trained on.
type Corpus struct {
	Name, Language string
	// Words is the budget at which it is scored.
	Words int
}

// Corpora are the folders under data/summaries.
var Corpora = []Corpus{{"cnn", "en", 35}, {"orangesum", "fr", 35}, {"scisumm", "en", 100}, {"klexikon", "de", 240}}

// Read returns the samples of the part "train" or "test".
func Read(dir, part string) ([]summarize.Sample, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	for _, name := range []string{part + ".jsonl", part + ".jsonl.gz"} {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err != nil {
			continue
		}
		samples, err := input.JSONLines(path, check)
		if err == nil && len(samples) == 0 {
			err = fmt.Errorf("%s: there are no texts", path)
		}
		return samples, err
	}
	return nil, fmt.Errorf("%s: there is no %s.jsonl or %[2]s.jsonl.gz", dir, part)
}

func check(s summarize.Sample) error {
	switch {
	case strings.TrimSpace(s.Text) == "":
		return errors.New(`"text" is missing or blank`)
	case strings.TrimSpace(strings.Join(s.References, "")) == "":
		return errors.New(`"references" is missing or blank`)
	}
	return nil
}

// Training returns the training samples of several corpora, weighted so that
// each corpus counts the same.
func Training(dirs []string) ([]summarize.Sample, error) {
	var all []summarize.Sample
	for _, dir := range dirs {
		samples, err := Read(dir, "train")
		if err != nil {
			return nil, err
		}
		for i := range samples {
			samples[i].Weight = 1 / float64(len(samples))
		}
		all = append(all, samples...)
	}
	return all, nil
}

// Texts returns the texts of the samples.
func Texts(samples []summarize.Sample) []string {
	texts := make([]string, len(samples))
	for i, s := range samples {
		texts[i] = s.Text
	}
	return texts
}
