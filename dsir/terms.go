package dsir

import (
	"context"
	"errors"
	"fmt"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
	"github.com/lexspace/lexspace/vsm"
)

// ErrUnknownTerm is wrapped by the error for a word that has no profile.
var ErrUnknownTerm = errors.New("unknown term")

// Cooccurrences returns the k context terms with the greatest values above zero
// in a word's profile, greatest first. The word is a term, or else anything
// that the model reduces to one, such as "Fishing" for fish.
func (p *Profiles) Cooccurrences(ctx context.Context, word string, k int) (terms []vsm.Term, err error) {
	defer fault.Prefix("dsir", &err)
	_, profile, err := p.profile(ctx, word, k)
	if err != nil {
		return nil, err
	}
	return best(profile, k, func(j int) string { return p.model.Vocabulary().Term(p.columns[j]) }), nil
}

// Neighbors returns the k other terms whose profiles have the greatest cosines
// above zero with a word's, greatest first. Such terms keep the same company,
// even if they never meet. The word is as for [Profiles.Cooccurrences]. Time is
// linear in the size of the profiles.
func (p *Profiles) Neighbors(ctx context.Context, word string, k int) (terms []vsm.Term, err error) {
	defer fault.Prefix("dsir", &err)
	unit, profile, err := p.profile(ctx, word, k)
	if err != nil {
		return nil, err
	}
	cosines, shift := make([]float64, p.counts.Rows), linalg.Dot(p.background, profile)
	const blockSize = 512
	err = parallel.Blocks(parallel.Limit(ctx, p.opts.Workers), len(cosines), blockSize, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			if norms := p.norms[unit] * p.norms[i]; i != unit && norms > 0 {
				cosines[i] = min(1, (p.scales[i]*p.counts.RowDot(i, profile)-shift)/norms)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return best(cosines, k, p.units.Vocabulary().Term), nil
}

// profile returns a word's unit and its profile, by context term.
func (p *Profiles) profile(ctx context.Context, word string, k int) (int, []float64, error) {
	if err := p.check(); err != nil {
		return 0, nil, err
	}
	if k < 1 {
		return 0, nil, fmt.Errorf("k is %d, want 1 or more", k)
	}
	unit, ok := p.units.Vocabulary().Column(word)
	if !ok {
		encoded, err := p.units.Encode(ctx, []string{word})
		if err != nil {
			return 0, nil, err
		}
		if n := len(encoded[0]); n != 1 {
			return 0, nil, fmt.Errorf("%w: %.40q has %d of the model's terms, want 1", ErrUnknownTerm, word, n)
		}
		unit = encoded[0][0]
	}
	profile := make([]float64, p.counts.Cols)
	terms, counts := p.counts.Row(unit)
	for n, j := range terms {
		profile[j] = counts[n] * p.scales[unit]
	}
	if len(terms) > 0 {
		linalg.Axpy(-1, p.background, profile)
	}
	return unit, profile, nil
}

// best names the k greatest positive scores.
func best(scores []float64, k int, name func(int) string) []vsm.Term {
	var heap topk.Heap
	heap.Reset(k)
	for i, score := range scores {
		if score > 0 {
			heap.Push(i, score)
		}
	}
	var terms []vsm.Term
	for _, item := range heap.Sorted() {
		terms = append(terms, vsm.Term{Text: name(item.Index), Weight: item.Score})
	}
	return terms
}
