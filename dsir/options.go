package dsir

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

// Options say what a profile counts and how it is scaled. The zero value is
// centred profiles over sentences.
type Options struct {
	// Context is what two terms must share to co-occur.
	Context Context
	// Window is how many terms apart, at most 1,000, two may be in the [Window]
	// context. Zero means 5.
	Window int
	// Scaling turns counts into profiles.
	Scaling Scaling
	// ContextTerms is how many of the model's terms a profile counts: those in
	// the most documents. Zero means 2,000.
	ContextTerms int
	// Workers is the most goroutines that the fit and the profiles use for one
	// call. Zero means GOMAXPROCS. It changes no result and is not saved.
	Workers int
}

const (
	defaultWindow       = 5
	maxWindow           = 1000
	defaultContextTerms = 2000
)

// Context is what two terms must share to co-occur. No term co-occurs with
// itself.
type Context int

// The contexts.
const (
	Sentence Context = iota // cᵢⱼ counts the sentences that hold both
	Window                  // the pairs of their occurrences near each other in a text, stop words aside
	Document                // the texts that hold both
)

// Scaling is how a unit's counts become its profile.
type Scaling int

// The scalings. A unit that occurs with no context term has a zero profile in
// each.
const (
	Centered   Scaling = iota // the stochastic profile less that of the whole corpus
	Stochastic                // the counts divided by their sum
	Raw                       // the counts
)

var (
	contextNames = enum.Names[Context]{"sentence", "window", "document"}
	scalingNames = enum.Names[Scaling]{"centered", "stochastic", "raw"}
)

// String returns the context's name, such as "sentence".
func (c Context) String() string { return contextNames.String(c) }

// MarshalText returns the context's name.
func (c Context) MarshalText() ([]byte, error) { return contextNames.Marshal(c) }

// UnmarshalText sets the context from its name.
func (c *Context) UnmarshalText(name []byte) error { return contextNames.Unmarshal(c, name) }

// String returns the scaling's name, such as "centered".
func (s Scaling) String() string { return scalingNames.String(s) }

// MarshalText returns the scaling's name.
func (s Scaling) MarshalText() ([]byte, error) { return scalingNames.Marshal(s) }

// UnmarshalText sets the scaling from its name.
func (s *Scaling) UnmarshalText(name []byte) error { return scalingNames.Unmarshal(s, name) }

func (o Options) check() error {
	switch {
	case o.Window < 0 || o.Window > maxWindow:
		return fmt.Errorf("Options.Window is %d, want 0 to %d", o.Window, maxWindow)
	case o.Window > 0 && o.Context != Window:
		return fmt.Errorf("Options.Window is %d, but Options.Context is %v, not window", o.Window, o.Context)
	case o.ContextTerms < 0:
		return fmt.Errorf("Options.ContextTerms is %d, want 0 or more", o.ContextTerms)
	}
	return cmp.Or(contextNames.Check("Options.Context", o.Context), scalingNames.Check("Options.Scaling", o.Scaling),
		fault.NotNegative("Options.Workers", o.Workers))
}
