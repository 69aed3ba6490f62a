package linalg

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/parallel"
	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
)

// checkSVD compares a truncated SVD with gonum's full one.
func checkSVD(t testkit.Fataler, a csr.Matrix, k int) {
	got, err := TruncatedSVD(context.Background(), a, k, 1e-8, 1)
	testkit.OK(t, err)
	full := mat.DenseCopyOf(a.CSR())
	var exact mat.SVD
	exact.Factorize(full, mat.SVDNone)
	want := exact.Values(nil)
	want = want[:min(k, exact.Rank(1e-10))]
	if len(got.Values) != len(want) || got.V.Rows != a.Cols || got.V.Cols != len(want) {
		t.Fatalf("got the values %v, want %v", got.Values, want)
	}
	if len(want) == 0 {
		return
	}
	var scaled, vv, uu mat.Dense
	scaled.Mul(full, got.V.Mat())
	scaled.Scale(1/want[0], &scaled)
	vv.Mul(got.V.Mat().T(), got.V.Mat())
	uu.Mul(scaled.T(), &scaled)
	for i, value := range want {
		testkit.Near(t, "a singular value", got.Values[i]/value, 1, 1e-6)
		vv.Set(i, i, vv.At(i, i)-1)
		uu.Set(i, i, uu.At(i, i)-(value/want[0])*(value/want[0]))
	}
	testkit.Near(t, "the error of VᵀV", mat.Norm(&vv, 2), 0, 1e-6)
	testkit.Near(t, "the error of ΣUᵀUΣ", mat.Norm(&uu, 2), 0, 1e-6)
}

func diagonal(values ...float64) csr.Matrix {
	s := csr.Matrix{Rows: len(values), Cols: len(values), Ptr: []int{0}, Val: values}
	for i := range values {
		s.Ptr, s.Idx = append(s.Ptr, i+1), append(s.Idx, i)
	}
	return s
}

func TestTruncatedSVDEqualsFull(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 60)
		a := documents(seeded(), size.Draw(t, "distinct rows"), size.Draw(t, "columns"), size.Draw(t, "terms"))
		a = a.Select(rapid.SliceOfN(rapid.IntRange(0, a.Rows-1), 1, 80).Draw(t, "rows"))
		scale := rapid.SampledFrom([]float64{1, -1e200, 1e-200}).Draw(t, "scale")
		for k := range a.Val {
			a.Val[k] *= scale
		}
		checkSVD(t, a, rapid.IntRange(1, 20).Draw(t, "k"))
	})
}

func TestTruncatedSVDOfHardSpectra(t *testing.T) {
	flat, steep := slices.Repeat([]float64{1}, 200), make([]float64, 100)
	for i := range steep {
		steep[i] = math.Pow(0.3, float64(i))
	}
	checkSVD(t, diagonal(flat...), 5)
	checkSVD(t, diagonal(append(flat, 1.5, 1.5)...), 3)
	checkSVD(t, diagonal(append(flat, 1e4)...), 3)
	checkSVD(t, diagonal(append(make([]float64, 50), 2, 3)...), 5)
	checkSVD(t, diagonal(0, 0), 1)
	checkSVD(t, diagonal(steep...), 8)
	checkSVD(t, documents(seeded(), 300, 200, 20), 40)
}

func TestTruncatedSVDIsTheSameWithAnyWorkers(t *testing.T) {
	testkit.Procs(t, 5)
	a := documents(seeded(), 1500, 3000, 30)
	many, err := TruncatedSVD(t.Context(), a, 30, 0.05, 1)
	testkit.OK(t, err)
	one, err := TruncatedSVD(parallel.Limit(t.Context(), 1), a, 30, 0.05, 1)
	testkit.OK(t, err)
	if !slices.Equal(one.V.Data, many.V.Data) {
		t.Error("the vectors differ")
	}
	testkit.Cancels(t, func(ctx context.Context) error { _, err := TruncatedSVD(ctx, a, 30, 0.05, 1); return err })
}

func BenchmarkTruncatedSVD(b *testing.B) {
	article, corpus := documents(seeded(), 35, 300, 12), documents(seeded(), 5000, 30000, 100)
	measure(b, "article", 0, func() error { _, err := TruncatedSVD(b.Context(), article, 3, 1e-8, 1); return err })
	measure(b, "corpus", 0, func() error { _, err := TruncatedSVD(b.Context(), corpus, 100, 0.05, 1); return err })
}
