package dsir_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/vsm"
)

var (
	ctx   = context.Background()
	texts = []string{
		"Boats catch cod at sea. The nets are full of cod.",
		"Boats catch herring at sea with nets.",
		"Trains carry wheat to the city. Trains leave the station.",
		"The city station sells tickets.",
	}
)

// fitTexts is the first step of most examples, and is shown in that of Fit.
func fitTexts() *dsir.Profiles {
	model, _, err := vsm.Fit(ctx, texts, vsm.Options{Language: "en"})
	if err != nil {
		log.Fatal(err)
	}
	profiles, err := dsir.Fit(ctx, model, texts, dsir.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return profiles
}

// Cod and herring never meet, yet their texts are alike.
func Example() {
	words, err := fitTexts().Transform(ctx, []string{"cod", "herring", "tickets"}, 0.2)
	if err != nil {
		log.Fatal(err)
	}
	cosines, err := vsm.Cosine(ctx, words, words)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("cod and herring %.2f, cod and tickets %.2f\n", cosines.At(0, 1), cosines.At(0, 2))
	// Output:
	// cod and herring 0.40, cod and tickets -0.53
}

func ExampleFit() {
	model, _, err := vsm.Fit(ctx, texts, vsm.Options{Language: "en"})
	if err != nil {
		log.Fatal(err)
	}
	profiles, err := dsir.Fit(ctx, model, texts, dsir.Options{Context: dsir.Window, Window: 1, Scaling: dsir.Raw})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(profiles.Cooccurrences(ctx, "catch", 3))
	// Output:
	// [{boat 2 boats} {cod 1 cod} {herring 1 herring}] <nil>
}

func ExampleProfiles_Transform() {
	docs, err := fitTexts().Transform(ctx, []string{"Herring"}, 0.6)
	if err != nil {
		log.Fatal(err)
	}
	for _, term := range docs.TopTerms(0, 3) {
		fmt.Printf("%s %.2f\n", term.Text, term.Weight)
	}
	// Output:
	// herring 0.58
	// net 0.06
	// boat 0.06
}

func ExampleProfiles_Sweep() {
	alphas := []float64{1, 0.5, 0}
	matrices, err := fitTexts().Sweep(ctx, texts[:2], alphas)
	if err != nil {
		log.Fatal(err)
	}
	for k, docs := range matrices {
		cosines, err := vsm.Cosine(ctx, docs, docs)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("α = %.1f: %.2f\n", alphas[k], cosines.At(0, 1))
	}
	// Output:
	// α = 1.0: 0.49
	// α = 0.5: 0.65
	// α = 0.0: 0.88
}

func ExampleProfiles_Cooccurrences() {
	terms, err := fitTexts().Cooccurrences(ctx, "Tickets", 3)
	if err != nil {
		log.Fatal(err)
	}
	for _, term := range terms {
		fmt.Printf("%s %.2f\n", term.Text, term.Weight)
	}
	// Output:
	// sell 0.29
	// station 0.26
	// citi 0.25
}

func ExampleProfiles_Neighbors() {
	terms, err := fitTexts().Neighbors(ctx, "cod", 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %.2f\n", terms[0].Text, terms[0].Weight)
	// Output:
	// herring 0.79
}

func ExampleProfiles() {
	profiles := fitTexts()
	fmt.Println(profiles.Model().Vocabulary().Terms()[:4])
	// Output:
	// [boat carri catch citi]
}

func ExampleProfiles_Save() {
	var file bytes.Buffer
	if err := fitTexts().Save(&file); err != nil {
		log.Fatal(err)
	}
	_, err := vsm.LoadModel(&file)
	fmt.Println(err)
	// Output:
	// vsm: the file holds a "dsir.Profiles", not a "vsm.Model"
}

func ExampleLoadProfiles() {
	var file bytes.Buffer
	if err := fitTexts().Save(&file); err != nil {
		log.Fatal(err)
	}
	profiles, err := dsir.LoadProfiles(&file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(profiles.Model().Vocabulary().Len(), "terms")
	// Output:
	// 15 terms
}

func ExampleLoadProfilesWith() {
	tagged := []string{"boat/NOUN sail/VERB", "sail/NOUN tear/VERB"}
	model, _, err := vsm.Fit(ctx, tagged, vsm.Options{Tokenizer: strings.Fields})
	if err != nil {
		log.Fatal(err)
	}
	profiles, err := dsir.Fit(ctx, model, tagged, dsir.Options{Context: dsir.Document, Scaling: dsir.Raw})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := profiles.Save(&file); err != nil {
		log.Fatal(err)
	}
	if profiles, err = dsir.LoadProfilesWith(&file, strings.Fields); err != nil {
		log.Fatal(err)
	}
	fmt.Println(profiles.Cooccurrences(ctx, "sail/VERB", 1))
	// Output:
	// [{boat/NOUN 1 boat/NOUN}] <nil>
}

// Only one text has "herring", but its neighbour is found too.
func ExampleExpand() {
	model, _, err := vsm.Fit(ctx, texts, vsm.Options{Language: "en", Weighting: vsm.BM25(1.2, 0.75)})
	if err != nil {
		log.Fatal(err)
	}
	expanded, err := dsir.Expand(ctx, model, texts, dsir.ExpandOptions{})
	if err != nil {
		log.Fatal(err)
	}
	query, err := model.Transform(ctx, []string{"herring"})
	if err != nil {
		log.Fatal(err)
	}
	matches, err := vsm.NewIndex(expanded).Search(ctx, query, 10)
	if err != nil {
		log.Fatal(err)
	}
	for _, match := range matches[0] {
		fmt.Println(texts[match.Index])
	}
	// Output:
	// Boats catch herring at sea with nets.
	// Boats catch cod at sea. The nets are full of cod.
}

func ExampleProfiles_Matrix() {
	profiles := fitTexts()
	all, err := profiles.Matrix(ctx)
	if err != nil {
		log.Fatal(err)
	}
	cod, _ := profiles.Units().Column("cod")
	fmt.Printf("cod with %s: %.2f\n", profiles.ContextTerms()[0], all.At(cod, 0))
	// Output:
	// cod with boat: 0.10
}

func ExampleProfiles_Counts() {
	profiles := fitTexts()
	counts, err := profiles.Counts()
	if err != nil {
		log.Fatal(err)
	}
	boat, _ := profiles.Units().Column("boat")
	for _, term := range counts.TopTerms(boat, 3) {
		fmt.Println(term.Text, term.Weight)
	}
	// Output:
	// catch 2
	// sea 2
	// cod 1
}

func ExampleProfiles_Units() {
	fmt.Println(fitTexts().Units().Terms()[:3])
	// Output:
	// [boat carri catch]
}

func ExampleProfiles_ContextTerms() {
	fmt.Println(fitTexts().ContextTerms()[:3])
	// Output:
	// [boat carri catch]
}
