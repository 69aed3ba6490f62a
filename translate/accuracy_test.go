package translate

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/vsm"
)

// These tests log the accuracy figures of the documentation:
//
//	go test ./translate -run Accuracy -v -full
var full = flag.Bool("full", false, "measure accuracy on all languages, not on German and English alone")

// eachCorpus runs a test on both aligned corpora.
func eachCorpus(t *testing.T, test func(t *testing.T, texts map[string][]string)) {
	for _, name := range []string{"europarl", "debian-descriptions"} {
		t.Run(name, func(t *testing.T) {
			if *full {
				test(t, readCorpus(t, name))
			} else {
				test(t, readCorpus(t, name, "de", "en"))
			}
		})
	}
}

func readCorpus(t testing.TB, name string, languages ...string) map[string][]string {
	dir := testkit.Data(t, "data/parallel/"+name)
	paths, err := filepath.Glob(filepath.Join(dir, "??.txt.gz"))
	testkit.OK(t, err)
	texts := map[string][]string{}
	for _, path := range paths {
		if code := filepath.Base(path)[:2]; languages == nil || slices.Contains(languages, code) {
			texts[code] = testkit.Lines(t, path)
		}
	}
	return texts
}

// eachPair visits the ordered pairs of languages, and returns their number.
func eachPair[T any](byLanguage map[string]T, visit func(a, b string)) float64 {
	languages := slices.Sorted(maps.Keys(byLanguage))
	for _, a := range languages {
		for _, b := range languages {
			if a != b {
				visit(a, b)
			}
		}
	}
	return float64(len(languages) * (len(languages) - 1))
}

// holdOut fits a space on up to so many documents, in their own order, and
// returns it with n other documents.
func holdOut(t testing.TB, texts map[string][]string, n, reference int, opts Options) (*Space, map[string][]string) {
	order := rand.New(rand.NewPCG(2002, 0)).Perm(len(texts["en"]))
	rest := slices.Sorted(slices.Values(order[n:min(n+reference, len(order))]))
	return fit(t, pickAll(texts, rest), opts), pickAll(texts, order[:n])
}

func transformAll(t testing.TB, space *Space, texts map[string][]string, lo, hi int) map[string]*Vectors {
	vectors := map[string]*Vectors{}
	for language := range texts {
		vectors[language] = transform(t, space, language, texts[language][lo:hi])
	}
	return vectors
}

func percentMissed(table []Direction) (percent float64) {
	for _, d := range table {
		percent += 100 * (1 - d.N0.Mean) / float64(len(table))
	}
	return percent
}

func TestEuroparlEqualsNaive(t *testing.T) {
	docs := paperMatrices(t, readCorpus(t, "europarl", "de", "en"))
	r, err := Test(t.Context(), docs["en"], docs["de"], TestOptions{})
	testkit.OK(t, err)
	r.Splits = r.Splits[29:]
	checkAgainstNaive(t, r, toRows(docs["en"]), toRows(docs["de"]))
}

// plainMisses is the percentage missed by the cosine of 4-grams across
// languages, with no reference set.
func plainMisses(t *testing.T, texts map[string][]string) (percent float64) {
	ltc, err := vsm.SMART("ltc")
	testkit.OK(t, err)
	pairs := eachPair(texts, func(a, b string) {
		model, _, err := vsm.Fit(t.Context(), slices.Concat(texts[a], texts[b]), vsm.Options{CharGrams: vsm.Range{Min: 4, Max: 4}, Weighting: ltc})
		testkit.OK(t, err)
		x, err := model.Transform(t.Context(), texts[a])
		testkit.OK(t, err)
		y, err := model.Transform(t.Context(), texts[b])
		testkit.OK(t, err)
		matches, err := vsm.NewIndex(y).Search(t.Context(), x, 1)
		testkit.OK(t, err)
		percent += percentWrong(matches)
	})
	return percent / pairs
}

func percentWrong(matches [][]vsm.Match) (percent float64) {
	for i, m := range matches {
		if len(m) == 0 || m[0].Index != i {
			percent += 100 / float64(len(matches))
		}
	}
	return percent
}

func TestAccuracyOfRidge(t *testing.T) {
	eachCorpus(t, func(t *testing.T, texts map[string][]string) {
		docs := paperMatrices(t, texts)
		for _, c := range []struct{ test, reference, fewer int }{{500, 0, 50}, {2000, 500, 10}} {
			opts := TestOptions{Documents: c.test, Reference: c.reference, Splits: 2, NoPermutations: true}
			if *full {
				opts.Splits = 10
			}
			paper, err := TestAll(t.Context(), docs, opts)
			testkit.OK(t, err)
			ridge, err := TestRidge(t.Context(), texts, opts)
			testkit.OK(t, err)
			p, r := percentMissed(paper), percentMissed(ridge)
			t.Logf("%d test documents: the paper's method misses %.2f%%, ridge %.4f%% (%.0f× fewer), plain 4-grams %.2f%% (first split)",
				c.test, p, r, p/r, plainMisses(t, pickAll(texts, ridge[0].Splits[0].Documents)))
			if r*float64(c.fewer) > p {
				t.Errorf("want %d× fewer misses", c.fewer)
			}
		}
	})
}

// The cosines alone are how a space of format version 1 searches.
func TestAccuracyOfSearchOnParagraphs(t *testing.T) {
	eachCorpus(t, func(t *testing.T, texts map[string][]string) {
		space, test := holdOut(t, texts, 2000, 500, Options{})
		vectors, english := transformAll(t, space, test, 0, 2000), transform(t, space, "en", test["en"])
		delete(vectors, "en")
		missed := func() (percent float64) {
			for _, v := range vectors {
				percent += percentWrong(search(t, v, english, 1)) / float64(len(vectors))
			}
			return percent
		}
		all := missed()
		english.wording = nil
		for _, v := range vectors {
			v.wording = nil
		}
		cosines := missed()
		if t.Logf("%.3f%% of 2,000 are missed, and %.3f%% by cosines alone", all, cosines); all > cosines {
			t.Error("want no more misses")
		}
	})
}

func TestAccuracyOfAlign(t *testing.T) {
	eachCorpus(t, func(t *testing.T, texts map[string][]string) {
		for _, reference := range []int{500, len(texts["en"]) - 1300} {
			space, test := holdOut(t, texts, 1300, reference, Options{})
			first, last := transformAll(t, space, test, 0, 1000), transformAll(t, space, test, 300, 1300)
			left, right := transformAll(t, space, test, 0, 650), transformAll(t, space, test, 650, 1300)
			var precisions, recalls, strangers []float64
			eachPair(texts, func(a, b string) {
				precision, recall := precisionRecall(align(t, first[a], last[b], AlignOptions{}), 300, 700)
				precisions, recalls = append(precisions, precision), append(recalls, recall)
				strangers = append(strangers, float64(len(align(t, left[a], right[b], AlignOptions{}))))
			})
			t.Logf("%d reference documents: precision %s, recall %s; pairs among 650 and 650 others of the corpus %s",
				reference, meanAndRange(precisions), meanAndRange(recalls), meanAndRange(strangers))
			if min(slices.Min(precisions), slices.Min(recalls)) < 0.95 || slices.Max(strangers) > 0.03*650 {
				t.Error("want precision and recall of 0.95, and under 3% of strangers paired")
			}
		}
	})
}

func meanAndRange(values []float64) string {
	return fmt.Sprintf("%.3f (%.3f to %.3f)", estimate(values, 0, 1).Mean, slices.Min(values), slices.Max(values))
}

func TestAccuracyOnUnrelatedCorpora(t *testing.T) {
	debates, packages := readCorpus(t, "europarl", "de", "en"), readCorpus(t, "debian-descriptions", "de", "en")
	for _, c := range [][2]map[string][]string{{debates, packages}, {packages, debates}} {
		space, test := holdOut(t, c[0], 1000, 1500, Options{})
		other := transform(t, space, "de", c[1]["de"][:1000])
		unrelated := align(t, transform(t, space, "en", test["en"]), other, AlignOptions{})
		precision, recall := precisionRecall(align(t, transform(t, space, "en", c[1]["en"][300:1300]), other, AlignOptions{}), -300, 700)
		t.Logf("1,000 documents of each corpus give %d pairs; within the corpus that is not the reference, precision is %.3f and recall %.3f",
			len(unrelated), precision, recall)
		if len(unrelated) > 5 {
			t.Error("want almost no pairs")
		}
	}
}

// Sharing dimensions must beat keeping only as many documents as fit.
func TestAccuracyOfSharedDimensions(t *testing.T) {
	eachCorpus(t, func(t *testing.T, texts map[string][]string) {
		missed := func(reference, dimensions int) (percent float64) {
			space, test := holdOut(t, texts, 1000, reference, Options{Dimensions: dimensions})
			vectors := transformAll(t, space, test, 0, 1000)
			for _, v := range vectors {
				v.wording = nil // The words would make up for any vectors.
			}
			pairs := eachPair(texts, func(a, b string) { percent += percentWrong(search(t, vectors[a], vectors[b], 1)) })
			t.Logf("%d reference documents in %d dimensions: %.3f%% of 1,000 missed", reference, space.dimensions, percent/pairs)
			return percent
		}
		rest := len(texts["en"]) - 1000
		if missed(rest, 256) >= missed(256, 256) {
			t.Error("more documents do not help")
		}
		for _, dimensions := range []int{1024, 2048, 4096} {
			if *full && dimensions/2 < rest {
				missed(rest, dimensions)
			}
		}
	})
}
