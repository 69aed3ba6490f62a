package translate

import (
	"cmp"
	"context"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/vsm"
)

// side is the part of a space that belongs to one language.
type side struct {
	code    string
	number  int // its place in the space
	model   *vsm.Model
	basis   *basis
	inverse *linalg.Packed[float32] // (RRᵀ + I)⁻¹, or nil for the Paper method
	samples linalg.Fixed            // see prepare
	// ready has a value once the basis has its index, and the inverse both triangles.
	// A file holds neither.
	ready parallel.Lazy[struct{}]

	// These go with lexicons.
	tokens    lexicon.Texts
	usesStops bool
}

const sampleCount = 128

func (s *Space) fitSide(ctx context.Context, code string, texts []string) (*side, error) {
	model, docs, err := fitTerms(ctx, s.method, code, texts)
	if err != nil {
		return nil, err
	}
	rows := *csr.Of(docs)
	weights := slices.Repeat([]float64{1}, rows.Cols) // The paper's model has weighted its terms already.
	if s.method == Ridge {
		weights = rarity(rows)
	}
	b, err := fitBasis(ctx, rows, weights, s.dimensions)
	if err != nil {
		return nil, err
	}
	l := &side{code: code, number: len(s.sides), model: model, basis: b}
	return l, l.prepare(ctx, s.method)
}

// fitTerms cuts texts into the terms that the method compares.
func fitTerms(ctx context.Context, method Method, code string, texts []string) (*vsm.Model, *vsm.Matrix, error) {
	if method == Paper {
		stemmed, _ := lang.Parse(code) // With no stemmer, the words stay as they are.
		return vsm.Fit(ctx, texts, vsm.Paper(stemmed.Code()))
	}
	return vsm.Fit(ctx, texts, vsm.Options{
		CharGrams:   vsm.Range{Min: 4, Max: 4},
		ScriptGrams: true,
		Weighting:   vsm.Weighting{TF: vsm.TFLog, IDF: vsm.IDFNone, Norm: vsm.NormNone},
	})
}

// prepare computes what Transform and Align need.
func (l *side) prepare(ctx context.Context, method Method) (err error) {
	if method == Ridge {
		if l.inverse, err = l.basis.invert(ctx); err != nil {
			return err
		}
	}
	l.ready.Set(new(struct{}))
	// Some reference documents, placed as if they were new, show [Align] how close
	// translations and strangers are. For both methods, leaving a document out of
	// the reference set only removes its own dimension and rescales the rest.
	rows := l.basis.rows
	chosen := evenly(rows.Rows, min(sampleCount, rows.Rows))
	l.samples, err = l.place(ctx, rows.Select(chosen), chosen)
	return err
}

// unpack makes a side that was read from a file ready to place texts.
func (l *side) unpack(ctx context.Context) error {
	_, err := l.ready.Get(ctx, func() (_ *struct{}, err error) {
		if l.inverse != nil {
			err = l.inverse.Mirror(ctx)
		}
		return new(struct{}), cmp.Or(err, l.basis.prepare(ctx))
	})
	return err
}

// place returns the unit vector of each row of terms. Unless omit is nil, the
// vector of row i leaves out dimension omit[i].
func (l *side) place(ctx context.Context, docs csr.Matrix, omit []int) (linalg.Fixed, error) {
	const leastSquare = 1e-8 // what rounding may leave of a vector that had only that dimension
	out := linalg.NewFixed(docs.Rows, l.basis.rows.Rows)
	return out, l.basis.similarities(ctx, docs, func(ctx context.Context, b block) error {
		if l.inverse != nil {
			if err := l.inverse.Mul(ctx, b.spare, b.rows); err != nil {
				return err
			}
			b.rows = b.spare
		}
		for i := range b.rows.Rows {
			v := b.rows.Row(i)
			if omit != nil {
				v[omit[b.first+i]] = 0
			}
			if square := float64(linalg.Dot(v, v)); omit == nil || square >= leastSquare {
				out.SetRow(b.first+i, v, float32(inverseRoot(square)))
			}
		}
		return nil
	})
}
