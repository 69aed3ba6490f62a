package rouge

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
)

// sentences is a text for the naive measures.
type sentences [][]string

func sentencesOf(tokens []string) sentences {
	text := sentences{nil}
	for _, token := range tokens {
		if token == "\n" {
			text = append(text, nil)
		} else {
			text[len(text)-1] = append(text[len(text)-1], token)
		}
	}
	return text
}

func naiveItems(words []string, m Metric, mode Mode) map[[2]string]float64 {
	items := map[[2]string]float64{}
	for i := range words {
		if m.kind == kindN {
			if n := int(m.n); n <= len(words)-i {
				items[[2]string{strings.Join(words[i:i+n], " ")}]++
			}
			continue
		}
		for j := i + 1; j < len(words) && j-i-1 <= int(m.n); j++ {
			items[[2]string{words[i], words[j]}]++
		}
		if m.kind == kindSU && (mode != Perl || i < len(words)-1) {
			items[[2]string{words[i]}]++
		}
	}
	return items
}

// naiveSubsequence fills the whole table and walks back through it. With f(k) = k
// it is the plain longest common subsequence.
func naiveSubsequence(reference, candidate []string, f []float64, marked []bool) float64 {
	table := make([][]cell, len(reference)+1)
	for i := range table {
		table[i] = make([]cell, len(candidate)+1)
		for j := 1; i > 0 && j <= len(candidate); j++ {
			if d := table[i-1][j-1]; reference[i-1] == candidate[j-1] {
				table[i][j] = cell{d.score + f[d.run+1] - f[d.run], d.run + 1}
			} else {
				table[i][j].score = max(table[i-1][j].score, table[i][j-1].score)
			}
		}
	}
	for i, j := len(reference), len(candidate); i > 0 && j > 0; {
		switch {
		case reference[i-1] == candidate[j-1]:
			i, j = i-1, j-1
			marked[i] = true
		case table[i][j-1].score > table[i-1][j].score:
			j--
		default:
			i--
		}
	}
	return table[len(reference)][len(candidate)].score
}

func naiveCounts(candidate, reference sentences, m Metric, mode Mode) (c triple) {
	a, b := slices.Concat(candidate...), slices.Concat(reference...)
	if m.kind == kindN || m.kind == kindS || m.kind == kindSU {
		inA, inB := naiveItems(a, m, mode), naiveItems(b, m, mode)
		for item, n := range inA {
			c[0], c[1] = c[0]+min(n, inB[item]), c[1]+n
		}
		for _, n := range inB {
			c[2] += n
		}
		return c
	}
	weight, f := max(m.weight, 1), make([]float64, len(a)+len(b)+1)
	for k := range f {
		f[k] = power(float64(k), weight)
	}
	if m.kind != kindLsum && mode != Perl {
		return triple{naiveSubsequence(b, a, f, make([]bool, len(b))), f[len(a)], f[len(b)]}
	}
	budget := naiveItems(a, N(1), mode)
	for _, sentence := range reference {
		marked, run := make([]bool, len(sentence)+1), 0
		for _, other := range candidate {
			naiveSubsequence(sentence, other, f, marked)
		}
		for i, word := range sentence {
			if marked[i] && budget[[2]string{word}] > 0 {
				budget[[2]string{word}]--
				if run++; m.kind != kindW || !marked[i+1] {
					c[0], run = c[0]+f[run], 0
				}
			}
		}
		c[2] += f[len(sentence)]
	}
	return triple{c[0], f[len(a)], power(c[2], weight)}
}

var everyKind = []Metric{N(1), N(2), N(3), N(7), L(), Lsum(), W(1.2), W(2), S(0), S(4), S(AnyGap), SU(2), SU(AnyGap)}

func checkNaive(t testkit.Fataler, s *Scorer, candidate, reference []string) {
	t.Helper()
	for _, v := range s.ScoreTokens(candidate, reference).Values {
		want := naiveCounts(sentencesOf(candidate), sentencesOf(reference), v.Metric, s.opts.Mode)
		for i, got := range (triple{v.Hits, v.CandidateSize, v.ReferenceSize}) {
			testkit.Near(t, fmt.Sprintf("%v in mode %v: count %d", v.Metric, s.opts.Mode, i), got, want[i], 1e-11*want[i])
		}
	}
}

// randomTokens draws from few words, so that ties and clipping abound.
func randomTokens(r *rand.Rand, n, words, perSentence int) []string {
	tokens := make([]string, 0, n)
	for range n {
		if tokens = append(tokens, strconv.Itoa(r.IntN(words))); r.IntN(perSentence) == 0 {
			tokens = append(tokens, "\n")
		}
	}
	return tokens
}

func TestMetricsAreNaive(t *testing.T) {
	scorers := []*Scorer{
		mustNew(t, Options{Metrics: everyKind}),
		mustNew(t, Options{Metrics: everyKind, Mode: Perl}),
	}
	length := rapid.OneOf(rapid.IntRange(0, 12), rapid.SampledFrom([]int{63, 64, 65, 127, 128, 129, 193, 260}))
	property.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		words, perSentence := []int{1, 2, 5, 40, 300}[r.IntN(5)], []int{3, 30, 1000}[r.IntN(3)]
		candidate := randomTokens(r, length.Draw(t, "candidate"), words, perSentence)
		reference := randomTokens(r, length.Draw(t, "reference"), words, perSentence)
		for _, s := range scorers {
			checkNaive(t, s, candidate, reference)
		}
	})
}

// These tables pass the budget of rewind, so that rows are worked out again.
func TestLongSentencesAreNaive(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	s := mustNew(t, Options{Mode: Perl, Metrics: []Metric{N(2), N(5), L(), W(1.2)}})
	checkNaive(t, s, randomTokens(r, 900, 6, 1e9), randomTokens(r, 700, 6, 1e9))
	checkNaive(t, s, randomTokens(r, 700, 6, 1e9), randomTokens(r, 900, 6, 1e9))
	for n := maxSwept; n <= maxSwept+1; n++ {
		checkNaive(t, mustNew(t, Options{}), randomTokens(r, n, 30, 1e9), randomTokens(r, 700, 30, 1e9))
	}
	checkNaive(t, mustNew(t, Options{Metrics: []Metric{Lsum()}}), randomTokens(r, 30_000, 20_000, 200), randomTokens(r, 800, 20_000, 1e9))
}

func TestRewind(t *testing.T) {
	for _, width := range []int{1, rewindSpare / 20, rewindSpare} {
		for _, n := range []int{0, 1, 2, 3, 31, 32, 33, 100} {
			next, steps := n-1, 0
			advance := func(k int, state []uint8) { state[0], steps = state[0]+uint8(k), steps+1 }
			store := rewind([]uint8{9}, n, width, advance, func(k int, state []uint8) bool {
				if k != next || state[0] != uint8(k*(k-1)/2) {
					t.Fatalf("%d steps of width %d: state %d before step %d, with %d due", n, width, state[0], k, next)
				}
				state[0], next = 77, next-1
				return true
			})
			if next != -1 || steps > 4*n || len(store) > max(rewindSpare, 8*width) {
				t.Errorf("%d steps of width %d: stopped at %d after %d steps in %d elements", n, width, next, steps, len(store))
			}
		}
	}
}

func TestPerlRoundIsPrintf(t *testing.T) {
	check := func(x float64) {
		if want, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', 5, 64), 64); perlRound(x) != want {
			t.Fatalf("%v rounds to %v, want %v", x, perlRound(x), want)
		}
	}
	for k := range 200_000 {
		x := float64(k) / 200_000
		check(x)
		check(math.Nextafter(x, 1))
		check(math.Nextafter(x, 0))
	}
}

// A power of 3/2 is a square root, which math/big can take.
func TestPowerIsCorrectlyRounded(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 3000 {
		x := math.Exp(60*r.Float64() - 30)
		if i%2 == 0 {
			x = float64(i / 2)
		}
		exact := new(big.Float).SetPrec(200).SetFloat64(x)
		if want, _ := exact.Mul(exact, new(big.Float).Sqrt(exact)).Float64(); power(x, 1.5) != want {
			t.Fatalf("%v^1.5 is %v, want %v", x, power(x, 1.5), want)
		}
	}
}

func FuzzScore(f *testing.F) {
	f.Add("The cats were running.\n They ran", "a cat ran\r\nİ 语言 \xff caf\xc3", uint8(0), uint8(0))
	f.Add(" yyyy ying eed sses ied", "alli logi sion \u212a", uint8(7), uint8(9))
	var scorers []*Scorer
	for _, opts := range []Options{
		{}, {Stem: true}, {Stem: true, Language: "tr"}, {Mode: RougeScore, Stem: true}, {Mode: Perl, Stem: true},
		{Words: 3}, {Bytes: 9}, {Mode: Perl, Words: 3}, {Mode: Perl, Bytes: 9},
		{Stem: true, Tokenizer: strings.Fields}, {Stem: true, Tokenizer: strings.Fields, Language: "ru", Words: 9},
	} {
		opts.Metrics = everyKind
		scorers = append(scorers, mustNew(f, opts))
	}
	f.Fuzz(func(t *testing.T, candidate, reference string, which, copies uint8) {
		candidate, reference = candidate[:min(len(candidate), 500)], reference[:min(len(reference), 500)]
		s, references := scorers[int(which)%len(scorers)], slices.Repeat([]string{reference}, 1+int(copies%2))
		scores := s.Score(candidate, references...)
		for _, v := range scores.Values {
			if p, r := v.Precision, v.Recall; !(min(p, r, v.F) >= 0 && max(p, r, v.F) <= 1) {
				t.Fatalf("%v is out of range", v)
			}
		}
		if prepared := s.Prepare(references...).Score(candidate); !equalScores(prepared, scores) {
			t.Fatalf("prepared references give\n%v\nwant\n%v", prepared, scores)
		}
		checkNaive(t, s, s.Tokens(candidate), s.Tokens(reference))
	})
}
