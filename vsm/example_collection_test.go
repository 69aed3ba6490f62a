package vsm_test

import (
	"bytes"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/james-bowman/sparse"

	"github.com/lexspace/lexspace/vsm"
)

var news = []vsm.Document{
	{ID: "a1", Title: "Fishing quotas cut", Text: "Boats may land less cod next year.", Tags: []string{"tenant:7"}},
	{ID: "a2", Title: "Harbour café reopens", Text: "Fishing crews are back for breakfast.", Tags: []string{"tenant:7"}},
	{ID: "b1", Title: "Milk quotas end", Text: "Farms may sell all that they make.", Tags: []string{"tenant:8"}},
}

func newsCollection() *vsm.Collection {
	c, err := vsm.NewCollection(vsm.Options{Language: "en"})
	if err != nil {
		log.Fatal(err)
	}
	if err := c.Put(ctx, news...); err != nil {
		log.Fatal(err)
	}
	return c
}

func printHits(c *vsm.Collection, q vsm.Query) {
	hits, err := c.Search(ctx, q, 10)
	if err != nil {
		log.Fatal(err)
	}
	var found []string
	for _, hit := range hits {
		found = append(found, fmt.Sprintf("%s %.2f", hit.ID, hit.Score))
	}
	fmt.Println(strings.Join(found, ", "))
}

func ExampleNewCollection() {
	c, err := vsm.NewCollection(vsm.Options{Language: "en"})
	if err != nil {
		log.Fatal(err)
	}
	err = c.Put(ctx,
		vsm.Document{ID: "a1", Title: "Fishing quotas cut", Text: "Boats may land less cod."},
		vsm.Document{ID: "a2", Title: "Harbour café reopens", Text: "Fishing crews are back."})
	if err != nil {
		log.Fatal(err)
	}
	hits, err := c.Search(ctx, vsm.Query{Text: "cafe"}, 10)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %.2f\n", hits[0].ID, hits[0].Score)
	// Output:
	// a2 0.93
}

func ExampleNewCollectionWith() {
	c, err := vsm.NewCollectionWith(vsm.Options{Language: "en"}, vsm.CollectionOptions{TitleWeight: 5})
	if err != nil {
		log.Fatal(err)
	}
	if err := c.Put(ctx, news...); err != nil {
		log.Fatal(err)
	}
	printHits(c, vsm.Query{Text: "fishing"})
	// Output:
	// a1 0.82, a2 0.48
}

func ExampleCollection() {
	c := newsCollection()
	if err := c.Put(ctx, vsm.Document{ID: "a1", Text: "This story was withdrawn."}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Delete("b1", "b2"), "deleted,", c.Len(), "left; has b1:", c.Has("b1"))
	printHits(c, vsm.Query{Text: "fishing quotas"})
	// Output:
	// 1 deleted, 2 left; has b1: false
	// a2 0.54
}

func ExampleCollection_IDs() {
	c := newsCollection()
	c.Delete(c.IDs("tenant:7")...)
	fmt.Println(c.IDs())
	// Output:
	// [b1]
}

func ExampleCollection_Search() {
	c := newsCollection()
	printHits(c, vsm.Query{Text: "fishing quotas"})
	printHits(c, vsm.Query{Text: "fishing quotas", Tags: []string{"tenant:7"}})
	printHits(c, vsm.Query{Text: "fishing", Require: []string{"quota"}, Exclude: []string{"cod"}})
	// Output:
	// a1 1.23, b1 0.66, a2 0.49
	// a1 1.23, a2 0.49
	// b1 0.66
}

// The terms that explain a hit, with the offsets of Tokens, highlight it.
func ExampleCollection_Explain() {
	c, title := newsCollection(), news[1].Title
	terms, err := c.Explain(ctx, vsm.Query{Text: "cafes reopening"}, "a2")
	if err != nil {
		log.Fatal(err)
	}
	tokens, err := vsm.Tokens(ctx, title, c.Options())
	if err != nil {
		log.Fatal(err)
	}
	for _, term := range terms {
		token := tokens[slices.IndexFunc(tokens, func(t vsm.Token) bool { return t.Term == term.Text })]
		fmt.Printf("%.2f %s[%s]%s\n", term.Weight, title[:token.Start], title[token.Start:token.End], title[token.End:])
	}
	// Output:
	// 1.38 Harbour café [reopens]
	// 1.32 Harbour [café] reopens
}

func ExampleLoadCollection() {
	var file bytes.Buffer
	if err := newsCollection().Save(&file); err != nil {
		log.Fatal(err)
	}
	c, err := vsm.LoadCollection(&file)
	if err != nil {
		log.Fatal(err)
	}
	printHits(c, vsm.Query{Text: "milk"})
	// Output:
	// b1 1.38
}

func ExampleLoadCollectionWith() {
	c, err := vsm.NewCollection(vsm.Options{Tokenizer: strings.Fields})
	if err != nil {
		log.Fatal(err)
	}
	if err := c.Put(ctx, vsm.Document{ID: "bolt", Text: "M6-20/zinc M6-20/steel"}); err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := c.Save(&file); err != nil {
		log.Fatal(err)
	}
	loaded, err := vsm.LoadCollectionWith(&file, strings.Fields)
	if err != nil {
		log.Fatal(err)
	}
	printHits(loaded, vsm.Query{Text: "M6-20/zinc"})
	// Output:
	// bolt 0.29
}

func ExampleMatrix_WithScoring() {
	weights := sparse.NewCSR(2, 2, []int{0, 1, 3}, []int{0, 0, 1}, []float64{1, 3, 4})
	docs, err := vsm.FromCSR(weights, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, scoring := range []vsm.Scoring{vsm.ScoreCosine, vsm.ScoreInnerProduct} {
		scored, err := docs.WithScoring(scoring)
		if err != nil {
			log.Fatal(err)
		}
		matches, err := vsm.NewIndex(scored).Search(ctx, docs.Select([]int{0}), 2)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(scored.Scoring(), matches[0])
	}
	// Output:
	// cosine [{0 1} {1 0.6}]
	// inner-product [{1 3} {0 1}]
}
