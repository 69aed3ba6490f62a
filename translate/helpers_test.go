package translate

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// alphabets write the words of made-up languages, which share no character.
var alphabets = map[string][]rune{
	"en": []rune("abcdefghijklmnopqrst"),
	"ru": []rune("абвгдежзиклмнопрстуф"),
	"hi": []rune("कखगघचछजझटठडढणतथदधनपफ"),
	"zh": []rune("天地人山水火木金土日月星风云雨雪花草鱼鸟"),
}

// synthetic returns n aligned texts in each language. A text has words from two
// of 40 topics, and each translation loses a tenth of them.
func synthetic(seed uint64, n int, languages ...string) map[string][]string {
	rng := rand.New(rand.NewPCG(seed, 1))
	texts := map[string][]string{}
	for range n {
		topics, words := [2]int{rng.IntN(40), rng.IntN(40)}, make([]int, 40)
		for i := range words {
			words[i] = topics[i%2]*25 + rng.IntN(25)
		}
		for _, language := range languages {
			var text strings.Builder
			for _, word := range words {
				if rng.IntN(10) > 0 {
					text.WriteString(spell(word, alphabets[language]) + " ")
				}
			}
			texts[language] = append(texts[language], text.String())
		}
	}
	return texts
}

func spell(word int, alphabet []rune) string {
	rng := rand.New(rand.NewPCG(uint64(word), uint64(alphabet[0])))
	letters := make([]rune, 3+rng.IntN(3))
	for i := range letters {
		letters[i] = alphabet[rng.IntN(len(alphabet))]
	}
	return string(letters)
}

func fit(t testing.TB, reference map[string][]string, opts Options) *Space {
	t.Helper()
	s, err := Fit(t.Context(), reference, opts)
	testkit.OK(t, err)
	return s
}

func transform(t testing.TB, s *Space, language string, texts []string) *Vectors {
	t.Helper()
	v, err := s.Transform(t.Context(), texts, language)
	testkit.OK(t, err)
	return v
}

func selectRows(t testing.TB, v *Vectors, rows []int) *Vectors {
	t.Helper()
	selected, err := v.Select(rows)
	testkit.OK(t, err)
	return selected
}

func align(t testing.TB, sources, targets *Vectors, opts AlignOptions) []Pair {
	t.Helper()
	pairs, err := Align(t.Context(), sources, targets, opts)
	testkit.OK(t, err)
	return pairs
}

func search(t testing.TB, queries, candidates *Vectors, k int) [][]vsm.Match {
	t.Helper()
	matches, err := NewIndex(candidates).Search(t.Context(), queries, k)
	testkit.OK(t, err)
	return matches
}

func paperMatrices(t testing.TB, texts map[string][]string) map[string]*vsm.Matrix {
	t.Helper()
	docs := map[string]*vsm.Matrix{}
	for language := range texts {
		var err error
		_, docs[language], err = fitTerms(t.Context(), Paper, language, texts[language])
		testkit.OK(t, err)
	}
	return docs
}

func pickAll(texts map[string][]string, rows []int) map[string][]string {
	chosen := map[string][]string{}
	for language := range texts {
		chosen[language] = pickRows(texts[language], rows)
	}
	return chosen
}

func fromRows(t testkit.Fataler, rows [][]float64) *vsm.Matrix {
	s := csr.Matrix{Rows: len(rows), Cols: len(rows[0]), Ptr: []int{0}}
	for _, row := range rows {
		for j, v := range row {
			if v != 0 {
				s.Idx, s.Val = append(s.Idx, j), append(s.Val, v)
			}
		}
		s.Ptr = append(s.Ptr, len(s.Idx))
	}
	m, err := vsm.FromCSR(s.CSR(), nil)
	testkit.OK(t, err)
	return m
}

func toRows(m *vsm.Matrix) [][]float64 {
	n, terms := m.Dims()
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = make([]float64, terms)
		columns, weights := m.Row(i)
		for k, j := range columns {
			rows[i][j] = weights[k]
		}
	}
	return rows
}

// unit returns a copy of v of length 1, or of zeros.
func unit(v []float64) []float64 {
	v = slices.Clone(v)
	if norm := floats.Norm(v, 2); norm > 0 {
		floats.Scale(1/norm, v)
	}
	return v
}

func widen[T int16 | float32](v []T) []float64 {
	wide := make([]float64, len(v))
	for j, x := range v {
		wide[j] = float64(x)
	}
	return wide
}

func second[T any](_ T, err error) error { return err }
