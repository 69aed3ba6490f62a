package translate

import (
	"context"
	"io"
	"math"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/store"
	"github.com/lexspace/lexspace/vsm"
)

// Save writes the space in the library's file format. The file holds the terms
// of the reference set and their weights, in about 5 bytes for each term of
// each dimension, and not its texts.
func (s *Space) Save(w io.Writer) (err error) {
	defer fault.Prefix("translate", &err)
	if s == nil || s.sides == nil {
		return errNoSpace
	}
	return store.Save(w, store.TranslateSpace, func(w *store.Writer) {
		w.Int(int(s.method))
		w.Int(s.dimensions)
		store.WriteSlice(w, s.codes, w.String)
		for _, l := range s.sides {
			w.Nested(l.model.Save)
			store.WriteSlice(w, l.basis.weights, w.Float)
			l.basis.rows.Write(w, func(v float64) { w.Float32(float32(v)) })
		}
	})
}

// LoadSpace reads a space that [Space.Save] wrote. A file that is cut short,
// altered or of a newer version is an error. The file does not hold the d×d
// matrix of each language, so loading repeats the d³ operations of [Fit].
func LoadSpace(r io.Reader) (space *Space, err error) {
	defer fault.Prefix("translate", &err)
	var s Space
	err = store.Load(r, store.TranslateSpace, func(r *store.Reader) {
		s.method, s.dimensions, s.codes = Method(r.Int()), r.Int(), store.ReadSlice(r, r.String)
		r.Check(methodNames.Check("", s.method) == nil, "its method is %d", s.method)
		r.Check(s.dimensions >= 1 && s.dimensions <= maxDimensions, "it has %d dimensions", s.dimensions)
		r.Check(len(s.codes) > 0, "it has no languages")
		for i, name := range s.codes {
			code, _ := languageCode(name)
			inOrder := i == 0 || s.codes[i-1] < code
			if !r.Check(code == name && code != "" && inOrder, "language %.40q is unknown or out of order", name) {
				return
			}
			s.sides = append(s.sides, readSide(r, s.dimensions))
		}
	})
	if err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(context.Background())
	defer budget.Close()
	for i, l := range s.sides {
		err := l.basis.prepare(ctx)
		if err == nil {
			err = l.prepare(ctx, s.method)
		}
		if err != nil {
			return nil, fault.At(err, "language %s", s.codes[i])
		}
	}
	return &s, nil
}

// readSide returns a side that is not yet prepared.
func readSide(r *store.Reader, dimensions int) *side {
	b := new(basis)
	l := &side{basis: b}
	const maxWeight = 10 // that of a term found once in e¹⁰⁰ documents
	r.Nested(func(r io.Reader) (err error) {
		l.model, err = vsm.LoadModel(r)
		return err
	})
	b.weights = store.ReadSlice(r, r.Float)
	if !r.OK() || !r.Check(len(b.weights) == l.model.Vocabulary().Len(), "its weights do not match its terms") {
		return l
	}
	for _, w := range b.weights {
		if w < 1.0/(1<<20) || w > maxWeight {
			r.Check(false, "a term has the weight %g", w)
		}
	}
	b.rows = csr.Read(r, func() float64 { return float64(r.Float32()) })
	r.Check(b.rows.Rows == dimensions && b.rows.Cols == len(b.weights), "its reference rows do not match its terms")
	for i := 0; i < dimensions && r.OK(); i++ {
		idx, val := b.rows.Row(i)
		scale := unitScale(idx, val, b.weights)
		r.Check(scale == 0 || math.Abs(scale-1) < 1e-3, "reference row %d is not of length 1", i)
	}
	return l
}
