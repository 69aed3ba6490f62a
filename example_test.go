package lexspace_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/mantel"
	"github.com/lexspace/lexspace/rouge"
	"github.com/lexspace/lexspace/summarize"
	"github.com/lexspace/lexspace/translate"
	"github.com/lexspace/lexspace/vsm"
)

var ctx = context.Background()

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example_search() {
	c, err := vsm.NewCollection(vsm.Options{Language: "en"})
	check(err)
	check(c.Put(ctx,
		vsm.Document{ID: "a1", Title: "Fishing quotas", Text: "Ministers cut the quota for cod."},
		vsm.Document{ID: "a2", Text: "A new café opens in the ﬁsh market."}))
	hits, err := c.Search(ctx, vsm.Query{Text: "fish cafe"}, 10)
	check(err)
	fmt.Println(hits[0].ID, hits[1].ID)
	// Output: a2 a1
}

func Example_nearDuplicates() {
	texts := []string{"Ministers agree on fishing quotas.", "The port gets a railway.", "Fishing quotas: ministers agreed"}
	_, docs, err := vsm.Fit(ctx, texts, vsm.Options{Language: "en"})
	check(err)
	pairs, err := vsm.NewIndex(docs).Pairs(ctx, 0.8)
	check(err)
	fmt.Println(pairs[0].A, pairs[0].B)
	// Output: 0 2
}

func Example_summary() {
	text := "<p>A storm closed the harbour on Monday. Gulls circled.</p><p>Ferries sail again on Friday.</p>"
	summary, err := summarize.Text(ctx, text, summarize.Options{Sentences: 1, Query: "When does the ferry sail?"})
	check(err)
	fmt.Println(summary)
	// Output: Ferries sail again on Friday.
}

func Example_rouge() {
	scorer, err := rouge.New(rouge.Options{Stem: true})
	check(err)
	fmt.Println(scorer.Score("A storm closed the harbour on Monday.", "Storms close the harbour."))
	// Output:
	// rouge1 P=0.57143 R=1.00000 F=0.72727
	// rouge2 P=0.50000 R=1.00000 F=0.66667
	// rougeL P=0.57143 R=1.00000 F=0.72727
}

func Example_alignment() {
	german := []string{"Wir verließen Zermatt um 4 Uhr.", "Der Weg war steil, und ab 2800 Metern lag Schnee.", "Anna ging voraus."}
	french := []string{"Nous avons quitté Zermatt à 4 heures.", "Le chemin était raide.", "Dès 2800 mètres, il y avait de la neige.", "Anna marchait devant."}
	beads, err := translate.AlignSentences(ctx, german, french, translate.SentenceOptions{})
	check(err)
	fmt.Println(beads[1].Source, beads[1].Target)
	// Output: [1] [1 2]
}

func Example_mantel() {
	species := mat.NewDense(5, 3, []float64{9, 1, 0, 7, 3, 0, 4, 5, 1, 1, 6, 4, 0, 2, 9}) // a row for each pond
	depths := mat.NewDense(5, 1, []float64{0.5, 0.8, 1.4, 2.2, 3.1})
	x, err := mantel.Distances(ctx, species, mantel.BrayCurtis)
	check(err)
	y, err := mantel.Distances(ctx, depths, mantel.Euclidean)
	check(err)
	result, err := mantel.Test(ctx, x, y, mantel.Options{})
	check(err)
	fmt.Printf("r = %.2f, p = %.3f\n", result.R, result.P)
	// Output: r = 0.96, p = 0.008
}
