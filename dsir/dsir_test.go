package dsir_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/store"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// naive is equation 2, written out with maps.
type naive struct {
	model    *vsm.Model
	w, units *vsm.Matrix
	profiles map[string][]float64 // by the model's columns
}

func newNaive(t testkit.Fataler, texts []string, o vsm.Options, opts dsir.Options) naive {
	var n naive
	var err error
	n.model, n.w, err = vsm.Fit(ctx, texts, o)
	testkit.OK(t, err)
	_, n.units, err = vsm.Fit(ctx, texts, vsm.Options{
		Language: o.Language, NoNumbers: o.NoNumbers, Version1Terms: o.Version1Terms, Weighting: o.Weighting,
	})
	testkit.OK(t, err)
	terms := n.model.Vocabulary().Terms()
	column := map[string]int{}
	for j, term := range terms {
		column[term] = j
	}
	slices.SortStableFunc(terms, func(a, b string) int { return n.model.DF(column[b]) - n.model.DF(column[a]) })
	for _, term := range terms[min(len(terms), opts.ContextTerms):] {
		delete(column, term)
	}

	n.profiles = map[string][]float64{}
	background := make([]float64, len(terms))
	for _, passage := range passages(t, texts, o, opts) {
		for a, unit := range passage {
			for b, term := range passage {
				if j, ok := column[term]; ok && term != unit && (opts.Context != dsir.Window || max(a-b, b-a) <= opts.Window) {
					if n.profiles[unit] == nil {
						n.profiles[unit] = make([]float64, len(terms))
					}
					n.profiles[unit][j]++
					background[j]++
				}
			}
		}
	}
	for _, profile := range n.profiles {
		if opts.Scaling != dsir.Raw {
			floats.Scale(1/floats.Sum(profile), profile)
		}
		if opts.Scaling == dsir.Centered {
			floats.AddScaled(profile, -1/floats.Sum(background), background)
		}
	}
	return n
}

func passages(t testkit.Fataler, texts []string, o vsm.Options, opts dsir.Options) (all [][]string) {
	language, _ := lang.Parse(o.Language)
	for _, s := range texts {
		sentences := []layout.Span{{End: len(s)}}
		if opts.Context == dsir.Sentence {
			sentences = layout.Append(context.Background(), nil, s, language)
		}
		for _, sentence := range sentences {
			terms, err := vsm.Terms(ctx, s[sentence.Start:sentence.End], o)
			testkit.OK(t, err)
			if opts.Context != dsir.Window {
				terms = slices.Compact(slices.Sorted(slices.Values(terms)))
			}
			all = append(all, terms)
		}
	}
	return all
}

func (n naive) row(i int, alpha float64) []float64 {
	row := mat.Row(nil, i, n.w)
	floats.Scale(alpha, row)
	for _, unit := range n.units.TopTerms(i, math.MaxInt) {
		if profile := n.profiles[unit.Text]; profile != nil {
			floats.AddScaled(row, (1-alpha)*unit.Weight, profile)
		}
	}
	return row
}

func (n naive) check(t testkit.Fataler, p *dsir.Profiles, texts []string, alphas ...float64) {
	matrices, err := p.Sweep(ctx, texts, alphas)
	testkit.OK(t, err)
	for k, alpha := range alphas {
		for i := range texts {
			if got, want := mat.Row(nil, i, matrices[k]), n.row(i, alpha); !floats.EqualApprox(got, want, 1e-11) {
				t.Fatalf("α = %v, row %d: got %v, want %v", alpha, i, got[:min(20, len(got))], want[:min(20, len(want))])
			}
		}
	}
}

func TestEqualsNaiveEquation(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields("Cod Sea Boat Net Port Wind Rain Sail. Salt."))
	someText := rapid.Map(rapid.SliceOfN(word, 0, 15), func(words []string) string { return strings.Join(words, " ") })
	property.Check(t, func(t *rapid.T) {
		texts := append(rapid.SliceOfN(someText, 0, 8).Draw(t, "texts"), "Cod Sea Boat", "Cod Sea Boat", "Alone")
		o := rapid.SampledFrom([]vsm.Options{{}, {MinDF: 2}, {MaxTerms: 9, Weighting: vsm.Weighting{TF: vsm.TFLog, Norm: vsm.NormNone}}}).Draw(t, "model")
		opts := dsir.Options{
			Context:      dsir.Context(rapid.IntRange(0, 2).Draw(t, "context")),
			Scaling:      dsir.Scaling(rapid.IntRange(0, 2).Draw(t, "scaling")),
			ContextTerms: rapid.IntRange(2, 12).Draw(t, "context terms"),
		}
		if opts.Context == dsir.Window {
			opts.Window = rapid.IntRange(1, 4).Draw(t, "window")
		}
		n := newNaive(t, texts, o, opts)
		p, err := dsir.Fit(ctx, n.model, texts, opts)
		if len(n.profiles) == 0 {
			testkit.Fails(t, err, "no term shares")
			return
		}
		testkit.OK(t, err)
		n.check(t, p, texts, 0, 1, rapid.Float64Range(0, 1).Draw(t, "alpha"))

		all, err := p.Matrix(ctx)
		testkit.OK(t, err)
		for unit, profile := range n.profiles {
			i, _ := p.Units().Column(unit)
			for k, term := range p.ContextTerms() {
				j, _ := n.model.Vocabulary().Column(term)
				testkit.Near(t, "a cell of the matrix", all.At(i, k), profile[j], 1e-12)
			}
		}

		cod := n.profiles["cod"]
		if cod == nil || floats.Norm(cod, 2) < 1e-9 {
			return
		}
		strongest, err := p.Cooccurrences(ctx, "COD", 1)
		testkit.OK(t, err)
		testkit.Near(t, "the strongest co-occurrence", strongest[0].Weight, floats.Max(cod), 1e-12)
		neighbors, err := p.Neighbors(ctx, "cod", 99)
		testkit.OK(t, err)
		got := map[string]float64{}
		for _, term := range neighbors {
			got[term.Text] = term.Weight
		}
		for unit, profile := range n.profiles {
			if unit != "cod" && floats.Norm(profile, 2) > 1e-9 {
				testkit.Near(t, "the cosine with "+unit, got[unit], max(0, floats.Dot(cod, profile)/floats.Norm(cod, 2)/floats.Norm(profile, 2)), 1e-9)
			}
		}
	})
}

// Counts of 2¹⁶ and more take another path.
func TestNeighborsWithLargeCounts(t *testing.T) {
	texts := append(slices.Repeat([]string{"cod sea"}, 70_000), "cod net", "boat sea net")
	model, _ := fitModel(t, texts, vsm.Options{})
	p, err := dsir.Fit(ctx, model, texts, dsir.Options{Context: dsir.Document, Scaling: dsir.Raw})
	testkit.OK(t, err)
	terms, err := p.Neighbors(ctx, "boat", 1)
	testkit.OK(t, err)
	testkit.Near(t, "the cosine of boat and cod", terms[0].Weight, 70_001/math.Hypot(70_000, 1)/math.Sqrt2, 1e-12)
}

func saved(t testing.TB, v interface{ Save(io.Writer) error }) []byte {
	var file bytes.Buffer
	testkit.OK(t, v.Save(&file))
	return file.Bytes()
}

func TestEuroparlEqualsNaiveEquation(t *testing.T) {
	testkit.Procs(t, 4)
	texts := testkit.Lines(t, testkit.Data(t, "data/parallel/europarl/fr.txt.gz"))
	n := newNaive(t, texts, vsm.Paper("fr"), dsir.Options{ContextTerms: 2000})
	var files [][]byte
	for _, workers := range []int{1, 4} {
		p, err := dsir.Fit(ctx, n.model, texts, dsir.Options{Workers: workers})
		testkit.OK(t, err)
		n.check(t, p, texts[:300], 0, 0.6)
		docs, err := p.Transform(ctx, texts[:300], 0.6)
		testkit.OK(t, err)
		files = append(files, append(saved(t, p), saved(t, docs)...))
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("the result depends on the number of workers")
	}
}

func TestBadInput(t *testing.T) {
	p := fitTexts()
	for want, opts := range map[string]dsir.Options{
		"Options.Window is -1": {Context: dsir.Window, Window: -1}, "is sentence, not window": {Window: 3},
		"Options.Scaling is 7": {Scaling: 7}, "ContextTerms is -1": {ContextTerms: -1},
	} {
		_, err := dsir.Fit(ctx, p.Model(), texts, opts)
		testkit.Fails(t, err, want)
	}
	for want, texts := range map[string][]string{
		"dsir: no term shares a sentence": nil, "in the 2 texts": {"cod", "sea"},
		"dsir: document 1: invalid UTF-8 at byte 9": {"cod", "Cod. Sea \xff"},
	} {
		_, err := dsir.Fit(ctx, p.Model(), texts, dsir.Options{})
		testkit.Fails(t, err, want)
	}
	_, err := dsir.Fit(ctx, nil, texts, dsir.Options{})
	testkit.Fails(t, err, "dsir: the Model is not from vsm.Fit")
	_, err = p.Transform(ctx, texts, math.NaN())
	testkit.Fails(t, err, "alpha is NaN")
	_, err = new(dsir.Profiles).Transform(ctx, texts, 0)
	testkit.Fails(t, err, "not from Fit")
	if _, err = p.Neighbors(ctx, "opera", 3); !errors.Is(err, dsir.ErrUnknownTerm) {
		t.Errorf("got error %v", err)
	}
	docs, err := p.Transform(ctx, []string{"", "opera"}, 0.5)
	if err != nil || docs.CSR().NNZ() > 0 {
		t.Errorf("texts with no known term are not zero rows; error %v", err)
	}
	many := slices.Repeat([]string{"cod sea"}, 200_000)
	testkit.Cancels(t, func(ctx context.Context) error { _, err := dsir.Fit(ctx, p.Model(), many, dsir.Options{}); return err })
	testkit.MemoryLimit(t, 64<<20)
	if _, err = p.Sweep(ctx, many, []float64{0.1, 0.2, 0.3, 0.4}); !errors.Is(err, dsir.ErrTooLarge) {
		t.Errorf("got error %v", err)
	}
}

// storedOptions and storedModel made the profiles in testdata from texts.
var (
	storedModel   = vsm.Options{Language: "en", MinDF: 2}
	storedOptions = dsir.Options{Context: dsir.Window, Window: 2, ContextTerms: 3}
)

func stored(t testing.TB, name string) io.Reader {
	data, err := os.ReadFile("testdata/" + name + ".lexspace")
	testkit.OK(t, err)
	return bytes.NewReader(data)
}

func TestStoredProfilesOpen(t *testing.T) {
	for _, name := range []string{"profiles.v1", "profiles.v2"} {
		p, err := dsir.LoadProfiles(stored(t, name))
		testkit.OK(t, err)
		newNaive(t, texts, storedModel, storedOptions).check(t, p, texts, 0.3)
	}
}

func FuzzLoadProfiles(f *testing.F) {
	content, err := store.Unseal(stored(f, "profiles.v2"), store.DSIRProfiles)
	testkit.OK(f, err)
	f.Add(content)
	f.Fuzz(func(t *testing.T, content []byte) {
		if p, err := dsir.LoadProfiles(store.Seal(store.DSIRProfiles, content)); err == nil {
			_, err = p.Transform(ctx, texts, 0.5)
			testkit.OK(t, err)
			_, err = p.Neighbors(ctx, "cod", 2)
			testkit.OK(t, err)
		}
	})
}

func BenchmarkFitAndTransform(b *testing.B) {
	texts := testkit.Lines(b, testkit.Data(b, "data/parallel/europarl/en.txt.gz"))
	model, _, err := vsm.Fit(ctx, texts, vsm.Options{Language: "en"})
	testkit.OK(b, err)
	b.ReportAllocs()
	for b.Loop() {
		p, err := dsir.Fit(ctx, model, texts, dsir.Options{})
		testkit.OK(b, err)
		_, err = p.Transform(ctx, texts, 0.6)
		testkit.OK(b, err)
	}
}

// The first texts are transformed without the index of all the units.
func TestATextsRowIsTheSameAloneAndAmongMany(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, 400)
	for i := range texts {
		for range 12 {
			texts[i] += fmt.Sprintf("w%d ", int(math.Pow(500, random.Float64())))
		}
	}
	texts[1] = ""
	for _, o := range []vsm.Options{{}, {Weighting: vsm.BM25(1.2, 0.75)}} {
		model, _ := fitModel(t, texts, o)
		p, err := dsir.Fit(ctx, model, texts, dsir.Options{ContextTerms: 100})
		testkit.OK(t, err)
		first, err := p.Transform(ctx, texts[:1], 0.6)
		testkit.OK(t, err)
		empty, err := p.Transform(ctx, texts[1:2], 0.6)
		testkit.OK(t, err)
		all, err := p.Transform(ctx, texts, 0.6)
		testkit.OK(t, err)
		if !bytes.Equal(saved(t, first), saved(t, all.Select([]int{0}))) || !mat.Equal(empty, all.Select([]int{1})) {
			t.Errorf("%+v: a row differs", o.Weighting)
		}
	}
}
