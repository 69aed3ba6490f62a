// Package summaries reads a corpus of texts and their summaries: a folder with
// train.jsonl and test.jsonl, which may be gzipped, each with a
// {"text", "references"} object a line.
package summaries

import (
	"os"
	"path/filepath"

	"github.com/lexspace/lexspace/internal/corpus"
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
	path := filepath.Join(dir, part+".jsonl")
	if _, err := os.Stat(path); err != nil {
		path += ".gz"
	}
	return corpus.JSONLines[summarize.Sample](path)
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
