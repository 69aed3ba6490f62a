package translate

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// rounding is half a step of a vector's elements, and the error of float32.
const rounding = 0.5/32767 + 2e-6

// naiveSpace returns the vectors of texts by the formulas of [Method], in d
// dimensions.
func naiveSpace(t *testing.T, method Method, d int, reference, texts []string) [][]float64 {
	opts := vsm.Paper("en")
	if method == Ridge {
		opts = vsm.Options{CharGrams: vsm.Range{Min: 4, Max: 4}, Weighting: vsm.Weighting{TF: vsm.TFLog, IDF: vsm.IDFNone}}
	}
	model, _, err := vsm.Fit(t.Context(), reference, opts)
	testkit.OK(t, err)
	weigh := func(texts []string) [][]float64 {
		m, err := model.Transform(t.Context(), texts)
		testkit.OK(t, err)
		rows := toRows(m)
		for i, row := range rows {
			for j := 0; j < len(row) && method == Ridge; j++ {
				row[j] *= math.Sqrt(math.Log(float64(len(reference)+1) / float64(model.DF(j))))
			}
			rows[i] = unit(row)
		}
		return rows
	}
	docs := weigh(reference)
	r := mat.NewDense(d, len(docs[0]), nil)
	for i := range d {
		for _, doc := range docs[i*len(docs)/d : (i+1)*len(docs)/d] {
			floats.Add(r.RawRowView(i), doc)
		}
		r.SetRow(i, unit(r.RawRowView(i)))
	}
	var k mat.Dense
	k.Mul(r, r.T())
	for i := range d {
		k.Set(i, i, k.At(i, i)+1)
	}
	var vectors [][]float64
	for _, x := range weigh(texts) {
		var v mat.VecDense
		v.MulVec(r, mat.NewVecDense(len(x), x))
		if method == Ridge {
			testkit.OK(t, v.SolveVec(&k, &v))
		}
		vectors = append(vectors, unit(v.RawVector().Data))
	}
	return vectors
}

func TestTransformEqualsNaive(t *testing.T) {
	reference, texts := synthetic(1, 90, "en"), slices.Concat(synthetic(2, 6, "en")["en"], []string{"", "zzz"})
	reference["en"][4] = ""
	for _, method := range []Method{Ridge, Paper} {
		for _, d := range []int{90, 70, 13, 1} {
			got := transform(t, fit(t, reference, Options{Method: method, Dimensions: d}), "en", texts)
			for i, want := range naiveSpace(t, method, d, reference["en"], texts) {
				if !floats.EqualApprox(widen(got.Row(i)), want, rounding) {
					t.Fatalf("%v in %d dimensions: text %d is %v, want %v", method, d, i, got.Row(i), want)
				}
			}
		}
	}
}

func TestSamplesAreLeftOut(t *testing.T) {
	l := fit(t, synthetic(1, 40, "en"), Options{}).sides[0]
	rows := l.basis.rows
	others := make([]int, 39)
	for i := range others {
		others[i] = i + 1
	}
	without := &side{basis: &basis{rows: rows.Select(others), weights: l.basis.weights}}
	testkit.OK(t, without.basis.prepare(t.Context()))
	testkit.OK(t, without.prepare(t.Context(), Ridge))
	want, err := without.place(t.Context(), rows.Slice(0, 1), nil)
	testkit.OK(t, err)
	if got := l.samples.Row(0); got[0] != 0 || floats.Distance(widen(got[1:]), widen(want.Row(0)), math.Inf(1)) > 1 {
		t.Errorf("the sample is %v, want 0 and %v", got, want.Row(0))
	}
}

func TestLanguagesWithoutStemmers(t *testing.T) {
	reference, test := synthetic(1, 300, "en", "hi", "zh"), synthetic(2, 20, "en", "hi", "zh")
	for method, allowed := range map[Method]float64{Ridge: 0, Paper: 25} { // Chance would miss 95%.
		space := fit(t, map[string][]string{"English": reference["en"], "hin": reference["hi"], "zh_CN": reference["zh"]}, Options{Method: method})
		if got := space.Languages(); !slices.Equal(got, []string{"en", "hi", "zh-CN"}) {
			t.Fatalf("the languages are %v", got)
		}
		for name, code := range map[string]string{"HI": "hi", "zh-Hans": "zh"} {
			matches := search(t, transform(t, space, "en-GB", test["en"]), transform(t, space, name, test[code]), 1)
			if wrong := percentWrong(matches); wrong > allowed {
				t.Errorf("%v: %.0f%% of the matches in %s are wrong", method, wrong, code)
			}
		}
	}
}

func TestVectorsDependOnNothingElse(t *testing.T) {
	testkit.Procs(t, 5)
	reference, texts := synthetic(1, 330, "en"), synthetic(2, 450, "en")["en"]
	space := fit(t, reference, Options{Dimensions: 300, Workers: 5})
	all := transform(t, space, "en", texts)
	if one := transform(t, fit(t, reference, Options{Dimensions: 300, Workers: 1}), "en", texts); !reflect.DeepEqual(all.rows, one.rows) {
		t.Error("the vectors depend on the workers")
	}
	index, together := NewIndex(all), search(t, all, all, 3)
	var wg sync.WaitGroup
	for _, i := range []int{0, 191, 192, 449} {
		wg.Go(func() {
			alone, err := space.Transform(t.Context(), texts[i:i+1], "en")
			matches, searchErr := index.Search(t.Context(), alone, 3)
			if err != nil || searchErr != nil || !slices.Equal(alone.Row(0), all.Row(i)) || !slices.Equal(matches[0], together[i]) {
				t.Errorf("text %d alone gives another result, with errors %v and %v", i, err, searchErr)
			}
		})
	}
	wg.Wait()
}

func TestFitRefusesBadInput(t *testing.T) {
	ctx, two := t.Context(), []string{"one text", "another"}
	for want, reference := range map[string]map[string][]string{
		"translate: the aligned set is empty: it has no languages": nil,
		"it has no documents":                                         {"en": {}, "fr": nil},
		"en has 2 documents but fr has 1":                             {"en": two, "fr": two[:1]},
		`unknown language "klingon"`:                                  {"en": two, "klingon": two},
		`unknown language "xx"`:                                       {"xx": two},
		`unknown language ""`:                                         {"": two},
		`"EN" and "english" are the same language`:                    {"english": two, "EN": two},
		"translate: language fr: document 1: invalid UTF-8 at byte 2": {"en": two, "fr": {"un", "de\xffux"}},
		"translate: language fr: ":                                    {"en": two, "fr": {"", "?!"}},
	} {
		testkit.Fails(t, second(Fit(ctx, reference, Options{})), want)
	}
	good := map[string][]string{"en": two, "pl": two}
	for want, opts := range map[string]Options{
		"Options.Method is 2":         {Method: 2},
		"Options.Dimensions is -1":    {Dimensions: -1},
		"Options.Dimensions is 20000": {Dimensions: 20000},
		"Options.Workers is -1":       {Workers: -1},
	} {
		testkit.Fails(t, second(Fit(ctx, good, opts)), want)
	}
	space := fit(t, good, Options{})
	testkit.Fails(t, second(space.Transform(ctx, two, "de")), `translate: unknown language "de": the space has en, pl`)
	testkit.Fails(t, second(space.Transform(ctx, two, "")), "the language is empty")
	testkit.Fails(t, second(space.Transform(ctx, []string{"", "\xff"}, "en")), "translate: document 1: invalid UTF-8")
	for _, none := range []*Space{nil, {}} {
		testkit.Fails(t, second(none.Transform(ctx, two, "en")), "not from Fit")
		testkit.Fails(t, none.Save(nil), "not from Fit")
	}

	testkit.MemoryLimit(t, 256<<20)
	if _, err := Fit(ctx, map[string][]string{"en": slices.Repeat(two, 4500)}, Options{Dimensions: 9000}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
}

func TestCancellation(t *testing.T) {
	texts := synthetic(1, 600, "en", "ru")
	space, docs := fit(t, texts, Options{}), paperMatrices(t, texts)
	v := transform(t, space, "en", texts["en"])
	for name, work := range map[string]func(context.Context) error{
		"Fit":       func(ctx context.Context) error { return second(Fit(ctx, texts, Options{})) },
		"Transform": func(ctx context.Context) error { return second(space.Transform(ctx, texts["en"], "en")) },
		"Search":    func(ctx context.Context) error { return second(NewIndex(v).Search(ctx, v, 1)) },
		"Align":     func(ctx context.Context) error { return second(Align(ctx, v, v, AlignOptions{})) },
		"Check":     func(ctx context.Context) error { return second(Check(ctx, texts["en"], texts["ru"], CheckOptions{})) },
		"Test":      func(ctx context.Context) error { return second(Test(ctx, docs["en"], docs["ru"], TestOptions{})) },
		"TestRidge": func(ctx context.Context) error { return second(TestRidge(ctx, texts, TestOptions{})) },
	} {
		t.Run(name, func(t *testing.T) { testkit.Cancels(t, work) })
	}
}
