package store

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Each shift puts the ends of the chunks at another byte of a number.
func TestListsAreTheirElementsOneByOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	ints, doubles, singles := make([]int, 200_000), make([]float64, 70_000), make([]float32, 70_000)
	for i := range ints {
		ints[i] = random.Int() >> random.IntN(80)
	}
	for i := range doubles {
		doubles[i], singles[i] = random.NormFloat64(), random.Float32()
	}
	for shift := range 10 {
		padding := strings.Repeat("x", shift)
		want, _ := io.ReadAll(saved(t, func(w *Writer) {
			w.String(padding)
			WriteSlice(w, ints, w.Int)
			WriteSlice(w, doubles, w.Float)
			WriteSlice(w, singles, w.Float32)
		}))
		got, _ := io.ReadAll(saved(t, func(w *Writer) {
			w.String(padding)
			w.Ints(ints)
			WriteFloats(w, doubles, Double)
			WriteFloats(w, singles, Single)
		}))
		if !bytes.Equal(got, want) {
			t.Fatalf("shift %d: the files differ", shift)
		}
		err := Load(bytes.NewReader(want), VSMModel, func(r *Reader) {
			r.Check(r.String() == padding && slices.Equal(r.Ints(), ints), "integers")
			r.Check(slices.Equal(ReadFloats[float64](r, Double), doubles), "doubles")
			r.Check(slices.Equal(ReadFloats[float32](r, Single), singles), "singles")
		})
		if err != nil {
			t.Errorf("shift %d: %v", shift, err)
		}
	}
}

func TestListsHoldOnlyFiniteNumbers(t *testing.T) {
	for _, p := range []Precision{Single, Double} {
		for _, v := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			file := saved(t, func(w *Writer) { WriteFloats(w, []float64{1, v, 2}, p) })
			err := Load(file, VSMModel, func(r *Reader) { ReadFloats[float64](r, p) })
			if err == nil || !strings.Contains(err.Error(), notFinite) {
				t.Errorf("%v in %d bytes: got %v", v, p, err)
			}
		}
	}
}
