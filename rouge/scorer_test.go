package rouge

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

// Most of these are faults that users of other tools have run into.
func TestKnownScores(t *testing.T) {
	one, zero := triple{1, 1, 1}, triple{}
	several := []string{"a b", "a b c d e x y"}
	for _, c := range []struct {
		name       string
		opts       Options
		metric     Metric
		candidate  string
		references []string
		want       triple
		dropped    int
	}{
		{"Russian", Options{}, N(2), "мама мыла раму", []string{"Мама мыла раму."}, one, 0},
		{"Chinese", Options{}, N(2), "今天天气很好", []string{"今天天气很好"}, one, 0},
		{"Russian in rouge-score", Options{Mode: RougeScore}, N(1), "мама мыла раму", []string{"мама мыла раму"}, zero, 24},
		{"Russian in Perl", Options{Mode: Perl}, N(1), "мама мыла раму", []string{"—"}, zero, 12},
		{"decomposed accents", Options{}, N(1), "cafe\u0301", []string{"CAFÉ"}, one, 0},
		{"invalid UTF-8", Options{}, N(2), "a\xffb\ufffd", []string{"a b\xe4\xb8"}, one, 3},
		{"L ignores lines", Options{}, L(), "c d\na b", []string{"a b\nc d"}, triple{0.5, 0.5, 0.5}, 0},
		{"Lsum heeds them", Options{}, Lsum(), "c d\na b", []string{"a b\nc d"}, one, 0},
		{"so does Perl's L", Options{Mode: Perl}, L(), "c d\na b", []string{"a b\nc d"}, one, 0},
		{"Lsum on one line", Options{}, Lsum(), "c d a b", []string{"a b c d"}, triple{0.5, 0.5, 0.5}, 0},
		{"Perl's L on one line", Options{Mode: Perl}, L(), "c d a b", []string{"a b c d"}, triple{0.5, 0.5, 0.5}, 0},
		{"Lsum with nothing shared", Options{}, Lsum(), "a b", []string{"c d"}, zero, 0},
		{"irregular forms", Options{Mode: RougeScore, Stem: true}, N(1), "children went", []string{"child go"}, zero, 0},
		{"irregular forms in Perl", Options{Mode: Perl, Stem: true}, N(1), "children went", []string{"child go"}, one, 0},
		{"an empty table", Options{Mode: Perl, Stem: true, NoExceptions: true}, N(1), "children went", []string{"child go"}, zero, 0},
		{"French stems", Options{Stem: true, Language: "fr"}, N(2), "les chevaux", []string{"le cheval"}, one, 0},
		{"Turkish case", Options{Language: "tr"}, N(1), "IRMAK", []string{"ırmak"}, one, 0},
		{"best F", Options{}, N(1), "a b c d e f", several, triple{5. / 6, 5. / 7, 10. / 13}, 0},
		{"best recall", Options{Combine: BestRecall}, N(1), "a b c d e f", several, triple{1. / 3, 1, 0.5}, 0},
		{"pooled", Options{Combine: Pooled}, N(1), "a b c d e f", several, triple{7. / 12, 7. / 9, 2. / 3}, 0},
		{"best F in Perl", Options{Mode: Perl, Combine: BestF}, N(1), "a b c d e f", several, triple{0.83333, 0.71429, 0.76923}, 0},
		{"precision and recall", Options{}, N(1), "a b", []string{"a b c d"}, triple{1, 0.5, 2. / 3}, 0},
		{"F2", Options{PrecisionWeight: 0.2}, N(1), "a b", []string{"a b c d"}, triple{1, 0.5, 5. / 9}, 0},
		{"a reference without words", Options{Mode: Perl}, W(1.2), "a", []string{"?!"}, zero, 0},
		{"no references", Options{}, W(1.2), "a", nil, zero, 0},
		{"W of one run", Options{}, W(2), "p q r x y", []string{"p q r s t"}, triple{0.6, 0.6, 0.6}, 0},
		{"W of four runs", Options{}, W(2), "p x q x r x s x", []string{"p q r s"}, triple{0.25, 0.5, 1. / 3}, 0},
		{"SU of one word", Options{}, SU(4), "cat", []string{"cat"}, one, 0},
		{"a huge n", Options{}, N(math.MaxInt), "a b", []string{"a b"}, zero, 0},
	} {
		c.opts.Metrics = []Metric{c.metric}
		got := mustNew(t, c.opts).Score(c.candidate, c.references...)
		for i, v := range got.Values[0].triple() {
			testkit.Near(t, c.name, v, c.want[i], 1e-15)
		}
		if got.Dropped != c.dropped {
			t.Errorf("%s: %d dropped, want %d", c.name, got.Dropped, c.dropped)
		}
	}
}

func TestIdenticalTextsScoreExactlyOne(t *testing.T) {
	s, r := mustNew(t, Options{Metrics: everyKind}), rand.New(rand.NewPCG(1, 1))
	for n := 7; n < 150; n++ {
		tokens := randomTokens(r, n, 20, 10)
		for _, v := range s.ScoreTokens(tokens, tokens).Values {
			if v.triple() != (triple{1, 1, 1}) {
				t.Fatalf("%d words: %v is %v", n, v.Metric, v.triple())
			}
		}
	}
}

func TestTokens(t *testing.T) {
	for _, c := range []struct {
		opts       Options
		text, want string
	}{
		{Options{}, "\n\nOne, two\r\n--\nthree\n", "one two \n three"},
		{Options{Stem: true}, "cafés was naïvely ésé", "café was naïv ésé"},
		{Options{StopWords: []string{"THE", "e\u0301te\u0301", "can't"}}, "The été can't", "can t"},
		{Options{Stem: true, StopWords: []string{"running"}}, "running runs", "run"},
		{Options{Words: 3, StopWords: []string{"a"}}, " a , b\nc d", "b \n c"},
		{Options{Words: 2}, "今天天气", "今 天"},
		{Options{Words: 3, Mode: Perl}, " a , b", "a"},
		{Options{Bytes: 4}, "ab\r\ncé", "ab \n c"},
		{Options{Tokenizer: strings.Fields, Stem: true, StopWords: []string{"The"}}, "The the Cats, cats\nx-y", "the Cats, cat \n x-y"},
		{Options{Tokenizer: strings.Fields, Words: 2}, "well-known cats, too", "well-known cats,"},
	} {
		if got := strings.Join(mustNew(t, c.opts).Tokens(c.text), " "); got != c.want {
			t.Errorf("%q gives %q, want %q", c.text, got, c.want)
		}
	}
}

func TestLongTextsAreReadWhole(t *testing.T) {
	const copies = 40_000
	text := strings.Repeat("Naïve cats, 语言。", copies)
	if got, want := new(Scorer).Tokens(text), slices.Repeat([]string{"naïve", "cats", "语", "言"}, copies); !slices.Equal(got, want) {
		t.Errorf("got %d tokens, want the same four %d times", len(got), copies)
	}
	word := strings.Repeat("ay", 1<<19) + "ing"
	if got := mustNew(t, Options{Stem: true}).Score(word, word).Values[0].F; got != 1 {
		t.Errorf("a word of 1 MB scores %v against itself", got)
	}
}

func TestBadOptions(t *testing.T) {
	for want, opts := range map[string]Options{
		"Options.Mode is 3":                          {Mode: 3},
		"Options.Combine is -1":                      {Combine: -1},
		"Options.Words is -1, want 0 or more":        {Words: -1},
		"Options.Bytes is -1":                        {Bytes: -1},
		"Options.Workers is -1":                      {Workers: -1},
		"Options.Words and Options.Bytes":            {Words: 1, Bytes: 1},
		"Options.PrecisionWeight is NaN":             {PrecisionWeight: math.NaN()},
		"Options.PrecisionWeight is 2":               {PrecisionWeight: 2},
		"Options.Language: unknown language":         {Language: "xx"},
		`Options.Language is "fr", but mode perl`:    {Language: "fr", Mode: Perl},
		"Options.NoExceptions needs":                 {NoExceptions: true, Stem: true},
		"Options.Metrics[1]: the zero Metric":        {Metrics: []Metric{L(), {}}},
		"Options.Metrics[0]: the n of ROUGE-N is 0":  {Metrics: []Metric{N(0)}},
		"Options.Metrics[0]: the gap of ROUGE-S is":  {Metrics: []Metric{SU(-1)}},
		"Options.Metrics[0]: the weight of ROUGE-W ": {Metrics: []Metric{W(math.NaN())}},
		"Options.Metrics has rouge2 twice":           {Metrics: []Metric{N(2), N(2)}},
	} {
		_, err := New(opts)
		testkit.Fails(t, err, "rouge: "+want)
	}
}

func TestMetricNames(t *testing.T) {
	for _, m := range everyKind {
		name, err := m.MarshalText()
		if testkit.OK(t, err); metricsNamed(t, string(name))[0] != m {
			t.Errorf("%s does not read back", name)
		}
	}
	if got, want := metricsNamed(t, "ROUGE-2", "ROUGE-W-1.2", "rouge-su4", "rougeS", "Lsum"), []Metric{N(2), W(1.2), SU(4), S(AnyGap), Lsum()}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, name := range []string{"", "rouge", "bleu", "rouge0", "rougeS-1", "rougeW-9", "rougeWnan", "rougeLL"} {
		testkit.Fails(t, new(Metric).UnmarshalText([]byte(name)), strconv.Quote(name))
	}
	_, err := Metric{}.MarshalText()
	testkit.Fails(t, err, "zero Metric")
}

func TestSignatureTellsSettingsApart(t *testing.T) {
	seen := map[string]bool{}
	for _, opts := range []Options{
		{}, {Mode: RougeScore}, {Mode: Perl}, {Metrics: []Metric{W(2)}}, {Stem: true}, {Stem: true, Language: "fr"}, {Language: "tr"},
		{Mode: Perl, Stem: true}, {Mode: Perl, Stem: true, NoExceptions: true}, {StopWords: []string{"a"}}, {StopWords: []string{"b"}},
		{Tokenizer: strings.Fields}, {Words: 5}, {Bytes: 5}, {Combine: Pooled}, {PrecisionWeight: 0.3},
	} {
		signature := mustNew(t, opts).Signature()
		if seen[signature] {
			t.Errorf("%s is not unique", signature)
		}
		seen[signature] = true
	}
	if same := mustNew(t, Options{Stem: true, Language: "english", Combine: BestF, Workers: 3}).Signature(); !seen[same] {
		t.Errorf("%s differs from the signature of Stem alone", same)
	}
}

func TestZeroValues(t *testing.T) {
	want := mustNew(t, Options{}).Score("a b", "a c")
	for _, s := range []*Scorer{nil, {}} {
		if got := s.Score("a b", "a c"); !equalScores(got, want) || !equalScores(s.Prepare("a c").Score("a b"), want) {
			t.Errorf("got\n%v\nwant\n%v", got, want)
		}
	}
	for _, r := range []*References{nil, {}} {
		if got := r.Score("a"); len(got.Values) != 3 || got.Values[0].F != 0 {
			t.Errorf("no references give\n%v", got)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	s, pairs := mustNew(t, Options{Stem: true, Metrics: everyKind}), randomPairs(40)
	want, err := s.ScoreAll(t.Context(), pairs)
	testkit.OK(t, err)
	prepared := make([]*References, len(pairs))
	for i, p := range pairs {
		prepared[i] = s.Prepare(p.References...)
	}
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for i, p := range pairs {
				for _, got := range []Scores{prepared[i].Score(p.Candidate), s.Score(p.Candidate, p.References...), prepared[i].Score(p.Candidate)} {
					if !equalScores(got, want[i]) {
						t.Errorf("pair %d scores\n%v\nwant\n%v", i, got, want[i])
					}
				}
			}
		})
	}
	wg.Wait()
}

func liveHeap() int64 {
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

// The prepared reference must survive each time that the scorer forgets its words.
func TestDistinctWordsDoNotPileUp(t *testing.T) {
	t.Run("on the slate", func(t *testing.T) { checkWordsDoNotPileUp(t, Options{}) })
	t.Run("in the dictionary", func(t *testing.T) { checkWordsDoNotPileUp(t, Options{StopWords: []string{"the"}}) })
}

func checkWordsDoNotPileUp(t *testing.T, opts Options) {
	s := mustNew(t, opts)
	references, before := s.Prepare("the cat"), liveHeap()
	for i := 0; i < 1_000_000; {
		candidate := []byte("cat")
		for range 99 {
			candidate, i = strconv.AppendInt(append(candidate, ' '), int64(i), 10), i+1
		}
		if got := references.Score(string(candidate)).Values[0]; got.Hits != 1 {
			t.Fatalf("after %d words: %v", i, got)
		}
	}
	if grown := liveHeap() - before; grown > 30<<20 {
		t.Errorf("the heap grew by %d MB", grown>>20)
	}
	runtime.KeepAlive(s)
}

func TestLongPairsTakeLittleMemory(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, c := range []struct {
		opts  Options
		words int
	}{
		{Options{Metrics: []Metric{N(1), N(2), N(4), L()}}, 100_000},
		{Options{Metrics: []Metric{Lsum(), S(AnyGap)}}, 30_000},
		{Options{Metrics: []Metric{W(1.2)}, Mode: Perl}, 3000}, // The whole table would take 144 MB.
	} {
		text := func() string { return strings.Join(randomTokens(r, c.words, 2000, 1e9), " ") + "\nend" }
		s, candidate, reference := mustNew(t, c.opts), text(), text()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		scores := s.Score(candidate, reference)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 20<<20 || scores.Values[0].F == 0 {
			t.Errorf("%d MB for\n%v", used>>20, scores)
		}
	}
}

func TestScoreAllocatesOnlyItsResult(t *testing.T) {
	s, p := mustNew(t, Options{Stem: true, Metrics: everyKind}), randomPairs(1)[0]
	least := math.Inf(1) // The pool may drop a workspace at any time.
	for range 20 {
		least = min(least, testing.AllocsPerRun(1, func() { s.Score(p.Candidate, p.References...) }))
	}
	if least > 2 {
		t.Errorf("%v allocations", least)
	}
}
