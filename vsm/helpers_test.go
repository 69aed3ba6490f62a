package vsm_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/james-bowman/sparse"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

func europarl(t testing.TB, language string) []string {
	return testkit.Lines(t, testkit.Data(t, "data/parallel/europarl/"+language+".txt.gz"))
}

func fit(t testing.TB, texts []string, opts vsm.Options) (*vsm.Model, *vsm.Matrix) {
	t.Helper()
	model, docs, err := vsm.Fit(t.Context(), texts, opts)
	testkit.OK(t, err)
	return model, docs
}

// weights returns a row by its terms.
func weights(m *vsm.Matrix, i int) map[string]float64 {
	row := map[string]float64{}
	columns, values := m.Row(i)
	for k, j := range columns {
		row[m.Vocabulary().Term(j)] = values[k]
	}
	return row
}

func sameWeights(t testkit.Fataler, what string, got, want map[string]float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
	for term, w := range want {
		testkit.Near(t, what+", "+term, got[term], w, 1e-12)
	}
}

func saved(t testkit.Fataler, v interface{ Save(io.Writer) error }) []byte {
	t.Helper()
	var file bytes.Buffer
	testkit.OK(t, v.Save(&file))
	return file.Bytes()
}

// zipfTexts returns n texts of up to the given number of made-up words.
func zipfTexts(n, words int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 2, 1<<20)
	texts := make([]string, n)
	for i := range texts {
		var text strings.Builder
		for range random.IntN(words + 1) {
			text.WriteString(strconv.FormatUint(zipf.Uint64()*2654435761%(1<<30), 36) + "ing ")
		}
		texts[i] = text.String()
	}
	return texts
}

// smallTexts draws texts from so few words that counts and scores tie.
func smallTexts() *rapid.Generator[[]string] {
	word := rapid.SampledFrom(strings.Fields("the a cat cats dog ran run running é über x " + strings.Repeat("long", 6)))
	text := rapid.Map(rapid.SliceOfN(word, 0, 50), func(words []string) string { return strings.Join(words, " ") })
	return rapid.Map(rapid.SliceOfN(text, 0, 12), func(texts []string) []string { return append(texts, "dog cat dog") })
}

func fromRows(t testkit.Fataler, cols int, rows ...[]float64) *vsm.Matrix {
	t.Helper()
	ptr, idx, val := []int{0}, []int{}, []float64{}
	for _, row := range rows {
		for j, v := range row {
			if v != 0 {
				idx, val = append(idx, j), append(val, v)
			}
		}
		ptr = append(ptr, len(idx))
	}
	m, err := vsm.FromCSR(sparse.NewCSR(len(rows), cols, ptr, idx, val), nil)
	testkit.OK(t, err)
	return m
}
