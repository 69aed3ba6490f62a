package summarize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Sample is a text to learn from.
type Sample struct {
	Text string `json:"text"`
	// References are good summaries of it, at least one. They need not be made of
	// its sentences.
	References []string `json:"references"`
	// Weight is how much it counts beside the others. Zero means 1.
	Weight float64 `json:"weight,omitempty"`
	// Language, if set, replaces FitOptions.Language.
	Language string `json:"language,omitempty"`
	// Corpus names the collection or genre that it belongs to. Where a language
	// with a stemmer has several, a coverage model also learns which common stems
	// summaries favour, and holds those that occur in five texts or more.
	Corpus string `json:"corpus,omitempty"`
}

// FitOptions say what [Fit] trains. The zero value trains a coverage model.
type FitOptions struct {
	// Learner is the kind of model.
	Learner Learner
	// Features are those that [Linear] and [ELM] use. None means all ten.
	Features []Feature
	// Neurons is the size of the hidden layer of an [ELM], up to 500. Zero means 50.
	Neurons int
	// Language is that of all the samples. If it is empty, each sample's is
	// detected.
	Language string
	// StopWords and Stemmer are as in [Options]. A model does not store them.
	StopWords []string
	Stemmer   func(word string) string `json:"-"`
	// Seed draws the hidden layer of an [ELM], and the first weights and the
	// order of training of a coverage model.
	Seed uint64
	// Workers is the most goroutines to use. Zero means GOMAXPROCS.
	Workers int
	// Progress, if not nil, is told how many samples have been read.
	Progress func(done, total int) `json:"-"`
}

const defaultNeurons, maxNeurons = 50, 500

// check validates the options and fills in the defaults.
func (o *FitOptions) check() error {
	if err := learnerNames.Check("FitOptions.Learner", o.Learner); err != nil {
		return err
	}
	if err := checkFeatures("FitOptions.Features", o.Features); err != nil {
		return err
	}
	switch {
	case o.Neurons < 0 || o.Neurons > maxNeurons:
		return fmt.Errorf("FitOptions.Neurons is %d, want 0 to %d", o.Neurons, maxNeurons)
	case o.Neurons > 0 && o.Learner != ELM:
		return fmt.Errorf("FitOptions.Neurons is set, but a %v model has none", o.Learner)
	case len(o.Features) > 0 && o.Learner == CoverageModel:
		return errors.New("FitOptions.Features is set, but a coverage model does not use them")
	case o.Workers < 0:
		return fault.NotNegative("FitOptions.Workers", o.Workers)
	}
	o.Neurons, o.Features = cmp.Or(o.Neurons, defaultNeurons), slices.Sorted(slices.Values(o.Features))
	if len(o.Features) == 0 {
		o.Features = allFeatures()
	}
	return nil
}

func checkFeatures(what string, features []Feature) error {
	for i, f := range features {
		if err := featureNames.Check(fmt.Sprintf("%s[%d]", what, i), f); err != nil {
			return err
		}
		if slices.Contains(features[:i], f) {
			return fmt.Errorf("%s has %v twice", what, f)
		}
	}
	return nil
}

// Fit trains a scorer on texts and their summaries. A hundred samples do
// nearly as well as thousands. A blank text, or one without a reference, is an error.
//
// Time is linear in the texts. A regression keeps 100 bytes for each sentence;
// a coverage model learns from an even sample of the n-grams, which takes 80 MB,
// or up to 250 MB from thousands of samples.
func Fit(ctx context.Context, samples []Sample, opts FitOptions) (model *Model, err error) {
	defer fault.Prefix(packageName, &err)
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	t, err := newTraining(samples, &opts)
	if err != nil {
		return nil, err
	}
	ctx = parallel.Limit(ctx, opts.Workers)
	m := new(Model)
	if opts.Learner == CoverageModel {
		m.network, err = fitNetwork(ctx, t)
	} else {
		m.regression, err = fitRegression(ctx, t)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

var errNothingToLearn = errors.New("no reference has anything in common with its text")

// training is the checked input of Fit.
type training struct {
	samples []Sample
	weights []float64 // the greatest is 1
	terms   termSettings
	opts    *FitOptions
	bytes   float64 // of all the texts
}

func newTraining(samples []Sample, opts *FitOptions) (*training, error) {
	terms, err := newTermSettings(opts.Language, opts.StopWords, opts.Stemmer)
	if err := cmp.Or(opts.check(), err); err != nil {
		return nil, err
	}
	if len(samples) == 0 {
		return nil, errors.New("there are no samples")
	}
	t := &training{samples, make([]float64, len(samples)), terms, opts, 0}
	for i, s := range samples {
		if s.Weight < 0 || math.IsNaN(s.Weight) || math.IsInf(s.Weight, 0) {
			return nil, fmt.Errorf("sample %d: the weight is %v, want a finite number of 0 or more", i, s.Weight)
		}
		t.weights[i] = cmp.Or(s.Weight, 1)
		t.bytes += float64(len(s.Text))
	}
	greatest := slices.Max(t.weights)
	for i := range t.weights {
		t.weights[i] /= greatest
	}
	return t, nil
}

// learner learns from sample i, which has been prepared as d.
type learner func(w *workspace, d *Document, i int)

// read passes each sample to learn, in parallel. If wanted is not nil, it picks them.
func (t *training) read(ctx context.Context, wanted func(*Sample) bool, report func(int, int), learn learner) error {
	progress := parallel.NewProgress(report, len(t.samples))
	return parallel.For(ctx, len(t.samples), func(i int) error {
		s := &t.samples[i]
		if wanted != nil && !wanted(s) {
			return nil
		}
		language, err := lang.Parse(s.Language)
		if err != nil {
			return fault.At(err, "sample %d", i)
		}
		if strings.TrimSpace(s.Text) == "" {
			return fmt.Errorf("sample %d: the text is blank", i)
		}
		if err := checkReferences(s.References); err != nil {
			return fault.At(err, "sample %d", i)
		}
		w := newWorkspace(ctx)
		defer w.release()
		d := &w.document
		d.reading = reading{termSettings: t.terms}
		d.language = cmp.Or(language, d.language)
		if err := w.readTexts(d, []string{s.Text}); err != nil {
			return atIndex(err, "sample", i)
		}
		if w.chargeScoring(d) {
			learn(w, d, i)
			progress.Add(1)
		}
		return atIndex(w.err(), "sample", i)
	})
}
