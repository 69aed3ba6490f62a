package rouge

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/corpus"
	"github.com/lexspace/lexspace/internal/testkit"
)

// golden returns the path of a file of expected values: the full one if it is at
// hand, or else the part that is kept in testdata.
func golden(t testing.TB, name string) string {
	if os.Getenv("LEXSPACE_DATA") != "" {
		return testkit.Data(t, "golden/"+name)
	}
	return filepath.Join("testdata", name)
}

type goldenCase[S any] struct {
	Pair
	ID     string
	Scores map[string]S
	Tokens map[string][]string `json:"candidate_tokens"`
}

func goldenCases[S any](t testing.TB, name string) []goldenCase[S] {
	cases, err := corpus.JSONLines[goldenCase[S]](golden(t, name))
	testkit.OK(t, err)
	if len(cases) < 160 {
		t.Fatalf("%s has only %d cases", name, len(cases))
	}
	return cases
}

func mustNew(t testkit.Fataler, opts Options) *Scorer {
	t.Helper()
	s, err := New(opts)
	testkit.OK(t, err)
	return s
}

func metricsNamed(t testing.TB, names ...string) []Metric {
	metrics := make([]Metric, len(names))
	for i, name := range names {
		testkit.OK(t, metrics[i].UnmarshalText([]byte(name)))
	}
	return metrics
}

func (s Score) triple() triple { return triple{s.Precision, s.Recall, s.F} }

type rougeScoreResult struct {
	Each  []map[string]triple
	Multi map[string]triple
}

func TestRougeScoreGolden(t *testing.T) {
	cases := goldenCases[rougeScoreResult](t, "rouge_score.jsonl.gz")
	metrics := []Metric{N(1), N(2), N(3), L(), Lsum()}
	for _, opts := range []Options{{Mode: RougeScore}, {}, {Language: "en-GB", Split: SplitLines}} {
		compared := 0
		for config, stem := range map[string]bool{"plain": false, "stem": true} {
			opts.Metrics, opts.Stem = metrics, stem
			s := mustNew(t, opts)
			for _, c := range cases {
				if opts.Mode == Unicode && dropped(c.Candidate+strings.Join(c.References, ""), true) > 0 {
					continue
				}
				check := func(got Scores, want map[string]triple) {
					for _, v := range got.Values {
						if v.Metric == Lsum() && s.splitsProse() {
							continue // Rouge-score does not split prose.
						}
						if compared++; v.triple() != want[v.Metric.String()] {
							t.Errorf("%s, %v, %s: %v is %v, want %v", c.ID, opts.Mode, config, v.Metric, v.triple(), want[v.Metric.String()])
						}
					}
				}
				check(s.Score(c.Candidate, c.References...), c.Scores[config].Multi)
				for i, reference := range c.References {
					check(s.Score(c.Candidate, reference), c.Scores[config].Each[i])
				}
				got := slices.DeleteFunc(s.Tokens(c.Candidate), func(token string) bool { return token == "\n" })
				if want, ok := c.Tokens[config]; ok && !slices.Equal(got, want) {
					t.Errorf("%s, %s: tokens are %q, want %q", c.ID, config, got, want)
				}
			}
		}
		t.Logf("mode %v, language %q: %d triples", opts.Mode, opts.Language, compared)
	}
}

var perlMetrics = []string{"1", "2", "3", "4", "L", "W-1.2", "S4", "SU4", "S*", "SU*"}

var perlConfigs = map[string]Options{
	"plain":             {},
	"plain_best":        {Combine: BestRecall},
	"stem":              {Stem: true},
	"stem_best":         {Stem: true, Combine: BestRecall},
	"stem_noexc":        {Stem: true, NoExceptions: true},
	"words100":          {Words: 100},
	"words10":           {Words: 10},
	"bytes665":          {Bytes: 665},
	"bytes75":           {Bytes: 75},
	"stem_words100":     {Stem: true, Words: 100},
	"stem_bytes665":     {Stem: true, Bytes: 665},
	"stem_stop_alpha02": {Stem: true, PrecisionWeight: 0.2},
}

func perlScorer(t *testing.T, config string) *Scorer {
	opts := perlConfigs[config]
	opts.Mode, opts.Metrics = Perl, metricsNamed(t, perlMetrics...)
	if strings.Contains(config, "stop") {
		opts.StopWords = testkit.Lines(t, testkit.Data(t, "golden/rouge155_stopwords.txt"))
	}
	return mustNew(t, opts)
}

func TestPerlGolden(t *testing.T) {
	cases := goldenCases[map[string]*triple](t, "rouge155.jsonl.gz")
	for config := range perlConfigs {
		t.Run(config, func(t *testing.T) {
			s := perlScorer(t, config)
			for _, c := range cases {
				got := s.Score(c.Candidate, c.References...)
				for i, name := range perlMetrics {
					want, ok := c.Scores[config][name]
					if !ok || want != nil && got.Values[i].triple() != *want { // nil where the script dies
						t.Errorf("%s: %s is %v, want %v", c.ID, name, got.Values[i].triple(), want)
					}
				}
				if prepared := s.Prepare(c.References...).Score(c.Candidate); !equalScores(prepared, got) {
					t.Errorf("%s: prepared references give\n%v\nwant\n%v", c.ID, prepared, got)
				}
			}
			t.Logf("%d entries", len(cases)*len(perlMetrics))
		})
	}
}

func equalScores(a, b Scores) bool { return a.Dropped == b.Dropped && slices.Equal(a.Values, b.Values) }

func TestStemsGolden(t *testing.T) {
	rows := testkit.Lines(t, testkit.Data(t, "golden/rouge_stems.tsv.gz"))[1:]
	for column, opts := range []Options{{Mode: RougeScore}, {Mode: Perl, NoExceptions: true}, {Mode: Perl}} {
		opts.Stem = true
		s := mustNew(t, opts)
		for _, row := range rows {
			fields := strings.Split(row, "\t")
			if got := s.Tokens(fields[0]); !slices.Equal(got, fields[column+1:][:1]) {
				t.Errorf("%s: %s becomes %q, want %s", s.stemmerName(), fields[0], got, fields[column+1])
			}
		}
	}
	t.Logf("%d words", len(rows))
}

type aggregates struct {
	Perl []struct {
		Config       string
		IDs          []string
		Resamples    int
		Confidence   float64
		TokenAverage bool `json:"token_average"`
		Results      map[string]map[string]struct{ Average, Low, High float64 }
	} `json:"rouge155"`
	RougeScore []struct {
		IDs     []string
		Results map[string]struct {
			Low, High triple
			Mean      triple `json:"plain_mean"`
		}
	} `json:"rouge_score"`
	Powers []float64 `json:"pow_1_2"`
}

func TestAggregatesGolden(t *testing.T) {
	want := testkit.JSON[aggregates](t, golden(t, "rouge_aggregate.json.gz"))
	pairs := map[string]Pair{}
	for _, c := range goldenCases[struct{}](t, "rouge_score.jsonl.gz") {
		pairs[c.ID] = c.Pair
	}
	bootstrap := func(s *Scorer, ids []string, opts BootstrapOptions) []Estimate {
		scores := make([]Scores, len(ids))
		for i, id := range ids {
			scores[i] = s.Score(pairs[id].Candidate, pairs[id].References...)
		}
		estimates, err := s.Bootstrap(t.Context(), scores, opts)
		testkit.OK(t, err)
		return estimates
	}

	compared := 0
	for _, run := range want.Perl {
		got := bootstrap(perlScorer(t, run.Config), run.IDs,
			BootstrapOptions{Resamples: run.Resamples, Confidence: run.Confidence / 100, Micro: run.TokenAverage})
		for name, results := range run.Results {
			e := got[slices.Index(perlMetrics, name)]
			for field, interval := range map[string]Interval{"p": e.Precision, "r": e.Recall, "f": e.F} {
				r := results[field]
				if compared++; interval != (Interval{r.Average, r.Low, r.High}) {
					t.Errorf("%s on %d cases: %s %s is %v, want %v", run.Config, len(run.IDs), name, field, interval, r)
				}
			}
		}
	}
	if t.Logf("%d averages of the script", compared); compared == 0 || len(want.RougeScore) == 0 {
		t.Fatal("no averages to compare")
	}

	s := mustNew(t, Options{Mode: RougeScore, Stem: true, Metrics: []Metric{N(1), N(2), N(3), L(), Lsum()}})
	for _, run := range want.RougeScore {
		for _, e := range bootstrap(s, run.IDs, BootstrapOptions{Resamples: 10000}) {
			r := run.Results[e.Metric.String()]
			for field, interval := range []Interval{e.Precision, e.Recall, e.F} {
				// A bound from rouge-score's 1,000 resamples has a standard error of 2.2% of the width.
				tolerance := 0.08 * (r.High[field] - r.Low[field])
				testkit.Near(t, "mean", interval.Mean, r.Mean[field], 1e-14)
				testkit.Near(t, "lower bound", interval.Low, r.Low[field], tolerance)
				testkit.Near(t, "upper bound", interval.High, r.High[field], tolerance)
			}
		}
	}
}

func TestPowerGolden(t *testing.T) {
	const correctlyRounded = 642 // The C library's first miss.
	for k, want := range testkit.JSON[aggregates](t, golden(t, "rouge_aggregate.json.gz")).Powers {
		if got := power(float64(k), 1.2); got != want && (k < correctlyRounded || math.Nextafter(got, want) != want) {
			t.Errorf("%d^1.2 is %v, want %v", k, got, want)
		}
	}
}
