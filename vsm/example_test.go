package vsm_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/vsm"
)

var (
	ctx   = context.Background()
	texts = []string{
		"Ministers agreed on fishing quotas for the North Sea.",
		"The quota for cod falls as fish stocks shrink.",
		"A new railway links the port to the capital.",
	}
)

// fitTexts is the first step of most examples.
func fitTexts() (*vsm.Model, *vsm.Matrix) {
	model, docs, err := vsm.Fit(ctx, texts, vsm.Options{Language: "en"})
	if err != nil {
		log.Fatal(err)
	}
	return model, docs
}

func Example() {
	ctx := context.Background()
	model, docs, err := vsm.Fit(ctx, []string{
		"Ministers agreed on fishing quotas for the North Sea.",
		"The quota for cod falls as fish stocks shrink.",
		"A new railway links the port to the capital.",
	}, vsm.Options{Language: "en"})
	if err != nil {
		log.Fatal(err)
	}
	queries, err := model.Transform(ctx, []string{"cod quotas"})
	if err != nil {
		log.Fatal(err)
	}
	matches, err := vsm.NewIndex(docs).Search(ctx, queries, 10)
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range matches[0] {
		fmt.Printf("document %d: %.2f\n", m.Index, m.Score)
	}
	// Output:
	// document 1: 0.55
	// document 0: 0.20
}

func ExampleFit() {
	model, docs, err := vsm.Fit(ctx, []string{"Cats chase mice.", "The cat sleeps."}, vsm.Options{Language: "en"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Vocabulary().Terms())
	fmt.Printf("%.2f\n", mat.Formatted(docs))
	// Output:
	// [cat chase mice sleep]
	// ⎡0.45  0.63  0.63  0.00⎤
	// ⎣0.58  0.00  0.00  0.81⎦
}

func ExampleFitTokens() {
	model, _, err := vsm.FitTokens(ctx, [][]string{{"fish/NOUN", "swim/VERB"}, {"fish/VERB"}}, vsm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Vocabulary().Terms())
	// Output:
	// [fish/NOUN fish/VERB swim/VERB]
}

func ExampleTerms() {
	for _, opts := range []vsm.Options{
		{},
		{Language: "fr"},
		{Language: "fr", WordGrams: vsm.Range{Min: 1, Max: 2}},
		{Language: "fr", CharGrams: vsm.Range{Min: 6, Max: 6}},
	} {
		terms, err := vsm.Terms(ctx, "Les ports de l'Europe", opts)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%q\n", terms)
	}
	// Output:
	// ["les" "ports" "de" "l" "europe"]
	// ["port" "europ"]
	// ["port" "europ" "port europ"]
	// [" ports" "ports " " europ" "europe" "urope "]
}

func ExampleLanguages() {
	fmt.Println(vsm.Languages())
	// Output:
	// [ar da de en es fi fr ga hu it nl no pt ro ru sv ta tr]
}

func ExamplePaper() {
	opts := vsm.Paper("de")
	fmt.Println(opts.MinShare, opts.MaxShare, opts.Weighting.TF, opts.Weighting.IDF, opts.Weighting.Norm)
	// Output:
	// 0.01 0.1 log plain none
}

func ExampleSMART() {
	ltn, err := vsm.SMART("ltn")
	if err != nil {
		log.Fatal(err)
	}
	_, docs, err := vsm.Fit(ctx, []string{"cod cod sea", "sea"}, vsm.Options{Weighting: ltn})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("(1 + ln 2)·ln 2 = %.4f\n", docs.At(0, 0))
	// Output:
	// (1 + ln 2)·ln 2 = 1.1736
}

func ExampleGensim() {
	lfn, err := vsm.Gensim("lfn")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(lfn.TF, lfn.IDF, lfn.Norm, lfn.Base2)
	// Output:
	// log plain none true
}

func ExampleBM25() {
	model, docs, err := vsm.Fit(ctx, texts, vsm.Options{Language: "en", Weighting: vsm.BM25(1.2, 0.75)})
	if err != nil {
		log.Fatal(err)
	}
	queries, err := model.Transform(ctx, []string{"cod quotas"})
	if err != nil {
		log.Fatal(err)
	}
	matches, err := vsm.NewIndex(docs).Search(ctx, queries, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("document %d: %.2f\n", matches[0][0].Index, matches[0][0].Score)
	// Output:
	// document 1: 1.42
}

func ExampleModel() {
	model, _ := fitTexts()
	j, _ := model.Vocabulary().Column("quota")
	fmt.Printf("%s: in %d of %d documents, idf %.2f\n", model.Options().Language, model.DF(j), model.Documents(), model.IDF(j))
	// Output:
	// en: in 2 of 3 documents, idf 1.29
}

func ExampleModel_Transform() {
	model, _ := fitTexts()
	docs, err := model.Transform(ctx, []string{"Cod, and an unheard-of word"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(docs.TopTerms(0, 5))
	// Output:
	// [{cod 1 cod}]
}

func ExampleModel_TransformTokens() {
	model, _, err := vsm.FitTokens(ctx, [][]string{{"fish/NOUN", "swim/VERB"}, {"fish/VERB"}}, vsm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	docs, err := model.TransformTokens(ctx, [][]string{{"fish/VERB"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(docs.Row(0))
	// Output:
	// [1] [1]
}

func ExampleModel_Encode() {
	model, _ := fitTexts()
	columns, err := model.Encode(ctx, []string{"Fish the sea for fish."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(columns[0], model.Vocabulary().Term(columns[0][0]))
	// Output:
	// [4 12 4] fish
}

func ExampleLoadModel() {
	model, docs := fitTexts()
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		log.Fatal(err)
	}
	if err := docs.Save(&file); err != nil { // One file may hold several values.
		log.Fatal(err)
	}

	model, err := vsm.LoadModel(&file)
	if err != nil {
		log.Fatal(err)
	}
	if docs, err = vsm.LoadMatrix(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Options().Language)
	fmt.Println(docs.Dims())
	// Output:
	// en
	// 3 15
}

func ExampleLoadModelWith() {
	model, _, err := vsm.Fit(ctx, []string{"C++ C# Go"}, vsm.Options{Tokenizer: strings.Fields})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		log.Fatal(err)
	}
	if model, err = vsm.LoadModelWith(&file, strings.Fields); err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Vocabulary().Terms())
	// Output:
	// [C# C++ Go]
}

func ExampleCounts_Fit() {
	counts, err := vsm.NewCounts(vsm.Options{Language: "en"})
	if err != nil {
		log.Fatal(err)
	}
	for _, text := range texts { // Documents may be added after a fit.
		if err := counts.Add(ctx, []string{text}); err != nil {
			log.Fatal(err)
		}
		model, _, err := counts.Fit(ctx)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("documents:", counts.Len(), "terms:", model.Vocabulary().Len())
	}
	// Output:
	// documents: 1 terms: 6
	// documents: 2 terms: 10
	// documents: 3 terms: 15
}

func ExampleCounts_AddTokens() {
	counts, err := vsm.NewCounts(vsm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := counts.AddTokens(ctx, [][]string{{"fish/NOUN"}, {"fish/VERB"}}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(counts.Len())
	// Output:
	// 2
}

func ExampleCounts_AddSeq() {
	counts, err := vsm.NewCounts(vsm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := counts.AddSeq(ctx, strings.Lines("one document\na line\n")); err != nil {
		log.Fatal(err)
	}
	fmt.Println(counts.Len())
	// Output:
	// 2
}

func ExampleLoadCounts() {
	// Each machine counts its share and saves the counts.
	var files bytes.Buffer
	for _, share := range [][]string{texts[:2], texts[2:]} {
		counts, err := vsm.NewCounts(vsm.Options{Language: "en"})
		if err != nil {
			log.Fatal(err)
		}
		if err := errors.Join(counts.Add(ctx, share), counts.Save(&files)); err != nil {
			log.Fatal(err)
		}
	}

	all, err := vsm.LoadCounts(&files)
	if err != nil {
		log.Fatal(err)
	}
	second, err := vsm.LoadCounts(&files)
	if err != nil {
		log.Fatal(err)
	}
	if err := all.Merge(ctx, second); err != nil {
		log.Fatal(err)
	}
	fmt.Println(all.Len())
	// Output:
	// 3
}

func ExampleLoadCountsWith() {
	counts, err := vsm.NewCounts(vsm.Options{Tokenizer: strings.Fields})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := errors.Join(counts.Add(ctx, texts), counts.Save(&file)); err != nil {
		log.Fatal(err)
	}
	if counts, err = vsm.LoadCountsWith(&file, strings.Fields); err != nil {
		log.Fatal(err)
	}
	fmt.Println(counts.Len())
	// Output:
	// 3
}

func ExampleCosine() {
	_, docs := fitTexts()
	cosines, err := vsm.Cosine(ctx, docs, docs)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", mat.Formatted(cosines))
	// Output:
	// ⎡1.00  0.22  0.00⎤
	// ⎢0.22  1.00  0.00⎥
	// ⎣0.00  0.00  1.00⎦
}

func ExampleIndex_Search() {
	model, docs := fitTexts()
	queries, err := model.Transform(ctx, []string{"railways", "fish", "opera"})
	if err != nil {
		log.Fatal(err)
	}
	matches, err := vsm.NewIndex(docs).Search(ctx, queries, 2)
	if err != nil {
		log.Fatal(err)
	}
	for _, found := range matches {
		fmt.Println(len(found), "matches")
		for _, m := range found {
			fmt.Printf("  %.2f %s\n", m.Score, texts[m.Index])
		}
	}
	// Output:
	// 1 matches
	//   0.45 A new railway links the port to the capital.
	// 2 matches
	//   0.33 Ministers agreed on fishing quotas for the North Sea.
	//   0.33 The quota for cod falls as fish stocks shrink.
	// 0 matches
}

func ExampleIndex_Neighbors() {
	_, docs := fitTexts()
	neighbors, err := vsm.NewIndex(docs).Neighbors(ctx, 1)
	if err != nil {
		log.Fatal(err)
	}
	for i, found := range neighbors {
		for _, m := range found {
			fmt.Printf("%d is like %d: %.2f\n", i, m.Index, m.Score)
		}
	}
	// Output:
	// 0 is like 1: 0.22
	// 1 is like 0: 0.22
}

func ExampleIndex_Explain() {
	model, docs := fitTexts()
	queries, err := model.Transform(ctx, []string{"cod quotas"})
	if err != nil {
		log.Fatal(err)
	}
	terms, err := vsm.NewIndex(docs).Explain(queries, 0, 1, 5)
	if err != nil {
		log.Fatal(err)
	}
	for _, term := range terms {
		fmt.Printf("%s %.2f\n", term.Text, term.Weight)
	}
	// Output:
	// cod 0.35
	// quota 0.20
}

func ExampleMatrix() {
	_, docs := fitTexts()
	last := docs.Select([]int{2})
	columns, weights := last.Row(0)
	for k, j := range columns {
		fmt.Printf("%s %.2f\n", last.Vocabulary().Term(j), weights[k])
	}
	fmt.Println(last.T().Dims())
	fmt.Println(last.CSR().NNZ())
	// Output:
	// capit 0.45
	// link 0.45
	// new 0.45
	// port 0.45
	// railway 0.45
	// 15 1
	// 5
}

func ExampleMatrix_TopTerms() {
	_, docs := fitTexts()
	for _, term := range docs.TopTerms(1, 2) {
		fmt.Printf("%s %.2f\n", term.Text, term.Weight)
	}
	// Output:
	// cod 0.44
	// fall 0.44
}

func ExampleFromCSR() {
	vocabulary, err := vsm.NewVocabulary([]string{"cod", "sea"})
	if err != nil {
		log.Fatal(err)
	}
	docs, err := vsm.FromCSR(sparse.NewCSR(2, 2, []int{0, 2, 3}, []int{0, 1, 1}, []float64{3, 1, 2}), vocabulary)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(docs.TopTerms(0, 2))
	// Output:
	// [{cod 3 cod} {sea 1 sea}]
}

func ExampleMatrix_WriteMatrixMarket() {
	_, docs, err := vsm.Fit(ctx, []string{"cod", "sea"}, vsm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := docs.WriteMatrixMarket(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// %%MatrixMarket matrix coordinate real general
	// % lexspace scoring: cosine
	// 2 2 2
	// 1 1 1
	// 2 2 1
}

func ExampleReadMatrixMarket() {
	file := strings.NewReader("%%MatrixMarket matrix coordinate integer general\n2 3 2\n1 1 4\n2 3 7\n")
	docs, err := vsm.ReadMatrixMarket(file, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Formatted(docs))
	// Output:
	// ⎡4  0  0⎤
	// ⎣0  0  7⎦
}

func ExampleNewIndex() {
	_, docs := fitTexts()
	index := vsm.NewIndex(docs)
	// A service can have the index built before its first request.
	matches, err := index.Search(ctx, docs.Select(nil), 1)
	fmt.Println(matches, err)
	// Output:
	// [] <nil>
}

func ExampleNewVocabulary() {
	_, err := vsm.NewVocabulary([]string{"cod", "sea", "cod"})
	fmt.Println(err)
	// Output:
	// vsm: terms 0 and 2 are both "cod"
}

func ExampleVocabulary() {
	model, _ := fitTexts()
	vocabulary := model.Vocabulary()
	fmt.Println(vocabulary.Len(), vocabulary.Terms()[2:5], vocabulary.Term(2))
	fmt.Println(vocabulary.Column("fish"))
	// Output:
	// 15 [cod fall fish] cod
	// 4 true
}

func ExampleNewCounts() {
	_, err := vsm.NewCounts(vsm.Options{MinDF: 5, MaxDF: 2})
	fmt.Println(err)
	// Output:
	// vsm: Options.MinDF is 5, above MaxDF, 2
}

func ExampleCounts() {
	counts, err := vsm.NewCounts(vsm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(counts.Add(ctx, []string{"tea", "coffee"}))
	fmt.Println(counts.Add(ctx, []string{"cocoa", "caf\xe9"})) // A call that fails adds nothing.
	fmt.Println(counts.Len())
	// Output:
	// <nil>
	// vsm: document 3: invalid UTF-8 at byte 3
	// 2
}

func ExampleCounts_Merge() {
	north, err1 := vsm.NewCounts(vsm.Options{})
	south, err2 := vsm.NewCounts(vsm.Options{})
	err := errors.Join(err1, err2, north.Add(ctx, []string{"cod"}), south.Add(ctx, []string{"tuna"}), north.Merge(ctx, south))
	if err != nil {
		log.Fatal(err)
	}
	model, _, err := north.Fit(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Vocabulary().Terms())
	// Output:
	// [cod tuna]
}

func ExampleModel_Save() {
	model, _ := fitTexts()
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		log.Fatal(err)
	}
	file.Truncate(file.Len() - 1)
	_, err := vsm.LoadModel(&file)
	fmt.Println(err)
	// Output:
	// vsm: the file is cut short: unexpected EOF
}

func ExampleLoadMatrix() {
	_, docs := fitTexts()
	var file bytes.Buffer
	if err := docs.Save(&file); err != nil {
		log.Fatal(err)
	}
	loaded, err := vsm.LoadMatrix(&file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Equal(loaded, docs))
	// Output:
	// true
}

func ExampleLanguageCode() {
	for _, name := range []string{"en-GB", "Deutsch", "pt_BR.UTF-8"} {
		fmt.Println(vsm.LanguageCode(name))
	}
	// Output:
	// en <nil>
	// de <nil>
	// pt <nil>
}

func ExampleEncodingError() {
	_, _, err := vsm.Fit(context.Background(), []string{"tea", "caf\xe9"}, vsm.Options{})
	if bad, ok := errors.AsType[*vsm.EncodingError](err); ok {
		fmt.Println("text", bad.Index, "byte", bad.Offset)
	}
	// Output: text 1 byte 3
}
