package summarize

import (
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/store"
)

// Save writes the model in the library's file format. It takes a few kilobytes,
// and about ten bytes for each stem that it holds.
func (m *Model) Save(w io.Writer) (err error) {
	defer fault.Prefix(packageName, &err)
	if err := m.check(); err != nil {
		return err
	}
	return store.Save(w, store.SummarizeModel, func(w *store.Writer) {
		w.String(m.Learner().String())
		w.Bool(m.version1)
		if m.network != nil {
			m.network.write(w)
			return
		}
		store.WriteSlice(w, m.regression.features, func(f Feature) { w.Int(int(f)) })
		store.WriteSlice(w, m.regression.neurons.Data, w.Float)
		store.WriteSlice(w, m.regression.beta, w.Float)
	})
}

// LoadModel reads what [Model.Save] wrote, and no more. A damaged file is an
// error.
func LoadModel(r io.Reader) (model *Model, err error) {
	defer fault.Prefix(packageName, &err)
	m := new(Model)
	err = store.Load(r, store.SummarizeModel, func(r *store.Reader) {
		var learner Learner
		r.Fail(learner.UnmarshalText([]byte(r.String())))
		m.version1 = r.Version() == 1 || r.Bool()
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

func (n *network) write(w *store.Writer) {
	store.WriteSlice(w, n.weights[:], w.Float32)
	store.WriteSlice(w, slices.Sorted(maps.Keys(n.priors)), func(code string) {
		l := n.priors[code]
		var figures []byte
		for _, e := range l.entries {
			figures = append(figures, byte(int8(e.commonness/priorStep)), byte(int8(e.lift/priorStep)))
		}
		w.String(code)
		w.String(strings.Join(l.stems.Words(), "\n"))
		w.String(string(figures))
	})
}

func readNetwork(r *store.Reader) *network {
	n, weights := &network{priors: priorTables{}}, readCoefficients(r, r.Float32)
	if r.Version() == 1 {
		// It gives the inputs that came later no weight.
		const hidden = version1InputCount * units
		if r.Check(len(weights) == hidden+units, "%d weights, want %d", len(weights), hidden+units) {
			copy(n.weights[:], weights[:hidden])
			copy(n.outputs().Row(holds), weights[hidden:])
		}
		return n
	}
	r.Check(len(weights) == len(n.weights), "%d weights, want %d", len(weights), len(n.weights))
	copy(n.weights[:], weights)
	store.ReadSlice(r, func() *priorTable {
		code := r.String()
		n.priors[code] = readPriorTable(r)
		return n.priors[code]
	})
	return n
}

func readPriorTable(r *store.Reader) *priorTable {
	const bytesPerStem = 48
	stems, figures, l := r.String(), r.Bytes(), new(priorTable)
	if len(figures) == 0 || r.Charge(float64(len(figures)/2)*bytesPerStem, "the priors") != nil {
		return l
	}
	if !r.Check(len(figures) == 2*(1+strings.Count(stems, "\n")), "the priors do not match their stems") {
		return l
	}
	l.stems.Grow(len(figures) / 2)
	l.entries = make([]prior, len(figures)/2)
	for stem := range strings.SplitSeq(stems, "\n") {
		commonness, lift := float32(int8(figures[0])), float32(int8(figures[1]))
		l.entries[l.stems.Add(stem)], figures = prior{commonness * priorStep, lift * priorStep}, figures[2:]
	}
	return l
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
