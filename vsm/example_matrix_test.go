package vsm_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/vsm"
)

// countTexts returns the plain counts of some words.
func countTexts(texts ...string) *vsm.Matrix {
	_, docs, err := vsm.Fit(ctx, texts, vsm.Options{Weighting: vsm.Weighting{IDF: vsm.IDFNone, Norm: vsm.NormNone}})
	if err != nil {
		log.Fatal(err)
	}
	return docs
}

func ExampleIndex_Pairs() {
	_, docs, err := vsm.Fit(ctx, []string{
		"Ministers agreed on fishing quotas for the North Sea.",
		"A new railway links the port to the capital.",
		"On Monday, ministers agreed on North Sea fishing quotas.",
	}, vsm.Options{Language: "en"})
	if err != nil {
		log.Fatal(err)
	}
	pairs, err := vsm.NewIndex(docs).Pairs(ctx, 0.8)
	if err != nil {
		log.Fatal(err)
	}
	for _, pair := range pairs {
		fmt.Printf("%d and %d: %.2f\n", pair.A, pair.B, pair.Score)
	}
	// Output:
	// 0 and 2: 0.88
}

// Character n-grams match names however they are spelt.
func ExampleIndex_PairsWith() {
	known, typed := []string{"Northern Fisheries Ltd", "Harbour Railways"}, []string{"Harbor Railway", "Opera House"}
	model, docs, err := vsm.Fit(ctx, known, vsm.Options{CharGrams: vsm.Range{Min: 3, Max: 3}})
	if err != nil {
		log.Fatal(err)
	}
	others, err := model.Transform(ctx, typed)
	if err != nil {
		log.Fatal(err)
	}
	pairs, err := vsm.NewIndex(docs).PairsWith(ctx, others, 0.7)
	if err != nil {
		log.Fatal(err)
	}
	for _, pair := range pairs {
		fmt.Printf("%s is %s\n", typed[pair.B], known[pair.A])
	}
	// Output:
	// Harbor Railway is Harbour Railways
}

func ExampleMatrix_Mul() {
	docs := countTexts("cod cod sea", "sea")
	scores, err := docs.Mul(ctx, mat.NewVecDense(2, []float64{10, 1})) // for cod and for sea
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Col(nil, 0, scores))
	// Output:
	// [21 1]
}

func ExampleMatrix_TransposeMul() {
	docs := countTexts("cod cod sea", "sea", "sea")
	totals, err := docs.TransposeMul(ctx, mat.NewVecDense(3, []float64{1, 1, 1}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(docs.Vocabulary().Terms(), mat.Col(nil, 0, totals))
	// Output:
	// [cod sea] [2 3]
}

func ExampleMatrix_DoNonZero() {
	countTexts("cod cod sea", "sea").DoNonZero(func(i, j int, weight float64) { fmt.Println(i, j, weight) })
	// Output:
	// 0 0 2
	// 0 1 1
	// 1 1 1
}

func ExampleMatrix_DoRowNonZero() {
	countTexts("cod cod sea", "sea").DoRowNonZero(1, func(i, j int, weight float64) { fmt.Println(i, j, weight) })
	// Output:
	// 1 1 1
}

func ExampleMatrix_DoColNonZero() {
	countTexts("cod cod sea", "sea").DoColNonZero(0, func(i, j int, weight float64) { fmt.Println(i, j, weight) })
	// Output:
	// 0 0 2
}

func ExampleFromDense() {
	vectors, err := vsm.FromDense(ctx, mat.NewDense(3, 2, []float64{1, 0, 0, 1, 4, 3}), nil)
	if err != nil {
		log.Fatal(err)
	}
	pairs, err := vsm.NewIndex(vectors).Pairs(ctx, 0.7)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pairs)
	// Output:
	// [{0 2 0.8}]
}

func ExampleStack() {
	model, docs := fitTexts()
	more, err := model.Transform(ctx, []string{"cod"})
	if err != nil {
		log.Fatal(err)
	}
	all, err := vsm.Stack(ctx, docs, more)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(all.TopTerms(3, 1)[0].Text)
	// Output:
	// cod
}

func ExampleAugment() {
	titles, bodies := countTexts("cod", "port"), countTexts("cod sea", "rail")
	both, err := vsm.Augment(ctx, titles, bodies)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(both.Vocabulary().Terms(), mat.Row(nil, 0, both))
	// Output:
	// [cod port cod#1 rail sea] [1 0 1 0 1]
}

func ExampleModel_Count() {
	model, _ := fitTexts()
	counts, err := model.Count(ctx, []string{"fish, fishing and cod"})
	if err != nil {
		log.Fatal(err)
	}
	for _, term := range counts.TopTerms(0, 5) {
		fmt.Println(term.Text, term.Weight)
	}
	// Output:
	// fish 2
	// cod 1
}

// Counts from elsewhere get the model's weights.
func ExampleModel_Weigh() {
	model, _, err := vsm.Fit(ctx, []string{"cod sea", "sea"}, vsm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	counts, err := vsm.FromDense(ctx, mat.NewDense(1, 2, []float64{0.5, 1}), model.Vocabulary())
	if err != nil {
		log.Fatal(err)
	}
	docs, err := model.Weigh(ctx, counts)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", mat.Row(nil, 0, docs))
	// Output:
	// [0.57 0.82]
}

func ExampleFit_fixedVocabulary() {
	vocabulary, err := vsm.NewVocabulary([]string{"quota", "opera", "cod"})
	if err != nil {
		log.Fatal(err)
	}
	_, docs, err := vsm.Fit(ctx, texts, vsm.Options{Language: "en", Vocabulary: vocabulary})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", mat.Row(nil, 1, docs))
	// Output:
	// [0.61 0.00 0.80]
}

func ExampleVocabulary_Word() {
	model, _ := fitTexts()
	j, _ := model.Vocabulary().Column("capit")
	fmt.Println(model.Vocabulary().Word(j))
	// Output:
	// capital
}

func ExampleVocabulary_Equal() {
	fmt.Println(countTexts("cod sea").Vocabulary().Equal(countTexts("sea", "cod").Vocabulary()))
	// Output:
	// true
}
