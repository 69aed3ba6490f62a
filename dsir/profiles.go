package dsir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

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
	if o := model.Options(); o.MinDF > 1 || o.MaxDF > 0 || o.MinShare > 0 || o.MaxShare > 0 || o.MaxTerms > 0 {
		o.MinDF, o.MaxDF, o.MinShare, o.MaxShare, o.MaxTerms = 0, 0, 0, 0, 0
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
	p.scale()
	return p, nil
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

// scale works out the scales, the background and the norms from the counts.
func (p *Profiles) scale() {
	p.scales, p.background = make([]float64, p.counts.Rows), make([]float64, p.counts.Cols)
	var all float64
	for i := range p.scales {
		var total float64
		terms, counts := p.counts.Row(i)
		for k, n := range counts {
			total += n
			p.background[terms[k]] += n
		}
		all += total
		if p.opts.Scaling == Raw {
			p.scales[i] = min(total, 1)
		} else if total > 0 {
			p.scales[i] = 1 / total
		}
	}
	for j := range p.background {
		p.background[j] /= all
	}
	if p.opts.Scaling != Centered {
		clear(p.background)
	}

	// A profile's squares are the background's, corrected where it has counts.
	p.norms = make([]float64, p.counts.Rows)
	base := linalg.Dot(p.background, p.background)
	for i := range p.norms {
		square := base
		terms, counts := p.counts.Row(i)
		for k, n := range counts {
			square += n * p.scales[i] * (n*p.scales[i] - 2*p.background[terms[k]])
		}
		const noise = 1e-12 // what is left of a profile that equals the background
		if len(terms) > 0 && square > noise*base {
			p.norms[i] = math.Sqrt(square)
		}
	}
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
