package translate

import (
	"context"
	"io"
	"math"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/store"
	"github.com/lexspace/lexspace/vsm"
)

// Save writes the space in the library's file format. For each language the file
// holds 2d² bytes in d dimensions, and about 5 for each term of each dimension.
// It does not hold the reference texts, but that of a space of four languages or
// more has the first four letters of each of their words, in order.
func (s *Space) Save(w io.Writer) (err error) {
	defer fault.Prefix("translate", &err)
	if s == nil || s.sides == nil {
		return errNoSpace
	}
	return store.Save(w, store.TranslateSpace, func(w *store.Writer) {
		w.Expect(s.fileBytes())
		w.Int(int(s.method))
		w.Int(s.dimensions)
		store.WriteSlice(w, s.Languages(), w.String)
		for _, l := range s.sides {
			w.Nested(l.model.Save)
			store.WriteFloats(w, l.basis.weights, store.Double)
			l.basis.rows.Write(w, store.Single)
			if s.method == Ridge {
				linalg.WriteSymmetric(w, l.inverse)
			}
			writeRows(w, l.samples)
		}
		w.Bool(s.hasLexicons())
		if s.hasLexicons() {
			s.writeLexicons(w)
		}
	})
}

// fileBytes returns a little more than the usual size of the space's file.
func (s *Space) fileBytes() (n int) {
	const cellBytes, termBytes = 6, 24
	d := s.dimensions
	for _, l := range s.sides {
		n += cellBytes*l.basis.rows.Len() + termBytes*l.basis.rows.Cols + 2*d*l.samples.Rows
		if l.inverse != nil {
			n += 2 * d * d
		}
		if s.hasLexicons() && s.keepsTokens() {
			n += l.tokens.Footprint()
		}
	}
	for a, b := range s.learntPairs() {
		n += s.lexiconSlot(a, b).Peek().Footprint() / 2
	}
	return n
}

func (s *Space) writeLexicons(w *store.Writer) {
	for _, l := range s.sides {
		w.Bool(l.usesStops)
		if s.keepsTokens() {
			l.tokens.Write(w)
		}
	}
	for a, b := range s.learntPairs() {
		s.lexiconSlot(a, b).Peek().Write(w)
	}
}

// LoadSpace reads a space that [Space.Save] wrote. A file that is cut short,
// altered or of a newer version is an error. Time is linear in the file. The first
// [Space.Transform] of each language takes some of that time again, to index it.
//
// A file of format version 1 repeats the d³ operations of [Fit] until it is saved
// again. Such a space has no lexicon, and keeps the results that it had.
func LoadSpace(r io.Reader) (space *Space, err error) {
	defer fault.Prefix("translate", &err)
	ctx, budget := memory.Open(context.Background())
	defer budget.Close()
	s, version := new(Space), 0
	err = store.Load(r, store.TranslateSpace, func(r *store.Reader) {
		version = r.Version()
		s.read(ctx, r)
	})
	if err != nil {
		return nil, err
	}
	for k := 0; k < len(s.sides) && version == 1; k++ {
		l := s.sides[k]
		if err = l.unpack(ctx); err == nil {
			err = l.prepare(ctx, s.method)
		}
		if err != nil {
			return nil, fault.At(err, "language %s", l.code)
		}
	}
	return s, nil
}

// read decodes all of a space that the file holds.
func (s *Space) read(ctx context.Context, r *store.Reader) {
	s.method, s.dimensions = Method(r.Int()), r.Int()
	codes := store.ReadSlice(r, r.String)
	r.Check(methodNames.Check("", s.method) == nil, "its method is %d", s.method)
	r.Check(s.dimensions >= 1 && s.dimensions <= maxDimensions, "it has %d dimensions", s.dimensions)
	r.Check(len(codes) > 0, "it has no languages")
	for i, code := range codes {
		_, err := languageCode(code)
		if !r.Check(err == nil && (i == 0 || codes[i-1] < code), "language %.40q is unknown or out of order", code) {
			return
		}
		l := &side{code: code, number: i}
		l.read(r, s.dimensions)
		if r.OK() && r.Version() >= 2 && s.method == Ridge {
			const most = 1.01 // No eigenvalue is above 1, and so no element.
			l.inverse = linalg.ReadSymmetric(ctx, r, s.dimensions, most)
		}
		if r.OK() && r.Version() >= 2 {
			l.samples = readRows(r, s.dimensions)
			r.Check(l.samples.Rows == min(sampleCount, s.dimensions), "it has %d samples", l.samples.Rows)
		}
		s.sides = append(s.sides, l)
	}
	if r.Version() >= 2 && r.Bool() {
		s.readLexicons(r)
	}
}

func (l *side) read(r *store.Reader, dimensions int) {
	const leastWeight, maxWeight = 1.0 / (1 << 20), 10 // for a term in all of 10¹² documents, and in one of e¹⁰⁰
	r.Nested(func(r io.Reader) (err error) {
		l.model, err = vsm.LoadModel(r)
		return err
	})
	b := &basis{weights: store.ReadFloats[float64](r, store.Double)}
	if !r.OK() || !r.Check(len(b.weights) == l.model.Vocabulary().Len(), "its weights do not match its terms") {
		return
	}
	for _, w := range b.weights {
		if w < leastWeight || w > maxWeight {
			r.Check(false, "a term has the weight %g", w)
		}
	}
	b.rows = csr.Read(r, store.Single)
	r.Check(b.rows.Rows == dimensions && b.rows.Cols == len(b.weights), "its reference rows do not match its terms")
	for i := 0; i < dimensions && r.OK(); i++ {
		idx, val := b.rows.Row(i)
		scale := unitScale(idx, val, b.weights)
		r.Check(scale == 0 || math.Abs(scale-1) < 1e-3, "reference row %d is not of length 1", i)
	}
	l.basis = b
}

func (s *Space) readLexicons(r *store.Reader) {
	s.lexicons = make([]parallel.Lazy[lexicon.Lexicon], len(s.sides)*len(s.sides))
	for _, l := range s.sides {
		l.usesStops = r.Bool()
		if s.keepsTokens() {
			l.tokens = lexicon.ReadTexts(r)
			r.Check(l.tokens.Len() == s.sides[0].tokens.Len(), "its reference texts are not aligned")
		}
	}
	for a, b := range s.learntPairs() {
		s.lexiconSlot(a, b).Set(lexicon.Read(r))
	}
}
