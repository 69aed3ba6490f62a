package dsir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/topk"
	"github.com/lexspace/lexspace/vsm"
)

// Profiles holds each unit's co-occurrences with the context terms. It is
// immutable and safe for concurrent use.
type Profiles struct {
	opts    Options
	model   *vsm.Model // gives αw and the columns
	units   *vsm.Model // gives the wᵢ; the same unless model limits its vocabulary
	columns []int      // of the context terms in model, in order
	counts  csr.Matrix // units × context terms

	// The profile of unit i is scales[i]·counts[i] − background, or zero if its
	// scale is.
	scales     []float64
	background []float64
	norms      []float64                               // of the profiles
	packed     [][]packedCount                         // by unit; nil for a row that does not fit
	inverted   parallel.Lazy[linalg.Inverted[float64]] // of the scaled counts, transposed
}

// Fit counts which terms occur together in texts, as the model finds them.
// The texts are usually those that the model was fitted on.
//
// If the model limits its vocabulary, as [vsm.Paper] does, the limits bind only
// the columns: every term of the texts still has a profile, and its wᵢ is the
// weight that it has in a fit on these texts with no limits.
//
// It is an error if no two terms co-occur. Time is linear in the pairs of terms
// that share a context.
func Fit(ctx context.Context, model *vsm.Model, texts []string, opts Options) (profiles *Profiles, err error) {
	defer fault.Prefix("dsir", &err)
	if err := opts.check(); err != nil {
		return nil, err
	}
	if _, err := model.Encode(ctx, []string{""}); err != nil { // Can it read texts at all?
		return nil, err
	}
	ctx, budget := memory.Open(parallel.Limit(ctx, opts.Workers))
	defer budget.Close()
	p := &Profiles{opts: opts, model: model, units: model}
	p.columns = contextColumns(model, cmp.Or(opts.ContextTerms, defaultContextTerms))
	if o := model.Options(); limitsTerms(o) {
		o.MinDF, o.MaxDF, o.MinShare, o.MaxShare, o.MaxTerms, o.Vocabulary = 0, 0, 0, 0, 0, nil
		if p.units, _, err = vsm.Fit(ctx, texts, o); err != nil {
			return nil, err
		}
	}
	if p.counts, err = p.count(ctx, texts); err != nil {
		return nil, err
	}
	if p.counts.Len() == 0 {
		return nil, fmt.Errorf("no term shares a %v with a context term in the %d texts", opts.Context, len(texts))
	}
	if err := p.prepare(ctx); err != nil {
		return nil, err
	}
	return p, nil
}

func limitsTerms(o vsm.Options) bool {
	return o.MinDF > 1 || o.MaxDF > 0 || o.MinShare > 0 || o.MaxShare > 0 || o.MaxTerms > 0 || o.Vocabulary != nil
}

// contextColumns returns the columns of the n terms in the most documents.
func contextColumns(model *vsm.Model, n int) []int {
	var best topk.Heap
	best.Reset(n)
	for j := range model.Vocabulary().Len() {
		best.Push(j, float64(model.DF(j)))
	}
	var columns []int
	for _, item := range best.Sorted() {
		columns = append(columns, item.Index)
	}
	slices.Sort(columns)
	return columns
}

// prepare works out the rest of the fields from the counts.
func (p *Profiles) prepare(ctx context.Context) error {
	const blockSize, unitBytes = 256, 40
	bytes := packedBytes*float64(p.counts.Len()) + unitBytes*float64(p.counts.Rows)
	if err := memory.Charge(ctx, bytes, "the profiles of %d units", p.counts.Rows); err != nil {
		return err
	}
	p.background = make([]float64, p.counts.Cols)
	if p.opts.Scaling == Centered {
		for i := 0; i < p.counts.Rows && ctx.Err() == nil; i++ {
			terms, counts := p.counts.Row(i)
			for k, j := range terms {
				p.background[j] += counts[k]
			}
		}
		all := floats.Sum(p.background)
		for j := range p.background {
			p.background[j] /= all
		}
	}
	p.scales, p.norms = make([]float64, p.counts.Rows), make([]float64, p.counts.Rows)
	p.packed = make([][]packedCount, p.counts.Rows)
	room, base := make([]packedCount, p.counts.Len()), linalg.Dot(p.background, p.background)
	return parallel.Blocks(ctx, p.counts.Rows, blockSize, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			if terms, counts := p.counts.Row(i); len(terms) > 0 {
				p.scales[i], p.norms[i] = p.scale(terms, counts, base)
				p.packed[i] = pack(room[p.counts.Ptr[i]:], terms, counts)
			}
		}
		return nil
	})
}

// scale returns the scale of a unit's counts and the length of its profile. Base is
// the squared length of the background.
func (p *Profiles) scale(terms []int, counts []float64, base float64) (scale, norm float64) {
	scale = 1
	if p.opts.Scaling != Raw {
		scale = 1 / floats.Sum(counts)
	}
	// A profile's squares are the background's, corrected where it has counts.
	square := base
	for k, n := range counts {
		square += n * scale * (n*scale - 2*p.background[terms[k]])
	}
	const noise = 1e-12 // what is left of a profile that equals the background
	if square <= noise*base {
		return scale, 0
	}
	return scale, math.Sqrt(square)
}

func (p *Profiles) check() error {
	if p == nil || p.model == nil {
		return errors.New("the Profiles is not from Fit or LoadProfiles")
	}
	return nil
}

// Model returns the model that the profiles were fitted with. Their matrices
// have its vocabulary.
func (p *Profiles) Model() *vsm.Model { return p.model }
