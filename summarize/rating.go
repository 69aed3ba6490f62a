package summarize

import (
	"cmp"
	"context"
	"errors"

	"github.com/lexspace/lexspace/internal/fault"
)

// Rating is a scorer's view of one document while its summary grows. It is used
// by one goroutine, and for one summary.
type Rating interface {
	// Value rates sentence i as the next choice, cut to the given number of words
	// if it is longer. It is finite, and higher is better.
	Value(i, words int) float64
	// Take notes that sentence i is in the summary. No value may rise as a
	// result: only the best sentence is rated afresh, until it stays the best.
	Take(i int)
	// IsFiller is asked when sentence i is next only because better ones are too
	// long. It reports whether the summary is better off without it, given its
	// value and that of a better one.
	IsFiller(i int, value, better float64) bool
}

// Adaptive is a [Scorer] that knows what has been chosen already, as [Coverage]
// does. It returns a new [Rating] for each summary. It is given the summary's
// options without their Scorer, so it can build on [Document.Rate].
type Adaptive func(ctx context.Context, d *Document, opts Options) (Rating, error)

// Score rates every sentence of d as for the first choice under zero [Options].
func (a Adaptive) Score(ctx context.Context, d *Document) ([]float64, error) { return score(ctx, a, d) }

func (a Adaptive) check() error {
	if a == nil {
		return errors.New("the function is nil")
	}
	return nil
}

func (a Adaptive) rate(w *workspace, d *Document, opts *Options) (Rating, error) {
	given := *opts
	given.Scorer = nil
	rating, err := a(w.ctx, d, given)
	if err == nil && rating == nil {
		err = errors.New("the rating is nil")
	}
	return checked{rating, w}, fault.At(err, "Options.Scorer")
}

// checked is a caller's rating, which stops the work if a value is not finite.
type checked struct {
	Rating
	w *workspace
}

func (c checked) Value(i, words int) float64 {
	value := c.Rating.Value(i, words)
	c.w.checkValue(i, value)
	return value
}

// Rate returns the rating that opts.Scorer would make the summary of d by,
// before any query. An [Adaptive] scorer that returns it unchanged gives the same
// summaries as that scorer.
func (d *Document) Rate(ctx context.Context, opts Options) (rating Rating, err error) {
	defer fault.Prefix(packageName, &err)
	if err := d.checkOptions(&opts); err != nil {
		return nil, err
	}
	if d.Len() == 0 {
		return fixed(nil), nil
	}
	w := newWorkspace(ctx)
	defer w.release()
	rating, err = w.rate(d, &opts)
	w.floats, w.ints = slab[float64]{}, slab[int32]{} // They are the rating's now.
	if c, ok := rating.(checked); ok {
		rating = c.Rating
	}
	if err := cmp.Or(err, w.err()); err != nil {
		return nil, err
	}
	return rating, nil
}

// fixed is a rating that no choice changes.
type fixed []float64

func (f fixed) Value(i, _ int) float64            { return f[i] }
func (fixed) Take(int)                            {}
func (fixed) IsFiller(int, float64, float64) bool { return false }
