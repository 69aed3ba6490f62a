package summarize_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/store"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
)

var learners = []summarize.Learner{summarize.CoverageModel, summarize.Linear, summarize.ELM}

// reports returns texts whose summary is their one sentence of new words,
// which is what no built-in method would choose.
func reports(n int, seed uint64) (samples []summarize.Sample) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range n {
		sentences := make([]string, 10)
		for i := range sentences {
			for range 8 {
				sentences[i] += fmt.Sprintf(" W%d", random.IntN(12))
			}
		}
		novel := random.IntN(len(sentences))
		sentences[novel] = strings.ReplaceAll(" V1 V2 V3 V4 V5 V6 V7 V8", "V", fmt.Sprintf("V%d", novel))
		samples = append(samples, summarize.Sample{Text: strings.Join(sentences, ".") + ".", References: []string{sentences[novel][1:] + "."}})
	}
	return samples
}

func fit(t testing.TB, opts summarize.FitOptions) *summarize.Model {
	t.Helper()
	model, err := summarize.Fit(t.Context(), reports(40, 1), opts)
	testkit.OK(t, err)
	return model
}

func saved(t testing.TB, model *summarize.Model) []byte {
	t.Helper()
	var file bytes.Buffer
	testkit.OK(t, model.Save(&file))
	return file.Bytes()
}

// hits counts the new reports, of 20, whose summary a scorer finds.
func hits(t *testing.T, scorer summarize.Scorer) (n int) {
	t.Helper()
	for _, s := range reports(20, 2) {
		if summary(t, s.Text, summarize.Options{Sentences: 1, Scorer: scorer}).String() == s.References[0] {
			n++
		}
	}
	return n
}

func TestFitLearnsWhatTheReferencesHold(t *testing.T) {
	if n := hits(t, summarize.Coverage); n > 5 {
		t.Fatalf("the default finds %d of 20, so the task proves nothing", n)
	}
	for _, learner := range learners {
		if n := hits(t, fit(t, summarize.FitOptions{Learner: learner})); n < 20 {
			t.Errorf("%v finds %d of 20", learner, n)
		}
	}
	for feature, learns := range map[summarize.Feature]bool{summarize.LowFrequency: true, summarize.Position: false} {
		if n := hits(t, fit(t, summarize.FitOptions{Learner: summarize.Linear, Features: []summarize.Feature{feature}})); (n > 10) != learns {
			t.Errorf("%v alone finds %d of 20", feature, n)
		}
	}
}

func TestWeightsDecideBetweenSamples(t *testing.T) {
	novel, opening := reports(20, 1), reports(20, 3)
	for i, s := range opening {
		opening[i].References = strings.Split(s.Text, ".")[:1]
	}
	for _, learner := range learners {
		for weight, findsNovel := range map[float64]bool{1e-3: true, 1e3: false} {
			for i := range opening {
				opening[i].Weight = weight
			}
			model, err := summarize.Fit(t.Context(), slices.Concat(novel, opening), summarize.FitOptions{Learner: learner})
			testkit.OK(t, err)
			if n := hits(t, model); (n > 10) != findsNovel {
				t.Errorf("%v with the rival samples at %g finds %d of 20", learner, weight, n)
			}
		}
	}
}

func TestFitDependsOnlyOnTheSeed(t *testing.T) {
	testkit.Procs(t, 4)
	for _, learner := range learners {
		one := saved(t, fit(t, summarize.FitOptions{Learner: learner, Workers: 1}))
		if !bytes.Equal(one, saved(t, fit(t, summarize.FitOptions{Learner: learner, Workers: 4}))) {
			t.Errorf("%v depends on the workers", learner)
		}
		if same := bytes.Equal(one, saved(t, fit(t, summarize.FitOptions{Learner: learner, Seed: 1}))); same != (learner == summarize.Linear) {
			t.Errorf("%v is the same under another seed: %t", learner, same)
		}
	}
}

func TestBadTraining(t *testing.T) {
	good := summarize.Sample{Text: "Cats purr. Dogs bark.", References: []string{"Cats purr."}}
	for want, opts := range map[string]summarize.FitOptions{
		"FitOptions.Learner is 3":               {Learner: 3},
		"FitOptions.Features[0] is 10":          {Learner: summarize.Linear, Features: []summarize.Feature{10}},
		"FitOptions.Features has entropy twice": {Learner: summarize.Linear, Features: []summarize.Feature{summarize.Entropy, summarize.Entropy}},
		"FitOptions.Features is set":            {Features: []summarize.Feature{summarize.Entropy}},
		"FitOptions.Neurons is 501":             {Learner: summarize.ELM, Neurons: 501},
		"FitOptions.Neurons is set":             {Learner: summarize.Linear, Neurons: 5},
		"FitOptions.Workers is -1":              {Workers: -1},
		`Language: unknown language "xx"`:       {Language: "xx"},
	} {
		_, err := summarize.Fit(t.Context(), []summarize.Sample{good}, opts)
		testkit.Fails(t, err, "summarize: "+want)
	}
	for _, learner := range learners {
		for want, samples := range map[string][]summarize.Sample{
			"there are no samples":                              nil,
			"sample 1: the text is blank":                       {good, {References: good.References}},
			"sample 1: there is no reference":                   {good, {Text: good.Text}},
			"sample 0: invalid UTF-8 at byte 1":                 {{Text: "a\xff", References: good.References}},
			"sample 0: the weight is NaN":                       {{Text: good.Text, References: good.References, Weight: math.NaN()}},
			"no reference has anything in common with its text": {{Text: good.Text, References: []string{"Fish swim."}}},
		} {
			_, err := summarize.Fit(t.Context(), samples, summarize.FitOptions{Learner: learner})
			testkit.Fails(t, err, "summarize: "+want)
		}
		testkit.Cancels(t, func(ctx context.Context) error {
			_, err := summarize.Fit(ctx, reports(5, 1), summarize.FitOptions{Learner: learner})
			return err
		})
	}
}

func storedFile(t testing.TB, learner summarize.Learner, version int) []byte {
	t.Helper()
	file, err := os.ReadFile(fmt.Sprintf("testdata/%v.v%d.lexspace", learner, version))
	testkit.OK(t, err)
	return file
}

func load(t testing.TB, file []byte) *summarize.Model {
	t.Helper()
	model, err := summarize.LoadModel(bytes.NewReader(file))
	testkit.OK(t, err)
	return model
}

// The two versions find different terms in this text.
func TestAVersion1ModelKeepsItsTermsWhenSavedAgain(t *testing.T) {
	d, err := summarize.NewDocument(t.Context(), article+" The WHO ﬁnds that the US finds it.", "en")
	testkit.OK(t, err)
	for _, learner := range learners {
		old := load(t, storedFile(t, learner, 1))
		want, err := old.Score(t.Context(), d)
		testkit.OK(t, err)
		got, err := load(t, saved(t, old)).Score(t.Context(), d)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%v gives %v, %v, want %v", learner, got, err, want)
		}
	}
}

// genres returns texts of two corpora whose summary is the sentence that has
// some favoured words. Nothing else tells it from the others.
func genres(n int, seed uint64, named bool) (samples []summarize.Sample) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		sentences := make([]string, 6)
		for k := range sentences {
			sentences[k] = strings.ReplaceAll("Wa Wb Wc Wd We.", "W", fmt.Sprintf("W%d", k))
		}
		s := summarize.Sample{References: []string{sentences[0]}, Language: "en"}
		random.Shuffle(len(sentences), func(a, b int) { sentences[a], sentences[b] = sentences[b], sentences[a] })
		s.Text = strings.Join(sentences, " ")
		if named {
			s.Corpus = fmt.Sprint(i % 2)
		}
		samples = append(samples, s)
	}
	return samples
}

func favouredHits(t *testing.T, model *summarize.Model) (n int) {
	for _, s := range genres(20, 2, false) {
		if summary(t, s.Text, summarize.Options{Sentences: 1, Scorer: model, Language: "en"}).String() == s.References[0] {
			n++
		}
	}
	return n
}

func TestOnlyNamedCorporaGivePriors(t *testing.T) {
	for _, named := range []bool{true, false} {
		model, err := summarize.Fit(t.Context(), genres(40, 1, named), summarize.FitOptions{})
		testkit.OK(t, err)
		file := saved(t, model)
		if n := favouredHits(t, load(t, file)); (n == 20) != named || bytes.Contains(file, []byte("w0a")) != named {
			t.Errorf("with names %t, the model finds %d of 20", named, n)
		}
	}
}

func TestStoredFilesLoad(t *testing.T) {
	for _, learner := range learners {
		if n := hits(t, load(t, storedFile(t, learner, 1))); n < 20 {
			t.Errorf("%v of version 1 finds %d of 20", learner, n)
		}
		file, count := storedFile(t, learner, 2), func(m *summarize.Model) int { return hits(t, m) }
		if learner == summarize.CoverageModel {
			count = func(m *summarize.Model) int { return favouredHits(t, m) }
		}
		model := load(t, file)
		if n := count(model); n < 20 || !bytes.Equal(saved(t, model), file) {
			t.Errorf("%v finds %d of 20, or is not saved as it was", learner, n)
		}
		_, err := summarize.LoadModel(bytes.NewReader(file[:len(file)/2]))
		testkit.Fails(t, err, "summarize: ")
	}
	testkit.Fails(t, new(summarize.Model).Save(new(bytes.Buffer)), "summarize: the model is not from Fit")
}

func FuzzLoadModel(f *testing.F) {
	for _, learner := range learners {
		content, err := store.Unseal(bytes.NewReader(storedFile(f, learner, 2)), store.SummarizeModel)
		testkit.OK(f, err)
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		if model, err := summarize.LoadModel(store.Seal(store.SummarizeModel, content)); err == nil {
			opts := summarize.Options{Words: 30, Scorer: model}
			checkSummary(t, []string{article}, opts, summary(t, article, opts))
		}
	})
}
