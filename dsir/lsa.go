package dsir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/store"
	"github.com/lexspace/lexspace/vsm"
)

// LSAOptions say how many topics to find, and how exactly. The zero value is the
// recommended setting.
type LSAOptions struct {
	// Dimensions is the number of topics, at most 1,000. Zero means 100.
	Dimensions int
	// Tolerance, from 1e-12 to 1, bounds each topic's residual ‖AᵀAv − σ²v‖/σ², or
	// that of its left vector if there are fewer documents than terms. Zero means
	// 0.1, which is a little more exact than scikit-learn's TruncatedSVD.
	Tolerance float64
	// Seed chooses the random start.
	Seed uint64
	// Workers is the most goroutines that the fit and its result use for one call.
	// Zero means GOMAXPROCS. It changes no result and is not saved.
	Workers int
}

const (
	defaultDimensions, maxDimensions = 100, 1000
	defaultTolerance, minTolerance   = 0.1, 1e-12
)

func (o LSAOptions) check() error {
	switch {
	case o.Dimensions < 0 || o.Dimensions > maxDimensions:
		return fmt.Errorf("LSAOptions.Dimensions is %d, want 0 to %d", o.Dimensions, maxDimensions)
	case o.Tolerance != 0 && !(o.Tolerance >= minTolerance && o.Tolerance <= 1):
		return fmt.Errorf("LSAOptions.Tolerance is %v, want 0, or %g to 1", o.Tolerance, minTolerance)
	}
	return fault.NotNegative("LSAOptions.Workers", o.Workers)
}

// LSA holds the topics of a latent semantic analysis. It is immutable and safe
// for concurrent use.
type LSA struct {
	space   *vsm.Matrix // has no rows, but the columns of those fitted
	svd     linalg.SVD
	workers int
}

// FitLSA finds the topics of documents (Deerwester et al. 1990): the columns of V
// in the truncated singular value decomposition
//
//	A ≈ U·Σ·Vᵀ
//
// of their matrix, which is not centred. There are fewer topics than were asked
// for if the rank of A is less. It is an error if A has no weight.
//
// The method is randomized subspace iteration. Time is linear in the weights and
// in the rows. The topics take 8 bytes for each term in each dimension, and the fit
// at most 40 for each term or document in each, beside a copy of A. One step is
// cubic in the dimensions and cannot be cancelled, which shows from about 300.
func FitLSA(ctx context.Context, docs *vsm.Matrix, opts LSAOptions) (topics *LSA, err error) {
	defer fault.Prefix("dsir", &err)
	if err := cmp.Or(opts.check(), checkMatrix(docs)); err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(parallel.Limit(ctx, opts.Workers))
	defer budget.Close()
	k, tolerance := cmp.Or(opts.Dimensions, defaultDimensions), cmp.Or(opts.Tolerance, defaultTolerance)
	svd, err := linalg.TruncatedSVD(ctx, *csr.Of(docs), k, tolerance, opts.Seed)
	if err != nil {
		return nil, err
	}
	if len(svd.Values) == 0 {
		return nil, fmt.Errorf("the %d documents have no weights", csr.Of(docs).Rows)
	}
	return &LSA{docs.Select(nil), svd, opts.Workers}, nil
}

func checkMatrix(m *vsm.Matrix) error {
	if m == nil || csr.Of(m).Ptr == nil {
		return errors.New("the Matrix is nil or was not made by package vsm")
	}
	return nil
}

func (l *LSA) check() error {
	if l == nil || l.space == nil {
		return errors.New("the LSA is not from FitLSA or LoadLSA")
	}
	return nil
}

// Transform returns A·V: a row for each document, with its weight in each topic.
// For the documents fitted that is U·Σ. They must have the vocabulary of those. To
// search the result, pass it to [vsm.FromDense].
func (l *LSA) Transform(ctx context.Context, docs *vsm.Matrix) (vectors *mat.Dense, err error) {
	defer fault.Prefix("dsir", &err)
	if err := cmp.Or(l.check(), checkMatrix(docs)); err != nil {
		return nil, err
	}
	if terms := csr.Of(docs).Cols; terms != l.svd.V.Rows || !docs.Vocabulary().Equal(l.space.Vocabulary()) {
		return nil, fmt.Errorf("the documents and the topics have different vocabularies, of %d and %d terms: "+
			"transform both with one model", terms, l.svd.V.Rows)
	}
	return docs.Mul(parallel.Limit(ctx, l.workers), l.svd.V.Mat())
}

// Dimensions returns the number of topics.
func (l *LSA) Dimensions() int { return len(l.svd.Values) }

// SingularValues returns the diagonal of Σ, greatest first.
func (l *LSA) SingularValues() []float64 { return slices.Clone(l.svd.Values) }

// Components returns a copy of V: a row for each term, and a column for each
// topic. The sign of a topic makes its largest element positive.
func (l *LSA) Components() *mat.Dense { return linalg.Convert[float64](l.svd.V).Mat() }

// TopTerms returns the k terms with the greatest weights in a topic, greatest
// first. As in gonum, it panics if there is no such topic.
func (l *LSA) TopTerms(topic, k int) []vsm.Term {
	if topic < 0 || topic >= l.Dimensions() {
		panic(mat.ErrColAccess)
	}
	terms := l.svd.V.Rows
	row := csr.Matrix{Rows: 1, Cols: terms, Ptr: []int{0, terms}, Idx: make([]int, terms), Val: make([]float64, terms)}
	for j := range terms {
		row.Idx[j], row.Val[j] = j, l.svd.V.Row(j)[topic]
	}
	return withRows(l.space, row).TopTerms(0, k)
}

// withRows returns a matrix like m with other cells, which must be valid.
func withRows(m *vsm.Matrix, rows csr.Matrix) *vsm.Matrix {
	other := *m
	*csr.Of(&other) = rows
	return &other
}

// Save writes the topics, with their vocabulary, in the library's versioned and
// checksummed format.
func (l *LSA) Save(w io.Writer) (err error) {
	defer fault.Prefix("dsir", &err)
	if err := l.check(); err != nil {
		return err
	}
	return store.Save(w, store.DSIRLSA, func(w *store.Writer) {
		w.Nested(l.space.Save)
		store.WriteFloats(w, l.svd.Values, store.Double)
		store.WriteFloats(w, l.svd.V.Data, store.Double)
	})
}

// LoadLSA reads what [LSA.Save] wrote, and no further. A file that is cut short,
// altered or of a newer format is an error.
func LoadLSA(r io.Reader) (topics *LSA, err error) {
	defer fault.Prefix("dsir", &err)
	l := new(LSA)
	err = store.Load(r, store.DSIRLSA, func(r *store.Reader) {
		r.Nested(func(nested io.Reader) (err error) {
			l.space, err = vsm.LoadMatrix(nested)
			return err
		})
		values, elements := store.ReadFloats[float64](r, store.Double), store.ReadFloats[float64](r, store.Double)
		if !r.OK() {
			return
		}
		terms, k := csr.Of(l.space).Cols, len(values)
		l.svd = linalg.SVD{Values: values, V: linalg.Dense{Rows: terms, Cols: k, Stride: k, Data: elements}}
		r.Check(k > 0 && k <= terms && int64(len(elements)) == int64(terms)*int64(k), "its topics do not fit its terms")
	})
	if err != nil {
		return nil, err
	}
	return l, nil
}
