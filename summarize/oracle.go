package summarize

import (
	"context"
	"errors"
	"slices"
)

// Oracle returns a scorer that knows the reference summaries. It takes in turn
// the sentence that adds most of their unigrams and bigrams for its length, and
// so shows about how well any choice of sentences could do. No references, or
// invalid UTF-8 in one, is an error when the scorer is used.
func Oracle(references ...string) Scorer { return oracle{slices.Clone(references)} }

type oracle struct{ references []string }

func (o oracle) Score(ctx context.Context, d *Document) ([]float64, error) { return score(ctx, o, d) }

func (o oracle) check() error { return checkReferences(o.references) }

func checkReferences(references []string) error {
	if !slices.ContainsFunc(references, func(s string) bool { n, _ := firstWords(s, 1); return n > 0 }) {
		return errors.New("there is no reference summary")
	}
	return checkInput(references, "reference")
}

func (o oracle) rate(w *workspace, d *Document, opts *Options) (Rating, error) {
	c := w.newCoverage(d, opts)
	if !w.charge(c.grams.len(), 16+4*len(o.references)) {
		return nil, w.err()
	}
	for _, counts := range w.inReferences(d, c.grams, o.references) {
		for g, count := range counts {
			c.expected[g] += float64(count) / float64(len(o.references))
		}
	}
	return c, nil
}
