package dsir_test

import (
	"bytes"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/vsm"
)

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
