package dsir

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/vsm"
)

// Units returns the terms that have profiles. They name the rows of
// [Profiles.Matrix] and [Profiles.Counts].
func (p *Profiles) Units() *vsm.Vocabulary {
	if p.check() != nil {
		return nil
	}
	return p.units.Vocabulary()
}

// ContextTerms returns the terms that a profile counts. They name the columns of
// [Profiles.Matrix] and [Profiles.Counts].
func (p *Profiles) ContextTerms() []string {
	if p.check() != nil {
		return nil
	}
	terms := make([]string, len(p.columns))
	for k, j := range p.columns {
		terms[k] = p.model.Vocabulary().Term(j)
	}
	return terms
}

// Matrix returns the profiles cᵢⱼ, scaled as the options said, with a row for each
// unit and a column for each context term. It takes 8 bytes for each cell.
func (p *Profiles) Matrix(ctx context.Context) (profiles *mat.Dense, err error) {
	defer fault.Prefix("dsir", &err)
	if err := p.check(); err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(parallel.Limit(ctx, p.opts.Workers))
	defer budget.Close()
	units, terms := p.counts.Rows, p.counts.Cols
	if err := memory.Charge(ctx, 8*float64(units)*float64(terms), "profiles of %d×%d", units, terms); err != nil {
		return nil, err
	}
	all := linalg.NewDense(units, terms)
	const blockSize = 64
	err = parallel.Blocks(ctx, units, blockSize, func(lo, hi int) error {
		for unit := lo; unit < hi; unit++ {
			p.writeProfile(all.Row(unit), unit)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return all.Mat(), nil
}

// Counts returns how often each unit occurs with each context term, before any
// scaling. It is sparse, and shares the storage of the profiles.
func (p *Profiles) Counts() (counts *vsm.Matrix, err error) {
	defer fault.Prefix("dsir", &err)
	if err := p.check(); err != nil {
		return nil, err
	}
	vocabulary, err := vsm.NewVocabulary(p.ContextTerms())
	if err != nil {
		return nil, err
	}
	empty, err := vsm.FromCSR(csr.Matrix{Cols: p.counts.Cols}.CSR(), vocabulary)
	if err != nil {
		return nil, err
	}
	return withRows(empty, p.counts), nil
}
