package summarize

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/scalar"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/internal/token"
	"github.com/lexspace/lexspace/rouge"
)

// goldenCase holds values from an independent implementation of the paper in
// NumPy 2.4.6, on random terms. A null score is −∞.
type goldenCase struct {
	Sentences []string
	Reference string
	ERBS      []struct {
		Gamma     float64
		Direction Direction
		Scores    []*float64
	}
	Features   [][]float64
	Precisions []float64
}

func goldenCases(t *testing.T) []goldenCase {
	return testkit.JSON[[]goldenCase](t, "testdata/numpy.json.gz")
}

func prepared(t *testing.T, sentences []string) *Document {
	t.Helper()
	d, err := FromSentences(t.Context(), sentences, "")
	testkit.OK(t, err)
	return d
}

func near(t testkit.Fataler, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		testkit.Near(t, fmt.Sprintf("%s %d of %d", what, i, len(want)), got[i], want[i], tolerance)
	}
}

func TestERBSEqualsNumPy(t *testing.T) {
	for _, c := range goldenCases(t) {
		d := prepared(t, c.Sentences)
		entropies, err := EntropyRelevance(0, Later).Score(t.Context(), d)
		testkit.OK(t, err)
		for _, want := range c.ERBS {
			got, err := EntropyRelevance(want.Gamma, want.Direction).Score(t.Context(), d)
			testkit.OK(t, err)
			for i, score := range want.Scores {
				if score != nil {
					testkit.Near(t, "the score", got[i], *score, 1e-8)
					continue
				}
				for j, other := range want.Scores {
					if other == nil {
						testkit.Near(t, "the gap between irrelevant sentences", got[i]-got[j], entropies[i]-entropies[j], 1e-8)
					} else if got[i] >= got[j] {
						t.Fatalf("sentence %d has no relevance, but outranks %d", i, j)
					}
				}
			}
		}
	}
}

func TestFeaturesEqualNumPy(t *testing.T) {
	for _, c := range goldenCases(t) {
		x, err := prepared(t, c.Sentences).Features(t.Context())
		testkit.OK(t, err)
		for i, want := range c.Features {
			near(t, fmt.Sprintf("sentence %d, feature", i), x.RawRowView(i), want, 1e-7)
		}
	}
}

func TestTargetIsRouge2Precision(t *testing.T) {
	scorer, err := rouge.New(rouge.Options{Metrics: []rouge.Metric{rouge.N(2)}})
	testkit.OK(t, err)
	for _, c := range goldenCases(t) {
		w := newWorkspace(t.Context())
		got := w.precisions(prepared(t, c.Sentences), []string{c.Reference})
		w.release()
		near(t, "precision", got, c.Precisions, 1e-9)
		for i, s := range c.Sentences {
			testkit.Near(t, "precision", got[i], scorer.Score(s, c.Reference).Values[0].Precision, 1e-12)
		}
	}
}

// naive holds a document's counts as a dense matrix, for the textbook forms of
// the methods.
type naive struct {
	n      int
	counts *mat.Dense
}

func newNaive(t *testing.T, d *Document) naive {
	m, err := d.Matrix()
	testkit.OK(t, err)
	return naive{d.Len(), mat.DenseCopyOf(m)}
}

func (m naive) length(i int) float64 { return floats.Sum(m.counts.RawRowView(i)) }

func (m naive) unitRows() *mat.Dense {
	u := mat.DenseCopyOf(m.counts)
	u.Apply(func(_, j int, count float64) float64 {
		spread := floats.Count(func(c float64) bool { return c > 0 }, mat.Col(nil, j, m.counts))
		return count * math.Log(1+float64(m.n)/float64(spread))
	}, u)
	for i := range m.n {
		if norm := floats.Norm(u.RawRowView(i), 2); norm > 0 {
			floats.Scale(1/norm, u.RawRowView(i))
		}
	}
	return u
}

func (m naive) graph(edge func(i, j int) float64) *mat.Dense {
	g := mat.NewDense(m.n, m.n, nil)
	g.Apply(func(i, j int, _ float64) float64 { return float64(scalar.OneIf[int](i != j)) * edge(i, j) }, g)
	return g
}

func (m naive) pageRank(edge func(i, j int) float64) []float64 {
	g, ranks := m.graph(edge), make([]float64, m.n)
	for range 200 {
		next := slices.Repeat([]float64{0.15}, m.n)
		for j, rank := range ranks {
			if degree := floats.Sum(g.RawRowView(j)); degree > 0 {
				floats.AddScaled(next, 0.85*rank/degree, g.RawRowView(j))
			}
		}
		ranks = next
	}
	return meanOfOne(ranks)
}

func (m naive) lexRank() []float64 {
	u := m.unitRows()
	return m.pageRank(func(i, j int) float64 { return floats.Dot(u.RawRowView(i), u.RawRowView(j)) })
}

func (m naive) textRank() []float64 {
	return m.pageRank(func(i, j int) float64 {
		shared := floats.Dot(m.counts.RawRowView(i), m.counts.RawRowView(j))
		if product := m.length(i) * m.length(j); product > 1 {
			return shared / math.Log(product)
		}
		return shared
	})
}

func (m naive) hits() []float64 {
	g := m.graph(func(i, j int) (weight float64) {
		for k, count := range m.counts.RawRowView(i) {
			if j > i && count > 0 && m.counts.At(j, k) > 0 {
				weight += 1 / m.length(i)
			}
		}
		return weight
	})
	hubs, authorities := mat.NewVecDense(m.n, slices.Repeat([]float64{1}, m.n)), mat.NewVecDense(m.n, nil)
	for range 300 {
		authorities.MulVec(g, hubs)
		meanOfOne(authorities.RawVector().Data)
		hubs.MulVec(g.T(), authorities)
	}
	return authorities.RawVector().Data
}

func (m naive) lsa() []float64 {
	var svd mat.SVD
	var u mat.Dense
	svd.Factorize(m.unitRows(), mat.SVDThin)
	svd.UTo(&u)
	values, scores := svd.Values(nil), make([]float64, m.n)
	for k, value := range values[:min(3, len(values))] {
		for i := range scores {
			scores[i] = math.Hypot(scores[i], value*u.At(i, k))
		}
	}
	return scores
}

func TestMethodsEqualTheirTextbookForms(t *testing.T) {
	for _, c := range goldenCases(t) {
		d := prepared(t, c.Sentences)
		m := newNaive(t, d)
		for method, want := range map[Method][]float64{LexRank: m.lexRank(), TextRank: m.textRank(), HITS: m.hits(), LSA: m.lsa()} {
			got, err := method.Score(t.Context(), d)
			testkit.OK(t, err)
			near(t, method.String(), got, want, 1e-4)
		}
	}
}

func TestLSAFindsARepeatedEigenvalueTwice(t *testing.T) {
	d := prepared(t, []string{"w1 w2", "w1 w2", "w3 w4", "w3 w4", "w5 w6", "w5 w6", "w7 w8"})
	got, err := LSA.Score(t.Context(), d)
	testkit.OK(t, err)
	near(t, "score", got, []float64{1, 1, 1, 1, 1, 1, 0}, 1e-6)
}

// Where eigenvalues tie, the scores are not unique but their squares' sum is.
func TestLSAOnDegenerateTexts(t *testing.T) {
	words := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("w1 w2 w3 w4 w5 w6 w7")), 0, 3)
	sentence := rapid.Map(words, func(words []string) string { return strings.Join(words, " ") })
	property.Check(t, func(r *rapid.T) {
		d := prepared(t, append(rapid.SliceOfN(sentence, 0, 12).Draw(r, "sentences"), "w1"))
		got, err := LSA.Score(t.Context(), d)
		testkit.OK(r, err)
		want := newNaive(t, d).lsa()
		testkit.Near(r, "the sum of squares", floats.Dot(got, got), floats.Dot(want, want), 1e-6)
	})
}

func TestLuhnScoresTheDensestRun(t *testing.T) {
	d := prepared(t, []string{"w1 x1 w2 x2 x3 x4 x5 x6 w1", "w1 y1 y2 y3 y4 w2", "z1 z2"})
	got, err := Luhn.Score(t.Context(), d)
	testkit.OK(t, err)
	near(t, "score", got, []float64{4.0 / 3, 4.0 / 6, 0}, 1e-8)
}

func TestLazyChoiceEqualsRatingEverySentenceAfresh(t *testing.T) {
	for _, c := range goldenCases(t) {
		d, w, opts := prepared(t, c.Sentences), newWorkspace(t.Context()), &Options{Sentences: 12, KeepRepeats: true, Scorer: Coverage}
		lazy, err := w.summarize(d, opts)
		testkit.OK(t, err)
		slices.SortFunc(lazy.Sentences, func(a, b Choice) int { return a.Rank - b.Rank })
		eager, err := Coverage.rate(w, d, opts)
		testkit.OK(t, err)
		taken := map[int]bool{}
		for rank, choice := range lazy.Sentences {
			values := make([]float64, d.Len())
			for i := range values {
				if values[i] = eager.Value(i, d.words); taken[i] || c.Sentences[i] == "" {
					values[i] = -1
				}
			}
			best := floats.MaxIdx(values)
			if choice.Index != best || choice.Score != values[best] {
				t.Fatalf("rank %d is sentence %d at %v, want %d at %v", rank, choice.Index, choice.Score, best, values[best])
			}
			eager.Take(best)
			taken[best] = true
		}
		w.release()
	}
}

func TestLeastSquaresEqualsThePseudoInverse(t *testing.T) {
	const n, width = 3000, 6
	random := rand.New(rand.NewPCG(1, 2))
	x, y := mat.NewDense(n, width, nil), mat.NewVecDense(n, nil)
	for k := range n {
		a, b, c := random.Float64(), random.Float64(), random.Float64()
		x.SetRow(k, []float64{1, a, b, c, a + b, 0}) // of rank 4
		y.SetVec(k, 2*a-c+random.NormFloat64())
	}
	var svd mat.SVD
	var want mat.VecDense
	svd.Factorize(x, mat.SVDThin)
	svd.SolveVecTo(&want, y, 4)
	got, err := leastSquares(t.Context(), n, width, func(k int, row []float64) (float64, float64) {
		copy(row, x.RawRowView(k))
		return y.AtVec(k), 0.5
	})
	testkit.OK(t, err)
	near(t, "coefficient", got, want.RawVector().Data, 1e-9)
}

func TestGradientEqualsFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var n, gradient network
	for j := range n.weights {
		n.weights[j] = float32(random.NormFloat64() / 4)
	}
	var b batch
	var drawn [batchSize]*observation
	for k := range drawn {
		drawn[k] = &observation{target: float32(random.IntN(2)), weight: random.Float32(), repeats: float32(random.IntN(4) - 1)}
		for j := range inputCount {
			drawn[k].inputs[j] = float32(random.NormFloat64())
		}
		*b.inputs(k) = drawn[k].inputs
	}
	loss := func(changed int, by float64) (sum float64) {
		weight := func(j int) float64 { return float64(n.weights[j]) + by*float64(scalar.OneIf[int](j == changed)) }
		for _, o := range drawn {
			var z, again float64
			for u := range units {
				var h float64
				for j, x := range o.inputs {
					h += float64(x) * weight(j*units+u)
				}
				if u == 0 || h > 0 {
					z += h * weight(inputCount*units+u)
					again += h * weight((inputCount+1)*units+u)
				}
			}
			if o.repeats >= 0 && o.target > 0 {
				sum += repeatWeight * float64(o.weight) * (float64(o.repeats+o.target)*math.Log1p(math.Exp(again)) - float64(o.repeats)*again)
			}
			sum += float64(o.weight) * (math.Log1p(math.Exp(z)) - float64(o.target)*z)
		}
		return sum
	}
	testkit.OK(t, n.differentiate(t.Context(), &gradient, &b, drawn[:], batchSize))
	for j := 0; j < len(n.weights); j += 13 {
		const step = 1e-7
		testkit.Near(t, fmt.Sprint("derivative ", j), float64(gradient.weights[j]), (loss(j, step)-loss(j, -step))/(2*step), 1e-3)
	}
}

func TestFirstWordsEqualsFields(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "longer words, in a row", " ", "\n", "\t\r", "\x1f", "\x08\x0e!", "é", "\u00a0", "\u3000", "—", "猫", "ね"})
	property.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOfN(pieces, 0, 60).Draw(t, "pieces"), "")
		var starts []int
		inWord, hasUnspaced := false, false
		for i, r := range s {
			if !unicode.IsSpace(r) && (!inWord || hasUnspaced && token.IsUnspaced(r)) {
				starts = append(starts, i)
			}
			inWord = !unicode.IsSpace(r)
			hasUnspaced = inWord && (hasUnspaced || token.IsUnspaced(r))
		}
		if got := CountWords(s); got != len(starts) || !strings.ContainsAny(s, "猫ね") && got != len(strings.Fields(s)) {
			t.Fatalf("%d words, want %d", got, len(starts))
		}
		for limit, want := range starts {
			if n, next := firstWords(s, limit); n != limit || next != want {
				t.Fatalf("limit %d gives %d words up to %d, want up to %d", limit, n, next, want)
			}
		}
	})
}
