package translate

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/mantel"
	"github.com/lexspace/lexspace/vsm"
)

// naiveVectors is section 5.2 of the paper.
func naiveVectors(docs [][]float64, split Split) (vectors [][]float64) {
	var reference [][]float64
	for i, doc := range docs {
		if slices.Contains(split.Reference, i) || split.Reference == nil && !slices.Contains(split.Documents, i) {
			reference = append(reference, unit(doc))
		}
	}
	for _, i := range split.Documents {
		doc, v := unit(docs[i]), make([]float64, len(reference))
		for j := range v {
			v[j] = floats.Dot(doc, reference[j])
		}
		vectors = append(vectors, unit(v))
	}
	return vectors
}

// naiveF is section 5.3.
func naiveF(sources, targets [][]float64, tie float64) []float64 {
	f := make([]float64, len(sources))
	for i, source := range sources {
		if floats.Norm(source, 2) == 0 || floats.Norm(targets[i], 2) == 0 {
			continue
		}
		own := floats.Dot(source, targets[i])
		for _, target := range targets {
			if floats.Dot(source, target) < own-tie {
				f[i]++
			}
		}
		f[i] /= float64(len(sources) - 1)
	}
	return f
}

func checkAgainstNaive(t testkit.Fataler, r Result, source, target [][]float64) {
	t.Helper()
	for s, split := range r.Splits {
		want := naiveF(naiveVectors(source, split), naiveVectors(target, split), 1e-9)
		if !slices.Equal(split.F, want) {
			t.Fatalf("split %d: f is %v, want %v", s, split.F, want)
		}
		threshold := 0.9 + 1.96*math.Sqrt(0.09/float64(len(want)))
		n0, nr := floats.Count(func(f float64) bool { return f == 1 }, want), floats.Count(func(f float64) bool { return f <= threshold }, want)
		if split.N0 != n0 || split.NR != nr {
			t.Fatalf("split %d: N0 and NR are %d and %d, want %d and %d", s, split.N0, split.NR, n0, nr)
		}
	}
}

// Few terms and few values give many ties, zero rows and zero vectors.
func TestBothMethodsEqualNaive(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		corpus := rapid.IntRange(3, 30).Draw(t, "corpus")
		value := rapid.SampledFrom([]float64{0, 0, 0, 0, 0, 0, 1, 2, 0.3, -1})
		var rows [2][][]float64
		var docs []csr.Matrix
		for a := range rows {
			terms := rapid.IntRange(1, 12).Draw(t, "terms")
			rows[a] = rapid.SliceOfN(rapid.SliceOfN(value, terms, terms), corpus, corpus).Draw(t, "rows")
			rows[a] = withoutCancellation(rows[a])
			docs = append(docs, csr.View(fromRows(t, rows[a]).CSR()).Unit())
		}
		opts := TestOptions{Documents: rapid.IntRange(2, corpus-1).Draw(t, "n"), Splits: 4, Seed: rapid.Uint64().Draw(t, "seed")}
		opts.Reference = rapid.IntRange(0, corpus-opts.Documents).Draw(t, "reference")
		e, err := newExperiment(t.Context(), 2, corpus, opts)
		testkit.OK(t, err)
		methods := []func(context.Context, []csr.Matrix, []int) error{e.runDirect}
		if opts.Reference == 0 {
			methods = append(methods, e.runInTermSpace)
		}
		for _, method := range methods {
			clear(e.f[0][1])
			clear(e.f[1][0])
			testkit.OK(t, method(t.Context(), docs, []int{0, 1, 2}))
			testkit.OK(t, method(t.Context(), docs, []int{3}))
			checkAgainstNaive(t, e.result(0, 1), rows[0], rows[1])
			checkAgainstNaive(t, e.result(1, 0), rows[1], rows[0])
		}
	})
}

// withoutCancellation gives each term its own scale, so that a cosine is zero
// exactly or by far, and not within rounding.
func withoutCancellation(rows [][]float64) [][]float64 {
	for _, row := range rows {
		for j := range row {
			row[j] *= math.Pow(1.0137, math.Sqrt(float64(j)))
		}
	}
	return rows
}

func TestAllEqualsNaiveAndMantel(t *testing.T) {
	docs := paperMatrices(t, synthetic(1, 150, "en", "ru", "zh"))
	table, err := TestAll(t.Context(), docs, TestOptions{Documents: 60, Splits: 2, Permutations: 19})
	testkit.OK(t, err)
	var order []string
	for _, d := range table {
		order = append(order, d.Source+"-"+d.Target)
		checkAgainstNaive(t, d.Result, toRows(docs[d.Source]), toRows(docs[d.Target]))
		want, err := mantel.TestCosine(t.Context(), docs[d.Source], docs[d.Target], mantel.Options{Permutations: 19})
		testkit.OK(t, err)
		testkit.Near(t, "r", d.Mantel.R, want.R, 1e-9)
		testkit.Near(t, "p", d.Mantel.P, 0.05, 1e-12)
	}
	if want := []string{"en-ru", "en-zh", "ru-en", "ru-zh", "zh-en", "zh-ru"}; !slices.Equal(order, want) {
		t.Errorf("the directions are %v, want %v", order, want)
	}
}

func TestRidgeEqualsFitOnTheReference(t *testing.T) {
	texts := synthetic(2, 130, "en", "ru")
	table, err := TestRidge(t.Context(), texts, TestOptions{Documents: 80, Reference: 12, Splits: 2, NoPermutations: true})
	testkit.OK(t, err)
	for _, d := range table {
		for _, split := range d.Splits {
			space := fit(t, pickAll(texts, split.Reference), Options{})
			var vectors [2][][]float64
			for a, language := range []string{d.Source, d.Target} {
				v := transform(t, space, language, pickRows(texts[language], split.Documents))
				for i := range split.Documents {
					vectors[a] = append(vectors[a], widen(v.Row(i)))
				}
			}
			// A space rounds its vectors, which may reorder cosines that nearly tie.
			least, most := naiveF(vectors[0], vectors[1], 1e-4), naiveF(vectors[0], vectors[1], -1e-4)
			for i, f := range split.F {
				if f < least[i] || f > most[i] {
					t.Errorf("f[%d] is %v, want %v to %v", i, f, least[i], most[i])
				}
			}
			if split.N0 == 0 || split.N0 == 80 {
				t.Errorf("N0 is %d, which shows nothing", split.N0)
			}
		}
	}
}

func TestFailuresAndSpread(t *testing.T) {
	texts := synthetic(3, 200, "en", "ru")
	texts["ru"][7], texts["ru"][30] = "", texts["ru"][31]
	docs := paperMatrices(t, texts)
	r, err := Test(t.Context(), docs["en"], docs["ru"], TestOptions{Splits: 40})
	testkit.OK(t, err)
	worst := []int{r.Failures[0].Index, r.Failures[1].Index}
	if !slices.Equal(worst, []int{7, 30}) || r.Failures[0].Far != r.Failures[0].Tested {
		t.Errorf("the failures are %v, want 7 and 30 first", r.Failures)
	}
	var misses, sum, squares float64
	for _, f := range r.Failures {
		misses += float64(f.Missed)
	}
	for _, split := range r.Splits {
		share := float64(split.N0) / 100
		sum, squares = sum+share, squares+share*share
	}
	sd := math.Sqrt((squares - sum*sum/40) / 39)
	testkit.Near(t, "mean", r.N0.Mean, 1-misses/4000, 1e-12)
	testkit.Near(t, "sd", r.N0.SD, sd, 1e-9)
	testkit.Near(t, "margin", r.N0.Mean-r.N0.Low, 2.022691*sd/math.Sqrt(40), 1e-7) // Student's t with 39 degrees of freedom
}

func TestThresholdIsEquation4(t *testing.T) {
	e, err := newExperiment(t.Context(), 2, 6729, TestOptions{})
	testkit.OK(t, err)
	testkit.Near(t, "threshold", e.threshold, 0.9263, 5e-5)
	if f36, f37 := 463.0/499, 462.0/499; f36 <= e.threshold || f37 > e.threshold {
		t.Error("the null hypothesis should stand from 37 better documents on")
	}
}

func TestTestIsRepeatable(t *testing.T) {
	testkit.Procs(t, 5)
	docs := paperMatrices(t, synthetic(4, 400, "en", "ru"))
	run := func(opts TestOptions) []Direction {
		last := [2]int{}
		opts.Splits, opts.Permutations = 3, 9
		opts.Progress = func(done, total int) {
			if done < last[0] {
				t.Errorf("progress fell from %d to %d", last[0], done)
			}
			last = [2]int{done, total}
		}
		table, err := TestAll(t.Context(), docs, opts)
		testkit.OK(t, err)
		if last[0] == 0 || last[0] != last[1] {
			t.Errorf("progress ended at %v", last)
		}
		return table
	}
	one := run(TestOptions{Workers: 1})
	if !reflect.DeepEqual(one, run(TestOptions{Workers: 5})) {
		t.Error("the result depends on the workers")
	}
	if slices.Equal(one[0].Splits[0].Documents, run(TestOptions{Seed: 1})[0].Splits[0].Documents) {
		t.Error("the seed changes nothing")
	}
}

func TestTestRefusesBadInput(t *testing.T) {
	ctx, x := t.Context(), fromRows(t, [][]float64{{1, 0}, {0, 1}, {1, 1}, {2, 1}})
	for want, opts := range map[string]TestOptions{
		"translate: TestOptions.Documents is 1":    {Documents: 1},
		"TestOptions.Reference is -1":              {Reference: -1},
		"TestOptions.Splits is -1":                 {Splits: -1},
		"TestOptions.P0 is NaN":                    {P0: math.NaN()},
		"TestOptions.Level is 1":                   {Level: 1},
		"TestOptions.Workers is -1":                {Workers: -1},
		"cannot be combined":                       {Permutations: 9, NoPermutations: true},
		"4 documents are too few for 4 test and 1": {Documents: 4},
		"too few for 2 test and 3":                 {Reference: 3},
		"too large":                                {Splits: math.MaxInt},
	} {
		testkit.Fails(t, second(Test(ctx, x, x, opts)), want)
	}
	none := TestOptions{}
	testkit.Fails(t, second(Test(ctx, x, nil, none)), "the matrix of target is nil")
	testkit.Fails(t, second(Test(ctx, new(vsm.Matrix), new(vsm.Matrix), none)), "empty")
	testkit.Fails(t, second(Test(ctx, x, x.Select([]int{0, 1, 2}), none)), "source has 4 documents but target has 3")
	testkit.Fails(t, second(TestAll(ctx, nil, none)), "no languages")
	testkit.Fails(t, second(TestAll(ctx, map[string]*vsm.Matrix{"en": x}, none)), "two languages or more")
	testkit.Fails(t, second(TestAll(ctx, map[string]*vsm.Matrix{"en": x, "fr": x.Select([]int{0, 0, 0, 0})}, none)), "translate: Mantel test of the matrices [en fr]")
	testkit.Fails(t, second(TestRidge(ctx, map[string][]string{"en": {"a", "b", "c"}, "fr": {"", "", ""}}, none)), "language fr")

	testkit.MemoryLimit(t, 256<<20)
	big := x.Select(make([]int, 20000))
	if _, err := Test(ctx, big, big, TestOptions{Documents: 10000, Splits: 1}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
}

func TestConstantDocumentsAllTie(t *testing.T) {
	x := fromRows(t, slices.Repeat([][]float64{{1, 2}}, 100))
	r, err := Test(t.Context(), x, x, TestOptions{})
	testkit.OK(t, err)
	if r.N0 != (Interval{}) || r.NR != (Interval{Mean: 1, Low: 1, High: 1}) {
		t.Errorf("N0 is %v and NR is %v, want 0 and 1", r.N0, r.NR)
	}
}
