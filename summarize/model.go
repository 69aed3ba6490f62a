package summarize

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"slices"
	"sync"

	"github.com/lexspace/lexspace/internal/enum"
)

// Learner is a kind of model that [Fit] can train.
type Learner int

// The learners.
const (
	// CoverageModel is the kind behind the [Coverage] method.
	CoverageModel Learner = iota
	// Linear is the paper's least-squares regression of a sentence's ROUGE-2
	// precision on its features.
	Linear
	// ELM is the paper's extreme learning machine: the same regression on a layer
	// of sigmoid neurons whose weights are drawn at random.
	ELM
)

var learnerNames = enum.Names[Learner]{"coverage", "linear", "elm"}

// String returns "coverage", "linear" or "elm".
func (l Learner) String() string { return learnerNames.String(l) }

// MarshalText returns the learner's name.
func (l Learner) MarshalText() ([]byte, error) { return learnerNames.Marshal(l) }

// UnmarshalText sets l to the learner of that name, in any letter case.
func (l *Learner) UnmarshalText(name []byte) error { return learnerNames.Unmarshal(l, name) }

// Model is a [Scorer] that comes from [Fit] or [LoadModel]. It applies to any
// language, and holds no words unless [Sample.Corpus] was set. It is immutable and
// safe for concurrent use.
type Model struct {
	// One of these is set.
	network    *network
	regression *regression
	// version1 is set for a model that was first stored in that format, and so
	// knows the terms of that version.
	version1 bool
}

// Score rates every sentence of d as for the first choice under zero [Options].
// A regression's scores are its estimates of ROUGE-2 precision.
func (m *Model) Score(ctx context.Context, d *Document) ([]float64, error) { return score(ctx, m, d) }

func (m *Model) check() error {
	if m == nil || m.network == nil && m.regression == nil {
		return errors.New("the model is not from Fit or LoadModel")
	}
	return nil
}

func (m *Model) rate(w *workspace, d *Document, opts *Options) (_ Rating, err error) {
	if m.version1 {
		d, err = w.reanalyze(d, termSettings{d.language, true, d.own})
		if err != nil {
			return nil, err
		}
	}
	if m.network != nil {
		return m.network.rate(w, d, opts)
	}
	return m.regression.rate(w, d), nil
}

// Learner returns the kind of model.
func (m *Model) Learner() Learner {
	switch {
	case m == nil || m.regression == nil:
		return CoverageModel
	case m.regression.neurons.Rows > 0:
		return ELM
	}
	return Linear
}

// Coefficients are those of a regression, over features x scaled as by
// [Document.Features]. A sentence's score is
//
//	Intercept + Σ Weights[j]·x[Features[j]]                              if [Linear]
//	Σ Weights[k]·sigmoid(Neurons[k][0] + Σ Neurons[k][1+j]·x[Features[j]])  if [ELM]
type Coefficients struct {
	Features  []Feature   `json:"features"`
	Intercept float64     `json:"intercept"`
	Weights   []float64   `json:"weights"`
	Neurons   [][]float64 `json:"neurons,omitempty"`
}

// Coefficients returns a copy of those of a [Linear] or [ELM] model. For any
// other, ok is false.
func (m *Model) Coefficients() (c Coefficients, ok bool) {
	if m.Learner() == CoverageModel {
		return c, false
	}
	r := m.regression
	c.Features, c.Weights = slices.Clone(r.features), slices.Clone(r.beta)
	if m.Learner() == Linear {
		c.Intercept, c.Weights = c.Weights[0], c.Weights[1:]
	}
	for k := range r.neurons.Rows {
		c.Neurons = append(c.Neurons, slices.Clone(r.neurons.Row(k)))
	}
	return c, true
}

//go:embed default.lexspace
var defaultFile []byte

var defaultModel = sync.OnceValues(func() (*Model, error) { return LoadModel(bytes.NewReader(defaultFile)) })
