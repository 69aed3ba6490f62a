package translate

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/vsm"
)

// TestOptions configure [Test], [TestAll] and [TestRidge]. The zero value is
// the paper's setting.
type TestOptions struct {
	// Documents is n, the number of test documents in a split, at least 2. Zero
	// means 500, or half of a corpus of under 1,000.
	Documents int
	// Reference is the number of reference documents. Zero means all the rest.
	Reference int
	// Splits is how many times the documents are drawn. Zero means 30.
	Splits int
	// P0 is the proportion of the null hypothesis, below 1. Zero means 0.9.
	P0 float64
	// Level is the error level of the proportion test, below 1. Zero means 0.025.
	Level float64
	// Permutations is the number for the Mantel test of each pair of languages,
	// which TestAll and TestRidge add. Zero means 999.
	Permutations int
	// NoPermutations asks for Mantel's r alone, which is much quicker.
	NoPermutations bool
	// Seed decides the splits and the permutations. The splits are the same for
	// all corpora of one size, so their results compare split by split.
	Seed uint64
	// Workers limits the goroutines. Zero means GOMAXPROCS.
	Workers int
	// Progress, if not nil, is told how much of the work is done.
	Progress func(done, total int) `json:"-"`
}

func (o TestOptions) check() error {
	switch {
	case o.Documents < 0 || o.Documents == 1:
		return fmt.Errorf("TestOptions.Documents is %d, want 0 or at least 2", o.Documents)
	case !(o.P0 >= 0 && o.P0 < 1):
		return fmt.Errorf("TestOptions.P0 is %v, want it in [0, 1)", o.P0)
	case !(o.Level >= 0 && o.Level < 1):
		return fmt.Errorf("TestOptions.Level is %v, want it in [0, 1)", o.Level)
	case o.NoPermutations && o.Permutations > 0:
		return errors.New("TestOptions.NoPermutations cannot be combined with Permutations")
	}
	return cmp.Or(
		fault.NotNegative("TestOptions.Reference", o.Reference), fault.NotNegative("TestOptions.Splits", o.Splits),
		fault.NotNegative("TestOptions.Permutations", o.Permutations), fault.NotNegative("TestOptions.Workers", o.Workers))
}

// Result is the outcome of the nearest translation test in one direction.
type Result struct {
	// N0 is the share of test documents whose translation is strictly the
	// nearest, over the splits. Its interval is for this corpus, not for others
	// like it.
	N0 Interval `json:"n0"`
	// NR is the share for which invariance is not shown, because f is not above
	// Threshold.
	NR Interval `json:"nr"`
	// Threshold is
	//
	//	p0 + t·√(p0(1 − p0)/n)
	//
	// where t is the normal quantile of the error level. With the default p0 and
	// level it is above 1 for fewer than 35 test documents: so few can show
	// nothing, and NR is 1.
	Threshold float64 `json:"threshold"`
	// Splits has each split's documents and counts.
	Splits []Split `json:"splits"`
	// Failures lists the documents that were ever missed, the worst first.
	Failures []Failure `json:"failures"`
}

// Split is one draw of test and reference documents, and its outcome. The
// results of one call share their lists of documents.
type Split struct {
	// Documents are the rows of the test documents, in order.
	Documents []int `json:"documents"`
	// Reference are those of the reference documents, or nil for all the rest.
	Reference []int `json:"reference"`
	// F holds the paper's f_i for each of Documents: the share of the other
	// targets that are further from it than its translation is.
	F []float64 `json:"f"`
	// N0 counts the f that are 1, and NR those that are not above the threshold.
	N0 int `json:"n0"`
	NR int `json:"nr"`
}

// Failure is a source document whose translation was not always the nearest.
type Failure struct {
	// Index is the document's row.
	Index int `json:"index"`
	// Tested counts the splits that tested it, Missed those in which it did not
	// count towards N0, and Far those in which it counted towards NR.
	Tested int `json:"tested"`
	Missed int `json:"missed"`
	Far    int `json:"far"`
}

// Test is the nearest translation test of Besançon and Rajman. Row i of target
// is the translation of row i of source; their vocabularies are unrelated.
//
// Each split draws n test documents and some reference documents D_1 … D_N. A
// test document d has the similarity vector
//
//	V(d) = (cos(d, D_1), …, cos(d, D_N))
//
// in its own language, and is compared with the n targets by the cosine of
// those vectors. A target within 10⁻⁹ of the translation ties with it and is not
// further away. If a document or its translation has a zero vector, its f is 0.
//
// A split takes at most 2n²N operations and 16nN bytes for each language. With
// the paper's narrow vocabulary it takes far less, whatever N is. Up to 1 GiB
// more is used where that saves time.
func Test(ctx context.Context, source, target *vsm.Matrix, opts TestOptions) (result Result, err error) {
	defer fault.Prefix("translate", &err)
	ctx, budget := memory.Open(parallel.Limit(ctx, opts.Workers))
	defer budget.Close()
	e, err := testMatrices(ctx, []string{"source", "target"}, []*vsm.Matrix{source, target}, opts)
	if err != nil {
		return Result{}, err
	}
	return e.result(0, 1), nil
}

func testMatrices(ctx context.Context, names []string, matrices []*vsm.Matrix,
	opts TestOptions) (*experiment, error) {
	sizes := make([]int, len(matrices))
	for a, m := range matrices {
		if m == nil {
			return nil, fmt.Errorf("the matrix of %s is nil", names[a])
		}
		sizes[a], _ = m.Dims()
	}
	if err := checkAligned(names, sizes); err != nil {
		return nil, err
	}
	e, err := newExperiment(ctx, len(matrices), sizes[0], opts)
	if err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(ctx) // The results outlive what follows.
	defer budget.Close()
	docs := make([]csr.Matrix, len(matrices))
	for a, m := range matrices {
		// Each weight is copied three times: scaled, selected and inverted.
		if err := memory.Charge(ctx, 36*float64(csr.Of(m).Len()), "copies of %s", names[a]); err != nil {
			return nil, err
		}
		docs[a] = csr.Of(m).Unit()
	}
	return e, e.run(ctx, docs)
}
