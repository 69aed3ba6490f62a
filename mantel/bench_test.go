package mantel

import (
	"fmt"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

func BenchmarkTest(b *testing.B) {
	for _, c := range []struct {
		n    int
		opts Options
	}{
		{10, Options{}}, {100, Options{}}, {500, Options{}}, {500, Options{KeepNull: true}},
		{2592, Options{Permutations: 99}}, {2592, Options{}}, {6729, Options{Permutations: 299}},
		{2592, Options{Method: Spearman, Permutations: 99}}, {200, Options{Method: Kendall}},
	} {
		b.Run(fmt.Sprintf("%v/n=%d/permutations=%d/null=%v", c.opts.Method, c.n, c.opts.Permutations, c.opts.KeepNull), func(b *testing.B) {
			random := seeded(1)
			x, y := symmetric(c.n, random.Float64), symmetric(c.n, random.Float64)
			b.ReportAllocs()
			for b.Loop() {
				_, err := Test(b.Context(), x, y, c.opts)
				testkit.OK(b, err)
			}
		})
	}
}

func BenchmarkRegress(b *testing.B) {
	for _, n := range []int{50, 500} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			m := related(1, n, 4)
			m[0] = symmetric(n, seeded(2).Float64)
			b.ReportAllocs()
			for b.Loop() {
				testkit.OK(b, errorOf(Regress(b.Context(), m[0], m[1:], RegressOptions{})))
			}
		})
	}
}

func BenchmarkEmbeddings(b *testing.B) {
	for _, c := range []struct{ n, cols, permutations int }{
		{2000, 384, 0}, {2000, 384, 19}, {2000, 384, 99}, {20_000, 384, 0}, {20_000, 384, 19}, {100_000, 100, 0}, {5000, 1536, 0},
	} {
		b.Run(fmt.Sprintf("%dx%d/permutations=%d", c.n, c.cols, c.permutations), func(b *testing.B) {
			x, y := shifted(1, c.n, c.cols, 0), shifted(2, c.n, c.cols, 0)
			opts := Options{Permutations: c.permutations, NoPermutations: c.permutations == 0}
			b.ReportAllocs()
			for b.Loop() {
				testkit.OK(b, errorOf(TestCosine(b.Context(), x, y, opts)))
			}
		})
	}
}

func BenchmarkDistances(b *testing.B) {
	table := shifted(1, 5000, 200, 0)
	b.ReportAllocs()
	for b.Loop() {
		mustDistances(b, table, Euclidean)
	}
}

func BenchmarkFactored(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			random := seeded(1)
			x, y := zipfDocuments(b, random, n, 50_000, 30), zipfDocuments(b, random, n, 50_000, 30)
			b.ReportAllocs()
			for b.Loop() {
				testBy(b, x, y, Options{Permutations: 31}, ways["sparse factors"])
			}
		})
	}
}

func BenchmarkAllCosine(b *testing.B) {
	for _, terms := range []int{60, 1000} {
		b.Run(fmt.Sprint("terms=", terms), func(b *testing.B) {
			random, all := seeded(1), make([]*vsm.Matrix, 8)
			for k := range all {
				all[k] = evenDocuments(b, random, 2592, 1000, float64(terms)/1000)
			}
			b.ReportAllocs()
			for b.Loop() {
				_, err := TestAllCosine(b.Context(), all, Options{NoPermutations: true})
				testkit.OK(b, err)
			}
		})
	}
}

func BenchmarkSpatial(b *testing.B) {
	for _, l := range []landscape{{sites: 500, fields: 2}, {sites: 500, fields: 40, community: counted, x: BrayCurtis}} {
		b.Run(l.x.String(), func(b *testing.B) {
			x, y, space := l.draw(b, seeded(1))
			b.ReportAllocs()
			for b.Loop() {
				testkit.OK(b, errorOf(TestSpatial(b.Context(), x, y, space, Options{})))
			}
		})
	}
}
