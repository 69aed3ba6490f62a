package translate

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/memory"
)

// Vectors are documents of one language in a [Space], one a row. A row has
// length 1, or 0 if the document has no known term, so the inner product of
// two rows is their cosine, whatever their languages. Elements are kept in 16
// bits, as multiples of 1/32767, which moves a cosine by about 10⁻⁵.
//
// Vectors satisfies [mat.Matrix]. It is immutable and safe for concurrent use.
type Vectors struct {
	space *Space
	side  *side
	rows  linalg.Fixed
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
		return errors.New("the vectors are nil or were not made by Space.Transform")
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
func cosine[T linalg.Float](product T) float64 { return max(-1, min(float64(product), 1)) }
