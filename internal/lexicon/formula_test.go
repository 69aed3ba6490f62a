package lexicon

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/store"
	"github.com/lexspace/lexspace/internal/testkit"
)

// madeUp returns n pairs, in which word k of the sources, such as "xab", mostly gives
// word k of the targets, "yab", and a number stays.
func madeUp(seed uint64, n int) (sources, targets []string) {
	rng := rand.New(rand.NewPCG(seed, 1))
	for range n {
		var x, y []string
		for range 1 + rng.IntN(12) {
			k := rng.IntN(1 + rng.IntN(80))
			word := string([]byte{'a' + byte(k/26), 'a' + byte(k%26)})
			x = append(x, "x"+word)
			if rng.IntN(8) > 0 {
				y = append(y, "y"+word)
			}
		}
		number := fmt.Sprint(rng.IntN(1000))
		sources, targets = append(sources, strings.Join(append(x, number), " ")), append(targets, strings.Join(append(y, number), " "))
	}
	return sources, targets
}

func trained(t testing.TB, sources, targets []string) *Lexicon {
	l, err := Train(t.Context(), cut(t, sources...), cut(t, targets...))
	testkit.OK(t, err)
	return l
}

func spelt(texts Texts, i int) (words []string) {
	for _, token := range texts.Tokens(i) {
		words = append(words, texts.Words.Word(token))
	}
	return words
}

// translation returns t(f|e).
func (l *Lexicon) translation(e, f string) float64 {
	var linked, count float64
	if e == f {
		linked = selfCount
	}
	if row, ok := l.words.Find(e); ok {
		count = l.source.count[row]
		idx, val := l.links.Row(int(row))
		for k, column := range idx {
			if l.words.Word(uint32(column)) == f {
				linked += val[k]
			}
		}
	}
	return linked / (count + selfCount + unknownCount)
}

// naiveCounts is Model 1 with a map, link by link, and drops nothing.
func naiveCounts(sources, targets []string) map[[2]string]float64 {
	var counts map[[2]string]float64
	for round := range 4 {
		ofE, ofF, next := map[string]float64{}, map[string]float64{}, map[[2]string]float64{}
		for link, c := range counts {
			ofE[link[0]] += c
			ofF[link[1]] += c
		}
		chances := func(e, f string) (forward, backward float64) {
			if round == 0 {
				return 1, 1
			}
			c := counts[[2]string{e, f}]
			return c / (ofE[e] + 1), c / (ofF[f] + 1)
		}
		for p := range sources {
			x, y := strings.Fields(sources[p]), strings.Fields(targets[p])
			toF, toE := make([]float64, len(y)), make([]float64, len(x))
			for i, e := range x {
				for j, f := range y {
					forward, backward := chances(e, f)
					toF[j] += forward
					toE[i] += backward
				}
			}
			for i, e := range x {
				for j, f := range y {
					forward, backward := chances(e, f)
					next[[2]string{e, f}] += math.Sqrt(forward / (toF[j] + unlinked) * backward / (toE[i] + unlinked))
				}
			}
		}
		counts = next
	}
	return counts
}

func TestTrainingFollowsModel1(t *testing.T) {
	sources, targets := madeUp(1, 150)
	l, compared := trained(t, sources, targets), 0
	for link, want := range naiveCounts(sources, targets) {
		if row, _ := l.words.Find(link[0]); want > 0.5 && link[0] != link[1] {
			got := l.translation(link[0], link[1]) * (l.source.count[row] + 2)
			testkit.Near(t, fmt.Sprint(link), got, want, 0.03*want) // The dropped links make up the difference.
			compared++
		}
	}
	if got := l.translation("xab", "yab"); compared < 50 || got < 0.6 {
		t.Errorf("%d links were compared, and a true one has the chance %v", compared, got)
	}
}

func TestScoreFollowsItsFormula(t *testing.T) {
	sources, targets := madeUp(2, 200)
	forward := trained(t, sources[20:], targets[20:])
	naive := func(l *Lexicon, x, y []string) (sum float64) {
		rest := 1.0
		for _, e := range x {
			_, _, word := l.find(e, &l.source, &l.target)
			rest -= translated * word.mass / float64(len(x))
		}
		for _, f := range y {
			p := 0.0
			for _, e := range x {
				p += l.translation(e, f) / float64(len(x))
			}
			_, _, word := l.find(f, &l.target, &l.source)
			sum += math.Log(rest + translated*p*word.rarity)
		}
		return sum
	}
	x, y := cut(t, append(sources[:20:20], "", strings.Repeat("xaa ", 99))...), cut(t, append(targets[:20:20], "")...)
	prepared, err := forward.Targets(t.Context(), y)
	testkit.OK(t, err)
	scorer, backward := prepared.NewScorer(), forward.Reverse()
	for i := range x.Len() {
		scorer.SetSource(x, i)
		for j := range y.Len() {
			got := scorer.Score(j)
			testkit.Near(t, "forward", got.Forward, naive(forward, spelt(x, i), spelt(y, j)), 1e-9)
			testkit.Near(t, "backward", got.Backward, naive(backward, spelt(y, j), spelt(x, i)), 1e-9)
		}
	}
}

func learntBitext(t *testing.T, sources, targets []string, prior *Lexicon) *Bitext {
	b, err := NewBitext(t.Context(), cut(t, sources...), cut(t, targets...), prior)
	testkit.OK(t, err)
	spans := make([]Span, len(sources))
	for i := range spans {
		spans[i] = Span{i, i + 1}
	}
	testkit.OK(t, b.Learn(t.Context(), spans, spans))
	return b
}

// With nothing learnt from the bitext itself, nothing is held out.
func TestWindowFollowsItsFormula(t *testing.T) {
	sources, targets := madeUp(3, 100)
	prior := trained(t, sources[10:], targets[10:])
	b, err := NewBitext(t.Context(), cut(t, sources[:10]...), cut(t, targets[:10]...), prior)
	testkit.OK(t, err)
	w, all := b.NewWindow(), Span{0, 10}
	naive := func(l *Lexicon, side int, given Span, j int) (sum float64) {
		x, rest := b.sides[side].texts.span(given), 1.0
		for _, e := range x {
			rest -= translatedInBeads * w.figuresOf(side, e).mass / float64(len(x))
		}
		y, rarity := w.tokens(1-side, j)
		for k, f := range y {
			p := 0.0
			for _, e := range x {
				p += l.translation(b.words.Word(e), b.words.Word(f)) / float64(len(x))
			}
			sum += math.Log(rest + translatedInBeads*p*float64(rarity[k]))
		}
		return sum * b.sides[1-side].weight
	}
	forward, backward, reverse := make([]BySpan, 10), make([]BySpan, 10), prior.Reverse()
	w.Reset(all)
	for i := range 10 {
		w.Compare(i, all, forward, backward)
		for j := range 10 {
			for a := range MaxSpan {
				testkit.Near(t, "forward", float64(forward[j][a]), naive(prior, 0, Span{max(0, i-a), i + 1}, j), 2e-3)
				testkit.Near(t, "backward", float64(backward[j][a]), naive(reverse, 1, Span{max(0, j-a), j + 1}, i), 2e-3)
			}
		}
	}
}

func TestWindowHoldsOutItsOwnPairs(t *testing.T) {
	sources, targets := madeUp(4, 120)
	for i := 60; i < 63; i++ {
		sources[i], targets[i] = "once only here", "nur hier einmal"
	}
	b := learntBitext(t, sources, targets, nil)
	scores := func(w *Window, rows Span) (own []float32) {
		w.Reset(rows)
		forward, backward := make([]BySpan, 1), make([]BySpan, 1)
		for i := rows.Start; i < rows.End; i++ {
			w.Compare(i, Span{i, i + 1}, forward, backward)
			own = append(own, forward[0][0]+backward[0][0])
		}
		return own
	}
	used := b.NewWindow()
	got := scores(used, Span{50, 70})
	if math.Abs(float64(got[11])) > 0.01 || slices.Min(got[:10]) < 2 {
		t.Errorf("the pairs score %v, want 0 for those that alone taught their words", got)
	}
	if rows := (Span{55, 90}); !slices.Equal(scores(used, rows), scores(b.NewWindow(), rows)) {
		t.Error("a window remembers earlier sources")
	}
}

func TestRoughLog(t *testing.T) {
	for x := 1e-30; x < 1e30; x *= 1.037 {
		testkit.Near(t, "the logarithm", roughLog(x), math.Log(x), 1e-3)
	}
}

func saved(t testing.TB, body func(*store.Writer)) []byte {
	var file bytes.Buffer
	testkit.OK(t, store.Save(&file, store.TranslateSpace, body))
	return file.Bytes()
}

func TestAnyNumberOfWorkersGivesOneLexicon(t *testing.T) {
	sources, targets := madeUp(5, 9000)
	sources[7], targets[7] = strings.Join(sources[:300], " "), strings.Join(targets[:300], " ")
	var files [][]byte
	for _, workers := range []int{1, 7} {
		testkit.Procs(t, workers)
		files = append(files, saved(t, trained(t, sources, targets).Write))
	}
	var loaded *Lexicon
	testkit.OK(t, store.Load(bytes.NewReader(files[0]), store.TranslateSpace, func(r *store.Reader) { loaded = Read(r) }))
	if !bytes.Equal(files[0], files[1]) || !bytes.Equal(files[0], saved(t, loaded.Write)) {
		t.Error("the lexicons differ")
	}
	x, y := cut(t, sources...), cut(t, targets...)
	testkit.Cancels(t, func(ctx context.Context) error {
		_, err := Train(ctx, x, y)
		return err
	})
}

// Files hold tokens, so these must not change.
func TestStoredTokens(t *testing.T) {
	for text, want := range map[string]string{
		"Die STRAẞE, 007 Straßen (für B52)?": "die stra , 7 stra ( fur b 52 ?",
		"«Cafe\u0301 ﬁnal» ٢٠٢٤ Россия":      `" cafe fina " 2024 росс`,
		"東京のホテル：２０％":                         "東 京 の ホ ホテ テル : 20 %",
		"대통령 ኢትዮ":                            "대 대통 통령 ኢ ኢት ትዮ",
		"ท่า\u200bเรือ ณ":                    "ท่า ่าเ าเร เรื รือ ณ",
		"والكتاب \xff":                       "كتاب",
	} {
		if got := strings.Join(spelt(cut(t, text), 0), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func FuzzCut(f *testing.F) {
	f.Add("Café ①½ ท่า", "\u0301ー\xff ﷺ ゛")
	f.Fuzz(func(t *testing.T, a, b string) {
		together := cut(t, a, b)
		if got, want := spelt(together, 1), spelt(cut(t, b), 0); !slices.Equal(got, want) {
			t.Errorf("after another text, the tokens are %q, want %q", got, want)
		}
		prepared, err := trained(t, []string{a}, []string{b}).Targets(t.Context(), together)
		testkit.OK(t, err)
		scorer := prepared.NewScorer()
		scorer.SetSource(together, 0)
		if e := scorer.Score(1); math.IsNaN(e.Words()+e.Length) || math.IsInf(e.Words(), 0) {
			t.Errorf("the evidence is %+v", e)
		}
	})
}
