package summarize_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	files "github.com/lexspace/lexspace/internal/corpus"
	"github.com/lexspace/lexspace/internal/corpus/summaries"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/rouge"
	"github.com/lexspace/lexspace/summarize"
	"github.com/lexspace/lexspace/vsm"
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
		set.rouge, err = rouge.New(rouge.Options{Metrics: []rouge.Metric{rouge.N(1), rouge.N(2)}, Stem: true, Language: c.Language, Combine: rouge.Pooled})
		testkit.OK(t, err)
		set.documents = prepareAll(t, set.samples, "")
		sets = append(sets, set)
	}
	return sets
}

func prepareAll(t *testing.T, samples []summarize.Sample, language string) (documents []*summarize.Document) {
	for _, s := range samples {
		d, err := summarize.NewDocument(t.Context(), s.Text, language)
		testkit.OK(t, err)
		documents = append(documents, d)
	}
	return documents
}

// The first corpora are articles and papers, and the rest are of other genres.
const articleCorpora = 4

// scores are those on each corpus.
type scores []f1

func (s scores) mean() (mean f1) {
	for _, cell := range s {
		mean = f1{mean[0] + cell[0]/float64(len(s)), mean[1] + cell[1]/float64(len(s))}
	}
	return mean
}

func (s scores) articles() f1    { return s[:articleCorpora].mean() }
func (s scores) otherGenres() f1 { return s[articleCorpora:].mean() }

type optionsFor func(testSet, summarize.Sample) summarize.Options

// score leaves out the names of speakers, which a budget of words does not count.
func (set testSet) score(t *testing.T, options optionsFor) (cell f1) {
	for i, s := range set.samples {
		summary, err := set.documents[i].Summarize(t.Context(), options(set, s))
		testkit.OK(t, err)
		var text strings.Builder
		for _, c := range summary.Sentences {
			text.WriteString(c.Text + "\n")
		}
		for k, score := range set.rouge.Score(text.String(), s.References...).Values {
			cell[k] += 100 * score.F / float64(len(set.samples))
		}
	}
	return cell
}

// row logs a line of a Markdown table: each corpus, and then the two means.
func (sets testSets) row(t *testing.T, name string, options optionsFor) (row scores) {
	for _, set := range sets {
		row = append(row, set.score(t, options))
	}
	for _, cell := range slices.Concat(row, scores{row.articles(), row.otherGenres()}) {
		name += fmt.Sprintf(" | %.2f / %.2f", cell[0], cell[1])
	}
	t.Logf("| %s |", name)
	return row
}

// filling is the usual protocol: the word budget, with the last sentence cut.
func filling(scorer summarize.Scorer) optionsFor {
	return func(set testSet, _ summarize.Sample) summarize.Options {
		return summarize.Options{Words: set.Words, Truncate: true, Scorer: scorer}
	}
}

var leftOut = flag.Bool("left-out", false, "also train without each corpus in turn, which takes a minute")

// TestAccuracy prints the accuracy tables when it is run with -v.
func TestAccuracy(t *testing.T) {
	sets := readTestSets(t)
	rows := map[summarize.Method]scores{}
	for _, method := range methods {
		rows[method] = sets.row(t, method.String(), filling(method))
	}
	sets.row(t, "erbs, both directions", filling(summarize.EntropyRelevance(1.2, summarize.Both)))
	oracle := sets.row(t, "oracle", func(set testSet, s summarize.Sample) summarize.Options {
		return filling(summarize.Oracle(s.References...))(set, s)
	})
	coverage, lead := rows[summarize.Coverage], rows[summarize.Lead]
	for i, set := range sets {
		got, sumy := coverage[i], bestOfSumy[set.Name]
		tie := 0.0
		if set.Name == "tos" {
			tie = 0.5 // No method is clearly better than lead there.
		}
		if got[0] < sumy[0]+2 || got[1] < sumy[1]+1 || got[0] < lead[i][0]-tie || got[0] > oracle[i][0] {
			t.Errorf("%s: the default has %.2f, sumy %.2f, lead %.2f and the oracle %.2f", set.Name, got, sumy, lead[i], oracle[i])
		}
	}
	if articles, others := coverage.articles(), coverage.otherGenres(); articles[0] < 37.13 || others[0] < 34.5 {
		t.Errorf("the default has %.2f on articles and %.2f on other genres", articles, others)
	}

	t.Run("no stop list or stemmer", func(t *testing.T) {
		file, err := os.Open("../testdata/v1/default.lexspace")
		testkit.OK(t, err)
		defer file.Close()
		version1, err := summarize.LoadModel(file)
		testkit.OK(t, err)
		for _, set := range sets[:2] {
			set.documents = prepareAll(t, set.samples, "und")
			got, old := set.score(t, filling(summarize.Coverage)), set.score(t, filling(version1))
			t.Logf("%s: %.2f, and %.2f with the model of version 1", set.Name, got, old)
			if set.Name == "cnn" && got[0] < old[0] {
				t.Error("the default is worse")
			}
		}
	})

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
				}).mean()[0])
			}
			if means[0] < slices.Max(means) {
				t.Errorf("%s: the default, ERBS and lead have %.2f", budget.name, means)
			}
		}
	})

	t.Run("corpus left out", func(t *testing.T) {
		if !*leftOut {
			t.Skip("-left-out is not set")
		}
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
		})
		if got.articles()[0] < rows[summarize.ERBS].articles()[0] || got.otherGenres()[0] < 31.5 {
			t.Errorf("the means are %.2f and %.2f", got.articles(), got.otherGenres())
		}
	})
}

// questioned is an article of XQuAD.
type questioned struct {
	Text      string
	Questions []struct {
		Query  string
		Answer int `json:"answer_start"`
	}
}

// bm25 returns a scorer of the sentences of d for each question.
func bm25(t *testing.T, d *summarize.Document, a questioned) (scorers []summarize.Scorer) {
	var sentences, queries []string
	for _, s := range d.Sentences() {
		sentences = append(sentences, s.Text)
	}
	for _, q := range a.Questions {
		queries = append(queries, q.Query)
	}
	model, docs, err := vsm.Fit(t.Context(), sentences, vsm.Options{Language: d.Language(), Weighting: vsm.BM25(1.2, 0.75)})
	testkit.OK(t, err)
	asked, err := model.Transform(t.Context(), queries)
	testkit.OK(t, err)
	found, err := vsm.NewIndex(docs).Search(t.Context(), asked, d.Len())
	testkit.OK(t, err)
	for _, matches := range found {
		scores := make([]float64, d.Len())
		for _, m := range matches {
			scores[m.Index] = m.Score
		}
		scorers = append(scorers, given(scores...))
	}
	return scorers
}

// The even articles were used for tuning, and the odd ones were not.
func TestAnswersSurvive(t *testing.T) {
	var meanGain float64
	for language, words := range map[string]int{"en": 100, "de": 100, "zh": 180} {
		articles, err := files.JSONLines[questioned](testkit.Data(t, "data/questions/"+language+".jsonl.gz"))
		testkit.OK(t, err)
		for _, budget := range []summarize.Options{{Sentences: 1}, {Words: words}} {
			var asked, ours, theirs [2]float64 // by parity
			for i, a := range articles {
				d, err := summarize.NewDocument(t.Context(), a.Text, "")
				testkit.OK(t, err)
				for k, rival := range bm25(t, d, a) {
					q, focused, ranked := a.Questions[k], budget, budget
					focused.Query, ranked.Scorer = q.Query, rival
					asked[i%2]++
					ours[i%2] += holdsOffset(t, d, focused, q.Answer)
					theirs[i%2] += holdsOffset(t, d, ranked, q.Answer)
				}
			}
			percent := func(n [2]float64) float64 { return 100 * (n[0] + n[1]) / (asked[0] + asked[1]) }
			t.Logf("%s, %d words: %.1f against %.1f; on the odd articles %.1f against %.1f", language, budget.Words,
				percent(ours), percent(theirs), 100*ours[1]/asked[1], 100*theirs[1]/asked[1])
			if percent(ours) <= percent(theirs) {
				t.Error("BM25 is as good")
			}
			meanGain += float64(budget.Sentences) * (percent(ours) - percent(theirs)) / 3
		}
	}
	if meanGain < 2 {
		t.Errorf("one sentence holds the answer only %.1f points more often than under BM25", meanGain)
	}
}

func holdsOffset(t *testing.T, d *summarize.Document, opts summarize.Options, offset int) float64 {
	s, err := d.Summarize(t.Context(), opts)
	testkit.OK(t, err)
	if slices.ContainsFunc(s.Sentences, func(c summarize.Choice) bool { return c.Start <= offset && offset < c.End }) {
		return 1
	}
	return 0
}
