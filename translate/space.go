package translate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/vsm"
)

// Space turns documents of several languages into comparable vectors. It is
// immutable and safe for concurrent use.
type Space struct {
	method     Method
	dimensions int
	workers    int
	codes      []string // sorted
	sides      []*side  // in the order of codes

	once   sync.Once
	digest string
}

// side is the part of a space that belongs to one language.
type side struct {
	model   *vsm.Model
	basis   *basis
	inverse *linalg.Packed[float32] // (RRᵀ + I)⁻¹, or nil for the Paper method
	samples linalg.Fixed            // see prepare
}

var errNoSpace = errors.New("the space is nil or was not made by Fit or LoadSpace")

// Fit learns a space from reference texts that are aligned: text i of each
// language is a translation of text i of the others. Some hundreds of
// paragraphs on the subjects to be matched are enough, and more are better.
//
// A key is a language's ISO 639 code, with or without a region, or the English
// name of one that [vsm.Options] knows. It is an error if a key is neither,
// if the sets are empty or of unequal length, or if a language has no terms.
//
// With d dimensions (see [Options]), each language takes d³ operations and 12d²
// bytes, of which the space keeps 4d². All else is linear in the texts.
func Fit(ctx context.Context, reference map[string][]string, opts Options) (space *Space, err error) {
	defer fault.Prefix("translate", &err)
	if err := opts.check(); err != nil {
		return nil, err
	}
	codes, texts, err := alignedTexts(reference)
	if err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(parallel.Limit(ctx, opts.Workers))
	defer budget.Close()
	s := &Space{method: opts.Method, dimensions: opts.dimensions(len(texts[0])), workers: opts.Workers, codes: codes}
	progress := parallel.NewProgress(opts.Progress, len(codes))
	for i, code := range codes {
		l, err := s.fitSide(ctx, code, texts[i])
		if err != nil {
			return nil, fault.At(err, "language %s", code)
		}
		s.sides = append(s.sides, l)
		progress.Add(1)
	}
	return s, nil
}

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
	l := &side{model: model, basis: b}
	return l, l.prepare(ctx, s.method)
}

// fitTerms cuts texts into the terms that the method compares.
func fitTerms(ctx context.Context, method Method, code string, texts []string) (*vsm.Model, *vsm.Matrix, error) {
	if method == Paper {
		stemmed, _ := lang.Parse(code) // With no stemmer, the words stay as they are.
		return vsm.Fit(ctx, texts, vsm.Paper(stemmed.Code()))
	}
	return vsm.Fit(ctx, texts, vsm.Options{
		CharGrams: vsm.Range{Min: 4, Max: 4},
		Weighting: vsm.Weighting{TF: vsm.TFLog, IDF: vsm.IDFNone, Norm: vsm.NormNone},
	})
}

// prepare computes what Transform and Align need.
func (l *side) prepare(ctx context.Context, method Method) (err error) {
	if method == Ridge {
		if l.inverse, err = l.basis.invert(ctx); err != nil {
			return err
		}
	}
	// Some reference documents, placed as if they were new, show [Align] how close
	// translations and strangers are. For both methods, leaving a document out of
	// the reference set only removes its own dimension and rescales the rest.
	const samples = 128
	rows := l.basis.rows
	chosen := make([]int, min(samples, rows.Rows))
	for i := range chosen {
		chosen[i] = i * rows.Rows / len(chosen)
	}
	l.samples, err = l.place(ctx, rows.Select(chosen), chosen)
	return err
}

// invert returns (RRᵀ + I)⁻¹.
func (b *basis) invert(ctx context.Context) (*linalg.Packed[float32], error) {
	d := b.rows.Rows
	if err := memory.Charge(ctx, 4*float64(d)*float64(d), "an inverse in %d dimensions", d); err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(ctx) // Only the packed copy stays.
	defer budget.Close()
	if err := memory.Charge(ctx, 2*4*float64(d)*float64(d), "a factorisation in %d dimensions", d); err != nil {
		return nil, err
	}
	factor, err := b.factorize(ctx)
	if err != nil {
		return nil, err
	}
	inverse := linalg.NewMatrix[float32](d, d)
	if err := factor.Inverse(ctx, inverse); err != nil {
		return nil, err
	}
	return linalg.Pack(ctx, inverse)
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

// Languages returns the codes of the space's languages in alphabetical order.
func (s *Space) Languages() []string {
	if s == nil {
		return nil
	}
	return slices.Clone(s.codes)
}

// Transform returns the vector of each text, which is in the given language.
// A vector does not depend on the other texts. That of a text with no known
// term is zero, and matches nothing.
//
// With d dimensions, each text takes 2d bytes and about 2d² operations.
func (s *Space) Transform(ctx context.Context, texts []string, language string) (vectors *Vectors, err error) {
	defer fault.Prefix("translate", &err)
	if s == nil || s.sides == nil {
		return nil, errNoSpace
	}
	code, _ := languageCode(language)
	i, ok := slices.BinarySearch(s.codes, code)
	if !ok {
		return nil, fmt.Errorf("unknown language %q: the space has %s", language, strings.Join(s.codes, ", "))
	}
	ctx, budget := memory.Open(parallel.Limit(ctx, s.workers))
	defer budget.Close()
	if err := chargeVectors(ctx, len(texts), s.dimensions); err != nil {
		return nil, err
	}
	docs, err := s.sides[i].model.Transform(ctx, texts)
	if err != nil {
		return nil, err
	}
	rows, err := s.sides[i].place(ctx, *csr.Of(docs), nil)
	if err != nil {
		return nil, err
	}
	return &Vectors{s, s.sides[i], rows}, nil
}
