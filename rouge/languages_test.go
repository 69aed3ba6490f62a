package rouge

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func TestSpellingsScoreTheSame(t *testing.T) {
	for _, c := range testkit.Spellings {
		for _, stem := range []bool{false, true} {
			s := mustNew(t, Options{Language: c.Language, Stem: stem})
			if got := s.Score(c.A, c.B).Values; got[0].F != 1 || got[2].F != 1 {
				t.Errorf("%q, stems %v: %q and %q", c.Language, stem, s.Tokens(c.A), s.Tokens(c.B))
			}
		}
	}
}

func TestWordsOfEachLanguage(t *testing.T) {
	for _, c := range []struct {
		opts       Options
		text, want string
	}{
		{Options{}, "Acme™ pressure¹² 10²", "acme pressure ¹ ² 10 ²"},
		{Options{Language: "de"}, "C++ 3.14 U.S. don't", "c 3 14 u s don t"},
		{Options{Language: "it"}, "sant'Antonio lʼEuropa", "sant antonio l europa"},
		{Options{Language: "ar"}, "المدرسةُ إلى", "المدرسه الي"},
		{Options{Language: "ar", Stem: true}, "الكتاب بالكتاب كتاب", "كتاب كتاب كتاب"},
		{Options{Language: "ru", StopWords: []string{"ЕЩЁ"}}, "еще ещё раз", "раз"},
		{Options{StopWords: []string{"그리고", "는"}}, "그리고, 배는", "배"},
		{Options{Language: "pl", Stem: true}, "running kotami", "running kotami"},
		{Options{Language: "ru", Tokenizer: strings.Fields}, "ﬁn ёж", "ﬁn ёж"},
	} {
		if got := strings.Join(mustNew(t, c.opts).Tokens(c.text), " "); got != c.want {
			t.Errorf("%q gives %q, want %q", c.text, got, c.want)
		}
	}
}

func TestKoreanParticlesHideNoNoun(t *testing.T) {
	got := new(Scorer).Score("정부는 예산을 발표했다", "정부가 예산안을 발표하였다").Values[0]
	testkit.Near(t, "ROUGE-1", got.F, 2*8.0/(10+12), 1e-15)
}

func TestAnyValidLanguage(t *testing.T) {
	for _, tag := range []string{"pl", "ko", "hi", "el", "cmn", "und", "sr-Latn"} {
		if got := mustNew(t, Options{Language: tag, Stem: true}).Signature(); !strings.Contains(got, "|stem:none|") {
			t.Errorf("%s gives %s", tag, got)
		}
	}
	for _, tag := range []string{"en-!!", "xq"} {
		_, err := New(Options{Language: tag})
		testkit.Fails(t, err, "unknown language")
	}
}

func TestProseIsSplit(t *testing.T) {
	for _, texts := range [][2]string{
		{"Dogs run. Cats nap.", "Cats nap. Dogs run."}, {"b c . a d .", "a d . b c ."}, {"狗跑。猫睡。", "猫睡。狗跑。"},
		{"\nDogs run. Cats nap.\r\n", "Cats nap! Dogs run?\n"},
	} {
		for _, c := range []struct {
			opts      Options
			want      float64
			signature string
		}{
			{Options{}, 1, "|split:prose|"},
			{Options{Language: "de"}, 1, "|split:prose-de|"},
			{Options{Split: SplitLines}, 0.5, "|split:lines|"},
			{Options{Mode: RougeScore}, 0.5, "|limit:none|references"},
			{Options{Mode: Perl}, 0.5, "|limit:none|references"},
			{Options{Mode: RougeScore, Split: SplitProse}, 1, "|split:prose|"},
			{Options{Mode: Perl, Split: SplitProse}, 1, "|split:prose|"},
		} {
			c.opts.Metrics = []Metric{Lsum()}
			s := mustNew(t, c.opts)
			if got := s.Score(texts[0], texts[1]); got.Dropped == 0 && got.Values[0].F != c.want {
				t.Errorf("%s: %q gives %v, want %v", s.Signature(), texts, got, c.want)
			}
			if !strings.Contains(s.Signature(), c.signature) {
				t.Errorf("%s lacks %s", s.Signature(), c.signature)
			}
		}
	}
}

func TestSplittingKnowsAbbreviations(t *testing.T) {
	s := mustNew(t, Options{Metrics: []Metric{Lsum()}})
	if got := strings.Join(s.Tokens("Dr. Li paid 3.50 euros. She left."), " "); got != "dr li paid 3 50 euros \n she left" {
		t.Errorf("got %q", got)
	}
}

func TestPerlLimitsSeeSplitProseAsLines(t *testing.T) {
	const prose, reference = "Dogs run far. Cats nap here. Birds sing.", "Birds sing.\nDogs nap here."
	for limit := 1; limit < len(prose); limit++ {
		got := mustNew(t, Options{Mode: Perl, Bytes: limit, Split: SplitProse}).Score(prose, reference)
		want := mustNew(t, Options{Mode: Perl, Bytes: limit}).Score(strings.ReplaceAll(prose, ". ", ".\n"), reference)
		if !slices.Equal(got.Values, want.Values) {
			t.Errorf("%d bytes give %v, want %v", limit, got, want)
		}
	}
}

func TestSplittingKeepsTheWords(t *testing.T) {
	pieces := strings.Split("The|cat|a|B|3|.|.|. |. | | |\n|!|?|\"|(|)|> |。|猫|\u0301|\u00ad|\u200b|เรือ|배|…|\xff|;|।", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for _, opts := range []Options{{}, {Words: 9}, {Bytes: 40}, {Language: "th"}, {Mode: RougeScore}} {
		whole := mustNew(t, opts)
		opts.Metrics, opts.Split = []Metric{Lsum()}, SplitProse
		split := mustNew(t, opts)
		words := func(s *Scorer, text string) []string {
			return slices.DeleteFunc(s.Tokens(text), func(token string) bool { return token == sentenceBreak })
		}
		for range 3000 {
			text := ""
			for range 25 {
				text += pieces[random.IntN(len(pieces))]
			}
			if got, want := words(split, text), words(whole, text); !slices.Equal(got, want) {
				t.Fatalf("%q gives %q, want %q", text, got, want)
			}
		}
	}
}

// Summaries that come a sentence a line should score the same without the breaks.
func TestProseScoresAsLinesDo(t *testing.T) {
	testkit.Data(t, "golden")
	metrics := []Metric{Lsum()}
	lines, prose := mustNew(t, Options{Metrics: metrics, Split: SplitLines}), mustNew(t, Options{Metrics: metrics})
	var asLines, joined, split, kept, n float64
	for _, c := range goldenCases[rougeScoreResult](t, "rouge_score.jsonl.gz") {
		if !strings.HasPrefix(c.ID, "summeval") {
			continue
		}
		for _, reference := range c.References {
			a, b := strings.ReplaceAll(c.Candidate, "\n", " "), strings.ReplaceAll(reference, "\n", " ")
			asLines += lines.Score(c.Candidate, reference).Values[0].F
			kept += prose.Score(c.Candidate, reference).Values[0].F
			joined, split, n = joined+lines.Score(a, b).Values[0].F, split+prose.Score(a, b).Values[0].F, n+1
		}
	}
	t.Logf("%v pairs: %.4f as lines, %.4f with those split further; on one line %.4f, and %.4f when that is split",
		n, asLines/n, kept/n, joined/n, split/n)
	testkit.Near(t, "split prose", split/n, asLines/n, 0.005)
}
