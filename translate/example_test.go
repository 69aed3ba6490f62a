package translate_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/translate"
	"github.com/lexspace/lexspace/vsm"
)

// A real reference set has hundreds of paragraphs or more.
var (
	english = []string{
		"Fishing boats bring fish to the harbour.",
		"The harbour market sells fresh fish.",
		"Farmers harvest wheat in summer.",
		"Farmers sell wheat to the baker.",
		"The baker sells fresh bread.",
		"Trains leave the station at night.",
		"Passengers wait for trains at the station.",
		"Passengers take boats in summer.",
		"Doctors work at the hospital at night.",
		"Patients wait for doctors at the hospital.",
	}
	french = []string{
		"Les bateaux de pêche apportent du poisson au port.",
		"Le marché du port vend du poisson frais.",
		"Les paysans récoltent le blé en été.",
		"Les paysans vendent du blé au boulanger.",
		"Le boulanger vend du pain frais.",
		"Les trains quittent la gare la nuit.",
		"Les voyageurs attendent les trains à la gare.",
		"Les voyageurs prennent des bateaux en été.",
		"Les médecins travaillent à l'hôpital la nuit.",
		"Les malades attendent les médecins à l'hôpital.",
	}
	ctx = context.Background()
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func fitSpace() *translate.Space {
	return must(translate.Fit(ctx, map[string][]string{"en": english, "fr": french}, translate.Options{}))
}

func Example() {
	space := must(translate.Fit(ctx, map[string][]string{"en": english, "fr": french}, translate.Options{}))

	texts := []string{"Un médecin soigne les malades.", "La récolte de blé est bonne.", "Le poisson arrive par bateau."}
	candidates := must(space.Transform(ctx, texts, "fr"))
	queries := must(space.Transform(ctx, []string{"a good wheat harvest"}, "en"))

	matches := must(translate.NewIndex(candidates).Search(ctx, queries, 1))
	fmt.Println(texts[matches[0][0].Index])
	// Output: La récolte de blé est bonne.
}

func ExampleFit() {
	// A language needs no stemmer, and no spaces.
	space := must(translate.Fit(ctx, map[string][]string{
		"en": {"We drink tea.", "They ride the train.", "It rains today."},
		"zh": {"我们喝茶。", "他们坐火车。", "今天下雨。"},
	}, translate.Options{}))

	queries := must(space.Transform(ctx, []string{"the train"}, "en"))
	candidates := must(space.Transform(ctx, []string{"喝茶", "火车"}, "zh"))
	fmt.Println(must(translate.NewIndex(candidates).Search(ctx, queries, 1))[0][0].Index)
	// Output: 1
}

func ExampleSpace_Languages() {
	space := must(translate.Fit(ctx, map[string][]string{"fr-CA": french, "English": english}, translate.Options{}))
	fmt.Println(space.Languages())
	// Output: [en fr-CA]
}

func ExampleSpace_Transform() {
	space := fitSpace()
	en := must(space.Transform(ctx, []string{"fresh bread", "night trains"}, "en"))
	fr := must(space.Transform(ctx, []string{"pain frais", "trains de nuit"}, "fr"))

	var cosines mat.Dense
	cosines.Mul(en, fr.T())
	fmt.Println(cosines.At(0, 0) > 0.9, cosines.At(0, 1) > 0.1)
	// Output: true false
}

func ExampleSpace_Save() {
	var file bytes.Buffer
	if err := fitSpace().Save(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.8s\n", file.Bytes())
	// Output: LEXSPACE
}

func ExampleLoadSpace() {
	var file bytes.Buffer
	if err := fitSpace().Save(&file); err != nil {
		log.Fatal(err)
	}
	space := must(translate.LoadSpace(&file))
	fmt.Println(space.Languages())
	// Output: [en fr]
}

func ExampleVectors_Dims() {
	vectors := must(fitSpace().Transform(ctx, []string{"fresh bread", "night trains"}, "en"))
	fmt.Println(vectors.Dims())
	// Output: 2 10
}

func ExampleVectors_Row() {
	vectors := must(fitSpace().Transform(ctx, []string{"xyzzy"}, "en"))
	fmt.Println(vectors.Row(0))
	// Output: [0 0 0 0 0 0 0 0 0 0]
}

func ExampleVectors_At() {
	// Dimension 4 is the reference document about bread.
	vectors := must(fitSpace().Transform(ctx, []string{"fresh bread"}, "en"))
	fmt.Printf("%.2f\n", vectors.At(0, 4))
	// Output: 0.97
}

func ExampleVectors_T() {
	vectors := must(fitSpace().Transform(ctx, []string{"fresh bread", "night trains"}, "en"))
	fmt.Println(vectors.T().Dims())
	// Output: 10 2
}

func ExampleVectors_Len() {
	fmt.Println(must(fitSpace().Transform(ctx, french, "fr")).Len())
	// Output: 10
}

func ExampleVectors_Select() {
	space := fitSpace()
	all := must(space.Transform(ctx, french, "fr"))

	// Search only the last three, whose indexes are now 0 to 2.
	last := must(all.Select([]int{7, 8, 9}))
	matches := must(translate.NewIndex(last).Search(ctx, must(space.Transform(ctx, []string{"boats"}, "en")), 1))
	fmt.Println(matches[0][0].Index)
	// Output: 0
}

func ExampleVectors_Append() {
	space := fitSpace()
	old, recent := must(space.Transform(ctx, french, "fr")), must(space.Transform(ctx, []string{"Le vol 815 part."}, "fr"))

	index := translate.NewIndex(must(old.Append(recent)))
	matches := must(index.Search(ctx, must(space.Transform(ctx, []string{"Flight 815 departs."}, "en")), 1))
	fmt.Println(matches[0][0].Index)
	// Output: 10
}

func ExampleCheck() {
	sources := []string{"Farmers sell 125 boats to the baker.", "Doctors wait for trains.", "Farmers sell fish.", "Boats bring bread."}
	targets := []string{"Les paysans vendent 375 bateaux au boulanger.", "Les médecins attendent les trains.", "Farmers sell fish.", ""}

	// A file of some hundreds of rows needs no space: use the zero options.
	opts := translate.CheckOptions{Space: fitSpace(), SourceLanguage: "en", TargetLanguage: "fr"}
	for _, verdict := range must(translate.Check(ctx, sources, targets, opts)) {
		fmt.Println(verdict.Confidence > 0.5, verdict.Fault)
	}
	// Output:
	// false numbers-differ
	// true none
	// false untranslated
	// false missing
}

func ExampleCheckSeq() {
	file := strings.NewReader("The train leaves at 9:40.\tLe train part à 9:40.\nThe harbour is closed.\tThe harbour is closed.\n")
	rows := func(yield func(source, target string) bool) {
		for lines := bufio.NewScanner(file); lines.Scan(); {
			source, target, _ := strings.Cut(lines.Text(), "\t")
			if !yield(source, target) {
				return
			}
		}
	}
	for verdict, err := range translate.CheckSeq(ctx, rows, translate.CheckOptions{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(verdict.Fault)
	}
	// Output:
	// none
	// untranslated
}

func ExampleFault_String() {
	fmt.Println(translate.NoFault, translate.CutShort)
	// Output: none cut-short
}

func ExampleFault_MarshalText() {
	fmt.Printf("%s\n", must(json.Marshal(translate.Verdict{Confidence: 0.1, Fault: translate.Merged})))
	// Output: {"confidence":0.1,"fault":"merged"}
}

func ExampleFault_UnmarshalText() {
	var fault translate.Fault
	if err := fault.UnmarshalText([]byte("untranslated")); err != nil {
		log.Fatal(err)
	}
	fmt.Println(fault == translate.Untranslated)
	// Output: true
}

func ExampleNewIndex() {
	space := fitSpace()
	index := translate.NewIndex(must(space.Transform(ctx, []string{"pain frais", "trains de nuit"}, "fr")))

	// One index serves any number of queries, in any language of the space.
	fmt.Println(must(index.Search(ctx, must(space.Transform(ctx, []string{"bread"}, "en")), 1))[0][0].Index)
	fmt.Println(must(index.Search(ctx, must(space.Transform(ctx, []string{"gare"}, "fr")), 1))[0][0].Index)
	// Output:
	// 0
	// 1
}

func ExampleIndex_Search() {
	space := fitSpace()
	texts := []string{"Un médecin soigne les malades.", "La récolte de blé est bonne.", "Le poisson arrive par bateau."}
	index := translate.NewIndex(must(space.Transform(ctx, texts, "fr")))

	queries := must(space.Transform(ctx, []string{"doctors and patients", "xyzzy"}, "en"))
	for i, matches := range must(index.Search(ctx, queries, 1)) {
		fmt.Printf("query %d has %d\n", i, len(matches))
		for _, m := range matches {
			fmt.Println(texts[m.Index])
		}
	}
	// Output:
	// query 0 has 1
	// Un médecin soigne les malades.
	// query 1 has 0
}

func ExampleAlign() {
	en := []string{"Doctors treat patients.", "Passengers fill the station.", "The wheat harvest is good."}
	fr := []string{"La récolte de blé est bonne.", "Le poisson arrive au port.", "Les médecins soignent les malades."}
	space := fitSpace()
	sources, targets := must(space.Transform(ctx, en, "en")), must(space.Transform(ctx, fr, "fr"))

	for _, p := range must(translate.Align(ctx, sources, targets, translate.AlignOptions{})) {
		fmt.Println(en[p.Source], "=", fr[p.Target])
	}
	// Output:
	// Doctors treat patients. = Les médecins soignent les malades.
	// The wheat harvest is good. = La récolte de blé est bonne.
}

func ExampleTest() {
	_, en, err := vsm.Fit(ctx, english, vsm.Options{Language: "en"})
	if err != nil {
		log.Fatal(err)
	}
	_, fr, err := vsm.Fit(ctx, french, vsm.Options{Language: "fr"})
	if err != nil {
		log.Fatal(err)
	}
	result := must(translate.Test(ctx, en, fr, translate.TestOptions{Documents: 3}))
	fmt.Printf("the translation is the nearest for %.0f%% of documents\n", 100*result.N0.Mean)
	// Output: the translation is the nearest for 97% of documents
}

func ExampleTestAll() {
	docs := map[string]*vsm.Matrix{}
	for language, texts := range map[string][]string{"en": english, "fr": french} {
		_, matrix, err := vsm.Fit(ctx, texts, vsm.Options{Language: language})
		if err != nil {
			log.Fatal(err)
		}
		docs[language] = matrix
	}
	for _, d := range must(translate.TestAll(ctx, docs, translate.TestOptions{Documents: 3})) {
		fmt.Printf("%s-%s: N0 %.2f, Mantel r %.2f, p %.3f\n", d.Source, d.Target, d.N0.Mean, d.Mantel.R, d.Mantel.P)
	}
	// Output:
	// en-fr: N0 0.97, Mantel r 0.96, p 0.001
	// fr-en: N0 0.96, Mantel r 0.96, p 0.001
}

func ExampleTestRidge() {
	texts := map[string][]string{"en": english, "fr": french}
	for _, d := range must(translate.TestRidge(ctx, texts, translate.TestOptions{Documents: 3})) {
		fmt.Printf("%s-%s: N0 %.2f\n", d.Source, d.Target, d.N0.Mean)
	}
	// Output:
	// en-fr: N0 0.97
	// fr-en: N0 0.98
}

func ExampleMethod_String() {
	fmt.Println(translate.Ridge, translate.Paper)
	// Output: ridge paper
}

func ExampleMethod_MarshalText() {
	fmt.Printf("%s\n", must(translate.Paper.MarshalText()))
	// Output: paper
}

func ExampleMethod_UnmarshalText() {
	var opts translate.Options
	if err := opts.Method.UnmarshalText([]byte("paper")); err != nil {
		log.Fatal(err)
	}
	fmt.Println(opts.Method == translate.Paper)
	// Output: true
}

func ExampleVectors_Save() {
	var file bytes.Buffer
	if err := must(fitSpace().Transform(ctx, french, "fr")).Save(&file); err != nil {
		log.Fatal(err)
	}
	other := must(translate.Fit(ctx, map[string][]string{"en": english[:5], "fr": french[:5]}, translate.Options{}))
	_, err := translate.LoadVectors(&file, other)
	fmt.Println(err)
	// Output: translate: the file holds vectors of another space
}

func ExampleLoadVectors() {
	var file bytes.Buffer
	space := fitSpace()
	if err := errors.Join(space.Save(&file), must(space.Transform(ctx, french, "fr")).Save(&file)); err != nil {
		log.Fatal(err)
	}

	space = must(translate.LoadSpace(&file))
	index := translate.NewIndex(must(translate.LoadVectors(&file, space)))
	matches := must(index.Search(ctx, must(space.Transform(ctx, []string{"fresh bread"}, "en")), 1))
	fmt.Println(french[matches[0][0].Index])
	// Output: Le boulanger vend du pain frais.
}
