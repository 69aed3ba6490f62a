package translate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Vectors are documents of one language in a [Space], one a row. A row has
// length 1, or 0 if the document has no known term, so the inner product of
// two rows is their cosine, whatever their languages. Elements are kept in 16
// bits, as multiples of 1/32767, which moves a cosine by about 10⁻⁵.
// Beside each row are the document's numbers and the first letters of its words,
// which [Index.Search] and [Align] compare too.
//
// Vectors satisfies [mat.Matrix]. It is immutable and safe for concurrent use.
type Vectors struct {
	space   *Space
	side    *side
	rows    linalg.Fixed
	wording *wording // nil unless the space has lexicons
}

// Len returns the number of documents.
func (v *Vectors) Len() int {
	n, _ := v.Dims()
	return n
}

// Select returns the given documents, in the given order. It is an error if one
// is out of range.
func (v *Vectors) Select(documents []int) (selected *Vectors, err error) {
	defer fault.Prefix("translate", &err)
	if err := checkComparable(v, v); err != nil {
		return nil, err
	}
	for k, i := range documents {
		if i < 0 || i >= v.Len() {
			return nil, fmt.Errorf("documents[%d] is %d, and there are %d", k, i, v.Len())
		}
	}
	ctx, budget := memory.Open(context.Background())
	defer budget.Close()
	return v.pick(ctx, documents)
}

func (v *Vectors) pick(ctx context.Context, documents []int) (*Vectors, error) {
	if err := chargeVectors(ctx, len(documents), v.rows.Cols); err != nil {
		return nil, err
	}
	if err := v.wording.chargeCopy(ctx, documents); err != nil {
		return nil, err
	}
	rows := linalg.NewFixed(len(documents), v.rows.Cols)
	return &Vectors{v.space, v.side, rows, v.wording.pick(documents)}, parallel.For(ctx, rows.Rows, func(k int) error {
		copy(rows.Row(k), v.rows.Row(documents[k]))
		return nil
	})
}

// Append returns the documents of v followed by those of the others, as if they
// had been transformed together. It copies them all, so append many at once. It
// is an error if they differ in space or language.
func (v *Vectors) Append(others ...*Vectors) (all *Vectors, err error) {
	defer fault.Prefix("translate", &err)
	ctx, budget := memory.Open(context.Background())
	defer budget.Close()
	parts, n := append([]*Vectors{v}, others...), 0
	wordings := make([]*wording, len(parts))
	for k, part := range parts {
		if err := checkComparable(v, part); err != nil {
			return nil, err
		}
		if part.side.code != v.side.code {
			return nil, fmt.Errorf("vectors in %s cannot follow those in %s", part.side.code, v.side.code)
		}
		err := cmp.Or(chargeVectors(ctx, part.Len(), part.rows.Cols), memory.Charge(ctx, part.wording.footprint(), "words"))
		if err != nil {
			return nil, err
		}
		wordings[k], n = part.wording, n+part.Len()
	}
	all = &Vectors{v.space, v.side, linalg.NewFixed(n, v.rows.Cols), joinWordings(wordings)}
	next := 0
	for _, part := range parts {
		for i := range part.Len() {
			copy(all.rows.Row(next+i), part.rows.Row(i))
		}
		next += part.Len()
	}
	return all, nil
}

// Dims returns the numbers of documents and of dimensions.
func (v *Vectors) Dims() (documents, dimensions int) {
	if v == nil {
		return 0, 0
	}
	return v.rows.Rows, v.rows.Cols
}

// Row returns a copy of the vector of document i, as a vector database takes
// it. It panics if i is out of range.
func (v *Vectors) Row(i int) []float32 {
	row := make([]float32, v.rows.Cols)
	for j, x := range v.rows.Row(i) {
		row[j] = float32(x) / linalg.FixedOne
	}
	return row
}

// At returns dimension j of document i. It panics if either is out of range.
func (v *Vectors) At(i, j int) float64 { return float64(v.rows.Row(i)[j]) / linalg.FixedOne }

// T returns the transpose, without copying.
func (v *Vectors) T() mat.Matrix { return mat.Transpose{Matrix: v} }

// checkComparable returns an error unless a and b are in one space, or in
// copies of it.
func checkComparable(a, b *Vectors) error {
	switch {
	case a == nil || b == nil || a.space == nil || b.space == nil:
		return errors.New("the Vectors are not from Space.Transform or LoadVectors")
	case a.space != b.space && a.space.fingerprint() != b.space.fingerprint():
		return errors.New("the vectors come from different spaces")
	}
	return nil
}

func chargeVectors(ctx context.Context, n, dimensions int) error {
	return memory.Charge(ctx, 2*float64(n)*float64(dimensions), "the vectors of %d texts", n)
}

func isZero(v []int16) bool {
	return !slices.ContainsFunc(v, func(x int16) bool { return x != 0 })
}

// cosine removes the rounding error that takes an inner product of unit
// vectors past 1.
func cosine(product float64) float64 { return max(-1, min(product, 1)) }
