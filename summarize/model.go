package summarize

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"sync"

	"github.com/lexspace/lexspace/internal/enum"
)

// Learner is a kind of model that [Fit] can train.
type Learner int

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

// Model is a [Scorer] that comes from [Fit] or [LoadModel]. It holds no words,
// so it applies to any language. It is immutable and safe for concurrent use.
type Model struct {
	// One of these is set.
	network    *network
	regression *regression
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

func (m *Model) rate(w *workspace, d *Document, opts *Options) (rating, error) {
	if m.network != nil {
		return m.network.rate(w, d, opts)
	}
	return m.regression.rate(w, d), nil
}

//go:embed default.lexspace
var defaultFile []byte

var defaultModel = sync.OnceValues(func() (*Model, error) { return LoadModel(bytes.NewReader(defaultFile)) })
