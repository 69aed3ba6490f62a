package dsir_test

import (
	"bytes"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/vsm"
)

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

// Cod and herring never meet, yet they are in one topic.
func ExampleFitLSA() {
	model, docs, err := vsm.Fit(ctx, texts, vsm.Options{Language: "en"})
	if err != nil {
		log.Fatal(err)
	}
	topics, err := dsir.FitLSA(ctx, docs, dsir.LSAOptions{Dimensions: 2})
	if err != nil {
		log.Fatal(err)
	}
	words, err := model.Transform(ctx, []string{"cod", "herring", "tickets"})
	if err != nil {
		log.Fatal(err)
	}
	vectors, err := topics.Transform(ctx, words)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", mat.Col(nil, 0, vectors)[:2])
	// Output:
	// [0.42 0.31]
}

func fitTopics() *dsir.LSA {
	_, docs, err := vsm.Fit(ctx, texts, vsm.Options{Language: "en"})
	if err != nil {
		log.Fatal(err)
	}
	topics, err := dsir.FitLSA(ctx, docs, dsir.LSAOptions{Dimensions: 2})
	if err != nil {
		log.Fatal(err)
	}
	return topics
}

func ExampleLSA() {
	topics := fitTopics()
	for topic, value := range topics.SingularValues() {
		term := topics.TopTerms(topic, 1)[0]
		fmt.Printf("σ = %.2f: %s %.2f\n", value, term.Word, term.Weight)
	}
	// Output:
	// σ = 1.22: cod 0.42
	// σ = 1.11: city 0.45
}

func ExampleLoadLSA() {
	var file bytes.Buffer
	if err := fitTopics().Save(&file); err != nil {
		log.Fatal(err)
	}
	topics, err := dsir.LoadLSA(&file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(topics.Dimensions())
	// Output:
	// 2
}
