package vsm_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// naiveFit returns each text's counts of the terms within the limits, and those
// terms.
func naiveFit(t testkit.Fataler, texts []string, opts vsm.Options) ([]map[string]float64, []string) {
	rows, df, total := make([]map[string]float64, len(texts)), map[string]int{}, map[string]int{}
	for i, text := range texts {
		terms, err := vsm.Terms(context.Background(), text, opts)
		testkit.OK(t, err)
		rows[i] = map[string]float64{}
		for _, term := range terms {
			if rows[i][term]++; rows[i][term] == 1 {
				df[term]++
			}
			total[term]++
		}
	}
	kept := slices.DeleteFunc(slices.Sorted(maps.Keys(df)), func(term string) bool {
		return df[term] < opts.MinDF || opts.MaxDF > 0 && df[term] > opts.MaxDF
	})
	if opts.MaxTerms > 0 {
		slices.SortStableFunc(kept, func(a, b string) int { return cmp.Compare(total[b], total[a]) })
		kept = slices.Sorted(slices.Values(kept[:min(len(kept), opts.MaxTerms)]))
	}
	for _, row := range rows {
		maps.DeleteFunc(row, func(term string, _ float64) bool { _, ok := slices.BinarySearch(kept, term); return !ok })
	}
	return rows, kept
}

func checkAgainstNaive(t testkit.Fataler, texts []string, opts vsm.Options) {
	opts.Weighting = smart(t, "nnn").Weighting
	rows, terms := naiveFit(t, texts, opts)
	model, docs, err := vsm.Fit(context.Background(), texts, opts)
	if len(terms) == 0 {
		testkit.Fails(t, err, "within the limits")
		return
	}
	testkit.OK(t, err)
	if got := model.Vocabulary().Terms(); !slices.Equal(got, terms) {
		t.Fatalf("terms are %.200q, want %.200q", got, terms)
	}
	for i, row := range rows {
		if columns, _ := docs.Row(i); !slices.IsSorted(columns) {
			t.Fatalf("row %d has columns %v", i, columns)
		}
		sameWeights(t, "row", weights(docs, i), row)
	}
	again, err := model.Transform(context.Background(), texts)
	testkit.OK(t, err)
	if !bytes.Equal(saved(t, again), saved(t, docs)) {
		t.Fatalf("Transform differs from Fit")
	}
}

var analyses = []vsm.Options{{}, {Language: "en"}, {Language: "en", WordGrams: vsm.Range{1, 3}}, {CharGrams: vsm.Range{2, 4}}}

func TestFitEqualsNaiveCounting(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		opts := rapid.SampledFrom(analyses).Draw(t, "analysis")
		opts.MinDF, opts.MaxTerms = rapid.IntRange(0, 2).Draw(t, "MinDF"), rapid.IntRange(0, 6).Draw(t, "MaxTerms")
		opts.MaxDF = rapid.SampledFrom([]int{0, 2, 5}).Draw(t, "MaxDF")
		checkAgainstNaive(t, smallTexts().Draw(t, "texts"), opts)
	})
	testkit.Procs(t, 4)
	for _, opts := range analyses {
		checkAgainstNaive(t, zipfTexts(600, 150), opts)
	}
}

func newCounts(t *testing.T, opts vsm.Options, texts ...string) *vsm.Counts {
	counts, err := vsm.NewCounts(opts)
	testkit.OK(t, err)
	testkit.OK(t, counts.Add(t.Context(), texts))
	return counts
}

func sameAsOneFit(t *testing.T, counts *vsm.Counts, texts []string, opts vsm.Options) {
	t.Helper()
	opts.Workers = 1
	wantModel, wantDocs := fit(t, texts, opts)
	model, docs, err := counts.Fit(t.Context())
	testkit.OK(t, err)
	if !bytes.Equal(saved(t, model), saved(t, wantModel)) || !bytes.Equal(saved(t, docs), saved(t, wantDocs)) ||
		!bytes.Equal(saved(t, counts), saved(t, newCounts(t, opts, texts...))) {
		t.Fatalf("the result differs from one fit with one worker")
	}
}

func TestPipelinesEqualOneFit(t *testing.T) {
	testkit.Procs(t, 5)
	ctx, texts := t.Context(), zipfTexts(1200, 120)
	for _, opts := range analyses {
		opts.MinDF = 2
		counts := newCounts(t, opts, texts[:300]...)
		sameAsOneFit(t, counts, texts[:300], opts)
		testkit.OK(t, counts.AddSeq(ctx, slices.Values(texts[300:600])))
		shard, err := vsm.LoadCounts(bytes.NewReader(saved(t, newCounts(t, opts, texts[600:900]...))))
		testkit.OK(t, err)
		testkit.OK(t, shard.Add(ctx, texts[900:]))
		testkit.OK(t, counts.Merge(ctx, shard))
		sameAsOneFit(t, counts, texts, opts)
	}

	counts := newCounts(t, vsm.Options{}, "a b")
	testkit.OK(t, counts.Add(ctx, []string{"a c"}))
	testkit.OK(t, counts.Merge(ctx, counts))
	sameAsOneFit(t, counts, []string{"a b", "a c", "a b", "a c"}, vsm.Options{})
	testkit.Fails(t, counts.Merge(ctx, newCounts(t, vsm.Options{Language: "fr"})), "differ in language")
}

func TestFailedCallAddsNothing(t *testing.T) {
	ctx, counts := t.Context(), newCounts(t, vsm.Options{}, "a b")
	testkit.Fails(t, counts.Add(ctx, []string{"a new word", "ab\xffc"}), "vsm: document 2: invalid UTF-8 at byte 2")
	several := slices.Repeat([]string{strings.Repeat("lost a ", 1<<17)}, 6) // more than one batch
	testkit.Fails(t, counts.AddSeq(ctx, slices.Values(append(several, "\xff"))), "document 7: invalid UTF-8")
	testkit.OK(t, counts.Add(ctx, []string{"a c"}))
	sameAsOneFit(t, counts, []string{"a b", "a c"}, vsm.Options{})
}

func TestMemoryFollowsTheWeights(t *testing.T) {
	texts := slices.Repeat(zipfTexts(10_000, 40), 30) // 20 words on average
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, docs := fit(t, texts, vsm.Options{Workers: 2})
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / uint64(docs.CSR().NNZ()); each > 32 {
		t.Errorf("allocated %d bytes for each weight", each)
	}
}

func TestBadInput(t *testing.T) {
	ctx := t.Context()
	for want, opts := range map[string]vsm.Options{
		`unknown language "xx": want a BCP 47 tag`: {Language: "xx"},
		"Options.MinDF is -1":                      {MinDF: -1},
		"MinDF is 3, above MaxDF":                  {MinDF: 3, MaxDF: 2},
		"Options.MaxShare is NaN":                  {MaxShare: math.NaN()},
		"Options.WordGrams is {2 1}":               {WordGrams: vsm.Range{2, 1}},
		"both set":                                 {WordGrams: vsm.Range{1, 2}, CharGrams: vsm.Range{3, 3}},
		"Options.Workers is -2":                    {Workers: -2},
		"Options.Weighting.TF is 9":                {Weighting: vsm.Weighting{TF: 9}},
		"K1 is +Inf":                               {Weighting: vsm.BM25(math.Inf(1), 0.5)},
		"which is not pivoted":                     {Weighting: vsm.Weighting{Slope: 0.2}},
		"StopWords[0]: invalid UTF-8":              {StopWords: []string{"\xff"}},
		"only stop words":                          {Language: "en"},
		"none of the 2 terms":                      vsm.Paper(""),
		"document 0: token 0: invalid UTF-8":       {Tokenizer: func(string) []string { return []string{"\xff"} }},
	} {
		_, _, err := vsm.Fit(ctx, []string{"the", "of"}, opts)
		testkit.Fails(t, err, want)
	}
	_, _, err := vsm.Fit(ctx, nil, vsm.Options{})
	testkit.Fails(t, err, "vsm: no documents")
	_, err = vsm.SMART("lfc")
	testkit.Fails(t, err, "one of ntp")
	_, err = new(vsm.Model).Transform(ctx, nil)
	testkit.Fails(t, err, "not from vsm.Fit")
	testkit.Fails(t, new(vsm.Counts).Add(ctx, nil), "not from NewCounts")
	model, _, err := vsm.FitTokens(ctx, [][]string{{"run/VERB"}}, vsm.Options{})
	testkit.OK(t, err)
	_, err = model.Transform(ctx, []string{"run"})
	testkit.Fails(t, err, "use TransformTokens")
}

func TestCancellation(t *testing.T) {
	texts := zipfTexts(2000, 100)
	model, docs := fit(t, texts, vsm.Options{})
	for _, work := range []func(context.Context) error{
		func(ctx context.Context) error { _, _, err := vsm.Fit(ctx, texts, vsm.Options{}); return err },
		func(ctx context.Context) error {
			_, err := model.Transform(ctx, []string{strings.Join(texts, " ")})
			return err
		},
		func(ctx context.Context) error { _, err := vsm.Cosine(ctx, docs, docs); return err },
		func(ctx context.Context) error { _, err := vsm.NewIndex(docs).Neighbors(ctx, 3); return err },
	} {
		testkit.Cancels(t, work)
	}
}

func TestTokenizerPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if p := fmt.Sprint(recover()); !strings.HasPrefix(p, "boom") {
			t.Errorf("recovered %v", p)
		}
	}()
	fit(t, zipfTexts(2000, 100), vsm.Options{Tokenizer: func(string) []string { panic("boom") }})
}

func TestConcurrentUse(t *testing.T) {
	texts := zipfTexts(200, 30)
	model, docs := fit(t, texts, vsm.Options{Language: "en"})
	index := vsm.NewIndex(docs)
	want, err := vsm.NewIndex(docs).Search(t.Context(), docs, 3)
	testkit.OK(t, err)
	var wg sync.WaitGroup
	for i, text := range texts {
		wg.Go(func() {
			query, _ := model.Transform(t.Context(), []string{text})
			if got, err := index.Search(t.Context(), query, 3); err != nil || !slices.Equal(got[0], want[i]) {
				t.Errorf("query %d: got %v, want %v; error %v", i, got, want[i], err)
			}
		})
	}
	wg.Wait()
}
