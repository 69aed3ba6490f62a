package dsir

import (
	"context"
	"errors"
	"fmt"
	"math"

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
	return best(profile, k, p.model.Vocabulary(), p.columns), nil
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
				cosines[i] = (p.scales[i]*p.rowDot(i, profile) - shift) / norms
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	terms = best(cosines, k, p.units.Vocabulary(), nil)
	for i := range terms {
		terms[i].Weight = min(terms[i].Weight, 1) // Rounding can exceed it.
	}
	return terms, nil
}

// packedCount is a count in a quarter of the room that the matrix gives it. A pass
// over all the profiles is as slow as the memory that it reads.
type packedCount struct{ term, count uint16 }

const packedBytes = 4

// pack puts a row at the start of room and returns it, or nil if it does not fit.
func pack(room []packedCount, terms []int, counts []float64) []packedCount {
	for k, j := range terms {
		room[k] = packedCount{uint16(j), uint16(counts[k])}
		if j > math.MaxUint16 || float64(room[k].count) != counts[k] {
			return nil
		}
	}
	return room[:len(terms)]
}

// rowDot returns the inner product of a unit's counts with x.
func (p *Profiles) rowDot(unit int, x []float64) float64 {
	row := p.packed[unit]
	if row == nil {
		return p.counts.RowDot(unit, x)
	}
	var s0, s1, s2, s3 float64 // Four sums do not wait for each other.
	for ; len(row) >= 4; row = row[4:] {
		s0 += float64(row[0].count) * x[row[0].term]
		s1 += float64(row[1].count) * x[row[1].term]
		s2 += float64(row[2].count) * x[row[2].term]
		s3 += float64(row[3].count) * x[row[3].term]
	}
	for _, c := range row {
		s0 += float64(c.count) * x[c.term]
	}
	return (s0 + s1) + (s2 + s3)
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
		switch n := len(encoded[0]); {
		case n == 0:
			return 0, nil, fmt.Errorf("%w: %.40q", ErrUnknownTerm, word)
		case n > 1:
			return 0, nil, fmt.Errorf("%w: %.40q has %d of the model's terms, want 1", ErrUnknownTerm, word, n)
		}
		unit = encoded[0][0]
	}
	profile := make([]float64, p.counts.Cols)
	p.writeProfile(profile, unit)
	return unit, profile, nil
}

// writeProfile sets the profile of a unit in a row of zeros.
func (p *Profiles) writeProfile(profile []float64, unit int) {
	terms, counts := p.counts.Row(unit)
	for n, j := range terms {
		profile[j] = counts[n] * p.scales[unit]
	}
	if len(terms) > 0 {
		linalg.Axpy(-1, p.background, profile)
	}
}

// best names the k greatest positive scores, which are those of the given columns
// or else of all.
func best(scores []float64, k int, names *vsm.Vocabulary, columns []int) []vsm.Term {
	var heap topk.Heap
	heap.Reset(k)
	for i, score := range scores {
		if score >= heap.Floor() && score > 0 {
			heap.Push(i, score)
		}
	}
	var terms []vsm.Term
	for _, item := range heap.Sorted() {
		j := item.Index
		if columns != nil {
			j = columns[j]
		}
		terms = append(terms, vsm.Term{Text: names.Term(j), Weight: item.Score, Word: names.Word(j)})
	}
	return terms
}
