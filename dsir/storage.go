package dsir

import (
	"context"
	"io"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/store"
	"github.com/lexspace/lexspace/vsm"
)

// Save writes the profiles, with their model, in the library's versioned and
// checksummed format.
func (p *Profiles) Save(w io.Writer) (err error) {
	defer fault.Prefix("dsir", &err)
	if err := p.check(); err != nil {
		return err
	}
	return store.Save(w, store.DSIRProfiles, func(w *store.Writer) {
		for _, v := range []int{int(p.opts.Context), p.opts.Window, int(p.opts.Scaling), p.opts.ContextTerms} {
			w.Int(v)
		}
		w.Nested(p.model.Save)
		w.Bool(p.units != p.model)
		if p.units != p.model {
			w.Nested(p.units.Save)
		}
		w.Ints(p.columns)
		p.counts.Write(w, store.Double)
	})
}

// LoadProfiles reads what [Profiles.Save] wrote, and no further. A file that is
// cut short, altered or of a newer format is an error, and so are profiles whose
// model has a tokenizer, which need [LoadProfilesWith].
func LoadProfiles(r io.Reader) (*Profiles, error) { return LoadProfilesWith(r, nil) }

// LoadProfilesWith is [LoadProfiles] for profiles whose model was fitted with
// the given tokenizer.
func LoadProfilesWith(r io.Reader, tokenizer vsm.Tokenizer) (profiles *Profiles, err error) {
	defer fault.Prefix("dsir", &err)
	p := new(Profiles)
	err = store.Load(r, store.DSIRProfiles, func(r *store.Reader) {
		readModel := func() (model *vsm.Model) {
			r.Nested(func(nested io.Reader) (err error) {
				model, err = vsm.LoadModelWith(nested, tokenizer)
				return err
			})
			return model
		}
		p.opts = Options{Context: Context(r.Int()), Window: r.Int(), Scaling: Scaling(r.Int()), ContextTerms: r.Int()}
		p.model = readModel()
		p.units = p.model
		if r.Bool() {
			p.units = readModel()
		}
		p.columns, p.counts = r.Ints(), csr.Read(r, store.Double)
		r.Check(r.OK() && p.consistent(), "its profiles do not fit its model")
	})
	if err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(context.Background())
	defer budget.Close()
	if err := p.prepare(ctx); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Profiles) consistent() bool {
	for k, j := range p.columns {
		if j >= p.model.Vocabulary().Len() || k > 0 && j <= p.columns[k-1] {
			return false
		}
	}
	const maxCount = 1 << 53 // the greatest that a float64 holds exactly
	return p.opts.check() == nil && p.counts.Rows == p.units.Vocabulary().Len() && p.counts.Cols == len(p.columns) &&
		p.counts.Len() > 0 && slices.Min(p.counts.Val) >= 1 && slices.Max(p.counts.Val) <= maxCount
}
