package main

import (
	"context"
	"math"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/rouge"
	"github.com/lexspace/lexspace/summarize"
)

// experiment is a corpus, prepared once for all the summarisers.
type experiment struct {
	train, test []summarize.Sample
	documents   []*summarize.Document
	opts        summarize.Options
	rouge       *rouge.Scorer
}

func newExperiment(ctx context.Context, train, test []summarize.Sample, opts summarize.Options) (*experiment, error) {
	// One summary checks the options and settles the language.
	const enough = 10
	first, err := summarize.Together(ctx, textsOf(test[:min(len(test), enough)]), opts)
	if err != nil {
		return nil, err
	}
	opts.Language = first.Language
	if opts.Words == 0 && opts.Sentences == 0 {
		opts.Words = meanWords(train)
	}
	e := &experiment{train: train, test: test, documents: make([]*summarize.Document, len(test)), opts: opts}
	e.rouge, err = rouge.New(rouge.Options{
		Metrics: []rouge.Metric{rouge.N(1), rouge.N(2), rouge.W(1.2)},
		Stem:    opts.Language != "", Language: opts.Language,
	})
	if err != nil {
		return nil, err
	}
	return e, cli.Each(ctx, len(test), func(i int) (err error) {
		e.documents[i], err = summarize.NewDocument(ctx, test[i].Text, opts.Language)
		return err
	})
}

func meanWords(samples []summarize.Sample) int {
	words, references := 0, 0
	for _, s := range samples {
		for _, reference := range s.References {
			words, references = words+summarize.CountWords(reference), references+1
		}
	}
	return max(1, int(math.Round(float64(words)/float64(references))))
}

// The tables in which the summarisers are printed.
const (
	unsupervised = "Table 2: unsupervised methods"
	regressions  = "Table 3: regression methods"
	others       = "Beyond the paper"
)

// system is a summariser under test.
type system struct {
	name, table string
	// baseline is the system that it is compared with besides lead.
	baseline string
	prepare  preparer
}

// preparer trains a system if need be, and returns its scorer for each test text.
type preparer func(context.Context) (func(summarize.Sample) summarize.Scorer, error)

func always(s summarize.Scorer) preparer {
	return func(context.Context) (func(summarize.Sample) summarize.Scorer, error) {
		return func(summarize.Sample) summarize.Scorer { return s }, nil
	}
}

func oracle(context.Context) (func(summarize.Sample) summarize.Scorer, error) {
	return func(s summarize.Sample) summarize.Scorer { return summarize.Oracle(s.References...) }, nil
}

func (e *experiment) systems() []system {
	var systems []system
	add := func(table string, methods ...summarize.Method) {
		for _, m := range methods {
			systems = append(systems, system{m.String(), table, "lead", always(m)})
		}
	}
	add(unsupervised, summarize.Lead, summarize.Luhn, summarize.Random, summarize.LSA, summarize.HITS, summarize.ERBS)
	systems = append(systems, e.regressions("lr", summarize.Linear)...)
	systems = append(systems, e.regressions("elm", summarize.ELM)...)
	add(others, summarize.LexRank, summarize.TextRank, summarize.Coverage)
	return append(systems, system{"oracle", others, "lead", oracle})
}

// regressions returns a learner on the first eight features alone, and with
// entropy, relevance and both.
func (e *experiment) regressions(name string, learner summarize.Learner) (systems []system) {
	for _, extra := range []string{"", "+e", "+r", "+e+r"} {
		var features []summarize.Feature
		for f := range summarize.Entropy {
			features = append(features, f)
		}
		if strings.Contains(extra, "+e") {
			features = append(features, summarize.Entropy)
		}
		if strings.Contains(extra, "+r") {
			features = append(features, summarize.Relevance)
		}
		prepare := func(ctx context.Context) (func(summarize.Sample) summarize.Scorer, error) {
			model, err := e.fit(ctx, summarize.FitOptions{Learner: learner, Features: features})
			return func(summarize.Sample) summarize.Scorer { return model }, err
		}
		systems = append(systems, system{name + extra, regressions, name, prepare})
	}
	return systems
}

func (e *experiment) fit(ctx context.Context, opts summarize.FitOptions) (*summarize.Model, error) {
	opts.Language, opts.Seed = e.opts.Language, e.opts.Seed
	return summarize.Fit(ctx, e.train, opts)
}

// score returns a system's ROUGE on each test text.
func (e *experiment) score(ctx context.Context, prepare preparer) ([]rouge.Scores, error) {
	scorerFor, err := prepare(ctx)
	if err != nil {
		return nil, err
	}
	pairs := make([]rouge.Pair, len(e.test))
	err = cli.Each(ctx, len(pairs), func(i int) error {
		opts := e.opts
		opts.Scorer = scorerFor(e.test[i])
		summary, err := e.documents[i].Summarize(ctx, opts)
		pairs[i] = rouge.Pair{Candidate: summary.String(), References: e.test[i].References}
		return err
	})
	if err != nil {
		return nil, err
	}
	return e.rouge.ScoreAll(ctx, pairs)
}

// compare scores the systems, each of which must follow its baseline.
func (e *experiment) compare(ctx context.Context, systems []system) (*report, error) {
	r := &report{Language: e.opts.Language, Words: e.opts.Words, Sentences: e.opts.Sentences}
	r.Train, r.Test = len(e.train), len(e.test)
	progress := cli.Progress("evaluating")
	scores := map[string][]rouge.Scores{}
	for _, s := range systems {
		var err error
		scores[s.name], err = e.score(ctx, s.prepare)
		if err != nil {
			return nil, err
		}
		row := result{Name: s.name, table: s.table, baseline: s.baseline, Against: map[string]perMetric[difference]{}}
		row.perMetric, err = e.mean(scores[s.name])
		if err != nil {
			return nil, err
		}
		for _, baseline := range []string{"lead", s.baseline} {
			if _, done := row.Against[baseline]; done || baseline == s.name {
				continue
			}
			c, err := e.rouge.Compare(ctx, scores[s.name], scores[baseline], rouge.BootstrapOptions{Seed: e.opts.Seed})
			if err != nil {
				return nil, err
			}
			row.Against[baseline] = perMetric[difference]{difference(c[0].F), difference(c[1].F), difference(c[2].F)}
		}
		r.Summarizers = append(r.Summarizers, row)
		if progress != nil {
			progress(len(scores), len(systems))
		}
	}
	return r, nil
}

func (e *experiment) mean(scores []rouge.Scores) (perMetric[score], error) {
	mean, err := e.rouge.Mean(scores)
	if err != nil {
		return perMetric[score]{}, err
	}
	at := func(i int) score { return score{mean.Values[i].Precision, mean.Values[i].Recall, mean.Values[i].F} }
	return perMetric[score]{at(0), at(1), at(2)}, nil
}

// sweep scores ERBS over a range of γ, in both directions.
func (e *experiment) sweep(ctx context.Context) (points []point, err error) {
	for _, direction := range []summarize.Direction{summarize.Later, summarize.Both} {
		for _, gamma := range []float64{0, 0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 2, 2.5, 3, 4, 5} {
			scores, err := e.score(ctx, always(summarize.EntropyRelevance(gamma, direction)))
			if err != nil {
				return nil, err
			}
			mean, err := e.mean(scores)
			if err != nil {
				return nil, err
			}
			points = append(points, point{gamma, direction, mean})
		}
	}
	return points, nil
}
