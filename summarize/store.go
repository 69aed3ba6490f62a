package summarize

import (
	"io"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/store"
)

// Save writes the model in the library's file format. It takes a few kilobytes.
func (m *Model) Save(w io.Writer) (err error) {
	defer fault.Prefix(packageName, &err)
	if err := m.check(); err != nil {
		return err
	}
	return store.Save(w, store.SummarizeModel, func(w *store.Writer) {
		w.String(m.learner().String())
		if m.network != nil {
			store.WriteSlice(w, m.network.weights[:], w.Float32)
			return
		}
		store.WriteSlice(w, m.regression.features, func(f Feature) { w.Int(int(f)) })
		store.WriteSlice(w, m.regression.neurons.Data, w.Float)
		store.WriteSlice(w, m.regression.beta, w.Float)
	})
}

func (m *Model) learner() Learner {
	switch {
	case m.network != nil:
		return CoverageModel
	case m.regression.neurons.Rows > 0:
		return ELM
	}
	return Linear
}

// LoadModel reads what [Model.Save] wrote, and no more. A damaged file is an
// error.
func LoadModel(r io.Reader) (model *Model, err error) {
	defer fault.Prefix(packageName, &err)
	m := new(Model)
	err = store.Load(r, store.SummarizeModel, func(r *store.Reader) {
		var learner Learner
		r.Fail(learner.UnmarshalText([]byte(r.String())))
		if learner == CoverageModel {
			m.network = readNetwork(r)
		} else {
			m.regression = readRegression(r, learner)
		}
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func readNetwork(r *store.Reader) *network {
	n, weights := new(network), readCoefficients(r, r.Float32)
	r.Check(len(weights) == len(n.weights), "%d weights, want %d", len(weights), len(n.weights))
	copy(n.weights[:], weights)
	return n
}

func readRegression(r *store.Reader, learner Learner) *regression {
	features := store.ReadSlice(r, func() Feature { return Feature(r.Int()) })
	r.Fail(checkFeatures("features", features))
	neurons, beta := readCoefficients(r, r.Float), readCoefficients(r, r.Float)
	width, rows := 1+len(features), 0
	if learner == ELM {
		rows = len(beta)
	}
	fits := learner == Linear && len(beta) == width || rows > 0 && rows <= maxNeurons
	r.Check(fits && len(features) > 0 && len(neurons) == rows*width,
		"%d coefficients and %d hidden weights for %d features", len(beta), len(neurons), len(features))
	return &regression{features, linalg.Dense{Rows: rows, Cols: width, Stride: width, Data: neurons}, beta}
}

// readCoefficients refuses numbers so large that a score could overflow.
func readCoefficients[T float32 | float64](r *store.Reader, read func() T) []T {
	const largest = 1e15
	coefficients := store.ReadSlice(r, read)
	isHuge := func(c T) bool { return math.Abs(float64(c)) > largest }
	r.Check(!slices.ContainsFunc(coefficients, isHuge), "a coefficient is beyond ±%g", largest)
	return coefficients
}
