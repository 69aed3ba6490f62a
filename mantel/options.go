package mantel

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
)

// ErrTooLarge is wrapped by the error for work that would not fit in memory.
// It is the same value as vsm.ErrTooLarge, which states the limit.
var ErrTooLarge = memory.ErrTooLarge

// Method is a kind of correlation.
type Method int

// The kinds of correlation.
const (
	Pearson  Method = iota // of the values
	Spearman               // of their ranks; tied values share the average rank
	Kendall                // tau-b
)

var methodNames = enum.Names[Method]{"pearson", "spearman", "kendall"}

// String returns "pearson", "spearman" or "kendall".
func (m Method) String() string { return methodNames.String(m) }

// MarshalText returns the name of m.
func (m Method) MarshalText() ([]byte, error) { return methodNames.Marshal(m) }

// UnmarshalText sets m from its name, in any letter case.
func (m *Method) UnmarshalText(name []byte) error { return methodNames.Unmarshal(m, name) }

// Alternative says when a permutation's statistic r′ is as extreme as the
// observed r.
type Alternative int

// The alternative hypotheses.
const (
	Greater  Alternative = iota // r′ ≥ r: the association is positive
	Less                        // r′ ≤ r: it is negative
	TwoSided                    // |r′| ≥ |r|: it is either
)

var alternativeNames = enum.Names[Alternative]{"greater", "less", "two-sided"}

// String returns "greater", "less" or "two-sided".
func (a Alternative) String() string { return alternativeNames.String(a) }

// MarshalText returns the name of a.
func (a Alternative) MarshalText() ([]byte, error) { return alternativeNames.Marshal(a) }

// UnmarshalText sets a from its name, in any letter case.
func (a *Alternative) UnmarshalText(name []byte) error { return alternativeNames.Unmarshal(a, name) }

const (
	defaultPermutations = 999
	maxPermutations     = 1_000_000_000
)

// Options configures a test. The zero value is a one-sided Pearson test with
// 999 permutations.
type Options struct {
	// Method is the kind of correlation. Zero is [Pearson].
	Method Method

	// Alternative is the tail of the test. Zero is [Greater].
	Alternative Alternative

	// Permutations is the number of random permutations, up to 10⁹. Zero means
	// 999. If the objects have no more other arrangements than that, each is
	// tried once instead, and p is exact.
	Permutations int

	// NoPermutations asks only for what needs none: r and, where they are exact,
	// Z and the bound on p. The result's P is then 1.
	NoPermutations bool

	// Strata gives each object a label, and lets only objects with the same
	// label trade places. All pairs still count towards r. Nil puts all
	// objects in one stratum.
	Strata []int

	// Orders lists permutations to use in place of random ones. An order π
	// turns x into x′[i][j] = x[π[i]][π[j]]. It cannot be combined with
	// Permutations or Strata. Nil means random permutations.
	Orders [][]int

	// StopAfter ends the test once that many permutations have been as extreme
	// as the data, which saves most of the work when there is no association
	// and keeps p valid (Besag and Clifford). 10 to 20 is usual. Zero never
	// stops early, and nor does an exact test.
	StopAfter int

	// SkipMissing treats NaN as a missing value instead of an error. Each
	// correlation uses the pairs that both its matrices have, which are found,
	// and ranked if need be, anew after each permutation.
	SkipMissing bool

	// KeepNull fills [Result.Null]. Every permutation is then summed in
	// float64, which is several times slower.
	KeepNull bool

	// Seed determines the random permutations. Zero is a seed like any other.
	Seed uint64

	// Workers limits the number of goroutines. Zero means GOMAXPROCS. It does
	// not affect the result.
	Workers int

	// Progress, if not nil, is told how many permutations are done.
	Progress func(done, total int) `json:"-"`
}

func (o *Options) check() error {
	switch {
	case o.Permutations < 0 || o.Permutations > maxPermutations:
		return fmt.Errorf("Options.Permutations is %d, want 0 to %d", o.Permutations, maxPermutations)
	case o.StopAfter < 0:
		return fmt.Errorf("Options.StopAfter is %d, want 0 or more", o.StopAfter)
	case o.NoPermutations && (o.Permutations > 0 || o.Orders != nil):
		return errors.New("Options.NoPermutations cannot be combined with Permutations or Orders")
	case o.Orders != nil && (o.Permutations > 0 || o.Strata != nil):
		return errors.New("Options.Orders cannot be combined with Permutations or Strata")
	case o.Orders != nil && len(o.Orders) == 0:
		return errors.New("Options.Orders is empty")
	}
	return cmp.Or(
		methodNames.Check("Options.Method", o.Method),
		alternativeNames.Check("Options.Alternative", o.Alternative),
		fault.NotNegative("Options.Workers", o.Workers),
	)
}
