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
var Corpora = []Corpus{
	{"cnn", "en", 35}, {"orangesum", "fr", 35}, {"scisumm", "en", 100}, {"klexikon", "de", 240},
	{"qmsum", "en", 112}, {"zh-meetings", "zh", 138}, {"squality", "en", 418}, {"scitldr", "en", 19},
	{"tos", "en", 15}, {"fewsum", "en", 52}, {"ja-headlines", "ja", 20},
}

// Read returns the samples of the part "train" or "test".
func Read(dir, part string) ([]summarize.Sample, error) {
	path := filepath.Join(dir, part+".jsonl")
	if _, err := os.Stat(path); err != nil {
		path += ".gz"
	}
	return corpus.JSONLines[summarize.Sample](path)
}

// Training returns the training samples of several corpora, weighted so that
// each corpus counts the same. Every second one comes again with no language,
// for the sake of the languages that have no stop list or stemmer.
func Training(dirs []string) ([]summarize.Sample, error) {
	const weightWithoutLanguage = 0.5
	var all []summarize.Sample
	for _, dir := range dirs {
		samples, err := Read(dir, "train")
		if err != nil {
			return nil, err
		}
		weight := 1 / float64(len(samples))
		for i, s := range samples {
			s.Weight, s.Corpus = weight, filepath.Base(dir)
			all = append(all, s)
			if i%2 == 0 {
				s.Weight, s.Corpus, s.Language = weightWithoutLanguage*weight, "", "und"
				all = append(all, s)
			}
		}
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
