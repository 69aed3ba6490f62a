package vsm_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

func market(t testkit.Fataler, m *vsm.Matrix) string {
	var file strings.Builder
	testkit.OK(t, m.WriteMatrixMarket(&file))
	return file.String()
}

func TestMatrixMarketOfOursIsWholeOrAnError(t *testing.T) {
	_, docs := fit(t, texts, vsm.Options{Weighting: vsm.BM25(1.2, 0.75)})
	file := market(t, docs)
	for n := range len(file) {
		if _, err := vsm.ReadMatrixMarket(strings.NewReader(file[:n]), nil); err == nil {
			t.Fatalf("the first %d of %d bytes are read", n, len(file))
		}
	}
	_, err := vsm.ReadMatrixMarket(strings.NewReader(strings.Replace(file, "weights: 1", "weights:", 1)), nil)
	testkit.Fails(t, err, "query weights no longer fit")
}

func TestMatrixMarketKeepsScores(t *testing.T) {
	for _, weighting := range everyWeighting {
		_, docs := fit(t, zipfTexts(300, 40), vsm.Options{Weighting: weighting})
		read, err := vsm.ReadMatrixMarket(strings.NewReader(market(t, docs)), docs.Vocabulary())
		testkit.OK(t, err)
		want, err := vsm.NewIndex(docs).Search(ctx, docs, 3)
		testkit.OK(t, err)
		got, err := vsm.NewIndex(read).Search(ctx, read, 3)
		testkit.OK(t, err)
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%+v: the matches differ", weighting)
		}
	}
}

// The file spans many blocks, so that each form meets the fast path and its edges.
func TestMatrixMarketAsOthersSaveIt(t *testing.T) {
	_, docs := fit(t, zipfTexts(400, 40), vsm.Options{})
	rows, cols := docs.Dims()
	for _, format := range []string{
		"%d %d %.16E\n", "%d\t%d\t%.20f\r\n", " %4d  %5d  %+.17g \n", "%d %d %v %% a note\n", "\n%d %d %v\n%% a note\n",
	} {
		var lines []string
		docs.DoNonZero(func(i, j int, w float64) { lines = append(lines, fmt.Sprintf(format, i+1, j+1, w)) })
		for range 2 {
			file := fmt.Sprintf("%%%%MatrixMarket matrix coordinate real general\n%d %d %d %% size\n%s",
				rows, cols, len(lines), strings.Join(lines, ""))
			read, err := vsm.ReadMatrixMarket(iotest.HalfReader(strings.NewReader(file)), docs.Vocabulary())
			testkit.OK(t, err)
			if !bytes.Equal(saved(t, read), saved(t, docs)) {
				t.Errorf("%q: the matrix changed", format)
			}
			_, err = vsm.ReadMatrixMarket(strings.NewReader(file+"1 1 1x"), nil)
			testkit.Fails(t, err, fmt.Sprintf(`line %d: "1x" is not`, strings.Count(file, "\n")+1))
			slices.Reverse(lines)
		}
	}
}

func TestMatrixMarketOnBrokenStreams(t *testing.T) {
	docs := countTexts("cod")
	testkit.Fails(t, docs.WriteMatrixMarket(shortWriter{}), "short write")
	testkit.Fails(t, docs.WriteMatrixMarket(nil), "the writer is nil")
	testkit.Fails(t, errOf(vsm.ReadMatrixMarket(nil, nil)), "the reader is nil")
	broken := io.MultiReader(strings.NewReader(market(t, docs)), iotest.ErrReader(io.ErrUnexpectedEOF))
	testkit.Fails(t, errOf(vsm.ReadMatrixMarket(broken, nil)), "unexpected EOF")
}

func TestMatrixMarketForms(t *testing.T) {
	for _, c := range []struct {
		file string
		want []float64
	}{
		{"%%MatrixMarket matrix coordinate real general\n% a note\n2 2 3\n2 2 .5\n1 2 -1e0\n2 2 1\n", []float64{0, -1, 0, 1.5}},
		{"\ufeff%%matrixmarket MATRIX Coordinate Pattern Symmetric\r\n\r\n2\t2  2\r\n1 1\r\n2 1", []float64{1, 1, 1, 0}},
		{"%%MatrixMarket matrix array integer general\n2 2\n1\n2\n3\n0\n\n", []float64{1, 3, 2, 0}},
		{"%%MatrixMarket matrix coordinate real hermitian\n2 2 2\n2 1 1.5D+00\n2 2 2d-1\n% the end", []float64{0, 1.5, 1.5, 0.2}},
		{"%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n3\n", []float64{1, 2, 2, 3}},
		{"%%MatrixMarket matrix array real skew-symmetric\n2 2\n7\n", []float64{0, -7, 7, 0}},
	} {
		m, err := vsm.ReadMatrixMarket(strings.NewReader(c.file), nil)
		if err != nil || !mat.Equal(m, mat.NewDense(2, 2, c.want)) {
			t.Errorf("%q: got %v, error %v", c.file, m, err)
		}
	}
	const head = "%%MatrixMarket matrix coordinate real general\n"
	for file, want := range map[string]string{
		"":                             "ends before the size",
		"1 1 1\n":                      "line 1: want a header",
		head + "2 2 2\n1 1 1\n":        "declares 2 values but has 1",
		head + "2 2 1\n0 1 1\n":        `line 3: "0 1 1" is not a cell`,
		head + "2 2 1\n1 1 nan\n":      `line 3: "nan" is not a finite number`,
		head + "1 1 0\n1 1 1\n":        "declares 0 values but has 1",
		head + "2000000000 1 1\n1 1 1": "too large",
	} {
		_, err := vsm.ReadMatrixMarket(strings.NewReader(file), nil)
		testkit.Fails(t, err, want)
	}
}

func TestMatrixMarketKeepsEveryDigit(t *testing.T) {
	_, docs := fit(t, zipfTexts(4000, 40), vsm.Options{})
	var file bytes.Buffer
	testkit.OK(t, docs.WriteMatrixMarket(&file))
	read, err := vsm.ReadMatrixMarket(&file, docs.Vocabulary())
	testkit.OK(t, err)
	if !bytes.Equal(saved(t, read), saved(t, docs)) {
		t.Error("the matrix changed")
	}
}

func FuzzReadMatrixMarket(f *testing.F) {
	f.Add("%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 0.5\n3 3 1e3\n")
	f.Add("%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n")
	f.Fuzz(func(t *testing.T, file string) {
		m, err := vsm.ReadMatrixMarket(strings.NewReader(file), nil)
		if err != nil {
			return
		}
		for _, v := range m.CSR().RawMatrix().Data {
			if math.IsNaN(v - v) {
				t.Fatalf("read %v", v)
			}
		}
		testkit.OK(t, m.WriteMatrixMarket(io.Discard))
	})
}
