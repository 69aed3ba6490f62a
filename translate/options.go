package translate

import (
	"cmp"
	"fmt"

	"github.com/lexspace/lexspace/internal/enum"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
)

// ErrTooLarge is wrapped by the error for work that would not fit in memory.
// It is the same value as vsm.ErrTooLarge, which states the limit.
var ErrTooLarge = memory.ErrTooLarge

// Method is how a [Space] places a document x among the reference documents,
// whose term weights are the unit rows of R.
type Method int

// These are the methods.
const (
	// Ridge gives the mixture of reference documents that best rebuilds x:
	//
	//	(RRᵀ + I)⁻¹ R x
	//
	// The terms are the character 4-grams of each word, or the shorter ones of
	// [vsm.Options.ScriptGrams], with the weight (1 + ln tf)·√ln((N+1)/df) in a
	// set of N reference documents. It needs no stemmer and no stop list. Such a
	// space also learns a lexicon.
	Ridge Method = iota
	// Paper gives the similarity vector Rx of Besançon and Rajman, with the
	// terms and weights of [vsm.Paper]. It needs some hundreds of reference
	// documents, and misses far more translations than Ridge.
	Paper
)

var methodNames = enum.Names[Method]{"ridge", "paper"}

// String returns "ridge" or "paper".
func (m Method) String() string { return methodNames.String(m) }

// MarshalText returns the method's name.
func (m Method) MarshalText() ([]byte, error) { return methodNames.Marshal(m) }

// UnmarshalText sets m to the method of that name.
func (m *Method) UnmarshalText(name []byte) error { return methodNames.Unmarshal(m, name) }

const (
	defaultDimensions = 2048
	maxDimensions     = 16384
)

// Options configure [Fit]. The zero value is the recommended setting.
type Options struct {
	// Method is how documents are placed. Zero means [Ridge].
	Method Method
	// Dimensions is the greatest length of a vector, up to 16,384. Zero means
	// 2,048. A reference set no larger than that has a dimension for each
	// document. In a larger one, runs of consecutive documents share one.
	Dimensions int
	// Workers limits the goroutines of Fit and of the work done in the space.
	// Zero means GOMAXPROCS.
	Workers int
	// Progress, if not nil, is told how many languages have been fitted.
	Progress func(done, total int) `json:"-"`
}

func (o Options) check() error {
	if o.Dimensions < 0 || o.Dimensions > maxDimensions {
		return fmt.Errorf("Options.Dimensions is %d, want 0 to %d", o.Dimensions, maxDimensions)
	}
	return cmp.Or(methodNames.Check("Options.Method", o.Method), fault.NotNegative("Options.Workers", o.Workers))
}

// dimensions returns the length of the vectors for n reference documents.
func (o Options) dimensions(n int) int { return min(n, cmp.Or(o.Dimensions, defaultDimensions)) }
