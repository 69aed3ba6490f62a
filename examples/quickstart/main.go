// Quickstart runs the methods of both papers on a few lines of text. Copy this
// file into a module of your own to start from it.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/lexspace/lexspace/mantel"
	"github.com/lexspace/lexspace/rouge"
	"github.com/lexspace/lexspace/summarize"
	"github.com/lexspace/lexspace/translate"
	"github.com/lexspace/lexspace/vsm"
)

const english = `A storm closed the harbour and kept the boats at the quay.
The storm flooded the quay and the market.
Without the boats, the market had no fish.
The price of fish doubled in the town.
The town will pay for a wall against the next storm.
The wall will shelter the harbour and its boats.
Fishermen fear that the price of the wall will rise.
The fishermen will meet the mayor at the market.`

const french = `Une tempête a fermé le port et retenu les bateaux à quai.
La tempête a inondé le quai et le marché.
Sans les bateaux, le marché n'avait pas de poisson.
Le prix du poisson a doublé dans la ville.
La ville paiera un mur contre la prochaine tempête.
Le mur abritera le port et ses bateaux.
Les pêcheurs craignent que le prix du mur augmente.
Les pêcheurs rencontreront le maire au marché.`

func main() {
	ctx := context.Background()

	// Besançon and Rajman: does a vector space keep its shape under translation?
	_, en, err := vsm.Fit(ctx, strings.Split(english, "\n"), vsm.Options{Language: "en"})
	check(err)
	_, fr, err := vsm.Fit(ctx, strings.Split(french, "\n"), vsm.Options{Language: "fr"})
	check(err)
	shape, err := mantel.TestCosine(ctx, en, fr, mantel.Options{})
	check(err)
	nearest, err := translate.Test(ctx, en, fr, translate.TestOptions{Documents: 3})
	check(err)
	fmt.Printf("English and French cosines correlate: r = %.2f, p = %.3f\n", shape.R, shape.P)
	fmt.Printf("The translation is the nearest of three %.0f%% of the time\n", 100*nearest.N0.Mean)

	// Luo, Zhuang, He and Shi: summarise by entropy and relevance.
	summary, err := summarize.Text(ctx, english, summarize.Options{Sentences: 2, Scorer: summarize.ERBS})
	check(err)
	scorer, err := rouge.New(rouge.Options{Stem: true})
	check(err)
	scores := scorer.Score(summary.String(), "A storm closed the harbour, so the town will pay for a wall.")
	fmt.Printf("\n%s\nROUGE-1 F = %.2f\n", summary, scores.Values[0].F)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
