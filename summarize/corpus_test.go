package summarize_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lexspace/lexspace/internal/corpus/summaries"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/rouge"
	"github.com/lexspace/lexspace/summarize"
)

var methods = []summarize.Method{
	summarize.Coverage, summarize.ERBS, summarize.Lead, summarize.Random, summarize.Luhn,
	summarize.LSA, summarize.HITS, summarize.LexRank, summarize.TextRank,
}

func corpus(t testing.TB, name, part string) []summarize.Sample {
	t.Helper()
	samples, err := summaries.Read(testkit.Data(t, "data/summaries/"+name), part)
	testkit.OK(t, err)
	return samples
}

// bestOfSumy is the best ROUGE-1 and the best ROUGE-2 of sumy 0.11's methods on
// each test file, as internal/tools/bench/peers/sumy_rouge.py prints them.
var bestOfSumy = map[string]f1{"cnn": {26.98, 8.29}, "orangesum": {29.07, 8.02}, "scisumm": {38.60, 11.40}, "klexikon": {34.95, 5.34}}

// f1 is ROUGE-1 and ROUGE-2, in percent.
type f1 [2]float64

// testSet is the test file of a corpus.
type testSet struct {
	summaries.Corpus
	samples   []summarize.Sample
	documents []*summarize.Document
	rouge     *rouge.Scorer
}

type testSets []testSet

func readTestSets(t *testing.T) (sets testSets) {
	for _, c := range summaries.Corpora {
		set := testSet{Corpus: c, samples: corpus(t, c.Name, "test")}
		var err error
		set.rouge, err = rouge.New(rouge.Options{Metrics: []rouge.Metric{rouge.N(1), rouge.N(2)}, Stem: true, Language: c.Language})
		testkit.OK(t, err)
		for _, s := range set.samples {
			d, err := summarize.NewDocument(t.Context(), s.Text, "")
			testkit.OK(t, err)
			set.documents = append(set.documents, d)
		}
		sets = append(sets, set)
	}
	return sets
}

// row logs a line of a Markdown table, and returns the scores on each corpus
// followed by their mean.
func (sets testSets) row(t *testing.T, name string, options func(testSet, summarize.Sample) summarize.Options) (row []f1) {
	var mean f1
	for _, set := range sets {
		var cell f1
		for i, s := range set.samples {
			summary, err := set.documents[i].Summarize(t.Context(), options(set, s))
			testkit.OK(t, err)
			for k, score := range set.rouge.Score(summary.String(), s.References...).Values {
				cell[k] += 100 * score.F / float64(len(set.samples))
				mean[k] += 100 * score.F / float64(len(set.samples)*len(sets))
			}
		}
		row = append(row, cell)
	}
	row = append(row, mean)
	for _, cell := range row {
		name += fmt.Sprintf(" | %.2f / %.2f", cell[0], cell[1])
	}
	t.Logf("| %s |", name)
	return row
}

// filling is the usual protocol: the word budget, with the last sentence cut.
func filling(scorer summarize.Scorer) func(testSet, summarize.Sample) summarize.Options {
	return func(set testSet, _ summarize.Sample) summarize.Options {
		return summarize.Options{Words: set.Words, Truncate: true, Scorer: scorer}
	}
}

// TestAccuracy prints the accuracy tables when it is run with -v.
func TestAccuracy(t *testing.T) {
	sets := readTestSets(t)
	mean := len(sets)
	rows := map[summarize.Method][]f1{}
	for _, method := range methods {
		rows[method] = sets.row(t, method.String(), filling(method))
	}
	sets.row(t, "erbs, both directions", filling(summarize.EntropyRelevance(1.2, summarize.Both)))
	oracle := sets.row(t, "oracle", func(set testSet, s summarize.Sample) summarize.Options {
		return filling(summarize.Oracle(s.References...))(set, s)
	})
	coverage, lead := rows[summarize.Coverage], rows[summarize.Lead]
	for i, set := range sets {
		if got, sumy := coverage[i], bestOfSumy[set.Name]; got[0] < sumy[0]+2 || got[1] < sumy[1]+1 || got[0] < lead[i][0] || got[0] > oracle[i][0] {
			t.Errorf("%s: the default has %.2f, sumy %.2f, lead %.2f and the oracle %.2f", set.Name, got, sumy, lead[i], oracle[i])
		}
	}
	if coverage[mean][0] < lead[mean][0]+4 {
		t.Errorf("the default's mean is %.2f and lead's %.2f", coverage[mean], lead[mean])
	}

	t.Run("other budgets", func(t *testing.T) {
		const wordsPerSentence = 22
		for _, budget := range []struct {
			name string
			of   func(words int) summarize.Options
		}{
			{"whole sentences", func(words int) summarize.Options { return summarize.Options{Words: words} }},
			{"budget in sentences", func(words int) summarize.Options {
				return summarize.Options{Sentences: (words + wordsPerSentence/2) / wordsPerSentence}
			}},
		} {
			var means []float64
			for _, method := range []summarize.Method{summarize.Coverage, summarize.ERBS, summarize.Lead} {
				means = append(means, sets.row(t, method.String()+", "+budget.name, func(set testSet, _ summarize.Sample) summarize.Options {
					opts := budget.of(set.Words)
					opts.Scorer = method
					return opts
				})[mean][0])
			}
			if means[0] < slices.Max(means) {
				t.Errorf("%s: the default, ERBS and lead have %.2f", budget.name, means)
			}
		}
	})

	t.Run("corpus left out", func(t *testing.T) {
		training := make([][]summarize.Sample, len(sets))
		for i, set := range sets {
			var err error
			training[i], err = summaries.Training([]string{testkit.Data(t, "data/summaries/"+set.Name)})
			testkit.OK(t, err)
		}
		models := map[string]*summarize.Model{}
		for i, set := range sets {
			var err error
			models[set.Name], err = summarize.Fit(t.Context(), slices.Concat(slices.Concat(training[:i], training[i+1:])...), summarize.FitOptions{})
			testkit.OK(t, err)
		}
		got := sets.row(t, "coverage, corpus left out", func(set testSet, s summarize.Sample) summarize.Options {
			return filling(models[set.Name])(set, s)
		})[mean]
		for _, rival := range []summarize.Method{summarize.ERBS, summarize.Lead} {
			if want := rows[rival][mean]; got[0] < want[0] || got[1] < want[1] {
				t.Errorf("the mean is %.2f, and that of %v %.2f", got, rival, want)
			}
		}
	})
}
