package lexspace_test

import (
	"flag"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/rouge"
	"github.com/lexspace/lexspace/summarize"
	"github.com/lexspace/lexspace/translate"
	"github.com/lexspace/lexspace/vsm"
)

// A pin compares results with a file in testdata/pins. Those of stored files
// never change. Those of the defaults change only with an entry in
// CHANGELOG.md, by go test -run TestDefault -update.
var update = flag.Bool("update", false, "rewrite the pins of the defaults")

// pin gathers the lines of a test's results.
type pin struct {
	*testing.T
	lines []string
}

// newPin checks the lines when the test ends. Numbers may differ by the
// tolerance, as they do between processors.
func newPin(t *testing.T, tolerance float64) *pin {
	p := &pin{T: t}
	t.Cleanup(func() {
		path := filepath.Join("testdata", "pins", strings.TrimPrefix(t.Name(), "Test")+".txt")
		if *update && strings.HasPrefix(t.Name(), "TestDefault") {
			testkit.OK(t, os.WriteFile(path, []byte(strings.Join(p.lines, "\n")+"\n"), 0o600))
		}
		want := testkit.Lines(t, path)
		if len(p.lines) != len(want) {
			t.Fatalf("got %d lines, but %s has %d", len(p.lines), path, len(want))
		}
		for i, line := range p.lines {
			if !sameFields(line, want[i], tolerance) {
				t.Errorf("%s:%d:\ngot  %s\nwant %s", path, i+1, line, want[i])
			}
		}
	})
	return p
}

func sameFields(got, want string, tolerance float64) bool {
	return slices.EqualFunc(strings.Fields(got), strings.Fields(want), func(a, b string) bool {
		x, errX := strconv.ParseFloat(a, 64)
		y, errY := strconv.ParseFloat(b, 64)
		return a == b || errX == nil && errY == nil && math.Abs(x-y) <= tolerance*max(1, math.Abs(y))
	})
}

func (p *pin) add(format string, args ...any) {
	line := strings.NewReplacer("[", "", "]", "").Replace(fmt.Sprintf(format, args...))
	p.lines = append(p.lines, strings.TrimSpace(line))
}

func (p *pin) addRows(name string, m *vsm.Matrix) {
	rows, _ := m.Dims()
	for i := range rows {
		var cells []string
		columns, weights := m.Row(i)
		for k, j := range columns {
			cells = append(cells, fmt.Sprintf("%q %.12g", m.Vocabulary().Term(j), weights[k]))
		}
		p.add("%s %d: %s", name, i, cells)
	}
}

func (p *pin) addMatches(name string, matches [][]vsm.Match) {
	for i, found := range matches {
		var cells []string
		for _, m := range found {
			cells = append(cells, fmt.Sprintf("%d %.12g", m.Index, m.Score))
		}
		p.add("%s %d: %s", name, i, cells)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func load[T any](t *testing.T, path string, read func(io.Reader) (T, error)) T {
	file := must(os.Open(path + ".lexspace"))
	defer file.Close()
	v, err := read(file)
	testkit.OK(t, err)
	return v
}

func passages(t *testing.T, language string) []string {
	return testkit.Lines(t, "testdata/passages."+language+".txt")
}

// analyses are the options of testdata/v1/model.*, by name.
func analyses() map[string]vsm.Options {
	all := map[string]vsm.Options{
		"none":      {},
		"zh":        {Language: "zh"},
		"unstemmed": {Language: "fr", NoStem: true, KeepStopWords: true, NoNumbers: true},
		"words":     {Language: "en", StopWords: []string{"Report"}, WordGrams: vsm.Range{Min: 1, Max: 2}},
		"chars":     {CharGrams: vsm.Range{Min: 3, Max: 3}},
	}
	for language := range testkit.Paragraphs {
		all[language] = vsm.Options{Language: language}
	}
	return all
}

// textsIn returns a clean text in a language, if there is one, and some messy ones.
func textsIn(t *testing.T, language string) []string {
	return append(testkit.Lines(t, "testdata/messy.txt"), testkit.Paragraphs[language])
}

func TestStoredModels(t *testing.T) {
	p := newPin(t, 1e-10)
	for _, name := range slices.Sorted(maps.Keys(analyses())) {
		model := load(t, "testdata/v1/model."+name, vsm.LoadModel)
		p.addRows(name, must(model.Transform(t.Context(), textsIn(t, model.Options().Language))))
	}
}

func TestStoredCountsAndMatrix(t *testing.T) {
	p, ctx := newPin(t, 1e-10), t.Context()
	counts := load(t, "testdata/v1/counts", vsm.LoadCounts)
	testkit.OK(t, counts.Add(ctx, textsIn(t, "fr")))
	_, docs, err := counts.Fit(ctx)
	testkit.OK(t, err)
	p.addRows("counts", docs)
	p.addMatches("matrix", must(vsm.NewIndex(load(t, "testdata/v1/matrix", vsm.LoadMatrix)).Neighbors(ctx, 3)))
}

func TestStoredProfiles(t *testing.T) {
	p, profiles := newPin(t, 1e-9), load(t, "testdata/v1/profiles", dsir.LoadProfiles)
	p.addRows("mixed", must(profiles.Transform(t.Context(), passages(t, "en")[:3], 0.5)))
	for _, term := range must(profiles.Neighbors(t.Context(), "water", 5)) {
		p.add("neighbour %s %.12g", term.Text, term.Weight)
	}
}

func (p *pin) addTranslations(space *translate.Space, english *translate.Vectors) {
	ctx := p.Context()
	french := must(space.Transform(ctx, passages(p.T, "fr")[32:], "fr"))
	p.addMatches("search", must(translate.NewIndex(english).Search(ctx, french, 1)))
	for _, pair := range must(translate.Align(ctx, french, english, translate.AlignOptions{KeepUnlikely: true})) {
		p.add("pair %d %d %.6f %.6f", pair.Source, pair.Target, pair.Score, pair.Confidence)
	}
}

func TestStoredSpace(t *testing.T) {
	space := load(t, "testdata/v1/space", translate.LoadSpace)
	english := load(t, "testdata/v1/vectors", func(r io.Reader) (*translate.Vectors, error) {
		return translate.LoadVectors(r, space)
	})
	newPin(t, 1e-3).addTranslations(space, english)
}

// articles returns texts to summarise, with their languages.
func articles(t *testing.T) [][2]string {
	return [][2]string{
		{string(must(os.ReadFile("testdata/article.txt"))), "en"},
		{strings.Join(passages(t, "fr")[:8], "\n\n"), "fr"},
		{strings.Join(passages(t, "de")[:8], " "), ""},
	}
}

func (p *pin) addSummary(name, text string, opts summarize.Options) {
	var cells []string
	for _, s := range must(summarize.Text(p.Context(), text, opts)).Sentences {
		cells = append(cells, fmt.Sprintf("%d-%d %.8g", s.Start, s.End, s.Score))
	}
	p.add("%s: %s", name, cells)
}

func TestStoredSummarizers(t *testing.T) {
	p, ctx := newPin(t, 1e-4), t.Context()
	for _, path := range []string{
		"testdata/v1/default",
		"summarize/testdata/coverage.v1", "summarize/testdata/linear.v1", "summarize/testdata/elm.v1",
	} {
		model, name := load(t, path, summarize.LoadModel), filepath.Base(path)
		for _, a := range articles(t) {
			// The pins are of the models, so keep the one sentence that the splitter has since learnt to cut.
			a[0] = strings.Replace(a[0], "°C. P", "°C, P", 1)
			p.add("%s scores: %.8g", name, must(model.Score(ctx, must(summarize.NewDocument(ctx, a[0], a[1])))))
			p.addSummary(name, a[0], summarize.Options{Scorer: model, Language: a[1], Sentences: 3})
		}
		messy := must(summarize.FromSentences(ctx, textsIn(t, "en"), "en"))
		p.add("%s messy scores: %.8g", name, must(model.Score(ctx, messy)))
	}
}

func TestDefaultTerms(t *testing.T) {
	p, all := newPin(t, 0), analyses()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		for _, text := range textsIn(t, all[name].Language) {
			p.add("%s: %s", name, strings.Join(must(vsm.Terms(t.Context(), text, all[name])), "|"))
		}
	}
}

func TestDefaultMatches(t *testing.T) {
	reference := map[string][]string{"en": passages(t, "en")[:32], "fr": passages(t, "fr")[:32]}
	space := must(translate.Fit(t.Context(), reference, translate.Options{}))
	newPin(t, 1e-3).addTranslations(space, must(space.Transform(t.Context(), passages(t, "en")[32:], "en")))
}

func TestDefaultSummaries(t *testing.T) {
	p := newPin(t, 1e-4)
	for _, a := range articles(t) {
		for _, method := range []summarize.Method{
			summarize.Coverage, summarize.ERBS, summarize.Lead, summarize.Luhn, summarize.LexRank, summarize.TextRank, summarize.LSA,
		} {
			p.addSummary(method.String(), a[0], summarize.Options{Scorer: method, Language: a[1], Words: 80})
		}
		p.addSummary("query", a[0], summarize.Options{Query: "water eau Wasser", Language: a[1], Sentences: 2})
	}
}

func TestDefaultRouge(t *testing.T) {
	p := newPin(t, 0)
	for _, language := range []string{"", "fr", "tr"} {
		scorer := must(rouge.New(rouge.Options{Language: language, Stem: language != ""}))
		for _, text := range textsIn(t, language) {
			p.add("%s: %q", language, scorer.Tokens(text))
		}
	}
}
