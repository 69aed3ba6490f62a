package translate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/resample"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// sacreBLEUCase has texts or the names of files: see testdata/sacrebleu_scores.py.
type sacreBLEUCase struct {
	System, Files []string
	References    [][]string
	Scores        map[string]float64
}

func sacreBLEUCases(t *testing.T) []sacreBLEUCase {
	return testkit.JSON[struct{ Cases []sacreBLEUCase }](t, "testdata/sacrebleu.json").Cases
}

func scoreSystem(t *testing.T, references [][]string, segments []string, opts CompareOptions) System {
	t.Helper()
	opts.NoBootstrap = true
	ranking, err := Compare(t.Context(), references, map[string][]string{"": segments}, opts)
	testkit.OK(t, err)
	return ranking[0]
}

// check returns the largest difference from sacreBLEU.
func (c sacreBLEUCase) check(t *testing.T, name string) (worst float64) {
	t.Helper()
	for _, tokenizer := range []Tokenizer{Tokenizer13a, TokenizerChinese, TokenizerCharacters} {
		opts, chrF := CompareOptions{Tokenizer: tokenizer}, "chrf"
		if tokenizer == TokenizerChinese {
			opts.ChrFPlusPlus, chrF = true, "chrf++"
		}
		s := scoreSystem(t, c.References, c.System, opts)
		for metric, got := range map[string]float64{chrF: s.ChrF, tokenizer.String(): s.BLEU} {
			testkit.Near(t, metric+" of "+name, got, c.Scores[metric], 1e-9)
			worst = max(worst, math.Abs(got-c.Scores[metric]))
		}
	}
	return worst
}

func TestCompareEqualsSacreBLEU(t *testing.T) {
	for _, c := range sacreBLEUCases(t) {
		if c.Files == nil {
			c.check(t, fmt.Sprintf("%q against %q", c.System, c.References))
		}
	}
}

func TestCompareEqualsSacreBLEUOnCorpora(t *testing.T) {
	worst := 0.0
	for _, c := range sacreBLEUCases(t) {
		if c.Files == nil {
			continue
		}
		lines := testkit.Lines(t, testkit.Data(t, c.Files[0]))
		c.System = lines
		for _, name := range c.Files[1:] {
			c.References = append(c.References, testkit.Lines(t, testkit.Data(t, name)))
		}
		if c.References == nil {
			c.System, c.References = make([]string, 300), [][]string{make([]string, 300)}
			for i := range c.System {
				c.References[0][i], c.System[i] = lines[i]+" "+lines[i+1], lines[i+1]+lines[i+2]
			}
		}
		worst = max(worst, c.check(t, fmt.Sprint(c.Files)))
	}
	t.Logf("the largest difference is %.1g", worst)
}

// damagedSystems returns a reference of n segments, and systems that lose every
// kth word of it.
func damagedSystems(n int, periods ...int) ([][]string, map[string][]string) {
	reference, systems := make([]string, n), map[string][]string{}
	for i := range reference {
		var words []string
		for w := range 5 + i%9 {
			words = append(words, strconv.FormatInt(int64((i+3)*(w+7)*7919%5000), 36))
		}
		reference[i] = strings.Join(words, " ")
		for _, k := range periods {
			var kept []string
			for w, word := range words {
				if (i*i+w)%k > 0 {
					kept = append(kept, word)
				}
			}
			systems[strconv.Itoa(k)] = append(systems[strconv.Itoa(k)], strings.Join(kept, " "))
		}
	}
	return [][]string{reference}, systems
}

func TestCompareRanksAndTests(t *testing.T) {
	references, systems := damagedSystems(200, 3, 6, 20)
	systems["copy"] = systems["20"]
	done := 0
	ranking, err := Compare(t.Context(), references, systems, CompareOptions{Progress: func(n, _ int) { done = n }})
	testkit.OK(t, err)
	for rank, name := range []string{"20", "copy", "6", "3"} {
		s, wantP := ranking[rank], []float64{1, 1, 1.0 / 1001, 1.0 / 1001}[rank]
		if s.Name != name || s.ChrFBootstrap.P != wantP || s.BLEUBootstrap.P != wantP {
			t.Errorf("system %d is %+v, want %s with a P of %v", rank, s, name, wantP)
		}
	}
	if done != 200+1000 {
		t.Errorf("progress ends at %d", done)
	}
	testkit.Procs(t, 5)
	again, err := Compare(t.Context(), references, systems, CompareOptions{})
	if testkit.OK(t, err); !reflect.DeepEqual(again, ranking) {
		t.Error("the result depends on the workers")
	}
}

func TestCompareBootstrapEqualsRescoring(t *testing.T) {
	const segments, resamples = 30, 99
	references, systems := damagedSystems(segments, 6, 7)
	opts := CompareOptions{Baseline: "6", Resamples: resamples, Confidence: 0.8, Seed: 5}
	ranking, err := Compare(t.Context(), references, systems, opts)
	testkit.OK(t, err)
	got := ranking[slices.IndexFunc(ranking, func(s System) bool { return s.Name == "7" })]

	var scores, leads []float64
	extreme := 0.0
	for i := range resamples {
		pick := func(texts []string) (picked []string) {
			for _, k := range resample.WithReplacement(opts.Seed)(i, segments)(make([]int, segments), 0) {
				picked = append(picked, texts[k])
			}
			return picked
		}
		score := func(name string) float64 {
			return scoreSystem(t, [][]string{pick(references[0])}, pick(systems[name]), CompareOptions{}).BLEU
		}
		scores, leads = append(scores, score("7")), append(leads, score("7")-score("6"))
		if math.Abs(leads[i]-got.BLEUBootstrap.Difference) >= math.Abs(got.BLEUBootstrap.Difference) {
			extreme++
		}
	}
	want := Bootstrap{Difference: got.BLEU - scoreSystem(t, references, systems["6"], CompareOptions{}).BLEU}
	want.Low, want.High = resample.Interval(slices.Sorted(slices.Values(scores)), 0.8)
	want.DifferenceLow, want.DifferenceHigh = resample.Interval(slices.Sorted(slices.Values(leads)), 0.8)
	want.P = (1 + extreme) / (1 + resamples)
	if got.BLEUBootstrap != want {
		t.Errorf("got %+v, want %+v", got.BLEUBootstrap, want)
	}
}

func TestCompareIsUnsureOfOneSegment(t *testing.T) {
	references, systems := damagedSystems(1, 2, 9)
	ranking, err := Compare(t.Context(), references, systems, CompareOptions{})
	if testkit.OK(t, err); ranking[1].ChrFBootstrap.Difference == 0 || ranking[1].ChrFBootstrap.P != 1 {
		t.Errorf("got %+v", ranking[1])
	}
}

func TestCompareRefusesBadInput(t *testing.T) {
	references, systems := damagedSystems(2, 2)
	try := func(references [][]string, systems map[string][]string, opts CompareOptions) error {
		_, err := Compare(t.Context(), references, systems, opts)
		return err
	}
	var none CompareOptions
	invalid := try(references, map[string][]string{"x": {"", "caf\xe9"}}, none)
	for want, err := range map[string]error{
		"translate: there are no references":             try(nil, systems, none),
		"references[0] has no segments":                  try([][]string{nil}, systems, none),
		"no systems":                                     try(references, nil, none),
		"references[1]: 1 segments, but":                 try(append(references, []string{""}), systems, none),
		`system "x": 0 segments, but`:                    try(references, map[string][]string{"x": nil}, none),
		`system "x": segment 1: invalid UTF-8 at byte 3`: invalid,
		`Baseline is "y"`:                                try(references, systems, CompareOptions{Baseline: "y"}),
		"Resamples is -1":                                try(references, systems, CompareOptions{Resamples: -1}),
		"Confidence is 95":                               try(references, systems, CompareOptions{Confidence: 95}),
		"Workers is -1":                                  try(references, systems, CompareOptions{Workers: -1}),
		"CompareOptions.Tokenizer":                       try(references, systems, CompareOptions{Tokenizer: 3}),
		"have no use":                                    try(references, systems, CompareOptions{NoBootstrap: true, Seed: 1}),
		"too large":                                      try(references, systems, CompareOptions{Resamples: math.MaxInt}),
	} {
		testkit.Fails(t, err, want)
	}
	if e, ok := errors.AsType[*vsm.EncodingError](invalid); !ok || e.Index != 1 {
		t.Errorf("got %#v, want an EncodingError", invalid)
	}
}

// comparing returns a call of Compare on made-up systems.
func comparing(segments int, opts CompareOptions) func(context.Context) error {
	references, systems := damagedSystems(segments, 3, 6)
	return func(ctx context.Context) error {
		_, err := Compare(ctx, references, systems, opts)
		return err
	}
}

func TestCompareCanBeCancelled(t *testing.T) { testkit.Cancels(t, comparing(500, CompareOptions{})) }

func TestLimitsOfCompare(t *testing.T) {
	for name, job := range map[string]testkit.Job{
		"segments": func(*testing.T) func(context.Context) error { return comparing(200_000, CompareOptions{Resamples: 24}) },
		"one long segment": func(*testing.T) func(context.Context) error {
			references, _ := damagedSystems(50_000)
			text := []string{strings.Join(references[0], " ")}
			return func(ctx context.Context) error {
				_, err := Compare(ctx, [][]string{text}, map[string][]string{"copy": text}, CompareOptions{})
				return err
			}
		},
	} {
		t.Run(name, func(t *testing.T) { testkit.KeepsLimits(t, job) })
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("3.5, a..5 1-2 &amp;lt; 船", "3.5,a -\n🚢", uint8(0))
	f.Fuzz(func(t *testing.T, reference, candidate string, kind uint8) {
		opts := CompareOptions{ChrFPlusPlus: kind%2 == 0, Tokenizer: Tokenizer(kind % 3)}
		reference, candidate = strings.ToValidUTF8(reference, "?"), strings.ToValidUTF8(candidate, "?")
		s := scoreSystem(t, [][]string{{reference}}, []string{candidate}, opts)
		same := scoreSystem(t, [][]string{{reference}, {candidate}}, []string{candidate}, opts)
		if !(0 <= s.ChrF && s.ChrF <= same.ChrF && same.ChrF <= 100 && 0 <= s.BLEU && s.BLEU <= same.BLEU && same.BLEU <= 100) {
			t.Errorf("got %+v, and %+v against itself too", s, same)
		}
	})
}

// tedSystems returns the reference, the machine translations, and the sum of the
// experts' scores for each.
func tedSystems(t testing.TB) (references [][]string, systems map[string][]string, experts map[string]float64) {
	dir := testkit.Data(t, "data/systems/ted21-en-de")
	systems, experts = map[string][]string{}, map[string]float64{}
	for _, line := range testkit.Lines(t, filepath.Join(dir, "human.tsv")) {
		fields := strings.Split(line, "\t")
		score, err := strconv.ParseFloat(fields[2], 64)
		testkit.OK(t, err)
		experts[fields[0]] += score
	}
	for name := range experts {
		systems[name] = testkit.Lines(t, filepath.Join(dir, "systems", name+".txt.gz"))
	}
	references = [][]string{systems["ref-A"]}
	delete(systems, "ref-A")
	return references, systems, experts
}

func TestCompareAgreesWithExperts(t *testing.T) {
	references, systems, experts := tedSystems(t)
	var pairs, chrF, bleu, significant, rightly float64
	for _, baseline := range slices.Sorted(maps.Keys(systems)) {
		ranking, err := Compare(t.Context(), references, systems, CompareOptions{Baseline: baseline})
		testkit.OK(t, err)
		for _, s := range ranking {
			if experts[s.Name] <= experts[baseline] {
				continue
			}
			count := func(n *float64, condition bool) {
				if condition {
					*n++
				}
			}
			pairs++
			count(&chrF, s.ChrFBootstrap.Difference > 0)
			count(&bleu, s.BLEUBootstrap.Difference > 0)
			count(&significant, s.ChrFBootstrap.P < 0.05)
			count(&rightly, s.ChrFBootstrap.P < 0.05 && s.ChrFBootstrap.Difference > 0)
		}
	}
	t.Logf("of %v pairs of systems, chrF orders %v as the experts do and BLEU %v; of the %v with P < 0.05, chrF orders %v",
		pairs, chrF, bleu, significant, rightly)
	if chrF < 0.6*pairs {
		t.Error("want well over half")
	}
}

func TestAppendingTheSourceDoesNotPay(t *testing.T) {
	references, systems, _ := tedSystems(t)
	for i, source := range testkit.Lines(t, testkit.Data(t, "data/systems/ted21-en-de/source.txt.gz")) {
		systems["padded"] = append(systems["padded"], systems["Nemo"][i]+" "+source)
	}
	ranking, err := Compare(t.Context(), references, systems, CompareOptions{NoBootstrap: true})
	if testkit.OK(t, err); ranking[len(ranking)-1].Name != "padded" {
		t.Errorf("got %+v", ranking)
	}
}

func BenchmarkCompare(b *testing.B) {
	references, systems, _ := tedSystems(b)
	for name, systems := range map[string]map[string][]string{"one": {"": systems["Nemo"]}, "all": systems} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := Compare(b.Context(), references, systems, CompareOptions{Workers: 1})
				testkit.OK(b, err)
			}
		})
	}
}
