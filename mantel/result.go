package mantel

import "fmt"

// Result is the outcome of a test.
type Result struct {
	// Method and Alternative are those of the test.
	Method      Method      `json:"method"`
	Alternative Alternative `json:"alternative"`

	// R is the correlation, in [-1, 1].
	R float64 `json:"r"`

	// P is the p-value
	//
	//	p = (1 + b) / (1 + m)
	//
	// where b of the m permutations are at least as extreme as the data, ties
	// included. It is never zero. If the test stopped early, p = b / m.
	P float64 `json:"p"`

	// Z is the distance of R from the mean of the permuted statistics, in their
	// standard deviations, or 0 if they do not vary.
	Z float64 `json:"z"`

	// ExactZ reports that Z is over all n! permutations, by a formula that needs
	// none of them. That is so for Pearson's and Spearman's r with no controls,
	// strata, orders or missing cells. Otherwise Z is over the permutations used.
	ExactZ bool `json:"exact_z"`

	// Bound is the most that p could be if every permutation were tried, given an
	// exact Z: 1/(1 + Z²) in the tail of the alternative (Cantelli), and 1/Z² for
	// both tails. It assumes no distribution, so it is usually far above p. It is
	// 1 without an exact Z.
	Bound float64 `json:"bound"`

	// CKA is set by the tests of cosines. It is [CKA] for the rows scaled to
	// length 1.
	CKA float64 `json:"cka,omitempty"`

	// Spatial reports that the test is [TestSpatial], so that surrogates stand for
	// the permutations. Expected is then their mean r: what autocorrelation alone
	// gives.
	Spatial  bool    `json:"spatial,omitempty"`
	Expected float64 `json:"expected,omitempty"`

	// Permutations is m, the number of permutations used. It leaves out the
	// observed arrangement, and any under which r is undefined, as it can be
	// with missing values or in a partial test.
	Permutations int `json:"permutations"`

	// Exact reports that every possible arrangement was tried.
	Exact bool `json:"exact"`

	// Asymmetric reports that a matrix differs from its transpose by more than
	// rounding, so that the cells on both sides of the diagonal were used.
	Asymmetric bool `json:"asymmetric"`

	// Null holds the statistic under each permutation used, in order, if
	// [Options.KeepNull] is set.
	Null []float64 `json:"null,omitempty"`
}

// String returns the result on one line, with its method and tail.
func (r Result) String() string {
	line := fmt.Sprintf("%v r = %.4f", r.Method, r.R)
	if r.Asymmetric {
		line += " on asymmetric matrices"
	}
	if r.Permutations == 0 {
		return line
	}
	count := fmt.Sprintf("%d permutations", r.Permutations)
	switch {
	case r.Exact:
		count = "exact"
	case r.Spatial:
		count = fmt.Sprintf("%d spatial surrogates with mean r = %.4f", r.Permutations, r.Expected)
	}
	return fmt.Sprintf("%s, p = %.4g (%v, %s)", line, r.P, r.Alternative, count)
}

// Pair is the result for two of several matrices.
type Pair struct {
	// X and Y are the indexes of the matrices, with X < Y.
	X int `json:"x"`
	Y int `json:"y"`
	Result
}

// String returns the indexes and the result on one line.
func (p Pair) String() string { return fmt.Sprintf("%d and %d: %v", p.X, p.Y, p.Result) }
