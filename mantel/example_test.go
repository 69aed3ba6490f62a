package mantel_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/mantel"
	"github.com/lexspace/lexspace/vsm"
)

// gaps returns the differences between every two of the values.
func gaps(values ...float64) *mat.SymDense {
	m := mat.NewSymDense(len(values), nil)
	for i, a := range values {
		for j, b := range values {
			m.SetSym(i, j, math.Abs(a-b))
		}
	}
	return m
}

// Ten made-up sites along a river.
var (
	kilometers = gaps(0, 2, 5, 7, 11, 12, 16, 19, 21, 25)
	salinity   = gaps(1, 4, 2, 9, 7, 16, 13, 24, 20, 31)
	species    = gaps(30, 28, 31, 22, 25, 17, 18, 10, 15, 6)
	depth      = gaps(3, 6, 4, 1, 8, 2, 7, 3, 9, 5)
)

func Example() {
	res, err := mantel.Test(context.Background(), species, kilometers, mantel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("r = %.2f, p = %.3f\n", res.R, res.P)
	// Output: r = 0.80, p = 0.001
}

// Five objects have only 120 arrangements, so the test tries them all.
func ExampleTest() {
	x, y := gaps(1, 2, 4, 8, 16), gaps(2, 1, 5, 9, 12)
	res, err := mantel.Test(context.Background(), x, y, mantel.Options{Method: mantel.Spearman, Alternative: mantel.TwoSided})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res)
	// Output: spearman r = 0.7523, p = 0.01667 (two-sided, exact)
}

// Sites trade places only with others in the same half of the river.
func ExampleTest_strata() {
	res, err := mantel.Test(context.Background(), species, kilometers, mantel.Options{Strata: []int{0, 0, 0, 0, 0, 1, 1, 1, 1, 1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res)
	// Output: pearson r = 0.7964, p = 0.023 (greater, 999 permutations)
}

// Without association, a few dozen permutations settle the matter.
func ExampleTest_stopAfter() {
	res, err := mantel.Test(context.Background(), depth, kilometers, mantel.Options{Permutations: 99_999, StopAfter: 20})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res)
	// Output: pearson r = -0.1737, p = 0.8333 (greater, 24 permutations)
}

func ExampleTestPartial() {
	res, err := mantel.TestPartial(context.Background(), species, kilometers, salinity, mantel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("distance, at equal salinity:", res)
	// Output: distance, at equal salinity: pearson r = -0.0051, p = 0.468 (greater, 999 permutations)
}

func ExampleTestAll() {
	names := []string{"species", "salinity", "distance"}
	pairs, err := mantel.TestAll(context.Background(), []mat.Matrix{species, salinity, kilometers}, mantel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, pair := range pairs {
		fmt.Printf("%s and %s: r = %.2f, p = %.3f\n", names[pair.X], names[pair.Y], pair.R, pair.P)
	}
	// Output:
	// species and salinity: r = 0.97, p = 0.001
	// species and distance: r = 0.80, p = 0.001
	// salinity and distance: r = 0.82, p = 0.001
}

// documents returns the same six sentences in a language.
func documents(language string) *vsm.Matrix {
	texts := map[string][]string{
		"en": {"The boats bring fish.", "Fish and boats fill the harbour.", "The harbour needs a road.",
			"The road leads to the school.", "Children walk to school.", "Children like fish."},
		"fr": {"Les bateaux apportent du poisson.", "Poissons et bateaux remplissent le port.", "Le port a besoin d'une route.",
			"La route mène à l'école.", "Les enfants vont à l'école à pied.", "Les enfants aiment le poisson."},
		"de": {"Die Boote bringen Fisch.", "Fische und Boote füllen den Hafen.", "Der Hafen braucht eine Straße.",
			"Die Straße führt zur Schule.", "Kinder gehen zur Schule.", "Kinder essen gern Fisch."},
	}
	_, docs, err := vsm.Fit(context.Background(), texts[language], vsm.Options{Language: language})
	if err != nil {
		log.Fatal(err)
	}
	return docs
}

// Texts that are alike in English are alike in French.
func ExampleTestCosine() {
	res, err := mantel.TestCosine(context.Background(), documents("en"), documents("fr"), mantel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("r = %.1f, p = %.3f\n", res.R, res.P)
	// Output: r = 1.0, p = 0.001
}

func ExampleTestAllCosine() {
	languages := []string{"en", "fr", "de"}
	all := []*vsm.Matrix{documents("en"), documents("fr"), documents("de")}
	pairs, err := mantel.TestAllCosine(context.Background(), all, mantel.Options{NoPermutations: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, pair := range pairs {
		fmt.Printf("%s-%s: r = %.2f\n", languages[pair.X], languages[pair.Y], pair.R)
	}
	// Output:
	// en-fr: r = 0.99
	// en-de: r = 0.99
	// fr-de: r = 0.99
}

// Near sites are alike, and far ones are not.
func ExampleCorrelogram() {
	classes, err := mantel.Correlogram(context.Background(), species, kilometers,
		mantel.CorrelogramOptions{Breaks: []float64{0, 5, 12, 25}, NoCutoff: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range classes {
		fmt.Printf("%v to %v km: %d pairs, r = %.2f, p = %.3f\n", c.Low, c.High, c.Pairs, c.R, c.Corrected)
	}
	// Output:
	// 0 to 5 km: 14 pairs, r = 0.55, p = 0.001
	// 5 to 12 km: 16 pairs, r = 0.17, p = 0.109
	// 12 to 25 km: 15 pairs, r = -0.72, p = 0.003
}

func ExampleNewCondensed() {
	x, err := mantel.NewCondensed([]float64{1, 2, 3, 4, 5, 6})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Formatted(x))
	// Output:
	// ⎡0  1  2  3⎤
	// ⎢1  0  4  5⎥
	// ⎢2  4  0  6⎥
	// ⎣3  5  6  0⎦
}

func ExampleCondensed_At() {
	x, _ := mantel.NewCondensed([]float64{1, 2, 3})
	fmt.Println(x.At(0, 2), x.At(2, 0), x.At(1, 1))
	// Output: 2 2 0
}

func ExampleCondensed_Dims() {
	x, _ := mantel.NewCondensed(make([]float64, 10))
	fmt.Println(x.Dims())
	// Output: 5 5
}

func ExampleCondensed_SymmetricDim() {
	x, _ := mantel.NewCondensed(make([]float64, 45))
	fmt.Println(x.SymmetricDim())
	// Output: 10
}

func ExampleCondensed_T() {
	x, _ := mantel.NewCondensed([]float64{1, 2, 3})
	fmt.Println(mat.Equal(x, x.T()))
	// Output: true
}

func ExampleResult_String() {
	res, err := mantel.Test(context.Background(), species, salinity, mantel.Options{Method: mantel.Kendall})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.String())
	// Output: kendall r = 0.8548, p = 0.001 (greater, 999 permutations)
}

func ExampleErrTooLarge() {
	huge := mat.NewDiagDense(100_000, nil)
	_, err := mantel.Test(context.Background(), huge, huge, mantel.Options{})
	fmt.Println(errors.Is(err, mantel.ErrTooLarge))
	// Output: true
}

func ExampleMethod_String() {
	fmt.Println(mantel.Spearman.String())
	// Output: spearman
}

func ExampleMethod_MarshalText() {
	text, _ := json.Marshal(mantel.Spearman)
	fmt.Println(string(text))
	// Output: "spearman"
}

func ExampleMethod_UnmarshalText() {
	var method mantel.Method
	err := method.UnmarshalText([]byte("Kendall"))
	fmt.Println(method == mantel.Kendall, err)
	// Output: true <nil>
}

func ExampleAlternative_String() {
	fmt.Println(mantel.TwoSided.String())
	// Output: two-sided
}

func ExampleAlternative_MarshalText() {
	text, _ := json.Marshal(mantel.TwoSided)
	fmt.Println(string(text))
	// Output: "two-sided"
}

func ExampleAlternative_UnmarshalText() {
	var alternative mantel.Alternative
	err := alternative.UnmarshalText([]byte("less"))
	fmt.Println(alternative == mantel.Less, err)
	// Output: true <nil>
}

func ExampleCorrection_String() {
	fmt.Println(mantel.BenjaminiHochberg.String())
	// Output: benjamini-hochberg
}

func ExampleCorrection_MarshalText() {
	text, _ := json.Marshal(mantel.BenjaminiHochberg)
	fmt.Println(string(text))
	// Output: "benjamini-hochberg"
}

func ExampleCorrection_UnmarshalText() {
	var correction mantel.Correction
	err := correction.UnmarshalText([]byte("holm"))
	fmt.Println(correction == mantel.Holm, err)
	// Output: true <nil>
}

// ponds is a made-up survey, as a spreadsheet saves it.
const ponds = `pond,newt,frog,toad
Alder,12,3,0
Birch,9,5,1
Cedar,2,8,6
Dock,0,6,11
Elm,1,2,14`

func ExampleReadTable() {
	table, err := mantel.ReadTable(strings.NewReader(ponds), mantel.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Labels, table.Columns, table.At(2, 1))
	// Output: [Alder Birch Cedar Dock Elm] [newt frog toad] 8
}

// This file has a column for each pond.
func ExampleTable_T() {
	table, err := mantel.ReadTable(strings.NewReader("taxon,Alder,Birch\nnewt,6,2\nfrog,4,8"), mantel.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	bray, err := mantel.Distances(context.Background(), table.T(), mantel.BrayCurtis)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(bray.Labels, bray.At(0, 1))
	// Output: [Alder Birch] 0.4
}

func ExampleDistances() {
	table, err := mantel.ReadTable(strings.NewReader(ponds), mantel.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	bray, err := mantel.Distances(context.Background(), table, mantel.BrayCurtis)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s to %s: %.2f\n", bray.Labels[0], bray.Labels[1], bray.At(0, 1))
	// Output: Alder to Birch: 0.20
}

// This is the greatest difference in any one variable.
func ExampleDistancesFunc() {
	table := mat.NewDense(3, 2, []float64{0, 0, 3, 1, 1, 5})
	d, err := mantel.DistancesFunc(context.Background(), table, func(a, b []float64) float64 {
		return max(math.Abs(a[0]-b[0]), math.Abs(a[1]-b[1]))
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(d.At(0, 1), d.At(0, 2), d.At(1, 2))
	// Output: 3 5 4
}

func read(text string) *mantel.Labeled {
	m, err := mantel.Read(strings.NewReader(text), mantel.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	return m
}

func ExampleRead() {
	const phylip = "3\nAlder\nBirch  0.1\nCedar  0.4  0.3\n"
	m, err := mantel.Read(strings.NewReader(phylip), mantel.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Labels, m.At(0, 2))
	// Output: [Alder Birch Cedar] 0.4
}

// Nothing shows whether 5, 6 and 7 are variances or distances.
func ExampleReadError() {
	_, err := mantel.Read(strings.NewReader("5\n1 6\n2 3 7\n"), mantel.ReadOptions{})
	if doubt, ok := errors.AsType[*mantel.ReadError](err); ok {
		fmt.Println(doubt.Line, doubt.Option, doubt.Choices)
	}
	// Output: 1 Layout [lower-diagonal lower]
}

func ExampleMatch() {
	genes := read("Alder Birch 0.1\nAlder Cedar 0.4\nBirch Cedar 0.3")
	roads := read("Cedar\nAlder 12\nBirch 8 5")
	matched, err := mantel.Match(genes, roads)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(matched[1].Labels, matched[1].At(0, 1))
	// Output: [Alder Birch Cedar] 5
}

func ExampleMatchShared() {
	genes := read("Alder Birch 0.1\nAlder Cedar 0.4\nBirch Cedar 0.3")
	roads := read("Dock\nCedar 7\nAlder 15 12\nBirch 11 8 5")
	matched, err := mantel.MatchShared(genes, roads)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(matched[1].Labels)
	// Output: [Alder Birch Cedar]
}

func ExampleTestControlled() {
	controls := []mat.Matrix{kilometers, depth}
	res, err := mantel.TestControlled(context.Background(), species, salinity, controls, mantel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res)
	// Output: pearson r = 0.9060, p = 0.001 (greater, 999 permutations)
}

func ExampleRegress() {
	fit, err := mantel.Regress(context.Background(), species, []mat.Matrix{salinity, depth}, mantel.RegressOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fit)
	for k, name := range []string{"salinity", "depth"} {
		fmt.Printf("%s: %.2f, p = %.3f\n", name, fit.Coefficients[k].Value, fit.Coefficients[k].P)
	}
	// Output:
	// R² = 0.9402, F = 330.3 (p = 0.001), b0 = 1.141, b1 = 0.7939 (p = 0.001), b2 = -0.1255 (p = 0.332)
	// salinity: 0.79, p = 0.001
	// depth: -0.13, p = 0.332
}

func ExampleConfidence() {
	limits, err := mantel.Confidence(context.Background(), species, kilometers, mantel.ConfidenceOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(limits)
	// Output: r = 0.7964, 95% limits 0.6641 to 0.8539 among subsamples, 0.3449 to 0.9486 in the population
}

// Salinity and the number of trees both change steadily along the river, so the
// plain test cannot help finding them associated.
func ExampleTestSpatial() {
	trees := gaps(2, 3, 8, 9, 15, 14, 22, 23, 29, 30)
	plain, err := mantel.Test(context.Background(), trees, salinity, mantel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	spatial, err := mantel.TestSpatial(context.Background(), trees, salinity, kilometers, mantel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("r = %.2f, p = %.3f\n", plain.R, plain.P)
	fmt.Printf("space alone gives r = %.2f, p = %.1f\n", spatial.Expected, spatial.P)
	// Output:
	// r = 0.70, p = 0.001
	// space alone gives r = 0.76, p = 0.8
}

// Two made-up models embed the same five words.
var (
	small = mat.NewDense(5, 2, []float64{1, 0.1, 0.9, 0.3, 0.1, 1, -0.2, 0.8, -1, -0.4})
	large = mat.NewDense(5, 3, []float64{0, 2, 1, 0.2, 1.7, 1.2, 2, 0, 0.3, 1.8, -0.5, 0, -1, -2, -0.6})
)

func ExampleTestCosine_embeddings() {
	res, err := mantel.TestCosine(context.Background(), small, large, mantel.Options{NoPermutations: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("r = %.2f, CKA = %.2f, Z = %.2f, p ≤ %.2f\n", res.R, res.CKA, res.Z, res.Bound)
	// Output: r = 0.99, CKA = 0.99, Z = 2.82, p ≤ 0.11
}

func ExampleCKA() {
	cka, err := mantel.CKA(context.Background(), small, large)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", cka)
	// Output: 0.99
}
